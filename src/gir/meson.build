# Sets `gir` and `vapi`, where they are built.

introspection = get_option('introspection').require(
  get_option('default_library') != 'static',
  error_message: 'introspection needs the shared library',
).disable_auto_if(meson.is_cross_build() or meson.is_subproject() or get_option('b_sanitize') != 'none')

if not (find_program('g-ir-scanner', required: introspection).found()
        and dependency('gobject-introspection-1.0', required: introspection).found())
  assert(not get_option('vapi').enabled(), 'The VAPI needs introspection')
  subdir_done()
endif

gnome = import('gnome')

opencl_include_arg = '-I' + opencl_dep.get_variable(pkgconfig: 'includedir', default_value: '.')
opencl_constants = custom_target(
  output: 'opencl-constants.h',
  command: [find_program('constants.py'), cc.cmd_array(), get_option('c_args'), opencl_include_arg],
  capture: true,
)

scanned_headers = [version_header]
foreach header : public_headers
  name = import('fs').name(header)
  if name != 'ccl-opencl.h' and not name.endswith('-macros.h')
    scanned_headers += header
  endif
endforeach

gir = gnome.generate_gir(
  libcoracle,
  sources: [scanned_headers, opencl_constants, sources],
  namespace: 'CCL',
  nsversion: api_version,
  identifier_prefix: 'CCL',
  symbol_prefix: ['ccl', 'cl'],
  header: 'coracle.h',
  export_packages: 'coracle',
  includes: 'Gio-2.0',
  include_directories: public_inc,
  dependencies: public_deps,
  # The scanner cannot parse the intrinsics that OpenCL's vector types bring in.
  extra_args: ['--quiet', '-U__SSE__', '-U__SSE2__', '-U__MMX__'],
  fatal_warnings: get_option('werror'),
  install: true,
)

if find_program('vapigen', required: get_option('vapi')).found()
  vapi = gnome.generate_vapi(
    'coracle',
    sources: gir[0],
    packages: 'gio-2.0',
    install: true,
  )
endif
