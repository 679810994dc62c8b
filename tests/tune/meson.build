tests += {'name': 'tune/tune'}
