/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Waiting for an event from a main loop. */

#include <coracle/ccl-async.h>

#include "queue/ccl-event-private.h"

/* One for each wait. The driver may keep it long after a cancellation, so once the task has its
 * result, it holds no wrapper. */
typedef struct
{
  GMutex lock;
  GTask *task; /* NULL once it has its result */
  GSource *cancel_source;
} Wait;

static void
wait_clear (gpointer data)
{
  g_mutex_clear (&((Wait *) data)->lock);
}

static void
wait_unref (gpointer data)
{
  g_atomic_rc_box_release_full (data, wait_clear);
}

static gboolean
deliver (gpointer data)
{
  GTask *task = data;
  cl_int status = GPOINTER_TO_INT (g_task_get_task_data (task));
  GError *error = NULL;

  if (ccl_check_status (status, &error, _ ("Cannot wait for an event: its command failed")))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
  return G_SOURCE_REMOVE;
}

/* The first caller decides the result. The task ends in its own context, because dropping it in a
 * driver's callback could release the event there. */
static void
complete (Wait *wait, cl_int status)
{
  g_mutex_lock (&wait->lock);
  GTask *task = g_steal_pointer (&wait->task);
  g_autoptr (GSource) cancel_source = g_steal_pointer (&wait->cancel_source);
  g_mutex_unlock (&wait->lock);

  if (task == NULL)
    return;
  if (cancel_source != NULL)
    g_source_destroy (cancel_source);

  g_autoptr (GSource) idle = g_idle_source_new ();
  g_task_set_task_data (task, GINT_TO_POINTER (status), NULL);
  g_source_set_priority (idle, g_task_get_priority (task));
  g_source_set_callback (idle, deliver, task, g_object_unref);
  g_source_attach (idle, g_task_get_context (task));
}

static gboolean
on_cancelled (GCancellable *cancellable G_GNUC_UNUSED, gpointer data)
{
  /* The task reports the cancellation by itself. */
  complete (data, CL_SUCCESS);
  return G_SOURCE_REMOVE;
}

static void CL_CALLBACK
on_event (cl_event handle G_GNUC_UNUSED, cl_int status, void *data)
{
  complete (data, MIN (status, CL_SUCCESS));
  wait_unref (data);
}

typedef struct
{
  Wait *wait;
  cl_event handle;
  gboolean has_callbacks;
} Watch;

/* Flushes the event's queue, then gives the event's status or the failure. */
static cl_int
flush (cl_event handle)
{
  cl_command_queue queue = NULL;
  cl_int state = CL_QUEUED;
  cl_int status =
      clGetEventInfo (handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);

  /* The queue of a command that has ended may be gone. */
  if (status == CL_SUCCESS && state == CL_QUEUED)
    status =
        clGetEventInfo (handle, CL_EVENT_COMMAND_QUEUE, sizeof (cl_command_queue), &queue, NULL);
  if (status == CL_SUCCESS && queue != NULL)
    status = clFlush (queue);
  if (status == CL_SUCCESS)
    status = clGetEventInfo (handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  return status == CL_SUCCESS ? state : status;
}

/* In a thread, because a driver may run the whole queue inside clFlush(). */
static void
watch_in_thread (GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                 GCancellable *cancellable G_GNUC_UNUSED)
{
  Watch *watch = data;
  cl_int status = flush (watch->handle);

  if (status > CL_COMPLETE && watch->has_callbacks)
    {
      status = clSetEventCallback (watch->handle, CL_COMPLETE, on_event,
                                   g_atomic_rc_box_acquire (watch->wait));
      if (status == CL_SUCCESS)
        status = CL_RUNNING;
      else
        wait_unref (watch->wait);
    }
  else if (status >= CL_COMPLETE)
    status = clWaitForEvents (1, &watch->handle);

  clReleaseEvent (watch->handle);
  if (status <= CL_COMPLETE)
    complete (watch->wait, status);
  wait_unref (watch->wait);
  g_task_return_boolean (task, TRUE);
}

/**
 * ccl_event_wait_async:
 * @event: (nullable): an event; %NULL, left by an earlier failure, gives %CCL_ERROR_ARGS
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): where to call ccl_event_wait_finish()
 * @user_data: data for the callback
 *
 * Flushes the event's queue, and calls @callback in the thread-default main context when the
 * command has ended. Cancelling ends the wait at once, but not the command.
 */
void
ccl_event_wait_async (CCLEvent *event, GCancellable *cancellable, GAsyncReadyCallback callback,
                      gpointer user_data)
{
  GTask *task = g_task_new (event, cancellable, callback, user_data);

  g_task_set_source_tag (task, ccl_event_wait_async);
  if (ccl_fork_refuse_task (task))
    {
      g_object_unref (task);
      return;
    }
  if (event == NULL)
    {
      g_task_return_new_error (task, CCL_ERROR, CCL_ERROR_ARGS,
                               _ ("Cannot wait: there is no event"));
      g_object_unref (task);
      return;
    }

  Wait *wait = g_atomic_rc_box_new0 (Wait);
  g_mutex_init (&wait->lock);
  wait->task = task;

  if (cancellable != NULL)
    {
      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&wait->lock);

      wait->cancel_source = g_cancellable_source_new (cancellable);
      g_source_set_callback (wait->cancel_source, G_SOURCE_FUNC (on_cancelled),
                             g_atomic_rc_box_acquire (wait), wait_unref);
      g_source_attach (wait->cancel_source, g_task_get_context (task));
    }

  const Watch watch = { wait, ccl_handle (event),
                        ccl_event_get_opencl_version (event, NULL) >= 110 };
  g_autoptr (GTask) watcher = g_task_new (NULL, NULL, NULL, NULL);

  clRetainEvent (watch.handle);
  g_task_set_task_data (watcher, g_memdup2 (&watch, sizeof watch), g_free);
  g_task_run_in_thread (watcher, watch_in_thread);
}

/**
 * ccl_event_wait_finish:
 * @event: an event
 * @result: the result given to the callback
 * @err: return location for an error
 *
 * Ends ccl_event_wait_async(). A command that failed gives its status in %CCL_OCL_ERROR, and a
 * cancellation %G_IO_ERROR_CANCELLED.
 *
 * Returns: whether the command completed
 */
gboolean
ccl_event_wait_finish (CCLEvent *event, GAsyncResult *result, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (g_task_is_valid (result, event), FALSE);

  return g_task_propagate_boolean (G_TASK (result), err);
}
