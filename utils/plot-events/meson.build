tool_specs += {
  'ccl_plot_events': {
    'sources': files('bars.c', 'main.c', 'read-export.c', 'read-trace.c', 'summary.c', 'svg.c', 'timeline.c'),
    'manual': files('../../doc/ccl_plot_events.rst'),
    'completion': files('ccl_plot_events.bash'),
  },
}
