sources += files(
  'ccl-build-input.c',
  'ccl-build.c',
  'ccl-load-request.c',
  'ccl-driver-settings.c',
  'ccl-load.c',
  'ccl-load-cache.c',
  'ccl-loader.c',
  'ccl-program-bundle.c',
  'ccl-stand-in.c',
)
