/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-launch.h"

G_BEGIN_DECLS

/**
 * CCLTuneFlags:
 * @CCL_TUNE_NONE: use a result that is already known
 * @CCL_TUNE_AGAIN: measure even if a result is known
 *
 * Options of ccl_tune_v().
 */
typedef enum
{
  CCL_TUNE_NONE = 0,
  CCL_TUNE_AGAIN = 1 << 0
} CCLTuneFlags;

CCL_EXPORT gboolean ccl_tune_v (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range,
                                const CCLValue *args, guint n_args, CCLTuneFlags flags,
                                guint budget_ms, size_t *local_out, GError **err);

/**
 * ccl_tune:
 * @kernel: a kernel
 * @queue: a queue
 * @range: the work-items, from CCL_RANGE() or CCL_RANGE_PADDED()
 * @...: the return location for an error, then 0 to 64 arguments
 *
 * Finds the fastest local size for the ccl_launch() with the same parameters, as ccl_tune_v() does.
 * It takes up to two seconds, and returns at once if the result is known from an earlier run.
 *
 * Returns: whether the call succeeded
 */
#define ccl_tune(kernel, queue, range, ...)                                                        \
  ccl_tune_full (kernel, queue, range, CCL_TUNE_NONE, 0, NULL, __VA_ARGS__)

/**
 * ccl_tune_full:
 * @kernel: a kernel
 * @queue: a queue
 * @range: the work-items, from CCL_RANGE() or CCL_RANGE_PADDED()
 * @flags: #CCLTuneFlags
 * @budget_ms: the time to spend in milliseconds, or 0 for two seconds
 * @local_out: (nullable): three sizes that receive the winner
 * @...: the return location for an error, then 0 to 64 arguments
 *
 * Like ccl_tune(), with the options of ccl_tune_v().
 *
 * Returns: whether the call succeeded
 */
#define ccl_tune_full(kernel, queue, range, flags, budget_ms, local_out, ...)                      \
  CCL_CALL_WITH_ARGS_ (                                                                            \
      ccl_tune_at_, ((kernel), (queue), (range), (flags), (budget_ms), (local_out)), __VA_ARGS__)

#ifndef __GI_SCANNER__
static inline gboolean
ccl_tune_at_ (CCLKernel *kernel, CCLQueue *queue, CCLRange range, CCLTuneFlags flags,
              guint budget_ms, size_t *local_out, const char *location, const char *function,
              GError **err, const CCLValue *args, guint n_args)
{
  gboolean was_clear = err == NULL || *err == NULL;

  if (ccl_tune_v (kernel, queue, &range, args, n_args, flags, budget_ms, local_out, err))
    return TRUE;
  if (was_clear)
    ccl_check_at (err, location, function);
  return FALSE;
}
#endif

G_END_DECLS
