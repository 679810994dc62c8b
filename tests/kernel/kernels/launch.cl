typedef struct
{
  int x, y;
} Point;

typedef float real;

kernel void none (void) {}

kernel void saxpy (float alpha, global const float *x, global float *y)
{
  size_t i = get_global_id (0);
  y[i] += alpha * x[i];
}

kernel void ints (global long *out, char c, uchar uc, short s, ushort us, int i,
                  unsigned int count, long l, ulong ul)
{
  out[0] = c, out[1] = uc, out[2] = s, out[3] = us;
  out[4] = i, out[5] = count, out[6] = l, out[7] = ul;
}

kernel void mixed (global float *out, float3 v, Point p, global Point *points, real r,
                   global int *absent, local int *scratch)
{
  scratch[1] = p.y;
  out[0] = v.z, out[1] = scratch[1], out[2] = points[0].x, out[3] = r, out[4] = absent == 0;
}

kernel void pixel (read_only image2d_t picture, sampler_t how, global uint *out)
{
  out[0] = read_imageui (picture, how, (int2) (1, 0)).x;
}

/* The first work-item reports the range. */
kernel void shape (global uint *out)
{
  if (get_global_id (0) != get_global_offset (0) || get_global_id (1) != get_global_offset (1))
    return;
  for (int i = 0; i < 2; i++)
    {
      out[i] = get_global_size (i);
      out[2 + i] = get_local_size (i);
      out[4 + i] = get_global_offset (i);
    }
}

kernel __attribute__ ((reqd_work_group_size (4, 1, 1))) void fixed (global uint *out)
{
  if (get_global_id (0) == 0)
    out[0] = get_global_size (0);
}

kernel void add (global int *total, int n)
{
  total[0] += n;
}

#define PARAMS(p) int p##0, int p##1, int p##2, int p##3
#define SUM(p) p##0 + p##1 + p##2 + p##3

kernel void many (global int *out, int x, int y, int z, PARAMS (a), PARAMS (b), PARAMS (c),
                  PARAMS (d), PARAMS (e), PARAMS (f), PARAMS (g))
{
  out[0] = x + y + z + SUM (a) + SUM (b) + SUM (c) + SUM (d) + SUM (e) + SUM (f) + SUM (g);
  out[1] = g3;
}
