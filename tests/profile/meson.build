tests += [
  {'name': 'profile/profiler'},
  {'name': 'profile/results', 'internal': true, 'driver': false},
]
