tests += {'name': 'symbol/symbols'}
