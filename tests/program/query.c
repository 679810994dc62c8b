/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What a program says of itself, SPIR-V, and options for each device. */

#include <string.h>

#include "ccl-test-run.h"

static const char *source;

static void
test_from_source (Fixture *f)
{
  g_autoptr (CCLProgram) program = ccl_program_new_from_source (f->ctx, source, &f->err);
  g_autoptr (CCLProgram) broken = ccl_program_new_from_source (f->ctx, source, &f->err);

  g_assert_cmpint (ccl_program_get_origin (program), ==, CCL_ORIGIN_SOURCE);
  g_assert_cmpint (ccl_program_get_state (program, f->device, &f->err), ==, CCL_STATE_LOADED);
  g_assert_cmpstr (ccl_program_get_source (program, &f->err), ==, source);
  g_assert_cmpstr (ccl_program_get_options (program, f->device, &f->err), ==, "");

  ccl_program_build (broken, NULL, NULL);
  g_assert_cmpint (ccl_program_get_state (broken, f->device, &f->err), ==, CCL_STATE_FAILED);

  ccl_program_build (program, "-DD=1 -cl-kernel-arg-info", &f->err);
  g_assert_cmpint (ccl_program_get_state (program, f->device, &f->err), ==, CCL_STATE_BUILT);
  g_assert_cmpstr (ccl_program_get_options (program, f->device, &f->err), ==,
                   "-DD=1 -cl-kernel-arg-info");

  g_auto (GStrv) names = ccl_program_list_kernel_names (program, &f->err);
  g_assert_cmpstrv (names, ((const char *[]){ "k", "z", NULL }));

  g_autoptr (GPtrArray) kernels = ccl_program_create_kernels (program, &f->err);
  g_assert_cmpuint (kernels->len, ==, 2);
  g_auto (GStrv) parameters = ccl_kernel_list_parameters (kernels->pdata[1], &f->err);
  g_assert_cmpstrv (parameters, ((const char *[]){ "local float* scratch", "float4 v", NULL }));

  g_autoptr (CCLProgram) copy = ccl_program_new_from_binary (
      f->ctx, f->device, ccl_program_get_binary (program, f->device, &f->err), NULL, &f->err);
  g_assert_cmpint (ccl_program_get_origin (copy), ==, CCL_ORIGIN_BINARY);
  g_assert_cmpint (ccl_program_get_state (copy, f->device, &f->err), ==, CCL_STATE_LOADED);
}

static void
test_from_link (Fixture *f)
{
  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);
  g_autoptr (GBytes) bytes = g_bytes_new_static (source, strlen (source));

  ccl_loader_add_bytes (loader, bytes, "object.cl");
  ccl_loader_add_options (loader, NULL, "-DD=1");

  g_autoptr (CCLProgram) object = ccl_loader_compile (loader, &f->err);
  g_assert_cmpint (ccl_program_get_state (object, f->device, &f->err), ==, CCL_STATE_COMPILED);

  g_autoptr (CCLProgram) library =
      ccl_program_link (f->ctx, 0, NULL, "-create-library", 1, &object, NULL, NULL, &f->err);
  g_assert_cmpint (ccl_program_get_state (library, f->device, &f->err), ==, CCL_STATE_LIBRARY);

  g_autoptr (CCLProgram) linked =
      ccl_program_link (f->ctx, 0, NULL, NULL, 1, &object, NULL, NULL, &f->err);
  g_assert_cmpint (ccl_program_get_state (linked, f->device, &f->err), ==, CCL_STATE_BUILT);
  g_assert_cmpint (ccl_program_get_origin (linked), ==, CCL_ORIGIN_LINK);
}

static void
test_device_options (Fixture *f)
{
  g_autoptr (CCLContext) ctx = ccl_context_new_any (&f->err);
  cl_uint n_devices = ccl_context_get_num_devices (ctx, &f->err);
  g_autoptr (CCLLoader) loader = ccl_loader_new (ctx);

  ccl_loader_add_file (loader, test_write ("k.cl", TEST_KERNEL ("ALL + D")));
  ccl_loader_add_options (loader, NULL, "-DALL=10");
  for (cl_uint i = 0; i < n_devices; i++)
    {
      g_autofree char *options = NULL;

      ccl_define_int (&options, "D", i);
      ccl_loader_add_options (loader, ccl_context_get_device (ctx, i, &f->err), options);
    }

  g_autoptr (CCLProgram) program = ccl_loader_load (loader, &f->err);
  for (cl_uint i = 0; i < n_devices; i++)
    {
      g_autoptr (CCLQueue) queue =
          ccl_queue_new (ctx, ccl_context_get_device (ctx, i, &f->err), 0, &f->err);
      Fixture on_device = { ctx, ccl_queue_get_device (queue, &f->err), queue, NULL };
      g_autofree char *expected = g_strdup_printf ("-DALL=10 -DD=%u", i);

      g_assert_no_error (f->err);
      g_assert_cmpint (test_run (&on_device, program), ==, 10 + i);
      g_assert_cmpstr (ccl_program_get_options (program, on_device.device, &f->err), ==, expected);
    }

  if (n_devices == 1)
    return;

  g_autoptr (CCLLoader) narrow = ccl_loader_new (f->ctx);
  ccl_loader_add_file (narrow, test_path ("k.cl"));
  ccl_loader_add_options (narrow, ccl_context_get_device (ctx, 1, &f->err), "-w");
  g_assert_null (ccl_loader_load (narrow, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_DEVICE, "not in the context");
}

/* PoCL lists only their parent. */
static void
test_sub_devices (Fixture *f)
{
  if (test_skip_unless (
          ccl_device_get_info_scalar (f->device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, NULL)
              > 1,
          "sub-devices"))
    return;

  const cl_device_partition_property props[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };
  CCLDevice *const *parts = ccl_device_create_subdevices (f->device, props, NULL, &f->err);
  g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (2, parts, &f->err);
  g_autoptr (CCLTeam) team = ccl_team_new (ctx, 0, &f->err);

  g_assert_no_error (f->err);
  g_assert_cmpuint (ccl_team_get_size (team), ==, 2);

  g_autoptr (CCLProgram) program =
      ccl_program_load (ctx, test_write ("k.cl", TEST_KERNEL ("n")), NULL, &f->err);
  ccl_program_save_binary (program, parts[1], test_path ("k.bin"), &f->err);
  g_autoptr (CCLProgram) copy =
      ccl_program_new_from_binary_file (ctx, parts[1], test_path ("k.bin"), NULL, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpint (ccl_program_get_origin (copy), ==, CCL_ORIGIN_BINARY);
}

static const char *
module_path (void)
{
  return g_test_get_filename (G_TEST_DIST, "program", "data", "constant.spv", NULL);
}

static gboolean
has_il (Fixture *f)
{
  return strstr (ccl_device_get_info_array (f->device, CL_DEVICE_IL_VERSION, char, NULL), "SPIR-V")
             != NULL
         && test_has_version (f, 210);
}

static void
test_il_refused (Fixture *f)
{
  g_autoptr (GBytes) module = test_read (module_path ());
  gsize size;
  const void *data = g_bytes_get_data (module, &size);

  g_assert_null (ccl_program_new_from_il (f->ctx, data, size / 8 * 4, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "SPIR-V");
  g_assert_null (ccl_program_new_from_il (f->ctx, source, strlen (source), &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "SPIR-V");

  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);
  ccl_loader_add_file (loader, test_write ("k.cl", source));
  ccl_loader_set_constant (loader, 3, &(int){ 1 }, sizeof (int));
  g_assert_null (ccl_loader_load (loader, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "only SPIR-V");

  if (has_il (f))
    return;
  g_assert_null (ccl_program_load (f->ctx, module_path (), NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "constant.spv");
}

static void
test_il (Fixture *f)
{
  if (test_skip_unless (has_il (f), "SPIR-V"))
    return;

  g_autoptr (GBytes) module = test_read (module_path ());
  g_autoptr (CCLProgram) plain = ccl_program_new_from_il (f->ctx, g_bytes_get_data (module, NULL),
                                                          g_bytes_get_size (module), &f->err);
  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);

  ccl_program_build (plain, NULL, &f->err);
  g_assert_cmpint (test_run (f, plain), ==, 108);
  g_assert_cmpint (ccl_program_get_origin (plain), ==, CCL_ORIGIN_IL);
  ccl_launch (ccl_program_get_kernel (plain, "k", &f->err), f->queue, CCL_RANGE (1), &f->err, NULL,
              2.5);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "argument 1", "2.5");

  /* The cache must tell the values apart. */
  g_setenv ("CCL_CACHE", "1", TRUE);
  ccl_loader_add_file (loader, module_path ());
  for (int value = 200; value <= 300; value += 100)
    {
      ccl_loader_set_constant (loader, 3, &value, sizeof value);

      g_autoptr (CCLProgram) special = ccl_loader_load (loader, &f->err);
      ccl_program_save_bundle (special, test_path ("k.cclb"), &f->err);
      g_assert_cmpint (test_run (f, special), ==, value + 8);
    }
  g_setenv ("CCL_CACHE", "0", TRUE);
  assert_loads (f, test_path ("k.cclb"), NULL, CCL_ORIGIN_BINARY, 308);
  assert_loads (f, test_path ("k.cclb"), "-w", CCL_ORIGIN_IL, 308);

  ccl_loader_set_constant (loader, 3, &(cl_long){ 1 }, sizeof (cl_long));
  g_assert_null (ccl_loader_load (loader, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "constant 3", "4 bytes");

  ccl_loader_set_constant (loader, 3, &(int){ 1 }, sizeof (int));
  ccl_loader_set_constant (loader, 99, &(int){ 1 }, sizeof (int));
  g_assert_null (ccl_loader_load (loader, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_SPEC_ID, "99");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  source = test_read_kernels ("program/kernels/query.cl");
  test_add ("/query/source", test_from_source);
  test_add ("/query/link", test_from_link);
  test_add ("/query/device-options", test_device_options);
  test_add ("/query/sub-devices", test_sub_devices);
  test_add ("/query/il-refused", test_il_refused);
  test_add ("/query/il", test_il);
  return g_test_run ();
}
