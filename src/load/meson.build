sources += files(
  'ccl-load.c',
  'ccl-loader.c',
  'ccl-program-bundle.c',
  'ccl-recipe.c',
)
