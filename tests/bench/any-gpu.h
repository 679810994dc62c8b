/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle.h>

G_BEGIN_DECLS

/* Makes the arrays of @queue use the kernels that an unknown GPU gets. */
void use_kernels_for_any_gpu (CCLQueue *queue);

G_END_DECLS
