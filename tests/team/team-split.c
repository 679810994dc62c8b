/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Where a team cuts a range, for devices whose speeds are made up. */

#include "ccl-test.h"
#include "team/ccl-team-private.h"

static const CCLGroupLimits limits = { .dims = 3, .items = { 1024, 512, 64 }, .group = 128 };

static void
check_part (const CCLSplit *split, guint part, const CCLRange *whole, size_t *next)
{
  CCLRange ranges[2];
  guint n_ranges = ccl_split_get_ranges (split, part, ranges), last = whole->dims - 1;
  size_t end = whole->offset[last] + whole->global[last];

  for (const CCLRange *range = ranges; range < ranges + n_ranges; range++)
    {
      size_t group = 1;

      g_assert_cmpuint (range->offset[last], ==, *next);
      *next += range->global[last];

      /* Only the end of the range may be padded, or a device would run its neighbour's rows. */
      if (*next < end)
        g_assert_cmpuint (range->global[last] % range->local[last], ==, 0);

      for (guint d = 0; d < MIN (whole->dims, G_N_ELEMENTS (limits.items)); d++)
        {
          group *= range->local[d];
          g_assert_cmpuint (range->local[d], <=, limits.items[d]);
          if (!whole->padded && whole->local[0] == 0)
            g_assert_cmpuint (range->global[d] % range->local[d], ==, 0);
          if (d < last)
            g_assert_cmpuint (range->global[d], ==, whole->global[d]);
        }
      g_assert_cmpuint (group, <=, limits.group);
    }
}

static void
test_parts_cover_the_range (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);

  for (guint round = 0; round < 5000; round++)
    {
      guint n_parts = g_rand_int_range (rand, 1, 65);
      CCLRange range = { .dims = g_rand_int_range (rand, 1, 4), .padded = g_rand_boolean (rand) };
      gboolean has_local = g_rand_boolean (rand);
      double shares[64], sum = 0;
      CCLSplit split;

      for (guint d = 0; d < range.dims; d++)
        {
          range.global[d] = g_rand_int_range (rand, 1, 2 << g_rand_int_range (rand, 0, 22));
          range.offset[d] = g_rand_int_range (rand, 0, 3);
          range.local[d] = has_local ? g_rand_int_range (rand, 1, 6) : 0;
        }
      for (guint i = 0; i < n_parts; i++)
        sum += shares[i] = 1.0 / (1 << g_rand_int_range (rand, 0, 20));
      for (guint i = 0; i < n_parts; i++)
        shares[i] /= sum;

      guint last = range.dims - 1;
      size_t next = range.offset[last];

      ccl_split_init (&split, &range, &limits, shares, n_parts);
      for (guint i = 0; i < n_parts; i++)
        {
          check_part (&split, i, &range, &next);
          if (range.global[last] >= n_parts * MAX (range.local[last], 1))
            g_assert_cmpuint (split.parts[i].count, >, 0);
        }
      g_assert_cmpuint (next, ==, range.offset[last] + range.global[last]);
      ccl_split_clear (&split);
    }
}

static void
test_few_rows_go_to_the_fastest (void)
{
  CCLRange range = CCL_RANGE (2);
  CCLSplit split;

  ccl_split_init (&split, &range, &limits, (const double[]){ 0.1, 0.3, 0.2, 0.4 }, 4);
  for (guint i = 0; i < 4; i++)
    g_assert_cmpuint (split.parts[i].count, ==, i % 2);
  ccl_split_clear (&split);
}

/* The time of the last of @count launches, over that of a perfect split. */
static double
simulate (double *shares, const double *speeds, guint count)
{
  CCLRange range = CCL_RANGE (100003);
  double slowest = 0;

  while (count-- > 0)
    {
      CCLSplit split;

      ccl_split_init (&split, &range, &limits, shares, 3);
      slowest = 0;
      for (guint i = 0; i < 3; i++)
        {
          split.seconds[i] = (double) split.parts[i].count / speeds[i];
          slowest = MAX (slowest, split.seconds[i]);
        }
      ccl_split_learn (&split, shares);
      ccl_split_clear (&split);
    }
  g_assert_cmpfloat_with_epsilon (shares[0] + shares[1] + shares[2], 1, 1e-9);
  return slowest / (100003 / (speeds[0] + speeds[1] + speeds[2]));
}

static void
test_shares_follow_speeds (void)
{
  double shares[] = { 1 / 3.0, 1 / 3.0, 1 / 3.0 };

  g_assert_cmpfloat (simulate (shares, (const double[]){ 3, 1, 3 }, 1), >, 2);
  g_assert_cmpfloat (simulate (shares, (const double[]){ 3, 1, 3 }, 6), <, 1.05);

  /* A device that has been all but left out comes back. */
  simulate (shares, (const double[]){ 1, 1e-6, 1 }, 30);
  g_assert_cmpfloat (shares[1], <, 1e-5);
  g_assert_cmpfloat (simulate (shares, (const double[]){ 1, 2, 1 }, 7), <, 1.05);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/team-split/parts-cover-the-range", test_parts_cover_the_range);
  test_add_bare ("/team-split/few-rows-go-to-the-fastest", test_few_rows_go_to_the_fastest);
  test_add_bare ("/team-split/shares-follow-speeds", test_shares_follow_speeds);
  return g_test_run ();
}
