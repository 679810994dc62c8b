/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Checking and suggesting work sizes, and explaining those that a driver refused. */

#include "core/ccl-info-private.h"
#include "core/ccl-strings-private.h"
#include "kernel/ccl-kernel-private.h"

/* The dimensions up to the last whose size is above @unused. */
static guint
count_dims (const size_t sizes[3], size_t unused)
{
  return sizes[2] > unused ? 3 : sizes[1] > unused ? 2 : 1;
}

/* Whether the work-items of @range, with any padding, can be counted. */
static gboolean
is_countable (const CCLRange *range)
{
  guint64 in_range = 1, in_group = 1;

  /* A launch refuses a negative number with the status that a driver would give. */
  for (guint i = 0; i < range->dims; i++)
    if ((gssize) range->global[i] < 0)
      return TRUE;

  for (guint i = 0; i < range->dims; i++)
    {
      size_t step = range->local[0] != 0 ? MAX (range->local[i], 1) : 1, size = range->global[i];

      if ((range->padded && !g_size_checked_add (&size, size, (step - size % step) % step))
          || (gssize) size < 0 || !g_uint64_checked_mul (&in_range, in_range, size)
          || !g_uint64_checked_mul (&in_group, in_group, step))
        return FALSE;
    }
  return TRUE;
}

static guint
count_local_dims (const CCLRange *range)
{
  return range->local[0] != 0 ? count_dims (range->local, 1) : 1;
}

gboolean
ccl_range_is_valid (const CCLRange *range)
{
  return count_local_dims (range) <= range->dims && count_dims (range->offset, 0) <= range->dims
         && is_countable (range);
}

gboolean
ccl_kernel_check_range (CCLKernel *self, const CCLRange *range, GError **err)
{
  if (ccl_range_is_valid (range))
    return TRUE;

  guint local_dims = count_local_dims (range), offset_dims = count_dims (range->offset, 0);
  const char *name = ccl_kernel_get_name (self);
  g_autofree char *global = ccl_format_sizes (range->dims, range->global);
  g_autofree char *local = ccl_format_sizes (MAX (local_dims, range->dims), range->local);
  g_autofree char *offset = ccl_format_sizes (offset_dims, range->offset);

  if (local_dims > range->dims)
    ccl_set_error (err, CCL_ERROR_ARGS,
                   _ ("Cannot launch kernel '%s': the local size %s has %u dimensions, and the "
                      "range %s has %u"),
                   name, local, local_dims, global, range->dims);
  else if (offset_dims > range->dims)
    ccl_set_error (
        err, CCL_ERROR_ARGS,
        _ ("Cannot launch kernel '%s': the offset %s has %u dimensions, and the range %s has %u"),
        name, offset, offset_dims, global, range->dims);
  else if (range->local[0] != 0)
    ccl_set_error (err, CCL_ERROR_ARGS,
                   _ ("Cannot launch kernel '%s': the number of work-items overflows with global "
                      "size %s and local size %s"),
                   name, global, local);
  else
    ccl_set_error (
        err, CCL_ERROR_ARGS,
        _ ("Cannot launch kernel '%s': the number of work-items overflows with global size %s"),
        name, global);
  return FALSE;
}

static gboolean
is_required_size (const CCLGroupLimits *limits, cl_uint dims, const size_t *local)
{
  for (cl_uint i = 0; i < 3; i++)
    if ((i < dims ? local[i] : 1) != MAX (limits->required[i], 1))
      return FALSE;
  return TRUE;
}

static char *
find_broken_rule (const CCLGroupLimits *limits, const CCLWorkSizes *sizes)
{
  if (limits->required[0] != 0
      && (sizes->local == NULL || !is_required_size (limits, sizes->dims, sizes->local)))
    {
      g_autofree char *required = ccl_format_sizes (3, limits->required);
      return g_strdup_printf (_ ("the kernel's required work-group size is %s"), required);
    }
  if (sizes->local == NULL)
    return NULL;

  size_t n_items = ccl_count_items (sizes->dims, sizes->local);
  if (n_items > limits->group)
    return g_strdup_printf (_ ("a group of %zu work-items is over the kernel's limit of %zu"),
                            n_items, limits->group);

  for (cl_uint i = 0; i < sizes->dims; i++)
    {
      if (i < 3 && sizes->local[i] > limits->items[i])
        return g_strdup_printf (_ ("in dimension %u, %zu is over the device's limit of %zu"), i,
                                sizes->local[i], limits->items[i]);
      if (sizes->local[i] == 0 || sizes->global[i] % sizes->local[i] != 0)
        return g_strdup_printf (_ ("in dimension %u, %zu is not a divisor of %zu"), i,
                                sizes->local[i], sizes->global[i]);
    }
  return NULL;
}

/* A driver may keep a little local memory for itself, so a launch can fail just within the limit. */
static char *
explain_resources (CCLKernel *self, CCLDevice *device)
{
  cl_ulong used = 0;
  guint64 limit = ccl_info_probe_number (
      device, (CCLQuery){ CCL_INFO_DEVICE, CL_DEVICE_LOCAL_MEM_SIZE, 0 }, NULL);

  clGetKernelWorkGroupInfo (ccl_handle (self), ccl_handle (device), CL_KERNEL_LOCAL_MEM_SIZE,
                            sizeof used, &used, NULL);
  return used > limit ? g_strdup_printf (_ ("the driver needs %llu bytes of local memory for it, "
                                            "and the device has %llu"),
                                         (unsigned long long) used, (unsigned long long) limit)
                      : NULL;
}

void
ccl_kernel_explain_launch (CCLKernel *self, CCLQueue *queue, const CCLWorkSizes *sizes,
                           cl_int status, GError **err)
{
  const char *name = ccl_kernel_get_name (self);
  CCLDevice *device = ccl_queue_get_device (queue, NULL);
  CCLGroupLimits limits;
  gboolean known = device != NULL && ccl_group_limits_init (&limits, self, device, NULL);

  if (sizes->global == NULL || sizes->dims == 0 || sizes->dims > (known ? limits.dims : 3))
    {
      ccl_set_status_error (
          err, status,
          sizes->global == NULL
              ? _ ("Cannot launch kernel '%s' in %u dimensions with no global size")
              : _ ("Cannot launch kernel '%s' in %u dimensions"),
          name, sizes->dims);
      return;
    }

  g_autofree char *global = ccl_format_sizes (sizes->dims, sizes->global);
  g_autofree char *local = sizes->local != NULL ? ccl_format_sizes (sizes->dims, sizes->local)
                                                : g_strdup (_ ("left to the driver"));
  g_autofree char *cause = NULL;

  if (known && (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE))
    cause = find_broken_rule (&limits, sizes);
  else if (known && status == CL_OUT_OF_RESOURCES)
    cause = explain_resources (self, device);
  else if (status == CL_INVALID_KERNEL_ARGS)
    cause = g_strdup_printf (_ ("not all of its %u arguments are set"),
                             ccl_kernel_get_info_scalar (self, CL_KERNEL_NUM_ARGS, cl_uint, NULL));

  ccl_set_status_error (err, status,
                        _ ("Cannot launch kernel '%s' with global size %s and local size %s%s%s"),
                        name, global, local, cause != NULL ? ": " : "", cause != NULL ? cause : "");
}

static gboolean
use_required_size (const CCLGroupLimits *limits, cl_uint dims, const size_t *real, gboolean may_pad,
                   size_t *lws)
{
  for (cl_uint i = 0; i < MAX (dims, 3); i++)
    {
      size_t size = i < 3 ? MAX (limits->required[i], 1) : 1;

      if (i >= dims ? size > 1
                    : (lws[i] != 0 && size > lws[i]) || (!may_pad && real[i] % size != 0))
        return FALSE;
    }
  for (cl_uint i = 0; i < dims; i++)
    lws[i] = i < 3 ? MAX (limits->required[i], 1) : 1;
  return TRUE;
}

/**
 * ccl_kernel_suggest_worksizes: (skip)
 * @kernel: (nullable): a kernel
 * @device: a device
 * @dims: the number of dimensions
 * @real: (array length=dims): how many work-items are needed
 * @gws: (nullable): receives @real rounded up to the local size; if it is %NULL, the local size
 *   divides @real
 * @lws: on entry an upper limit for each dimension, or 0; receives the local size
 * @err: return location for an error
 *
 * Chooses a legal local size near the kernel's preferred multiple or, with no kernel, near the
 * largest group. A size that the kernel requires is kept; if it cannot be, the error is
 * %CCL_ERROR_OTHER.
 *
 * In new code, prefer to launch with CCL_RANGE_PADDED(), which chooses the sizes, or to measure
 * them with ccl_tune().
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_kernel_suggest_worksizes (CCLKernel *kernel, CCLDevice *device, cl_uint dims,
                              const size_t *real, size_t *gws, size_t *lws, GError **err)
{
  CCLGroupLimits limits;

  if (!ccl_group_limits_init (&limits, kernel, device, err))
    return CL_FALSE;
  g_return_val_if_fail (dims > 0 && real != NULL && lws != NULL, CL_FALSE);

  if (dims > limits.dims)
    {
      ccl_set_error (err, CCL_ERROR_UNSUPPORTED_OCL,
                     _ ("Cannot suggest work sizes in %u dimensions: the device has %u"), dims,
                     limits.dims);
      return CL_FALSE;
    }

  if (limits.required[0] == 0)
    ccl_choose_local_like_cf4ocl (&limits, dims, real, gws != NULL, lws);
  else if (!use_required_size (&limits, dims, real, gws != NULL, lws))
    {
      g_autofree char *wanted = ccl_format_sizes (dims, real);
      g_autofree char *required = ccl_format_sizes (3, limits.required);

      ccl_set_error (err, CCL_ERROR_OTHER,
                     _ ("No work size fits %s: kernel '%s' has a required work-group size of %s"),
                     wanted, ccl_kernel_get_name (kernel), required);
      return CL_FALSE;
    }

  for (cl_uint i = 0; i < dims && gws != NULL; i++)
    if (!g_size_checked_add (&gws[i], real[i], (lws[i] - real[i] % lws[i]) % lws[i]))
      {
        ccl_set_error (err, CCL_ERROR_OTHER,
                       _ ("No work size fits %zu: it is too large to round up"), real[i]);
        return CL_FALSE;
      }
  return CL_TRUE;
}
