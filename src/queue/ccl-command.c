/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "queue/ccl-command-private.h"

#include <string.h>

#include "queue/ccl-flush-private.h"

static void
explain_failed_wait (cl_event event, cl_uint position, cl_int state, GError **err)
{
  ccl_set_status_error (
      err, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
      _ ("Cannot enqueue a command: event %u of its wait list has failed with status %d"), position,
      state);
  ccl_blame_kernel (CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, &event, 1, err);
}

gboolean
ccl_command_drop_failed_waits (CCLCommand *self, GError **err)
{
  cl_uint n_given = self->n_wait;

  for (guint i = 0, position = 0; position < n_given && !ccl_forked; position++)
    {
      cl_int state = ccl_get_event_state (self->wait->pdata[i]);

      if (state < CL_COMPLETE && !ccl_failed (err))
        explain_failed_wait (self->wait->pdata[i], position, state, err);
      if (state < CL_COMPLETE)
        g_ptr_array_remove_index (self->wait, i);
      else
        i++;
    }
  self->n_wait = ccl_event_wait_list_get_num_events (&self->wait);
  self->wait_events = self->n_wait > 0 ? ccl_event_wait_list_get_clevents (&self->wait) : NULL;
  return self->n_wait < n_given;
}

/* OpenCL lets a command wait for ever on another queue's event, unless that queue is flushed. Behind
 * an event that has failed already, one driver hangs, and others skip a blocking read with no error. */
static gboolean
prepare_waits (const CCLCommand *self, GError **err)
{
  cl_int status = CL_SUCCESS;

  if (self->n_wait > 0)
    ccl_queue_note_wait (self->queue);
  for (cl_uint i = 0; i < self->n_wait && status == CL_SUCCESS; i++)
    {
      CCLEventPlace place;

      status = ccl_locate_event (self->wait_events[i], ccl_handle (self->queue), &place);
      if (place.state < 0)
        {
          explain_failed_wait (self->wait_events[i], i, place.state, err);
          return FALSE;
        }

      /* A driver that runs the commands in a flush finds those of other queues by itself. */
      if (place.queue != NULL && !(place.traits & CCL_TRAIT_FLUSH_WAITS))
        status = ccl_flush (place.queue, place.traits);
    }

  /* The command itself reports an event that is not one. */
  return status == CL_INVALID_EVENT
         || ccl_check_status (status, err, _ ("Cannot flush the queue of an event in a wait list"));
}

gboolean
ccl_command_begin_special (CCLCommand *self, GError **err)
{
  CCLQueue *queue = self->queue;

  /* cf4ocl's calls must not make a queue that was wrapped hold its device. */
  if (!ccl_queue_check (queue, err) || (!self->queue_keeps_event && !ccl_queue_prepare (queue, err))
      || !prepare_waits (self, err))
    return FALSE;

  self->is_special = true;
  if (ccl_queue_has_flag (queue, CCL_QUEUE_OBSERVED | CCL_QUEUE_UNPREPARED))
    self->began = ccl_trace_now ();
  self->has_event |= ccl_queue_has_flag (queue, CCL_QUEUE_PROFILES | CCL_QUEUE_OBSERVED);
  return TRUE;
}

gboolean
ccl_command_use (CCLCommand *self, GType type, gconstpointer objects, guint n_objects, GError **err)
{
  CCLMemory *const *memory = objects;

  self->has_event |= !g_atomic_int_get (&self->queue->never_waits);
  for (guint i = 0; i < n_objects; i++)
    {
      g_return_val_if_fail (G_TYPE_CHECK_INSTANCE_TYPE (memory[i], type), FALSE);
      g_return_val_if_fail (ccl_handle (memory[i]) != NULL, FALSE);

      if (!ccl_usage_add (memory[i]->usage, self->queue, err))
        return FALSE;
    }
  return TRUE;
}

cl_int
ccl_command_confirm (CCLCommand *self, cl_int status)
{
  if (status != CL_SUCCESS || !self->blocks || !self->has_event
      || g_atomic_int_get (&self->queue->never_waits))
    return status;

  gboolean failed = ccl_get_event_state (self->handle) < CL_COMPLETE;

  for (cl_uint i = 0; i < self->n_wait && !failed; i++)
    failed = ccl_get_event_state (self->wait_events[i]) < CL_COMPLETE;
  if (!failed)
    return CL_SUCCESS;

  clReleaseEvent (self->handle);
  return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

static void
trace (const CCLCommand *self, CCLEvent *event, const CCLTraceLaunch *launch)
{
  if (self->blocks)
    {
      const char *type = ccl_command_type_name (ccl_event_get_command_type (event, NULL));

      ccl_trace_add_wait (self->began, type != NULL ? type : "a transfer");
    }
  ccl_trace_add_command (self->queue, event, self->began, self->name, self->n_bytes, launch);
}

void
ccl_command_hand_out_event (CCLCommand *self, const CCLTraceLaunch *launch)
{
  g_autoptr (CCLEvent) event = ccl_wrapper_new_unregistered (CCL_TYPE_EVENT, self->handle);

  if (self->began != 0)
    trace (self, event, launch);

  /* The events of cf4ocl's calls have no name until the program gives one. */
  if (self->queue_keeps_event)
    self->event = event;
  else
    event->name = g_strdup (self->name);
  if (self->event_out != NULL)
    *self->event_out = g_object_ref (event);
  if (self->queue_keeps_event || ccl_queue_has_flag (self->queue, CCL_QUEUE_PROFILES))
    ccl_queue_keep_event (self->queue, g_steal_pointer (&event));
}

/* NVIDIA's status for an access to memory that is not there. */
#define ILLEGAL_ACCESS_NV (-9999)

static gboolean
follows_faulty_kernel (cl_int status)
{
  return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_COMMAND_QUEUE
         || status == ILLEGAL_ACCESS_NV;
}

void
ccl_blame_kernel (cl_int status, const cl_event *events, cl_uint n_events, GError **err)
{
  if (err == NULL || !g_error_matches (*err, CCL_OCL_ERROR, status)
      || strstr ((*err)->message, "CCL_DEBUG") != NULL)
    return;

  cl_int cause = status;

  for (cl_uint i = 0; i < n_events && status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                      && !follows_faulty_kernel (cause);
       i++)
    clGetEventInfo (events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof cause, &cause, NULL);
  if (follows_faulty_kernel (cause))
    ccl_error_append (err, _ ("The likely cause is an earlier kernel that read or wrote outside "
                              "its memory. Run with CCL_DEBUG=sync to find it."));
}
