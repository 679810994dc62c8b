type_list = custom_target(
  output: 'type-list.c',
  command: [find_program('list-types.py'), public_headers],
  capture: true,
)

tests += [
  {'name': 'core/empty-objects'},
  {'name': 'core/error'},
  {'name': 'core/half', 'internal': true, 'driver': false},
  {'name': 'core/info'},
  {'name': 'core/sticky'},
  {'name': 'core/threads', 'threads': true},
  {'name': 'core/types', 'sources': type_list, 'driver': false},
  {'name': 'core/version', 'driver': false, 'env': {'TEST_VERSION': meson.project_version()}},
  {'name': 'core/wrapper'},
]

# A sanitizer has a heap of its own.
if cc.has_function('mallinfo2') and get_option('b_sanitize') == 'none'
  tests += {'name': 'core/growth'}
endif

if cc.has_function('fork')
  tests += {'name': 'core/process'}
endif

if with_tsan
  tests += {'name': 'core/races', 'driver': false, 'threads': true}
else
  # For the linters.
  static_library(
    'races', 'races.c', '../support/ccl-test-tsan.c',
    dependencies: [coracle_dep, test_support_dep],
    build_by_default: false,
  )
endif

if fs.exists(cl_h)
  tests += {'name': 'core/opencl-calls', 'driver': false, 'env': {'TEST_CL_H': cl_h}}
endif
