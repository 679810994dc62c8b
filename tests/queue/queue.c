/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test-objects.h"

#define PROPERTIES(queue)                                                                          \
  ccl_queue_get_info_scalar (queue, CL_QUEUE_PROPERTIES, cl_command_queue_properties, NULL)
#define STATUS(event)                                                                              \
  ccl_event_get_info_scalar (event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, NULL)

static void
test_properties (Fixture *f)
{
  const cl_queue_properties props[] = { CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0 };
  g_autoptr (CCLQueue) plain = ccl_queue_new_full (f->ctx, NULL, NULL, &f->err);
  g_autoptr (CCLQueue) listed = ccl_queue_new_full (f->ctx, f->device, props, &f->err);
  g_autoptr (CCLQueue) bits = ccl_queue_new (f->ctx, NULL, CL_QUEUE_PROFILING_ENABLE, &f->err);

  g_assert_no_error (f->err);
  assert_same (ccl_queue_get_device (plain, &f->err), f->device);
  g_assert_cmpuint (PROPERTIES (f->queue), ==, 0);
  g_assert_cmpuint (PROPERTIES (plain), ==, 0);
  g_assert_cmpuint (PROPERTIES (listed), ==, CL_QUEUE_PROFILING_ENABLE);
  g_assert_cmpuint (PROPERTIES (bits), ==, CL_QUEUE_PROFILING_ENABLE);
  g_assert_cmpuint (ccl_queue_flush (plain, &f->err), ==, CL_TRUE);
  g_assert_cmpuint (ccl_queue_finish (plain, &f->err), ==, CL_TRUE);
}

static void
test_holds_events (Fixture *f)
{
  g_autoptr (GHashTable) events = g_hash_table_new (NULL, NULL);

  g_assert_cmpuint (count_held_events (f->queue), ==, 0);
  for (int i = 0; i < 5; i++)
    g_assert_true (g_hash_table_add (events, ccl_enqueue_marker (f->queue, NULL, &f->err)));
  ccl_queue_finish (f->queue, &f->err);

  ccl_queue_iter_event_init (f->queue);

  g_autoptr (CCLEvent) kept = g_object_ref (ccl_queue_iter_event_next (f->queue));

  ccl_queue_iter_event_init (f->queue);
  for (CCLEvent *event; (event = ccl_queue_iter_event_next (f->queue)) != NULL;)
    {
      assert_count (event, event == kept ? 2 : 1);
      g_assert_true (g_hash_table_remove (events, event));
    }
  g_assert_cmpuint (g_hash_table_size (events), ==, 0);
  g_assert_null (ccl_queue_iter_event_next (f->queue));

  ccl_queue_gc (f->queue);
  g_assert_cmpuint (count_held_events (f->queue), ==, 0);
  g_assert_true (ccl_enqueue_barrier (f->queue, NULL, &f->err) != kept);
  assert_count (kept, 1);
  assert_named (kept, "MARKER");
}

/* Nothing that was done to an event may show in a later one. */
static void
test_events_start_fresh (Fixture *f)
{
  CCLEvent *named = ccl_enqueue_marker (f->queue, NULL, &f->err);
  CCLEvent *asked = ccl_enqueue_marker (f->queue, NULL, &f->err);
  CCLEvent *tagged = ccl_enqueue_marker (f->queue, NULL, &f->err);
  gpointer watched = ccl_enqueue_marker (f->queue, NULL, &f->err);

  assert_named (ccl_enqueue_marker (f->queue, NULL, &f->err), "MARKER");
  ccl_event_set_name (named, "old");
  ccl_event_get_info (asked, CL_EVENT_COMMAND_TYPE, &f->err);
  g_object_set_data (G_OBJECT (tagged), "tag", f);
  g_object_add_weak_pointer (watched, &watched);
  ccl_queue_finish (f->queue, &f->err);
  ccl_queue_gc (f->queue);
  g_assert_null (watched);

  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1);

  for (int i = 0; i < 5; i++)
    {
      CCLEvent *event =
          ccl_buffer_enqueue_write (buffer, f->queue, CL_TRUE, 0, sizeof i, &i, NULL, &f->err);
      g_autoptr (CCLEvent) again = ccl_event_new_wrap (ccl_event_unwrap (event));

      assert_same (again, event);
      assert_named (event, "WRITE_BUFFER");
      g_assert_null (g_object_get_data (G_OBJECT (event), "tag"));
      g_assert_cmpuint (ccl_event_get_info_scalar (event, CL_EVENT_COMMAND_TYPE, cl_uint, &f->err),
                        ==, CL_COMMAND_WRITE_BUFFER);
    }
}

static void
test_produce_event (Fixture *f)
{
  cl_event raw = NULL;
  g_autoptr (CCLEvent) own = ccl_user_event_new (f->ctx, &f->err);

  clEnqueueMarkerWithWaitList (ccl_queue_unwrap (f->queue), 0, NULL, &raw);

  CCLEvent *event = ccl_queue_produce_event (f->queue, raw);

  assert_same (ccl_event_unwrap (event), raw);
  assert_same (ccl_queue_produce_event (f->queue, raw), event);
  assert_count (event, 1);
  assert_same (ccl_queue_produce_event (f->queue, ccl_event_unwrap (own)), own);
  assert_same (ccl_queue_produce_event (f->queue, ccl_event_unwrap (own)), own);
  assert_count (own, 2);
  g_assert_cmpuint (count_held_events (f->queue), ==, 2);
  ccl_user_event_set_status (own, CL_COMPLETE, &f->err);
  ccl_queue_finish (f->queue, &f->err);
  ccl_queue_gc (f->queue);
  assert_count (own, 1);
}

static void
test_event_limit (Fixture *f)
{
  CCLEvent *latest[4] = { NULL };
  const guint limit = G_N_ELEMENTS (latest);

  ccl_queue_set_event_limit (f->queue, limit);
  for (guint i = 0; i < 50; i++)
    {
      guint found = 0;

      latest[i % limit] = ccl_enqueue_marker (f->queue, NULL, &f->err);
      g_assert_cmpuint (count_held_events (f->queue), <=, 2ULL * limit);
      ccl_queue_iter_event_init (f->queue);
      for (CCLEvent *event; (event = ccl_queue_iter_event_next (f->queue)) != NULL;)
        for (guint j = 0; j < limit; j++)
          found += event == latest[j];
      g_assert_cmpuint (found, ==, MIN (i + 1, limit));
    }

  ccl_queue_gc (f->queue);
  ccl_queue_set_event_limit (f->queue, 0);
  for (guint i = 0; i < 50; i++)
    ccl_enqueue_marker (f->queue, NULL, &f->err);
  g_assert_cmpuint (count_held_events (f->queue), ==, 50);
}

static void
check_ordering (Fixture *f, CCLEvent *(*enqueue) (CCLQueue *, CCLEventWaitList *, GError **),
                cl_command_type type)
{
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  CCLEventWaitList wait = NULL;
  CCLEvent *listed = enqueue (f->queue, ccl_ewl (&wait, gate, NULL), &f->err);
  CCLEvent *unlisted = enqueue (f->queue, &wait, &f->err);

  g_assert_no_error (f->err);
  g_assert_null (wait);
  g_assert_cmpint (STATUS (listed), >, CL_COMPLETE);
  g_assert_cmpint (STATUS (unlisted), >, CL_COMPLETE);
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  g_assert_true (ccl_event_wait (ccl_ewl (&wait, unlisted, NULL), &f->err));
  g_assert_cmpint (STATUS (listed), ==, CL_COMPLETE);
  g_assert_cmpuint (ccl_event_get_command_type (unlisted, &f->err), ==, type);

  /* NVIDIA has a type of its own for one with a list. */
  if (!test_driver_is (f, "NVIDIA"))
    g_assert_cmpuint (ccl_event_get_command_type (listed, &f->err), ==, type);
  g_test_message ("With a list, the type is 0x%X", ccl_event_get_command_type (listed, NULL));
  g_assert_cmpstr (ccl_event_get_final_name (listed), !=, "UNKNOWN");
}

static void
test_marker (Fixture *f)
{
  check_ordering (f, ccl_enqueue_marker, CL_COMMAND_MARKER);
}

static void
test_barrier (Fixture *f)
{
  check_ordering (f, ccl_enqueue_barrier, CL_COMMAND_BARRIER);
}

static gpointer
fail_gate_soon (gpointer gate)
{
  g_usleep (100 * G_TIME_SPAN_MILLISECOND);
  g_assert_true (ccl_user_event_set_status (gate, -77, NULL));
  return NULL;
}

/* Drivers return success from a blocking read that they have dropped. This is not among the tests
 * for ThreadSanitizer, as PoCL 3.1 takes two locks of its own in both orders here. */
static void
test_failure_during_read (Fixture *f)
{
  for (int is_direct = 0; is_direct < 2; is_direct++)
    {
      g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, 0, &f->err);
      g_autoptr (CCLBuffer) buffer =
          ccl_buffer_new_copy (f->ctx, &(int){ 42 }, sizeof (int), &f->err);
      g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
      CCLEventWaitList wait = NULL;
      int x = 0;

      if (!is_direct)
        ccl_enqueue_marker (queue, ccl_ewl (&wait, gate, NULL), &f->err);
      g_assert_no_error (f->err);

      GThread *thread = g_thread_new (NULL, fail_gate_soon, gate);

      if (is_direct)
        ccl_buffer_enqueue_read (buffer, queue, CL_TRUE, 0, sizeof x, &x,
                                 ccl_ewl (&wait, gate, NULL), &f->err);
      else
        ccl_buffer_read (buffer, queue, &x, sizeof x, &f->err);
      g_thread_join (thread);

      /* NVIDIA and Rusticl 25 give the event's own status. */
      int code = g_error_matches (f->err, CCL_OCL_ERROR, -77)
                         && (test_driver_is (f, "NVIDIA") || test_driver_is (f, "rusticl"))
                     ? -77
                     : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

      /* A driver may go on with the commands after one that failed. */
      if (is_direct || x != 42)
        assert_fails (&f->err, CCL_OCL_ERROR, code, "Cannot");
      g_assert_no_error (f->err);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/queue/properties", test_properties);
  test_add ("/queue/holds-events", test_holds_events);
  test_add ("/queue/events-start-fresh", test_events_start_fresh);
  test_add ("/queue/produce-event", test_produce_event);
  test_add ("/queue/event-limit", test_event_limit);
  test_add ("/queue/marker", test_marker);
  test_add ("/queue/barrier", test_barrier);
  test_add ("/queue/failure-during-read", test_failure_during_read);
  return g_test_run ();
}
