binary_samples = files('samples.c')

tests += [
  {'name': 'binary/bundle', 'sources': binary_samples, 'internal': true, 'driver': false},
  {'name': 'binary/damage', 'sources': binary_samples, 'internal': true, 'driver': false},
  {'name': 'binary/devices', 'sources': binary_samples, 'internal': true},
  {'name': 'binary/formats', 'sources': binary_samples, 'internal': true, 'driver': false},
  {
    'name': 'binary/mutations',
    'sources': [binary_samples, files('../fuzz/exercise.c')],
    'internal': true,
    'driver': false,
  },
  {'name': 'binary/verdicts', 'sources': binary_samples, 'internal': true, 'driver': false},
]
