/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The launches that take cf4ocl's argument lists, and native kernels. */

#include "kernel/ccl-kernel-private.h"

#include <coracle/ccl-device.h>
#include <coracle/ccl-memobj.h>

static inline void
enqueue (CCLKernel *self, CCLCommand *command, const CCLWorkSizes *sizes, CCLArgList *args,
         GError **err)
{
  if (!ccl_command_begin (command, err))
    return;
  g_return_if_fail (ccl_is_kind (self, CCL_KERNEL));

  g_mutex_lock (&self->parent.lock);
  if (G_LIKELY (ccl_kernel_send_args_locked (self, command->queue, args, err)))
    ccl_kernel_submit_and_unlock (self, command, sizes, err);
  else
    ccl_kernel_unlock (self);
}

CCLEvent *
ccl_kernel_enqueue (CCLKernel *self, CCLQueue *queue, const CCLWorkSizes *sizes,
                    CCLEventWaitList *wait, CCLArgList *args, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);

  enqueue (self, &command, sizes, args, err);
  ccl_arg_list_clear (args);
  return command.event;
}

/**
 * ccl_kernel_set_args_and_enqueue_ndrange_v: (skip)
 * @kernel: a kernel
 * @queue: a queue
 * @dims: the number of dimensions
 * @offset: (array length=dims) (nullable): the first global id
 * @gws: (array length=dims): the global size
 * @lws: (array length=dims) (nullable): the local size
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @args: (array zero-terminated=1) (nullable): the arguments
 * @err: return location for an error
 *
 * Like ccl_kernel_set_args_and_enqueue_ndrange(), from an array.
 *
 * In new code, prefer ccl_launch_v(), which checks the arguments against the kernel's parameters.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_kernel_set_args_and_enqueue_ndrange_v (CCLKernel *kernel, CCLQueue *queue, cl_uint dims,
                                           const size_t *offset, const size_t *gws,
                                           const size_t *lws, CCLEventWaitList *wait, void **args,
                                           GError **err)
{
  CCLArgList list;

  ccl_arg_list_init (&list, args);
  return ccl_kernel_enqueue (kernel, queue, &(CCLWorkSizes){ dims, offset, gws, lws }, wait, &list,
                             err);
}

/**
 * ccl_kernel_set_args_and_enqueue_ndrange: (skip)
 * @kernel: a kernel
 * @queue: a queue
 * @dims: the number of dimensions
 * @offset: (array length=dims) (nullable): the first global id
 * @gws: (array length=dims): the global size
 * @lws: (array length=dims) (nullable): the local size
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 * @...: the arguments, then %NULL
 *
 * Sets arguments as ccl_kernel_set_args() does and launches, in one step that other threads cannot
 * come between. It takes each #CCLArg, even if it fails.
 *
 * In new code, prefer ccl_launch(), which checks the arguments against the kernel's parameters, or
 * ccl_launch_full() for events.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_kernel_set_args_and_enqueue_ndrange (CCLKernel *kernel, CCLQueue *queue, cl_uint dims,
                                         const size_t *offset, const size_t *gws, const size_t *lws,
                                         CCLEventWaitList *wait, GError **err, ...)
{
  CCLArgList list;
  va_list args;

  va_start (args, err);
  ccl_arg_list_init_va (&list, args);
  va_end (args);
  return ccl_kernel_enqueue (kernel, queue, &(CCLWorkSizes){ dims, offset, gws, lws }, wait, &list,
                             err);
}

/**
 * ccl_kernel_enqueue_ndrange: (skip)
 * @kernel: a kernel
 * @queue: a queue
 * @dims: the number of dimensions
 * @offset: (array length=dims) (nullable): the first global id
 * @gws: (array length=dims): the global size
 * @lws: (array length=dims) (nullable): the local size
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Sends the pending arguments and launches, as `clEnqueueNDRangeKernel()` does. An argument that
 * the driver refuses fails every launch until it is replaced, unless it is past the kernel's last.
 *
 * In new code, prefer ccl_launch(), which checks the arguments against the kernel's parameters, or
 * ccl_launch_full() for events.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_kernel_enqueue_ndrange (CCLKernel *kernel, CCLQueue *queue, cl_uint dims, const size_t *offset,
                            const size_t *gws, const size_t *lws, CCLEventWaitList *wait,
                            GError **err)
{
  return ccl_kernel_set_args_and_enqueue_ndrange_v (kernel, queue, dims, offset, gws, lws, wait,
                                                    NULL, err);
}

/**
 * ccl_kernel_enqueue_native: (skip)
 * @queue: a queue
 * @func: the function
 * @args: (nullable): its argument block, which is copied
 * @args_size: the size of the block
 * @n_mems: the number of memory objects
 * @mems: (array length=n_mems) (nullable): the objects, any of which may be %NULL
 * @mem_slots: (array length=n_mems) (nullable): where in @args each one's address goes
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Runs a host function as a command, as `clEnqueueNativeKernel()` does.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_kernel_enqueue_native (CCLQueue *queue, void (CL_CALLBACK *func) (void *), void *args,
                           size_t args_size, cl_uint n_mems, CCLMemObj *const *mems,
                           const void **mem_slots, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  CCLDevice *device = ccl_command_begin (&command, err) ? ccl_queue_get_device (queue, err) : NULL;

  if (device == NULL)
    return NULL;
  g_return_val_if_fail ((n_mems == 0) == (mems == NULL), NULL);

  for (cl_uint i = 0; i < n_mems; i++)
    if (mems[i] != NULL && !ccl_command_use (&command, CCL_TYPE_MEMOBJ, &mems[i], 1, err))
      return NULL;

  /* A driver without native kernels may crash on one. */
  gboolean able = (ccl_device_get_info_scalar (device, CL_DEVICE_EXECUTION_CAPABILITIES,
                                               cl_device_exec_capabilities, err)
                   & CL_EXEC_NATIVE_KERNEL)
                  != 0;
  g_autofree cl_mem *handles = ccl_handles (mems, n_mems);
  cl_int status = able ? clEnqueueNativeKernel (ccl_handle (queue), func, args, args_size, n_mems,
                                                handles, mem_slots, CCL_COMMAND_EVENTS (&command))
                       : CL_INVALID_OPERATION;

  ccl_command_end (&command, status, err, _ ("Cannot run a native kernel on device '%s'"),
                   ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL));
  return command.event;
}
