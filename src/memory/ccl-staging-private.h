/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "memory/ccl-transfer-private.h"

/* Below this, finding out whether to stage would cost more than 5% of a transfer that needs none. */
#define CCL_STAGING_MIN_SIZE ((size_t) 32 << 20)

/* Does a transfer of at least CCL_STAGING_MIN_SIZE on a prepared queue, through pinned chunks where
 * that is faster. */
gboolean ccl_transfer_large (const CCLTransfer *transfer, GError **err);

typedef struct
{
  guint n_workers; /* threads that copy, the caller's included; 0 never stages */

  /* Chunks are pinned for one transfer of the first size, or after this many bytes without them. */
  size_t pin_at_once;
  guint64 pin_after;

  /* In bytes per microsecond: memory that the driver moves as fast as this is pinned already. */
  double pinned_rate;
} CCLStagingPolicy;

/* Overrules the traits, for a queue that has done no large transfer yet. */
void ccl_staging_set_policy (CCLQueue *queue, const CCLStagingPolicy *policy);
