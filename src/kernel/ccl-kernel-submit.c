/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What some launches need besides the call to the driver. */

#include "kernel/ccl-kernel-private.h"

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

gboolean
ccl_kernel_submit_special (CCLKernel *self, CCLCommand *command, const CCLWorkSizes *sizes,
                           GError **err)
{
  gboolean launched =
      prepare_locked (self, command, err) && ccl_kernel_enqueue_locked (self, command, sizes, err);

  ccl_kernel_unlock (self);
  if (command->began != 0)
    command->name = ccl_kernel_get_name (self);
  if (launched)
    ccl_command_submitted (command);
  return launched;
}
