/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-types.h>

typedef struct
{
  cl_command_type type;
  cl_ulong queued, submit, start, end;
} CCLEventTimes;

/* Gives CL_PROFILING_INFO_NOT_AVAILABLE if the command has not run or was not timed. It does not go
 * through the info cache: a wrapper that has one cannot be reused. */
cl_int ccl_event_ask_times (cl_event event, CCLEventTimes *times);
