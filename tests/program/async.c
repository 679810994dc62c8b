/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Building and waiting from a main loop. */

#include "ccl-test.h"

static const char source[] = "kernel void set (global int *x, int n) { *x = n; }";

static void
store (GObject *object G_GNUC_UNUSED, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static GAsyncResult *
await (GAsyncResult **slot)
{
  g_assert_null (*slot);
  while (*slot == NULL)
    g_main_context_iteration (NULL, TRUE);
  return *slot;
}

/* A worker thread lets go of its task a moment after the callback. */
static void
finish_with (GAsyncResult **slot)
{
  gpointer task = *slot;

  while (g_atomic_int_get (&G_OBJECT (task)->ref_count) > 1)
    {
      g_main_context_iteration (NULL, FALSE);
      g_thread_yield ();
    }
  g_clear_object (slot);
}

static void
test_build_async (Fixture *f)
{
  g_autoptr (CCLProgram) good = ccl_program_new_from_source (f->ctx, source, &f->err);
  g_autoptr (CCLProgram) bad =
      ccl_program_new_from_source (f->ctx, "kernel void k (void) { oops; }", &f->err);
  GAsyncResult *result = NULL;

  ccl_program_build_async (good, "-cl-kernel-arg-info", NULL, store, &result);
  g_assert_true (ccl_program_build_finish (good, await (&result), &f->err));
  g_assert_nonnull (ccl_program_get_kernel (good, "set", &f->err));
  finish_with (&result);

  ccl_program_build_async (bad, NULL, NULL, store, &result);
  g_assert_false (ccl_program_build_finish (bad, await (&result), &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "<source>:1:24", "oops");
  finish_with (&result);
}

static void
test_load_async (Fixture *f)
{
  const char *path = test_write ("k.cl", source);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);
  GAsyncResult *result = NULL;

  ccl_program_load_async (f->ctx, path, NULL, cancellable, store, &result);
  g_autoptr (CCLProgram) program = ccl_program_load_finish (await (&result), &f->err);
  g_assert_nonnull (ccl_program_get_kernel (program, "set", &f->err));
  finish_with (&result);

  ccl_loader_add_file (loader, path);
  ccl_loader_load_async (loader, cancellable, store, &result);
  g_cancellable_cancel (cancellable);
  g_assert_null (ccl_loader_load_finish (loader, await (&result), &f->err));
  assert_fails (&f->err, G_IO_ERROR, G_IO_ERROR_CANCELLED, "");
  finish_with (&result);
}

static void
test_wait_command (Fixture *f)
{
  g_autoptr (CCLKernel) set = ccl_kernel_new_from_source (f->ctx, source, "set", &f->err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, 0, sizeof (int), NULL, &f->err);
  GAsyncResult *result = NULL;
  int x = 0;

  ccl_launch (set, f->queue, CCL_RANGE (1), &f->err, buffer, 42);
  CCLEvent *read =
      ccl_buffer_enqueue_read (buffer, f->queue, CL_FALSE, 0, sizeof x, &x, NULL, &f->err);

  /* The second time, it has already completed. */
  for (int i = 0; i < 2; i++)
    {
      ccl_event_wait_async (read, NULL, store, &result);
      g_assert_true (ccl_event_wait_finish (read, await (&result), &f->err));
      g_assert_cmpint (x, ==, 42);
      finish_with (&result);
    }
}

static gboolean
open_gate (gpointer gate)
{
  g_assert_true (ccl_user_event_set_status (gate, CL_COMPLETE, NULL));
  return G_SOURCE_REMOVE;
}

static void
test_wait_user_event (Fixture *f)
{
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  g_autoptr (CCLEvent) failed = ccl_user_event_new (f->ctx, &f->err);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  GAsyncResult *result = NULL;

  ccl_event_wait_async (gate, cancellable, store, &result);
  g_cancellable_cancel (cancellable);
  g_assert_false (ccl_event_wait_finish (gate, await (&result), &f->err));
  assert_fails (&f->err, G_IO_ERROR, G_IO_ERROR_CANCELLED, "");
  finish_with (&result);
  g_assert_cmpint (ccl_wrapper_ref_count (CCL_WRAPPER (gate)), ==, 1);

  /* Only a loop that is still running can end this wait. */
  ccl_event_wait_async (gate, NULL, store, &result);
  g_timeout_add (50, open_gate, gate);
  g_assert_true (ccl_event_wait_finish (gate, await (&result), &f->err));
  finish_with (&result);

  ccl_user_event_set_status (failed, CL_OUT_OF_RESOURCES, &f->err);
  ccl_event_wait_async (failed, NULL, store, &result);
  g_assert_false (ccl_event_wait_finish (failed, await (&result), &f->err));
  g_assert_cmpuint (f->err->domain, ==, CCL_OCL_ERROR);
  g_clear_error (&f->err);
  finish_with (&result);
}

static gboolean
fail_gate (gpointer gate)
{
  g_assert_true (ccl_user_event_set_status (gate, -77, NULL));
  return G_SOURCE_REMOVE;
}

/* PoCL 3 calls no callback then, and PoCL 7 tells it that all went well. */
static void
test_wait_later_failure (Fixture *f)
{
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, 0, &f->err);
  CCLEventWaitList wait = NULL;
  CCLEvent *events[] = { gate, ccl_enqueue_marker (queue, ccl_ewl (&wait, gate, NULL), &f->err) };
  GAsyncResult *results[2] = { NULL };

  for (int i = 0; i < 2; i++)
    ccl_event_wait_async (events[i], NULL, store, &results[i]);
  g_assert_true (results[0] == NULL && results[1] == NULL);
  g_timeout_add (100, fail_gate, gate);
  while (results[0] == NULL || results[1] == NULL)
    g_main_context_iteration (NULL, TRUE);

  for (int i = 0; i < 2; i++)
    {
      g_assert_false (ccl_event_wait_finish (events[i], results[i], &f->err));
      g_assert_cmpuint (f->err->domain, ==, CCL_OCL_ERROR);
      g_assert_cmpint (f->err->code, <, 0);
      g_clear_error (&f->err);
      finish_with (&results[i]);
    }
}

/* Oclgrind aborts if two threads run its commands. */
static void
test_wait_then_read (Fixture *f)
{
  g_autoptr (CCLKernel) set = ccl_kernel_new_from_source (
      f->ctx, "kernel void set (global int *x, int n) { x[get_global_id (0)] = n; }", "set",
      &f->err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, 0, 4096 * sizeof (int), NULL, &f->err);

  for (int i = 0; i < 30; i++)
    {
      g_autoptr (CCLEvent) event = NULL;
      GAsyncResult *result = NULL;
      int x = -1;

      ccl_launch_full (set, f->queue, CCL_RANGE (4096), NULL, &event, &f->err, buffer, i);
      ccl_event_wait_async (event, NULL, store, &result);
      g_main_context_iteration (NULL, FALSE);
      g_usleep (200);
      ccl_buffer_read (buffer, f->queue, &x, sizeof x, &f->err);
      g_assert_cmpint (x, ==, i);
      g_assert_true (
          ccl_event_wait_finish (event, result != NULL ? result : await (&result), &f->err));
      finish_with (&result);
    }
}

/* A queue that waits for a user event must not hold up the wait for another queue. */
static void
test_wait_beside_gate (Fixture *f)
{
  g_autoptr (CCLQueue) gated = ccl_queue_new (f->ctx, NULL, 0, &f->err);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  CCLEventWaitList wait = NULL;
  CCLEvent *late = ccl_enqueue_marker (gated, ccl_ewl (&wait, gate, NULL), &f->err);
  CCLEvent *early = ccl_enqueue_marker (f->queue, NULL, &f->err);
  GAsyncResult *late_result = NULL, *early_result = NULL;

  ccl_event_wait_async (late, NULL, store, &late_result);
  ccl_event_wait_async (early, NULL, store, &early_result);
  g_assert_true (ccl_event_wait_finish (early, await (&early_result), &f->err));
  finish_with (&early_result);
  open_gate (gate);
  g_assert_true (ccl_event_wait_finish (late, await (&late_result), &f->err));
  finish_with (&late_result);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/async/build", test_build_async);
  test_add ("/async/load", test_load_async);
  test_add ("/async/wait-command", test_wait_command);
  test_add ("/async/wait-user-event", test_wait_user_event);
  test_add ("/async/wait-later-failure", test_wait_later_failure);
  test_add ("/async/wait-beside-gate", test_wait_beside_gate);
  test_add ("/async/wait-then-read", test_wait_then_read);
  return g_test_run ();
}
