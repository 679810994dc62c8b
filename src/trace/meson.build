sources += files(
  'ccl-trace-file.c',
  'ccl-trace-writer.c',
)
