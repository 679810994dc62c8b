tests += [
  {'name': 'program/async', 'threads': true},
  {'name': 'program/from-source', 'threads': true},
  {'name': 'program/query', 'env': {'POCL_DEVICES': 'pthread basic'}},
  {'name': 'program/save', 'threads': true, 'env': two_devices},
]
