/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-svm.h>

#include "device/ccl-feature-private.h"
#include "queue/ccl-command-private.h"

/* The wrapper's handle is the address. */
struct ccl_svm
{
  CCLMemory memory; /* a region shares the usage of its whole */

  size_t size;
  CCLContext *context;
  CCLSvm *whole; /* itself, or a reference to what it is a region of */

  /* These are set only in the whole allocation, not in its regions. */
  gboolean allocated; /* by clSVMAlloc() */
  gboolean freed;     /* atomic */
};

/* Checks that @size bytes at @offset lie within @self, and that it has not been freed. */
gboolean ccl_svm_check_range (CCLSvm *self, size_t offset, size_t size, GError **err);

/* Comes before every command that uses @self: checks that it has not been freed, and that @queue can
 * reach it. Takes care of sticky errors and of NULL. */
gboolean ccl_svm_check_queue (CCLSvm *self, CCLQueue *queue, GError **err);
