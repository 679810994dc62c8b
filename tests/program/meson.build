tests += [
  {'name': 'program/async', 'threads': true},
  {'name': 'program/load'},
  {'name': 'program/from-source', 'threads': true},
  {'name': 'program/save', 'threads': true, 'env': two_devices},
]
