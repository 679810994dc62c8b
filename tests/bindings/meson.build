tests += {'name': 'bindings/functions'}

if not is_variable('gir')
  subdir_done()
endif

# Sets `gi_python`. The first python3 in PATH may be a private one, without the system's PyGObject.
foreach name : ['python3', '/usr/bin/python3']
  python = find_program(name, required: false)
  if python.found() and run_command(python, '-c', 'import gi', check: false).returncode() == 0
    gi_python = python
    break
  endif
endforeach

if not is_variable('gi_python')
  subdir_done()
endif

gi_env = environment({'PYTHONDONTWRITEBYTECODE': '1'})
gi_env.prepend('GI_TYPELIB_PATH', meson.project_build_root() / 'src' / 'gir')
gi_env.prepend('LD_LIBRARY_PATH', meson.project_build_root() / 'src')

# Each has a name, its arguments, and whether it gets the overrides.
scripts = [
  ['python', [files('python.py'), get_variable('examples', {}).get('saxpy-vala', [])], false],
  ['python+overrides', files('python.py'), true],
  ['empty-objects', [files('empty-objects.py'), gir[0]], false],
  ['without-numpy', files('without-numpy.py'), true],
]
if run_command(gi_python, '-c', 'import numpy', check: false).returncode() == 0
  foreach name : ['numpy-memory', 'numpy-launch', 'numpy-arrays']
    scripts += [[name, files(name + '.py'), true]]
  endforeach
endif

foreach driver, driver_env : drivers
  foreach script : scripts
    env = gi_env
    foreach variable, value : driver_env + {'G_DEBUG': 'fatal-warnings', 'CCL_CACHE': '0'}
      if variable == 'LD_LIBRARY_PATH'
        env.append(variable, value)
      else
        env.set(variable, value)
      endif
    endforeach
    if script[2]
      env.prepend('PYTHONPATH', overrides_path)
    endif
    test(
      'bindings/' + script[0], gi_python,
      args: script[1],
      protocol: 'tap',
      suite: driver,
      env: env,
      depends: gir,
      timeout: 300,
    )
  endforeach
endforeach

env = gi_env
env.prepend('PYTHONPATH', overrides_path)
test(
  'bindings/overridden', gi_python,
  args: [files('overridden.py'), gir[0]],
  protocol: 'tap',
  suite: 'host',
  env: env,
  depends: gir,
)
