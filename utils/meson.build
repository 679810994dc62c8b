tool_deps = [coracle_dep, json_dep, intl_dep, m_dep]
tool_dep = declare_dependency(
  # Apart from this one file, the tools use only the library's public calls.
  link_with: static_library(
    'tool', 'common/tool.c', '../src/core/ccl-file.c',
    c_args: flock_args,
    include_directories: private_inc,
    dependencies: tool_deps,
  ),
  include_directories: ['common', private_inc],
  dependencies: tool_deps,
)

# Each folder adds its tool, by name. The keys, all but `deps` required:
#   sources      its C files
#   manual       its manual page, in reStructuredText
#   completion   its completion for bash
#   deps         more dependencies
tool_specs = {}
subdir('c')
subdir('devinfo')
subdir('plot-events')

rst2man = find_program('rst2man', 'rst2man.py', required: false)

# The executables by name, for the tests' `depends`.
tools = {}
foreach name, spec : tool_specs
  tools += {
    name: executable(
      name, spec['sources'],
      dependencies: [tool_dep, spec.get('deps', [])],
      install: true,
    ),
  }
  meson.override_find_program(name, tools[name])
  install_data(
    spec['completion'],
    rename: name,
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  )
  if rst2man.found()
    custom_target(
      input: spec['manual'],
      output: name + '.1',
      command: [rst2man, '--halt=warning', '--syntax-highlight=none', '@INPUT@', '@OUTPUT@'],
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endif
endforeach
