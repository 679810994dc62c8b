/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The source of the samples for GPUs, which are built without a library; see ./generate. Only two
 * of its symbols are kernels. */

constant int table[5] = { 1, 2, 3, 4, 5 };
global int counter = 7;

__attribute__ ((noinline)) int
scale (int n)
{
  return n * table[n % 5];
}

kernel void
add (global int *x, int n)
{
  x[n] += scale (n) + counter++;
}

kernel void
null (global float *x)
{
  *x = 0;
}
