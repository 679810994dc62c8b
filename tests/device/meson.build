tests += [
  {'name': 'device/query', 'driver': false},
  {'name': 'device/query-named'},
]
