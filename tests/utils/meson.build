tests += [
  {'name': 'utils/c', 'deps': test_tool_dep, 'depends': tools['ccl_c'], 'env': two_devices},
  {'name': 'utils/c-cf4ocl', 'deps': test_tool_dep, 'depends': tools['ccl_c'], 'env': two_devices},
  {'name': 'utils/devinfo', 'deps': test_tool_dep, 'depends': tools['ccl_devinfo']},
  {'name': 'utils/plot-events', 'driver': false, 'deps': test_tool_dep, 'depends': tools['ccl_plot_events']},
]

# These scripts start the tool themselves, and compare it with this machine's clinfo and headers.
if meson.is_cross_build()
  subdir_done()
endif

foreach driver, driver_env : drivers
  test(
    'utils/devinfo-clinfo', find_program('devinfo-clinfo.py'),
    args: tools['ccl_devinfo'],
    protocol: 'tap',
    suite: driver,
    env: driver_env,
    timeout: 300,
  )
endforeach

test(
  'utils/devinfo-answers', find_program('devinfo-answers.py'),
  args: [
    tools['ccl_devinfo'],
    shared_module(
      'devinfo-driver', 'devinfo-driver.c',
      dependencies: [glib_dep, coracle_dep.partial_dependency(includes: true, compile_args: true)],
    ),
    opencl_dep.get_variable(pkgconfig: 'includedir', default_value: '/usr/include') / 'CL',
  ],
  suite: 'host',
  env: host_env,
  timeout: 300,
)

tests += {'name': 'utils/plot-summary', 'driver': false, 'deps': test_tool_dep, 'depends': tools['ccl_plot_events']}
