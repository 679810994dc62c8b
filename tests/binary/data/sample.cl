/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The source of the samples beside it; see ./generate. */

typedef struct
{
  int a;
  float b;
  char c[3];
} Point;

constant int table[5] = { 1, 2, 3, 4, 5 };

kernel void
add (global int *x, int n)
{
  x[get_global_id (0)] += n * table[get_global_id (0) % 5];
}

#ifdef MIXED

/* On i386 the bitcode need not call this packed, as a long is aligned to 4 there. */
constant struct __attribute__ ((packed, aligned (4)))
{
  int a;
  long b;
} mixed[2] = { { 1, 2 }, { 3, 4 } };

/* The compiler's own word on that. */
constant char same_size[sizeof mixed] = { 1 };

#endif

#ifdef RICH

int __attribute__ ((overloadable)) __spirv_SpecConstant (int id, int fallback);
double __attribute__ ((overloadable)) __spirv_SpecConstant (int id, double fallback);
bool __attribute__ ((overloadable)) __spirv_SpecConstant (int id, bool fallback);

global int counter = 7;
global Point points[3];
global float3 corner;
global int *global cursor;
static global double hidden[2];

kernel void
values (constant float4 *restrict c, local uint *l, global volatile uchar *u, uint2 v, Point p,
        ulong z, global Point *out)
{
  local int scratch[8];

  scratch[z] = u[0] + __spirv_SpecConstant (3, 1) + __spirv_SpecConstant (8, 1.5);
  barrier (CLK_LOCAL_MEM_FENCE);
  if (__spirv_SpecConstant (9, true))
    out->a = c->x + l[0]++ + scratch[v.y] + p.a + hidden[z]++;
}

kernel void
objects (read_only image2d_t in, write_only image2d_array_t out, sampler_t s, read_only pipe int p)
{
  printf ("%d", get_image_width (in));
}

#endif
