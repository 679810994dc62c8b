tests += [
  {'name': 'trace/trace-writer', 'internal': true, 'driver': false},
]
