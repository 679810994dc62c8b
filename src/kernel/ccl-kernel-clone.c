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

/**
 * ccl_kernel_clone:
 * @kernel: a kernel
 * @err: return location for an error
 *
 * Makes an independent copy of @kernel, as `clCloneKernel()` does. It starts with the same
 * arguments, those still pending included, and the same tuned sizes. Its launches are checked in
 * the same way. Needs OpenCL 2.1.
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

  const CCLSignature *signature = g_atomic_pointer_get (&kernel->signature);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kernel->parent.lock);
  cl_int status;
  cl_kernel handle = clCloneKernel (ccl_handle (kernel), &status);

  if (!ccl_check_status (status, err, _ ("Cannot clone kernel '%s'"), ccl_kernel_get_name (kernel)))
    return NULL;

  CCLKernel *clone = ccl_wrapper_adopt (CCL_TYPE_KERNEL, handle);
  clone->program_id = g_strdup (kernel->program_id);
  if (signature != NULL)
    clone->signature = ccl_signature_ref (signature);
  if (kernel->tuned != NULL)
    g_hash_table_foreach (kernel->tuned, copy_tuned_sizes, clone);
  ccl_kernel_copy_args_locked (kernel, clone);
  return clone;
}
