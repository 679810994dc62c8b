/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The kernels that a program shares out by name. */

#include <string.h>

#include "kernel/ccl-kernel-private.h"
#include "program/ccl-program-private.h"

typedef struct
{
  int ref_count; /* atomic; the table's, and one for each launch under way */
  char *name;
  CCLKernel *kernel;
  gboolean lent; /* under the table's lock; the user has the kernel, so a rebuild must keep it */
} SharedKernel;

/* The shared kernels of one program, which has the table as an attachment. */
typedef struct
{
  GMutex lock;
  GHashTable *by_name;
  SharedKernel *last; /* the one last asked for, or NULL */
  GSList *retired;    /* those that were lent before the latest build */
} KernelTable;

static inline void
shared_kernel_unref (gpointer data)
{
  SharedKernel *shared = data;

  if (G_LIKELY (!g_atomic_int_dec_and_test (&shared->ref_count)))
    return;
  g_object_unref (shared->kernel);
  g_free (shared->name);
  g_free (shared);
}

static void
table_free (gpointer data)
{
  KernelTable *table = data;

  g_hash_table_unref (table->by_name);
  g_slist_free_full (table->retired, shared_kernel_unref);
  g_mutex_clear (&table->lock);
  g_free (table);
}

/* Drops the kernels that the user never saw. Returns whether that was all of them. */
static gboolean
table_prepare_build (gpointer data)
{
  KernelTable *table = data;
  g_autoptr (GPtrArray) dropped = g_ptr_array_new_with_free_func (shared_kernel_unref);
  GHashTableIter iter;
  gpointer shared;

  g_mutex_lock (&table->lock);
  table->last = NULL;
  g_hash_table_iter_init (&iter, table->by_name);
  while (g_hash_table_iter_next (&iter, NULL, &shared))
    if (!((SharedKernel *) shared)->lent)
      {
        /* Releasing a kernel can wait for the device, so that happens after the unlock. */
        g_ptr_array_add (dropped, shared);
        g_hash_table_iter_steal (&iter);
      }

  gboolean empty = g_hash_table_size (table->by_name) == 0;
  g_mutex_unlock (&table->lock);
  return empty;
}

/* Some drivers build a program that has kernels, and leave those with the old code, or with none. */
static void
table_retire (gpointer data)
{
  KernelTable *table = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&table->lock);
  GHashTableIter iter;
  gpointer shared;

  table->last = NULL;
  g_hash_table_iter_init (&iter, table->by_name);
  while (g_hash_table_iter_next (&iter, NULL, &shared))
    table->retired = g_slist_prepend (table->retired, shared);
  g_hash_table_steal_all (table->by_name);
}

static const CCLAttachmentType table_type = { table_free, table_prepare_build, table_retire };

static KernelTable *
attach_table (CCLProgram *program)
{
  KernelTable *table = g_new0 (KernelTable, 1);

  g_mutex_init (&table->lock);
  table->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, shared_kernel_unref);
  return ccl_program_attach (program, &table_type, table);
}

/* Finds the kernel, or creates it. It lets go of the table's lock while it calls the driver. */
static SharedKernel *
find_locked (KernelTable *table, CCLProgram *program, const char *name, GError **err)
{
  SharedKernel *shared;

  while ((shared = g_hash_table_lookup (table->by_name, name)) == NULL)
    {
      g_mutex_unlock (&table->lock);
      CCLKernel *kernel = ccl_kernel_new (program, name, err);
      g_mutex_lock (&table->lock);

      if (kernel == NULL)
        return NULL;
      if (g_hash_table_contains (table->by_name, name))
        {
          /* Another thread was first. */
          g_mutex_unlock (&table->lock);
          g_object_unref (kernel);
          g_mutex_lock (&table->lock);
          continue;
        }

      shared = g_new (SharedKernel, 1);
      *shared = (SharedKernel){ 1, g_strdup (name), kernel, FALSE };
      g_hash_table_insert (table->by_name, shared->name, shared);
    }
  return table->last = shared;
}

/* With @lend, returns a borrowed entry that survives rebuilds. Otherwise returns a new reference. */
static inline SharedKernel *
get_shared (CCLProgram *program, const char *name, gboolean lend, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (ccl_is_kind (program, CCL_PROGRAM), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  KernelTable *table = ccl_program_get_attachment (program, &table_type);
  if (G_UNLIKELY (table == NULL))
    table = attach_table (program);

  g_mutex_lock (&table->lock);
  SharedKernel *shared = table->last;
  if (shared == NULL || strcmp (shared->name, name) != 0)
    shared = find_locked (table, program, name, err);
  if (shared != NULL && lend)
    shared->lent = TRUE;
  else if (shared != NULL)
    g_atomic_int_inc (&shared->ref_count);
  g_mutex_unlock (&table->lock);
  return shared;
}

/**
 * ccl_program_get_kernel:
 * @program: a built program
 * @name: the kernel function's name
 * @err: return location for an error
 *
 * Finds the kernel called @name. Equal names give the same object, until @program is built again.
 * An unknown name fails with `CL_INVALID_KERNEL_NAME`, and the message lists the kernels that exist.
 *
 * Returns: (transfer none): the kernel, valid as long as @program, or %NULL on error
 */
CCLKernel *
ccl_program_get_kernel (CCLProgram *program, const char *name, GError **err)
{
  SharedKernel *shared = get_shared (program, name, TRUE, err);

  return shared != NULL ? shared->kernel : NULL;
}

static CCLEvent *
enqueue (CCLProgram *program, const char *name, CCLQueue *queue, const CCLWorkSizes *sizes,
         CCLEventWaitList *wait, CCLArgList *args, GError **err)
{
  SharedKernel *shared = get_shared (program, name, FALSE, err);

  if (shared == NULL)
    {
      ccl_event_wait_list_clear (wait);
      ccl_arg_list_clear (args);
      return NULL;
    }

  CCLEvent *event = ccl_kernel_enqueue (shared->kernel, queue, sizes, wait, args, err);
  shared_kernel_unref (shared);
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
 * In new code, prefer ccl_launch() on the result of ccl_program_get_kernel(): it checks the
 * arguments.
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
 * In new code, prefer ccl_launch() on the result of ccl_program_get_kernel(): it checks the
 * arguments.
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
