tests += {'name': 'bindings/functions'}

if not is_variable('gir')
  subdir_done()
endif

# The first python3 in PATH may be a private one, without the system's PyGObject.
foreach name : ['python3', '/usr/bin/python3']
  python = find_program(name, required: false)
  if not python.found() or run_command(python, '-c', 'import gi', check: false).returncode() != 0
    continue
  endif

  foreach driver, driver_env : drivers
    env = environment(driver_env + {'G_DEBUG': 'fatal-warnings', 'CCL_CACHE': '0'})
    env.prepend('GI_TYPELIB_PATH', meson.project_build_root() / 'src' / 'gir')
    env.prepend('LD_LIBRARY_PATH', meson.project_build_root() / 'src')
    test(
      'bindings/python', python,
      args: [files('python.py'), get_variable('examples', {}).get('saxpy-vala', [])],
      protocol: 'tap',
      suite: driver,
      env: env,
      depends: gir,
      timeout: 300,
    )
    test(
      'bindings/empty-objects', python,
      args: [files('empty-objects.py'), gir[0]],
      protocol: 'tap',
      suite: driver,
      env: env,
      depends: gir,
      timeout: 300,
    )
  endforeach
  break
endforeach
