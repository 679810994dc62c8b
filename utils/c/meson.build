tool_specs += {
  'ccl_c': {
    'sources': files('files.c', 'inspect.c', 'main.c', 'options.c', 'report.c', 'task.c'),
    'manual': files('../../doc/ccl_c.rst'),
    'completion': files('ccl_c.bash'),
  },
}
