tests += [
  {'name': 'program/async'},
  {'name': 'program/load'},
  {'name': 'program/from-source'},
  {'name': 'program/save', 'env': two_devices},
]
