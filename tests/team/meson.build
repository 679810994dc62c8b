tests += [
  # PoCL would otherwise compile each kernel again for every local size.
  {'name': 'team/team', 'threads': true, 'env': {'POCL_DEVICES': 'pthread pthread pthread', 'POCL_WORK_GROUP_SPECIALIZATION': '0'}},
  {'name': 'team/basic-devices', 'env': {'POCL_DEVICES': 'basic basic', 'POCL_WORK_GROUP_SPECIALIZATION': '0'}},
  {'name': 'team/team-split', 'internal': true, 'driver': false},
]
