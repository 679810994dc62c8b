tests += [
  {'name': 'source/include-trees', 'internal': true},
  {'name': 'source/includes', 'internal': true},
]
