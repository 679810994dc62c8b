/* SPDX-License-Identifier: LGPL-3.0-or-later */

global int counter = 7;
static global uchar bytes[1000];

kernel void
where (global ulong *out)
{
  *out = (ulong) &counter;
}

kernel void
k (global int *out, uint n)
{
  *out = counter++ + bytes[998 + n];
}
