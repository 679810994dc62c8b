/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The words of CCL_DEBUG. The variable is read once, when it is first needed. */

#pragma once

#include <glib.h>

typedef enum
{
  CCL_DEBUG_SYNC = 1 << 0,
  CCL_DEBUG_BOUNDS = 1 << 1,
  CCL_DEBUG_POISON = 1 << 2,
  CCL_DEBUG_FATAL_ERRORS = 1 << 3,

  /* Either makes each launch wait. */
  CCL_DEBUG_WAITS = CCL_DEBUG_SYNC | CCL_DEBUG_BOUNDS,
} CCLDebugFlags;

/* Atomic. It has every flag until the variable is read. */
G_GNUC_INTERNAL extern guint ccl_debug_may_have;

CCLDebugFlags ccl_debug_read (void);

/* A driver may hang if a thread waits for it in one of its callbacks, so the checks that wait are left
 * out there. The first gives the value that it replaces. */
gboolean ccl_debug_set_in_callback (gboolean is_inside);
gboolean ccl_debug_is_in_callback (void);

/* Whether any of @flags is on. */
static inline gboolean
ccl_debug_has (CCLDebugFlags flags)
{
  return G_UNLIKELY (g_atomic_int_get (&ccl_debug_may_have) & flags) && (ccl_debug_read () & flags);
}
