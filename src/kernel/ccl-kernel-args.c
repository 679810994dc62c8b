/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What a kernel remembers of its arguments.
 *
 * cf4ocl's calls set an argument now and give it to the driver at the next launch, so the kernel
 * keeps it in a slot until then. The driver in turn keeps it until it is replaced, and a later
 * launch on any queue may use it without naming it. So the kernel also remembers its usage. */

#include "kernel/ccl-kernel-private.h"

#include "memory/ccl-allocation-private.h"
#include "memory/ccl-svm-private.h"

typedef struct
{
  cl_uint index;

  /* One of these three. */
  CCLPlainArg *plain;
  CCLHandleRef *handle;
  CCLSvm *svm; /* kept until it is replaced, since OpenCL does not count references to it */

  CCLAllocation *allocation; /* the pool's memory under @handle, which the slot owns; or NULL */
  CCLClass kind;             /* of the wrapper */
  gboolean sent;             /* the driver has it, but later launches need it kept alive */
} Slot;

typedef struct
{
  GDestroyNotify func;
  gpointer data;
} Deferred;

void
ccl_kernel_defer_locked (CCLKernel *self, GDestroyNotify func, gpointer data)
{
  if (self->deferred == NULL)
    self->deferred = g_array_new (FALSE, FALSE, sizeof (Deferred));
  g_array_append_vals (self->deferred, &(Deferred){ func, data }, 1);
}

void
ccl_kernel_unlock_and_run_deferred (CCLKernel *self)
{
  g_autoptr (GArray) deferred = g_steal_pointer (&self->deferred);

  g_mutex_unlock (&self->parent.lock);
  for (guint i = 0; i < deferred->len; i++)
    g_array_index (deferred, Deferred, i).func (g_array_index (deferred, Deferred, i).data);
}

static void
remove_slot_locked (CCLKernel *self, guint position)
{
  const Slot *slot = &g_array_index (self->slots, Slot, position);

  if (slot->plain != NULL)
    ccl_plain_arg_free (slot->plain);
  if (slot->handle != NULL && !ccl_handle_ref_free_unless_last (slot->handle))
    ccl_kernel_defer_locked (self, (GDestroyNotify) ccl_handle_ref_free, slot->handle);
  if (slot->svm != NULL)
    ccl_kernel_defer_locked (self, g_object_unref, slot->svm);
  if (slot->allocation != NULL)
    ccl_kernel_defer_locked (self, (GDestroyNotify) ccl_allocation_remove_owner, slot->allocation);
  g_array_remove_index (self->slots, position);
}

static void
truncate_slots_locked (CCLKernel *self, guint length)
{
  while (self->slots != NULL && self->slots->len > length)
    remove_slot_locked (self, self->slots->len - 1);
}

void
ccl_kernel_clear_args_locked (CCLKernel *self)
{
  truncate_slots_locked (self, 0);
  g_clear_pointer (&self->slots, g_array_unref);
}

static void
expose_and_unref (gpointer usage)
{
  ccl_usage_expose (usage);
  ccl_usage_unref (usage);
}

void
ccl_kernel_set_usage_locked (CCLKernel *self, guint index, CCLUsage *usage)
{
  if (usage != NULL && self->exposed)
    ccl_kernel_defer_locked (self, expose_and_unref, ccl_usage_ref (usage));

  self->ready_for = NULL;
  if (self->usages == NULL)
    self->usages = g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_usage_unref);
  if (index >= self->usages->len)
    g_ptr_array_set_size (self->usages, (int) index + 1);

  if (self->usages->pdata[index] != usage)
    {
      ccl_usage_unref (self->usages->pdata[index]);
      self->usages->pdata[index] = ccl_usage_ref (usage);
    }
}

void
ccl_kernel_expose (CCLWrapper *wrapper)
{
  CCLKernel *self = (CCLKernel *) wrapper;

  g_mutex_lock (&wrapper->lock);
  self->exposed = TRUE;
  for (guint i = 0; self->usages != NULL && i < self->usages->len; i++)
    ccl_kernel_set_usage_locked (self, i, self->usages->pdata[i]);
  ccl_kernel_unlock (self);
}

gboolean
ccl_kernel_use_memory_locked (CCLKernel *self, CCLCommand *command, GError **err)
{
  gboolean usable = TRUE;

  for (guint i = 0; usable && self->indirect != NULL && i < self->indirect->len; i++)
    usable = ccl_svm_check_queue (self->indirect->pdata[i], command->queue, err)
             && ccl_command_use (command, CCL_TYPE_SVM, &self->indirect->pdata[i], 1, err);
  for (guint i = 0; usable && self->usages != NULL && i < self->usages->len; i++)
    usable = ccl_usage_add (self->usages->pdata[i], command->queue, err);

  if (!usable)
    g_prefix_error (err, _ ("Cannot launch kernel '%s': "), ccl_kernel_get_name (self));
  return usable;
}

void
ccl_kernel_copy_args_locked (CCLKernel *self, CCLKernel *clone)
{
  if (self->indirect != NULL)
    clone->indirect = g_ptr_array_ref (self->indirect);
  for (guint i = 0; self->usages != NULL && i < self->usages->len; i++)
    ccl_kernel_set_usage_locked (clone, i, self->usages->pdata[i]);
  if (self->local_sizes != NULL)
    clone->local_sizes = g_array_copy (self->local_sizes);
  if (self->slots == NULL)
    return;

  clone->slots = g_array_copy (self->slots);
  for (guint i = 0; i < clone->slots->len; i++)
    {
      Slot *slot = &g_array_index (clone->slots, Slot, i);

      if (slot->plain != NULL)
        slot->plain = (CCLPlainArg *) ccl_arg_new (slot->plain->value, slot->plain->size);
      else if (slot->handle != NULL)
        ccl_handle_ref_copy (slot->handle);
      else
        g_object_ref (slot->svm);
      ccl_allocation_add_owner (slot->allocation);
    }
}

/* Takes @arg. */
static void
store_locked (CCLKernel *self, cl_uint index, CCLArg *arg)
{
  if ((gconstpointer) arg == &ccl_skipped_arg)
    return;

  if (self->slots == NULL)
    self->slots = g_array_new (FALSE, FALSE, sizeof (Slot));

  Slot slot = { .index = index };
  if (ccl_arg_is_wrapper (arg))
    {
      if (arg->kind == CCL_SVM)
        slot.svm = g_object_ref ((CCLSvm *) arg);
      else
        slot.handle = ccl_handle_ref_new (arg);
      if (arg->kind == CCL_BUFFER || arg->kind == CCL_IMAGE)
        slot.allocation = ccl_allocation_add_owner (((CCLMemObj *) arg)->allocation);
      slot.kind = arg->kind;
    }
  else
    slot.plain = (CCLPlainArg *) arg;

  /* Slots are in order of index, and mostly arrive so. */
  guint at = self->slots->len;
  while (at > 0 && g_array_index (self->slots, Slot, at - 1).index >= index)
    at--;
  if (at < self->slots->len && g_array_index (self->slots, Slot, at).index == index)
    remove_slot_locked (self, at);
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

/* To be called for a plain argument that the driver has taken. One with no value is local memory,
 * or else a null buffer, if it has that size. */
static inline void
note_plain_locked (CCLKernel *self, guint index, const CCLPlainArg *arg)
{
  if (G_UNLIKELY (arg->value == NULL))
    ccl_kernel_note_local_locked (self, index, arg->size != sizeof (cl_mem) ? arg->size : 0);
}

static gboolean
send_slots_locked (CCLKernel *self, CCLQueue *queue, GError **err)
{
  for (guint i = 0; i < self->slots->len;)
    {
      Slot *slot = &g_array_index (self->slots, Slot, i);
      if (slot->svm != NULL && !ccl_svm_check_queue (slot->svm, queue, err))
        return FALSE;

      gpointer handle = slot->handle != NULL ? ccl_handle_ref_get (slot->handle) : NULL;
      if (slot->handle != NULL && !ccl_check_handle (handle, err))
        return FALSE;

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

          /* An argument whose index is past the last parameter can never be replaced by a valid one. */
          if (status == CL_INVALID_ARG_INDEX)
            truncate_slots_locked (self, i);
          return FALSE;
        }

      ccl_kernel_note_arg_locked (self, slot->index,
                                  slot->svm != NULL          ? slot->svm->memory.usage
                                  : slot->allocation != NULL ? slot->allocation->usage
                                                             : NULL);
      if (slot->plain != NULL)
        note_plain_locked (self, slot->index, slot->plain);
      slot->sent = TRUE;
      if (slot->svm != NULL || (slot->handle != NULL && ccl_handle_ref_is_orphan (slot->handle)))
        i++;
      else
        remove_slot_locked (self, i);
    }
  return TRUE;
}

gboolean
ccl_kernel_send_args_locked (CCLKernel *self, CCLQueue *queue, CCLArgList *list, GError **err)
{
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
              if (ccl_is_kind (arg, CCL_SVM) || ccl_handle (arg) == NULL
                  || clSetKernelArg (handle, i, sizeof (void *), &((CCLWrapper *) arg)->handle)
                         != CL_SUCCESS)
                break;
              ccl_kernel_note_arg_locked (self, i, ccl_arg_get_usage ((CCLWrapper *) arg));
            }
          else if (arg != &ccl_skipped_arg)
            {
              if (clSetKernelArg (handle, i, arg->size, arg->value) != CL_SUCCESS)
                break;
              note_plain_locked (self, i, arg);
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
 *
 * In new code, prefer to give all the arguments to ccl_launch(), which checks them against the
 * kernel's parameters.
 */
void
ccl_kernel_set_arg (CCLKernel *kernel, cl_uint index, void *arg)
{
  if (kernel == NULL || arg == NULL)
    {
      ccl_arg_destroy (arg);
      return;
    }

  g_mutex_lock (&kernel->parent.lock);
  store_locked (kernel, index, arg);
  ccl_kernel_unlock (kernel);
}

static void
set_list (CCLKernel *self, CCLArgList *list)
{
  if (self != NULL)
    {
      g_mutex_lock (&self->parent.lock);
      store_list_locked (self, list);
      ccl_kernel_unlock (self);
    }
  ccl_arg_list_clear (list);
}

/**
 * ccl_kernel_set_args: (skip)
 * @kernel: (nullable): a kernel
 * @...: the arguments, with %ccl_arg_skip for any to leave alone, then %NULL
 *
 * Calls ccl_kernel_set_arg() for each argument, from position 0.
 *
 * In new code, prefer to give all the arguments to ccl_launch(), which checks them against the
 * kernel's parameters.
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
 *
 * In new code, prefer to give all the arguments to ccl_launch(), which checks them against the
 * kernel's parameters.
 */
void
ccl_kernel_set_args_v (CCLKernel *kernel, void **args)
{
  CCLArgList list;

  ccl_arg_list_init (&list, args);
  set_list (kernel, &list);
}
