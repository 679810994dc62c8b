/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Copying a kernel, with all that its wrapper knows and keeps. */

#include "kernel/ccl-launch-private.h"

#include "device/ccl-context-private.h"

static void
copy_tuned_sizes (gpointer device, gpointer value, gpointer clone)
{
  GArray *sizes = value;

  for (guint i = 0; i < sizes->len; i++)
    ccl_kernel_add_tuned_size_locked (clone, device, &g_array_index (sizes, CCLTunedSize, i));
}

/* Takes @handle, another of the same kernel function. */
static CCLKernel *
wrap_copy_locked (CCLKernel *self, cl_kernel handle)
{
  const CCLSignature *signature = g_atomic_pointer_get (&self->signature);
  CCLKernel *copy = ccl_wrapper_adopt (CCL_TYPE_KERNEL, handle);

  copy->program_id = g_strdup (self->program_id);
  if (signature != NULL)
    copy->signature = ccl_signature_ref (signature);
  if (self->tuned != NULL)
    g_hash_table_foreach (self->tuned, copy_tuned_sizes, copy);
  return copy;
}

gboolean
ccl_kernel_has_hidden_state (CCLKernel *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->parent.lock);

  return self->has_exec_info || self->exposed;
}

CCLKernel *
ccl_kernel_copy_without_args (CCLKernel *self, GError **err)
{
  cl_program program = ccl_kernel_get_info_scalar (self, CL_KERNEL_PROGRAM, cl_program, err);
  const char *name = ccl_kernel_get_info_array (self, CL_KERNEL_FUNCTION_NAME, char, err);
  if (program == NULL || name == NULL)
    return NULL;

  cl_int status;
  cl_kernel handle = CCL_CREATE (&status, clCreateKernel, program, name);

  if (!ccl_check_status (status, err, _ ("Cannot clone kernel '%s'"), name))
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->parent.lock);
  return wrap_copy_locked (self, handle);
}

/**
 * ccl_kernel_clone:
 * @kernel: a kernel
 * @err: return location for an error
 *
 * Makes an independent copy of @kernel, as `clCloneKernel()` does. It starts with the same
 * arguments, those still pending included, and the same tuned sizes. Its launches are checked in
 * the same way. Needs OpenCL 2.1.
 *
 * The objects that @kernel was last launched with must still exist, since the driver of Intel's GPUs
 * sets each argument again. ccl_kernel_new() has no such need.
 *
 * Returns: (transfer full): the copy, or %NULL on error
 */
CCLKernel *
ccl_kernel_clone (CCLKernel *kernel, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_KERNEL (kernel), NULL);

  if (!ccl_require_version (kernel, 210, N_ ("kernel cloning"), err))
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kernel->parent.lock);
  cl_int status;
  cl_kernel handle = CCL_CREATE (&status, clCloneKernel, ccl_handle (kernel));

  if (!ccl_check_status (status, err, _ ("Cannot clone kernel '%s'"), ccl_kernel_get_name (kernel)))
    return NULL;

  CCLKernel *clone = wrap_copy_locked (kernel, handle);
  clone->has_exec_info = kernel->has_exec_info || kernel->exposed;
  ccl_kernel_copy_args_locked (kernel, clone);
  return clone;
}
