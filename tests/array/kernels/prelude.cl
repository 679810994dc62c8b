/* SPDX-License-Identifier: LGPL-3.0-or-later */

typedef struct
{
  int id;
  float mass[2];
} Body;

/* The library's kernels have variables of these names. */
#define tile 2
#define total 3

float
weigh (Body body)
{
  return tile * body.mass[0] + total * body.mass[1];
}
