tests += [
  {'name': 'array/array'},
]
