/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The events that a queue holds.
 *
 * Making a GObject costs several times as much as the rest of an enqueue. So when the queue lets go
 * of a wrapper that the program has not used, it keeps it as a spare for a later command. */

#include "queue/ccl-queue-private.h"

#include "queue/ccl-trace-private.h"

#define MAX_SPARES 4096

/* Moves the oldest @count events out. Those that must be finalized are returned, to be dropped
 * outside the lock: that may run the user's code. */
static GPtrArray *
collect_locked (CCLQueue *self, guint count)
{
  GPtrArray *dropped = NULL;

  for (guint i = 0; i < count; i++)
    {
      CCLEvent *event = self->events->pdata[i];

      g_atomic_int_add (&event->n_queues, -1);
      if (self->spares->len < MAX_SPARES && ccl_event_recycle (event))
        {
          g_ptr_array_add (self->spares, event);
          continue;
        }
      if (dropped == NULL)
        dropped = g_ptr_array_new_with_free_func (g_object_unref);
      g_ptr_array_add (dropped, event);
    }

  if (count > 0)
    g_ptr_array_remove_range (self->events, 0, count);
  return dropped;
}

/* Takes over the caller's reference to @event, and unlocks. */
static inline void
keep_and_unlock (CCLQueue *self, CCLEvent *event)
{
  GPtrArray *dropped = NULL;

  g_atomic_int_inc (&event->n_queues);
  g_ptr_array_add (self->events, event);
  if (self->event_limit > 0 && self->events->len / 2 >= self->event_limit)
    dropped = collect_locked (self, self->events->len - self->event_limit);
  g_mutex_unlock (&self->parent.lock);

  if (dropped != NULL)
    g_ptr_array_unref (dropped);
}

CCLEvent *
ccl_queue_add_event (CCLQueue *self, cl_event handle)
{
  CCLEvent *event;

  g_mutex_lock (&self->parent.lock);
  if (self->spares->len > 0)
    {
      event = self->spares->pdata[--self->spares->len];
      event->parent.handle = handle;
    }
  else
    event = ccl_wrapper_new_unregistered (CCL_TYPE_EVENT, handle);

  keep_and_unlock (self, event);
  return event;
}

GPtrArray *
ccl_queue_dup_events (CCLQueue *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->parent.lock);
  GPtrArray *events = g_ptr_array_new_full (self->events->len, g_object_unref);

  for (guint i = 0; i < self->events->len; i++)
    g_ptr_array_add (events, g_object_ref (self->events->pdata[i]));
  return events;
}

static gboolean
holds_locked (CCLQueue *self, CCLEvent *event)
{
  if (g_atomic_int_get (&event->n_queues) == 0)
    return FALSE;

  for (guint i = self->events->len; i > 0; i--)
    if (self->events->pdata[i - 1] == event)
      return TRUE;
  return FALSE;
}

/**
 * ccl_queue_produce_event: (skip)
 * @queue: (nullable): a queue
 * @handle: the OpenCL handle
 *
 * Wraps the event of a direct OpenCL call, as ccl_event_new_wrap() does, and gives that reference
 * to @queue. An event that @queue already holds gains nothing.
 *
 * Returns: (transfer none): the event, owned by @queue
 */
CCLEvent *
ccl_queue_produce_event (CCLQueue *queue, cl_event handle)
{
  if (queue == NULL)
    return NULL;

  CCLEvent *event = ccl_event_new_wrap (handle);
  if (event == NULL)
    return NULL;

  g_mutex_lock (&queue->parent.lock);
  if (holds_locked (queue, event))
    {
      g_mutex_unlock (&queue->parent.lock);
      g_object_unref (event);
    }
  else
    {
      /* Another thread may collect the queue's reference at once. */
      g_autoptr (CCLEvent) own = g_object_ref (event);

      keep_and_unlock (queue, event);
      ccl_trace_add_foreign_command (queue, own);
    }
  return event;
}

/**
 * ccl_queue_gc:
 * @queue: (nullable): a queue
 *
 * Drops every event that @queue holds, finished or not. Commands are not affected.
 *
 * In a long loop, prefer ccl_launch() and ccl_buffer_read(), which leave no events, or
 * ccl_queue_set_event_limit().
 */
void
ccl_queue_gc (CCLQueue *queue)
{
  if (queue == NULL || ccl_forked)
    return;

  g_mutex_lock (&queue->parent.lock);
  g_autoptr (GPtrArray) dropped = collect_locked (queue, queue->events->len);
  g_mutex_unlock (&queue->parent.lock);
}

/**
 * ccl_queue_set_event_limit:
 * @queue: (nullable): a queue
 * @limit: how many events to keep, or 0, the default, for all
 *
 * Lets @queue drop old events by itself, so that a long loop needs no ccl_queue_gc(). It then
 * holds at least the newest @limit, and fewer than twice as many. Add a reference to any event
 * that you need for longer.
 */
void
ccl_queue_set_event_limit (CCLQueue *queue, guint limit)
{
  if (queue == NULL)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue->parent.lock);
  queue->event_limit = limit;
}

/**
 * ccl_queue_iter_event_init:
 * @queue: (nullable): a queue
 *
 * Restarts the queue's one cursor over its events.
 */
void
ccl_queue_iter_event_init (CCLQueue *queue)
{
  if (queue == NULL)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue->parent.lock);
  queue->cursor = 0;
}

/**
 * ccl_queue_iter_event_next:
 * @queue: (nullable): a queue
 *
 * Moves the cursor on.
 *
 * Returns: (transfer none) (nullable): the next event, or %NULL after the last
 */
CCLEvent *
ccl_queue_iter_event_next (CCLQueue *queue)
{
  if (queue == NULL)
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue->parent.lock);
  return queue->cursor < queue->events->len ? queue->events->pdata[queue->cursor++] : NULL;
}

void
ccl_queue_keep_event (CCLQueue *self, CCLEvent *event)
{
  g_mutex_lock (&self->parent.lock);
  keep_and_unlock (self, event);
}
