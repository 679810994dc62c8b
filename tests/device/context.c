/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Platforms, devices and contexts. */

#include "ccl-test-objects.h"

static void
test_platforms (void)
{
  GError *err = NULL;
  g_autoptr (CCLPlatforms) platforms = ccl_platforms_new (&err);
  cl_platform_id handles[16];
  cl_uint count = 0;

  clGetPlatformIDs (G_N_ELEMENTS (handles), handles, &count);
  g_assert_true (CCL_IS_PLATFORMS (CCL_PLATFORMS (platforms)));
  g_assert_cmpuint (ccl_platforms_count (platforms), ==, count);
  for (cl_uint i = 0; i < count; i++)
    assert_same (ccl_platform_unwrap (ccl_platforms_get (platforms, i)), handles[i]);
  assert_misuse (ccl_platforms_get (platforms, count));

  CCLPlatform *platform = ccl_platforms_get (platforms, 0);
  cl_device_id devices[16];

  clGetDeviceIDs (handles[0], CL_DEVICE_TYPE_ALL, G_N_ELEMENTS (devices), devices, &count);
  g_assert_cmpuint (ccl_platform_get_num_devices (platform, &err), ==, count);
  for (cl_uint i = 0; i < count; i++)
    {
      CCLDevice *device = ccl_platform_get_device (platform, i, &err);
      g_autoptr (CCLPlatform) owned = ccl_platform_new_from_device (device, &err);

      assert_same (ccl_device_unwrap (device), devices[i]);
      assert_same (ccl_platform_get_all_devices (platform, &err)[i], device);
      assert_same (owned, platform);
      assert_count (device, 1);
      assert_count (platform, 2);
    }
  g_assert_null (ccl_platform_get_device (platform, count, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "index");
}

static void
assert_version (const char *text, const char *prefix, cl_uint version)
{
  g_autofree char *start = g_strdup_printf ("%s %u.%u", prefix, version / 100, version / 10 % 10);

  g_assert_true (g_str_has_prefix (text, start));
  g_assert_cmpuint (version % 10, ==, 0);
}

static void
test_versions (Fixture *f)
{
  CCLPlatform *platform = ccl_context_get_platform (f->ctx, &f->err);

  assert_version (ccl_platform_get_info_string (platform, CL_PLATFORM_VERSION, NULL), "OpenCL",
                  ccl_platform_get_opencl_version (platform, &f->err));
  assert_version (ccl_device_get_info_array (f->device, CL_DEVICE_VERSION, char, NULL), "OpenCL",
                  ccl_device_get_opencl_version (f->device, &f->err));
  assert_version (ccl_device_get_info_array (f->device, CL_DEVICE_OPENCL_C_VERSION, char, NULL),
                  "OpenCL C", ccl_device_get_opencl_c_version (f->device, &f->err));
}

static const cl_device_partition_property equally[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };

static CCLDevice *
find_divisible (Fixture *f)
{
  CCLPlatform *platform = ccl_context_get_platform (f->ctx, NULL);

  for (cl_uint i = 0; i < ccl_platform_get_num_devices (platform, NULL); i++)
    {
      CCLDevice *device = ccl_platform_get_device (platform, i, NULL);

      if (ccl_device_get_info_scalar (device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, NULL)
          > 1)
        return device;
    }
  test_skip_unless (FALSE, "sub-devices");
  return NULL;
}

static void
test_subdevices (Fixture *f)
{
  CCLDevice *parent = find_divisible (f);
  cl_uint count = 0;

  if (parent == NULL)
    return;

  int before = ccl_wrapper_ref_count (CCL_WRAPPER (parent));
  CCLDevice *const *first = ccl_device_create_subdevices (parent, equally, &count, &f->err);
  CCLDevice *const *second = ccl_device_create_subdevices (parent, equally, NULL, &f->err);

  g_assert_no_error (f->err);
  g_assert_cmpuint (
      count, ==, ccl_device_get_info_scalar (parent, CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, NULL));
  g_assert_null (first[count]);
  g_assert_null (second[count]);
  assert_count (parent, before);
  for (cl_uint i = 0; i < count; i++)
    {
      g_assert_true (first[i] != second[i]);
      assert_count (first[i], 1);
      assert_same (
          ccl_device_get_info_scalar (first[i], CL_DEVICE_PARENT_DEVICE, cl_device_id, &f->err),
          ccl_device_unwrap (parent));
    }
}

static void
test_subdevices_refused (Fixture *f)
{
  cl_uint count = 9;

  g_assert_null (ccl_device_create_subdevices (
      f->device, (cl_device_partition_property[]){ 0xDEAD, 1, 0 }, &count, &f->err));
  g_assert_cmpuint (count, ==, 0);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "partition");
}

static void
test_foreign_subdevice (Fixture *f)
{
  CCLDevice *parent = find_divisible (f);
  const cl_device_partition_property one[] = { CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0 };
  cl_device_id handle;
  cl_uint before = 0, after = 0;

  if (parent == NULL)
    return;
  g_assert_cmpint (clCreateSubDevices (ccl_device_unwrap (parent), one, 1, &handle, NULL), ==,
                   CL_SUCCESS);

  g_autoptr (CCLContext) ctx =
      ccl_context_new_wrap (clCreateContext (NULL, 1, &handle, NULL, NULL, NULL));
  cl_command_queue raw = clCreateCommandQueue (ccl_context_unwrap (ctx), handle, 0, NULL);

  clRetainCommandQueue (raw);
  clGetDeviceInfo (handle, CL_DEVICE_REFERENCE_COUNT, sizeof before, &before, NULL);

  CCLQueue *queue = ccl_queue_new_wrap (raw);

  assert_count (ccl_queue_get_device (queue, &f->err), 1);
  ccl_queue_destroy (queue);
  clGetDeviceInfo (handle, CL_DEVICE_REFERENCE_COUNT, sizeof after, &after, NULL);
  g_assert_cmpuint (after, ==, before);
  clReleaseCommandQueue (raw);
  g_clear_object (&ctx);
  clReleaseDevice (handle);
}

static void CL_CALLBACK
on_report (const char *text G_GNUC_UNUSED, const void *detail G_GNUC_UNUSED,
           size_t size G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void
test_from_devices (Fixture *f)
{
  CCLPlatform *platform = ccl_context_get_platform (f->ctx, &f->err);
  const cl_context_properties props[] = { CL_CONTEXT_PLATFORM,
                                          (cl_context_properties) ccl_platform_unwrap (platform),
                                          0 };
  cl_uint count = ccl_platform_get_num_devices (platform, &f->err);
  CCLDevice *const *devices = ccl_platform_get_all_devices (platform, &f->err);
  g_autoptr (CCLContext) all =
      ccl_context_new_from_devices_full (props, count, devices, on_report, f, &f->err);
  g_autoptr (CCLContext) last = ccl_context_new_from_devices (1, &devices[count - 1], &f->err);
  const CCLWrapperInfo *info = ccl_context_get_info (last, CL_CONTEXT_PROPERTIES, &f->err);

  g_assert_no_error (f->err);
  g_assert_cmpmem (info->value, info->size, props, sizeof props);
  g_assert_cmpuint (ccl_context_get_num_devices (all, &f->err), ==, count);
  g_assert_cmpmem (ccl_context_get_all_devices (all, &f->err), count * sizeof (gpointer), devices,
                   count * sizeof (gpointer));
  assert_same (ccl_context_get_device (last, 0, &f->err), devices[count - 1]);
  g_assert_null (ccl_context_get_device (last, 1, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "index 1");
  g_assert_null (ccl_context_new_from_devices_full (NULL, 1, devices, NULL, f, &f->err));
  assert_verdict (&f->err, CL_INVALID_VALUE);
}

/* Takes @ctx, which must have all of the platform's devices of @type, or be NULL for none. */
static void
assert_all_of_type (Fixture *f, CCLContext *ctx, cl_device_type type)
{
  CCLPlatform *platform = ccl_context_get_platform (f->ctx, NULL);
  cl_uint count = 0;

  for (cl_uint i = 0; i < ccl_platform_get_num_devices (platform, NULL); i++)
    count += (ccl_device_get_info_scalar (ccl_platform_get_device (platform, i, NULL),
                                          CL_DEVICE_TYPE, cl_device_type, NULL)
              & type)
             != 0;

  g_assert_true ((ctx == NULL) == (count == 0));
  if (ctx == NULL)
    assert_fails (&f->err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "No device");
  else
    g_assert_cmpuint (ccl_context_get_num_devices (ctx, &f->err), ==, count);
  ccl_context_destroy (ctx);
}

static void
test_from_filters (Fixture *f)
{
  CCLDevSelFilters filters = NULL;
  const cl_device_type all = CL_DEVICE_TYPE_ALL;

  assert_all_of_type (f, ccl_context_new_cpu (&f->err), CL_DEVICE_TYPE_CPU);
  assert_all_of_type (f, ccl_context_new_gpu (&f->err), CL_DEVICE_TYPE_GPU);
  assert_all_of_type (f, ccl_context_new_accel (&f->err), CL_DEVICE_TYPE_ACCELERATOR);
  assert_all_of_type (f, ccl_context_new_any (&f->err), all);
  assert_all_of_type (f, ccl_context_new_from_indep_filter (NULL, NULL, &f->err), all);
  assert_all_of_type (f, ccl_context_new_from_dep_filter (ccl_devsel_dep_platform, NULL, &f->err),
                      all);
  assert_all_of_type (f, ccl_context_new_from_filter (7, NULL, NULL, &f->err), all);
  assert_all_of_type (f, ccl_context_new_from_filters (&filters, &f->err), all);

  ccl_devsel_add_indep_filter (&filters, ccl_devsel_indep_string, "no such device");
  assert_all_of_type (f, ccl_context_new_from_filters (&filters, &f->err), 0);
  g_assert_null (filters);
  g_assert_null (ccl_context_new_from_filters_full (NULL, &filters, NULL, f, &f->err));
  assert_verdict (&f->err, CL_INVALID_VALUE);
  g_assert_null (ccl_context_new_from_filter (7, (void *) ccl_devsel_dep_platform, NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "7");
  g_assert_null (ccl_context_new_from_device_index (&(cl_uint){ 99 }, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "99");
}

static void
test_filtered_device_count (void)
{
  g_autoptr (CCLContext) ctx = ccl_context_new_any (NULL);

  assert_count (ctx, 1);
  assert_count (ccl_context_get_device (ctx, 0, NULL), 1);
}

static void
test_image_formats (Fixture *f)
{
  cl_image_format wanted[512];
  cl_uint n_wanted = 0, count = 0, n_other = 0;
  const cl_image_format *formats = ccl_context_get_supported_image_formats (
      f->ctx, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &count, &f->err);

  ccl_image_get_supported_formats (f->ctx, CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE3D, &n_other,
                                   NULL);
  clGetSupportedImageFormats (ccl_context_unwrap (f->ctx), CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D,
                              G_N_ELEMENTS (wanted), wanted, &n_wanted);
  g_assert_cmpuint (count, >, 0);
  g_assert_cmpmem (formats, count * sizeof *formats, wanted, n_wanted * sizeof *wanted);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/context/platforms", test_platforms);
  test_add ("/context/versions", test_versions);
  test_add ("/context/subdevices", test_subdevices);
  test_add ("/context/subdevices-refused", test_subdevices_refused);
  test_add ("/context/foreign-subdevice", test_foreign_subdevice);
  test_add ("/context/from-devices", test_from_devices);
  test_add ("/context/from-filters", test_from_filters);
  test_add_bare ("/context/filtered-device-count", test_filtered_device_count);
  test_add ("/context/image-formats", test_image_formats);
  return g_test_run ();
}
