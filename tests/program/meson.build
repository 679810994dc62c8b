tests += [
  {'name': 'program/async', 'threads': true},
  {'name': 'program/bundle', 'internal': true},
  {'name': 'program/cache', 'internal': true},
  {'name': 'program/facts', 'env': {'POCL_DEVICES': 'pthread basic'}},
  {'name': 'program/load', 'env': locale_env, 'depends': test_locale},
  {'name': 'program/from-source', 'threads': true},
  {'name': 'program/save', 'threads': true, 'env': two_devices},
]
