/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Stand-ins for the driver's launch and event calls, so that only the caller's cost is left. All
 * other calls reach the real driver. An event is just the number of its launch. */

#include "stubs.h"

#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

gsize stub_n_args, stub_n_launches;

cl_int
clSetKernelArg (cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
  stub_n_args++;
  return CL_SUCCESS;
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                        const size_t *offset, const size_t *global, const size_t *local,
                        cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  stub_n_launches++;
  if (event != NULL)
    *event = GSIZE_TO_POINTER (stub_n_launches * sizeof (void *));
  return CL_SUCCESS;
}

cl_int
clRetainEvent (cl_event event)
{
  return CL_SUCCESS;
}

cl_int
clReleaseEvent (cl_event event)
{
  return CL_SUCCESS;
}

cl_int
clWaitForEvents (cl_uint n_events, const cl_event *events)
{
  return CL_SUCCESS;
}

static cl_int
answer (const void *fact, size_t fact_size, size_t size, void *value, size_t *size_out)
{
  if (value != NULL && size < fact_size)
    return CL_INVALID_VALUE;

  if (value != NULL)
    memcpy (value, fact, fact_size);
  if (size_out != NULL)
    *size_out = fact_size;
  return CL_SUCCESS;
}

cl_int
clGetEventInfo (cl_event event, cl_event_info param, size_t size, void *value, size_t *size_out)
{
  cl_uint fact = param == CL_EVENT_COMMAND_TYPE ? CL_COMMAND_NDRANGE_KERNEL : CL_COMPLETE;

  if (param != CL_EVENT_COMMAND_TYPE && param != CL_EVENT_COMMAND_EXECUTION_STATUS)
    return CL_INVALID_VALUE;
  return answer (&fact, sizeof fact, size, value, size_out);
}

cl_int
clGetEventProfilingInfo (cl_event event, cl_profiling_info param, size_t size, void *value,
                         size_t *size_out)
{
  cl_ulong time = GPOINTER_TO_SIZE (event) / sizeof (void *) * STUB_PERIOD;

  if (param >= CL_PROFILING_COMMAND_END)
    time += STUB_DURATION;
  return answer (&time, sizeof time, size, value, size_out);
}
