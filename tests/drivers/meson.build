# Sets `host_env`, the environment of every test, and `drivers`, that of each driver by name.

fs = import('fs')
driver_cache = meson.current_build_dir() / get_option('test_cache')

host_env = {
  'G_TEST_SRCDIR': meson.project_source_root() / 'tests',
  'G_TEST_BUILDDIR': meson.project_build_root() / 'tests',
  'MESA_SHADER_CACHE_DIR': driver_cache / 'mesa',
  'CUDA_CACHE_PATH': driver_cache / 'cuda',
}

# PoCL 3.1 cannot compile with headers if its cache has a space in its path. It then keeps its own.
if not driver_cache.contains(' ')
  host_env += {'POCL_CACHE_DIR': driver_cache / 'pocl'}
endif

if get_option('b_sanitize') != 'none'
  host_env += {
    # GLib's own allocator, and stale pointers in freed memory, would keep leaked blocks reachable.
    'G_SLICE': 'always-malloc',
    'G_DEBUG': 'gc-friendly',
    # LeakSanitizer guesses the size of a driver's thread-local storage, and may crash on its guess.
    # Oclgrind deletes an image as if it were a buffer.
    'ASAN_OPTIONS': ':'.join(
      'intercept_tls_get_addr=0', 'new_delete_type_mismatch=0',
      'allocator_may_return_null=1', 'detect_stack_use_after_return=1',
    ),
    'TSAN_OPTIONS': 'allocator_may_return_null=1:suppressions="@0@"'.format(
      meson.current_source_dir() / 'races.supp',
    ),
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
    'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(
      meson.current_source_dir() / 'leaks.supp',
    ),
  }
endif

# A driver that is given as a folder runs with the libraries in that.
roots = {}
foreach entry : get_option('test_drivers')
  if fs.is_dir(entry.split('=')[-1])
    roots += {entry.split('=')[0]: {'TEST_DRIVER_ROOT': entry.split('=')[-1]}}
  endif
endforeach
if roots.keys().length() > 0
  add_test_setup('roots', exe_wrapper: find_program('enter'), is_default: true)
endif

vendors = meson.current_build_dir() / 'vendors'
drivers = {}
vendors_args = [meson.is_cross_build() ? '--only-given' : [], vendors, get_option('test_drivers')]
foreach name : run_command('vendors.py', vendors_args, check: true).stdout().split()
  # A program in C++ would load the system's C++ library first, which can be too old for the driver.
  own_cxx = fs.exists(vendors / name / 'libstdc++.so.6') ? {'LD_LIBRARY_PATH': vendors / name} : {}
  drivers += {name: host_env + roots.get(name, {}) + own_cxx + {
    # CUDA's loader needs the trailing slash, and would add the drivers in OCL_ICD_FILENAMES.
    'OCL_ICD_VENDORS': vendors / name + '/',
    'OCL_ICD_FILENAMES': '',
    'RUSTICL_ENABLE': 'llvmpipe',
  }}
endforeach

if drivers.keys().length() == 0 and not meson.is_cross_build()
  drivers = {'system': host_env}
endif
summary('Drivers for the tests', drivers.keys(), list_sep: ', ')
