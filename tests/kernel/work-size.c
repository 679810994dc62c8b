/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test-objects.h"

static CCLProgram *
build (Fixture *f)
{
  return test_build (f, test_read_kernels ("kernel/kernels/work-size.cl"), NULL);
}

static gboolean
is_power_of_two (size_t n)
{
  return (n & (n - 1)) == 0;
}

static void
check_random_case (Fixture *f, CCLKernel *kernel, GRand *rand)
{
  const size_t *items =
      ccl_device_get_info_array (f->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, &f->err);
  size_t group =
      ccl_device_get_info_scalar (f->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, &f->err);
  size_t multiple = group, real[3], most[3], gws[3] = { 0 }, lws[3] = { 0 }, product = 1;
  cl_uint dims = g_rand_int_range (rand, 1, 4);
  gboolean pad = g_rand_boolean (rand);

  if (kernel != NULL)
    {
      group = ccl_kernel_get_workgroup_info_scalar (kernel, f->device, CL_KERNEL_WORK_GROUP_SIZE,
                                                    size_t, &f->err);
      multiple = ccl_kernel_get_workgroup_info_scalar (
          kernel, f->device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, &f->err);
    }
  for (cl_uint i = 0; i < dims; i++)
    {
      real[i] = 1 + (size_t) (g_rand_int (rand) >> g_rand_int_range (rand, 1, 32));
      lws[i] = most[i] = g_rand_boolean (rand) ? 0 : g_rand_int_range (rand, 1, 70);
    }

  ccl_kernel_suggest_worksizes (kernel, f->device, dims, real, pad ? gws : NULL, lws, &f->err);
  g_assert_no_error (f->err);
  for (cl_uint i = 0; i < dims; i++)
    {
      g_assert_cmpuint (lws[i], >=, 1);
      g_assert_cmpuint (lws[i], <=, MIN (real[i], items[i]));
      g_assert_true (most[i] == 0 || lws[i] <= most[i]);
      if (pad)
        g_assert_cmpuint (gws[i], ==, (real[i] + lws[i] - 1) / lws[i] * lws[i]);
      else
        g_assert_cmpuint (real[i] % lws[i], ==, 0);
      if (pad && is_power_of_two (most[i]) && is_power_of_two (items[i])
          && is_power_of_two (multiple))
        g_assert_true (is_power_of_two (lws[i]));
      product *= lws[i];
    }
  g_assert_cmpuint (product, <=, group);
  for (cl_uint i = dims; i < 3; i++)
    g_assert_cmpuint (lws[i] + gws[i], ==, 0);
}

static void
test_rules (Fixture *f)
{
  g_autoptr (CCLProgram) program = build (f);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < 4000; i++)
    check_random_case (f, i % 2 == 0 ? ccl_program_get_kernel (program, "loose", &f->err) : NULL,
                       rand);
}

static void
test_aims_high (Fixture *f)
{
  size_t real = 1000, gws = 0, padded = 32, exact = 32;

  ccl_kernel_suggest_worksizes (NULL, f->device, 1, &real, &gws, &padded, &f->err);
  ccl_kernel_suggest_worksizes (NULL, f->device, 1, &real, NULL, &exact, &f->err);
  g_assert_cmpuint (padded, ==, 32);
  g_assert_cmpuint (gws, ==, 1024);
  g_assert_cmpuint (exact, ==, 25);
}

static void
test_edges (Fixture *f)
{
  size_t real[8] = { 0 }, gws[8], lws[8] = { 0 };

  g_assert_true (ccl_kernel_suggest_worksizes (NULL, f->device, 1, real, gws, lws, &f->err));
  g_assert_cmpuint (lws[0], ==, 1);
  g_assert_false (ccl_kernel_suggest_worksizes (NULL, f->device, 8, real, gws, lws, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "8 dimensions");
  g_assert_false (ccl_kernel_suggest_worksizes (NULL, f->device, 1, &(size_t){ SIZE_MAX }, gws,
                                                &(size_t){ 0 }, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_OTHER, "too large");
}

static void
test_required_size (Fixture *f)
{
  g_autoptr (CCLProgram) program = build (f);
  g_autoptr (CCLBuffer) x = buffer_of (f, 0);
  CCLKernel *kernel = ccl_program_get_kernel (program, "fixed", &f->err);
  size_t real[] = { 10, 3 }, gws[2], lws[2] = { 0 };

  g_assert_false (ccl_kernel_suggest_worksizes (kernel, f->device, 2, real, NULL, lws, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_OTHER, "'fixed'", "4 x 2 x 1");
  g_assert_true (ccl_kernel_suggest_worksizes (kernel, f->device, 2, real, gws, lws, &f->err));
  g_assert_cmpmem (gws, sizeof gws, ((size_t[]){ 12, 4 }), sizeof gws);
  ccl_kernel_set_args_and_enqueue_ndrange (kernel, f->queue, 2, NULL, gws, lws, NULL, &f->err, x,
                                           NULL);
  assert_holds (f, x, 42);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/work-size/rules", test_rules);
  test_add ("/work-size/aims-high", test_aims_high);
  test_add ("/work-size/edges", test_edges);
  test_add ("/work-size/required-size", test_required_size);
  return g_test_run ();
}
