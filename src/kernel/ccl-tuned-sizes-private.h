/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The local sizes that won when a kernel was tuned on one device, as a GArray of CCLTunedSize,
 * oldest first. */

#pragma once

#include "kernel/ccl-local-size-private.h"

typedef struct
{
  guint dims;
  gboolean padded;
  size_t global[3]; /* zeros past @dims */
  size_t local[3];  /* zeros past @dims; all zeros if the driver's own choice won */
} CCLTunedSize;

static inline GArray *
ccl_tuned_sizes_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (CCLTunedSize));
}

/* Replaces the entry for the same range or, in a full table, the oldest. */
void ccl_tuned_sizes_add (GArray *sizes, const CCLTunedSize *size);

/* Whether an entry applies to @range. Its local size is within @limits, or zeros for the driver's
 * choice. @sizes may be NULL. */
gboolean ccl_tuned_sizes_find (const GArray *sizes, const CCLRange *range,
                               const CCLGroupLimits *limits, size_t local[3]);
