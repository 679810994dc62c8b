kernel void put (global int *fine, global int *x, int at)
{
  fine[0] = 1;
  x[at] = 0;
}

kernel void add_half (global float *x, int at)
{
  x[at] += 0.5f;
}

kernel void copy_bytes (global const uchar *from, global uchar *to)
{
  to[get_global_id (0)] = from[get_global_id (0)];
}

kernel void shift (global const int *from, global int *to)
{
  to[1] = from[0];
}
