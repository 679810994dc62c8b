tests += [
  {'name': 'profile/profiler', 'threads': true},
  {'name': 'profile/results', 'internal': true, 'driver': false},
]
