/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-memobj.h>

#include "device/ccl-context-private.h"
#include "queue/ccl-command-private.h"

typedef struct CCLAllocation CCLAllocation;

/* A cl_mem keeps the class that it was first wrapped as. So functions guard only that they have a
 * CCLMemObj, and leave it to the driver to tell a buffer from an image. */
struct ccl_memobj
{
  CCLMemory memory;
  CCLAllocation *allocation; /* the pool's memory under it, of which it is an owner; or NULL */
};

typedef CCLWrapperClass CCLMemObjClass;

/* Submits an unmap as @command, even if @err is already set. */
gboolean ccl_memobj_submit_unmap (CCLMemObj *mem, CCLCommand *command, void *address, GError **err);

/* What a function returns, and stores in @event_out, after a command that maps memory at @ptr. */
static inline void *
ccl_map_result (const CCLCommand *command, void *ptr, CCLEvent **event_out)
{
  if (event_out != NULL)
    *event_out = command->event;
  return command->event != NULL ? ptr : NULL;
}

/* The size in bytes, for a message; 0 if the driver does not say. */
static inline size_t
ccl_memobj_size (gpointer mem)
{
  return ccl_memobj_get_info_scalar (mem, CL_MEM_SIZE, size_t, NULL);
}

/* The product of a region's three sizes. */
static inline size_t
ccl_region_size (const size_t *region)
{
  return region != NULL ? region[0] * region[1] * region[2] : 0;
}

/* Arguments for "%zu x %zu x %zu" in a message. The driver is left to refuse a NULL region. */
#define CCL_REGION_ARGS(region)                                                                    \
  (region) != NULL ? (region)[0] : 0, (region) != NULL ? (region)[1] : 0,                          \
      (region) != NULL ? (region)[2] : 0
