/* SPDX-License-Identifier: LGPL-3.0-or-later */

kernel void
z (local float *scratch, float4 v)
{
}

kernel void
k (global int *out, uint n)
{
  *out = D;
}
