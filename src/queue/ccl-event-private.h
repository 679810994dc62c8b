/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-event.h>

#include "core/ccl-wrapper-private.h"

struct ccl_event
{
  CCLWrapper parent;

  char *name;
  int n_queues; /* atomic; how many queues hold it */
};

/* The name of a command type, or NULL if it is not known. */
const char *ccl_command_type_name (cl_command_type type);

/* If the caller has the only reference and nobody has left a mark on @self, releases its handle and
 * returns TRUE. The wrapper can then be given another. */
gboolean ccl_event_recycle (CCLEvent *self);
