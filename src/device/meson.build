sources += files(
  'ccl-context.c',
  'ccl-dev-container.c',
  'ccl-device-binary.c',
  'ccl-device-menu.c',
  'ccl-device-query-record.c',
  'ccl-device-query.c',
  'ccl-device-selector.c',
  'ccl-device.c',
  'ccl-platform.c',
  'ccl-platforms.c',
  'ccl-traits.c',
)
