tests += [
  {'name': 'profile/profiler'},
  {'name': 'profile/results', 'internal': true, 'driver': false},
  {'name': 'profile/trace', 'deps': test_tool_dep, 'depends': tools['ccl_plot_events']},
  {'name': 'profile/trace-writer', 'internal': true, 'driver': false},
]
