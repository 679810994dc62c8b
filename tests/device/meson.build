tests += [
  {'name': 'device/query', 'driver': false},
  {'name': 'device/query-named'},
]

tests += {'name': 'device/default'}
