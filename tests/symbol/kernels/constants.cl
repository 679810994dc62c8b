/* SPDX-License-Identifier: LGPL-3.0-or-later */

constant int table[3] = { 4, 5, 6 };

kernel void
b (void)
{
}

kernel void
a (void)
{
}

kernel void
k (global int *out, uint n)
{
  *out = table[n];
}
