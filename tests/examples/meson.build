tests += {
  'name': 'examples/programs',
  'debug': true,
  'deps': test_tool_dep,
  'depends': [
    examples['vector_add'],
    examples['own_kernel'],
    examples['conjugate_gradient'],
    examples['particles'],
    examples['nbody'],
    examples['stream'],
  ],
}

if 'image_filter' in examples
  tests += {
    'name': 'examples/image-filter',
    'debug': true,
    'deps': [test_tool_dep, pixbuf_dep],
    'depends': examples['image_filter'],
  }
endif

if 'with_clblast' in examples
  tests += {
    'name': 'examples/with-clblast',
    'debug': true,
    'deps': test_tool_dep,
    'depends': examples['with_clblast'],
  }
endif
