/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-memobj.h>

#include "device/ccl-context-private.h"
#include "memory/ccl-block-private.h"
#include "queue/ccl-command-private.h"

struct ccl_memobj
{
  CCLWrapper parent;
};

typedef CCLWrapperClass CCLMemObjClass;

/* Looks for a sticky error, then guards @queue and @mem. A cl_mem keeps the class that it was first
 * wrapped as, so which it really is, is left to the driver. Pooled memory counts as used. */
static inline gboolean
ccl_memobj_check (gpointer mem, CCLQueue *queue, GError **err)
{
  if (!ccl_command_check (queue, err))
    return FALSE;
  g_return_val_if_fail (CCL_IS_MEMOBJ (mem), FALSE);
  ccl_wrapper_note_use (mem, queue);
  return TRUE;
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
