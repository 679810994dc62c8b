/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-launch.h>

#include "kernel/ccl-kernel-private.h"

/* Sends @args to the driver, each after checking it against its parameter. @self must be prepared
 * for @queue. */
gboolean ccl_kernel_send_values_locked (CCLKernel *self, CCLQueue *queue, const CCLValue *args,
                                        guint n_args, GError **err);
