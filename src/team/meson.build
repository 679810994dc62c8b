sources += files(
  'ccl-team-args.c',
  'ccl-team-run.c',
  'ccl-team-split.c',
  'ccl-team.c',
)
