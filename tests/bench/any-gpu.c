/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The library's private headers are not for C++. */

#include "any-gpu.h"

#include "array/ccl-workspace-private.h"

void
use_kernels_for_any_gpu (CCLQueue *queue)
{
  ccl_workspace_force (queue, CCL_FAMILY_GPU, (CCLTileShape){ 0, 0 });
}
