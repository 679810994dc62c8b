/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "queue/ccl-event-times-private.h"

cl_int
ccl_event_ask_times (cl_event event, CCLEventTimes *times)
{
  cl_ulong *fields[] = { &times->queued, &times->submit, &times->start, &times->end };
  cl_int status = CL_SUCCESS, state = CL_COMPLETE;

  *times = (CCLEventTimes){ 0 };
  for (cl_uint i = 0; i < G_N_ELEMENTS (fields) && status == CL_SUCCESS; i++)
    status = clGetEventProfilingInfo (event, CL_PROFILING_COMMAND_QUEUED + i, sizeof (cl_ulong),
                                      fields[i], NULL);

  /* Some drivers answer with zeros or small placeholders for a command that has not run. */
  if (status == CL_SUCCESS && times->end < 1000)
    status = clGetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  if (status != CL_SUCCESS)
    return status;

  return state == CL_COMPLETE || (state != CL_QUEUED && times->end > 0)
             ? clGetEventInfo (event, CL_EVENT_COMMAND_TYPE, sizeof times->type, &times->type, NULL)
             : CL_PROFILING_INFO_NOT_AVAILABLE;
}
