foreach module : [
  'abstract_wrapper', 'buffer_wrapper', 'common', 'context_wrapper', 'device_query',
  'device_selector', 'device_wrapper', 'errors', 'event_wrapper', 'export', 'image_wrapper',
  'kernel_arg', 'kernel_wrapper', 'memobj_wrapper', 'oclversions', 'platform_wrapper',
  'platforms', 'profiler', 'program_wrapper', 'queue_wrapper', 'sampler_wrapper',
]
  configure_file(
    input: 'module.h.in',
    output: 'ccl_@0@.h'.format(module),
    configuration: {'MODULE': module},
    install_dir: get_option('includedir') / 'cf4ocl2',
  )
endforeach
