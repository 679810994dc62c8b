tests += [
  {'name': 'queue/event', 'internal': true},
  {'name': 'queue/queue'},
]
