/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Systems and drivers that are odd, broken or changed. */

#include "rig.h"

#include <string.h>

static void
assert_default (const char *name)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&err);

  g_assert_cmpstr (
      ccl_device_get_info_array (ccl_queue_get_device (queue, &err), CL_DEVICE_NAME, char, &err),
      ==, name);
}

static void
test_empty_platform (void)
{
  g_auto (Rig) rig = { 0 };

  g_assert_null (ccl_queue_new_default (&rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "No OpenCL platform");

  fake_add_platform ("Empty", 120);
  g_assert_null (ccl_context_new_any (&rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "No device found");

  fake_add_device (fake_add_platform ("Working", 120), "Only", CL_DEVICE_TYPE_CPU);
  g_autoptr (CCLPlatforms) platforms = ccl_platforms_new (&rig.err);
  g_assert_cmpuint (ccl_platforms_count (platforms), ==, 2);
  g_assert_cmpuint (ccl_platform_get_num_devices (ccl_platforms_get (platforms, 0), &rig.err), ==,
                    0);
  assert_fails (&rig.err, CCL_OCL_ERROR, CL_DEVICE_NOT_FOUND, "'Empty'");

  g_auto (GStrv) lines = ccl_devsel_get_device_strings (&rig.err);
  g_assert_cmpstrv (lines, ((const char *[]){ "0. Only [Working]", NULL }));
  rig.ctx = ccl_context_new_any (&rig.err);
  g_assert_true (ccl_context_get_platform (rig.ctx, &rig.err) == ccl_platforms_get (platforms, 1));
  assert_default ("Only");
}

/* Takes @ctx. */
static void
assert_only_device (CCLContext *ctx, cl_device_id id)
{
  g_autoptr (CCLContext) owned = ctx;

  g_assert_nonnull (ctx);
  g_assert_cmpuint (ccl_context_get_num_devices (ctx, NULL), ==, 1);
  g_assert_true (ccl_device_unwrap (ccl_context_get_device (ctx, 0, NULL)) == id);
}

typedef enum
{
  PLATFORM_FAILS,
  ITS_DEVICE_FAILS,
  SIBLING_FAILS
} Breakage;

static void
test_broken_driver (gconstpointer data)
{
  Breakage breakage = GPOINTER_TO_INT (data);
  g_auto (Rig) rig = { 0 };
  cl_platform_id first = fake_add_platform ("First", 120);
  cl_device_id lost = fake_add_device (first, "Lost", CL_DEVICE_TYPE_GPU);

  /* With nothing else to choose, the driver's error is the answer. */
  fake_break (breakage == PLATFORM_FAILS ? (gpointer) first : lost);
  g_assert_null (ccl_queue_new_default (&rig.err));
  assert_fails (&rig.err, CCL_OCL_ERROR, FAKE_FAULT, "Cannot ");
  g_assert_null (ccl_context_new_any (&rig.err));
  assert_fails (&rig.err, CCL_OCL_ERROR, FAKE_FAULT, "Cannot ");
  g_assert_null (ccl_devsel_get_device_strings (&rig.err));
  assert_fails (&rig.err, CCL_OCL_ERROR, FAKE_FAULT, "Cannot ");

  cl_platform_id home = breakage == SIBLING_FAILS ? first : fake_add_platform ("Second", 120);
  cl_device_id good = fake_add_device (home, "Good", CL_DEVICE_TYPE_CPU);
  cl_uint index = breakage == PLATFORM_FAILS ? 0 : 1;

  g_auto (GStrv) lines = ccl_devsel_get_device_strings (&rig.err);
  g_assert_no_error (rig.err);
  g_assert_cmpuint (g_strv_length (lines), ==, index + 1);
  g_assert_nonnull (strstr (lines[index], ". Good ["));
  if (index > 0)
    g_assert_cmpstr (lines[0], ==, "0. (not responding) [N/A]");

  assert_default ("Good");
  assert_only_device (ccl_context_new_any (&rig.err), good);
  assert_only_device (ccl_context_new_cpu (&rig.err), good);
  assert_only_device (ccl_context_new_from_device_index (&index, &rig.err), good);
  assert_only_device (ccl_context_new_from_indep_filter (ccl_devsel_indep_string, "oo", &rig.err),
                      good);
  assert_only_device (ccl_context_new_from_indep_filter (ccl_devsel_indep_platform, home, &rig.err),
                      good);

  g_autoptr (CCLTeam) team = ccl_team_new_default (&rig.err);
  assert_only_device (g_object_ref (ccl_team_get_context (team)), good);

  /* A program can fall back on the CPU, and its user learns why. */
  g_assert_null (ccl_context_new_gpu (&rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "platform 0 fails");
  g_assert_null (ccl_device_new_matching ("gpu", &rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "platform 0 fails");
  g_assert_null (ccl_context_new_from_device_index (&(cl_uint){ 2 }, &rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "platform 0 fails");
}

/* Each device is better than all before it, and has a platform of its own. */
static void
test_preference (void)
{
  static const struct
  {
    const char *platform, *name;
    cl_device_type type;
    cl_bool compiler, integrated;
    cl_uint units;
  } rows[] = {
    { "Fake", "No compiler", CL_DEVICE_TYPE_GPU, CL_FALSE, CL_FALSE, 900 },
    { "Oclgrind", "Simulator", CL_DEVICE_TYPE_GPU, CL_TRUE, CL_FALSE, 800 },
    { "Fake", "Processor", CL_DEVICE_TYPE_CPU, CL_TRUE, CL_TRUE, 700 },
    { "Fake", "Accelerator", CL_DEVICE_TYPE_ACCELERATOR, CL_TRUE, CL_FALSE, 600 },
    { "Fake", "Integrated", CL_DEVICE_TYPE_GPU, CL_TRUE, CL_TRUE, 500 },
    { "Fake", "Small", CL_DEVICE_TYPE_GPU, CL_TRUE, CL_FALSE, 1 },
    { "Fake", "Large", CL_DEVICE_TYPE_GPU, CL_TRUE, CL_FALSE, 2 },
  };
  g_auto (Rig) rig = { 0 };
  cl_device_id ids[G_N_ELEMENTS (rows)];

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      ids[i] =
          fake_add_device (fake_add_platform (rows[i].platform, 120), rows[i].name, rows[i].type);
      fake_answer_value (ids[i], CL_DEVICE_COMPILER_AVAILABLE, cl_bool, rows[i].compiler);
      fake_answer_value (ids[i], CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, rows[i].integrated);
      fake_answer_value (ids[i], CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, rows[i].units);
      assert_default (rows[i].name);
    }

  for (gsize i = G_N_ELEMENTS (rows); i-- > 0;)
    {
      assert_default (rows[i].name);
      fake_answer_value (ids[i], CL_DEVICE_AVAILABLE, cl_bool, CL_FALSE);
    }
  g_assert_null (ccl_queue_new_default (&rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "available", "6. Large");
}

static void
test_second_device_fails (void)
{
  g_auto (Rig) rig = rig_new (120);

  fake_set_quirks (rig.ids[1], FAKE_BUILD_FAILS);
  fake_answer_text (rig.ids[0], CL_PROGRAM_BUILD_LOG, "all is well");
  fake_answer_text (rig.ids[1], CL_PROGRAM_BUILD_LOG, "error: no doubles here");
  g_assert_null (rig_load (&rig, &rig.err));
  g_assert_null (strstr (rig.err->message, "all is well"));
  assert_fails (&rig.err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "'Second'", "no doubles here");

  g_autoptr (CCLProgram) program = ccl_program_new_from_source (rig.ctx, FAKE_SOURCE, &rig.err);
  g_assert_false (ccl_program_build (program, NULL, &rig.err));
  assert_fails (&rig.err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "'Second'", "no doubles here");
  g_assert_cmpstr (ccl_program_get_build_log (program, &rig.err), ==,
                   "\n### Build log for device 'First'\n\nall is well\n\n"
                   "\n### Build log for device 'Second'\n\nerror: no doubles here\n\n");
  g_assert_cmpint (ccl_program_get_state (program, rig.devices[0], &rig.err), ==, CCL_STATE_BUILT);
  g_assert_cmpint (ccl_program_get_state (program, rig.devices[1], &rig.err), ==, CCL_STATE_FAILED);
  rig_run (&rig, program, &rig.err);

  g_assert_null (ccl_program_link (rig.ctx, 0, NULL, NULL, 1, &program, NULL, NULL, &rig.err));
  assert_fails (&rig.err, CCL_OCL_ERROR, CL_LINK_PROGRAM_FAILURE, "'Second'", "no doubles here");
}

static void
test_blank_log (void)
{
  g_auto (Rig) rig = rig_new (120);
  g_autoptr (CCLProgram) program = ccl_program_new_from_source (rig.ctx, FAKE_SOURCE, &rig.err);
  const GString logs[] = { { " \n", 3, 0 }, { "", 1, 0 }, { "", 0, 0 } };

  fake_set_quirks (rig.ids[0], FAKE_BUILD_FAILS);
  for (gsize i = 0; i < G_N_ELEMENTS (logs); i++)
    {
      fake_answer (rig.ids[0], CL_PROGRAM_BUILD_LOG, logs[i].str, logs[i].len);
      g_assert_false (ccl_program_build (program, NULL, &rig.err));
      assert_fails (&rig.err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "no log for device 'First'");
    }

  g_assert_cmpstr (ccl_program_get_device_build_log (program, rig.devices[0], &rig.err), ==, "");
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_INFO_UNAVAILABLE_OCL, "empty");
  g_assert_true (g_str_has_prefix (ccl_program_get_build_log (program, &rig.err),
                                   "\n### Build log for device 'First'\n\n\n\n"));
}

/* Runs @bundle, or else the source, and tells whether that took the compiler. */
static gboolean
compiles (Rig *rig, GBytes *bundle)
{
  guint before = fake_count_calls ("clCreateProgramWithSource");
  g_autoptr (CCLProgram) program = bundle != NULL
                                       ? ccl_program_load_bytes (rig->ctx, bundle, NULL, &rig->err)
                                       : rig_load (rig, &rig->err);

  rig_run (rig, program, &rig->err);
  g_assert_no_error (rig->err);
  return fake_count_calls ("clCreateProgramWithSource") > before;
}

static GBytes *
pack (Rig *rig, CCLBundleFlags flags)
{
  g_autoptr (CCLProgram) program = rig_load (rig, &rig->err);

  return ccl_program_pack_bundle (program, NULL, flags, &rig->err);
}

static void
test_upgrade_under_cache (void)
{
  g_auto (Rig) rig = rig_new (120);

  g_assert_true (compiles (&rig, NULL));
  g_assert_false (compiles (&rig, NULL));
  rig_clear (&rig);

  rig = rig_new (120);
  g_assert_false (compiles (&rig, NULL));
  rig_clear (&rig);

  rig = rig_new (120);
  fake_answer_text (rig.ids[1], CL_DRIVER_VERSION, "1.1");
  g_assert_true (compiles (&rig, NULL));
  g_assert_false (compiles (&rig, NULL));
}

static void
test_upgrade_under_bundle (void)
{
  g_auto (Rig) rig = rig_new (120);
  g_autoptr (GBytes) full = pack (&rig, CCL_BUNDLE_DEFAULT);
  g_autoptr (GBytes) bare = pack (&rig, CCL_BUNDLE_NO_SOURCE);

  g_assert_false (compiles (&rig, bare));
  rig_clear (&rig);

  rig = rig_new (120);
  fake_answer_text (rig.ids[0], CL_DRIVER_VERSION, "7.5");
  g_assert_null (ccl_program_load_bytes (rig.ctx, bare, NULL, &rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "First", "7.5", "1.0", "no sources");
  g_assert_cmpuint (fake_count_calls ("clCreateProgramWithBinary"), ==, 0);
  g_assert_true (compiles (&rig, full));
}

static void
test_own_binary_refused (gconstpointer quirk)
{
  g_auto (Rig) rig = rig_new (120);
  g_autoptr (GBytes) full = pack (&rig, CCL_BUNDLE_DEFAULT);
  g_autoptr (GBytes) bare = pack (&rig, CCL_BUNDLE_NO_SOURCE);
  g_autoptr (CCLProgram) program = rig_load (&rig, &rig.err);
  const char *path = test_path ("add.bin");
  cl_int status = GPOINTER_TO_INT (quirk) == FAKE_REFUSES_BINARIES ? CL_INVALID_BINARY
                                                                   : CL_BUILD_PROGRAM_FAILURE;

  ccl_program_save_binary (program, rig.devices[1], path, &rig.err);
  fake_set_quirks (rig.ids[1], GPOINTER_TO_INT (quirk));
  g_assert_true (compiles (&rig, NULL));
  g_assert_true (compiles (&rig, full));
  g_assert_null (ccl_program_load_bytes (rig.ctx, bare, NULL, &rig.err));
  assert_fails (&rig.err, CCL_OCL_ERROR, status, "Cannot ");
  g_assert_null (ccl_program_load (rig.ctx, path, NULL, &rig.err));
  if (status == CL_INVALID_BINARY)
    assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "add.bin", "the driver refuses it");
  else
    assert_fails (&rig.err, CCL_OCL_ERROR, status, "add.bin");
}

static void
test_fetch_again (void)
{
  g_auto (Rig) rig = rig_new (120);

  /* The list of devices and that of sizes take two calls each, and the bytes one. */
  for (guint n = 1; n <= 5; n++)
    {
      g_autoptr (CCLProgram) program = ccl_program_new_from_source (rig.ctx, FAKE_SOURCE, &rig.err);

      ccl_program_build (program, NULL, &rig.err);
      fake_fail ("clGetProgramInfo", n, G_MAXUINT);
      g_assert_null (ccl_program_get_binary (program, rig.devices[0], &rig.err));
      assert_fails (&rig.err, CCL_OCL_ERROR, FAKE_FAULT, "Cannot ");
      fake_fail (NULL, 0, 0);

      CCLProgramBinary *binary = ccl_program_get_binary (program, rig.devices[0], &rig.err);
      g_autoptr (CCLProgram) copy =
          ccl_program_new_from_binary (rig.ctx, rig.devices[0], binary, NULL, &rig.err);
      ccl_program_build (copy, NULL, &rig.err);
      rig_run (&rig, copy, &rig.err);
      g_assert_no_error (rig.err);
    }
}

/* Every text of the one platform and device is @text, without its NUL, after any version. */
static void
test_odd_strings (gconstpointer text)
{
  g_auto (Rig) rig = { .platform = fake_add_platform ("", 120) };
  cl_device_id id = fake_add_device (rig.platform, "", CL_DEVICE_TYPE_GPU);
  g_autofree char *version = g_strconcat ("OpenCL 1.2 ", text, NULL);
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  const cl_uint params[] = { CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_EXTENSIONS,
                             CL_DRIVER_VERSION, CL_PROGRAM_BUILD_LOG };

  for (gsize i = 0; i < G_N_ELEMENTS (params); i++)
    fake_answer (id, params[i], text, strlen (text));
  fake_answer (rig.platform, CL_PLATFORM_NAME, text, strlen (text));
  fake_answer (rig.platform, CL_PLATFORM_VERSION, version, strlen (version));
  fake_answer (id, CL_DEVICE_VERSION, version, strlen (version));

  g_autoptr (CCLDevice) device = ccl_device_new_matching (text, &rig.err);
  g_assert_cmpstr (ccl_device_get_info_array (device, CL_DEVICE_NAME, char, &rig.err), ==, text);
  g_assert_cmpuint (ccl_device_get_opencl_version (device, &rig.err), ==, 120);
  g_assert_null (ccl_device_new_matching ("absent", &rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, valid);

  rig.ctx = ccl_context_new_from_devices (1, &device, &rig.err);
  rig.queue = ccl_queue_new (rig.ctx, NULL, 0, &rig.err);
  fake_set_quirks (id, FAKE_BUILD_FAILS);
  g_assert_null (rig_load (&rig, &rig.err));
  g_assert_true (g_utf8_validate (rig.err->message, -1, NULL));
  assert_fails (&rig.err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, valid);

  fake_set_quirks (id, 0);
  g_assert_true (compiles (&rig, NULL));
  g_assert_false (compiles (&rig, NULL));
  g_autoptr (GBytes) bundle = pack (&rig, CCL_BUNDLE_NO_SOURCE);
  g_assert_false (compiles (&rig, bundle));
}

static void
test_no_version (void)
{
  g_auto (Rig) rig = { .platform = fake_add_platform ("Fake", 100) };

  fake_answer_text (rig.platform, CL_PLATFORM_VERSION, "OpenCL next");
  fake_add_device (rig.platform, "Only", CL_DEVICE_TYPE_GPU);
  g_assert_null (ccl_queue_new_default (&rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "'OpenCL next'");
}

static void
test_unknown_command (void)
{
  g_auto (Rig) rig = rig_new (120);
  g_autoptr (CCLQueue) queue = ccl_queue_new (rig.ctx, NULL, CL_QUEUE_PROFILING_ENABLE, &rig.err);
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  CCLEvent *event = ccl_enqueue_marker (queue, NULL, &rig.err);

  fake_fail ("clGetEventInfo", 1, 1);
  g_test_expect_message ("cf4ocl2", G_LOG_LEVEL_WARNING, "*command type*");
  g_assert_null (ccl_event_get_final_name (event));

  fake_answer_value (ccl_event_unwrap (event), CL_EVENT_COMMAND_TYPE, cl_command_type, 0x7777);
  g_test_expect_message ("cf4ocl2", G_LOG_LEVEL_WARNING, "*0x7777*");
  g_assert_cmpstr (ccl_event_get_final_name (event), ==, "UNKNOWN");

  ccl_prof_add_queue (prof, "queue", queue);
  g_test_expect_message ("cf4ocl2", G_LOG_LEVEL_WARNING, "*0x7777*");
  g_assert_true (ccl_prof_calc (prof, &rig.err));
  g_test_assert_expected_messages ();
  g_assert_cmpuint (ccl_prof_get_agg (prof, "UNKNOWN")->absolute_time, ==, 1000);
}

/* Real drivers here run a command without a flush, and clvk does not. */
static void
test_wait_flushes_other_queue (void)
{
  g_auto (Rig) rig = rig_new (120);
  g_autoptr (CCLQueue) other = ccl_queue_new (rig.ctx, NULL, 0, &rig.err);
  CCLEvent *event = ccl_enqueue_marker (other, NULL, &rig.err);
  CCLEventWaitList wait = NULL;

  ccl_enqueue_barrier (rig.queue, ccl_ewl (&wait, event, NULL), &rig.err);
  fake_answer_value (ccl_event_unwrap (event), CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int,
                     CL_QUEUED);
  ccl_enqueue_barrier (other, ccl_ewl (&wait, event, NULL), &rig.err);
  g_assert_cmpuint (fake_count_calls ("clFlush"), ==, 0);

  ccl_enqueue_barrier (rig.queue, ccl_ewl (&wait, event, NULL), &rig.err);
  g_assert_cmpuint (fake_count_calls ("clFlush"), ==, 1);
}

/* How many markers it takes to drop a kernel after a launch that did or did not wait. */
static guint
count_markers_for_drop (const char *platform, gboolean waits)
{
  g_auto (Rig) rig = { 0 };

  fake_add_device (fake_add_platform (platform, 120), "Only", CL_DEVICE_TYPE_GPU);
  rig.queue = ccl_queue_new_default (&rig.err);

  CCLContext *ctx = ccl_queue_get_context (rig.queue, &rig.err);
  CCLKernel *kernel = ccl_kernel_new_from_source (ctx, FAKE_SOURCE, "add", &rig.err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (ctx, &(cl_int){ 0 }, 4, &rig.err);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (ctx, &rig.err);
  CCLEventWaitList wait = NULL;

  ccl_launch_full (kernel, rig.queue, CCL_RANGE (1), waits ? ccl_ewl (&wait, gate, NULL) : NULL,
                   NULL, &rig.err, buffer, 1);
  ccl_kernel_destroy (kernel);
  return fake_count_calls ("clEnqueueMarkerWithWaitList");
}

static void
test_kernel_kept_only_where_needed (void)
{
  g_assert_cmpuint (count_markers_for_drop ("NVIDIA CUDA", TRUE), ==, 1);
  g_assert_cmpuint (count_markers_for_drop ("NVIDIA CUDA", FALSE), ==, 0);
  g_assert_cmpuint (count_markers_for_drop ("Fake", TRUE), ==, 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/quirks/empty-platform", test_empty_platform);
  test_add_data ("/quirks/broken/platform", test_broken_driver, GINT_TO_POINTER (PLATFORM_FAILS));
  test_add_data ("/quirks/broken/device", test_broken_driver, GINT_TO_POINTER (ITS_DEVICE_FAILS));
  test_add_data ("/quirks/broken/sibling", test_broken_driver, GINT_TO_POINTER (SIBLING_FAILS));
  test_add_bare ("/quirks/preference", test_preference);
  test_add_bare ("/quirks/second-device-fails", test_second_device_fails);
  test_add_bare ("/quirks/blank-log", test_blank_log);
  test_add_bare ("/quirks/upgrade-under-cache", test_upgrade_under_cache);
  test_add_bare ("/quirks/upgrade-under-bundle", test_upgrade_under_bundle);
  test_add_data ("/quirks/own-binary/refused", test_own_binary_refused,
                 GINT_TO_POINTER (FAKE_REFUSES_BINARIES));
  test_add_data ("/quirks/own-binary/not-built", test_own_binary_refused,
                 GINT_TO_POINTER (FAKE_CANNOT_BUILD_BINARIES));
  test_add_bare ("/quirks/fetch-again", test_fetch_again);
  test_add_data ("/quirks/strings/no-nul", test_odd_strings, "Sixteen letters!");
  test_add_data ("/quirks/strings/invalid-utf-8", test_odd_strings, "Caf\xe9 \xff %s \xe2\x82");
  test_add_bare ("/quirks/no-version", test_no_version);
  test_add_bare ("/quirks/unknown-command", test_unknown_command);
  test_add_bare ("/quirks/wait-flushes-other-queue", test_wait_flushes_other_queue);
  test_add_bare ("/quirks/kernel-kept-only-where-needed", test_kernel_kept_only_where_needed);
  return g_test_run ();
}
