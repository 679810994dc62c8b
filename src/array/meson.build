sources += files(
  'ccl-array.c',
  'ccl-element.c',
  'ccl-submit.c',
)
