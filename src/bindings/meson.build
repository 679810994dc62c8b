sources += files(
  'ccl-array-gvalue.c',
  'ccl-gvalue.c',
  'ccl-range.c',
)
