/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-queue.h>

#include "queue/ccl-event-private.h"

struct ccl_queue
{
  CCLWrapper parent;

  CCLContext *context; /* atomic */
  CCLDevice *device;   /* atomic */

  /* The rest is under the wrapper's lock. */
  GPtrArray *events; /* owned, oldest first */
  GPtrArray *spares; /* owned wrappers with no handle */
  guint event_limit;
  guint cursor;
};

/* Wraps a handle that the driver has just made, and gives the reference to @self. */
CCLEvent *ccl_queue_add_event (CCLQueue *self, cl_event handle);

/* A new array with a new reference to each event that @self holds, oldest first. */
GPtrArray *ccl_queue_dup_events (CCLQueue *self);
