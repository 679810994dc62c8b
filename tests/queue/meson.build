tests += [
  {'name': 'queue/event', 'threads': true, 'internal': true},
  {'name': 'queue/queue'},
]

if with_tools
  tests += {'name': 'queue/trace', 'threads': true, 'deps': test_tool_dep, 'depends': tools['ccl_plot_events']}
endif
