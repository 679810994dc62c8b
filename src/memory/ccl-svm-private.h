/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-svm.h>

#include "device/ccl-feature-private.h"
#include "queue/ccl-command-private.h"

/* The wrapper's handle is the address. */
struct ccl_svm
{
  CCLWrapper parent;

  size_t size;
  CCLContext *context;
  CCLSvm *whole; /* itself, or a reference to what it is a region of */

  /* These serve only a whole. */
  gboolean allocated; /* by clSVMAlloc() */
  gboolean freed;     /* atomic */
  GPtrArray *queues;  /* under the lock; a CCLHandleRef of each queue that it was used on */
};

/* Checks that @size bytes at @offset lie within @self, and that it has not been freed. */
gboolean ccl_svm_check_range (CCLSvm *self, size_t offset, size_t size, GError **err);

/* Comes before every command that uses @self: it checks that @queue can reach the memory, which
 * then outlives the queue's commands. Takes care of sticky errors and of NULL. */
gboolean ccl_svm_use (CCLSvm *self, CCLQueue *queue, GError **err);
