/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What tuning needs of the checked launch. */

#pragma once

#include "kernel/ccl-kernel-private.h"

/* Checks a launch's arguments without launching. What @plan points to lasts as long as @kernel. */
gboolean ccl_launch_rehearse (CCLKernel *kernel, CCLQueue *queue, const CCLValue *args,
                              guint n_args, CCLLaunchPlan *plan, GError **err);

/* Launches as if nothing had been tuned. */
gboolean ccl_launch_untuned (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range,
                             const CCLValue *args, guint n_args, CCLEvent **event_out,
                             GError **err);
