/* SPDX-License-Identifier: LGPL-3.0-or-later */

typedef struct
{
  int id;
  float mass[2];
} Body;

kernel void
increment (global int *x)
{
  x[get_global_id (0)] += 1;
}

kernel void
weigh (global const Body *bodies, global float *masses)
{
  size_t i = get_global_id (0);

  masses[i] = bodies[i].mass[0] + bodies[i].mass[1];
}

kernel void
take_others (global float3 *points, global void *anything, int number)
{
}
