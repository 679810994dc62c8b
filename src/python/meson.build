# PyGObject's overrides, which go wherever the typelib does. With this folder in PYTHONPATH, they
# also work before they are installed.

if not is_variable('gir')
  subdir_done()
endif

overrides_path = meson.current_source_dir()

import('python').find_installation().install_sources(
  'gi/overrides/CCL/__init__.py',
  'gi/overrides/CCL/_arguments.py',
  'gi/overrides/CCL/_images.py',
  'gi/overrides/CCL/_memory.py',
  'gi/overrides/CCL/_operations.py',
  'gi/overrides/CCL/_raw.py',
  'gi/overrides/CCL/_types.py',
  subdir: 'gi/overrides/CCL',
  pure: true,
)

meson.add_devenv({'PYTHONPATH': overrides_path}, method: 'prepend')
