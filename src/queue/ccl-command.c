/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The commands that only order others. */

#include "queue/ccl-command-private.h"

#include "device/ccl-context-private.h"

static cl_uint
get_version (CCLQueue *queue, GError **err)
{
  CCLContext *ctx = ccl_queue_get_context (queue, err);

  return ctx != NULL && ccl_queue_check_host (queue, err)
             ? ccl_context_get_opencl_version (ctx, err)
             : 0;
}

/**
 * ccl_enqueue_barrier:
 * @queue: a queue
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Holds later commands back until the listed events have completed or, with none, all earlier
 * commands. Below OpenCL 1.2 its event has the type of a marker.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_enqueue_barrier (CCLQueue *queue, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_begin (wait);
  cl_uint version = get_version (queue, err);
  if (version == 0)
    return NULL;

  cl_command_queue handle = ccl_handle (queue);
  cl_int status;

  if (version >= 120)
    status = clEnqueueBarrierWithWaitList (handle, CCL_COMMAND_EVENTS (command));
  else
    {
      status = command.n_wait > 0
                   ? clEnqueueWaitForEvents (handle, command.n_wait, command.wait_events)
                   : clEnqueueBarrier (handle);
      if (status == CL_SUCCESS)
        status = clEnqueueMarker (handle, &command.event);
    }
  return ccl_command_end (&command, queue, status, err, _ ("Cannot enqueue a barrier"));
}

/**
 * ccl_enqueue_marker:
 * @queue: a queue
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Gives an event that completes after the listed events or, with none, after all earlier commands.
 * Below OpenCL 1.2 a list is ignored, with a warning.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_enqueue_marker (CCLQueue *queue, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_begin (wait);
  cl_uint version = get_version (queue, err);
  if (version == 0)
    return NULL;

  if (version < 120 && command.n_wait > 0)
    g_warning ("A marker's wait list needs OpenCL 1.2; this one waits for all earlier commands");

  cl_int status = version >= 120 ? clEnqueueMarkerWithWaitList (ccl_handle (queue),
                                                                CCL_COMMAND_EVENTS (command))
                                 : clEnqueueMarker (ccl_handle (queue), &command.event);
  return ccl_command_end (&command, queue, status, err, _ ("Cannot enqueue a marker"));
}

void
ccl_command_deliver (CCLCommand *command, CCLQueue *queue, const char *name, CCLEvent **event_out)
{
  if (command->event == NULL)
    return;
  if (command->began != 0)
    ccl_trace_add_command (queue, command->event, command->began, name, command->n_bytes);

  g_autoptr (CCLEvent) event = ccl_wrapper_new_unregistered (CCL_TYPE_EVENT, command->event);

  event->name = g_strdup (name);
  if (event_out != NULL)
    *event_out = g_object_ref (event);
  if (queue->mode == CCL_QUEUE_PROFILES)
    ccl_queue_hold_event (queue, g_steal_pointer (&event));
}
