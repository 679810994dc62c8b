# tests/install/run adds the sources, and a wrap file that names a git repository.
project('client', 'c', default_options: 'c_std=c99')

executable(
  'add', 'vector_add.c',
  dependencies: dependency('coracle', version: '>= 3.0'),
  override_options: 'c_std=c11',
)
executable('cf4ocl-add', 'cf4ocl-add.c', dependencies: dependency('cf4ocl2', version: '>= 2.0.0'))
assert(not find_program('ccl_c').full_path().startswith('/usr'), 'ccl_c is not the subproject\'s')
