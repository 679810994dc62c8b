/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The two halves of a leapfrog step. This file is built after gravity.cl. */

#include "body.h"

kernel void
kick (global Body *bodies, uint n, float dt)
{
  uint i = get_global_id (0);

  if (i < n)
    vstore3 (vload3 (0, bodies[i].velocity) + gravity (bodies, n, i) * dt, 0, bodies[i].velocity);
}

kernel void
drift (global Body *bodies, uint n, float dt)
{
  uint i = get_global_id (0);

  if (i < n)
    vstore3 (vload3 (0, bodies[i].position) + vload3 (0, bodies[i].velocity) * dt, 0,
             bodies[i].position);
}
