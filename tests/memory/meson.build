tests += [
  {'name': 'memory/buffer', 'debug': true, 'threads': true},
  {'name': 'memory/image', 'debug': true},
  # PoCL 3.1 never frees such an image's context.
  {'name': 'memory/image-on-buffer', 'debug': true, 'env': {'LSAN_OPTIONS': 'detect_leaks=0'}},
  {'name': 'memory/limits', 'debug': true},
  {'name': 'memory/pool', 'debug': true, 'threads': true},
  {'name': 'memory/short-calls', 'debug': true},
  {'name': 'memory/staging', 'debug': true, 'threads': true, 'internal': true},
]

tests += [{'name': 'memory/properties', 'debug': true}, {'name': 'memory/svm', 'debug': true}]

if can_interpose and get_option('default_library') != 'static'
  tests += {'name': 'memory/pool-full', 'deps': dl_dep}
endif
