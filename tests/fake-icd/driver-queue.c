/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The fake driver's queues and events. */

#include "driver.h"

/* How long every command takes, in nanoseconds. */
#define DURATION 1000

static cl_command_queue
queue_new (Object *context, cl_device_id device, cl_command_queue_properties bits)
{
  gpointer self = object_new (QUEUE, context);

  fake_answer_value (self, CL_QUEUE_CONTEXT, gpointer, context);
  fake_answer_value (self, CL_QUEUE_DEVICE, gpointer, object_check (device, DEVICE));
  fake_answer_value (self, CL_QUEUE_PROPERTIES, cl_command_queue_properties, bits);
  return self;
}

cl_command_queue
clCreateCommandQueue (cl_context context, cl_device_id device, cl_command_queue_properties bits,
                      cl_int *status_out)
{
  CREATE (100, context, CONTEXT);
  return bits < CL_QUEUE_ON_DEVICE ? queue_new (self, device, bits)
                                   : conclude (status_out, CL_INVALID_VALUE);
}

cl_command_queue
clCreateCommandQueueWithProperties (cl_context context, cl_device_id device,
                                    const cl_queue_properties *props, cl_int *status_out)
{
  CREATE (200, context, CONTEXT);
  cl_command_queue_properties bits = 0;

  for (; props != NULL && props[0] != 0; props += 2)
    if (props[0] == CL_QUEUE_PROPERTIES)
      bits = props[1];
  return queue_new (self, device, bits);
}

cl_int
clSetDefaultDeviceCommandQueue (cl_context context, cl_device_id device, cl_command_queue queue)
{
  CALL (210, queue, QUEUE);
  return CL_SUCCESS;
}

cl_int
clFlush (cl_command_queue queue)
{
  CALL (100, queue, QUEUE);
  return CL_SUCCESS;
}

cl_int
clFinish (cl_command_queue queue)
{
  CALL (100, queue, QUEUE);
  return CL_SUCCESS;
}

static cl_event
event_new (Object *parent, Object *queue, cl_command_type type, cl_int status)
{
  gpointer self = object_new (EVENT, parent);

  fake_answer_value (self, CL_EVENT_COMMAND_QUEUE, gpointer, queue);
  fake_answer_value (self, CL_EVENT_COMMAND_TYPE, cl_command_type, type);
  fake_answer_value (self, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, status);
  if (parent->version >= 110)
    fake_answer_value (self, CL_EVENT_CONTEXT, gpointer, parent);
  return self;
}

cl_int
command_end (Object *queue, cl_command_type type, EVENT_PARAMS)
{
  static cl_ulong now;

  g_assert_true ((n_wait == 0) == (wait == NULL));
  for (cl_uint i = 0; i < n_wait; i++)
    object_check (wait[i], EVENT);
  if (event == NULL)
    return CL_SUCCESS;

  *event = event_new (queue->parent, queue, type, CL_COMPLETE);
  if (*(const cl_bitfield *) object_peek (queue, CL_QUEUE_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE)
    {
      now += 2 * DURATION;
      for (cl_uint param = CL_PROFILING_COMMAND_QUEUED; param < CL_PROFILING_COMMAND_END; param++)
        fake_answer_value (*event, param, cl_ulong, now);
      fake_answer_value (*event, CL_PROFILING_COMMAND_END, cl_ulong, now + DURATION);
    }
  return CL_SUCCESS;
}

cl_int
clGetEventProfilingInfo (cl_event event, QUERY_PARAMS)
{
  CALL (100, event, EVENT);
  return object_peek (self, param) != NULL ? reply_answer (self, param, QUERY_ARGS)
                                           : CL_PROFILING_INFO_NOT_AVAILABLE;
}

static cl_int
get_status (const Object *event)
{
  return *(const cl_int *) object_peek (event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static void
run_callbacks (Object *event)
{
  for (guint i = 0; i < event->callbacks->len; i++)
    {
      const Callback *callback = &g_array_index (event->callbacks, Callback, i);

      callback->on_status ((cl_event) event, get_status (event), callback->data);
    }
  g_array_set_size (event->callbacks, 0);
}

cl_event
clCreateUserEvent (cl_context context, cl_int *status_out)
{
  CREATE (110, context, CONTEXT);
  return event_new (self, NULL, CL_COMMAND_USER, CL_SUBMITTED);
}

cl_int
clSetUserEventStatus (cl_event event, cl_int status)
{
  CALL (110, event, EVENT);
  fake_answer_value (self, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, status);
  run_callbacks (self);
  return CL_SUCCESS;
}

/* A command that a test has posed as unfinished ends when it is waited for, by either call. */
static void
finish (Object *event)
{
  if (get_status (event) > CL_COMPLETE)
    fake_answer_value (event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, CL_COMPLETE);
  run_callbacks (event);
}

cl_int
clSetEventCallback (cl_event event, cl_int status, ccl_event_callback func, void *data)
{
  CALL (110, event, EVENT);
  g_array_append_vals (self->callbacks, &(Callback){ .on_status = func, .data = data }, 1);
  if (get_status (self) <= CL_COMPLETE
      || *(const cl_command_type *) object_peek (self, CL_EVENT_COMMAND_TYPE) != CL_COMMAND_USER)
    finish (self);
  return CL_SUCCESS;
}

cl_int
clWaitForEvents (cl_uint n_wait, const cl_event *wait)
{
  CALL (100, wait[0], EVENT);
  for (cl_uint i = 0; i < n_wait; i++)
    {
      finish (object_check (wait[i], EVENT));
      if (get_status ((Object *) wait[i]) < 0)
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
  return CL_SUCCESS;
}

cl_int
clEnqueueBarrierWithWaitList (cl_command_queue queue, EVENT_PARAMS)
{
  CALL (120, queue, QUEUE);
  return DONE (BARRIER);
}

cl_int
clEnqueueMarkerWithWaitList (cl_command_queue queue, EVENT_PARAMS)
{
  CALL (120, queue, QUEUE);
  return DONE (MARKER);
}

cl_int
clEnqueueBarrier (cl_command_queue queue)
{
  CALL (100, queue, QUEUE);
  return CL_SUCCESS;
}

cl_int
clEnqueueMarker (cl_command_queue queue, cl_event *event)
{
  CALL (100, queue, QUEUE);
  return event != NULL ? command_end (self, CL_COMMAND_MARKER, 0, NULL, event) : CL_INVALID_VALUE;
}

cl_int
clEnqueueWaitForEvents (cl_command_queue queue, cl_uint n_wait, const cl_event *wait)
{
  CALL (100, queue, QUEUE);
  return n_wait > 0 ? command_end (self, 0, n_wait, wait, NULL) : CL_INVALID_VALUE;
}
