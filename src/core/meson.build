sources += files(
  'ccl-common.c',
  'ccl-error.c',
  'ccl-file.c',
  'ccl-fork.c',
  'ccl-info.c',
  'ccl-wrapper.c',
)
