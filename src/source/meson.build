sources += files(
  'ccl-accessor.c',
  'ccl-bundled-tree.c',
  'ccl-define.c',
  'ccl-directive.c',
  'ccl-include.c',
  'ccl-options.c',
  'ccl-probe.c',
  'ccl-scratch.c',
  'ccl-source.c',
  'ccl-source-copy.c',
  'ccl-source-paste.c',
  'ccl-source-tree.c',
)
