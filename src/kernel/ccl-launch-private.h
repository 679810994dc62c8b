/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What tuning needs of the checked launch. */

#pragma once

#include "kernel/ccl-kernel-private.h"

/* Checks a launch's arguments without launching. */
gboolean ccl_launch_rehearse (CCLKernel *kernel, CCLQueue *queue, const CCLValue *args,
                              guint n_args, CCLLaunchPlan *plan, GError **err);

/* Launches as if nothing had been tuned. */
gboolean ccl_launch_untuned (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range,
                             const CCLValue *args, guint n_args, CCLEvent **event_out,
                             GError **err);

/* Makes later launches on @device take @size where it applies. */
void ccl_kernel_add_tuned_size_locked (CCLKernel *self, cl_device_id device,
                                       const CCLTunedSize *size);

/* Whether a launch of @range under @plan would take a tuned size, and which. */
gboolean ccl_kernel_find_tuned_size (CCLKernel *self, const CCLLaunchPlan *plan,
                                     const CCLRange *range, size_t local[3]);
