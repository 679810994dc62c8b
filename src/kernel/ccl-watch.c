/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "kernel/ccl-watch-private.h"

#include <coracle/ccl-device.h>

#include "core/ccl-caller-private.h"
#include "memory/ccl-guard-private.h"
#include "queue/ccl-flush-private.h"

GPtrArray *
ccl_kernel_dup_guards_locked (CCLKernel *self)
{
  GPtrArray *guards = g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_guard_unref);

  for (guint i = 0; self->usages != NULL && i < self->usages->len; i++)
    g_ptr_array_add (guards, ccl_guard_find (self->usages->pdata[i]));
  return guards;
}

static gboolean
wait_for (CCLKernel *self, cl_event event, GError **err)
{
  cl_int status = clWaitForEvents (1, &event);

  /* The event knows the cause better than the wait. */
  cl_int state = ccl_get_event_state (event);
  return ccl_check_status (
      state < 0 ? state : status, err,
      _ ("Kernel '%s' failed while it ran, perhaps by reading or writing outside its memory"),
      ccl_kernel_get_name (self));
}

static void
explain_damage (CCLKernel *self, guint index, const CCLDamage *damage, GError **err)
{
  const CCLSignature *signature = ccl_kernel_get_signature (self, NULL);
  g_autofree char *param = signature != NULL && index < signature->n_params
                               ? ccl_param_describe (&signature->params[index])
                               : g_strdup ("?");
  gboolean before = damage->first < 0;

  ccl_set_error (
      err, CCL_ERROR_ARGS,
      before ? _ ("Kernel '%s' wrote outside argument %u (%s): %lld bytes before the start of a "
                  "buffer of %zu, at offsets %lld to %lld")
             : _ ("Kernel '%s' wrote outside argument %u (%s): %lld bytes past the end of a buffer "
                  "of %zu, at offsets %lld to %lld"),
      ccl_kernel_get_name (self), index, param,
      (long long) (before ? -damage->first : damage->first - (gint64) damage->buffer_size),
      damage->buffer_size, (long long) damage->first, (long long) damage->last);
}

static gboolean
is_read_only (CCLKernel *self, guint index)
{
  const CCLSignature *signature = ccl_kernel_get_signature (self, NULL);
  const CCLArgInfo *param =
      signature != NULL && index < signature->n_params ? &signature->params[index].reported : NULL;

  return param != NULL
         && ((param->qualifiers & CL_KERNEL_ARG_TYPE_CONST)
             || param->address == CL_KERNEL_ARG_ADDRESS_CONSTANT);
}

/* Several arguments may lie in the memory whose guard, that of argument @first, is damaged. Any of
 * them that the kernel can write may be at fault. */
static void
blame (CCLKernel *self, const GPtrArray *guards, guint first, const CCLDamage *damage, GError **err)
{
  if (*err != NULL)
    return;

  for (guint i = first; i < guards->len; i++)
    if (guards->pdata[i] != guards->pdata[first] || is_read_only (self, i))
      continue;
    else if (*err == NULL)
      explain_damage (self, i, damage, err);
    else
      ccl_error_append (err, _ ("Argument %u lies in the same buffer, and may be the one."), i);

  if (*err == NULL)
    explain_damage (self, first, damage, err);
}

/* It looks at every guard, so that none is left damaged for a later launch to be blamed. */
static void
check_guards (CCLKernel *self, CCLQueue *queue, const GPtrArray *guards, GError **err)
{
  g_autoptr (CCLDevice) device = guards->len > 0 ? ccl_queue_ref_device (queue, NULL) : NULL;
  cl_int status;
  g_autoptr (CCLQueue) own = device != NULL
                                 ? ccl_queue_new_internal (ccl_wrapper_get_context (queue, NULL),
                                                           ccl_handle (device), &status)
                                 : NULL;
  CCLDamage damage;

  for (guint i = 0; own != NULL && i < guards->len; i++)
    if (guards->pdata[i] != NULL && ccl_guard_find_damage (guards->pdata[i], own, &damage))
      blame (self, guards, i, &damage, err);
}

gboolean
ccl_kernel_watch (CCLKernel *self, const CCLCommand *command, const GPtrArray *guards, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GError) error = NULL;

  /* The launch may be waiting for a user event, which the program sets only later. */
  if (ccl_debug_is_in_callback ()
      || ccl_user_event_is_pending (ccl_wrapper_get_context (command->queue, NULL)))
    return TRUE;

  if (wait_for (self, command->handle, &error))
    check_guards (self, command->queue, guards, &error);
  if (error == NULL)
    return TRUE;

  /* A macro puts its own place in front of the message. */
  g_autofree char *caller = command->location == NULL ? ccl_caller_describe () : NULL;

  if (caller != NULL)
    g_prefix_error (&error, "%s: ", caller);

  /* Whoever set the variable wants to know, even if the program ignores errors. */
  if (err == NULL)
    g_log (G_LOG_DOMAIN,
           ccl_debug_has (CCL_DEBUG_FATAL_ERRORS) ? G_LOG_LEVEL_ERROR : G_LOG_LEVEL_WARNING,
           "%s%s%s", command->location != NULL ? command->location : "",
           command->location != NULL ? ": " : "", error->message);
  g_propagate_error (err, g_steal_pointer (&error));
  return FALSE;
}
