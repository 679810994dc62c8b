typedef struct
{
  int a, b;
} Pair;

kernel void pair (global int *x, int a, int b)
{
  x[0] = a, x[1] = b;
}

kernel void place (global int *x)
{
  x[get_global_id (0)] = get_local_size (0);
}

kernel void mixed (global int *x, int2 v, Pair p, local int *room, global int *none)
{
  room[3] = v.y;
  x[0] = room[3], x[1] = p.b, x[2] = none == 0;
}

kernel void sample (global int *x, read_only image2d_t image, sampler_t sampler)
{
  *x = read_imageui (image, sampler, (int2) (5, 0)).x;
}

#define FOUR(p) int p##0, int p##1, int p##2, int p##3

kernel void many (global int *x, FOUR (a), FOUR (b), FOUR (c), FOUR (d), FOUR (e), FOUR (f),
                  FOUR (g), FOUR (h), FOUR (i))
{
  x[0] = a0, x[1] = i3;
}

kernel __attribute__ ((reqd_work_group_size (4, 1, 1))) void fixed (global int *x)
{
  *x = 1;
}
