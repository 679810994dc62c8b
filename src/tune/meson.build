sources += files(
  'ccl-snapshot.c',
  'ccl-tune.c',
  'ccl-tunings.c',
)
