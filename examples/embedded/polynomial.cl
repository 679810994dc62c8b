/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "coefficients.h"

kernel void
polynomial (global float *values)
{
  size_t i = get_global_id (0);

  values[i] = (SQUARE * values[i] + LINEAR) * values[i] + CONSTANT;
}
