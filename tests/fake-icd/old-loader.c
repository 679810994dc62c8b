/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A driver of OpenCL 3.0 behind an ICD loader that exports nothing newer than LOADER_VERSION. */

#include "scenarios.h"

#include "core/ccl-entry-points-private.h"

/* What needs a newer function must be refused, and the rest must work. */
static void
test_scenario (gconstpointer data)
{
  const Scenario *scenario = data;
  g_auto (Rig) rig = rig_new (300);

  g_setenv ("CCL_CACHE", scenario->flags & SCENARIO_CACHED ? "1" : "0", TRUE);
  scenario->run (&rig, &rig.err);

  /* A scenario may also be new because of its kernels, and call no new function. */
  if (scenario->since > LOADER_VERSION && rig.err != NULL)
    assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "ICD loader", "lacks cl");
}

static void
test_table (void)
{
#define CHECK(since, Result, name, ...)                                                            \
  g_assert_cmpint (ccl_get_entry_points ()->name != NULL, ==, (since) <= LOADER_VERSION);
  CCL_ENTRY_POINTS (CHECK)
}

static void
test_routes (void)
{
  g_auto (Rig) rig = rig_new (300);
  const cl_sampler_properties mipmaps[] = { CL_SAMPLER_MIP_FILTER_MODE, CL_FILTER_LINEAR, 0 };
  const cl_queue_properties priority[] = { CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR, 0 };
  const cl_mem_properties none[] = { 0 };

  g_assert_cmpuint (ccl_context_get_opencl_version (rig.ctx, &rig.err), ==, 300);
  g_assert_cmpuint (fake_count_calls ("clCreateCommandQueue"), ==, LOADER_VERSION < 200);

  ccl_sampler_destroy (ccl_sampler_new_full (rig.ctx, NULL, &rig.err));
  g_assert_no_error (rig.err);
  g_assert_cmpuint (fake_count_calls ("clCreateSampler"), ==, LOADER_VERSION < 200);

  /* The driver knows these properties, so they must not be dropped on the way. */
  ccl_sampler_destroy (ccl_sampler_new_full (rig.ctx, mipmaps, &rig.err));
  if (LOADER_VERSION < 200)
    assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "sampler properties");
  g_assert_no_error (rig.err);

  ccl_queue_destroy (ccl_queue_new_full (rig.ctx, NULL, priority, &rig.err));
  if (LOADER_VERSION < 200)
    assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "queue properties");
  g_assert_no_error (rig.err);

  g_assert_null (ccl_buffer_new_with_properties (rig.ctx, none, 0, 4, NULL, &rig.err));
  assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "clCreateBufferWithProperties");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/old-loader/table", test_table);
  test_add_bare ("/old-loader/routes", test_routes);
  add_scenarios ("/old-loader/scenario/", test_scenario);
  return g_test_run ();
}
