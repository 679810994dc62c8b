sources += files(
  'ccl-array.c',
  'ccl-call.c',
  'ccl-element.c',
  'ccl-generate.c',
  'ccl-listing.c',
  'ccl-operations.c',
  'ccl-sort.c',
  'ccl-submit.c',
  'ccl-text.c',
  'ccl-workspace.c',
)

array_kernels = custom_target(
  input: files(
    'kernels/common.cl',
    'kernels/each.cl',
    'kernels/group.cl',
    'kernels/histogram.cl',
    'kernels/random.cl',
    'kernels/scan.cl',
    'kernels/select.cl',
    'kernels/sort-key.cl',
    'kernels/sort-onesweep.cl',
    'kernels/sort.cl',
    'kernels/sum.cl',
    'kernels/totals.cl',
    'kernels/warp.cl',
  ),
  output: 'kernels.h',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'],
)
