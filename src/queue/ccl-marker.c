/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The commands that only order others. */

#include "queue/ccl-marker-private.h"

#include "device/ccl-context-private.h"
#include "queue/ccl-command-private.h"

cl_int
ccl_marker_enqueue (cl_command_queue queue, cl_uint version, gboolean barrier, cl_uint n_wait,
                    const cl_event *wait, cl_event *event_out)
{
  if (version >= 120)
    return barrier ? clEnqueueBarrierWithWaitList (queue, n_wait, wait, event_out)
                   : clEnqueueMarkerWithWaitList (queue, n_wait, wait, event_out);

  cl_int status = n_wait > 0 ? clEnqueueWaitForEvents (queue, n_wait, wait)
                  : barrier  ? clEnqueueBarrier (queue)
                             : CL_SUCCESS;

  return status == CL_SUCCESS && event_out != NULL ? clEnqueueMarker (queue, event_out) : status;
}

static CCLEvent *
enqueue (CCLQueue *queue, gboolean barrier, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  cl_uint version = ccl_command_begin (&command, err)
                        ? ccl_context_get_opencl_version (ccl_queue_get_context (queue, err), err)
                        : 0;
  if (version == 0)
    return NULL;

  if (!barrier && version < 120 && command.n_wait > 0)
    {
      g_warning ("A marker's wait list needs OpenCL 1.2; this one waits for all earlier commands");
      command.n_wait = 0;
    }

  cl_int status =
      ccl_marker_enqueue (ccl_handle (queue), version, barrier, CCL_COMMAND_EVENTS (&command));

  ccl_command_end (&command, status, err,
                   barrier ? _ ("Cannot enqueue a barrier") : _ ("Cannot enqueue a marker"));
  return command.event;
}

/**
 * ccl_enqueue_barrier:
 * @queue: a queue
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Makes later commands wait until the listed events have completed or, with none, all earlier
 * commands. Below OpenCL 1.2 its event has the type of a marker.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_enqueue_barrier (CCLQueue *queue, CCLEventWaitList *wait, GError **err)
{
  return enqueue (queue, TRUE, wait, err);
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
  return enqueue (queue, FALSE, wait, err);
}
