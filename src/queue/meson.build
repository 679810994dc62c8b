sources += files(
  'ccl-command.c',
  'ccl-event-async.c',
  'ccl-event.c',
  'ccl-queue-events.c',
  'ccl-queue.c',
  'ccl-wait-list.c',
)
