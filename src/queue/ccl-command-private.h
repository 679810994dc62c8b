/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What every enqueue function does around its call to the driver:
 *
 *   g_auto (CCLCommand) command = ccl_command_begin (wait);
 *   if (!ccl_command_check (queue, err))
 *     return NULL;
 *   cl_int status = clEnqueue... (ccl_handle (queue), ..., CCL_COMMAND_EVENTS (command));
 *   return ccl_command_end (&command, queue, status, err, message);
 */

#pragma once

#include "queue/ccl-queue-private.h"
#include "queue/ccl-trace-private.h"

typedef struct
{
  GPtrArray *wait;
  cl_uint n_wait;
  const cl_event *wait_events;

  cl_event event;
  size_t n_bytes; /* of a transfer; 0 if it is none */
  gint64 began;   /* ccl_trace_now(); 0 unless it is traced */
} CCLCommand;

#define CCL_COMMAND_EVENTS(command) (command).n_wait, (command).wait_events, &(command).event

/* Appends what a binding gave, which may hold NULL. */
gboolean ccl_wait_list_add_array (CCLEventWaitList *wait, CCLEvent *const *events, guint n_events,
                                  GError **err);

/* Takes the wait list, so that it is consumed however the function returns. */
static inline CCLCommand
ccl_command_begin (CCLEventWaitList *wait)
{
  CCLCommand command = { .n_wait = ccl_event_wait_list_get_num_events (wait),
                         .wait_events = ccl_event_wait_list_get_clevents (wait),
                         .began = ccl_trace_now () };

  if (wait != NULL)
    command.wait = g_steal_pointer (wait);
  return command;
}

static inline void
ccl_command_clear (CCLCommand *command)
{
  if (command->wait != NULL)
    g_ptr_array_unref (command->wait);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CCLCommand, ccl_command_clear)

/* Looks for a sticky error, then guards @queue. */
static inline gboolean
ccl_command_check (CCLQueue *queue, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (ccl_is_kind (queue, CCL_QUEUE), FALSE);
  return ccl_queue_check_host (queue, err);
}

/* Gives the event of a command that the driver took to @queue. The trace calls it @kernel, which
 * may be NULL. */
static inline CCLEvent *
ccl_command_submit (CCLCommand *command, CCLQueue *queue, const char *kernel)
{
  if (G_UNLIKELY (command->began != 0))
    ccl_trace_add_command (queue, command->event, command->began, kernel, command->n_bytes);
  return ccl_queue_add_event (queue, command->event);
}

/* The command's event; or NULL, with the message, if @status is a failure. */
#define ccl_command_end(command, queue, status, err, ...)                                          \
  (ccl_check_status ((status), (err), __VA_ARGS__) ? ccl_command_submit ((command), (queue), NULL) \
                                                   : NULL)

/* The newer calls make an event only if the queue profiles, or the caller or the trace asks. This
 * gives the place for it, or NULL. @queue must be prepared. */
static inline cl_event *
ccl_command_event_if_needed (CCLCommand *command, CCLQueue *queue, CCLEvent **event_out)
{
  return event_out != NULL || queue->mode == CCL_QUEUE_PROFILES || command->began != 0
             ? &command->event
             : NULL;
}

/* Hands such an event, if there is one, to whoever wanted it. @name may be NULL. */
void ccl_command_deliver (CCLCommand *command, CCLQueue *queue, const char *name,
                          CCLEvent **event_out);
