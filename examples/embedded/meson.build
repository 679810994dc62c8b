# A project of its own, which needs Coracle installed or as a subproject. The build compiles the
# kernel, so that a mistake in it stops the build, and the program needs no file when it runs.
project('embedded', 'c', default_options: ['c_std=c11', 'warning_level=2'])

coracle_dep = dependency('coracle', version: '>= 3.0')

# The depfile lists the headers that the kernel includes, so a change in one compiles it again.
bundle = custom_target(
  input: 'polynomial.cl',
  output: 'polynomial.cclb',
  depfile: 'polynomial.d',
  command: [find_program('ccl_c'), '--quiet', '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@'],
)

resources = import('gnome').compile_resources(
  'resources', 'kernels.gresource.xml',
  dependencies: bundle,
)

executable('embedded', 'main.c', resources, dependencies: coracle_dep)
