sources += files(
  'ccl-diagnostic.c',
  'ccl-program-binary.c',
  'ccl-program-build.c',
  'ccl-program-query.c',
  'ccl-program-signatures.c',
  'ccl-program-types.c',
  'ccl-program.c',
)
