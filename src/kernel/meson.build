sources += files(
  'ccl-arg.c',
  'ccl-kernel-args.c',
  'ccl-kernel-enqueue.c',
  'ccl-kernel.c',
  'ccl-shared-kernel.c',
  'ccl-work-size.c',
)
