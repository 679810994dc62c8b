tests += [
  {'name': 'kernel/enqueue'},
]
