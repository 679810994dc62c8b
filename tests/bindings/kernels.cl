typedef struct
{
  int count;
  float scale;
} Params;

kernel void
saxpy (float a, global const float *x, global float *y)
{
  size_t i = get_global_id (0);
  y[i] += a * x[i];
}

kernel void
echo (global ulong *out, uint u, long l, ulong ul, uchar flag, global int *maybe, Params p, int4 v,
      local int *scratch)
{
  scratch[3] = v.w;
  out[0] = u;
  out[1] = l;
  out[2] = ul;
  out[3] = flag;
  out[4] = maybe == 0;
  out[5] = p.count * p.scale;
  out[6] = scratch[3];
}

kernel void
shape (global ulong *out)
{
  if (get_global_id (0) == get_global_offset (0) && get_global_id (1) == get_global_offset (1))
    for (int i = 0; i < 2; i++)
      {
        out[i] = get_global_size (i);
        out[2 + i] = get_local_size (i);
        out[4 + i] = get_global_offset (i);
      }
}
