/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "queue/ccl-command-private.h"

gboolean
ccl_command_use (CCLCommand *self, GType type, gconstpointer objects, guint n_objects, GError **err)
{
  CCLMemory *const *memory = objects;

  for (guint i = 0; i < n_objects; i++)
    {
      g_return_val_if_fail (G_TYPE_CHECK_INSTANCE_TYPE (memory[i], type), FALSE);
      g_return_val_if_fail (ccl_handle (memory[i]) != NULL, FALSE);

      if (!ccl_usage_add (memory[i]->usage, self->queue, err))
        return FALSE;
    }
  return TRUE;
}

void
ccl_command_hand_out_event (CCLCommand *self)
{
  g_autoptr (CCLEvent) event = ccl_wrapper_new_unregistered (CCL_TYPE_EVENT, self->handle);

  event->name = g_strdup (self->name);
  if (self->event_out != NULL)
    *self->event_out = g_object_ref (event);
  if (self->queue->mode == CCL_QUEUE_PROFILES)
    ccl_queue_keep_event (self->queue, g_steal_pointer (&event));
}
