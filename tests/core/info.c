/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test-objects.h"

#define BAD_PARAM 0xDEAD

/* Checks that a type's get_info, get_info_scalar and get_info_array macros give the same value. The
 * last argument is the query. */
#define CHECK_FORMS(family, T, value_, ...)                                                        \
  G_STMT_START                                                                                     \
  {                                                                                                \
    T wanted = (value_);                                                                           \
    const CCLWrapperInfo *info = family (__VA_ARGS__, &f->err);                                    \
    g_assert_no_error (f->err);                                                                    \
    g_assert_cmpmem (info->value, info->size, &wanted, sizeof (T));                                \
    g_assert_true (family##_scalar (__VA_ARGS__, T, &f->err) == wanted);                           \
    g_assert_true (family##_array (__VA_ARGS__, T, &f->err)[0] == wanted);                         \
    g_assert_true (family##_array (__VA_ARGS__, T *, &f->err)[0] == wanted);                       \
  }                                                                                                \
  G_STMT_END

static CCLProgram *
build (Fixture *f)
{
  return test_build (f, "kernel void k (local int *a, global int *b) { *b = 0; }",
                     "-cl-kernel-arg-info");
}

static void
test_families (Fixture *f)
{
  cl_context context = ccl_context_unwrap (f->ctx);
  CCLPlatform *platform = ccl_context_get_platform (f->ctx, &f->err);
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1, 2, 3);
  g_autoptr (CCLSampler) sampler = ccl_sampler_new_full (f->ctx, NULL, &f->err);
  g_autoptr (CCLImage) image = ccl_image_new_v (
      f->ctx, 0, &(cl_image_format){ CL_RGBA, CL_FLOAT },
      &(CCLImageDesc){ .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 5, .image_height = 2 },
      NULL, &f->err);
  g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, CL_QUEUE_PROFILING_ENABLE, &f->err);
  g_autoptr (CCLProgram) program = build (f);
  CCLKernel *kernel = ccl_program_get_kernel (program, "k", &f->err);
  CCLEvent *event =
      ccl_buffer_enqueue_write (buffer, queue, CL_TRUE, 0, 4, &(cl_int){ 0 }, NULL, &f->err);
  cl_ulong end = 0;
  size_t group = 0;
  char name[256];

  ccl_queue_finish (queue, &f->err);
  clGetEventProfilingInfo (ccl_event_unwrap (event), CL_PROFILING_COMMAND_END, sizeof end, &end,
                           NULL);
  clGetKernelWorkGroupInfo (ccl_kernel_unwrap (kernel), ccl_device_unwrap (f->device),
                            CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, NULL);
  clGetPlatformInfo (ccl_platform_unwrap (platform), CL_PLATFORM_NAME, sizeof name, name, NULL);

  CHECK_FORMS (ccl_device_get_info, cl_platform_id, ccl_platform_unwrap (platform), f->device,
               CL_DEVICE_PLATFORM);
  CHECK_FORMS (ccl_context_get_info, cl_device_id, ccl_device_unwrap (f->device), f->ctx,
               CL_CONTEXT_DEVICES);
  CHECK_FORMS (ccl_queue_get_info, cl_context, context, queue, CL_QUEUE_CONTEXT);
  CHECK_FORMS (ccl_event_get_info, cl_uint, CL_COMMAND_WRITE_BUFFER, event, CL_EVENT_COMMAND_TYPE);
  CHECK_FORMS (ccl_event_get_profiling_info, cl_ulong, end, event, CL_PROFILING_COMMAND_END);
  CHECK_FORMS (ccl_memobj_get_info, size_t, 12, buffer, CL_MEM_SIZE);
  CHECK_FORMS (ccl_image_get_info, size_t, 5, image, CL_IMAGE_WIDTH);
  CHECK_FORMS (ccl_sampler_get_info, cl_context, context, sampler, CL_SAMPLER_CONTEXT);
  CHECK_FORMS (ccl_program_get_info, cl_uint, 1, program, CL_PROGRAM_NUM_DEVICES);
  CHECK_FORMS (ccl_program_get_build_info, cl_int, CL_BUILD_SUCCESS, program, f->device,
               CL_PROGRAM_BUILD_STATUS);
  CHECK_FORMS (ccl_kernel_get_info, cl_uint, 2, kernel, CL_KERNEL_NUM_ARGS);
  CHECK_FORMS (ccl_kernel_get_workgroup_info, size_t, group, kernel, f->device,
               CL_KERNEL_WORK_GROUP_SIZE);
  CHECK_FORMS (ccl_kernel_get_arg_info, cl_uint, CL_KERNEL_ARG_ADDRESS_LOCAL, kernel, 0,
               CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  CHECK_FORMS (ccl_kernel_get_arg_info, cl_uint, CL_KERNEL_ARG_ADDRESS_GLOBAL, kernel, 1,
               CL_KERNEL_ARG_ADDRESS_QUALIFIER);

  g_assert_cmpuint (ccl_image_get_info_scalar (image, CL_IMAGE_FORMAT, cl_image_format, &f->err)
                        .image_channel_data_type,
                    ==, CL_FLOAT);
  g_assert_cmpuint (ccl_platform_get_info (platform, CL_PLATFORM_NAME, &f->err)->size, ==,
                    strlen (name) + 1);
  g_assert_cmpstr (ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, &f->err), ==, name);
  g_assert_cmpstr (ccl_platform_get_info_array (platform, CL_PLATFORM_NAME, char, &f->err), ==,
                   name);
  g_assert_true (ccl_platform_get_info_scalar (platform, CL_PLATFORM_NAME, char, &f->err)
                 == name[0]);
}

static void
test_results_last (Fixture *f)
{
  g_autoptr (CCLEvent) event = ccl_user_event_new (f->ctx, &f->err);
  CCLWrapper *wrapper = CCL_WRAPPER (event);
  const cl_uint param = CL_EVENT_COMMAND_EXECUTION_STATUS;
  CCLWrapperInfo *before =
      ccl_wrapper_get_info (wrapper, NULL, param, 0, CCL_INFO_EVENT, CL_TRUE, &f->err);

  assert_same (ccl_event_get_info (event, param, &f->err), before);
  ccl_user_event_set_status (event, CL_COMPLETE, &f->err);
  assert_same (ccl_wrapper_get_info (wrapper, NULL, param, 0, CCL_INFO_EVENT, CL_TRUE, &f->err),
               before);

  cl_int *after = ccl_event_get_info_array (event, param, cl_int, &f->err);

  g_assert_cmpint (*after, ==, CL_COMPLETE);
  g_assert_cmpint (*(cl_int *) before->value, ==, CL_SUBMITTED);
  assert_same (
      ccl_wrapper_get_info_value (wrapper, NULL, param, 0, CCL_INFO_EVENT, CL_TRUE, &f->err),
      after);
  g_assert_cmpuint (
      ccl_wrapper_get_info_size (wrapper, NULL, param, 0, CCL_INFO_EVENT, CL_TRUE, &f->err), ==,
      sizeof (cl_int));

  for (cl_uint count = 1; count < 3; count++)
    {
      g_assert_cmpuint (
          ccl_event_get_info_scalar (event, CL_EVENT_REFERENCE_COUNT, cl_uint, &f->err), ==, count);
      clRetainEvent (ccl_event_unwrap (event));
    }
  clReleaseEvent (ccl_event_unwrap (event));
  clReleaseEvent (ccl_event_unwrap (event));
}

static void
test_failure (Fixture *f)
{
  typedef struct
  {
    char bytes[1000];
  } Large;
  static const Large zeros;
  CCLWrapper *device = CCL_WRAPPER (f->device);

  g_assert_null (ccl_device_get_info (device, BAD_PARAM, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "0xDEAD", "clGetDeviceInfo");
  g_assert_cmpstr (ccl_device_get_info_array (device, BAD_PARAM, char, &f->err), ==, "");
  assert_verdict (&f->err, CL_INVALID_VALUE);
  g_assert_cmpuint (*ccl_device_get_info_array (device, BAD_PARAM, size_t *, NULL), ==, 0);

  Large large = ccl_device_get_info_scalar (device, BAD_PARAM, Large, NULL);

  g_assert_cmpmem (&large, sizeof large, &zeros, sizeof zeros);
  g_assert_null (
      ccl_wrapper_get_info_value (device, NULL, BAD_PARAM, 0, CCL_INFO_DEVICE, CL_FALSE, NULL));
  g_assert_cmpuint (
      ccl_wrapper_get_info_size (device, NULL, BAD_PARAM, 0, CCL_INFO_DEVICE, CL_FALSE, NULL), ==,
      0);
  g_assert_cmpuint (
      ccl_wrapper_get_info_size (device, NULL, BAD_PARAM, 7, CCL_INFO_DEVICE, CL_FALSE, NULL), ==,
      7);

  /* The zeros that a failed query returns must not be cached as its answer. */
  CCLWrapperInfo *filler =
      ccl_wrapper_get_info (device, NULL, BAD_PARAM, 7, CCL_INFO_DEVICE, CL_TRUE, &f->err);

  g_assert_cmpmem (filler->value, filler->size, &zeros, 7);
  assert_verdict (&f->err, CL_INVALID_VALUE);
}

static void
test_empty_answer (Fixture *f)
{
  size_t size = 1;

  clGetDeviceInfo (ccl_device_unwrap (f->device), CL_DEVICE_PARTITION_TYPE, 0, NULL, &size);

  const CCLWrapperInfo *info = ccl_device_get_info (f->device, CL_DEVICE_PARTITION_TYPE, &f->err);

  g_assert_cmpuint (info != NULL ? info->size : 0, ==, size);
  if (size == 0)
    assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INFO_UNAVAILABLE_OCL, "unavailable");
}

static void
test_cache_tells_kinds_apart (Fixture *f)
{
  g_autoptr (CCLEvent) event = ccl_user_event_new (f->ctx, &f->err);

  ccl_user_event_set_status (event, CL_COMPLETE, &f->err);
  g_assert_nonnull (ccl_event_get_info (event, CL_EVENT_COMMAND_TYPE, &f->err));
  g_assert_null (ccl_wrapper_get_info (CCL_WRAPPER (event), NULL, CL_EVENT_COMMAND_TYPE, 0,
                                       CCL_INFO_EVENT_PROFILING, CL_TRUE, NULL));
}

static void
test_special_queries (Fixture *f)
{
  g_autoptr (CCLProgram) program = build (f);
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1);
  CCLKernel *kernel = ccl_program_get_kernel (program, "k", &f->err);
  cl_int verdict = clGetKernelArgInfo (ccl_kernel_unwrap (kernel), 2, CL_KERNEL_ARG_NAME, 0, NULL,
                                       &(size_t){ 0 });

  g_assert_null (ccl_program_get_info (program, CL_PROGRAM_BINARIES, &f->err));
  g_assert_null (ccl_program_get_info_scalar (program, CL_PROGRAM_BINARIES, void *, &f->err));
  g_assert_null (
      ccl_program_get_info_array (program, CL_PROGRAM_BINARIES, unsigned char **, &f->err));
  g_assert_no_error (f->err);

  g_assert_cmpstr (ccl_kernel_get_arg_info_array (kernel, 1, CL_KERNEL_ARG_NAME, char, &f->err), ==,
                   "b");
  g_assert_null (ccl_kernel_get_arg_info_array (kernel, 2, CL_KERNEL_ARG_NAME, char, &f->err));
  assert_verdict (&f->err, verdict);
  g_assert_cmpuint (
      ccl_kernel_get_arg_info_scalar (kernel, 2, CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint, &f->err),
      ==, 0);
  assert_verdict (&f->err, verdict);

  g_assert_null (ccl_wrapper_get_info (CCL_WRAPPER (buffer), NULL, CL_PIPE_PACKET_SIZE, 0,
                                       CCL_INFO_PIPE, CL_FALSE, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "clGetPipeInfo");

  const CCLWrapperInfo *info = ccl_wrapper_get_info (CCL_WRAPPER (kernel), CCL_WRAPPER (f->device),
                                                     CL_KERNEL_MAX_NUM_SUB_GROUPS, 0,
                                                     CCL_INFO_KERNEL_SUBGROUP, CL_FALSE, &f->err);

  g_assert_true ((info == NULL) == (f->err != NULL));
  g_clear_error (&f->err);
}

static void
test_macros_are_expressions (Fixture *f)
{
  g_autoptr (CCLProgram) program = build (f);
  CCLKernel *kernel = ccl_program_get_kernel (program, "k", &f->err);
  cl_uint params[] = { CL_PROGRAM_NUM_DEVICES, CL_PROGRAM_NUM_DEVICES, CL_PROGRAM_NUM_DEVICES },
          *param = params, index = 0;

  g_assert_cmpuint (10 + ccl_program_get_info_scalar (program, *param++, cl_uint, &f->err), ==, 11);
  g_assert_cmpuint (ccl_program_get_info_array (program, *param++, cl_uint, &f->err)[0], ==, 1);
  g_assert_cmpuint (ccl_program_get_info (program, *param++, &f->err)->size, ==, 4);
  assert_same (param, params + 3);
  g_assert_true (
      ccl_kernel_get_arg_info_array (kernel, index++, CL_KERNEL_ARG_NAME, char, &f->err)[0] == 'a');
  g_assert_cmpuint (1
                        + ccl_kernel_get_arg_info_scalar (
                            kernel, index++, CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint, &f->err),
                    ==, 1 + CL_KERNEL_ARG_ADDRESS_GLOBAL);
  g_assert_cmpuint (index, ==, 2);
  assert_same (ccl_program_unwrap (index == 0 ? NULL : program), ccl_program_unwrap (program));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/info/families", test_families);
  test_add ("/info/results-last", test_results_last);
  test_add ("/info/failure", test_failure);
  test_add ("/info/empty-answer", test_empty_answer);
  test_add ("/info/cache-tells-kinds-apart", test_cache_tells_kinds_apart);
  test_add ("/info/special-queries", test_special_queries);
  test_add ("/info/macros-are-expressions", test_macros_are_expressions);
  return g_test_run ();
}
