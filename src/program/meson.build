sources += files(
  'ccl-accessor.c',
  'ccl-code.c',
  'ccl-diagnostic.c',
  'ccl-program-binary.c',
  'ccl-program-build.c',
  'ccl-program-facts.c',
  'ccl-program.c',
  'ccl-signature.c',
)
