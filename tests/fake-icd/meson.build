# Only an ELF program can stand in for the functions that its libraries call.
if host_machine.system() in ['darwin', 'windows', 'cygwin']
  subdir_done()
endif

fake_dep = declare_dependency(
  link_whole: static_library(
    'fake-icd',
    'driver.c', 'driver-device.c', 'driver-kernel.c', 'driver-memory.c', 'driver-program.c',
    'driver-queue.c', 'rig.c',
    include_directories: private_inc,
    dependencies: [
      coracle_dep.partial_dependency(includes: true, compile_args: true),
      test_support_dep.partial_dependency(includes: true),
    ],
  ),
)

nm = find_program('nm', required: false)

tests += [
  {
    'name': 'fake-icd/faults',
    'sources': files('scenarios-device.c', 'scenarios-memory.c', 'scenarios-program.c'),
    'internal': true,
    'driver': false,
    'deps': fake_dep,
    'env': nm.found() ? {'NM': nm.full_path(), 'LIBRARY': libcoracle.full_path()} : {},
  },
  {'name': 'fake-icd/quirks', 'driver': false, 'deps': fake_dep},
  {'name': 'fake-icd/traits', 'internal': true, 'driver': false, 'deps': fake_dep},
  {'name': 'fake-icd/versions', 'driver': false, 'deps': fake_dep},
]
