/* Reports its local size. It is far slower with any width but the one asked for. */
kernel void probe (global uint *out, uint fast, uint delay)
{
  if (get_global_id (0) + get_global_id (1) + get_global_id (2) > 0)
    return;
  for (uint i = 0; i < delay && get_local_size (0) != fast; i++)
    out[3] = out[3] * out[3] + i;
  for (uint i = 0; i < 3; i++)
    out[i] = get_local_size (i);
}

kernel void append (global uint *count, global uint *list, write_only image2d_t image)
{
  list[atomic_inc (count)] = 1;
  write_imageui (image, (int2) (get_global_id (0), 1), (uint4) (9));
}

__attribute__ ((reqd_work_group_size (2, 1, 1))) kernel void fixed (global uint *out)
{ *out = 1; }
