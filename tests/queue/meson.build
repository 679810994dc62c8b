tests += [
  {'name': 'queue/event', 'threads': true, 'internal': true},
  {'name': 'queue/queue'},
]
