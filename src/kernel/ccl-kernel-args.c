/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The arguments that a kernel keeps between being set and being launched. */

#include "kernel/ccl-kernel-private.h"

#include "memory/ccl-svm-private.h"

typedef struct
{
  cl_uint index;
  CCLPlainArg *plain; /* one of the three */
  CCLHandleRef *hold;
  CCLSvm *svm;     /* kept until it is replaced, since every launch must tell it of the queue */
  CCLBlock *block; /* owned; the pooled memory under @hold, or NULL */
  gatomicrefcount *sharers; /* of all those, once the kernel has been cloned */
  CCLClass kind;            /* of the wrapper held */
  gboolean sent; /* kept only because its wrapper is gone, and later launches still need it */
} Slot;

static void
slot_clear (gpointer data)
{
  Slot *slot = data;

  if (slot->sharers != NULL && !g_atomic_ref_count_dec (slot->sharers))
    return;

  g_free (slot->sharers);
  g_clear_pointer (&slot->plain, ccl_plain_arg_free);
  g_clear_object (&slot->svm);
  g_clear_pointer (&slot->hold, ccl_handle_ref_free);
  g_clear_pointer (&slot->block, ccl_block_disown);
}

static GArray *
slots_new (void)
{
  GArray *slots = g_array_new (FALSE, FALSE, sizeof (Slot));

  g_array_set_clear_func (slots, slot_clear);
  return slots;
}

void
ccl_kernel_share_args_locked (CCLKernel *self, CCLKernel *clone)
{
  if (self->slots == NULL)
    return;

  clone->slots = slots_new ();
  for (guint i = 0; i < self->slots->len; i++)
    {
      Slot *slot = &g_array_index (self->slots, Slot, i);

      if (slot->sharers == NULL)
        {
          slot->sharers = g_new (gatomicrefcount, 1);
          g_atomic_ref_count_init (slot->sharers);
        }
      g_atomic_ref_count_inc (slot->sharers);
      g_array_append_vals (clone->slots, slot, 1);
    }
}

/* Takes @arg. */
static void
store_locked (CCLKernel *self, cl_uint index, CCLArg *arg)
{
  if ((gconstpointer) arg == &ccl_skipped_arg)
    return;

  if (self->slots == NULL)
    self->slots = slots_new ();

  Slot slot = { .index = index };
  if (ccl_arg_is_wrapper (arg))
    {
      if (arg->kind == CCL_SVM)
        slot.svm = g_object_ref ((CCLSvm *) arg);
      else
        slot.hold = ccl_handle_ref_new (arg);
      slot.block = ccl_block_own (arg->block);
      slot.kind = arg->kind;
    }
  else
    slot.plain = (CCLPlainArg *) arg;

  /* Slots are in order of index, and mostly arrive so. */
  guint at = self->slots->len;
  while (at > 0 && g_array_index (self->slots, Slot, at - 1).index >= index)
    at--;
  if (at < self->slots->len && g_array_index (self->slots, Slot, at).index == index)
    g_array_remove_index (self->slots, at);
  g_array_insert_val (self->slots, at, slot);
}

static void
store_list_locked (CCLKernel *self, CCLArgList *list)
{
  for (; list->next < list->n_args; list->next++)
    store_locked (self, list->next, list->args[list->next]);
}

static void
explain (CCLKernel *self, const Slot *slot, cl_int status, GError **err)
{
  const CCLSignature *signature = ccl_kernel_get_signature (self, NULL);
  const CCLParam *param = signature != NULL && slot->index < signature->n_params
                              ? &signature->params[slot->index]
                              : NULL;
  g_autofree char *given = NULL;
  g_autofree char *wanted = NULL;

  if (slot->plain == NULL)
    given = g_strdup_printf (slot->kind == CCL_BUFFER  ? _ ("a buffer (a handle of %zu bytes)")
                             : slot->kind == CCL_IMAGE ? _ ("an image (a handle of %zu bytes)")
                                                       : _ ("an object (a handle of %zu bytes)"),
                             sizeof (void *));
  else
    given = g_strdup_printf (slot->plain->value != NULL ? _ ("a value of %zu bytes")
                                                        : _ ("%zu bytes of local memory"),
                             slot->plain->size);

  if (signature != NULL && param == NULL)
    wanted = g_strdup_printf (_ ("the kernel has %u parameters"), signature->n_params);
  else if (param != NULL && param->size > 0)
    wanted = g_strdup_printf (_ ("the parameter is '%s %s', of %zu bytes"), param->type,
                              param->reported.name, param->size);
  else if (param != NULL && param->kind != CCL_PARAM_UNKNOWN)
    wanted = g_strdup_printf (_ ("the parameter is '%s %s'"), param->type, param->reported.name);
  else
    wanted = g_strdup (_ ("build with -cl-kernel-arg-info to see the parameter's type"));

  ccl_set_status_error (err, status, _ ("Cannot set argument %u of kernel '%s' to %s: %s"),
                        slot->index, ccl_kernel_get_name (self), given, wanted);
}

static gboolean
send_slots_locked (CCLKernel *self, CCLQueue *queue, GError **err)
{
  for (guint i = 0; i < self->slots->len;)
    {
      Slot *slot = &g_array_index (self->slots, Slot, i);
      if (slot->svm != NULL && !ccl_svm_use (slot->svm, queue, err))
        return FALSE;

      gpointer handle = slot->hold != NULL ? ccl_handle_ref_get (slot->hold) : NULL;
      cl_int status =
          slot->sent ? CL_SUCCESS
          : slot->svm != NULL
              ? clSetKernelArgSVMPointer (ccl_handle (self), slot->index, ccl_handle (slot->svm))
          : slot->plain != NULL
              ? clSetKernelArg (ccl_handle (self), slot->index, slot->plain->size,
                                slot->plain->value)
              : clSetKernelArg (ccl_handle (self), slot->index, sizeof handle, &handle);

      if (status != CL_SUCCESS)
        {
          explain (self, slot, status, err);

          /* Nothing can ever replace an argument past the last. */
          if (status == CL_INVALID_ARG_INDEX)
            g_array_set_size (self->slots, i);
          return FALSE;
        }

      ccl_kernel_note_arg_locked (self, slot->index, slot->block);
      slot->sent = TRUE;
      if (slot->svm != NULL || (slot->hold != NULL && ccl_handle_ref_is_orphan (slot->hold)))
        i++;
      else
        g_array_remove_index (self->slots, i);
    }
  return TRUE;
}

gboolean
ccl_kernel_send_args_locked (CCLKernel *self, CCLQueue *queue, CCLArgList *list, GError **err)
{
  if (G_UNLIKELY (self->indirect != NULL) && !ccl_kernel_use_indirect_locked (self, queue, err))
    return FALSE;

  /* With nothing pending, arguments go straight to the driver until it refuses one. */
  if (self->slots == NULL || self->slots->len == 0)
    {
      cl_kernel handle = ccl_handle (self);
      guint i = 0;

      for (; i < list->n_args; i++)
        {
          CCLPlainArg *arg = list->args[i];

          if (ccl_arg_is_wrapper (arg))
            {
              if (ccl_is_kind (arg, CCL_SVM)
                  || clSetKernelArg (handle, i, sizeof (void *), &((CCLWrapper *) arg)->handle)
                         != CL_SUCCESS)
                break;
              ccl_kernel_note_arg_locked (self, i, ((CCLWrapper *) arg)->block);
            }
          else if (arg != &ccl_skipped_arg)
            {
              if (clSetKernelArg (handle, i, arg->size, arg->value) != CL_SUCCESS)
                break;
              ccl_plain_arg_free (arg);
            }
        }

      list->next = i;
      if (G_LIKELY (i == list->n_args))
        return TRUE;
    }

  store_list_locked (self, list);
  return send_slots_locked (self, queue, err);
}

/**
 * ccl_kernel_set_arg: (skip)
 * @kernel: (nullable): a kernel
 * @index: the parameter's position, from 0
 * @arg: a memory object, sampler, on-device queue or #CCLSvm; or a #CCLArg, which the kernel takes
 *
 * Sets one argument for the next launch, and for later ones until it is replaced. The driver sees
 * it only then, so a wrong one fails that launch. A buffer, image or sampler stays valid until
 * then, even if its wrapper is freed. The kernel holds a #CCLSvm until it is replaced.
 */
void
ccl_kernel_set_arg (CCLKernel *kernel, cl_uint index, void *arg)
{
  if (kernel == NULL || arg == NULL)
    {
      ccl_arg_destroy (arg);
      return;
    }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kernel->parent.lock);
  store_locked (kernel, index, arg);
}

static void
set_list (CCLKernel *self, CCLArgList *list)
{
  if (self != NULL)
    {
      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->parent.lock);
      store_list_locked (self, list);
    }
  ccl_arg_list_clear (list);
}

/**
 * ccl_kernel_set_args: (skip)
 * @kernel: (nullable): a kernel
 * @...: the arguments, with %ccl_arg_skip for any to leave alone, then %NULL
 *
 * Calls ccl_kernel_set_arg() for each argument, from position 0.
 */
void
ccl_kernel_set_args (CCLKernel *kernel, ...)
{
  CCLArgList list;
  va_list args;

  va_start (args, kernel);
  ccl_arg_list_init_va (&list, args);
  va_end (args);
  set_list (kernel, &list);
}

/**
 * ccl_kernel_set_args_v: (skip)
 * @kernel: (nullable): a kernel
 * @args: (array zero-terminated=1) (nullable): the arguments
 *
 * Like ccl_kernel_set_args(), from an array.
 */
void
ccl_kernel_set_args_v (CCLKernel *kernel, void **args)
{
  CCLArgList list;

  ccl_arg_list_init (&list, args);
  set_list (kernel, &list);
}
