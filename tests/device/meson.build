tests += [
  {'name': 'device/query', 'driver': false},
  {'name': 'device/query-named'},
  {'name': 'device/context', 'env': two_devices},
  {'name': 'device/no-driver', 'driver': false},
  {'name': 'device/selector', 'env': two_devices},
]

tests += {'name': 'device/default'}

tests += {'name': 'device/services'}
