sources += files(
  'ccl-accessor.c',
  'ccl-define.c',
  'ccl-directive.c',
  'ccl-include.c',
  'ccl-options.c',
  'ccl-source.c',
)
