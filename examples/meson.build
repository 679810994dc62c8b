# The examples read their kernels from the source tree, and are not installed.
example_args = '-DEXAMPLES_DIR="@0@"'.format(meson.current_source_dir())

examples = {
  'vector_add': executable('vector_add', 'vector_add.c', dependencies: coracle_dep),
  'nbody': executable(
    'nbody', 'nbody/main.c',
    c_args: example_args,
    dependencies: [coracle_dep, m_dep],
  ),
}

pixbuf_dep = dependency('gdk-pixbuf-2.0', required: false)
if pixbuf_dep.found()
  examples += {
    'image_filter': executable(
      'image_filter', 'image_filter/main.c', 'image_filter/picture.c',
      c_args: example_args,
      dependencies: [coracle_dep, pixbuf_dep, m_dep],
    ),
  }
endif
