tests += [
  {'name': 'program/async'},
  {'name': 'program/load'},
]
