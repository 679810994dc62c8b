/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Kernels, their argument lists and their launches. */

#include "ccl-test-objects.h"

#define INT(value) ccl_arg_new (&(cl_int){ value }, sizeof (cl_int))
#define SKIP ((void *) ccl_arg_skip)

static const size_t one = 1;

static CCLProgram *
build (Fixture *f)
{
  return test_build (f, test_read_kernels ("kernel/kernels/enqueue.cl"), "-cl-kernel-arg-info");
}

static CCLKernel *
new_kernel (Fixture *f, const char *name)
{
  g_autoptr (CCLProgram) program = build (f);

  return ccl_kernel_new (program, name, &f->err);
}

static CCLEvent *
launch (Fixture *f, CCLKernel *kernel)
{
  return ccl_kernel_enqueue_ndrange (kernel, f->queue, 1, NULL, &one, NULL, NULL, &f->err);
}

static void
test_values (Fixture *f)
{
  cl_int pair[] = { 1, 2 }, count = 2;
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 0);
  g_autoptr (CCLArg) copy = ccl_arg_priv (pair, cl_int2);
  g_autoptr (CCLArg) full = ccl_arg_full (pair + 1, 3 + 1);
  g_autoptr (CCLArg) room = ccl_arg_local (count + 1, cl_long);

  pair[0] = pair[1] = 0;
  g_assert_cmpmem (ccl_arg_value (copy), ccl_arg_size (copy), ((cl_int[]){ 1, 2 }), sizeof pair);
  g_assert_cmpmem (ccl_arg_value (full), ccl_arg_size (full), &count, sizeof count);
  g_assert_cmpuint (ccl_arg_size (room), ==, 24);
  g_assert_null (ccl_arg_value (room));

  g_assert_cmpuint (ccl_arg_size ((CCLArg *) buffer), ==, sizeof (void *));
  assert_same (*(cl_mem *) ccl_arg_value ((CCLArg *) buffer), ccl_buffer_unwrap (buffer));
  ccl_arg_destroy ((CCLArg *) buffer);
  ccl_arg_destroy (SKIP);
  assert_count (buffer, 1);
}

static void
test_shared_by_name (Fixture *f)
{
  g_autoptr (CCLProgram) program = build (f);
  g_autoptr (CCLBuffer) x = buffer_of (f, 0, 0);
  g_autoptr (CCLKernel) own = ccl_kernel_new (program, "pair", &f->err);
  char name[8] = "pair";
  CCLKernel *shared = ccl_program_get_kernel (program, name, &f->err);

  g_strlcpy (name, "place", sizeof name);
  g_assert_cmpstr (ccl_kernel_get_info_array (ccl_program_get_kernel (program, name, &f->err),
                                              CL_KERNEL_FUNCTION_NAME, char, &f->err),
                   ==, "place");
  assert_same (ccl_program_get_kernel (program, "pair", &f->err), shared);
  g_assert_true (own != shared);

  ccl_kernel_set_arg (shared, 2, INT (2));
  assert_named (ccl_program_enqueue_kernel (program, "pair", f->queue, 1, NULL, &one, NULL, NULL,
                                            &f->err, x, INT (1), NULL),
                "NDRANGE_KERNEL");
  assert_holds (f, x, 1, 2);
  ccl_program_enqueue_kernel_v (program, "pair", f->queue, 1, NULL, &one, NULL, NULL,
                                (void *[]){ SKIP, INT (3), NULL }, &f->err);
  ccl_program_enqueue_kernel_v (program, "pair", f->queue, 1, NULL, &one, NULL, NULL, NULL,
                                &f->err);
  assert_holds (f, x, 3, 2);
  assert_count (shared, 1);
  assert_count (own, 1);
  assert_count (x, 1);
}

static void
test_unknown_name (Fixture *f)
{
  g_autoptr (CCLProgram) program = build (f);
  CCLEventWaitList wait = NULL;

  g_assert_null (ccl_program_get_kernel (program, "pear", &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_KERNEL_NAME, "'pear'", "pair", "place", "fixed");
  ccl_ewl (&wait, ccl_enqueue_marker (f->queue, NULL, &f->err), NULL);
  g_assert_null (ccl_program_enqueue_kernel (program, "pear", f->queue, 1, NULL, &one, NULL, &wait,
                                             &f->err, INT (1), NULL));
  assert_verdict (&f->err, CL_INVALID_KERNEL_NAME);
  g_assert_null (wait);
}

static void
test_kinds_of_argument (Fixture *f)
{
  g_autoptr (CCLKernel) mixed = new_kernel (f, "mixed");
  g_autoptr (CCLKernel) sample = new_kernel (f, "sample");
  g_autoptr (CCLBuffer) x = buffer_of (f, 0, 0, 0);
  g_autoptr (CCLSampler) sampler =
      ccl_sampler_new (f->ctx, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &f->err);
  g_autoptr (CCLImage) image = ccl_image_new_v (
      f->ctx, CL_MEM_COPY_HOST_PTR, &(cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 },
      &(CCLImageDesc){ .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 1 },
      (cl_uchar[]){ 1, 0, 0, 0, 9, 0, 0, 0 }, &f->err);
  cl_int v[] = { 1, 2 };
  struct Pair
  {
    cl_int a, b;
  } pair = { 3, 4 };

  ccl_kernel_set_args_and_enqueue_ndrange (
      mixed, f->queue, 1, NULL, &one, NULL, NULL, &f->err, x, ccl_arg_priv (v, cl_int2),
      ccl_arg_priv (pair, struct Pair), ccl_arg_local (4, cl_int),
      ccl_arg_new (NULL, sizeof (cl_mem)), NULL);
  assert_holds (f, x, 2, 4, 1);
  ccl_kernel_set_args_v (sample, (void *[]){ x, image, sampler, NULL });
  launch (f, sample);
  assert_holds (f, x, 9);
}

static void
test_long_list (Fixture *f)
{
  g_autoptr (CCLKernel) kernel = new_kernel (f, "many");
  g_autoptr (CCLBuffer) x = buffer_of (f, 0, 0);

#define SIX(n) INT (n), INT (n), INT (n), INT (n), INT (n), INT (n)
  ccl_kernel_set_args_and_enqueue_ndrange (kernel, f->queue, 1, NULL, &one, NULL, NULL, &f->err, x,
                                           SIX (1), SIX (2), SIX (3), SIX (4), SIX (5), SIX (6),
                                           NULL);
  assert_holds (f, x, 1, 6);
}

static void
test_offset_and_local_size (Fixture *f)
{
  g_autoptr (CCLKernel) kernel = new_kernel (f, "place");
  g_autoptr (CCLBuffer) x = buffer_of (f, 0, 0, 0, 0, 0, 0);

  ccl_kernel_set_args_and_enqueue_ndrange_v (kernel, f->queue, 1, &one, &(size_t){ 4 },
                                             &(size_t){ 2 }, NULL, (void *[]){ x, NULL }, &f->err);
  assert_holds (f, x, 0, 2, 2, 2, 2, 0);
}

static void
test_pending (Fixture *f)
{
  g_autoptr (CCLKernel) kernel = new_kernel (f, "pair");
  g_autoptr (CCLBuffer) x = buffer_of (f, 0, 0);
  cl_kernel handle = ccl_kernel_unwrap (kernel);

  ccl_kernel_set_arg (kernel, 2, INT (1));
  ccl_kernel_set_args (kernel, x, INT (2), INT (3), NULL);
  ccl_kernel_set_args (kernel, SKIP, SKIP, INT (4), NULL);
  ccl_kernel_set_arg (kernel, 1, SKIP);
  ccl_kernel_set_args (kernel, NULL);
  assert_count (x, 1);
  launch (f, kernel);
  assert_holds (f, x, 2, 4);

  /* What was applied is not sent again. */
  clSetKernelArg (handle, 1, sizeof (cl_int), &(cl_int){ 5 });
  ccl_kernel_set_arg (kernel, 0, SKIP);
  launch (f, kernel);
  assert_holds (f, x, 5, 4);

  /* What is pending does not reach the driver, and dies with the kernel. */
  ccl_kernel_set_arg (kernel, 1, INT (6));
  g_assert_cmpint (clEnqueueNDRangeKernel (ccl_queue_unwrap (f->queue), handle, 1, NULL, &one, NULL,
                                           0, NULL, NULL),
                   ==, CL_SUCCESS);
  assert_holds (f, x, 5, 4);
}

static void CL_CALLBACK
on_free (cl_mem handle G_GNUC_UNUSED, void *freed)
{
  g_atomic_int_set ((int *) freed, TRUE);
}

static void
test_pending_buffer_destroyed (Fixture *f)
{
  static int freed;
  g_autoptr (CCLKernel) kernel = new_kernel (f, "pair");
  g_autoptr (CCLBuffer) whole = buffer_of (f, 0, 0);
  CCLBuffer *view = ccl_buffer_new_from_region (whole, 0, 0, 8, &f->err);

  ccl_memobj_set_destructor_callback (CCL_MEMOBJ (view), on_free, &freed, &f->err);
  ccl_kernel_set_args (kernel, view, INT (1), INT (2), NULL);
  assert_count (view, 1);
  g_assert_cmpuint (ccl_memobj_get_info_scalar (view, CL_MEM_REFERENCE_COUNT, cl_uint, &f->err), ==,
                    1);
  ccl_buffer_destroy (view);
  g_assert_false (g_atomic_int_get (&freed));
  launch (f, kernel);
  assert_holds (f, whole, 1, 2);
  ccl_kernel_set_arg (kernel, 1, INT (3));
  launch (f, kernel);
  assert_holds (f, whole, 3, 2);
}

static void
test_rejected_argument (Fixture *f)
{
  g_autoptr (CCLKernel) kernel = new_kernel (f, "pair");
  g_autoptr (CCLBuffer) x = buffer_of (f, 0, 0);
  cl_short small = 1;

  g_assert_null (
      ccl_kernel_set_args_and_enqueue_ndrange (kernel, f->queue, 1, NULL, &one, NULL, NULL, &f->err,
                                               x, ccl_arg_priv (small, cl_short), INT (2), NULL));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_ARG_SIZE, "'pair'", "argument 1", "2 bytes",
                "int a", "4 bytes");
  g_assert_null (launch (f, kernel));
  assert_verdict (&f->err, CL_INVALID_ARG_SIZE);
  g_assert_cmpuint (count_held_events (f->queue), ==, 0);

  ccl_kernel_set_arg (kernel, 1, INT (1));
  launch (f, kernel);
  assert_holds (f, x, 1, 2);
}

static void
test_argument_past_last (Fixture *f)
{
  g_autoptr (CCLKernel) kernel = new_kernel (f, "pair");
  g_autoptr (CCLBuffer) x = buffer_of (f, 0, 0);

  ccl_kernel_set_arg (kernel, G_MAXUINT32, INT (0));
  ccl_kernel_set_args (kernel, x, INT (1), INT (2), INT (3), x, NULL);
  g_assert_null (launch (f, kernel));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_ARG_INDEX, "'pair'", "argument 3",
                "3 parameters");
  launch (f, kernel);
  assert_holds (f, x, 1, 2);
}

static void
test_missing_argument (Fixture *f)
{
  g_autoptr (CCLKernel) kernel = new_kernel (f, "pair");

  g_assert_null (launch (f, kernel));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_KERNEL_ARGS, "'pair'", "3 arguments");
}

static void
test_broken_rules (Fixture *f)
{
  g_autoptr (CCLKernel) place = new_kernel (f, "place");
  g_autoptr (CCLKernel) fixed = new_kernel (f, "fixed");
  g_autoptr (CCLBuffer) x = ccl_buffer_new (f->ctx, 0, 1 << 20, NULL, &f->err);
  size_t limit = ccl_kernel_get_workgroup_info_scalar (place, f->device, CL_KERNEL_WORK_GROUP_SIZE,
                                                       size_t, &f->err);
  /* NVIDIA launches more than the kernel's limit, up to the device's. */
  const size_t over[] = {
    ccl_device_get_info_scalar (f->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, &f->err), 2
  };
  g_autofree char *rule = g_strdup_printf ("limit of %zu", limit);

  ccl_kernel_set_arg (place, 0, x);
  ccl_kernel_set_arg (fixed, 0, x);
  g_assert_null (ccl_kernel_enqueue_ndrange (place, f->queue, 1, NULL, &(size_t){ 10 },
                                             &(size_t){ 4 }, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_WORK_GROUP_SIZE, "'place'",
                "4 is not a divisor of 10");

  /* Rusticl checks each dimension, but not their product. */
  if (!test_driver_is (f, "rusticl"))
    {
      g_assert_null (
          ccl_kernel_enqueue_ndrange (place, f->queue, 2, NULL, over, over, NULL, &f->err));
      assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_WORK_GROUP_SIZE, "'place'", rule);
    }
  g_assert_null (ccl_kernel_enqueue_ndrange (fixed, f->queue, 1, NULL, &(size_t){ 8 },
                                             &(size_t){ 2 }, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_WORK_GROUP_SIZE, "'fixed'", "required",
                "4 x 1 x 1");
  g_assert_null (ccl_kernel_enqueue_ndrange (place, f->queue, 0, NULL, &one, NULL, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_WORK_DIMENSION, "0 dimensions");
}

typedef struct
{
  cl_int *x;
  cl_int value;
} NativeArgs;

static void CL_CALLBACK
run_native (void *data)
{
  NativeArgs *args = data;

  args->x[1] = args->value;
}

static void
test_native (Fixture *f)
{
  g_autoptr (CCLBuffer) x = buffer_of (f, 1, 2);
  cl_int host[] = { 0, 0 };
  NativeArgs args = { host, 7 };
  CCLEvent *event = ccl_kernel_enqueue_native (f->queue, run_native, &args, sizeof args, 0, NULL,
                                               NULL, NULL, &f->err);

  if (test_skip_unless ((ccl_device_get_info_scalar (f->device, CL_DEVICE_EXECUTION_CAPABILITIES,
                                                     cl_device_exec_capabilities, NULL)
                         & CL_EXEC_NATIVE_KERNEL)
                            != 0,
                        "native kernels"))
    {
      assert_verdict (&f->err, CL_INVALID_OPERATION);
      return;
    }
  assert_named (event, "NATIVE_KERNEL");
  ccl_queue_finish (f->queue, &f->err);
  g_assert_cmpint (host[1], ==, 7);

  args.x = (cl_int *) ccl_buffer_unwrap (x);
  ccl_kernel_enqueue_native (f->queue, run_native, &args, sizeof args, 1,
                             (CCLMemObj *[]){ CCL_MEMOBJ (x) }, (const void *[]){ &args.x }, NULL,
                             &f->err);
  assert_holds (f, x, 1, 7);
  assert_misuse (ccl_kernel_enqueue_native (f->queue, run_native, &args, sizeof args, 1, NULL, NULL,
                                            NULL, &f->err));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/enqueue/values", test_values);
  test_add ("/enqueue/shared-by-name", test_shared_by_name);
  test_add ("/enqueue/unknown-name", test_unknown_name);
  test_add ("/enqueue/kinds-of-argument", test_kinds_of_argument);
  test_add ("/enqueue/long-list", test_long_list);
  test_add ("/enqueue/offset-and-local-size", test_offset_and_local_size);
  test_add ("/enqueue/pending", test_pending);
  test_add ("/enqueue/pending-buffer-destroyed", test_pending_buffer_destroyed);
  test_add ("/enqueue/rejected-argument", test_rejected_argument);
  test_add ("/enqueue/argument-past-last", test_argument_past_last);
  test_add ("/enqueue/missing-argument", test_missing_argument);
  test_add ("/enqueue/broken-rules", test_broken_rules);
  test_add ("/enqueue/native", test_native);
  return g_test_run ();
}
