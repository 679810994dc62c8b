# The package files for CMake's find_package(coracle).

cmake_config = {
  'VERSION': meson.project_version(),
  'MAJOR': api_version,
  'POINTER_SIZE': cc.sizeof('void *'),
  'LIBDIR': get_option('prefix') / get_option('libdir'),
  'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
  'KIND': get_option('default_library'),
  'LINK_SUFFIX': link_suffix,
}

foreach name : ['coracle-config.cmake', 'coracle-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: cmake_config,
    install_dir: get_option('libdir') / 'cmake' / 'coracle',
    install_tag: 'devel',
  )
endforeach
