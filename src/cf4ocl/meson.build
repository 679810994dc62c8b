# Every name of cf4ocl leads to libcoracle.

pkgconfig.generate(
  name: 'cf4ocl2',
  description: 'Coracle, under the name of cf4ocl',
  requires: 'coracle',
  libraries: ['-L${libdir}', '-lcoracle'],
)
meson.override_dependency('cf4ocl2', coracle_dep)

if get_option('default_library') != 'shared'
  install_symlink('libcf4ocl2.a', pointing_to: 'libcoracle.a', install_dir: get_option('libdir'))
endif

if get_option('default_library') != 'static'
  install_symlink(
    'libcf4ocl2.' + link_suffix,
    pointing_to: 'libcoracle.' + link_suffix,
    install_dir: get_option('libdir'),
  )

  # Programs already built ask for libcf4ocl2.so.2, and ldconfig ignores a mere link. So this is an
  # empty library of that name which needs libcoracle. Only ELF loaders look for symbols that way.
  if link_suffix == 'so'
    libcf4ocl2 = shared_library(
      'cf4ocl2', 'soname.c',
      # A version would add a link libcf4ocl2.so to this library, where no symbol can be found.
      name_suffix: 'so.2',
      link_with: libcoracle,
      # Distributions expect every library to name the C library.
      link_args: cc.get_supported_link_arguments('-Wl,--no-as-needed'),
      include_directories: public_inc,
      dependencies: coracle_dep.partial_dependency(compile_args: true),
      install: true,
      install_rpath: '$ORIGIN',
    )
  endif
endif
