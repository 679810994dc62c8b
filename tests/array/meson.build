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
  # Exceptions would link the system's C++ library, and a driver that needs a newer one would not load.
  no_exceptions = declare_dependency(
    compile_args: meson.get_compiler('cpp').get_supported_arguments('-fno-exceptions'),
  )
  tests += {'name': 'array/macros', 'main': files('macros.cpp'), 'deps': no_exceptions}
endif
