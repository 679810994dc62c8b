# One program for each topic, <name>.c here, which uses bench.h. The keys, all but `name` optional:
#   stubs      true to answer the driver's launch and event calls by those in stubs.c
#   drivers    true to run on each driver but Oclgrind, rather than on the default device
#   driver     the one driver to run on, if the machine has it
#   sources    the sources, if not <name>.c
#   deps       more dependencies
#   internal   true to link the library's objects, and reach its private headers
benchmarks = [
  {'name': 'array-heap'},
  {'name': 'cache', 'drivers': true},
  {'name': 'info'},
  {'name': 'kernels', 'driver': 'oclgrind', 'stubs': true, 'deps': dl_dep},
  {'name': 'launch-heap'},
  {'name': 'launch-instructions', 'stubs': true},
  {'name': 'polling'},
  {'name': 'pool'},
  {'name': 'profiler', 'stubs': true},
  {'name': 'transfer'},
  {'name': 'tune'},
  {'name': 'team'},
]

# It replaces malloc, as a sanitizer does too.
if cc.has_function('__libc_malloc') and get_option('b_sanitize') == 'none'
  benchmarks += {'name': 'launch-allocations', 'stubs': true}
endif

# It is declared in every build, so that the linter knows how to compile it.
any_gpu = static_library(
  'any-gpu', 'any-gpu.c',
  dependencies: coracle_internal_dep.partial_dependency(includes: true, compile_args: true),
  build_by_default: false,
)

# Its headers take longer to compile than the whole library, and only a release is worth timing.
if get_option('buildtype') == 'release' and add_languages('cpp', native: false, required: false)
  cpp = meson.get_compiler('cpp')
  if cpp.has_header('CL/opencl.hpp', dependencies: opencl_dep) and cpp.has_header('boost/compute/core.hpp')
    benchmarks += {'name': 'launch-time', 'sources': 'launch-time.cpp'}
  endif

  # Reading the file shows that nvcc has CUB, and accepts the host's compiler.
  nvcc = find_program('nvcc', required: false)
  cub_dep = []
  if (
    nvcc.found() and host_machine.system() == 'linux' and not meson.is_cross_build()
    and run_command(nvcc, '-M', files('arrays-cub.cu'), check: false).returncode() == 0
  )
    # CUB is tuned for each kind of GPU as it is compiled.
    cub = custom_target(
      input: 'arrays-cub.cu',
      output: 'libarrays-cub.so',
      depend_files: 'arrays.h',
      command: [nvcc, '-O3', '-arch=native', '-shared', '-Xcompiler=-fPIC', '-Xlinker=-soname=libarrays-cub.so',
                '@INPUT@', '-o', '@OUTPUT@'],
    )
    cub_dep = declare_dependency(link_with: cub, compile_args: '-DHAVE_CUB')
  endif

  if cpp.has_header('boost/compute/core.hpp')
    benchmarks += [
      {
        'name': 'arrays',
        'sources': ['arrays.cpp', 'arrays-boost.cpp'],
        'deps': [cub_dep, declare_dependency(link_with: any_gpu)],
        'internal': true,
      },
      {'name': 'solver', 'sources': 'solver.cpp'},
    ]
  endif
endif

bench_args = []
if cc.has_header('valgrind/callgrind.h')
  bench_args += '-DHAVE_CALLGRIND_H'
endif
if cc.has_function('mallinfo2')
  bench_args += '-DHAVE_MALLINFO2'
endif

bench_library = static_library(
  'bench', 'bench.c', 'instructions.c', 'job.c',
  c_args: bench_args,
  dependencies: coracle_dep.partial_dependency(includes: true, compile_args: true),
)

foreach b : benchmarks
  stubs = b.get('stubs', false)
  if stubs and not can_interpose
    continue
  endif

  exe = executable(
    b['name'], b.get('sources', b['name'] + '.c'), stubs ? 'stubs.c' : [],
    link_with: bench_library,
    export_dynamic: stubs,
    dependencies: [b.get('internal', false) ? coracle_internal_dep : coracle_dep, m_dep, b.get('deps', [])],
  )
  foreach driver, driver_env : b.get('drivers', 'driver' in b) ? drivers : {'default': {}}
    if 'driver' in b ? driver == b['driver'] : driver != 'oclgrind'
      benchmark(b['name'], exe, suite: driver, env: driver_env, timeout: 900)
    endif
  endforeach
endforeach

if is_variable('gi_python') and run_command(gi_python, '-c', 'import pyopencl', check: false).returncode() == 0
  env = gi_env
  env.prepend('PYTHONPATH', overrides_path)
  benchmark('python', gi_python, args: files('python.py'), suite: 'default', env: env, depends: gir, timeout: 900)
endif
