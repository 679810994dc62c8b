sources += files(
  'ccl-buffer-transfer.c',
  'ccl-buffer.c',
  'ccl-image.c',
  'ccl-memobj.c',
  'ccl-sampler.c',
)
