# ./dev test --cluster runs this, through the script `run`, which brings the servers.
if host_machine.system() == 'linux'
  executable('remote', 'remote.c', dependencies: [coracle_dep, test_support_dep])
  shared_module('hold-replies', 'hold-replies.c', dependencies: dependency('dl'))
endif
