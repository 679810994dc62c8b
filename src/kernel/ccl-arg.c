/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The arguments of cf4ocl's calls. They are made and freed for every launch, and the allocator would
 * cost more than all the rest of it. So each thread keeps a few small ones for reuse. */

#include "kernel/ccl-arg-private.h"

#include <string.h>

const CCLPlainArg ccl_skipped_arg = { { NULL }, 0, NULL };
const CCLArg *ccl_arg_skip = (const CCLArg *) &ccl_skipped_arg;

/* Room for any scalar, and for the commonest vectors. */
#define SMALL_SIZE 16
#define MAX_SPARES 32

typedef struct
{
  guint count;
  CCLPlainArg *args[MAX_SPARES];
} Spares;

static void spares_free (gpointer data);

/* Frees a thread's spares when it ends. */
static GPrivate owner = G_PRIVATE_INIT (spares_free);

/* A GPrivate costs twice as much to read as a _Thread_local. But on Windows the latter is gone by the
 * time that spares_free() runs, and touching it then hangs the thread. */
#ifdef G_OS_WIN32
#define get_spares() ((Spares *) g_private_get (&owner))
#define remember_spares(spares) ((void) 0)
#else
static _Thread_local Spares *thread_spares;
#define get_spares() thread_spares
#define remember_spares(spares) (thread_spares = (spares))
#endif

static void
spares_free (gpointer data)
{
  Spares *spares = data;

  for (guint i = 0; i < spares->count; i++)
    g_free (spares->args[i]);
  g_free (spares);
  remember_spares (NULL);
}

static G_GNUC_NO_INLINE CCLPlainArg *
allocate (size_t size)
{
  if (get_spares () == NULL)
    {
      Spares *spares = g_new0 (Spares, 1);

      g_private_set (&owner, spares);
      remember_spares (spares);
    }
  return g_malloc (sizeof (CCLPlainArg) + MAX (size, SMALL_SIZE));
}

void
ccl_plain_arg_free (CCLPlainArg *arg)
{
  Spares *spares = get_spares ();

  if (arg->size <= SMALL_SIZE && spares != NULL && spares->count < MAX_SPARES)
    spares->args[spares->count++] = arg;
  else
    g_free (arg);
}

/**
 * ccl_arg_new: (skip)
 * @value: (nullable): the bytes to copy, or %NULL for local memory or a null buffer
 * @size: their number, above 0
 *
 * Makes a kernel argument. Passing it to a kernel gives it away.
 *
 * In new code, prefer ccl_launch(), which takes numbers and wrappers as they are.
 *
 * Returns: (transfer full): the argument
 */
CCLArg *
ccl_arg_new (void *value, size_t size)
{
  g_return_val_if_fail (size > 0, NULL);

  Spares *spares = size <= SMALL_SIZE ? get_spares () : NULL;
  CCLPlainArg *arg = spares != NULL && spares->count > 0 ? spares->args[--spares->count]
                                                         : allocate (value != NULL ? size : 0);

  arg->instance.g_class = NULL;
  arg->size = size;
  arg->value = value != NULL ? arg->bytes : NULL;

  /* The commonest size needs no call. */
  if (value != NULL && size == 4)
    memcpy (arg->bytes, value, 4);
  else if (value != NULL)
    memcpy (arg->bytes, value, size);
  return (CCLArg *) arg;
}

/**
 * ccl_arg_destroy: (skip)
 * @arg: (transfer full) (nullable): an argument
 *
 * Frees an argument that was never passed to a kernel. It ignores a wrapper and %ccl_arg_skip.
 *
 * In new code, prefer ccl_launch(), which takes numbers and wrappers as they are.
 */
void
ccl_arg_destroy (CCLArg *arg)
{
  if (arg != NULL && !ccl_arg_is_wrapper (arg) && (gconstpointer) arg != &ccl_skipped_arg)
    ccl_plain_arg_free ((CCLPlainArg *) arg);
}

/**
 * ccl_arg_size: (skip)
 * @arg: (nullable): an argument or a wrapper
 *
 * Gives the size that `clSetKernelArg()` takes for @arg.
 *
 * In new code, prefer ccl_launch(), which takes numbers and wrappers as they are.
 *
 * Returns: the size in bytes
 */
size_t
ccl_arg_size (CCLArg *arg)
{
  if (arg == NULL)
    return 0;
  return ccl_arg_is_wrapper (arg) ? sizeof (void *) : ((CCLPlainArg *) arg)->size;
}

/**
 * ccl_arg_value: (skip)
 * @arg: (nullable): an argument or a wrapper
 *
 * Gives the address that `clSetKernelArg()` takes for @arg.
 *
 * In new code, prefer ccl_launch(), which takes numbers and wrappers as they are.
 *
 * Returns: (transfer none) (nullable): the copied bytes or the wrapper's handle; %NULL for local
 *   memory
 */
void *
ccl_arg_value (CCLArg *arg)
{
  if (arg == NULL)
    return NULL;
  if (!ccl_arg_is_wrapper (arg))
    return ((CCLPlainArg *) arg)->value;

  ccl_wrapper_unwrap (arg);
  return &arg->handle;
}

void
ccl_arg_list_init (CCLArgList *list, void **args)
{
  list->args = args;
  list->n_args = list->next = 0;
  list->overflow = NULL;
  while (args != NULL && args[list->n_args] != NULL)
    list->n_args++;
}

void
ccl_arg_list_init_va (CCLArgList *list, va_list args)
{
  guint count = 0;
  void *arg;

  ccl_arg_list_init (list, NULL);
  list->args = list->room;
  while ((arg = va_arg (args, void *)) != NULL && count < G_N_ELEMENTS (list->room))
    list->room[count++] = arg;
  list->n_args = count;
  if (G_LIKELY (arg == NULL))
    return;

  list->overflow = g_ptr_array_new ();
  for (guint i = 0; i < count; i++)
    g_ptr_array_add (list->overflow, list->room[i]);
  for (; arg != NULL; arg = va_arg (args, void *))
    g_ptr_array_add (list->overflow, arg);
  list->args = list->overflow->pdata;
  list->n_args = list->overflow->len;
}

void
ccl_arg_list_clear (CCLArgList *list)
{
  for (; list->next < list->n_args; list->next++)
    ccl_arg_destroy (list->args[list->next]);
  g_clear_pointer (&list->overflow, g_ptr_array_unref);
}
