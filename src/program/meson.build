sources += files(
  'ccl-program-binary.c',
  'ccl-program-build.c',
  'ccl-program.c',
  'ccl-signature.c',
  'ccl-source.c',
)
