/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What some launches need besides the call to the driver. */

#include "core/ccl-caller-private.h"
#include "kernel/ccl-watch-private.h"

static gboolean
keep_alive_locked (CCLKernel *self, CCLQueue *queue, GError **err)
{
  if (!ccl_queue_has_flag (queue, CCL_QUEUE_KEEP_KERNELS))
    return TRUE;

  if (self->launches == NULL)
    self->launches = ccl_usage_new ();
  return ccl_usage_add (self->launches, queue, err);
}

static gboolean
prepare_locked (CCLKernel *self, CCLCommand *command, GError **err)
{
  if (!ccl_kernel_check_local_locked (self, command, err)
      || !keep_alive_locked (self, command->queue, err))
    return FALSE;
  if (self->usages != NULL || self->indirect != NULL)
    return ccl_kernel_use_memory_locked (self, command, err);

  self->ready_for = ccl_handle (command->queue);
  return TRUE;
}

static CCLTraceLaunch
describe_launch (const CCLCommand *command, const CCLWorkSizes *sizes)
{
  CCLTraceLaunch launch = { .dims = sizes->global != NULL ? MIN (sizes->dims, 3) : 0,
                            .site = command->location != NULL ? command->location
                                                              : ccl_caller_get_address () };

  for (cl_uint i = 0; i < launch.dims; i++)
    {
      launch.global[i] = sizes->global[i];
      launch.local[i] = sizes->local != NULL ? sizes->local[i] : 0;
    }
  return launch;
}

/* Ends a launch under CCL_TRACE or CCL_DEBUG. */
static gboolean
observe_and_unlock (CCLKernel *self, CCLCommand *command, const CCLWorkSizes *sizes, GError **err)
{
  /* @sizes may be the kernel's own, and so are valid only under the lock. */
  const CCLTraceLaunch launch =
      command->began != 0 ? describe_launch (command, sizes) : (CCLTraceLaunch){ 0 };
  g_autoptr (GPtrArray) guards =
      ccl_debug_has (CCL_DEBUG_WAITS) ? ccl_kernel_dup_guards_locked (self) : NULL;

  ccl_kernel_unlock (self);

  gboolean is_sound = guards == NULL || ccl_kernel_watch (self, command, guards, err);

  command->name = ccl_kernel_get_name (self);
  if (!is_sound)
    command->event_out = NULL;
  ccl_command_hand_out_event (command, &launch);
  if (!is_sound)
    command->event = NULL;
  return is_sound;
}

gboolean
ccl_kernel_submit_special (CCLKernel *self, CCLCommand *command, const CCLWorkSizes *sizes,
                           GError **err)
{
  if (!prepare_locked (self, command, err)
      || !ccl_kernel_enqueue_locked (self, command, sizes, err))
    {
      ccl_kernel_unlock (self);
      return FALSE;
    }
  if (command->began != 0 || (command->has_event && ccl_debug_has (CCL_DEBUG_WAITS)))
    return observe_and_unlock (self, command, sizes, err);

  ccl_kernel_unlock (self);
  ccl_command_submitted (command);
  return TRUE;
}
