/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* CCL_DEBUG=sync and CCL_DEBUG=bounds: waiting for a launch, and looking at what it did. */

#pragma once

#include "kernel/ccl-kernel-private.h"

/* For each argument that the driver has, its CCLGuard or NULL. */
GPtrArray *ccl_kernel_dup_guards_locked (CCLKernel *self);

/* Waits for @command, which the driver has taken, and checks @guards. No lock may be held. */
gboolean ccl_kernel_watch (CCLKernel *self, const CCLCommand *command, const GPtrArray *guards,
                           GError **err);
