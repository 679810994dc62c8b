sources += files(
  'ccl-build-input.c',
  'ccl-build.c',
  'ccl-load-request.c',
  'ccl-load.c',
  'ccl-loader.c',
  'ccl-program-bundle.c',
)
