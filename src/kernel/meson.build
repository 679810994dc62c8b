sources += files(
  'ccl-arg.c',
  'ccl-exec-info.c',
  'ccl-kernel-args.c',
  'ccl-kernel-clone.c',
  'ccl-kernel-enqueue.c',
  'ccl-kernel.c',
  'ccl-launch.c',
  'ccl-local-size.c',
  'ccl-shared-kernel.c',
  'ccl-tuned-sizes.c',
  'ccl-value.c',
  'ccl-work-size.c',
)
