/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Events that the host completes. */

#include "core/ccl-info-private.h"
#include "device/ccl-context-private.h"
#include "queue/ccl-event-private.h"

gboolean ccl_user_events_may_exist;

/* A GWeakRef to each user event that may not be set yet, while CCL_DEBUG makes launches wait. */
static GSList *user_events;
static GMutex user_events_lock;

void
ccl_user_event_note (CCLEvent *self)
{
  g_atomic_int_set (&ccl_user_events_may_exist, TRUE);
  if (!ccl_debug_has (CCL_DEBUG_WAITS)
      || ccl_event_get_command_type (self, NULL) != CL_COMMAND_USER)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&user_events_lock);

  user_events = g_slist_prepend (user_events, g_new (GWeakRef, 1));
  g_weak_ref_init (user_events->data, self);
}

static void
free_weak_ref (gpointer ref)
{
  g_weak_ref_clear (ref);
  g_free (ref);
}

gboolean
ccl_user_event_is_pending (cl_context context)
{
  g_autoslist (CCLEvent) alive = NULL;
  gboolean is_pending = FALSE;

  g_mutex_lock (&user_events_lock);
  for (GSList *link = user_events; link != NULL; link = link->next)
    {
      CCLEvent *event = g_weak_ref_get (link->data);

      if (event != NULL)
        alive = g_slist_prepend (alive, event);
      else
        g_clear_pointer (&link->data, free_weak_ref);
    }
  user_events = g_slist_remove_all (user_events, NULL);
  g_mutex_unlock (&user_events_lock);

  for (GSList *link = alive; link != NULL && !is_pending; link = link->next)
    is_pending =
        ccl_wrapper_get_context (link->data, NULL) == context
        && ccl_event_get_info_scalar (link->data, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, NULL)
               > CL_COMPLETE;
  return is_pending;
}

/**
 * ccl_user_event_new:
 * @ctx: a context
 * @err: return location for an error
 *
 * Makes an event whose status the host sets. Needs OpenCL 1.1.
 *
 * Returns: (transfer full): the event, or %NULL on error
 */
CCLEvent *
ccl_user_event_new (CCLContext *ctx, GError **err)
{
  if (!ccl_require_version (ctx, 110, N_ ("user events"), err))
    return NULL;

  cl_int status;
  cl_event handle = CCL_CREATE (&status, clCreateUserEvent, ccl_handle (ctx));
  return ccl_check_status (status, err, _ ("Cannot create a user event"))
             ? ccl_event_new_wrap (handle)
             : NULL;
}

/**
 * ccl_user_event_set_status:
 * @event: an event
 * @status: `CL_COMPLETE`, or a negative number for a failure
 * @err: return location for an error
 *
 * Ends a user event.
 *
 * It does so even if @err is already set, so that the commands which wait for @event can end and a
 * later ccl_queue_finish() returns. The first error is kept.
 *
 * Returns: whether there is no error
 */
cl_bool
ccl_user_event_set_status (CCLEvent *event, cl_int status, GError **err)
{
  if (ccl_failed (err) && (event == NULL || ccl_forked))
    return CL_FALSE;
  g_return_val_if_fail (CCL_IS_EVENT (event), CL_FALSE);

  /* If the driver fails to tell its version, giving up would leave the commands waiting. */
  cl_uint version = ccl_event_get_opencl_version (event, NULL);
  if (!ccl_check_handle (ccl_handle (event), err)
      || (version > 0 && !ccl_check_version (version, 110, N_ ("user events"), err)))
    return CL_FALSE;

  cl_int result = clSetUserEventStatus (ccl_handle (event), status);
  return ccl_check_status (result, err, _ ("Cannot set a user event's status to %d"), status)
         && !ccl_failed (err);
}
