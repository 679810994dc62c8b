# One program for each topic, <name>.c here, which uses bench.h. The keys, all but `name` optional:
#   stubs      true to answer the driver's launch and event calls by those in stubs.c
#   drivers    true to run on each driver but Oclgrind, rather than on the default device
#   sources    the sources, if not <name>.c
#   deps       more dependencies
benchmarks = [
  {'name': 'info'},
  {'name': 'launch-instructions', 'stubs': true},
  {'name': 'polling'},
  {'name': 'profiler', 'stubs': true},
]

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
  # Only an ELF program can stand in for the functions that its libraries call.
  if stubs and host_machine.system() in ['darwin', 'windows', 'cygwin']
    continue
  endif

  exe = executable(
    b['name'], b.get('sources', b['name'] + '.c'), stubs ? 'stubs.c' : [],
    link_with: bench_library,
    export_dynamic: stubs,
    dependencies: [coracle_dep, m_dep, b.get('deps', [])],
  )
  foreach driver, driver_env : b.get('drivers', false) ? drivers : {'default': {}}
    if driver != 'oclgrind'
      benchmark(b['name'], exe, suite: driver, env: driver_env, timeout: 900)
    endif
  endforeach
endforeach
