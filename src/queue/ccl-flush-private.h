/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Flushing, finishing and waiting, on drivers where the bare calls are not enough. */

#pragma once

#include "device/ccl-traits-private.h"

/* Both call the driver, and keep a later finish from returning too early. */
cl_int ccl_flush (cl_command_queue queue, CCLTraitFlags traits);
cl_int ccl_finish (cl_command_queue queue, CCLTraitFlags traits);

/* The event's status, or CL_COMPLETE if the driver does not tell. */
cl_int ccl_get_event_state (cl_event event);

/* Like clWaitForEvents(), which on NVIDIA succeeds although an event has failed. */
cl_int ccl_wait_for_events (cl_uint n_events, const cl_event *events);

/* Where an event's command stands. */
typedef struct
{
  cl_int state;
  cl_command_queue queue; /* NULL unless the command is still in it, and so needs a flush */
  CCLTraitFlags traits;   /* of the queue's driver, if there is a queue */
} CCLEventPlace;

/* It treats @except, which may be NULL, as a queue that needs no flush. */
cl_int ccl_locate_event (cl_event event, cl_command_queue except, CCLEventPlace *place);
