# `ninja coracle-pot` rewrites the template, and `ninja coracle-update-po` the catalogues.
translations = import('i18n').gettext(
  meson.project_name(),
  preset: 'glib',
  args: ['--add-location=file', '--copyright-holder=The Coracle authors'],
)
