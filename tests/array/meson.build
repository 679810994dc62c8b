tests += [
  {'name': 'array/array'},
  {'name': 'array/properties', 'sources': files('sample.c'), 'internal': true},
  {'name': 'array/texts', 'internal': true},
  {'name': 'array/mistakes', 'internal': true},
  {'name': 'array/queue', 'internal': true, 'threads': true},
]

if add_languages('cpp', required: false, native: false)
  tests += {'name': 'array/macros', 'main': files('macros.cpp')}
endif
