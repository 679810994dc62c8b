/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The one way to submit a command. Every function that enqueues has this shape:
 *
 *   g_auto (CCLCommand) command = ccl_command_new (queue, wait, event_out);
 *   if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, src, dst))
 *     return FALSE;
 *   cl_int status = clEnqueue... (ccl_handle (queue), ..., CCL_COMMAND_EVENTS (&command));
 *   return ccl_command_end (&command, status, err, message);
 *
 * Beginning notes that the queue uses the command's memory, and decides whether there is to be an
 * event. Ending traces the command, and gives the event to whoever wants it. What every
 * command needs is inline, because a launch does little else. */

#pragma once

#include <stdbool.h>

#include "queue/ccl-trace-private.h"
#include "queue/ccl-usage-private.h"

typedef struct
{
  CCLQueue *queue;
  GPtrArray *wait; /* owned, or NULL */
  const cl_event *wait_events;
  cl_uint n_wait;

  bool queue_keeps_event; /* whether or not it profiles */
  bool has_event;
  bool blocks;          /* the driver's call waits for it */
  bool is_special;      /* it has a wait list, or its queue has a flag */
  CCLEvent **event_out; /* where the caller wants a reference, or NULL */
  cl_event handle;      /* from the driver */
  cl_int status;        /* at its end */
  CCLEvent *event;      /* after a successful end, if @queue_keeps_event; borrowed */

  gint64 began;         /* from ccl_trace_now(); 0 if it is not traced */
  const char *name;     /* of a kernel, or NULL */
  const char *location; /* of a launch in the program's source, or NULL */
  size_t n_bytes;       /* of a transfer, or 0 */
} CCLCommand;

/* The last three parameters of a clEnqueue function. */
#define CCL_COMMAND_EVENTS(command)                                                                \
  (command)->n_wait, (command)->wait_events, (command)->has_event ? &(command)->handle : NULL

/* A command that has an event only if @event_out asks for one, @queue profiles, the trace is on or
 * ccl_command_confirm() may need it. It takes the wait list and clears @event_out, so that both are
 * right however the caller returns. Either may be NULL. */
static inline CCLCommand
ccl_command_new (CCLQueue *queue, CCLEventWaitList *wait, CCLEvent **event_out)
{
  CCLCommand command = { .queue = queue, .event_out = event_out, .has_event = event_out != NULL };

  if (event_out != NULL)
    *event_out = NULL;
  if (wait != NULL)
    {
      command.n_wait = ccl_event_wait_list_get_num_events (wait);
      command.wait_events = ccl_event_wait_list_get_clevents (wait);
      command.wait = g_steal_pointer (wait);
    }
  return command;
}

/* A command whose event @queue keeps, as the `enqueue` functions promise. */
static inline CCLCommand
ccl_command_new_with_event (CCLQueue *queue, CCLEventWaitList *wait)
{
  CCLCommand command = ccl_command_new (queue, wait, NULL);

  command.queue_keeps_event = command.has_event = true;
  return command;
}

static inline void
ccl_command_clear (CCLCommand *self)
{
  if (self->wait != NULL)
    g_ptr_array_unref (self->wait);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CCLCommand, ccl_command_clear)

/* For a command that runs even after an error, before it begins. It no longer waits for the events
 * that have failed already, and the first of them sets @err, unless that is set. Returns whether
 * there were any. */
gboolean ccl_command_drop_failed_waits (CCLCommand *self, GError **err);

gboolean ccl_command_begin_special (CCLCommand *self, GError **err);

/* Begins a command that uses no memory, or that names it later. It takes care of sticky errors and
 * of a NULL queue. */
static inline gboolean
ccl_command_begin (CCLCommand *self, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (ccl_is_kind (self->queue, CCL_QUEUE), FALSE);

  return G_LIKELY (self->wait == NULL && g_atomic_int_get (&self->queue->flags) == 0)
         || ccl_command_begin_special (self, err);
}

/* Names the objects that a command uses. Each must be of @type, whose instances start with a
 * CCLMemory. */
gboolean ccl_command_use (CCLCommand *self, GType type, gconstpointer objects, guint n_objects,
                          GError **err);

/* Begins a command that uses the given objects. */
#define ccl_command_begin_with(command, err, type, ...)                                            \
  (ccl_command_begin ((command), (err))                                                            \
   && ccl_command_use ((command), (type), (gconstpointer[]){ __VA_ARGS__ },                        \
                       G_N_ELEMENTS (((gconstpointer[]){ __VA_ARGS__ })), (err)))

/* Wraps the event of a command that the driver has taken, traces it, and gives it to those who want
 * it. @launch may be NULL. No lock may be held. */
void ccl_command_hand_out_event (CCLCommand *self, const CCLTraceLaunch *launch);

/* Ends a command that the driver has taken. No lock may be held. */
static inline void
ccl_command_submitted (CCLCommand *self)
{
  if (!self->has_event)
    return;

  if (self->queue_keeps_event && G_LIKELY (self->began == 0))
    self->event = ccl_queue_add_event (self->queue, self->handle);
  else
    ccl_command_hand_out_event (self, NULL);
}

/* Gives @status, or a failure for a blocking command that the driver did not run: drivers report
 * success if a user event fails while the call waits behind it. */
cl_int ccl_command_confirm (CCLCommand *self, cl_int status);

/* Ends the command, and gives TRUE, if it succeeded. Otherwise it sets @err to the message. */
#define ccl_command_end(command, result, err, ...)                                                 \
  ((command)->status = ccl_command_confirm ((command), (result)),                                  \
   ccl_check_status ((command)->status, (err), __VA_ARGS__)                                        \
       ? (ccl_command_submitted (command), TRUE)                                                   \
       : (ccl_blame_kernel ((command)->status, (command)->wait_events, (command)->n_wait, (err)),  \
          FALSE))

/* To be called when a transfer or a wait has failed with @status and set @err. If GPUs fail so after
 * a faulty kernel, it adds that to the message. @events are those that were waited for. */
void ccl_blame_kernel (cl_int status, const cl_event *events, cl_uint n_events, GError **err);

/* Appends what a binding gave, which may hold NULL. */
gboolean ccl_wait_list_add_array (CCLEventWaitList *wait, CCLEvent *const *events, guint n_events,
                                  GError **err);
