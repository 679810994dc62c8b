/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Scenarios for programs, kernels and symbols. */

#include "scenarios.h"

#include "core/ccl-wrapper-private.h"

#include <string.h>

static CCLProgram *
build (Rig *rig, GError **err)
{
  CCLProgram *program = ccl_program_new_from_source (rig->ctx, FAKE_SOURCE, err);

  ccl_program_build (program, NULL, err);
  return program;
}

static void
enqueue (Rig *rig, GError **err)
{
  cl_int x[] = { 1, 2, 3, 4 }, n = 3;
  size_t global, local = 0;
  g_autoptr (CCLProgram) program = build (rig, err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (rig->ctx, x, sizeof x, err);
  CCLKernel *kernel = ccl_program_get_kernel (program, "add", err);

  /* A NULL buffer would end the list of arguments early. */
  if (kernel == NULL)
    return;
  ccl_kernel_suggest_worksizes (kernel, rig->devices[0], 1, &(size_t){ 4 }, &global, &local, err);
  ccl_program_enqueue_kernel (program, "add", rig->queue, 1, NULL, &global, &local, NULL, err,
                              buffer, ccl_arg_priv (n, cl_int), NULL);
  ccl_kernel_set_arg (kernel, 1, ccl_arg_priv (x[3], cl_int));
  ccl_kernel_enqueue_ndrange (kernel, rig->queue, 1, NULL, &global, NULL, NULL, err);
  ccl_buffer_read (buffer, rig->queue, x, sizeof x, err);
  expect (err, x[0] == 8 && x[3] == 11);
}

static void
launch (Rig *rig, GError **err)
{
  cl_int x[4] = { 0 };
  g_autoptr (CCLKernel) kernel = ccl_kernel_new_from_source (rig->ctx, FAKE_SOURCE, "add", err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (rig->ctx, x, sizeof x, err);
  g_autoptr (CCLEvent) event = NULL;
  CCLEventWaitList wait = NULL;
  const CCLValue args[] = { CCL_ARG (buffer),
                            rig->version >= 120 ? CCL_ARG (2.0) : CCL_VALUE ((cl_int) 2) };

  ccl_launch_v (kernel, rig->queue, &(CCLRange){ .dims = 1 }, args, 2, NULL, &event, err);
  ccl_launch_v (kernel, rig->queue, &(CCLRange){ .dims = 1, .padded = TRUE, .global = { 3 } }, args,
                2, ccl_ewl (&wait, event, NULL), NULL, err);
  ccl_buffer_read (buffer, rig->queue, x, sizeof x, err);
  expect (err, x[0] == 2 && x[2] == 2);
}

/* The explanations of a mistake ask the driver too. */
static void
mistakes (Rig *rig, GError **err)
{
  g_autoptr (CCLProgram) program = build (rig, err);
  CCLKernel *kernel = ccl_program_get_kernel (program, "add", err);
  g_autoptr (GError) error = NULL;

  if (kernel == NULL)
    return;
  g_assert_null (ccl_program_get_kernel (program, "absent", &error));
  g_assert_nonnull (strstr (error->message, "'absent'"));
  g_clear_error (&error);
  g_assert_null (
      ccl_kernel_enqueue_ndrange (kernel, rig->queue, 1, NULL, &(size_t){ 4 }, NULL, NULL, &error));
  g_assert_nonnull (strstr (error->message, "Cannot launch"));
  g_clear_error (&error);
  ccl_kernel_set_arg (kernel, 1, ccl_arg_new ((char[16]){ 0 }, 16));
  g_assert_null (
      ccl_kernel_enqueue_ndrange (kernel, rig->queue, 1, NULL, &(size_t){ 4 }, NULL, NULL, &error));
  g_assert_nonnull (strstr (error->message, "Cannot set argument 1"));
}

static void
failed_build (Rig *rig, GError **err)
{
  fake_set_quirks (rig->ids[1], FAKE_BUILD_FAILS);
  fake_answer_text (rig->ids[1], CL_PROGRAM_BUILD_LOG, "<source>:1:2: error: no room");
  g_assert_null (rig_load (rig, err));
  if (g_error_matches (*err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE))
    g_clear_error (err);
}

static void CL_CALLBACK
increment (void *args)
{
  ++**(cl_int **) args;
}

static void
native (Rig *rig, GError **err)
{
  cl_int x = 1;
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (rig->ctx, &x, sizeof x, err);
  void *slot = NULL;

  ccl_kernel_enqueue_native (rig->queue, increment, &slot, sizeof slot, 1, (CCLMemObj **) &buffer,
                             (const void *[]){ &slot }, NULL, err);
  ccl_buffer_read (buffer, rig->queue, &x, sizeof x, err);
  expect (err, x == 2);
}

static void
binaries (Rig *rig, GError **err)
{
  g_autoptr (CCLProgram) program = build (rig, err);
  g_auto (GStrv) paths = NULL;

  ccl_program_save_all_binaries (program, test_path ("add-"), ".bin", &paths, err);
  g_autoptr (CCLProgram) again = ccl_program_new_from_binary_files (
      rig->ctx, 2, rig->devices, (const char **) paths, NULL, err);
  ccl_program_build (again, NULL, err);
  rig_run (rig, again, err);

  CCLProgramBinary *binary = ccl_program_get_binary (program, rig->devices[0], err);
  g_autoptr (CCLProgram) copy =
      ccl_program_new_from_binary (rig->ctx, rig->devices[0], binary, NULL, err);
  ccl_program_build (copy, NULL, err);
  rig_run (rig, copy, err);
}

static void
load_binary (Rig *rig, GError **err)
{
  g_autoptr (CCLProgram) program = build (rig, err);
  const char *path = test_path ("add.bin");

  ccl_program_save_binary (program, rig->devices[0], path, err);
  g_autoptr (CCLProgram) again = ccl_program_load (rig->ctx, path, NULL, err);
  rig_run (rig, again, err);
}

static void
linking (Rig *rig, GError **err)
{
  g_autoptr (CCLProgram) object = ccl_program_new_from_source (rig->ctx, FAKE_SOURCE, err);

  ccl_program_compile (object, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL, err);
  g_autoptr (CCLProgram) linked =
      ccl_program_link (rig->ctx, 0, NULL, NULL, 1, &object, NULL, NULL, err);
  rig_run (rig, linked, err);

  const char *log = ccl_program_get_build_log (linked, err);
  expect (err, strstr (log, "'Second'") != NULL);
}

static void
built_in (Rig *rig, GError **err)
{
  g_autoptr (CCLProgram) program =
      ccl_program_new_from_built_in_kernels (rig->ctx, 1, rig->devices, "add", err);

  rig_run (rig, program, err);
}

static void
build_async (Rig *rig, GError **err)
{
  g_autoptr (CCLProgram) program = ccl_program_new_from_source (rig->ctx, FAKE_SOURCE, err);
  g_autoptr (GAsyncResult) result = NULL;

  if (program == NULL)
    return;
  ccl_program_build_async (program, NULL, NULL, on_ready, &result);
  ccl_program_build_finish (program, await (&result), err);
  rig_run (rig, program, err);
}

static void
kernels (Rig *rig, GError **err)
{
  g_autoptr (CCLProgram) program = rig_load (rig, err);
  g_autoptr (GPtrArray) all = ccl_program_create_kernels (program, err);
  expect (err, all->len == 1);

  g_autoptr (CCLKernel) clone = ccl_kernel_clone (all != NULL ? all->pdata[0] : NULL, err);
  g_auto (GStrv) params = ccl_kernel_list_parameters (clone, err);
  size_t count;

  ccl_kernel_get_subgroup_info (clone, rig->devices[0], CL_KERNEL_MAX_NUM_SUB_GROUPS, NULL, 0,
                                &count, 1, err);
  expect (err, count == 4 && strcmp (params[0], "global int* x") == 0
                   && strcmp (params[1], "int n") == 0);
}

/* A bare number is refused unless the program knows its kernels' signatures. */
static void
run_checked (Rig *rig, CCLProgram *program, GError **err)
{
  cl_int x = 1;
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (rig->ctx, &x, sizeof x, err);

  ccl_launch (ccl_program_get_kernel (program, "add", err), rig->queue, CCL_RANGE (1), err, buffer,
              2.0);
  ccl_buffer_read (buffer, rig->queue, &x, sizeof x, err);
  expect (err, x == 3);
}

static void
cache (Rig *rig, GError **err)
{
  g_autoptr (CCLProgram) cold = rig_load (rig, err);
  g_autoptr (CCLProgram) warm = rig_load (rig, err);

  (rig->version >= 120 ? run_checked : rig_run) (rig, warm, err);
}

/* With nothing known beforehand, as in a new process. */
static void
from_scratch (Rig *rig, GError **err)
{
  g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (1, rig->devices, err);
  g_autoptr (CCLProgram) program =
      ccl_program_load (ctx, test_write ("add.cl", FAKE_SOURCE), NULL, err);
  g_autoptr (CCLQueue) queue = ccl_queue_new (ctx, NULL, 0, err);

  run_checked (&(Rig){ .version = rig->version, .ctx = ctx, .queue = queue }, program, err);
}

static void
bundle (Rig *rig, GError **err)
{
  g_autoptr (CCLProgram) program = build (rig, err);
  g_autoptr (GBytes) bytes = ccl_program_pack_bundle (program, NULL, CCL_BUNDLE_NO_SOURCE, err);
  g_autoptr (CCLProgram) again = ccl_program_load_bytes (rig->ctx, bytes, NULL, err);

  rig_run (rig, again, err);
}

static CCLLoader *
loader_new (Rig *rig, const char *path)
{
  CCLLoader *loader = ccl_loader_new (rig->ctx);

  ccl_loader_add_file (loader, path);
  return loader;
}

static void
device_options (Rig *rig, GError **err)
{
  g_autoptr (CCLLoader) loader = loader_new (rig, test_write ("add.cl", FAKE_SOURCE));

  ccl_loader_add_options (loader, rig->devices[1], "-DSECOND");
  g_autoptr (CCLProgram) program = ccl_loader_load (loader, err);
  const char *options = ccl_program_get_options (program, rig->devices[1], err);
  expect (err, strcmp (options, "-DSECOND") == 0);
  rig_run (rig, program, err);
}

static void
use_variable (Rig *rig, CCLProgram *program, GError **err)
{
  CCLSymbol *symbol = ccl_program_get_symbol (program, "counter", CCL_SYMBOL_GLOBAL_VARIABLE, err);
  cl_int value = 0;

  ccl_symbol_write (symbol, rig->queue, 0, &(cl_int){ 42 }, sizeof value, err);
  ccl_symbol_read (symbol, rig->queue, 0, &value, sizeof value, err);
  expect (err, value == 42);
}

static CCLLoader *
loader_new_spirv (Rig *rig)
{
  return loader_new (rig, test_get_module ("binary/data/rich.spv"));
}

static void
variable (Rig *rig, GError **err)
{
  g_autoptr (CCLLoader) loader = loader_new (rig, test_write ("counter.cl", "global int counter;"));

  ccl_loader_add_variable (loader, "counter");
  g_autoptr (CCLProgram) program = ccl_loader_load (loader, err);
  use_variable (rig, program, err);
}

static void
spirv (Rig *rig, GError **err)
{
  g_autoptr (CCLLoader) loader = loader_new_spirv (rig);

  ccl_loader_add_variable (loader, "counter");
  ccl_loader_set_constant (loader, 3, &(cl_int){ 5 }, sizeof (cl_int));
  g_autoptr (CCLProgram) program = ccl_loader_load (loader, err);
  rig_run (rig, program, err);
  use_variable (rig, program, err);
}

static void
variable_pointer (Rig *rig, GError **err)
{
  g_autoptr (CCLLoader) loader = loader_new_spirv (rig);

  fake_answer_text (rig->platform, CL_PLATFORM_NAME, "Intel(R) OpenCL");
  for (guint i = 0; i < 2; i++)
    fake_answer_text (rig->ids[i], CL_DEVICE_VERSION, "OpenCL 3.0 (Build 0)");

  g_autoptr (CCLProgram) program = ccl_loader_load (loader, err);
  use_variable (rig, program, err);
}

static void
team (Rig *rig, GError **err)
{
  cl_int x[32] = { 0 };
  g_autoptr (CCLKernel) kernel = ccl_kernel_new_from_source (rig->ctx, FAKE_SOURCE, "add", err);
  g_autoptr (CCLTeam) both = ccl_team_new (rig->ctx, 0, err);

  ccl_team_launch (both, kernel, CCL_RANGE (32), err, CCL_SPLIT (CCL_HOST (x, sizeof x), sizeof *x),
                   CCL_VALUE ((cl_int) 7));
  for (gsize i = 0; i < G_N_ELEMENTS (x); i++)
    expect (err, x[i] == 7);
}

/* The wrappers of handles that other code owns take references of their own. */
static void
foreign_kernel (Rig *rig, GError **err)
{
  cl_program handle = clCreateProgramWithSource (ccl_context_unwrap (rig->ctx), 1,
                                                 (const char *[]){ FAKE_SOURCE }, NULL, NULL);
  if (handle == NULL)
    return;

  g_autoptr (CCLProgram) program = ccl_wrapper_obtain (CCL_TYPE_PROGRAM, handle);
  clReleaseProgram (handle);
  cl_kernel add =
      ccl_program_build (program, NULL, err) ? clCreateKernel (handle, "add", NULL) : NULL;
  if (add == NULL)
    return;

  g_autoptr (CCLKernel) kernel = ccl_wrapper_obtain (CCL_TYPE_KERNEL, add);
  clReleaseKernel (add);
  cl_uint n_args = ccl_kernel_get_info_scalar (kernel, CL_KERNEL_NUM_ARGS, cl_uint, err);
  expect (err, n_args == 2);
}

const Scenario program_scenarios[] = {
  { "enqueue", enqueue, 100, SCENARIO_PLAIN },
  { "launch", launch, 100, SCENARIO_PLAIN },
  { "mistakes", mistakes, 100, SCENARIO_PLAIN },
  { "failed-build", failed_build, 100, SCENARIO_PLAIN },
  { "native", native, 100, SCENARIO_PLAIN },
  { "binaries", binaries, 100, SCENARIO_PLAIN },
  { "load-binary", load_binary, 100, SCENARIO_PLAIN },
  { "linking", linking, 120, SCENARIO_PLAIN },
  { "built-in", built_in, 120, SCENARIO_PLAIN },
  { "build-async", build_async, 100, SCENARIO_PLAIN },
  { "kernels", kernels, 210, SCENARIO_PLAIN },
  { "cache", cache, 100, SCENARIO_CACHED },
  { "from-scratch", from_scratch, 120, SCENARIO_CACHED | SCENARIO_NOT_REFUSED },
  { "bundle", bundle, 100, SCENARIO_PLAIN },
  { "device-options", device_options, 100, SCENARIO_PLAIN },
  { "foreign-kernel", foreign_kernel, 100, SCENARIO_PLAIN },
  { "team", team, 110, SCENARIO_NOT_REFUSED },
  { "variable", variable, 200, SCENARIO_PLAIN },
  { "spirv", spirv, 210, SCENARIO_PLAIN },
  { "variable-pointer", variable_pointer, 300, SCENARIO_SILENT_FAULTS | SCENARIO_NOT_REFUSED },
  { 0 },
};
