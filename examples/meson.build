# The examples read their kernels from the source tree, and are not installed.
example_args = '-DEXAMPLES_DIR="@0@"'.format(meson.current_source_dir())

examples = {
  'vector_add': executable('vector_add', 'vector_add.c', dependencies: coracle_dep),
  'own_kernel': executable('own_kernel', 'own_kernel.c', dependencies: coracle_dep),
  'conjugate_gradient': executable('conjugate_gradient', 'conjugate_gradient.c', dependencies: coracle_dep),
  'particles': executable('particles', 'particles.c', dependencies: coracle_dep),
  'stream': executable('stream', 'stream.c', dependencies: coracle_dep),
  'mandelbrot': executable('mandelbrot', 'mandelbrot.c', dependencies: coracle_dep),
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

clblast_dep = dependency('clblast', method: 'pkg-config', required: false)
if clblast_dep.found()
  examples += {
    'with_clblast': executable('with_clblast', 'with_clblast.c', dependencies: [coracle_dep, clblast_dep]),
  }
endif

if is_variable('vapi') and add_languages('vala', required: get_option('vapi'), native: false)
  examples += {
    'saxpy-vala': executable(
      'saxpy-vala', 'bindings/saxpy.vala',
      # Vala's own C is not free of warnings.
      c_args: ['-w', opencl_include_arg],
      # With coracle_dep, Meson would ask Vala for bindings of OpenCL itself.
      dependencies: [vapi, glib_dep, gobject_dep, gio_dep],
      include_directories: public_inc,
      link_with: libcoracle,
    ),
  }
endif
