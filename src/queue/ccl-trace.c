/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* CCL_TRACE: records every command, build and wait, on the host's clock.
 *
 * It keeps OpenCL references to the events, never their wrappers, and looks now and then for those
 * that have finished. Callbacks would not do: some drivers call them late or never. It never waits
 * for a command, so its memory follows the number of those that are unfinished. */

#include "queue/ccl-trace-private.h"

#include <stdlib.h>
#include <unistd.h>

#include "device/ccl-device-private.h"
#include "queue/ccl-event-times-private.h"
#include "queue/ccl-flush-private.h"
#include "queue/ccl-queue-private.h"
#include "trace/ccl-trace-file-private.h"

/* A sweep is due after this many commands, or this many nanoseconds. */
#define SWEEP_COMMANDS 256
#define SWEEP_INTERVAL 250000000

/* The host's waits are written out with the next sweep, or else when they fill this many bytes. */
#define MAX_UNWRITTEN 65536

/* How a device's clock relates to the host's. It may start anywhere, and it drifts. */
typedef struct
{
  guint64 offset; /* the host's time less the device's; it may wrap around */
  gboolean known;
} Clock;

/* What the trace keeps for a queue. Commands that are still pending share it. */
typedef struct CCLQueueTrace
{
  CCLTraceTrack track;
  Clock *clock;
  guint n_pending;
  guint overtaken; /* the number of the last sweep that found a command ended */
} Track;

/* Under the trace's lock. */
struct CCLTraceLabel
{
  char *given;       /* by the program, or NULL */
  const char *usual; /* interned; NULL until the span is written */
  goffset start;     /* of the span in the file */
  gsize length;
};

typedef struct
{
  cl_event event;
  Track *track;         /* a reference */
  CCLTraceLabel *label; /* a reference */
  const char *kernel;   /* interned, or NULL */
  gint64 began;
  gboolean foreign; /* @began is then from after the driver's call */

  gboolean ended;
  cl_ulong queued;
  CCLTraceSpan span; /* in the device's time at first */
} Command;

gboolean ccl_trace_may_be_on = TRUE;

static struct
{
  /* Set once. */
  gint64 origin;
  pid_t pid;

  /* Guards the rest, the tracks and the clocks. It is never held during a call about an event,
   * which may run the program's callbacks or wait for them. */
  GMutex lock;
  CCLTraceWriter writer;
  CCLTraceFile file;
  CCLTraceTrack builds, waits;
  guint n_queues;
  GHashTable *clocks; /* by device */
  GArray *pending;    /* of Command, oldest first */
  guint n_left;       /* how many the last sweep left there */
  gint64 swept;       /* and when */
  guint n_sweeps;
  gboolean sweeping, sweep_wanted;
} trace;

static gint64
get_host_time (void)
{
  return g_get_monotonic_time () * 1000;
}

static void
flush_locked (void)
{
  if (!ccl_trace_file_append (&trace.file, trace.writer.text))
    g_atomic_int_set (&ccl_trace_may_be_on, FALSE);
}

static void
clear_track (gpointer data)
{
  g_free (((Track *) data)->track.name);
}

static void
release_track (gpointer track)
{
  g_atomic_rc_box_release_full (track, clear_track);
}

static gboolean
has_ended (cl_event event)
{
  return ccl_get_event_state (event) <= CL_COMPLETE;
}

/* Leaves the span without a name if the command has no times. */
static void
read_command (Command *command)
{
  CCLTraceSpan *span = &command->span;
  CCLEventTimes times;

  if (ccl_event_ask_times (command->event, &times) != CL_SUCCESS)
    return;

  const char *type_name = ccl_command_type_name (times.type);

  span->name = command->kernel != NULL ? command->kernel
               : type_name != NULL     ? type_name
                                       : "UNKNOWN";
  span->type = times.type;
  span->start = times.start;
  span->end = MAX (times.end, times.start);
  command->queued = MIN (times.queued, times.start);
}

/* Reads the times of @command if it has ended. A sweep goes from the newest command to the oldest:
 * once one has ended in an in-order queue, so have all before it, even if the driver is slow to say
 * so. */
static void
look_at (Command *command, guint sweep)
{
  Track *track = command->track;
  gboolean ended = has_ended (command->event);

  if (ended || (track->track.in_order && track->overtaken == sweep))
    read_command (command);
  if (!ended && command->span.name == NULL)
    return;

  track->overtaken = sweep;
  command->ended = TRUE;
  clReleaseEvent (command->event);
}

/* Moves a span to the host's clock. The command was queued after its call began, and had ended by
 * @now: the device's offset changes only as far as those two facts require. */
static void
convert_locked (Command *command, gint64 now)
{
  CCLTraceSpan *span = &command->span;
  Clock *clock = command->track->clock;
  guint64 began = (guint64) (command->began - trace.origin), seen = (guint64) (now - trace.origin);

  /* A time of queueing from before the call is not a real one. */
  gboolean plausible = span->end - command->queued <= seen - began;
  guint64 least = began - (plausible ? command->queued : span->start), most = seen - span->end;

  if (!clock->known || (!command->foreign && (gint64) (least - clock->offset) > 0))
    clock->offset = least;
  if ((gint64) (clock->offset - most) > 0)
    clock->offset = most;
  clock->known = TRUE;

  span->start = (guint64) MAX ((gint64) (span->start + clock->offset), 0);
  span->end = (guint64) MAX ((gint64) (span->end + clock->offset), 0);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  guint64 x = ((const Command *) a)->span.start, y = ((const Command *) b)->span.start;

  return (x > y) - (x < y);
}

/* Notes that the span of @label has just been added, at @position in the writer's text. */
static void
place_label_locked (CCLTraceLabel *label, gsize position)
{
  label->start = trace.file.length + (goffset) position;
  label->length = trace.writer.text->len - position;
}

static void
write_command_locked (Command *command)
{
  CCLTraceLabel *label = command->label;

  label->usual = command->span.name;
  if (label->given != NULL)
    command->span.name = label->given;
  place_label_locked (
      label, ccl_trace_writer_add_span (&trace.writer, &command->track->track, &command->span));
}

void
ccl_trace_label_set (CCLTraceLabel *label, const char *name)
{
  if (ccl_forked)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&trace.lock);

  if (g_strcmp0 (label->given, name) == 0)
    return;
  g_free (label->given);
  label->given = g_strdup (name);

  /* A span that has been written moves to the end of the file. */
  g_autofree char *old = label->usual != NULL
                             ? ccl_trace_file_take_back (&trace.file, label->start, label->length)
                             : NULL;

  if (old != NULL)
    {
      place_label_locked (label, ccl_trace_writer_add_renamed (&trace.writer, old,
                                                               name != NULL ? name : label->usual));
      flush_locked ();
    }
}

static void
clear_label (gpointer label)
{
  g_free (((CCLTraceLabel *) label)->given);
}

void
ccl_trace_label_unref (CCLTraceLabel *label)
{
  g_atomic_rc_box_release_full (label, clear_label);
}

static void
write_locked (GArray *ended, gint64 now)
{
  for (guint i = 0; i < ended->len; i++)
    if (g_array_index (ended, Command, i).span.name != NULL)
      convert_locked (&g_array_index (ended, Command, i), now);
  g_array_sort (ended, compare_starts);

  for (guint i = 0; i < ended->len; i++)
    {
      Command *command = &g_array_index (ended, Command, i);

      if (command->span.name != NULL)
        write_command_locked (command);
      command->track->n_pending--;
      release_track (command->track);
      ccl_trace_label_unref (command->label);
    }
  flush_locked ();
}

/* Writes out the commands that have ended. It lets go of the lock meanwhile. */
static void
sweep_once_locked (void)
{
  g_autoptr (GArray) taken = trace.pending;
  g_autoptr (GArray) ended = g_array_new (FALSE, FALSE, sizeof (Command));
  guint n_left = 0, number = ++trace.n_sweeps;

  trace.pending = g_array_new (FALSE, FALSE, sizeof (Command));
  trace.swept = get_host_time ();
  g_mutex_unlock (&trace.lock);

  for (guint i = taken->len; i > 0; i--)
    look_at (&g_array_index (taken, Command, i - 1), number);

  for (guint i = 0; i < taken->len; i++)
    {
      Command command = g_array_index (taken, Command, i);

      if (command.ended)
        g_array_append_val (ended, command);
      else
        g_array_index (taken, Command, n_left++) = command;
    }

  /* The host's clock is rounded down to a microsecond. */
  gint64 now = get_host_time () + 1000;

  g_mutex_lock (&trace.lock);
  g_array_prepend_vals (trace.pending, taken->data, n_left);
  trace.n_left = n_left;
  write_locked (ended, now);
}

/* One thread sweeps at a time, to keep the spans in order; it then goes again for any other. */
static void
sweep_locked (void)
{
  trace.sweep_wanted = TRUE;
  if (trace.sweeping)
    return;

  trace.sweeping = TRUE;
  while (trace.sweep_wanted)
    {
      trace.sweep_wanted = FALSE;
      sweep_once_locked ();
    }
  trace.sweeping = FALSE;
}

static void
finish_at_exit (void)
{
  /* A forked child cannot call the driver, and the file is its parent's. */
  if (getpid () != trace.pid)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&trace.lock);
  sweep_locked ();
  ccl_trace_file_end (&trace.file);
}

static gpointer
start (gpointer data G_GNUC_UNUSED)
{
  const char *path = g_getenv ("CCL_TRACE");

  if (path != NULL && *path != '\0')
    {
      ccl_trace_writer_init (&trace.writer, g_get_prgname ());
      ccl_trace_file_open (&trace.file, path, trace.writer.text);
    }
  if (trace.file.stream == NULL)
    {
      g_atomic_int_set (&ccl_trace_may_be_on, FALSE);
      return NULL;
    }

  trace.origin = trace.swept = get_host_time ();
  trace.pid = getpid ();
  trace.clocks = g_hash_table_new (NULL, NULL);
  trace.pending = g_array_new (FALSE, FALSE, sizeof (Command));

  /* The drivers are loaded by now, so this runs before they clean up. */
  atexit (finish_at_exit);
  return &trace;
}

static gboolean
has_started (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, start, NULL) != NULL;
}

gint64
ccl_trace_read_clock (void)
{
  return has_started () ? get_host_time () : 0;
}

cl_queue_properties *
ccl_trace_amend_properties (const cl_queue_properties *props)
{
  if (ccl_trace_now () == 0)
    return NULL;

  gsize length = 0, place = 0;

  while (props != NULL && props[length] != 0)
    length += 2;
  while (place < length && props[place] != CL_QUEUE_PROPERTIES)
    place += 2;
  if (place < length && (props[place + 1] & CL_QUEUE_PROFILING_ENABLE) != 0)
    return NULL;

  cl_queue_properties *amended = g_new0 (cl_queue_properties, length + 3);

  for (gsize i = 0; i < length; i++)
    amended[i] = props[i];
  amended[place] = CL_QUEUE_PROPERTIES;
  amended[place + 1] |= CL_QUEUE_PROFILING_ENABLE;
  return amended;
}

static Track *
find_track (CCLQueue *queue)
{
  return g_atomic_pointer_get (&queue->trace);
}

static Track *
obtain_track_locked (CCLQueue *queue)
{
  Track *track = find_track (queue);
  if (track != NULL)
    return track;

  /* Not through the wrappers, whose counts a program can see. */
  cl_device_id device = NULL;
  clGetCommandQueueInfo (ccl_handle (queue), CL_QUEUE_DEVICE, sizeof device, &device, NULL);

  g_autofree char *device_name = device != NULL ? ccl_device_id_dup_name (device) : g_strdup ("?");
  g_autofree char *name = g_strdup_printf ("Queue %u: %s", ++trace.n_queues, device_name);

  if (!g_hash_table_contains (trace.clocks, device))
    g_hash_table_insert (trace.clocks, device, g_new0 (Clock, 1));

  track = g_atomic_rc_box_new0 (Track);
  track->clock = g_hash_table_lookup (trace.clocks, device);
  ccl_trace_writer_add_track (&trace.writer, &track->track, name, ccl_queue_is_in_order (queue));
  g_atomic_pointer_set (&queue->trace, track);
  flush_locked ();
  return track;
}

void
ccl_trace_add_queue (CCLQueue *queue)
{
  if (!has_started ())
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&trace.lock);
  obtain_track_locked (queue);
}

void
ccl_trace_flush_queue (CCLQueue *queue)
{
  const Track *track = find_track (queue);
  if (track == NULL)
    return;

  /* A sweep looks at every pending command, so skip it if nearly all belong to other queues. */
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&trace.lock);
  if (track->n_pending > trace.pending->len / SWEEP_COMMANDS)
    sweep_locked ();
}

void
ccl_trace_remove_queue (CCLQueue *queue)
{
  ccl_trace_flush_queue (queue);
  g_clear_pointer (&queue->trace, release_track);
}

static void
add (CCLQueue *queue, CCLEvent *event, Command *command)
{
  command->event = ccl_handle (event);
  clRetainEvent (command->event);
  command->label = g_atomic_rc_box_new0 (CCLTraceLabel);

  g_mutex_lock (&event->parent.lock);
  command->label->given = g_strdup (event->name);
  if (event->label == NULL)
    event->label = g_atomic_rc_box_acquire (command->label);
  g_mutex_unlock (&event->parent.lock);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&trace.lock);

  /* The sweep comes first, as the program has yet to name this command. */
  if (trace.pending->len + 1 >= 2 * trace.n_left + SWEEP_COMMANDS
      || command->began - trace.swept > SWEEP_INTERVAL + (gint64) trace.n_left * 10000)
    sweep_locked ();
  command->track = g_atomic_rc_box_acquire (obtain_track_locked (queue));
  command->track->n_pending++;
  g_array_append_vals (trace.pending, command, 1);
}

void
ccl_trace_add_command (CCLQueue *queue, CCLEvent *event, gint64 began, const char *kernel,
                       size_t n_bytes, const CCLTraceLaunch *launch)
{
  Command command = { .kernel = g_intern_string (kernel), .began = began, .span.n_bytes = n_bytes };

  if (launch != NULL)
    {
      command.span.launch = *launch;
      command.span.launch.site = g_intern_string (launch->site);
    }
  add (queue, event, &command);
}

void
ccl_trace_add_foreign_command (CCLQueue *queue, CCLEvent *event)
{
  gint64 now = ccl_trace_now ();
  cl_command_queue owner = NULL;

  /* A user event has no times, and another queue's is not this track's. */
  if (now != 0)
    clGetEventInfo (ccl_handle (event), CL_EVENT_COMMAND_QUEUE, sizeof owner, &owner, NULL);
  if (owner == ccl_handle (queue))
    add (queue, event, &(Command){ .began = now, .foreign = TRUE });
}

void
ccl_trace_add_build (gint64 began, const char *action, const char *path, const char *options)
{
  if (began == 0)
    return;

  g_autofree char *file = path != NULL ? g_filename_display_basename (path) : NULL;
  g_autofree char *name = g_strjoin (" ", action, file, NULL);
  CCLTraceSpan span = { .name = name,
                        .start = (guint64) (began - trace.origin),
                        .end = (guint64) (get_host_time () - trace.origin),
                        .options = options };
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&trace.lock);

  if (trace.builds.name == NULL)
    ccl_trace_writer_add_track (&trace.writer, &trace.builds, "Builds", FALSE);
  ccl_trace_writer_add_span (&trace.writer, &trace.builds, &span);
  flush_locked ();
}

void
ccl_trace_add_wait (gint64 began, const char *what)
{
  if (began == 0)
    return;

  g_autofree char *name = g_strconcat ("Wait for ", what, NULL);
  const CCLTraceSpan span = { .name = name,
                              .type = CCL_SPAN_WAIT,
                              .start = (guint64) (began - trace.origin),
                              .end = (guint64) (get_host_time () - trace.origin) };
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&trace.lock);

  if (trace.waits.name == NULL)
    ccl_trace_writer_add_track (&trace.writer, &trace.waits, "Host waits", FALSE);
  ccl_trace_writer_add_span (&trace.writer, &trace.waits, &span);
  if (trace.writer.text->len > MAX_UNWRITTEN)
    flush_locked ();
}
