tests += [
  {'name': 'array/array'},
  {'name': 'array/properties', 'sources': files('sample.c'), 'internal': true},
  {'name': 'array/texts', 'internal': true},
  {'name': 'array/mistakes', 'internal': true},
  {'name': 'array/queue', 'internal': true, 'threads': true},
]

# Only an ELF program can stand in for the functions that its libraries call.
if host_machine.system() not in ['darwin', 'windows', 'cygwin']
  tests += {'name': 'array/faults', 'internal': true, 'deps': dependency('dl')}
endif

if add_languages('cpp', required: false, native: false)
  tests += {'name': 'array/macros', 'main': files('macros.cpp')}
endif
