/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "queue/ccl-flush-private.h"

#include "core/ccl-wrapper-private.h"
#include "queue/ccl-marker-private.h"

static cl_int
give_finish_a_command (cl_command_queue queue, CCLTraitFlags traits)
{
  return traits & CCL_TRAIT_FINISH_SKIPS_FLUSHED
             ? ccl_marker_enqueue (queue, 120, FALSE, 0, NULL, NULL)
             : CL_SUCCESS;
}

cl_int
ccl_flush (cl_command_queue queue, CCLTraitFlags traits)
{
  cl_int status = clFlush (queue);

  /* The program may go on to call clFinish() itself. */
  return status == CL_SUCCESS ? give_finish_a_command (queue, traits) : status;
}

cl_int
ccl_finish (cl_command_queue queue, CCLTraitFlags traits)
{
  cl_int status = clFinish (queue);

  /* A wait for an event flushes too, so the first call may have waited for nothing. */
  if (status == CL_SUCCESS && (traits & CCL_TRAIT_FINISH_SKIPS_FLUSHED)
      && (status = give_finish_a_command (queue, traits)) == CL_SUCCESS)
    status = clFinish (queue);
  return status;
}

cl_int
ccl_get_event_state (cl_event event)
{
  cl_int state = CL_COMPLETE;

  clGetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  return state;
}

cl_int
ccl_wait_for_events (cl_uint n_events, const cl_event *events)
{
  cl_int status = clWaitForEvents (n_events, events), state = CL_COMPLETE;

  for (cl_uint i = 0; i < n_events && status == CL_SUCCESS && state >= CL_COMPLETE; i++)
    state = ccl_get_event_state (events[i]);
  return state < CL_COMPLETE ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
}

cl_int
ccl_locate_event (cl_event event, cl_command_queue except, CCLEventPlace *place)
{
  cl_command_queue queue = NULL;
  cl_device_id device_id = NULL;

  *place = (CCLEventPlace){ .state = CL_COMPLETE };

  cl_int status = clGetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof place->state,
                                  &place->state, NULL);

  /* The queue of a command that has ended may be gone. */
  if (status == CL_SUCCESS && place->state == CL_QUEUED)
    status =
        clGetEventInfo (event, CL_EVENT_COMMAND_QUEUE, sizeof (cl_command_queue), &queue, NULL);
  if (status != CL_SUCCESS || queue == NULL || queue == except)
    return status;

  status = clGetCommandQueueInfo (queue, CL_QUEUE_DEVICE, sizeof (cl_device_id), &device_id, NULL);
  if (status != CL_SUCCESS)
    return status;

  g_autoptr (CCLDevice) device = ccl_wrapper_obtain (CCL_TYPE_DEVICE, device_id);

  place->queue = queue;
  place->traits = ccl_traits_get (device)->flags;
  return CL_SUCCESS;
}
