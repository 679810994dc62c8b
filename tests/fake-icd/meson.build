if not can_interpose
  subdir_done()
endif

fake_headers = declare_dependency(
  include_directories: private_inc,
  dependencies: [
    coracle_dep.partial_dependency(includes: true, compile_args: true),
    test_support_dep.partial_dependency(includes: true),
  ],
)

fake_driver = static_library(
  'fake-icd',
  'driver.c', 'driver-device.c', 'driver-kernel.c', 'driver-memory.c', 'driver-program.c',
  'driver-queue.c',
  dependencies: fake_headers,
)
fake_rig = static_library('fake-rig', 'rig.c', dependencies: fake_headers)
fake_scenarios = static_library(
  'fake-scenarios', 'scenarios-device.c', 'scenarios-memory.c', 'scenarios-program.c',
  dependencies: fake_headers,
)

# The library looks up the newer functions by name, so the program must export them.
fake_dep = declare_dependency(link_whole: [fake_driver, fake_rig], link_args: '-rdynamic')

nm = find_program('nm', required: false)

tests += [
  {
    'name': 'fake-icd/faults',
    'internal': true,
    'driver': false,
    'deps': [fake_dep, declare_dependency(link_whole: fake_scenarios)],
    'env': nm.found() ? {'NM': nm.full_path(), 'LIBRARY': libcoracle.full_path()} : {},
  },
  {'name': 'fake-icd/poses', 'driver': false, 'deps': fake_dep},
  {'name': 'fake-icd/quirks', 'driver': false, 'deps': fake_dep},
  {'name': 'fake-icd/traits', 'internal': true, 'driver': false, 'deps': fake_dep},
  {'name': 'fake-icd/versions', 'driver': false, 'deps': fake_dep},
]

# The fake driver also stands in for two old ICD loaders: one of 1.2, and one that lacks only 3.0.
foreach version : fs.exists(cl_h) ? ['120', '220'] : []
  script = custom_target(
    output: f'loader-@version@.map',
    command: [find_program('hide-newer.py'), cl_h, version],
    capture: true,
  )
  loader = shared_library(
    f'loader-@version@',
    link_whole: fake_driver,
    link_args: '-Wl,--version-script=' + script.full_path(),
    link_depends: script,
    dependencies: glib_dep,
  )
  tests += {
    'name': f'fake-icd/old-loader-@version@',
    'main': files('old-loader.c'),
    'internal': true,
    'driver': false,
    'deps': declare_dependency(
      compile_args: '-DLOADER_VERSION=' + version,
      link_whole: [fake_rig, fake_scenarios],
      link_with: loader,
    ),
  }
endforeach
