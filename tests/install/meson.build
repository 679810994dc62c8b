# The script `run` builds these against an installed Coracle. This tells the linters how.
static_library(
  'install-samples', 'cf4ocl-add.c', '../../examples/embedded/main.c',
  dependencies: coracle_dep,
  build_by_default: false,
)
