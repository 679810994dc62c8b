kernel void loose (global int *x)
{
  *x = 1;
}

kernel __attribute__ ((reqd_work_group_size (4, 2, 1))) void fixed (global int *x)
{
  *x = get_local_size (0) * 10 + get_local_size (1);
}
