sources += files(
  'ccl-gvalue.c',
  'ccl-range.c',
)
