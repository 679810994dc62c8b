test('headers/documented', find_program('documented.py'), args: meson.project_source_root(), suite: 'host')

# The rest use this machine's compilers and headers.
if meson.is_cross_build() or not find_program('pkg-config', required: false).found()
  subdir_done()
endif

compiler = cc.cmd_array()[-1]

if cc.has_header('CL/cl_version.h', dependencies: opencl_dep)
  test(
    'headers/opencl-1.2', find_program('opencl-1.2.sh'),
    args: [meson.project_source_root(), meson.project_build_root(), compiler],
    suite: 'host',
    depends: array_kernels,
    timeout: 300,
  )
endif

if not get_option('cf4ocl')
  subdir_done()
endif

# check.sh compiles these itself. This tells the linters how.
static_library(
  'header-samples', 'dialects.c', 'old-program.c',
  dependencies: coracle_dep,
  build_by_default: false,
)

header_checks = {}
foreach name, language : {'gcc': 'c', 'g++': 'c++', 'clang': 'c', 'clang++': 'c++'}
  if find_program(name, required: false).found()
    header_checks += {name: ['compile', name, language]}
  endif
endforeach

header_checks += {'names': ['names', compiler], 'versions': ['versions', compiler]}

if is_variable('libcf4ocl2')
  sanitizers = get_option('b_sanitize') == 'none' ? [] : get_option('b_sanitize')
  header_checks += {'exports': ['exports', compiler], 'soname': ['soname', compiler, sanitizers]}
endif

foreach name, args : header_checks
  test(
    'headers/' + name, find_program('check.sh'),
    args: [meson.project_source_root(), meson.project_build_root(), args],
    suite: 'host',
    env: host_env,
    depends: get_variable('libcf4ocl2', []),
    timeout: 300,
  )
endforeach
