/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What a kernel must be told beyond its arguments. */

#include "kernel/ccl-kernel-private.h"

#include "memory/ccl-svm-private.h"

static gboolean
set_locked (CCLKernel *self, cl_uint param, const void *value, size_t size, GError **err)
{
  cl_int status = clSetKernelExecInfo (ccl_handle (self), param, size, value);

  self->has_exec_info = TRUE;
  return ccl_check_status (status, err,
                           _ ("Cannot set execution information 0x%04X of kernel '%s'"), param,
                           ccl_kernel_get_name (self));
}

/**
 * ccl_kernel_set_exec_info:
 * @kernel: a kernel
 * @param: a `CL_KERNEL_EXEC_INFO_*` constant
 * @value: (array length=size) (element-type guint8): its value
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Tells the driver more about later launches, as `clSetKernelExecInfo()` does. Needs OpenCL 2.0 and
 * a device with shared virtual memory. To list a #CCLSvm, use ccl_kernel_set_indirect_svm().
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_kernel_set_exec_info (CCLKernel *kernel, cl_uint param, const void *value, size_t size,
                          GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (CCL_IS_KERNEL (kernel), FALSE);
  g_return_val_if_fail (value != NULL || size == 0, FALSE);

  gboolean system = param == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size == sizeof (cl_bool)
                    && *(const cl_bool *) value != CL_FALSE;
  if (!ccl_context_require (kernel, system ? CCL_FEATURE_SVM_SYSTEM : CCL_FEATURE_SVM, err))
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kernel->parent.lock);
  return set_locked (kernel, param, value, size, err);
}

/**
 * ccl_kernel_set_indirect_svm:
 * @kernel: a kernel
 * @svms: (array length=n_svms): shared virtual memory of the kernel's context
 * @n_svms: their number, above 0
 * @err: return location for an error
 *
 * Lists the memory that @kernel reaches only by following pointers, and not as an argument. This
 * sets `CL_KERNEL_EXEC_INFO_SVM_PTRS`. The kernel holds each until the list is replaced.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_kernel_set_indirect_svm (CCLKernel *kernel, CCLSvm *const *svms, guint n_svms, GError **err)
{
  if (!ccl_context_require (kernel, CCL_FEATURE_SVM, err))
    return FALSE;
  g_return_val_if_fail (CCL_IS_KERNEL (kernel), FALSE);
  g_return_val_if_fail (svms != NULL && n_svms > 0, FALSE);

  g_autoptr (GPtrArray) held = g_ptr_array_new_full (n_svms, g_object_unref);
  for (guint i = 0; i < n_svms; i++)
    {
      g_return_val_if_fail (CCL_IS_SVM (svms[i]), FALSE);

      if (!ccl_svm_check_range (svms[i], 0, svms[i]->size, err))
        return FALSE;
      if (svms[i]->memory.wrapper.context != kernel->parent.context)
        {
          ccl_set_error (err, CCL_ERROR_ARGS,
                         _ ("Cannot give kernel '%s' shared virtual memory of another context"),
                         ccl_kernel_get_name (kernel));
          return FALSE;
        }
      g_ptr_array_add (held, g_object_ref (svms[i]));
    }

  g_autofree void **addresses = ccl_handles (svms, n_svms);

  g_mutex_lock (&kernel->parent.lock);
  gboolean is_set =
      set_locked (kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, addresses, n_svms * sizeof *addresses, err);
  if (is_set && kernel->indirect != NULL)
    ccl_kernel_defer_locked (kernel, (GDestroyNotify) g_ptr_array_unref, kernel->indirect);
  if (is_set)
    kernel->indirect = g_steal_pointer (&held);
  kernel->ready_for = NULL;
  ccl_kernel_unlock (kernel);
  return is_set;
}
