sources += files(
  'ccl-symbol.c',
  'ccl-variable.c',
)
