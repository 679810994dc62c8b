project(
  'coracle', 'c',
  version: '3.1.0',
  license: 'LGPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

api_version = '3'
cc = meson.get_compiler('c')

glib_dep = dependency('glib-2.0', version: '>= 2.74')
gobject_dep = dependency('gobject-2.0')
gio_dep = dependency('gio-2.0')
opencl_dep = dependency('OpenCL')
intl_dep = dependency('intl')
m_dep = cc.find_library('m', required: false)
public_deps = [glib_dep, gobject_dep, gio_dep, opencl_dep]

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DCL_SILENCE_DEPRECATION',
  '-DCL_USE_DEPRECATED_OPENCL_1_1_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS',
  '-DGETTEXT_PACKAGE="coracle"',
  '-DLOCALEDIR="@0@"'.format(get_option('prefix') / get_option('localedir')),
  cc.get_supported_arguments(
    '-Wmissing-prototypes', '-Wshadow', '-Wstrict-prototypes', '-Wvla', '-Wformat-security',
  ),
  language: 'c',
)

# Clang takes a variable that is there only for its cleanup, such as a mutex locker, for unused.
if cc.get_id() == 'clang'
  add_project_arguments('-Wno-unused-variable', '-Wno-unused-but-set-variable', language: 'c')
endif

subdir('include')
subdir('src')

json_dep = dependency('json-glib-1.0', version: '>= 1.6', required: get_option('tools'))
with_tools = json_dep.found()
if with_tools
  subdir('utils')
endif

subdir('doc/reference')

if find_program('msgfmt', required: false).found()
  subdir('po')
endif

if get_option('examples').disable_auto_if(meson.is_subproject()).allowed()
  subdir('examples')
endif

if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif
