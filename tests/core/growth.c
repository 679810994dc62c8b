/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Loops that must leave the heap as they found it. */

#include <malloc.h>

#include "ccl-test-objects.h"

#define ROUNDS 10000

/* The bytes that one step adds to the heap. */
static gssize
measure (void (*step) (Fixture *f, gpointer data), Fixture *f, gpointer data)
{
  gssize used[2];

  for (int pass = 0; pass < 2; pass++)
    {
      for (int i = 0; i < ROUNDS; i++)
        step (f, data);

      struct mallinfo2 heap = mallinfo2 ();

      used[pass] = (gssize) (heap.uordblks + heap.hblkhd);
    }
  g_assert_no_error (f->err);

  return (used[1] - used[0]) / ROUNDS;
}

/* A limit on the bytes that a step may add. Even the smallest leaked allocation exceeds it. */
#define FLAT 8
#define assert_flat(step, f, data) g_assert_cmpint (measure ((step), (f), (data)), <, FLAT)

static void
poll_event (Fixture *f, gpointer event)
{
  ccl_event_get_info (event, CL_EVENT_COMMAND_EXECUTION_STATUS, &f->err);
  ccl_event_get_opencl_version (event, &f->err);
  ccl_device_get_info (f->device, CL_DEVICE_NAME, &f->err);
}

static void
test_polling (Fixture *f)
{
  g_autoptr (CCLEvent) event = ccl_user_event_new (f->ctx, &f->err);

  assert_flat (poll_event, f, event);
  ccl_user_event_set_status (event, CL_COMPLETE, &f->err);
}

static void
run_barrier (Fixture *f, gpointer collect)
{
  ccl_enqueue_barrier (f->queue, NULL, &f->err);
  ccl_queue_finish (f->queue, &f->err);
  if (collect != NULL)
    ccl_queue_gc (f->queue);
}

static void
test_barriers (Fixture *f)
{
  assert_flat (run_barrier, f, f);
}

static void
test_event_limit (Fixture *f)
{
  ccl_queue_set_event_limit (f->queue, 8);
  assert_flat (run_barrier, f, NULL);
}

static void
fail_launch (Fixture *f, gpointer program)
{
  ccl_program_enqueue_kernel (program, "none", f->queue, 1, NULL, &(size_t){ 1 }, NULL, NULL, NULL,
                              ccl_arg_local (1, cl_int), NULL);
}

static void
fail_in_driver (Fixture *f G_GNUC_UNUSED, gpointer program)
{
  clCreateKernel (ccl_program_unwrap (program), "none", NULL);
}

static void
test_failed_launches (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      ccl_program_new_from_source (f->ctx, "kernel void k () {}", &f->err);

  ccl_program_build (program, NULL, &f->err);

  /* The driver itself may leak when it is given an unknown name, so measure that and allow for
   * it. */
  gssize of_driver = measure (fail_in_driver, f, program);
  g_assert_cmpint (measure (fail_launch, f, program), <, MAX (of_driver, 0) + FLAT);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/growth/polling", test_polling);
  test_add ("/growth/barriers", test_barriers);
  test_add ("/growth/event-limit", test_event_limit);
  test_add ("/growth/failed-launches", test_failed_launches);
  return g_test_run ();
}
