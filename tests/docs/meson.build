if (not meson.is_cross_build() and cc.get_argument_syntax() == 'gcc'
    and find_program('pkg-config', required: false).found())
  test(
    'docs/listings', find_program('listings.py'),
    args: [meson.project_source_root(), meson.project_build_root(), cc.cmd_array()],
    protocol: 'tap',
    suite: 'host',
    timeout: 300,
  )
endif
