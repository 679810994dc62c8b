/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "memory/ccl-allocation-private.h"

#include <coracle/ccl-buffer.h>

CCLAllocation *
ccl_allocation_new (CCLBufferPool *pool, cl_mem memory, size_t capacity)
{
  CCLAllocation *self = g_new0 (CCLAllocation, 1);

  self->memory = memory;
  self->capacity = capacity;
  self->usage = ccl_usage_new ();
  self->by_class.data = self->by_age.data = self;
  g_weak_ref_init (&self->pool, pool);
  return self;
}

void
ccl_allocation_free (CCLAllocation *self)
{
  ccl_usage_close (self->usage, FALSE);
  ccl_usage_unref (self->usage);
  g_clear_pointer (&self->view, clReleaseMemObject);
  clReleaseMemObject (self->memory);
  g_weak_ref_clear (&self->pool);
  g_free (self);
}

/* A handle of exactly @size bytes, so that the driver reports that size and checks bounds by it. */
static cl_mem
get_view (CCLAllocation *self, size_t size, cl_int *status)
{
  *status = CL_SUCCESS;
  if (size == self->capacity)
    return self->memory;

  if (self->view == NULL || self->view_size != size)
    {
      g_clear_pointer (&self->view, clReleaseMemObject);
      self->view_size = size;
      self->view = CCL_CREATE (status, clCreateSubBuffer, self->memory, 0,
                               CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){ 0, size });
    }
  return self->view;
}

static gpointer
attach (CCLAllocation *self, CCLMemObj *owner)
{
  owner->allocation = ccl_allocation_add_owner (self);
  owner->memory.usage = ccl_usage_ref (self->usage);
  return owner;
}

CCLBuffer *
ccl_allocation_make_buffer (CCLAllocation *self, size_t size, cl_int *status)
{
  cl_mem handle = get_view (self, size, status);
  if (handle == NULL)
    {
      ccl_allocation_free (self);
      return NULL;
    }

  CCLMemObj *buffer = ccl_wrapper_new_unregistered (CCL_TYPE_BUFFER, handle);

  /* The allocation's own reference serves, so OpenCL's count is 1, as for any new buffer. */
  buffer->memory.wrapper.uncounted = TRUE;
  ccl_usage_change_owner (self->usage);
  return attach (self, buffer);
}

CCLAllocation *
ccl_allocation_add_owner (CCLAllocation *self)
{
  if (self != NULL)
    g_atomic_int_inc (&self->n_owners);
  return self;
}

void
ccl_allocation_remove_owner (CCLAllocation *self)
{
  if (self == NULL || !g_atomic_int_dec_and_test (&self->n_owners))
    return;

  g_autoptr (CCLBufferPool) pool = g_weak_ref_get (&self->pool);

  if (pool != NULL && ccl_usage_end (self->usage))
    ccl_buffer_pool_take_back (pool, self);
  else
    ccl_allocation_free (self);
}

cl_mem
ccl_allocation_get_base (gpointer buffer)
{
  const CCLAllocation *self = ((CCLMemObj *) buffer)->allocation;

  return self != NULL && ccl_handle (buffer) == self->view ? self->memory : ccl_handle (buffer);
}

gpointer
ccl_allocation_share (gpointer parent, gpointer child)
{
  CCLAllocation *self = parent != NULL ? ((CCLMemObj *) parent)->allocation : NULL;

  return self != NULL ? attach (self, child) : child;
}
