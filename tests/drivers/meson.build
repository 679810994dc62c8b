host_env = {
  'G_TEST_SRCDIR': meson.project_source_root() / 'tests',
  'G_TEST_BUILDDIR': meson.project_build_root() / 'tests',
  'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl-cache',
}

fs = import('fs')
drivers = {}
foreach name, library : {
  'pocl': '/usr/lib/x86_64-linux-gnu/libpocl.so.2',
  'oclgrind': '/usr/lib/oclgrind/liboclgrind-rt-icd.so',
}
  if fs.exists(library)
    drivers += {name: host_env + {'OCL_ICD_VENDORS': library}}
  endif
endforeach
