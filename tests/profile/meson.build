tests += [
  {'name': 'profile/profiler', 'threads': true},
  {'name': 'profile/results', 'internal': true, 'driver': false},
  {'name': 'profile/trace', 'threads': true, 'deps': test_tool_dep, 'depends': tools['ccl_plot_events']},
  {'name': 'profile/trace-writer', 'internal': true, 'driver': false},
]
