tests += [
  {'name': 'load/bundle', 'internal': true},
  {'name': 'load/cache', 'internal': true},
  {'name': 'load/forced-includes', 'internal': true},
  {'name': 'load/load', 'env': locale_env, 'depends': test_locale},
]
