version = meson.project_version().split('.')
version_header = configure_file(
  input: 'ccl-version.h.in',
  output: 'ccl-version.h',
  configuration: {
    'MAJOR': version[0],
    'MINOR': version[1],
    'PATCH': version[2],
    'COMPILER': {'gcc': 'GNU', 'clang': 'Clang'}.get(cc.get_id(), cc.get_id()),
  },
  install_dir: get_option('includedir') / 'coracle',
)

public_headers = files(
  'ccl-arg.h',
  'ccl-binary.h',
  'ccl-async.h',
  'ccl-buffer.h',
  'ccl-context.h',
  'ccl-device-query.h',
  'ccl-device-selector.h',
  'ccl-device.h',
  'ccl-diagnostic.h',
  'ccl-error.h',
  'ccl-event.h',
  'ccl-image.h',
  'ccl-kernel.h',
  'ccl-launch-macros.h',
  'ccl-launch.h',
  'ccl-loader.h',
  'ccl-memobj.h',
  'ccl-opencl.h',
  'ccl-pipe.h',
  'ccl-platform.h',
  'ccl-platforms.h',
  'ccl-profiler.h',
  'ccl-program.h',
  'ccl-queue.h',
  'ccl-sampler.h',
  'ccl-svm.h',
  'ccl-types.h',
  'ccl-wrapper.h',
)
install_headers(public_headers, subdir: 'coracle')
