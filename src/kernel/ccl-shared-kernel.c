/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The kernels that a program shares out by name. */

#include <string.h>

#include "kernel/ccl-kernel-private.h"
#include "program/ccl-program-private.h"

static CCLSharedKernel *
find_locked (CCLProgram *program, const char *name, GError **err)
{
  CCLSharedKernel *shared = g_hash_table_lookup (program->kernels, name);
  if (shared != NULL)
    return program->last_kernel = shared;

  /* Making a kernel asks the program things, under the same lock. */
  g_mutex_unlock (&program->parent.parent.lock);
  g_autoptr (CCLKernel) kernel = ccl_kernel_new (program, name, err);
  g_mutex_lock (&program->parent.parent.lock);

  shared = g_hash_table_lookup (program->kernels, name);
  if (kernel == NULL)
    return NULL;
  if (shared == NULL)
    {
      shared = g_new (CCLSharedKernel, 1);
      *shared = (CCLSharedKernel){ g_strdup (name), g_steal_pointer (&kernel), FALSE };
      g_hash_table_insert (program->kernels, shared->name, shared);
    }
  return program->last_kernel = shared;
}

/* Lends the kernel for good, or else gives a new reference, since a rebuild may drop it. */
static inline CCLKernel *
get_kernel (CCLProgram *program, const char *name, gboolean lend, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (ccl_is_kind (program, CCL_PROGRAM), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  GMutex *lock = &program->parent.parent.lock;
  CCLKernel *kernel = NULL;

  g_mutex_lock (lock);
  CCLSharedKernel *shared = program->last_kernel;
  if (shared == NULL || strcmp (shared->name, name) != 0)
    shared = find_locked (program, name, err);
  if (shared != NULL)
    {
      shared->lent |= lend;
      kernel = lend ? shared->kernel : g_object_ref (shared->kernel);
    }
  g_mutex_unlock (lock);
  return kernel;
}

/**
 * ccl_program_get_kernel:
 * @program: a built program
 * @name: the kernel function's name
 * @err: return location for an error
 *
 * Finds the kernel called @name. Equal names give the same object. An unknown name fails with
 * `CL_INVALID_KERNEL_NAME`, and the message lists the kernels that exist.
 *
 * Returns: (transfer none): the kernel, valid as long as @program, or %NULL on error
 */
CCLKernel *
ccl_program_get_kernel (CCLProgram *program, const char *name, GError **err)
{
  return get_kernel (program, name, TRUE, err);
}

static CCLEvent *
enqueue (CCLProgram *program, const char *name, CCLQueue *queue, const CCLWorkSizes *sizes,
         CCLEventWaitList *wait, CCLArgList *args, GError **err)
{
  CCLKernel *kernel = get_kernel (program, name, FALSE, err);

  if (kernel == NULL)
    {
      ccl_event_wait_list_clear (wait);
      ccl_arg_list_clear (args);
      return NULL;
    }

  CCLEvent *event = ccl_kernel_enqueue (kernel, queue, sizes, wait, args, err);
  g_object_unref (kernel);
  return event;
}

/**
 * ccl_program_enqueue_kernel: (skip)
 * @program: a built program
 * @name: the kernel function's name
 * @queue: a queue
 * @dims: the number of dimensions
 * @offset: (array length=dims) (nullable): the first global id
 * @gws: (array length=dims): the global size
 * @lws: (array length=dims) (nullable): the local size
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 * @...: the arguments, then %NULL
 *
 * Calls ccl_kernel_set_args_and_enqueue_ndrange() on the kernel that ccl_program_get_kernel()
 * shares.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_program_enqueue_kernel (CCLProgram *program, const char *name, CCLQueue *queue, cl_uint dims,
                            const size_t *offset, const size_t *gws, const size_t *lws,
                            CCLEventWaitList *wait, GError **err, ...)
{
  CCLArgList list;
  va_list args;

  va_start (args, err);
  ccl_arg_list_init_va (&list, args);
  va_end (args);
  return enqueue (program, name, queue, &(CCLWorkSizes){ dims, offset, gws, lws }, wait, &list,
                  err);
}

/**
 * ccl_program_enqueue_kernel_v: (skip)
 * @program: a built program
 * @name: the kernel function's name
 * @queue: a queue
 * @dims: the number of dimensions
 * @offset: (array length=dims) (nullable): the first global id
 * @gws: (array length=dims): the global size
 * @lws: (array length=dims) (nullable): the local size
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @args: (array zero-terminated=1) (nullable): the arguments
 * @err: return location for an error
 *
 * Like ccl_program_enqueue_kernel(), from an array.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_program_enqueue_kernel_v (CCLProgram *program, const char *name, CCLQueue *queue, cl_uint dims,
                              const size_t *offset, const size_t *gws, const size_t *lws,
                              CCLEventWaitList *wait, void **args, GError **err)
{
  CCLArgList list;

  ccl_arg_list_init (&list, args);
  return enqueue (program, name, queue, &(CCLWorkSizes){ dims, offset, gws, lws }, wait, &list,
                  err);
}
