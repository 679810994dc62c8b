gi_docgen = find_program('gi-docgen', required: get_option('documentation'))
if not gi_docgen.found() or not is_variable('gir')
  assert(not get_option('documentation').enabled(), 'The API reference needs introspection')
  subdir_done()
endif

reference_config = configure_file(
  input: 'coracle.toml.in',
  output: 'coracle.toml',
  configuration: {'VERSION': meson.project_version()},
)

reference_input = custom_target(
  input: gir[0],
  output: ['CCL-@0@.gir'.format(api_version), 'variables.md'],
  command: [find_program('prepare.py'), '@INPUT@', '@OUTPUT@', scanned_headers],
)

reference = custom_target(
  input: reference_input[0],
  output: 'coracle-' + api_version,
  command: [
    find_program('generate.py'), '@OUTPUT@',
    gi_docgen, 'generate', '--quiet', get_option('werror') ? '--fatal-warnings' : [],
    '--config', reference_config, '--no-namespace-dir', '--output-dir=@OUTPUT@',
    '--content-dir', meson.current_source_dir(), '--content-dir', meson.current_build_dir(),
    '@INPUT@',
  ],
  depend_files: ['tasks.md', 'conventions.md', 'urlmap.js'],
  install: true,
  install_dir: get_option('datadir') / 'doc',
  install_tag: 'doc',
)

reference_check = custom_target(
  input: reference_input[0],
  output: 'check.log',
  command: [gi_docgen, 'check', '--config', reference_config, '@INPUT@'],
  capture: true,
)

alias_target('docs', reference, reference_check)
