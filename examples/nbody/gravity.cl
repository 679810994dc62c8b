/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "body.h"

/* The acceleration of body @i. Its pull on itself comes out as zero. */
float3
gravity (global const Body *bodies, uint n, uint i)
{
  float3 here = vload3 (0, bodies[i].position), sum = 0;

  for (uint j = 0; j < n; j++)
    {
      float3 way = vload3 (0, bodies[j].position) - here;
      float closeness = rsqrt (dot (way, way) + SOFTENING * SOFTENING);

      sum += way * (bodies[j].mass * closeness * closeness * closeness);
    }
  return sum;
}
