sources += files(
  'ccl-snapshot.c',
  'ccl-tune.c',
  'ccl-tuning-file.c',
)
