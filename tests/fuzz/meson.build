# Built only on request, by ./run. The parsers need nothing else of the library but its errors.
fuzz_deps = [coracle_internal_dep.partial_dependency(includes: true, compile_args: true), gio_dep, intl_dep]

fuzz_parsers = static_library(
  'fuzz-parsers', binary_sources, 'exercise.c',
  '../../src/core/ccl-debug.c', '../../src/core/ccl-error.c', '../../src/core/ccl-fork.c',
  c_args: cc.get_supported_arguments('-fsanitize=fuzzer-no-link'),
  dependencies: fuzz_deps,
  build_by_default: false,
)

executable('seeds', 'seeds.c', binary_samples, dependencies: coracle_internal_dep, build_by_default: false)

foreach format : ['pocl', 'intel', 'amdgpu', 'zebin', 'elf', 'bitcode', 'rusticl', 'spirv', 'ptx', 'bundle']
  executable(
    'fuzz-' + format, 'target.c',
    c_args: '-DFUZZ_KIND=CCL_BINARY_' + format.to_upper(),
    link_args: '-fsanitize=fuzzer',
    link_with: fuzz_parsers,
    dependencies: fuzz_deps,
    build_by_default: false,
  )
endforeach
