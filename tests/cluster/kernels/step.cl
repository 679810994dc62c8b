/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The test writes this header, in a folder that the servers cannot see. */
#include "step.h"

kernel void
step_up (global uint *a, uint spin)
{
  for (volatile uint i = 0; i < spin; i++)
    ;
  a[get_global_id (0)] += STEP;
}

kernel __attribute__ ((reqd_work_group_size (2, 1, 1))) void
pairs (global uint *a)
{
  a[get_global_id (0)] = 1;
}
