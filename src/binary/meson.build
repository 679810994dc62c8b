binary_sources = files(
  'ccl-binary-inspect.c',
  'ccl-binary.c',
  'ccl-bitcode.c',
  'ccl-bitstream.c',
  'ccl-bundle.c',
  'ccl-elf.c',
  'ccl-parser.c',
  'ccl-pocl.c',
  'ccl-ptx.c',
  'ccl-signature.c',
  'ccl-spirv-symbols.c',
  'ccl-spirv.c',
)
sources += binary_sources
