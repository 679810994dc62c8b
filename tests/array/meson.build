tests += [
  {'name': 'array/array'},
  {'name': 'array/properties', 'sources': files('sample.c'), 'internal': true},
  {'name': 'array/texts', 'internal': true},
  {'name': 'array/mistakes', 'internal': true},
  {'name': 'array/queue', 'internal': true, 'threads': true},
]

if add_languages('cpp', required: false, native: false)
  # Exceptions would link the system's C++ library, and a driver that needs a newer one would not load.
  no_exceptions = declare_dependency(
    compile_args: meson.get_compiler('cpp').get_supported_arguments('-fno-exceptions'),
  )
  tests += {'name': 'array/macros', 'main': files('macros.cpp'), 'deps': no_exceptions}
endif
