/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* OpenCL's own conversions are in <CL/cl_half.h>, which the headers of OpenCL 1.2 lack. */

#pragma once

#include <glib.h>
#include <math.h>

/* Gives the bits of the nearest `half`, or of the even one in a tie. */
static inline guint16
ccl_half_from_double (double value)
{
  guint sign = signbit (value) ? 0x8000 : 0;
  double magnitude = fabs (value);
  int exponent = -13; /* that of the smallest normal number, which subnormal ones share */

  if (isnan (value))
    return sign | 0x7E00;
  if (magnitude >= 65520)
    return sign | 0x7C00;
  if (magnitude >= 0x1p-14)
    frexp (magnitude, &exponent);

  /* Count in units of the last place. The leading bit, and a carry, add to the exponent's field. */
  double exact = ldexp (magnitude, 11 - exponent);
  guint units = (guint) exact;

  units += exact - units > 0.5 || (exact - units == 0.5 && units % 2 == 1);
  return sign | (((guint) (exponent + 13) << 10) + units);
}
