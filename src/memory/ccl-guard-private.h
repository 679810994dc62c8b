/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* CCL_DEBUG=bounds. A guarded buffer lies in the middle of a larger piece of memory, whose other bytes
 * hold a pattern. A kernel that changes those has written outside the buffer.
 *
 * The piece is a buffer, and the guarded one a sub-buffer of it. For a driver whose sub-buffers are
 * fragile, the piece is host memory, which the guarded buffer uses in place. */

#pragma once

#include <coracle/ccl-buffer.h>

#include "queue/ccl-usage-private.h"

/* The bytes on each side. It is a multiple of every device's alignment. */
#define CCL_GUARD_SIZE 16384

typedef struct CCLGuard CCLGuard;

/* Makes a guarded buffer of @size bytes in *@buffer_out. If that is a sub-buffer, *@parent_out is its
 * parent, and otherwise NULL. The caller owns both. @contents may be NULL. Gives NULL if guards are off
 * or cannot be had; the caller then makes an ordinary buffer, whose errors are the usual ones. */
CCLGuard *ccl_guard_new (CCLContext *ctx, cl_mem_flags flags, size_t size, const void *contents,
                         cl_mem *buffer_out, cl_mem *parent_out);

/* The flags that say where a buffer's memory and contents came from. A sub-buffer inherits them. */
#define CCL_MEM_ORIGIN (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

/* A kernel knows only the usages of its arguments, so a guard is found by that of its memory. The
 * first takes @self, and the second drops it. */
void ccl_guard_register (CCLGuard *self, CCLUsage *usage);
void ccl_guard_unregister (CCLUsage *usage);

/* A new reference, or NULL. @usage may be NULL. */
CCLGuard *ccl_guard_find (CCLUsage *usage);

/* Takes NULL. It may wait. */
void ccl_guard_unref (CCLGuard *self);

/* Bytes of a guard that were changed. Offsets count from the start of the buffer. */
typedef struct
{
  size_t buffer_size;
  gint64 first, last;
} CCLDamage;

/* Looks through @queue for changed bytes, and puts the pattern back. Gives whether it found any. If
 * both sides are damaged, it describes the end. */
gboolean ccl_guard_find_damage (CCLGuard *self, CCLQueue *queue, CCLDamage *damage);
