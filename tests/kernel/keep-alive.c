/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A kernel may be dropped while a launch of it still waits. NVIDIA's driver would free it. */

#include "ccl-test-objects.h"

#include "queue/ccl-queue-private.h"

#define SOURCE "kernel void set (global int *x) { *x = 7; }"

typedef enum
{
  BY_WAIT_LIST,
  BY_BARRIER,
  BY_OTHER_QUEUE,
  BY_RAW_BARRIER,
  N_WAYS
} Way;

static void
test_dropped_while_waiting (Fixture *f)
{
  g_autoptr (CCLProgram) program = test_build (f, SOURCE, "-cl-kernel-arg-info");

  for (int round = 0; round < 3 * N_WAYS; round++)
    {
      g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, 0, &f->err);
      g_autoptr (CCLBuffer) buffer = buffer_of (f, 0);
      g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
      CCLKernel *kernel = ccl_kernel_new (program, "set", &f->err);
      CCLEventWaitList wait = NULL;
      Way way = round % N_WAYS;
      cl_event handle = ccl_event_unwrap (gate);
      cl_int got = 0;

      if (way == BY_RAW_BARRIER)
        clEnqueueBarrierWithWaitList (ccl_queue_unwrap (queue), 1, &handle, NULL);
      else
        ccl_ewl (&wait, gate, NULL);
      if (way == BY_BARRIER)
        ccl_enqueue_barrier (queue, &wait, &f->err);
      if (way == BY_OTHER_QUEUE)
        ccl_ewl (&wait, ccl_enqueue_marker (f->queue, &wait, &f->err), NULL);

      ccl_launch_full (kernel, queue, CCL_RANGE (1), &wait, NULL, &f->err, buffer);
      ccl_kernel_destroy (kernel);
      ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
      ccl_buffer_read (buffer, queue, &got, sizeof got, &f->err);
      g_assert_cmpint (got, ==, 7);
    }
}

static cl_uint
count_references (cl_kernel handle)
{
  cl_uint count = 0;

  clGetKernelInfo (handle, CL_KERNEL_REFERENCE_COUNT, sizeof count, &count, NULL);
  return count;
}

/* The mechanism, on whichever driver this is. */
static void
test_reference_outlasts_launch (Fixture *f)
{
  if (test_skip_unless (!test_driver_is (f, "Oclgrind"), "commands that run without a flush"))
    return;

  g_autoptr (CCLProgram) program = test_build (f, SOURCE, "-cl-kernel-arg-info");
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 0);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  CCLKernel *kernel = ccl_kernel_new (program, "set", &f->err);
  cl_kernel handle = ccl_kernel_unwrap (kernel);
  CCLEventWaitList wait = NULL;

  clRetainKernel (handle);
  f->queue->flags |= CCL_QUEUE_KEEP_KERNELS;
  ccl_launch_full (kernel, f->queue, CCL_RANGE (1), ccl_ewl (&wait, gate, NULL), NULL, &f->err,
                   buffer);

  cl_uint count = count_references (handle);
  ccl_kernel_destroy (kernel);
  g_assert_cmpuint (count_references (handle), ==, count);

  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  assert_holds (f, buffer, 7);
  ccl_queue_finish (f->queue, &f->err);
  while (count_references (handle) > 1)
    g_usleep (1000);
  clReleaseKernel (handle);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/keep-alive/dropped-while-waiting", test_dropped_while_waiting);
  test_add ("/keep-alive/reference-outlasts-launch", test_reference_outlasts_launch);
  return g_test_run ();
}
