/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The optional features that kernels use: the result where a device has one, the error elsewhere. */

#include "ccl-test.h"

static const char plain_source[] =
    "kernel void store (global int *out, int a, int b) { *out = 100 * a + b; }\n";

#define NEWER_KERNELS "kernel/kernels/opencl-2.cl"
#define NEWER_OPTIONS "-cl-std=CL2.0 -cl-kernel-arg-info"
#define ON_DEVICE (CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)

static gboolean
has (Fixture *f, cl_uint version, cl_device_info count)
{
  return test_has_version (f, version)
         && ccl_device_get_info_scalar (f->device, count, cl_uint, NULL) > 0;
}

static CCLBuffer *
new_int (Fixture *f)
{
  return ccl_buffer_new_copy (f->ctx, &(cl_int){ 0 }, sizeof (cl_int), &f->err);
}

static cl_int
read_int (Fixture *f, CCLBuffer *buffer)
{
  cl_int value = -1;

  ccl_buffer_read (buffer, f->queue, &value, sizeof value, &f->err);
  g_assert_no_error (f->err);
  return value;
}

static void
run_once (Fixture *f, CCLKernel *kernel)
{
  ccl_kernel_enqueue_ndrange (kernel, f->queue, 1, NULL, &(size_t){ 1 }, NULL, NULL, &f->err);
}

static void
test_clone (Fixture *f)
{
  g_autoptr (CCLProgram) program = test_build (f, plain_source, "-cl-kernel-arg-info");
  g_autoptr (CCLKernel) kernel = ccl_kernel_new (program, "store", &f->err);
  g_autoptr (CCLBuffer) out = new_int (f);
  cl_int pending = 7, own = 9;

  /* The driver has two of the arguments, and the last is pending. */
  ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, out, 1, 2);
  ccl_kernel_set_arg (kernel, 2, ccl_arg_priv (pending, cl_int));

  g_autoptr (CCLKernel) clone = ccl_kernel_clone (kernel, &f->err);
  if (!test_has_version (f, 210))
    {
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "cloning", "2.1");
      return;
    }

  ccl_kernel_set_arg (kernel, 1, ccl_arg_priv (own, cl_int));
  run_once (f, kernel);
  g_assert_cmpint (read_int (f, out), ==, 907);
  g_clear_object (&kernel);

  run_once (f, clone);
  g_assert_cmpint (read_int (f, out), ==, 107);
  ccl_launch (clone, f->queue, CCL_RANGE (1), &f->err, out, 3.0, 4);
  g_assert_cmpint (read_int (f, out), ==, 304);
  ccl_launch (clone, f->queue, CCL_RANGE (1), &f->err, out, 2.5, 4);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "'store'", "int a");
}

static void
test_sub_groups (Fixture *f)
{
  gboolean present = has (f, 210, CL_DEVICE_MAX_NUM_SUB_GROUPS);
  g_autoptr (CCLProgram) program =
      present
          ? test_build (f, "kernel void count (global int *out) { *out = get_num_sub_groups (); }",
                        "-cl-std=CL3.0 -cl-kernel-arg-info")
          : test_build (f, plain_source, "-cl-kernel-arg-info");
  CCLKernel *kernel = ccl_program_get_kernel (program, present ? "count" : "store", &f->err);
  const size_t local = 64;
  size_t count = 99, width;

  ccl_kernel_get_subgroup_info (kernel, f->device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, &local, 1,
                                &count, 1, &f->err);
  if (!present)
    {
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "sub-group");
      g_assert_cmpuint (count, ==, 0);
      return;
    }

  g_autoptr (CCLBuffer) out = new_int (f);
  ccl_kernel_get_subgroup_info (kernel, f->device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, &local,
                                1, &width, 1, &f->err);
  ccl_launch (kernel, f->queue, CCL_WITH_LOCAL (CCL_RANGE (local), local), &f->err, out);
  g_assert_cmpint (read_int (f, out), ==, count);
  g_assert_cmpuint (count * width, ==, local);
}

static void
test_pipe (Fixture *f)
{
  g_autoptr (CCLPipe) fifo = ccl_pipe_new (f->ctx, 0, sizeof (cl_int), 8, &f->err);
  if (!has (f, 200, CL_DEVICE_MAX_PIPE_ARGS))
    {
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "pipes");
      return;
    }

  g_autoptr (CCLProgram) program = test_build (f, test_read_kernels (NEWER_KERNELS), NEWER_OPTIONS);
  g_autoptr (CCLBuffer) out = new_int (f);
  g_autoptr (CCLPipe) same = ccl_pipe_new_wrap (ccl_memobj_unwrap (fifo));
  CCLKernel *consume = ccl_program_get_kernel (program, "consume", &f->err);

  g_assert_true (same == fifo && CCL_IS_MEMOBJ (fifo));
  g_assert_cmpuint (ccl_pipe_get_info_scalar (fifo, CL_PIPE_MAX_PACKETS, cl_uint, &f->err), ==, 8);
  g_assert_cmpuint (*(cl_uint *) ccl_pipe_get_info (fifo, CL_PIPE_PACKET_SIZE, &f->err)->value, ==,
                    4);

  ccl_launch (ccl_program_get_kernel (program, "produce", &f->err), f->queue, CCL_RANGE (1),
              &f->err, fifo, 4);
  ccl_launch (consume, f->queue, CCL_RANGE (1), &f->err, fifo, out);
  g_assert_cmpint (read_int (f, out), ==, 1234);

  ccl_launch (consume, f->queue, CCL_RANGE (1), &f->err, out, out);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "pipe int", "a buffer");
  ccl_launch (consume, f->queue, CCL_RANGE (1), &f->err, fifo, fifo);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "argument 1", "a pipe");
}

static void
test_device_queue (Fixture *f)
{
  if (!has (f, 200, CL_DEVICE_MAX_ON_DEVICE_QUEUES))
    {
      ccl_queue_set_device_default (f->queue, &f->err);
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "on-device queue");
      if (!test_has_version (f, 200))
        return;

      g_assert_null (ccl_queue_new (f->ctx, NULL, ON_DEVICE, &f->err));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "on-device queues");
      g_assert_null (ccl_queue_new_full (
          f->ctx, NULL, (cl_queue_properties[]){ CL_QUEUE_SIZE, 4096, 0 }, &f->err));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "on-device queues");
      return;
    }

  g_autoptr (CCLProgram) program = test_build (f, test_read_kernels (NEWER_KERNELS), NEWER_OPTIONS);
  g_autoptr (CCLBuffer) out = new_int (f);
  g_autoptr (CCLQueue) first =
      ccl_queue_new (f->ctx, NULL, ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, &f->err);
  g_autoptr (CCLQueue) again =
      ccl_queue_new (f->ctx, NULL, ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, &f->err);
  g_autoptr (CCLQueue) second = ccl_queue_new (f->ctx, NULL, ON_DEVICE, &f->err);
  CCLKernel *spawn = ccl_program_get_kernel (program, "spawn", &f->err);

  g_assert_no_error (f->err);
  g_assert_true (again == first);
  g_assert_cmpuint (ccl_queue_get_info_scalar (first, CL_QUEUE_REFERENCE_COUNT, cl_uint, &f->err),
                    ==, 1);

  ccl_launch (spawn, f->queue, CCL_RANGE (1), &f->err, second, out);
  g_assert_cmpint (read_int (f, out), ==, 5);

  ccl_queue_set_device_default (second, &f->err);
  g_assert_true (
      ccl_queue_get_info_scalar (f->queue, CL_QUEUE_DEVICE_DEFAULT, cl_command_queue, &f->err)
      == ccl_queue_unwrap (second));
  ccl_launch (ccl_program_get_kernel (program, "spawn_default", &f->err), f->queue, CCL_RANGE (1),
              &f->err, out);
  g_assert_cmpint (read_int (f, out), ==, 35);

  ccl_launch (spawn, f->queue, CCL_RANGE (1), &f->err, f->queue, out);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "queue_t", "CL_QUEUE_ON_DEVICE");
  ccl_launch (spawn, second, CCL_RANGE (1), &f->err, second, out);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_COMMAND_QUEUE, "from the host");
  g_assert_null (ccl_enqueue_marker (second, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_COMMAND_QUEUE, "from the host");
  g_assert_false (ccl_queue_finish (second, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_COMMAND_QUEUE, "from the host");
  ccl_queue_set_device_default (f->queue, &f->err);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "CL_QUEUE_ON_DEVICE");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/optional/clone", test_clone);
  test_add ("/optional/sub-groups", test_sub_groups);
  test_add ("/optional/pipe", test_pipe);
  test_add ("/optional/device-queue", test_device_queue);
  return g_test_run ();
}
