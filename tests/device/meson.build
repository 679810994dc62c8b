tests += [
  {'name': 'device/query', 'driver': false},
]
