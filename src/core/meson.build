sources += files(
  'ccl-cache.c',
  'ccl-caller.c',
  'ccl-common.c',
  'ccl-debug.c',
  'ccl-entry-points.c',
  'ccl-enum-types.c',
  'ccl-error.c',
  'ccl-file.c',
  'ccl-fork.c',
  'ccl-info.c',
  'ccl-strings.c',
  'ccl-wrapper.c',
)
