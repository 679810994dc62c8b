/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What platforms, devices and contexts do besides answering queries. */

#include "ccl-test.h"

static void
test_timers (Fixture *f)
{
  CCLPlatform *platform = ccl_context_get_platform (f->ctx, &f->err);
  cl_ulong before = ccl_device_get_host_timer (f->device, &f->err), device = 1, host = 1;

  if (!test_has_version (f, 210)
      || ccl_platform_get_info_scalar (platform, CL_PLATFORM_HOST_TIMER_RESOLUTION, cl_ulong, NULL)
             == 0)
    {
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "timers");
      g_assert_false (ccl_device_get_timers (f->device, &device, &host, &f->err));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "timers");
      g_assert_cmpuint (before + device + host, ==, 0);
      return;
    }

  g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, CL_QUEUE_PROFILING_ENABLE, &f->err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, 0, sizeof host, NULL, &f->err);
  ccl_device_get_timers (f->device, &device, &host, &f->err);
  CCLEvent *event =
      ccl_buffer_enqueue_write (buffer, queue, CL_TRUE, 0, sizeof host, &host, NULL, &f->err);
  ccl_queue_finish (queue, &f->err);
  g_assert_no_error (f->err);

  g_assert_cmpuint (before, >, 0);
  g_assert_cmpuint (before, <=, host);
  g_assert_cmpuint (host, <, ccl_device_get_host_timer (f->device, &f->err));
  g_assert_cmpuint (device, >, 0);
  g_assert_cmpuint (
      device, <,
      ccl_event_get_profiling_info_scalar (event, CL_PROFILING_COMMAND_END, cl_ulong, &f->err));
}

static void
test_from_type (Fixture *f)
{
  CCLPlatform *platform = ccl_context_get_platform (f->ctx, &f->err);
  cl_device_type type =
      ccl_device_get_info_scalar (f->device, CL_DEVICE_TYPE, cl_device_type, &f->err);
  g_autoptr (CCLContext) ctx = ccl_context_new_from_type (platform, type, &f->err);

  g_assert_no_error (f->err);
  g_assert_true (ccl_context_get_device (ctx, 0, &f->err) == f->device);

  g_assert_null (ccl_context_new_from_type (platform, CL_DEVICE_TYPE_CUSTOM, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "type 0x10");
}

static void CL_CALLBACK
on_destroyed (cl_context handle, void *calls)
{
  g_async_queue_push (calls, handle);
}

static void
test_destructor (Fixture *f)
{
  g_autoptr (GAsyncQueue) calls = g_async_queue_new ();
  g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (1, &f->device, &f->err);
  cl_context handle = ccl_context_unwrap (ctx);

  ccl_context_set_destructor_callback (ctx, on_destroyed, calls, &f->err);
  if (!test_has_version (f, 300))
    {
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "destructor", "3.0");
      return;
    }

  g_assert_no_error (f->err);
  g_assert_cmpint (g_async_queue_length (calls), ==, 0);
  g_clear_object (&ctx);
  g_assert_true (g_async_queue_timeout_pop (calls, 20 * G_TIME_SPAN_SECOND) == handle);
}

static void
test_extension_function (Fixture *f)
{
  typedef cl_int (CL_API_CALL * ListFunc) (cl_uint, cl_platform_id *, cl_uint *);
  CCLPlatform *platform = ccl_context_get_platform (f->ctx, &f->err);

  g_assert_true (ccl_platform_get_extension_function (platform, "clNothing", &f->err) == NULL);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "'clNothing'");

  /* Oclgrind offers no function this way. */
  if (test_driver_is (f, "Oclgrind"))
    return;

  ListFunc list =
      (ListFunc) ccl_platform_get_extension_function (platform, "clIcdGetPlatformIDsKHR", &f->err);
  cl_platform_id found = NULL;

  g_assert_no_error (f->err);
  g_assert_cmpint (list (1, &found, NULL), ==, CL_SUCCESS);
  g_assert_true (found == ccl_platform_unwrap (platform));
}

static void
test_unload_compiler (Fixture *f)
{
  ccl_platform_unload_compiler (ccl_context_get_platform (f->ctx, &f->err), &f->err);
  g_assert_no_error (f->err);

  g_autoptr (CCLProgram) program =
      test_build (f, "kernel void k (global int *x) { *x = 1; }", NULL);
  g_assert_nonnull (ccl_program_get_kernel (program, "k", &f->err));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/services/timers", test_timers);
  test_add ("/services/from-type", test_from_type);
  test_add ("/services/destructor", test_destructor);
  test_add ("/services/extension-function", test_extension_function);
  test_add ("/services/unload-compiler", test_unload_compiler);
  return g_test_run ();
}
