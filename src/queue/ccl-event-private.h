/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-event.h>

#include "core/ccl-wrapper-private.h"
#include "queue/ccl-trace-private.h"

struct ccl_event
{
  CCLWrapper parent;

  char *name;
  CCLTraceLabel *label; /* under the lock; NULL unless its command is in the trace */
  int n_queues;         /* atomic; how many queues hold it */
};

/* The name of a command type, or NULL if it is not known. */
const char *ccl_command_type_name (cl_command_type type);

/* Releases the handle of @self, so that the wrapper can be given another, and returns TRUE. It does
 * so only if the caller has the one reference, and @self has no name, label, data or signal handler. */
gboolean ccl_event_recycle (CCLEvent *self);

/* Atomic. FALSE as long as no command can be waiting for a user event: the program has made none,
 * and has not wrapped an event or unwrapped a queue, either of which could hide one. */
G_GNUC_INTERNAL extern gboolean ccl_user_events_may_exist;

/* To be called for each event that the program brings in, which may be a user event. */
void ccl_user_event_note (CCLEvent *self);

/* Whether @context has a user event that is not set, so that a wait might never end. It knows of them
 * only while CCL_DEBUG makes launches wait. */
gboolean ccl_user_event_is_pending (cl_context context);
