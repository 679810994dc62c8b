kernel void saxpy (float a, global const float *x, global float *y, uint end)
{
  size_t i = get_global_id (0);
  if (i < end)
    y[i] += a * x[i] + i;
}

/* Each pixel depends on the @halo rows above and below it. */
kernel void blur (global const uchar *in, global uchar *out, constant uchar *table, int width,
                  int height, int halo)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint sum = 0;

  if (x >= width || y >= height)
    return;
  for (int r = max (y - halo, 0); r <= min (y + halo, height - 1); r++)
    sum = sum * 31 + in[r * width + x];
  out[y * width + x] = table[sum % 251];
}

/* Reverses the elements of each work-group. */
kernel __attribute__ ((reqd_work_group_size (2, 1, 3))) void mirror (global int *a, local int *tile,
                                                                     int2 size)
{
  size_t i = (get_global_id (2) * size.y + get_global_id (1)) * size.x + get_global_id (0);
  size_t l = get_local_id (2) * 2 + get_local_id (0);

  tile[l] = a[i];
  barrier (CLK_LOCAL_MEM_FENCE);
  a[i] = tile[5 - l];
}

kernel void copy_row (read_only image2d_t image, sampler_t sampler, global uint *out)
{
  int x = get_global_id (0);
  out[x] = read_imageui (image, sampler, (int2) (x, 0)).x;
}

/* Gives the part's first id and size, and the first and last row in which it finds @mark. */
kernel void survey (global const int *rows, global int4 *seen, int n, int mark, int spin)
{
  int4 v = (int4) (get_global_offset (0), get_global_size (0), n, -1);

  for (int i = 0; i < n; i++)
    if (rows[i] == mark)
      v.z = min (v.z, i), v.w = i;
  for (volatile int i = 0; v.x > 0 && i < spin; i++)
    ;
  seen[get_global_id (0)] = v;
}
