/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Identity, reference counts and lifetime. */

#include "ccl-test-objects.h"

#define SOURCE "kernel void k (local int *a, global int *b) { *b = 0; }"

static cl_uint
count_in_driver (cl_context context)
{
  cl_uint count = 0;

  g_assert_cmpint (
      clGetContextInfo (context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL), ==,
      CL_SUCCESS);
  return count;
}

static CCLImage *
new_image (CCLContext *ctx, GError **err)
{
  return ccl_image_new (ctx, 0, &(cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 }, NULL, err,
                        "image_type", CL_MEM_OBJECT_IMAGE2D, "image_width", (size_t) 2,
                        "image_height", (size_t) 2, NULL);
}

#define CHECK_KIND(kind, KIND, name)                                                               \
  G_STMT_START                                                                                     \
  {                                                                                                \
    int count = ccl_wrapper_ref_count (CCL_WRAPPER (kind));                                        \
    g_assert_true (CCL_IS_WRAPPER (kind) && CCL_IS_##KIND (kind));                                 \
    g_assert_cmpuint (G_OBJECT_TYPE (CCL_##KIND (kind)), ==, CCL_TYPE_##KIND);                     \
    g_assert_cmpstr (ccl_wrapper_get_class_name (CCL_WRAPPER (kind)), ==, name);                   \
    assert_same (ccl_##kind##_new_wrap (ccl_##kind##_unwrap (kind)), kind);                        \
    ccl_##kind##_ref (kind);                                                                       \
    assert_count (kind, count + 2);                                                                \
    ccl_##kind##_unref (kind);                                                                     \
    ccl_##kind##_destroy (kind);                                                                   \
    assert_count (kind, count);                                                                    \
  }                                                                                                \
  G_STMT_END

static void
test_kinds (void)
{
  GError *err = NULL;
  g_autoptr (CCLContext) context = ccl_context_new_any (&err);
  g_autoptr (CCLDevice) device = g_object_ref (ccl_context_get_device (context, 0, &err));
  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, &err);
  g_autoptr (CCLQueue) queue = ccl_queue_new (context, device, 0, &err);
  g_autoptr (CCLEvent) event = ccl_user_event_new (context, &err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (context, 0, 4, NULL, &err);
  g_autoptr (CCLImage) image = new_image (context, &err);
  g_autoptr (CCLSampler) sampler = ccl_sampler_new_full (context, NULL, &err);
  g_autoptr (CCLProgram) program = ccl_program_new_from_source (context, SOURCE, &err);

  ccl_program_build (program, NULL, &err);

  g_autoptr (CCLKernel) kernel = ccl_kernel_new (program, "k", &err);

  g_assert_no_error (err);
  g_assert_false (ccl_wrapper_memcheck ());
  CHECK_KIND (platform, PLATFORM, "Platform");
  CHECK_KIND (device, DEVICE, "Device");
  CHECK_KIND (context, CONTEXT, "Context");
  CHECK_KIND (queue, QUEUE, "Queue");
  CHECK_KIND (event, EVENT, "Event");
  CHECK_KIND (buffer, BUFFER, "Buffer");
  CHECK_KIND (image, IMAGE, "Image");
  CHECK_KIND (sampler, SAMPLER, "Sampler");
  CHECK_KIND (program, PROGRAM, "Program");
  CHECK_KIND (kernel, KERNEL, "Kernel");

  /* Only the queue holds the context, and the kernel does not hold its program. */
  assert_count (context, 2);
  assert_count (device, 3);
  assert_count (platform, 2);
  assert_count (program, 1);

  cl_uint version = ccl_platform_get_opencl_version (platform, &err);

  g_assert_cmpuint (version, >=, 120);
  g_assert_cmpuint (ccl_context_get_opencl_version (context, &err), ==, version);
  g_assert_cmpuint (ccl_event_get_opencl_version (event, &err), ==, version);
  g_assert_cmpuint (ccl_memobj_get_opencl_version (CCL_MEMOBJ (image), &err), ==, version);
  g_assert_cmpuint (ccl_program_get_opencl_version (program, &err), ==, version);
  g_assert_cmpuint (ccl_kernel_get_opencl_version (kernel, &err), ==, version);
  assert_count (context, 2);

  ccl_memobj_ref (buffer);
  ccl_wrapper_ref (CCL_WRAPPER (sampler));
  ccl_context_ref (context);

  g_autoptr (CCLMemObj) mem = CCL_MEMOBJ (buffer);
  g_autoptr (CCLWrapper) wrapper = CCL_WRAPPER (sampler);
  g_autoptr (CCLDevContainer) container = CCL_DEV_CONTAINER (context);
  g_autoptr (CCLImage) alias = ccl_image_new_wrap (ccl_memobj_unwrap (mem));

  assert_same (alias, buffer);
  assert_count (buffer, 3);
  assert_count (wrapper, 2);
  g_assert_cmpstr (ccl_wrapper_get_class_name (CCL_WRAPPER (alias)), ==, "Buffer");
  g_assert_true (CCL_IS_MEMOBJ (image) && !CCL_IS_MEMOBJ (sampler));
  g_assert_true (CCL_IS_DEV_CONTAINER (container) && CCL_IS_DEV_CONTAINER (program));
  g_assert_true (ccl_user_event_set_status (event, CL_COMPLETE, NULL));
}

static void
test_new_wrap (Fixture *f)
{
  cl_device_id device = ccl_device_unwrap (f->device);
  cl_context handle = clCreateContext (NULL, 1, &device, NULL, NULL, NULL);

  clRetainContext (handle);

  CCLContext *ctx = ccl_context_new_wrap (handle);

  assert_count (ctx, 1);
  assert_same (ccl_context_unwrap (ctx), handle);
  assert_same (ccl_context_new_wrap (handle), ctx);
  g_assert_cmpuint (count_in_driver (handle), ==, 2);
  ccl_context_destroy (ctx);
  g_assert_cmpuint (count_in_driver (handle), ==, 2);
  ccl_context_destroy (ctx);
  g_assert_cmpuint (count_in_driver (handle), ==, 1);
  clReleaseContext (handle);
}

static void
test_holders (void)
{
  GError *err = NULL;
  g_autoptr (CCLPlatforms) platforms = ccl_platforms_new (&err);
  CCLPlatform *platform = ccl_platforms_get (platforms, 0);
  CCLDevice *device = ccl_platform_get_device (platform, 0, &err);
  CCLContext *ctx = ccl_context_new_from_devices (1, &device, &err);
  CCLProgram *program = ccl_program_new_from_source (ctx, SOURCE, &err);
  CCLBuffer *buffer = ccl_buffer_new (ctx, 0, 4, NULL, &err);

  ccl_program_build (program, NULL, &err);
  assert_count (ccl_program_get_kernel (program, "k", &err), 1);
  assert_count (platform, 1);
  assert_count (device, 1);
  assert_count (ctx, 1);

  assert_same (ccl_context_get_device (ctx, 0, &err), device);
  assert_count (device, 2);
  assert_count (platform, 1);
  assert_same (ccl_context_get_platform (ctx, &err), platform);
  assert_count (platform, 2);
  g_assert_cmpuint (ccl_program_get_num_devices (program, &err), ==, 1);
  assert_count (device, 3);

  CCLQueue *queue = ccl_queue_new (ctx, NULL, 0, &err);

  assert_count (device, 4);
  assert_count (ctx, 2);
  assert_same (ccl_queue_get_context (queue, &err), ctx);
  assert_same (ccl_queue_get_device (queue, &err), device);
  assert_count (ccl_enqueue_marker (queue, NULL, &err), 1);
  assert_count (queue, 1);
  assert_count (device, 4);
  assert_count (ctx, 2);

  ccl_queue_finish (queue, &err);
  ccl_queue_destroy (queue);
  ccl_program_destroy (program);
  ccl_buffer_destroy (buffer);
  ccl_context_destroy (ctx);
  assert_count (device, 1);
  assert_count (platform, 1);
  g_assert_no_error (err);
}

static void
test_queue_makes_context_hold (void)
{
  g_autoptr (CCLContext) ctx = ccl_context_new_any (NULL);
  g_autoptr (CCLQueue) queue = ccl_queue_new (ctx, NULL, 0, NULL);

  assert_count (ccl_queue_get_device (queue, NULL), 2);
  assert_count (ccl_context_get_platform (ctx, NULL), 1);
}

/* Objects that outlive their context's wrapper must not release it again. */
static void
test_context_wrapper_gone (void)
{
  GError *err = NULL;
  CCLContext *ctx = ccl_context_new_any (&err);
  cl_context handle = ccl_context_unwrap (ctx);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (ctx, 0, 4, NULL, &err);
  CCLQueue *queue = ccl_queue_new (ctx, NULL, 0, &err);
  cl_command_queue raw = ccl_queue_unwrap (queue);

  clRetainCommandQueue (raw);
  clRetainContext (handle);
  ccl_queue_destroy (queue);
  ccl_context_destroy (ctx);

  cl_uint before = count_in_driver (handle);

  for (int i = 0; i < 5; i++)
    {
      g_assert_cmpuint (ccl_memobj_get_opencl_version (CCL_MEMOBJ (buffer), &err), >=, 120);
      clRetainCommandQueue (raw);
      queue = ccl_queue_new_wrap (raw);
      assert_count (ccl_queue_get_context (queue, &err), 1);
      assert_same (ccl_context_unwrap (ccl_queue_get_context (queue, &err)), handle);
      ccl_queue_destroy (queue);
      g_assert_cmpuint (count_in_driver (handle), ==, before);
    }
  g_assert_no_error (err);
  clReleaseCommandQueue (raw);
  clReleaseContext (handle);
}

static void
test_wrapped_queue (Fixture *f)
{
  cl_command_queue raw =
      clCreateCommandQueue (ccl_context_unwrap (f->ctx), ccl_device_unwrap (f->device), 0, NULL);
  g_autoptr (CCLQueue) queue = ccl_queue_new_wrap (raw);

  assert_count (f->ctx, 2);
  assert_count (f->device, 2);
  assert_same (ccl_queue_get_context (queue, &f->err), f->ctx);
  assert_count (f->ctx, 3);
  assert_count (f->device, 2);
  assert_same (ccl_queue_get_device (queue, &f->err), f->device);
  assert_count (f->device, 3);
}

static void
test_any_order (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int round = 0; round < 8; round++)
    {
      GError *err = NULL;
      CCLContext *ctx = ccl_context_new_any (&err);
      CCLQueue *queue = ccl_queue_new (ctx, NULL, 0, &err);
      CCLBuffer *buffer = ccl_buffer_new (ctx, 0, 256, NULL, &err);
      CCLProgram *program = ccl_program_new_from_source (ctx, SOURCE, &err);

      ccl_program_build (program, NULL, &err);

      gpointer objects[] = {
        g_object_ref (ccl_program_get_kernel (program, "k", &err)),
        g_object_ref (ccl_enqueue_marker (queue, NULL, &err)),
        g_object_ref (ccl_context_get_platform (ctx, &err)),
        g_object_ref (ccl_program_get_device (program, 0, &err)),
        ccl_buffer_new_from_region (buffer, 0, 0, 4, &err),
        ccl_sampler_new_full (ctx, NULL, &err),
        new_image (ctx, &err),
        ctx,
        queue,
        buffer,
        program,
      };

      ccl_kernel_set_args (objects[0], ccl_arg_local (1, cl_int), buffer, NULL);
      ccl_queue_finish (queue, &err);
      g_assert_no_error (err);
      for (int left = G_N_ELEMENTS (objects); left > 0; left--)
        {
          int i = g_rand_int_range (rand, 0, left);

          g_assert_false (ccl_wrapper_memcheck ());
          g_object_unref (objects[i]);
          objects[i] = objects[left - 1];
        }
      g_assert_true (ccl_wrapper_memcheck ());
    }
}

static void
test_memcheck_ignores_values (void)
{
  CCLContext *ctx = ccl_context_new_any (NULL);
  CCLEvent *event = ccl_user_event_new (ctx, NULL);
  g_auto (CCLEventWaitList) wait = NULL;
  g_auto (CCLDevSelFilters) filters = NULL;
  g_autoptr (CCLArg) arg = ccl_arg_local (2, cl_int);

  ccl_user_event_set_status (event, CL_COMPLETE, NULL);
  ccl_ewl (&wait, event, NULL);
  ccl_devsel_add_dep_filter (&filters, ccl_devsel_dep_platform, NULL);
  ccl_event_destroy (event);
  ccl_context_destroy (ctx);
  g_assert_cmpuint (ccl_arg_size (arg), ==, 8);
  g_assert_true (ccl_wrapper_memcheck ());
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/wrapper/kinds", test_kinds);
  test_add ("/wrapper/new-wrap", test_new_wrap);
  test_add_bare ("/wrapper/holders", test_holders);
  test_add_bare ("/wrapper/queue-makes-context-hold", test_queue_makes_context_hold);
  test_add_bare ("/wrapper/context-wrapper-gone", test_context_wrapper_gone);
  test_add ("/wrapper/wrapped-queue", test_wrapped_queue);
  test_add_bare ("/wrapper/any-order", test_any_order);
  test_add_bare ("/wrapper/memcheck-ignores-values", test_memcheck_ignores_values);
  return g_test_run ();
}
