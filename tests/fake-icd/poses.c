/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The fake driver poses as drivers that need hardware, as far as their sources tell. */

#include "rig.h"

typedef struct
{
  const char *platform;
  cl_uint version;
  const char *device_version, *c_version, *il_version, *extensions;
  size_t max_variable_size;
  FakeQuirks quirks;
} Pose;

static const Pose amd = { "AMD Accelerated Parallel Processing",
                          210,
                          "OpenCL 2.0 ",
                          "OpenCL C 2.0 ",
                          "",
                          "cl_khr_fp64 cl_khr_subgroups ",
                          1 << 28,
                          0 };
static const Pose intel = { "Intel(R) OpenCL Graphics",
                            300,
                            "OpenCL 3.0 NEO ",
                            "OpenCL C 1.2 ",
                            "SPIR-V_1.2",
                            "cl_khr_subgroups cl_khr_il_program ",
                            1 << 16,
                            FAKE_HIDES_TYPES };
static const Pose clvk = { "clvk",
                           300,
                           "OpenCL 3.0 CLVK on Vulkan v1.3.0 driver 1",
                           "OpenCL C 1.2 CLVK on Vulkan v1.3.0 driver 1",
                           "SPIR-V_1.2",
                           "cl_khr_il_program",
                           0,
                           FAKE_ALONE_IN_CONTEXT };

/* A platform of 1.2 with the two extensions that 2.1 took in. */
static const Pose extended = {
  "Old", 120, "OpenCL 1.2 ", "OpenCL C 1.2 ", "SPIR-V_1.2", "cl_khr_subgroups cl_khr_il_program",
  0,     0
};

/* Its context has the first @n_devices of two. */
static Rig
rig_new_posing (const Pose *pose, guint n_devices)
{
  Rig rig = { .version = pose->version,
              .platform = fake_add_platform (pose->platform, pose->version) };
  CCLDevice *devices[2];

  for (guint i = 0; i < 2; i++)
    {
      cl_device_id id = rig.ids[i] = fake_add_device (rig.platform, "Posing", CL_DEVICE_TYPE_GPU);

      fake_answer_text (id, CL_DEVICE_VERSION, pose->device_version);
      fake_answer_text (id, CL_DEVICE_OPENCL_C_VERSION, pose->c_version);
      fake_answer_text (id, CL_DEVICE_EXTENSIONS, pose->extensions);
      fake_answer_value (id, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size_t, pose->max_variable_size);
      fake_answer_text (id, CL_DEVICE_IL_VERSION, pose->il_version);
      fake_set_quirks (id, pose->quirks);
      devices[i] = ccl_device_new_wrap (id);
    }

  rig.ctx = ccl_context_new_from_devices (n_devices, devices, &rig.err);
  for (guint i = 0; i < n_devices; i++)
    rig.devices[i] = ccl_context_get_device (rig.ctx, i, &rig.err);
  rig.queue = ccl_queue_new (rig.ctx, NULL, 0, &rig.err);
  g_object_unref (devices[0]);
  g_object_unref (devices[1]);
  return rig;
}

static void
test_runs (gconstpointer pose)
{
  g_auto (Rig) rig = rig_new_posing (pose, 1);

  for (int round = 0; round < 2; round++)
    {
      g_autoptr (CCLProgram) program = rig_load (&rig, &rig.err);

      rig_run (&rig, program, &rig.err);
      g_assert_no_error (rig.err);
      g_assert_cmpint (ccl_program_get_origin (program), ==,
                       round == 0 ? CCL_ORIGIN_SOURCE : CCL_ORIGIN_BINARY);
    }
}

static void
test_null_context (void)
{
  g_auto (Rig) rig = rig_new_posing (&clvk, 2);

  g_assert_null (rig.ctx);
  assert_fails (&rig.err, CCL_OCL_ERROR, CL_INVALID_OPERATION, "Cannot create a context");
}

static void
test_team_after_launch (void)
{
  g_auto (Rig) rig = rig_new_posing (&intel, 2);
  g_autoptr (CCLProgram) program = rig_load (&rig, &rig.err);
  g_autoptr (CCLTeam) team = ccl_team_new (rig.ctx, 0, &rig.err);
  CCLKernel *kernel = ccl_program_get_kernel (program, "add", &rig.err);
  cl_int x[32] = { 0 };

  /* This leaves the kernel with a buffer that is gone. */
  rig_run (&rig, program, &rig.err);
  guint n_created = fake_count_calls ("clCreateKernel");

  for (int round = 1; round <= 2; round++)
    {
      ccl_team_launch (team, kernel, CCL_RANGE (32), &rig.err,
                       CCL_SPLIT (CCL_HOST (x, sizeof x), sizeof *x), CCL_VALUE ((cl_int) 7));
      g_assert_no_error (rig.err);
      for (gsize i = 0; i < G_N_ELEMENTS (x); i++)
        g_assert_cmpint (x[i], ==, 7 * round);

      /* The devices' copies would lack this, so now they must use the kernel itself. */
      ccl_kernel_set_exec_info (kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                                &(cl_bool){ CL_TRUE }, sizeof (cl_bool), &rig.err);
      g_assert_cmpuint (fake_count_calls ("clCreateKernel") - n_created, ==, 2);
    }
  g_assert_cmpuint (fake_count_launches (ccl_kernel_unwrap (kernel)), ==, 3);
}

static void
test_sub_groups (gconstpointer pose)
{
  g_auto (Rig) rig = rig_new_posing (pose, 1);
  g_autoptr (CCLKernel) kernel = ccl_kernel_new_from_source (rig.ctx, FAKE_SOURCE, "add", &rig.err);
  g_autoptr (CCLDevice) other = ccl_device_new_wrap (rig.ids[1]);
  const cl_uint count = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
  size_t local = 16, answer;

  ccl_kernel_get_subgroup_info (kernel, rig.devices[0], count, &local, 1, &answer, 1, &rig.err);
  g_assert_no_error (rig.err);
  g_assert_cmpuint (answer, ==, 4);
  g_assert_cmpuint (fake_count_calls ("clGetKernelSubGroupInfo"), ==, 0);

  ccl_kernel_get_subgroup_info (kernel, rig.devices[0], CL_KERNEL_MAX_NUM_SUB_GROUPS, NULL, 0,
                                &answer, 1, &rig.err);
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "needs OpenCL 2.1");

  g_assert_false (ccl_kernel_get_subgroup_info (kernel, other, count, &local, 1, &answer, 1, NULL));

  fake_answer_text (rig.ids[0], CL_DEVICE_EXTENSIONS, "cl_khr_subgroups_extended");
  ccl_kernel_get_subgroup_info (kernel, rig.devices[0], count, &local, 1, &answer, 1, &rig.err);
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "needs OpenCL 2.1");
}

static void
test_il_extension (void)
{
  g_auto (Rig) rig = rig_new_posing (&extended, 1);
  const char *path = test_get_module ("binary/data/add.spv");
  g_autoptr (CCLProgram) program = ccl_program_load (rig.ctx, path, NULL, &rig.err);

  rig_run (&rig, program, &rig.err);
  g_assert_no_error (rig.err);
  g_assert_cmpint (ccl_program_get_origin (program), ==, CCL_ORIGIN_IL);

  fake_answer_text (rig.ids[0], CL_DEVICE_EXTENSIONS, "");
  g_assert_null (ccl_program_load (rig.ctx, path, "-DANOTHER", &rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "needs OpenCL 2.1");
}

/* The device lists the OpenCL C versions 1.2, @major.0 and 3.0. */
static void
assert_standard (const Pose *pose, guint major, const char *options, const char *expected)
{
  g_auto (Rig) rig = rig_new_posing (pose, 1);
  g_autoptr (CCLLoader) loader = ccl_loader_new (rig.ctx);
  const cl_name_version versions[] = { { 0x402000, "OpenCL C" },
                                       { major << 22, "OpenCL C" },
                                       { 0xc00000, "OpenCL C" } };
  char given[200] = "";

  g_setenv ("CCL_CACHE", "0", TRUE);
  if (pose->version >= 300)
    fake_answer (rig.ids[0], CL_DEVICE_OPENCL_C_ALL_VERSIONS, versions, sizeof versions);
  ccl_loader_add_file (loader, test_write ("k.cl", "global int counter;\n" FAKE_SOURCE));
  ccl_loader_add_variable (loader, "counter");
  ccl_loader_add_options (loader, NULL, options);

  g_autoptr (CCLProgram) program = ccl_loader_load (loader, &rig.err);
  g_assert_no_error (rig.err);
  clGetProgramBuildInfo (ccl_program_unwrap (program), rig.ids[0], CL_PROGRAM_BUILD_OPTIONS,
                         sizeof given, given, NULL);

  const char *found = g_strrstr (given, "-cl-std=");
  g_autofree char *standard = found != NULL ? g_strndup (found + strlen ("-cl-std="), 5) : NULL;
  g_assert_cmpstr (standard, ==, expected);
  g_unsetenv ("CCL_CACHE");
}

static void
test_variables (void)
{
  assert_standard (&amd, 1, "", "CL2.0");
  assert_standard (&intel, 1, "", "CL3.0");
  assert_standard (&intel, 2, "", "CL2.0");
  assert_standard (&intel, 2, "-cl-std=CL3.0", "CL3.0");
  assert_standard (&intel, 2, "-D HINT=-cl-std=CL3.0", "CL2.0");
  assert_standard (&clvk, 1, "", NULL);
}

/* One device has OpenCL C 2.0, and the other only 3.0, so no one -cl-std serves both. */
static void
test_mixed_standards (void)
{
  g_auto (Rig) rig = rig_new_posing (&intel, 2);
  g_autoptr (CCLLoader) loader = ccl_loader_new (rig.ctx);

  for (guint i = 0; i < 2; i++)
    fake_answer_value (rig.ids[i], CL_DEVICE_OPENCL_C_ALL_VERSIONS, cl_name_version, (2 + i) << 22,
                       "OpenCL C");
  g_setenv ("CCL_CACHE", "0", TRUE);
  ccl_loader_add_file (loader, test_write ("k.cl", "global int counter;\n" FAKE_SOURCE));
  ccl_loader_add_variable (loader, "counter");

  g_autoptr (CCLProgram) program = ccl_loader_load (loader, &rig.err);
  g_assert_no_error (rig.err);
  g_assert_cmpuint (ccl_program_get_num_devices (program, &rig.err), ==, 2);
  g_assert_cmpuint (fake_count_calls ("clCreateProgramWithSource"), ==, 2);
  g_assert_nonnull (
      ccl_program_get_symbol (program, "counter", CCL_SYMBOL_GLOBAL_VARIABLE, &rig.err));
  g_unsetenv ("CCL_CACHE");
}

/* The fake driver's binaries are in a format that Coracle does not know. */
static void
test_future_release (void)
{
  static const Pose future = { "rusticl", 300, "OpenCL 3.0 ", "OpenCL C 1.2 ", "SPIR-V_1.2", "",
                               0,         0 };
  g_auto (Rig) rig = rig_new_posing (&future, 1);

  fake_answer_text (rig.ids[0], CL_DRIVER_VERSION, "31.0.0");
  g_autoptr (CCLProgram) built = rig_load (&rig, &rig.err);
  ccl_program_save_binary (built, rig.devices[0], test_path ("k.bin"), &rig.err);

  g_autoptr (CCLProgram) loaded = ccl_program_load (rig.ctx, test_path ("k.bin"), NULL, &rig.err);
  rig_run (&rig, loaded, &rig.err);
  g_assert_no_error (rig.err);
  g_assert_cmpint (ccl_program_get_origin (loaded), ==, CCL_ORIGIN_BINARY);

  /* This release would abort on it. */
  guint n_tries = fake_count_calls ("clCreateProgramWithBinary");
  fake_answer_text (rig.ids[0], CL_DRIVER_VERSION, "22.3.6");
  g_assert_null (ccl_program_load (rig.ctx, test_path ("k.bin"), NULL, &rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "k.bin");
  g_assert_cmpuint (fake_count_calls ("clCreateProgramWithBinary"), ==, n_tries);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_data ("/poses/amd/runs", test_runs, &amd);
  test_add_data ("/poses/amd/sub-groups", test_sub_groups, &amd);
  test_add_data ("/poses/intel/runs", test_runs, &intel);
  test_add_bare ("/poses/intel/team-after-launch", test_team_after_launch);
  test_add_data ("/poses/clvk/runs", test_runs, &clvk);
  test_add_bare ("/poses/clvk/null-context", test_null_context);
  test_add_data ("/poses/extended/sub-groups", test_sub_groups, &extended);
  test_add_bare ("/poses/extended/il", test_il_extension);
  test_add_bare ("/poses/variables", test_variables);
  test_add_bare ("/poses/intel/mixed-standards", test_mixed_standards);
  test_add_bare ("/poses/future-release", test_future_release);
  return g_test_run ();
}
