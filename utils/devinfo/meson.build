tool_specs += {
  'ccl_devinfo': {
    'sources': files('json.c', 'loader.c', 'main.c', 'select.c', 'text.c'),
    'manual': files('../../doc/ccl_devinfo.rst'),
    'completion': files('ccl_devinfo.bash'),
    'deps': dependency('gmodule-no-export-2.0'),
  },
}
