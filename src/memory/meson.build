sources += files(
  'ccl-buffer.c',
  'ccl-image.c',
  'ccl-memobj.c',
  'ccl-sampler.c',
)
