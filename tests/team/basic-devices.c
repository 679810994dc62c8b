/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A team of two of PoCL's devices that have no threads. PoCL 3 aborts if they run a kernel together. */

#include "ccl-test.h"

static void
test_launches (void)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLTeam) team = ccl_team_new_default (&err);
  cl_int4 seen[60];

  g_assert_no_error (err);
  if (test_skip_unless (ccl_team_get_size (team) == 2, "another beside it"))
    return;

  g_autoptr (CCLKernel) survey = ccl_kernel_new_from_source (
      ccl_team_get_context (team), test_read_kernels ("team/kernels/team.cl"), "survey", &err);

  for (int n = 2; n <= 60; n++)
    {
      ccl_team_launch (team, survey, CCL_WITH_LOCAL (CCL_RANGE (n), 1), &err, NULL,
                       CCL_SPLIT_OUT (CCL_HOST (seen, sizeof seen), sizeof *seen), 0, 0, 1000000);
      g_assert_no_error (err);
      g_assert_cmpint (seen[0].s[1] + seen[n - 1].s[1], ==, n);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/basic-devices/launches", test_launches);
  return g_test_run ();
}
