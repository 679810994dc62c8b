/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test-objects.h"

static void
test_domains (void)
{
  CCLErr *err = g_error_new_literal (CCL_ERROR, CCL_ERROR_OTHER, "text");

  g_assert_cmpstr (g_quark_to_string (CCL_ERROR), ==, "ccl-error-quark");
  g_assert_cmpstr (g_quark_to_string (CCL_OCL_ERROR), ==, "ccl-ocl-error-quark");
  ccl_err_clear (&err);
  g_assert_null (err);
  ccl_err_clear (&err);
  ccl_err_clear (NULL);
}

static void
test_phrases (void)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  g_assert_cmpstr (ccl_err (CL_SUCCESS), ==, "Success");
  g_assert_cmpstr (ccl_err (CL_DEVICE_NOT_FOUND), ==, "Device not found");
  g_assert_cmpstr (ccl_err (CL_INVALID_WORK_GROUP_SIZE), ==, "Invalid work group size");
  g_assert_cmpstr (ccl_err (-72), ==, "Max size restriction exceeded");

  g_hash_table_add (seen, (gpointer) ccl_err (1));
  g_assert_true (g_hash_table_add (seen, (gpointer) ccl_err (-20)));
  for (int code = 0; code >= -72; code--)
    {
      if (code <= -20 && code >= -29)
        g_assert_cmpstr (ccl_err (code), ==, ccl_err (-20));
      else
        g_assert_true (g_hash_table_add (seen, (gpointer) ccl_err (code)));
      g_assert_false (g_str_has_suffix (ccl_err (code), "."));
    }
  g_assert_cmpstr (ccl_err (-73), ==, ccl_err (1));
  g_assert_cmpstr (ccl_err (G_MININT), ==, ccl_err (1));
  g_assert_cmpstr (ccl_err (G_MAXINT), ==, ccl_err (1));
}

static void
test_driver_status (Fixture *f)
{
  g_assert_null (ccl_buffer_new (f->ctx, 0, 0, NULL, NULL));
  g_assert_null (ccl_buffer_new (f->ctx, 0, 0, NULL, &f->err));
  g_assert_true (g_str_has_suffix (f->err->message, " (OpenCL error -61: Invalid buffer size)."));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_BUFFER_SIZE, "buffer of 0 bytes");
}

static void
test_misuse (Fixture *f)
{
  CCLBuffer *sub = NULL;

  assert_misuse (ccl_buffer_new (NULL, 0, 4, NULL, &f->err));
  assert_misuse (ccl_buffer_new_from_region (sub, 0, 0, 4, &f->err));
  assert_misuse (ccl_queue_flush (NULL, &f->err));
  assert_misuse (ccl_queue_finish (NULL, &f->err));
  assert_misuse (ccl_queue_new (NULL, NULL, 0, &f->err));
  assert_misuse (ccl_enqueue_marker (NULL, NULL, &f->err));
  assert_misuse (ccl_context_get_num_devices (NULL, &f->err));
  assert_misuse (ccl_context_new_from_devices (0, &f->device, &f->err));
  assert_misuse (
      ccl_context_get_supported_image_formats (f->ctx, 0, CL_MEM_OBJECT_IMAGE2D, NULL, &f->err));
  assert_misuse (ccl_program_new_from_source_files (f->ctx, 0, (const char *[]){ "a" }, &f->err));
  assert_misuse (ccl_program_build (NULL, NULL, &f->err));
  assert_misuse (ccl_device_get_info_scalar (NULL, CL_DEVICE_TYPE, cl_device_type, &f->err));
  assert_misuse (ccl_arg_new (&sub, 0));
}

static void
test_null_ignored (void)
{
  ccl_buffer_destroy (NULL);
  ccl_context_destroy (NULL);
  ccl_device_destroy (NULL);
  ccl_event_destroy (NULL);
  ccl_image_destroy (NULL);
  ccl_kernel_destroy (NULL);
  ccl_platform_destroy (NULL);
  ccl_platforms_destroy (NULL);
  ccl_program_destroy (NULL);
  ccl_queue_destroy (NULL);
  ccl_sampler_destroy (NULL);
  ccl_devsel_devices_destroy (NULL);
  ccl_arg_destroy (NULL);
  ccl_strv_clear (NULL);
  ccl_wrapper_ref (NULL);
  ccl_queue_gc (NULL);
  ccl_queue_set_event_limit (NULL, 1);
  ccl_queue_iter_event_init (NULL);
  ccl_event_set_name (NULL, "name");
  ccl_event_wait_list_clear (NULL);
  ccl_kernel_set_arg (NULL, 0, ccl_arg_local (1, cl_int));
  ccl_kernel_set_args (NULL, ccl_arg_local (1, cl_int), NULL);
  ccl_kernel_set_args_v (NULL, (void *[]){ ccl_arg_local (1, cl_int), NULL });

  assert_count (NULL, -1);
  g_assert_null (ccl_wrapper_unwrap (NULL));
  g_assert_null (ccl_wrapper_get_class_name (NULL));
  g_assert_null (ccl_queue_iter_event_next (NULL));
  g_assert_null (ccl_queue_produce_event (NULL, NULL));
  g_assert_null (ccl_event_get_name (NULL));
  g_assert_null (ccl_event_get_final_name (NULL));
  g_assert_null (ccl_platforms_get (NULL, 0));
  g_assert_null (ccl_arg_value (NULL));
  g_assert_cmpuint (ccl_arg_size (NULL), ==, 0);
  g_assert_cmpuint (ccl_platforms_count (NULL), ==, 0);
}

static void
test_version (void)
{
  int saved = begin_capture ();

  ccl_common_version_print ("tool");

  g_autofree char *text = end_capture (saved);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autofree char *version = g_strdup_printf ("v%d.%d.%d%s", CCL_VERSION_MAJOR, CCL_VERSION_MINOR,
                                              CCL_VERSION_PATCH, CCL_VERSION_TWEAK);

  g_assert_true (g_pattern_match_simple (
      "tool " CCL_VERSION_STRING_FINAL " *" CCL_COMPILER "*OpenCL " CCL_OPENCL_VERSION, lines[0]));
  g_assert_nonnull (strstr (text, "LGPL"));
  g_assert_cmpstr (CCL_VERSION_STRING, ==, version);
  g_assert_true (g_str_has_prefix (CCL_VERSION_STRING_FULL, version));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/error/domains", test_domains);
  test_add_bare ("/error/phrases", test_phrases);
  test_add ("/error/driver-status", test_driver_status);
  test_add ("/error/misuse", test_misuse);
  test_add_bare ("/error/null-ignored", test_null_ignored);
  test_add_bare ("/error/version", test_version);
  return g_test_run ();
}
