/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "memory/ccl-allocation-private.h"

#include "core/ccl-info-private.h"
#include "memory/ccl-guard-private.h"

#define DEVICE_ACCESS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
#define HOST_ACCESS (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)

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

CCLAllocation *
ccl_allocation_new_guarded (CCLBufferPool *pool, CCLContext *ctx, cl_mem_flags flags, size_t size,
                            const void *contents)
{
  cl_mem buffer, parent;
  CCLGuard *guard = ccl_guard_new (ctx, flags, size, contents, &buffer, &parent);
  if (guard == NULL)
    return NULL;

  CCLAllocation *self = ccl_allocation_new (pool, parent != NULL ? parent : buffer, size);

  ccl_guard_register (guard, self->usage);
  self->is_guarded = TRUE;
  self->origin = flags & CCL_MEM_ORIGIN;
  if (parent != NULL)
    {
      self->margin = CCL_GUARD_SIZE;
      self->view = buffer;
      self->view_size = size;
    }
  return self;
}

void
ccl_allocation_free (CCLAllocation *self)
{
  if (self->is_guarded)
    ccl_guard_unregister (self->usage);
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
  if (size == self->capacity && self->margin == 0)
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

static void
override (CCLMemObj *buffer, cl_mem_info param, gconstpointer value, size_t size)
{
  ccl_info_override (&buffer->memory.wrapper, (CCLQuery){ CCL_INFO_MEMOBJ, param, 0 }, value, size);
}

/* Makes the wrapper of a guarded buffer, or of a part of one, answer as if there were no guards. */
static void
hide_guards (const CCLAllocation *self, CCLMemObj *buffer, cl_mem parent, size_t offset)
{
  cl_mem_flags flags = ccl_memobj_get_info_scalar (buffer, CL_MEM_FLAGS, cl_mem_flags, NULL);

  override (buffer, CL_MEM_FLAGS, &(cl_mem_flags){ (flags & ~CCL_MEM_ORIGIN) | self->origin },
            sizeof flags);
  override (buffer, CL_MEM_HOST_PTR, &(void *){ NULL }, sizeof (void *));
  override (buffer, CL_MEM_ASSOCIATED_MEMOBJECT, &parent, sizeof (cl_mem));
  override (buffer, CL_MEM_OFFSET, &offset, sizeof offset);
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
  if (self->is_guarded)
    hide_guards (self, buffer, NULL, 0);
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

  return self != NULL && ccl_handle (buffer) == self->view && self->margin == 0
             ? self->memory
             : ccl_handle (buffer);
}

gpointer
ccl_allocation_share (gpointer parent, gpointer child)
{
  CCLAllocation *self = parent != NULL ? ((CCLMemObj *) parent)->allocation : NULL;

  return self != NULL ? attach (self, child) : child;
}

CCLBuffer *
ccl_allocation_make_part (CCLBuffer *buffer, cl_mem_flags flags, cl_buffer_region region,
                          cl_int *status)
{
  const CCLAllocation *self = ((CCLMemObj *) buffer)->allocation;
  gboolean is_view = self != NULL && ccl_handle (buffer) == self->view;
  size_t margin = is_view ? self->margin : 0;
  const cl_buffer_region moved = { margin + region.origin, region.size };

  /* The memory under guards allows every access, so it cannot pass on the buffer's limits. */
  for (const cl_mem_flags *group = (const cl_mem_flags[]){ DEVICE_ACCESS, HOST_ACCESS, 0 };
       margin > 0 && *group != 0; group++)
    if ((flags & *group) == 0)
      flags |= ccl_memobj_get_info_scalar (buffer, CL_MEM_FLAGS, cl_mem_flags, NULL) & *group;

  cl_mem handle =
      CCL_CREATE (status, clCreateSubBuffer, is_view ? self->memory : ccl_handle (buffer), flags,
                  CL_BUFFER_CREATE_TYPE_REGION, &moved);
  if (*status != CL_SUCCESS)
    return NULL;

  CCLBuffer *part = ccl_allocation_share (buffer, ccl_buffer_new_wrap (handle));

  if (self != NULL && self->is_guarded)
    hide_guards (self, (CCLMemObj *) part, ccl_handle (buffer), region.origin);
  return part;
}
