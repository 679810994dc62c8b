/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The limits on a work-group, and the ways to choose a local size within them. */

#pragma once

#include <coracle/ccl-launch.h>

/* What a device, and a kernel on it, allow of a work-group. */
typedef struct
{
  cl_uint dims;       /* the most dimensions of a range */
  size_t items[3];    /* the most work-items in each dimension */
  size_t group;       /* the most work-items in all */
  size_t multiple;    /* groups of a multiple of this size run best */
  size_t required[3]; /* from reqd_work_group_size; zeros if the kernel has none */
} CCLGroupLimits;

/* @kernel may be NULL. */
gboolean ccl_group_limits_init (CCLGroupLimits *self, CCLKernel *kernel, CCLDevice *device,
                                GError **err);

/* Narrows @self to what @other allows too. */
void ccl_group_limits_intersect (CCLGroupLimits *self, const CCLGroupLimits *other);

/* The product of @sizes, or SIZE_MAX if it is more. */
size_t ccl_count_items (cl_uint dims, const size_t *sizes);

/* For ccl_launch() on a padded range. */
void ccl_choose_local_for_launch (const CCLGroupLimits *limits, const CCLRange *range,
                                  size_t local[3]);

/* For a range that a team cuts into @n_parts along its last dimension. */
void ccl_choose_local_for_team (const CCLGroupLimits *limits, const CCLRange *range, guint n_parts,
                                size_t local[3]);

/* For ccl_kernel_suggest_worksizes(). On entry, @local has an upper limit for each dimension, or
 * 0. Without @may_pad, the result divides @global. */
void ccl_choose_local_like_cf4ocl (const CCLGroupLimits *limits, cl_uint dims, const size_t *global,
                                   gboolean may_pad, size_t *local);
