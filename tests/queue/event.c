/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Events and wait lists. */

#include "ccl-test-objects.h"

#include "queue/ccl-event-private.h"

static void
test_wait_list (Fixture *f)
{
  CCLEventWaitList wait = NULL;
  CCLEvent *a = ccl_enqueue_marker (f->queue, NULL, &f->err);
  CCLEvent *b = ccl_enqueue_marker (f->queue, NULL, &f->err);
  const cl_event handles[] = { ccl_event_unwrap (a), ccl_event_unwrap (b), ccl_event_unwrap (b),
                               ccl_event_unwrap (a) };

  g_assert_cmpuint (ccl_event_wait_list_get_num_events (NULL), ==, 0);
  g_assert_cmpuint (ccl_event_wait_list_get_num_events (&wait), ==, 0);
  g_assert_null (ccl_event_wait_list_get_clevents (NULL));
  g_assert_null (ccl_event_wait_list_get_clevents (&wait));

  assert_same (ccl_event_wait_list_add (&wait, a, b, NULL), &wait);
  assert_same (ccl_event_wait_list_add_v (&wait, (CCLEvent *[]){ b, a, NULL }), &wait);
  assert_count (a, 1);
  g_assert_cmpmem (ccl_event_wait_list_get_clevents (&wait),
                   ccl_event_wait_list_get_num_events (&wait) * sizeof (cl_event), handles,
                   sizeof handles);
  g_assert_cmpint (clWaitForEvents (4, ccl_event_wait_list_get_clevents (&wait)), ==, CL_SUCCESS);

  ccl_event_wait_list_clear (&wait);
  g_assert_null (wait);
  ccl_event_wait_list_clear (&wait);
  g_assert_cmpuint (ccl_event_wait (ccl_ewl (&wait, a, NULL), &f->err), ==, CL_TRUE);
  g_assert_null (wait);
}

static void
test_empty_wait (Fixture *f)
{
  CCLEventWaitList wait = NULL;

  g_assert_false (ccl_event_wait (NULL, &f->err));
  assert_verdict (&f->err, CL_INVALID_VALUE);

  /* What a failed enqueue gives may be added. */
  g_assert_false (ccl_event_wait (ccl_ewl (&wait, NULL), &f->err));
  assert_verdict (&f->err, CL_INVALID_VALUE);
}

static void
test_list_consumed_on_failure (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1);
  CCLEventWaitList wait = NULL;

  ccl_ewl (&wait, ccl_enqueue_marker (f->queue, NULL, &f->err), NULL);
  g_assert_null (ccl_buffer_enqueue_read (buffer, f->queue, CL_TRUE, 0, 4, NULL, &wait, &f->err));
  assert_verdict (&f->err, CL_INVALID_VALUE);
  g_assert_null (wait);
  g_assert_cmpuint (count_held_events (f->queue), ==, 1);
}

static void
test_list_outlives_events (Fixture *f)
{
  CCLEventWaitList wait = NULL;
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1);
  cl_command_type type = 0;

  ccl_ewl (&wait, ccl_buffer_enqueue_write (buffer, f->queue, CL_TRUE, 0, 4, &type, NULL, &f->err),
           NULL);
  ccl_queue_finish (f->queue, &f->err);
  ccl_queue_gc (f->queue);
  for (int i = 0; i < 10; i++)
    ccl_enqueue_marker (f->queue, NULL, &f->err);

  clGetEventInfo (ccl_event_wait_list_get_clevents (&wait)[0], CL_EVENT_COMMAND_TYPE, sizeof type,
                  &type, NULL);
  g_assert_cmphex (type, ==, CL_COMMAND_WRITE_BUFFER);
  g_assert_true (ccl_event_wait (&wait, &f->err));
}

static void
test_user_event (Fixture *f)
{
  g_autoptr (CCLEvent) event = ccl_user_event_new (f->ctx, &f->err);

  assert_count (event, 1);
  assert_named (event, "USER");
  g_assert_cmpuint (ccl_user_event_set_status (event, CL_COMPLETE, &f->err), ==, CL_TRUE);

  /* NVIDIA does not mind a second time. */
  if (test_driver_is (f, "NVIDIA"))
    return;
  g_assert_false (ccl_user_event_set_status (event, CL_COMPLETE, &f->err));
  assert_verdict (&f->err, CL_INVALID_OPERATION);
}

static void
test_user_event_after_error (Fixture *f)
{
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1);
  CCLEventWaitList wait = NULL;
  cl_int got = 0;

  ccl_buffer_enqueue_read (buffer, f->queue, CL_FALSE, 0, sizeof got, &got,
                           ccl_ewl (&wait, gate, NULL), &f->err);
  g_set_error_literal (&f->err, CCL_ERROR, CCL_ERROR_OTHER, "first");
  g_assert_false (ccl_user_event_set_status (NULL, CL_COMPLETE, &f->err));
  g_assert_false (ccl_user_event_set_status (gate, CL_COMPLETE, &f->err));
  g_assert_false (ccl_queue_finish (f->queue, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_OTHER, "first");
  g_assert_cmpint (got, ==, 1);
}

/* Nothing here flushes the first queue, or waits on it, until the end. */
static void
test_wait_on_other_queue (Fixture *f)
{
  g_autoptr (CCLQueue) other = ccl_queue_new (f->ctx, NULL, 0, &f->err);
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1);
  g_autoptr (CCLBuffer) large = ccl_buffer_new (f->ctx, 0, 8 << 20, NULL, &f->err);
  CCLEventWaitList wait = NULL;
  cl_int sent = 7, got = 0;

  CCLEvent *written =
      ccl_buffer_enqueue_write (buffer, f->queue, CL_FALSE, 0, sizeof sent, &sent, NULL, &f->err);
  CCLEvent *later =
      ccl_buffer_enqueue_fill (large, f->queue, &sent, sizeof sent, 0, 8 << 20, NULL, &f->err);

  ccl_buffer_enqueue_read (buffer, other, CL_TRUE, 0, sizeof got, &got,
                           ccl_ewl (&wait, written, NULL), &f->err);
  g_assert_cmpint (got, ==, 7);

  /* Rusticl 22 would not wait for what has been flushed. */
  ccl_queue_finish (f->queue, &f->err);
  g_assert_cmpint (
      ccl_event_get_info_scalar (later, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, &f->err), ==,
      CL_COMPLETE);
}

static void CL_CALLBACK
on_complete (cl_event handle, cl_int status, void *calls)
{
  g_assert_cmpint (status, ==, CL_COMPLETE);
  g_async_queue_push (calls, handle);
}

static void
test_callback_outlives_wrapper (Fixture *f)
{
  g_autoptr (GAsyncQueue) calls = g_async_queue_new ();
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  CCLEventWaitList wait = NULL;
  CCLEvent *event = ccl_enqueue_marker (f->queue, ccl_ewl (&wait, gate, NULL), &f->err);
  cl_event handle = ccl_event_unwrap (event);

  g_assert_true (ccl_event_set_callback (event, CL_COMPLETE, on_complete, calls, &f->err));
  g_assert_false (ccl_event_set_callback (event, CL_COMPLETE, NULL, NULL, &f->err));
  assert_verdict (&f->err, CL_INVALID_VALUE);
  ccl_queue_gc (f->queue);
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  ccl_queue_finish (f->queue, &f->err);
  assert_same (g_async_queue_pop (calls), handle);
}

static void
test_names (Fixture *f)
{
  CCLEvent *event = ccl_enqueue_marker (f->queue, NULL, &f->err);
  char name[] = "first";

  g_assert_null (ccl_event_get_name (event));
  assert_named (event, "MARKER");
  ccl_event_set_name (event, name);
  name[0] = 'F';
  g_assert_cmpstr (ccl_event_get_name (event), ==, "first");
  assert_named (event, "first");
  ccl_event_set_name (event, ccl_event_get_name (event) + 1);
  assert_named (event, "irst");
  ccl_event_set_name (event, NULL);
  assert_named (event, "MARKER");
}

/* No driver makes all of these. */
static void
test_command_names (void)
{
  for (cl_command_type type = CL_COMMAND_NDRANGE_KERNEL; type <= CL_COMMAND_SVM_MIGRATE_MEM; type++)
    g_assert_nonnull (ccl_command_type_name (type));
#define CHECK(name) g_assert_cmpstr (ccl_command_type_name (CL_COMMAND_##name), ==, #name)
  CHECK (TASK);
  CHECK (SVM_MIGRATE_MEM);
  CHECK (GL_FENCE_SYNC_OBJECT_KHR);
  CHECK (EGL_FENCE_SYNC_OBJECT_KHR);
  CHECK (ACQUIRE_EGL_OBJECTS_KHR);
  CHECK (RELEASE_EGL_OBJECTS_KHR);
  CHECK (ACQUIRE_D3D10_OBJECTS_KHR);
  CHECK (RELEASE_D3D10_OBJECTS_KHR);
  CHECK (ACQUIRE_D3D11_OBJECTS_KHR);
  CHECK (RELEASE_D3D11_OBJECTS_KHR);
  CHECK (ACQUIRE_DX9_MEDIA_SURFACES_KHR);
  CHECK (RELEASE_DX9_MEDIA_SURFACES_KHR);
  g_assert_null (ccl_command_type_name (0));
}

/* PoCL 3 would hang, and Oclgrind and Intel's runtime would return with nothing read. */
static void
test_wait_on_failed_event (Fixture *f)
{
  int value = 7;
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (f->ctx, &value, sizeof value, &f->err);
  g_autoptr (CCLEvent) failed = ccl_user_event_new (f->ctx, &f->err);
  CCLEventWaitList wait = NULL;

  g_assert_true (ccl_user_event_set_status (failed, -5, &f->err));
  for (cl_bool blocking = CL_FALSE; blocking <= CL_TRUE; blocking++)
    {
      g_assert_null (ccl_buffer_enqueue_read (buffer, f->queue, blocking, 0, sizeof value, &value,
                                              ccl_ewl (&wait, failed, NULL), &f->err));
      assert_fails (&f->err, CCL_OCL_ERROR, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                    "status -5");
    }

  value = 0;
  g_assert_true (ccl_buffer_read (buffer, f->queue, &value, sizeof value, &f->err));
  g_assert_cmpint (value, ==, 7);
}

static void
count_completed (GObject *event, GAsyncResult *result, gpointer count)
{
  g_assert_true (ccl_event_wait_finish (CCL_EVENT (event), result, NULL));
  ++*(guint *) count;
}

/* Oclgrind crashes if two threads flush one queue. */
static void
test_many_async_waits (Fixture *f)
{
  int value = 7, copies[30] = { 0 };
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (f->ctx, &value, sizeof value, &f->err);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  CCLEventWaitList wait = NULL;
  guint count = 0;

  ccl_enqueue_barrier (f->queue, ccl_ewl (&wait, gate, NULL), &f->err);
  for (gsize i = 0; i < G_N_ELEMENTS (copies); i++)
    ccl_event_wait_async (ccl_buffer_enqueue_read (buffer, f->queue, CL_FALSE, 0, sizeof value,
                                                   &copies[i], NULL, &f->err),
                          NULL, count_completed, &count);

  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_usleep (50 * G_TIME_SPAN_MILLISECOND);
  g_assert_true (ccl_user_event_set_status (gate, CL_COMPLETE, &f->err));
  while (count < G_N_ELEMENTS (copies))
    g_main_context_iteration (NULL, TRUE);

  for (gsize i = 0; i < G_N_ELEMENTS (copies); i++)
    g_assert_cmpint (copies[i], ==, 7);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/event/wait-list", test_wait_list);
  test_add ("/event/empty-wait", test_empty_wait);
  test_add ("/event/list-consumed-on-failure", test_list_consumed_on_failure);
  test_add ("/event/list-outlives-events", test_list_outlives_events);
  test_add ("/event/user-event", test_user_event);
  test_add ("/event/callback-outlives-wrapper", test_callback_outlives_wrapper);
  test_add ("/event/user-event-after-error", test_user_event_after_error);
  test_add ("/event/wait-on-other-queue", test_wait_on_other_queue);
  test_add ("/event/wait-on-failed-event", test_wait_on_failed_event);
  test_add ("/event/many-async-waits", test_many_async_waits);
  test_add ("/event/names", test_names);
  test_add_bare ("/event/command-names", test_command_names);
  return g_test_run ();
}
