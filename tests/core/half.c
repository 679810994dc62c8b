/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test.h"
#include "core/ccl-half-private.h"

/* The value of a positive `half`. Infinity reads as the number after the largest. */
static double
decode (guint bits)
{
  return bits < 0x400 ? ldexp (bits, -24) : ldexp (0x400 + bits % 0x400, (int) (bits >> 10) - 25);
}

static void
test_rounding (void)
{
  g_assert_cmpfloat (decode (0x3C00), ==, 1);
  for (guint bits = 0; bits < 0x7C00; bits++)
    {
      double tie = (decode (bits) + decode (bits + 1)) / 2;

      g_assert_cmphex (ccl_half_from_double (decode (bits)), ==, bits);
      g_assert_cmphex (ccl_half_from_double (-decode (bits)), ==, 0x8000 | bits);
      g_assert_cmphex (ccl_half_from_double (nextafter (tie, 0)), ==, bits);
      g_assert_cmphex (ccl_half_from_double (tie), ==, bits + bits % 2);
      g_assert_cmphex (ccl_half_from_double (nextafter (tie, INFINITY)), ==, bits + 1);
    }
}

static void
test_extremes (void)
{
  g_assert_cmphex (ccl_half_from_double (G_MINDOUBLE), ==, 0);
  g_assert_cmphex (ccl_half_from_double (G_MAXDOUBLE), ==, 0x7C00);
  g_assert_cmphex (ccl_half_from_double (-INFINITY), ==, 0xFC00);
  g_assert_cmphex (ccl_half_from_double (NAN) & 0x7FFF, >, 0x7C00);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/half/rounding", test_rounding);
  test_add_bare ("/half/extremes", test_extremes);
  return g_test_run ();
}
