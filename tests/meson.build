test_support = static_library(
  'ccl-test', 'support/ccl-test.c', '../src/core/ccl-entry-points.c',
  include_directories: private_inc,
  # No import is declared, since it also goes into programs that link the library's objects.
  c_args: ['-DCCL_STATIC', '-DTEST_SOURCE_DIR="@0@"'.format(meson.current_source_dir())],
  dependencies: [coracle_dep.partial_dependency(includes: true, compile_args: true), dl_dep],
)
test_support_dep = declare_dependency(link_with: test_support, include_directories: 'support')

# For the tests that start other programs. They read JSON too, and are left out with the tools.
if with_tools
  test_tool_dep = declare_dependency(
    link_with: static_library(
      'ccl-test-tool', 'support/ccl-test-tool.c',
      c_args: '-DTOOLS_DIR="@0@"'.format(meson.project_build_root() / 'utils'),
      dependencies: [coracle_dep, json_dep],
    ),
    dependencies: [json_dep, test_support_dep],
  )
endif

# Only an ELF program can stand in for the functions that its libraries call.
can_interpose = host_machine.system() not in ['darwin', 'windows', 'cygwin']

with_tsan = get_option('b_sanitize') == 'thread'
tsan_dep = []
if with_tsan
  tsan_dep = declare_dependency(
    link_whole: static_library('ccl-test-tsan', 'support/ccl-test-tsan.c', dependencies: gio_dep),
    dependencies: dependency('dl'),
  )
endif

cl_h = opencl_dep.get_variable(pkgconfig: 'includedir', default_value: '/usr/include') / 'CL/cl.h'

# Sets `drivers`, the environment that selects each, by name.
subdir('drivers')

# Each folder adds its tests. The keys, all but `name` optional:
#   name       the source is <name>.c, here
#   main       the source, if it has another name
#   sources    more sources
#   internal   true to link the library's objects, and reach its private headers
#   driver     false if it needs no OpenCL driver, and so runs once
#   threads    true to run it under ThreadSanitizer too, as the suite `threads`
#   debug      true to run it again with CCL_DEBUG=all, on each driver but the simulator
#   env        more variables
#   depends    targets to build first
#   deps       more dependencies
tests = []
two_devices = {'POCL_DEVICES': 'basic pthread'}

subdir('locale')
subdir('core')
subdir('binary')
subdir('trace')
subdir('source')
subdir('device')
subdir('queue')
subdir('memory')
subdir('program')
subdir('load')
subdir('kernel')
subdir('symbol')
subdir('tune')
subdir('team')
subdir('array')
subdir('profile')
subdir('headers')
subdir('docs')
subdir('install')
subdir('bindings')
subdir('fake-icd')

if with_tools
  subdir('utils')
endif

if with_tools and is_variable('examples')
  subdir('examples')
endif

foreach t : tests
  exe = executable(
    t['name'].underscorify(), t.get('main', t['name'] + '.c'), t.get('sources', []),
    dependencies: [
      t.get('internal', false) ? coracle_internal_dep : coracle_dep,
      test_support_dep,
      m_dep,
      t.get('deps', []),
      tsan_dep,
    ],
  )
  foreach driver, driver_env : t.get('driver', true) ? drivers : {'host': host_env}
    test(
      t['name'], exe,
      args: '--tap',
      protocol: 'tap',
      suite: [driver] + (with_tsan and t.get('threads', false) and driver != 'oclgrind' ? ['threads'] : []),
      env: driver_env + t.get('env', {}),
      depends: t.get('depends', []),
      timeout: 300,
    )
    if t.get('debug', false) and driver != 'oclgrind'
      test(
        t['name'] + '+debug', exe,
        args: '--tap',
        protocol: 'tap',
        suite: driver,
        env: driver_env + t.get('env', {}) + {'CCL_DEBUG': 'all'},
        depends: t.get('depends', []),
        timeout: 300,
      )
    endif
  endforeach
endforeach

# An emulator's times mean nothing, and the benchmarks use calls that only Unix has.
if not meson.is_cross_build() and host_machine.system() != 'windows'
  subdir('bench')
endif
subdir('fuzz')
subdir('cluster')
