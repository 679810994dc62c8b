sources += files(
  'ccl-build.c',
  'ccl-load-request.c',
  'ccl-load.c',
  'ccl-loader.c',
  'ccl-program-bundle.c',
)
