# Each folder uses only those listed before it.
sources = []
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
subdir('bindings')

private_inc = include_directories('.')
threads_dep = dependency('threads')
dl_dep = host_machine.system() == 'windows' ? [] : dependency('dl')
private_deps = [dl_dep, intl_dep, m_dep, threads_dep]

# Programs written for cf4ocl filter log messages by its domain.
library_args = ['-DCCL_COMPILATION', '-DG_LOG_DOMAIN="cf4ocl2"']
flock_args = cc.has_function('flock', prefix: '#include <sys/file.h>') ? ['-DHAVE_FLOCK'] : []
library_args += flock_args

if cc.has_function('pthread_atfork', prefix: '#include <pthread.h>', dependencies: threads_dep)
  library_args += '-DHAVE_PTHREAD_ATFORK'
endif

if cc.has_function('backtrace', prefix: '#include <execinfo.h>')
  library_args += '-DHAVE_BACKTRACE'
endif

libcoracle = library(
  'coracle', sources, array_kernels,
  c_args: library_args + cc.get_supported_arguments('-fno-semantic-interposition', '-fno-plt'),
  # GObject types cannot be unregistered, so the library must never be unloaded.
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions', '-Wl,-z,nodelete'),
  include_directories: [public_inc, private_inc],
  dependencies: public_deps + private_deps,
  gnu_symbol_visibility: 'hidden',
  # A subproject would inherit its parent's standard.
  override_options: 'c_std=c11',
  version: meson.project_version(),
  install: true,
)

static_args = get_option('default_library') == 'static' ? ['-DCCL_STATIC'] : []

coracle_dep = declare_dependency(
  link_with: libcoracle,
  include_directories: public_inc,
  compile_args: static_args,
  dependencies: public_deps,
)
meson.override_dependency('coracle', coracle_dep)

# The library's own objects, for the tests that reach its internals.
coracle_internal_dep = declare_dependency(
  link_with: static_library(
    'coracle-internal',
    objects: libcoracle.extract_all_objects(recursive: false),
    build_by_default: false,
  ),
  include_directories: [public_inc, private_inc],
  compile_args: '-DCCL_STATIC',
  dependencies: public_deps + private_deps,
)

pkgconfig = import('pkgconfig')
pkgconfig.generate(
  libcoracle,
  name: 'Coracle',
  filebase: 'coracle',
  description: 'The OpenCL host library for C',
  libraries: public_deps,
  extra_cflags: static_args,
)

# How the name ends by which the linker finds a shared library.
link_suffix = {'darwin': 'dylib', 'windows': 'dll.a', 'cygwin': 'dll.a'}.get(host_machine.system(), 'so')

subdir('cmake')

if get_option('cf4ocl')
  subdir('cf4ocl')
endif

subdir('gir')
subdir('python')
