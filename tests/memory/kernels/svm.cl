kernel void add (global int *x, int n)
{
  x[get_global_id (0)] += n;
}

/* Reaches its memory through a stored address. */
kernel void follow (global const ulong *link)
{
  ((global int *) *link)[get_global_id (0)] *= 2;
}

kernel void slow (global int *x, global int *out)
{
  for (int i = 0; i < 1000000; i++)
    ((volatile global int *) x)[0]++;
  *out = x[0];
}
