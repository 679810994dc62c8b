/* OWN is the size of a kernel's own array, in ints. */

kernel void own_array (global int *out)
{
  local volatile int own[OWN];

  own[out[0]] = 7;
  barrier (CLK_LOCAL_MEM_FENCE);
  out[0] = own[out[1]];
}

kernel void own_and_given (global int *out, local volatile int *given, int last)
{
  local volatile int own[OWN];

  own[out[0]] = 7;
  given[last] = 5;
  barrier (CLK_LOCAL_MEM_FENCE);
  out[0] = own[out[1]] + given[last];
}

kernel void count (global int *out)
{
  atomic_inc (out);
}

kernel void numbers (global long *out, long l, ulong ul, float f)
{
  out[0] = l, out[1] = ul, out[2] = as_int (f);
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void wide (global double *out, double d)
{
  out[0] = d;
}
#endif

#ifdef __IMAGE_SUPPORT__
kernel void copy_pixel (read_only image2d_t from, write_only image2d_t to)
{
  write_imageui (to, (int2) 0, read_imageui (from, (int2) 0));
}

kernel void read_volume (read_only image3d_t from, global int *out)
{
  out[0] = read_imageui (from, (int4) 0).x;
}
#endif

#define PARAMS(p) int p##0, int p##1, int p##2, int p##3, int p##4, int p##5, int p##6
#define SUM(p) p##0 + p##1 + p##2 + p##3 + p##4 + p##5 + p##6

kernel void most (global int *out, PARAMS (a), PARAMS (b), PARAMS (c), PARAMS (d), PARAMS (e),
                  PARAMS (f), PARAMS (g), PARAMS (h), PARAMS (i))
{
  out[0] = SUM (a) + SUM (b) + SUM (c) + SUM (d) + SUM (e) + SUM (f) + SUM (g) + SUM (h) + SUM (i);
  out[1] = i6;
}
