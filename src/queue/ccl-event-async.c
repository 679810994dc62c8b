/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Waiting for an event from a main loop. */

#include <coracle/ccl-async.h>

#include "queue/ccl-command-private.h"
#include "queue/ccl-event-private.h"
#include "queue/ccl-flush-private.h"

/* PoCL 3 never calls back for a command that fails, so a wait also looks at the event: this soon at
 * first, and then ever more seldom. */
#define FIRST_LOOK (10 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_PAUSE (500 * G_TIME_SPAN_MILLISECOND)

/* One for each wait. It is dispatched to look at the event, and on a cancellation. */
typedef struct
{
  GSource source;
  GTask *task;
  gpointer key;
  gint64 pause;
} Wait;

/* The waits that have no result yet, by key. The driver gets only the key, since it may call back
 * long after a cancellation, or never. */
static GHashTable *waits;
static gsize last_key;
static GMutex waits_lock;

/* The event's status, or the failure to get it. */
static cl_int
get_state (cl_event handle)
{
  cl_int state = CL_QUEUED;
  cl_int status =
      clGetEventInfo (handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);

  return status == CL_SUCCESS ? state : status;
}

static gboolean
deliver (gpointer data)
{
  CCL_HANDLES_ERRORS (NULL);
  GTask *task = data;
  cl_int status = GPOINTER_TO_INT (g_task_get_task_data (task));
  GError *error = NULL;

  /* PoCL 7 tells a callback that a failed command has completed. */
  if (status == CL_SUCCESS && !g_cancellable_is_cancelled (g_task_get_cancellable (task)))
    {
      cl_int state = get_state (ccl_handle (g_task_get_source_object (task)));

      status = MIN (state, CL_SUCCESS);
    }

  if (ccl_check_status (status, &error, _ ("Cannot wait for an event: its command failed")))
    g_task_return_boolean (task, TRUE);
  else
    {
      ccl_blame_kernel (status, NULL, 0, &error);
      g_task_return_error (task, error);
    }
  return G_SOURCE_REMOVE;
}

/* The first caller decides the result. The task ends in its own context, because dropping it in a
 * driver's callback could release the event there. */
static void
complete (gpointer key, cl_int status)
{
  gpointer found = NULL;

  g_mutex_lock (&waits_lock);
  g_hash_table_steal_extended (waits, key, NULL, &found);
  g_mutex_unlock (&waits_lock);
  if (found == NULL)
    return;

  g_autoptr (GSource) source = found;
  g_autoptr (GSource) idle = g_idle_source_new ();
  GTask *task = ((Wait *) source)->task;

  g_source_destroy (source);
  g_task_set_task_data (task, GINT_TO_POINTER (status), NULL);
  g_source_set_priority (idle, g_task_get_priority (task));
  g_source_set_callback (idle, deliver, task, g_object_unref);
  g_source_attach (idle, g_task_get_context (task));
}

static gboolean
look (GSource *source, GSourceFunc callback G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
  Wait *wait = (Wait *) source;
  gboolean cancelled = g_cancellable_is_cancelled (g_task_get_cancellable (wait->task));

  /* The task reports a cancellation by itself. */
  cl_int state =
      cancelled ? CL_COMPLETE : get_state (ccl_handle (g_task_get_source_object (wait->task)));

  if (cancelled || state < 0)
    complete (wait->key, state);
  else
    {
      wait->pause = MIN (2 * wait->pause, LONGEST_PAUSE);
      g_source_set_ready_time (source, g_source_get_time (source) + wait->pause);
    }
  return G_SOURCE_CONTINUE;
}

/* Takes @task, and gives the key of its wait. */
static gpointer
add_wait (GTask *task)
{
  static GSourceFuncs funcs = { .dispatch = look };
  Wait *wait = (Wait *) g_source_new (&funcs, sizeof (Wait));

  wait->task = task;
  wait->pause = FIRST_LOOK;
  g_source_set_ready_time (&wait->source, g_get_monotonic_time () + wait->pause);
  if (g_task_get_cancellable (task) != NULL)
    {
      g_autoptr (GSource) cancelled = g_cancellable_source_new (g_task_get_cancellable (task));

      g_source_set_dummy_callback (cancelled);
      g_source_add_child_source (&wait->source, cancelled);
    }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&waits_lock);

  if (waits == NULL)
    waits = g_hash_table_new (NULL, NULL);
  wait->key = GSIZE_TO_POINTER (++last_key);
  g_hash_table_insert (waits, wait->key, wait);
  g_source_attach (&wait->source, g_task_get_context (task));
  return wait->key;
}

static void CL_CALLBACK
on_event (cl_event handle G_GNUC_UNUSED, cl_int status, void *key)
{
  complete (key, MIN (status, CL_SUCCESS));
}

typedef struct
{
  gpointer key;
  cl_event handle;
  gboolean has_callbacks;
} Watch;

/* Flushes the event's queue and asks the driver to call back. It takes the Watch @data, and may
 * block, because a driver may run the whole queue inside clFlush(). */
static void
run_watch (gpointer data, gpointer unused G_GNUC_UNUSED)
{
  g_autofree Watch *watch = data;
  CCLEventPlace place;
  cl_int status = ccl_locate_event (watch->handle, NULL, &place);

  if (place.queue != NULL)
    status = ccl_flush (place.queue, place.traits);
  if (status == CL_SUCCESS)
    status = get_state (watch->handle);

  /* Wine passes no callback on to the driver. */
  cl_int asked = status > CL_COMPLETE && watch->has_callbacks
                     ? clSetEventCallback (watch->handle, CL_COMPLETE, on_event, watch->key)
                     : CL_INVALID_OPERATION;

  if (asked != CL_INVALID_OPERATION)
    status = asked == CL_SUCCESS ? CL_RUNNING : asked;
  else if (status >= CL_COMPLETE)
    status = clWaitForEvents (1, &watch->handle);

  clReleaseEvent (watch->handle);
  if (status <= CL_COMPLETE)
    complete (watch->key, status);
}

static void
watch_in_thread (GTask *task, gpointer source G_GNUC_UNUSED, gpointer watch,
                 GCancellable *cancellable G_GNUC_UNUSED)
{
  run_watch (watch, NULL);
  g_task_return_boolean (task, TRUE);
}

/* Whether the flush for @event, if it still needs one, is sure to end. */
static gboolean
never_waits (cl_event event)
{
  CCLEventPlace place;

  ccl_locate_event (event, NULL, &place);
  if (place.queue == NULL)
    return TRUE;

  g_autoptr (CCLQueue) queue = ccl_wrapper_obtain (CCL_TYPE_QUEUE, place.queue);

  return g_atomic_int_get (&queue->never_waits);
}

/* A driver that runs the commands in a flush does not expect a second thread, so the main loop does
 * the flush. Only those that might block it for good, behind a user event, take turns in a thread. */
static gboolean
watch_in_turn (gpointer watch)
{
  static GThreadPool *pool;

  if (never_waits (((Watch *) watch)->handle))
    {
      run_watch (watch, NULL);
      return G_SOURCE_REMOVE;
    }
  if (g_once_init_enter (&pool))
    g_once_init_leave (&pool, g_thread_pool_new (run_watch, NULL, 1, FALSE, NULL));
  g_thread_pool_push (pool, watch, NULL);
  return G_SOURCE_REMOVE;
}

/* Takes @watch. */
static void
start_watch (Watch *watch)
{
  CCLEventPlace place;

  ccl_locate_event (watch->handle, NULL, &place);
  if (place.traits & CCL_TRAIT_FLUSH_WAITS)
    {
      g_autoptr (GSource) idle = g_idle_source_new ();

      g_source_set_priority (idle, G_PRIORITY_DEFAULT);
      g_source_set_callback (idle, watch_in_turn, watch, NULL);
      g_source_attach (idle, g_main_context_get_thread_default ());
      return;
    }

  g_autoptr (GTask) watcher = g_task_new (NULL, NULL, NULL, NULL);

  g_task_set_task_data (watcher, watch, NULL);
  g_task_run_in_thread (watcher, watch_in_thread);
}

/**
 * ccl_event_wait_async:
 * @event: (nullable): an event; %NULL, left by an earlier failure, gives %CCL_ERROR_ARGS
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): where to call ccl_event_wait_finish()
 * @user_data: data for the callback
 *
 * Flushes the event's queue, and calls @callback in the thread-default main context when the
 * command has ended, or failed. Cancelling ends the wait at once, but not the command.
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

  Watch watch = { .handle = ccl_handle (event),
                  .has_callbacks = ccl_event_get_opencl_version (event, NULL) >= 110 };

  clRetainEvent (watch.handle);
  watch.key = add_wait (task);
  start_watch (g_memdup2 (&watch, sizeof watch));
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
