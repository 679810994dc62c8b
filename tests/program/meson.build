tests += [
  {'name': 'program/async', 'threads': true},
  {'name': 'program/facts', 'env': {'POCL_DEVICES': 'pthread basic'}},
  {'name': 'program/from-source', 'threads': true},
  {'name': 'program/save', 'threads': true, 'env': two_devices},
]
