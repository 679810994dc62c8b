/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* An allocation is one piece of a buffer pool's memory. Its owners are the buffer that the pool gave
 * out, the sub-buffers and images made from that, and the kernels that keep one of them as an
 * argument. With the last owner, it goes back to the pool. */

#pragma once

#include <coracle/ccl-buffer-pool.h>

#include "memory/ccl-memobj-private.h"

struct CCLAllocation
{
  /* These never change. */
  cl_mem memory;
  size_t capacity;
  CCLUsage *usage;
  GWeakRef pool;

  /* These change only while there is no owner. */
  cl_mem view; /* a sub-buffer of the start of @memory, or NULL */
  size_t view_size;

  /* Under the pool's lock. */
  GList by_class, by_age;
  gboolean being_polled; /* nobody else may take it out of the pool */

  int n_owners; /* atomic */
};

/* Takes @memory. */
CCLAllocation *ccl_allocation_new (CCLBufferPool *pool, cl_mem memory, size_t capacity);

/* Releases the memory, which the driver frees when its commands are done. It may wait. */
void ccl_allocation_free (CCLAllocation *self);

/* The first owner: a buffer of @size bytes. If it fails, @self is freed. */
CCLBuffer *ccl_allocation_make_buffer (CCLAllocation *self, size_t size, cl_int *status);

/* Both take NULL. Removing the last owner may wait. */
CCLAllocation *ccl_allocation_add_owner (CCLAllocation *self);
void ccl_allocation_remove_owner (CCLAllocation *self);

/* The handle from which to make a sub-buffer or an image of @buffer. It differs from the buffer's own
 * if that is a view, since sub-buffers do not nest. */
cl_mem ccl_allocation_get_base (gpointer buffer);

/* Makes @child an owner of the allocation of @parent, which may be NULL or have none. Gives @child. */
gpointer ccl_allocation_share (gpointer parent, gpointer child);

/* Takes back an allocation that has no owner. */
void ccl_buffer_pool_take_back (CCLBufferPool *self, CCLAllocation *allocation);
