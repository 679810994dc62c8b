tests += [
  {'name': 'memory/buffer', 'threads': true},
  {'name': 'memory/image'},
  # PoCL 3.1 never frees such an image's context.
  {'name': 'memory/image-on-buffer', 'env': {'LSAN_OPTIONS': 'detect_leaks=0'}},
  {'name': 'memory/limits'},
  {'name': 'memory/pool', 'threads': true},
  {'name': 'memory/short-calls'},
  {'name': 'memory/staging', 'threads': true, 'internal': true},
]

tests += [{'name': 'memory/properties'}, {'name': 'memory/svm'}]

# Only an ELF program can stand in for the functions that its libraries call.
if host_machine.system() not in ['darwin', 'windows', 'cygwin'] and get_option('default_library') != 'static'
  tests += {'name': 'memory/pool-full', 'deps': dependency('dl')}
endif
