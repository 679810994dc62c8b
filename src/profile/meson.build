sources += files(
  'ccl-overlaps.c',
  'ccl-prof-export.c',
  'ccl-prof-summary.c',
  'ccl-profiler.c',
  'ccl-results.c',
)
