binary_sources = files(
  'ccl-amdgpu.c',
  'ccl-binary-inspect.c',
  'ccl-binary.c',
  'ccl-bitcode.c',
  'ccl-bitstream.c',
  'ccl-bundle.c',
  'ccl-elf.c',
  'ccl-intel.c',
  'ccl-parser.c',
  'ccl-pocl.c',
  'ccl-ptx.c',
  'ccl-rusticl.c',
  'ccl-signature.c',
  'ccl-spirv-symbols.c',
  'ccl-spirv.c',
  'ccl-zebin.c',
)
sources += binary_sources
