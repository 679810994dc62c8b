public_inc = include_directories('.')

install_headers('coracle.h')
subdir('coracle')

if get_option('cf4ocl')
  install_headers('cf4ocl2.h')
  subdir('cf4ocl2')
endif
