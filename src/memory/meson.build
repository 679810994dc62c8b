sources += files(
  'ccl-buffer-transfer.c',
  'ccl-buffer.c',
  'ccl-image.c',
  'ccl-memobj.c',
  'ccl-pipe.c',
  'ccl-sampler.c',
  'ccl-svm-enqueue.c',
  'ccl-svm.c',
)
