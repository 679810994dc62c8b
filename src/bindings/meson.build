sources += files(
  'ccl-address.c',
  'ccl-array-gvalue.c',
  'ccl-gvalue.c',
  'ccl-range.c',
)
