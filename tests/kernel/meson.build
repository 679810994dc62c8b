tests += [
  {'name': 'kernel/debug'},
  {'name': 'kernel/enqueue', 'debug': true},
  {'name': 'kernel/keep-alive', 'debug': true, 'internal': true},
  {'name': 'kernel/limits', 'debug': true},
  {'name': 'kernel/work-size'},
]

tests += {'name': 'kernel/launch', 'debug': true, 'threads': true}

# It stands in for clBuildProgram().
if can_interpose
  tests += {'name': 'kernel/types', 'internal': true, 'deps': dl_dep, 'env': two_devices}
endif

pkg_config = find_program('pkg-config', required: false)
if (not meson.is_cross_build() and pkg_config.found() and cc.get_argument_syntax() == 'gcc'
    and add_languages('cpp', required: false, native: false))
  tests += {
    'name': 'kernel/launch-compile',
    'driver': false,
    'env': {'TEST_COMPILER': ' '.join(
      cc.cmd_array()[-1],
      '-I"@0@"'.format(meson.project_source_root() / 'include'),
      '-I"@0@"'.format(meson.project_build_root() / 'include'),
      run_command(pkg_config, '--cflags', 'gio-2.0', 'OpenCL', check: false).stdout().strip().replace('-I/', '-isystem /'),
    )},
  }
endif

tests += {'name': 'kernel/optional'}
