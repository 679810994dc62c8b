/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test-objects.h"

#define ROUNDS 200

typedef struct
{
  Fixture *f;
  CCLContext *ctx;
  CCLProgram *program;
  CCLBuffer *buffer;
  int next;
} Shared;

static gboolean
skip_if_unsafe (Fixture *f)
{
  return test_skip_unless (!test_driver_is (f, "Oclgrind"), "a thread-safe runtime");
}

static CCLProgram *
build (Fixture *f)
{
  return test_build (f, "kernel void add (global int *x, int i, int n) { atomic_add (x + i, n); }",
                     NULL);
}

static gpointer
wrap_and_drop (gpointer handle)
{
  for (int i = 0; i < 20000; i++)
    {
      g_autoptr (CCLPlatform) first = ccl_platform_new_wrap (handle);
      g_autoptr (CCLPlatform) second = ccl_platform_new_wrap (handle);

      assert_same (first, second);
      assert_same (ccl_platform_unwrap (first), handle);
    }
  return NULL;
}

static void
test_last_reference (void)
{
  cl_platform_id handle;
  gpointer results[N_RACERS];

  g_assert_cmpint (clGetPlatformIDs (1, &handle, NULL), ==, CL_SUCCESS);
  run_race (wrap_and_drop, handle, results);
}

static gpointer
look_up (gpointer data)
{
  Shared *s = data;
  CCLPlatform *platform = ccl_context_get_platform (s->ctx, NULL);

  assert_same (ccl_platform_get_device (platform, 0, NULL),
               ccl_context_get_device (s->ctx, 0, NULL));
  g_assert_cmpuint (ccl_context_get_info_scalar (s->ctx, CL_CONTEXT_NUM_DEVICES, cl_uint, NULL), ==,
                    1);
  return (gpointer) ccl_context_get_all_devices (s->ctx, NULL);
}

static void
test_first_lookups (void)
{
  for (int round = 0; round < 30; round++)
    {
      g_autoptr (CCLContext) ctx = ccl_context_new_from_device_index (&(cl_uint){ 0 }, NULL);
      gpointer results[N_RACERS];

      run_race (look_up, &(Shared){ .ctx = ctx }, results);
      for (int i = 0; i < N_RACERS; i++)
        assert_same (results[i], ccl_context_get_all_devices (ctx, NULL));
      assert_count (ccl_context_get_platform (ctx, NULL), 1);
      assert_count (ccl_context_get_device (ctx, 0, NULL), 2);
    }
}

static gpointer
get_kernel (gpointer program)
{
  return ccl_program_get_kernel (program, "add", NULL);
}

static void
test_first_kernel (Fixture *f)
{
  if (skip_if_unsafe (f))
    return;

  for (int round = 0; round < 4; round++)
    {
      g_autoptr (CCLProgram) program = build (f);
      gpointer results[N_RACERS];

      run_race (get_kernel, program, results);
      for (int i = 0; i < N_RACERS; i++)
        assert_same (results[i], get_kernel (program));
      assert_count (results[0], 1);
    }
}

static gpointer
launch (gpointer data)
{
  Shared *s = data;
  cl_int i = g_atomic_int_add (&s->next, 1), n = i + 1;
  GError *err = NULL;
  CCLEvent *event = NULL;

  for (int round = 0; round < ROUNDS; round++)
    event = ccl_program_enqueue_kernel (s->program, "add", s->f->queue, 1, NULL, &(size_t){ 1 },
                                        NULL, NULL, &err, s->buffer, ccl_arg_priv (i, cl_int),
                                        ccl_arg_priv (n, cl_int), NULL);
  g_assert_no_error (err);
  return event;
}

/* Each launch keeps its own arguments, on a kernel and a queue that all threads share. */
static void
test_shared_launches (Fixture *f)
{
  if (skip_if_unsafe (f))
    return;

  g_autoptr (CCLProgram) program = build (f);
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 0, 0, 0, 0);
  CCLEventWaitList wait = NULL;
  gpointer events[N_RACERS + 1] = { NULL };

  run_race (launch, &(Shared){ .f = f, .program = program, .buffer = buffer }, events);
  g_assert_cmpuint (count_held_events (f->queue), ==, (guint64) N_RACERS * ROUNDS);
  ccl_queue_flush (f->queue, &f->err);
  g_assert_true (ccl_event_wait (ccl_event_wait_list_add_v (&wait, (CCLEvent **) events), &f->err));
  assert_holds (f, buffer, ROUNDS, 2 * ROUNDS, 3 * ROUNDS, 4 * ROUNDS);
}

static gpointer
enqueue_and_collect (gpointer queue)
{
  for (int round = 0; round < ROUNDS; round++)
    {
      g_assert_nonnull (ccl_enqueue_marker (queue, NULL, NULL));
      if (round % 10 == 9)
        ccl_queue_gc (queue);
    }
  return NULL;
}

static void
test_collect_while_enqueueing (Fixture *f)
{
  gpointer results[N_RACERS];

  if (skip_if_unsafe (f))
    return;
  run_race (enqueue_and_collect, f->queue, results);
  g_assert_cmpuint (count_held_events (f->queue), ==, 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/threads/last-reference", test_last_reference);
  test_add_bare ("/threads/first-lookups", test_first_lookups);
  test_add ("/threads/first-kernel", test_first_kernel);
  test_add ("/threads/shared-launches", test_shared_launches);
  test_add ("/threads/collect-while-enqueueing", test_collect_while_enqueueing);
  return g_test_run ();
}
