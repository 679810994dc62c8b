/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A wait list is a GPtrArray of cl_event: macros in built programs read it as one. It retains each
 * handle, so that it outlasts the wrappers. */

#include "queue/ccl-command-private.h"

#include "core/ccl-info-private.h"
#include "queue/ccl-flush-private.h"

static void
release_event (gpointer handle)
{
  if (!ccl_forked)
    clReleaseEvent (handle);
}

static void
append (CCLEventWaitList *wait, CCLEvent *event)
{
  cl_event handle = ccl_event_unwrap (event);
  g_return_if_fail (handle != NULL);

  if (*wait == NULL)
    *wait = g_ptr_array_new_with_free_func (release_event);
  if (!ccl_forked)
    clRetainEvent (handle);
  g_ptr_array_add (*wait, handle);
}

gboolean
ccl_wait_list_add_array (CCLEventWaitList *wait, CCLEvent *const *events, guint n_events,
                         GError **err)
{
  g_return_val_if_fail (events != NULL || n_events == 0, FALSE);

  for (guint i = 0; i < n_events; i++)
    {
      if (!CCL_IS_EVENT (events[i]))
        {
          ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot wait for item %u: it is not an event"), i);
          return FALSE;
        }
      if (!ccl_check_handle (ccl_handle (events[i]), err))
        return FALSE;
      append (wait, events[i]);
    }
  return TRUE;
}

/**
 * ccl_event_wait_list_add: (skip)
 * @wait: the address of a wait list
 * @...: events, then %NULL
 *
 * Appends events to a wait list. They stay valid there even if their wrappers are freed.
 *
 * Returns: @wait, so that the call can stand as an argument
 */
CCLEventWaitList *
ccl_event_wait_list_add (CCLEventWaitList *wait, ...)
{
  g_return_val_if_fail (wait != NULL, NULL);

  va_list args;
  va_start (args, wait);
  for (CCLEvent *event; (event = va_arg (args, CCLEvent *)) != NULL;)
    append (wait, event);
  va_end (args);
  return wait;
}

/**
 * ccl_event_wait_list_add_v: (skip)
 * @wait: the address of a wait list
 * @events: (array zero-terminated=1): the events
 *
 * Like ccl_event_wait_list_add(), from an array.
 *
 * Returns: @wait
 */
CCLEventWaitList *
ccl_event_wait_list_add_v (CCLEventWaitList *wait, CCLEvent **events)
{
  g_return_val_if_fail (wait != NULL, NULL);
  g_return_val_if_fail (events != NULL, NULL);

  for (; *events != NULL; events++)
    append (wait, *events);
  return wait;
}

/**
 * ccl_event_wait_list_clear: (skip)
 * @wait: (nullable): the address of a wait list
 *
 * Frees a wait list without waiting, and leaves the variable %NULL.
 */
void
ccl_event_wait_list_clear (CCLEventWaitList *wait)
{
  if (wait != NULL)
    g_clear_pointer (wait, g_ptr_array_unref);
}

/**
 * ccl_event_wait: (skip)
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Blocks until all the events have completed. An empty list fails with `CL_INVALID_VALUE`.
 *
 * For one event, prefer ccl_event_wait_sync().
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_event_wait (CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLEventWaitList) list = wait != NULL ? g_steal_pointer (wait) : NULL;
  cl_uint n_events = ccl_event_wait_list_get_num_events (&list);

  if (ccl_failed (err))
    return CL_FALSE;

  const cl_event *events = ccl_event_wait_list_get_clevents (&list);
  gint64 began = n_events > 0 ? ccl_trace_now () : 0;
  cl_int status = n_events > 0 ? ccl_wait_for_events (n_events, events) : CL_INVALID_VALUE;

  ccl_trace_add_wait (began, "events");
  if (!ccl_check_status (status, err, _ ("Cannot wait for a list of %u events"), n_events))
    ccl_blame_kernel (status, events, n_events, err);
  return status == CL_SUCCESS;
}

/**
 * ccl_event_wait_sync:
 * @event: an event
 * @err: return location for an error
 *
 * Blocks until @event has completed.
 *
 * Returns: whether its command succeeded
 */
gboolean
ccl_event_wait_sync (CCLEvent *event, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (CCL_IS_EVENT (event), FALSE);

  CCLEventWaitList wait = NULL;

  return ccl_wait_list_add_array (&wait, &event, 1, err) && ccl_event_wait (&wait, err);
}

/**
 * ccl_queue_enqueue_wait:
 * @queue: a queue
 * @events: (array length=n_events): events, of any queue of the same context
 * @n_events: their number
 * @err: return location for an error
 *
 * Makes the later commands of @queue wait for @events: ccl_enqueue_barrier() for bindings, which
 * have no #CCLEventWaitList.
 *
 * In C, use ccl_enqueue_barrier().
 *
 * Returns: (transfer none): the barrier's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_queue_enqueue_wait (CCLQueue *queue, CCLEvent *const *events, guint n_events, GError **err)
{
  g_auto (CCLEventWaitList) wait = NULL;

  if (!ccl_queue_check (queue, err) || !ccl_wait_list_add_array (&wait, events, n_events, err))
    return NULL;
  return ccl_enqueue_barrier (queue, &wait, err);
}
