tests += [
  {'name': 'array/array'},
  {'name': 'array/properties', 'sources': files('sample.c'), 'internal': true},
  {'name': 'array/texts', 'internal': true},
  {'name': 'array/mistakes', 'internal': true},
  {'name': 'array/queue', 'internal': true, 'threads': true},
]

if can_interpose
  tests += {'name': 'array/faults', 'internal': true, 'deps': dl_dep}
endif

if add_languages('cpp', required: false, native: false)
  tests += {'name': 'array/macros', 'main': files('macros.cpp')}
endif
