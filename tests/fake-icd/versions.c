/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* OpenCL 1.0, 1.1 and 1.2. The fake driver aborts if it gets a call that its version lacks. */

#include "rig.h"

#define LOG_DOMAIN "cf4ocl2"

static const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };

/* After a call that needs version @since. */
static void
check_gate (Rig *rig, cl_uint since, const char *feature)
{
  g_autofree char *needs = g_strdup_printf ("needs OpenCL 1.%u", since / 10 % 10);
  g_autofree char *offers = g_strdup_printf ("offers 1.%u", rig->version / 10 % 10);

  if (rig->version >= since)
    g_assert_no_error (rig->err);
  else
    assert_fails (&rig->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, feature, needs, offers);
}

static CCLImage *
image_new (Rig *rig, cl_mem_object_type type)
{
  const CCLImageDesc desc = {
    .image_type = type, .image_width = 2, .image_height = 3, .image_depth = 4
  };

  return ccl_image_new_v (rig->ctx, 0, &format, &desc, NULL, &rig->err);
}

static void CL_CALLBACK
on_memory_end (cl_mem handle G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void CL_CALLBACK
on_status (cl_event handle G_GNUC_UNUSED, cl_int status G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void
test_memory_gates (gconstpointer version)
{
  g_auto (Rig) rig = rig_new (GPOINTER_TO_UINT (version));
  g_autoptr (CCLBuffer) a = ccl_buffer_new (rig.ctx, 0, 8, NULL, &rig.err);
  g_autoptr (CCLBuffer) b = ccl_buffer_new (rig.ctx, 0, 8, NULL, &rig.err);
  g_autoptr (CCLImage) image = image_new (&rig, CL_MEM_OBJECT_IMAGE2D);
  const size_t zero[3] = { 0 }, one[3] = { 1, 1, 1 };
  cl_uint host[4] = { 0 };

  ccl_buffer_destroy (ccl_buffer_new_from_region (a, 0, 0, 4, &rig.err));
  check_gate (&rig, 110, "sub-buffers");
  ccl_buffer_enqueue_read_rect (a, rig.queue, CL_TRUE, zero, zero, one, 0, 0, 0, 0, host, NULL,
                                &rig.err);
  check_gate (&rig, 110, "rectangle");
  ccl_buffer_enqueue_write_rect (a, rig.queue, CL_TRUE, zero, zero, one, 0, 0, 0, 0, host, NULL,
                                 &rig.err);
  check_gate (&rig, 110, "rectangle");
  ccl_buffer_enqueue_copy_rect (a, b, rig.queue, zero, zero, one, 0, 0, 0, 0, NULL, &rig.err);
  check_gate (&rig, 110, "rectangle");
  ccl_memobj_set_destructor_callback ((CCLMemObj *) a, on_memory_end, NULL, &rig.err);
  check_gate (&rig, 110, "destructor");

  ccl_buffer_enqueue_fill (a, rig.queue, host, 4, 0, 8, NULL, &rig.err);
  check_gate (&rig, 120, "fills");
  ccl_image_enqueue_fill (image, rig.queue, host, zero, one, NULL, &rig.err);
  check_gate (&rig, 120, "fills");
  ccl_memobj_enqueue_migrate ((CCLMemObj **) &a, 1, rig.queue, 0, NULL, &rig.err);
  check_gate (&rig, 120, "migration");
  ccl_image_destroy (image_new (&rig, CL_MEM_OBJECT_IMAGE1D));
  check_gate (&rig, 120, "other than 2D and 3D");
}

static void
test_event_gates (gconstpointer version)
{
  g_auto (Rig) rig = rig_new (GPOINTER_TO_UINT (version));
  CCLEvent *marker = ccl_enqueue_marker (rig.queue, NULL, &rig.err);
  g_autoptr (CCLEvent) user = ccl_user_event_new (rig.ctx, &rig.err);

  check_gate (&rig, 110, "user events");
  ccl_user_event_set_status (user != NULL ? user : marker, CL_COMPLETE, &rig.err);
  check_gate (&rig, 110, "user events");
  ccl_event_set_callback (marker, CL_COMPLETE, on_status, NULL, &rig.err);
  check_gate (&rig, 110, "callbacks");
  g_assert_cmpuint (ccl_event_get_opencl_version (marker, &rig.err), ==, rig.version);
}

static void
test_program_gates (gconstpointer version)
{
  g_auto (Rig) rig = rig_new (GPOINTER_TO_UINT (version));
  g_autoptr (CCLProgram) object = ccl_program_new_from_source (rig.ctx, FAKE_SOURCE, &rig.err);
  g_autoptr (CCLProgram) loaded = rig_load (&rig, &rig.err);
  CCLKernel *kernel = ccl_program_get_kernel (loaded, "add", &rig.err);

  ccl_program_compile (object, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL, &rig.err);
  check_gate (&rig, 120, "compilation");
  ccl_program_destroy (ccl_program_link (rig.ctx, 0, NULL, NULL, 1, &object, NULL, NULL, &rig.err));
  check_gate (&rig, 120, "linking");
  ccl_program_destroy (
      ccl_program_new_from_built_in_kernels (rig.ctx, 1, rig.devices, "add", &rig.err));
  check_gate (&rig, 120, "built-in");
  ccl_kernel_get_arg_info (kernel, 0, CL_KERNEL_ARG_NAME, &rig.err);
  check_gate (&rig, 120, "argument information");

  g_assert_cmpint (ccl_program_get_state (loaded, rig.devices[0], &rig.err), ==, CCL_STATE_BUILT);
  ccl_program_get_kernel (loaded, "absent", &rig.err);
  assert_fails (&rig.err, CCL_OCL_ERROR, CL_INVALID_KERNEL_NAME, "kernels are: add");
}

static void
test_barrier_and_marker (gconstpointer version)
{
  g_auto (Rig) rig = rig_new (GPOINTER_TO_UINT (version));
  gboolean old = rig.version < 120;
  CCLEventWaitList wait = NULL;
  CCLEvent *first = ccl_enqueue_barrier (rig.queue, NULL, &rig.err);

  g_assert_cmpstr (ccl_event_get_final_name (first), ==, old ? "MARKER" : "BARRIER");
  g_assert_cmpuint (fake_count_calls ("clEnqueueBarrier"), ==, old);
  g_assert_nonnull (ccl_enqueue_barrier (rig.queue, ccl_ewl (&wait, first, NULL), &rig.err));
  g_assert_cmpuint (fake_count_calls ("clEnqueueWaitForEvents"), ==, old);

  if (old)
    g_test_expect_message (LOG_DOMAIN, G_LOG_LEVEL_WARNING, "*waits for all earlier commands");
  CCLEvent *marker = ccl_enqueue_marker (rig.queue, ccl_ewl (&wait, first, NULL), &rig.err);
  g_test_assert_expected_messages ();
  g_assert_cmpstr (ccl_event_get_final_name (marker), ==, "MARKER");
  g_assert_null (wait);
}

static void
test_images (gconstpointer version)
{
  g_auto (Rig) rig = rig_new (GPOINTER_TO_UINT (version));
  g_autoptr (CCLImage) flat = image_new (&rig, CL_MEM_OBJECT_IMAGE2D);
  g_autoptr (CCLImage) deep = image_new (&rig, CL_MEM_OBJECT_IMAGE3D);

  g_assert_cmpuint (ccl_image_get_info_scalar (flat, CL_IMAGE_HEIGHT, size_t, &rig.err), ==, 3);
  g_assert_cmpuint (ccl_image_get_info_scalar (deep, CL_IMAGE_DEPTH, size_t, &rig.err), ==, 4);
  g_assert_cmpuint (fake_count_calls ("clCreateImage2D"), ==, rig.version < 120);
  g_assert_cmpuint (fake_count_calls ("clCreateImage3D"), ==, rig.version < 120);
}

static void
test_samplers (gconstpointer version)
{
  g_auto (Rig) rig = rig_new (GPOINTER_TO_UINT (version));
  const cl_sampler_properties props[] = { CL_SAMPLER_MIP_FILTER_MODE, CL_FILTER_NEAREST,
                                          CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0 };
  g_autoptr (CCLSampler) plain = ccl_sampler_new_full (rig.ctx, NULL, &rig.err);
  g_autoptr (CCLSampler) linear = ccl_sampler_new_full (rig.ctx, props, &rig.err);

#define ASK(sampler, name)                                                                         \
  ccl_sampler_get_info_scalar (sampler, CL_SAMPLER_##name, cl_uint, &rig.err)
  g_assert_cmpuint (ASK (plain, NORMALIZED_COORDS), ==, CL_TRUE);
  g_assert_cmpuint (ASK (plain, ADDRESSING_MODE), ==, CL_ADDRESS_CLAMP);
  g_assert_cmpuint (ASK (plain, FILTER_MODE), ==, CL_FILTER_NEAREST);
  g_assert_cmpuint (ASK (linear, FILTER_MODE), ==, CL_FILTER_LINEAR);
#undef ASK
}

static void
test_queue_properties (gconstpointer version)
{
  g_auto (Rig) rig = rig_new (GPOINTER_TO_UINT (version));
  const cl_queue_properties kept =
      CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  const cl_queue_properties lists[][5] = {
    { CL_QUEUE_PROPERTIES, kept },
    { CL_QUEUE_PROPERTIES, kept | CL_QUEUE_ON_DEVICE },
    { CL_QUEUE_SIZE, 64, CL_QUEUE_PROPERTIES, kept },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      if (i > 0)
        g_test_expect_message (LOG_DOMAIN, G_LOG_LEVEL_WARNING, "*need OpenCL 2.0*");
      g_autoptr (CCLQueue) queue = ccl_queue_new_full (rig.ctx, NULL, lists[i], &rig.err);
      g_test_assert_expected_messages ();
      g_assert_cmpuint (
          ccl_queue_get_info_scalar (queue, CL_QUEUE_PROPERTIES, cl_bitfield, &rig.err), ==, kept);
    }
}

static void
test_devices (gconstpointer version)
{
  g_auto (Rig) rig = rig_new (GPOINTER_TO_UINT (version));
  const cl_device_partition_property props[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };

  g_assert_cmpuint (ccl_context_get_opencl_version (rig.ctx, &rig.err), ==, rig.version);
  g_assert_cmpuint (ccl_device_get_opencl_c_version (rig.devices[0], &rig.err), ==, rig.version);
  ccl_device_create_subdevices (rig.devices[0], props, NULL, &rig.err);
  check_gate (&rig, 120, "sub-devices");

  g_clear_object (&rig.queue);
  g_clear_object (&rig.ctx);
  g_assert_cmpint (fake_count_calls ("clReleaseDevice") > 0, ==, rig.version >= 120);
}

/* It is the platform's version that says which entry points there are. */
static void
test_newer_device (gconstpointer version)
{
  cl_device_id id = fake_add_device (fake_add_platform ("Old", GPOINTER_TO_UINT (version)), "New",
                                     CL_DEVICE_TYPE_GPU);
  g_auto (Rig) rig = { .version = GPOINTER_TO_UINT (version) };

  fake_answer_text (id, CL_DEVICE_VERSION, "OpenCL 3.0");
  rig.queue = ccl_queue_new_default (&rig.err);
  rig.ctx = g_object_ref (ccl_queue_get_context (rig.queue, &rig.err));

  g_autoptr (CCLProgram) program = rig_load (&rig, &rig.err);
  rig_run (&rig, program, &rig.err);
  ccl_svm_new (rig.ctx, 0, 8, 0, &rig.err);
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "needs OpenCL 2.0");
  ccl_device_create_subdevices (
      ccl_queue_get_device (rig.queue, &rig.err),
      (cl_device_partition_property[]){ CL_DEVICE_PARTITION_EQUALLY, 1, 0 }, NULL, &rig.err);
  check_gate (&rig, 120, "sub-devices");
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    GTestDataFunc func;
  } tests[] = {
    { "memory-gates", test_memory_gates },
    { "event-gates", test_event_gates },
    { "program-gates", test_program_gates },
    { "barrier-and-marker", test_barrier_and_marker },
    { "images", test_images },
    { "samplers", test_samplers },
    { "queue-properties", test_queue_properties },
    { "devices", test_devices },
    { "newer-device", test_newer_device },
  };

  test_init (&argc, &argv);
  for (guint minor = 0; minor <= 2; minor++)
    for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
      {
        g_autofree char *path = g_strdup_printf ("/versions/1.%u/%s", minor, tests[i].name);

        test_add_data (path, tests[i].func, GUINT_TO_POINTER (100 + 10 * minor));
      }
  return g_test_run ();
}
