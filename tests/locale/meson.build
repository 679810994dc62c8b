# Sets `test_locale`, the target that generates de_DE.UTF-8, and `locale_env`, which finds it.
test_locale = []
locale_env = {}

# This machine's localedef writes only this machine's format.
if meson.is_cross_build()
  subdir_done()
endif

localedef = find_program('localedef', required: false)
if not (localedef.found() and fs.exists('/usr/share/i18n/locales/de_DE') and is_variable('translations'))
  message('Locales are not tested: that needs gettext, and the locale sources of the GNU C library')
  subdir_done()
endif

test_locale = custom_target(
  output: 'de_DE.UTF-8',
  command: [localedef, '--no-archive', '-i', 'de_DE', '-f', 'UTF-8', '@OUTPUT@'],
)
locale_env = {'LOCPATH': meson.current_build_dir()}

if not with_tools
  subdir_done()
endif

redirect = shared_module(
  'redirect', 'redirect.c',
  name_prefix: '',
  dependencies: dependency('dl'),
  override_options: 'b_sanitize=none',
)

tests += {
  'name': 'locale/languages',
  'deps': test_tool_dep,
  'env': locale_env + {'CATALOGUES': meson.project_build_root() / 'po'},
  'depends': [test_locale, redirect, translations[0], tools['ccl_c'], tools['ccl_devinfo'], tools['ccl_plot_events']],
}
