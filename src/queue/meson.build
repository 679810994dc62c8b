sources += files(
  'ccl-command.c',
  'ccl-device-queue.c',
  'ccl-event-async.c',
  'ccl-event-times.c',
  'ccl-event.c',
  'ccl-flush.c',
  'ccl-marker.c',
  'ccl-queue-events.c',
  'ccl-queue.c',
  'ccl-trace.c',
  'ccl-usage.c',
  'ccl-wait-list.c',
)
