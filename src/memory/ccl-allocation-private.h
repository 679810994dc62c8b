/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* An allocation is one piece of a buffer pool's memory. Its owners are the buffer that the pool gave
 * out, the sub-buffers and images made from that, and the kernels that keep one of them as an
 * argument. With the last owner, it goes back to the pool.
 *
 * A guarded buffer lies in an allocation too, whether or not it has a pool. */

#pragma once

#include <coracle/ccl-buffer-pool.h>

#include "memory/ccl-memobj-private.h"

struct CCLAllocation
{
  /* These never change. */
  cl_mem memory;
  size_t capacity;
  gboolean is_guarded;
  size_t margin;       /* the bytes of a guard that @memory has on each side, or 0 */
  cl_mem_flags origin; /* if guarded, the CCL_MEM_ORIGIN flags that the program gave */
  CCLUsage *usage;
  GWeakRef pool;

  /* These change only while there is no owner. */
  cl_mem view; /* a sub-buffer that starts at @margin, or NULL */
  size_t view_size;

  /* Under the pool's lock. */
  GList by_class, by_age;
  gboolean being_polled; /* nobody else may take it out of the pool */

  int n_owners; /* atomic */
};

/* Takes @memory. */
CCLAllocation *ccl_allocation_new (CCLBufferPool *pool, cl_mem memory, size_t capacity);

/* One with guards, for buffers of exactly @size bytes and the given flags. @pool and @contents may be
 * NULL. Gives NULL if ccl_guard_new() does. */
CCLAllocation *ccl_allocation_new_guarded (CCLBufferPool *pool, CCLContext *ctx, cl_mem_flags flags,
                                           size_t size, const void *contents);

/* Releases the memory, which the driver frees when its commands are done. It may wait. */
void ccl_allocation_free (CCLAllocation *self);

/* The first owner: a buffer of @size bytes. If it fails, @self is freed. */
CCLBuffer *ccl_allocation_make_buffer (CCLAllocation *self, size_t size, cl_int *status);

/* Both take NULL. Removing the last owner may wait. */
CCLAllocation *ccl_allocation_add_owner (CCLAllocation *self);
void ccl_allocation_remove_owner (CCLAllocation *self);

/* The handle from which to make an image of @buffer. If the buffer is a view at offset 0, that is
 * the memory under it. */
cl_mem ccl_allocation_get_base (gpointer buffer);

/* Makes a sub-buffer of any buffer. Sub-buffers do not nest, so that of a view is made from the memory
 * under it. */
CCLBuffer *ccl_allocation_make_part (CCLBuffer *buffer, cl_mem_flags flags, cl_buffer_region region,
                                     cl_int *status);

/* Makes @child an owner of the allocation of @parent, which may be NULL or have none. Gives @child. */
gpointer ccl_allocation_share (gpointer parent, gpointer child);

/* Takes back an allocation that has no owner. */
void ccl_buffer_pool_take_back (CCLBufferPool *self, CCLAllocation *allocation);
