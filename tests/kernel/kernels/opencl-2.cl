kernel void produce (write_only pipe int p, int n)
{
  for (int i = 1; i <= n; i++)
    write_pipe (p, &i);
}

kernel void consume (read_only pipe int p, global int *out)
{
  for (int i; read_pipe (p, &i) == 0;)
    *out = *out * 10 + i;
}

kernel void spawn (queue_t q, global int *out)
{
  enqueue_kernel (q, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D (1), ^{ *out += 5; });
}

kernel void spawn_default (global int *out)
{
  enqueue_kernel (get_default_queue (), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D (1),
                  ^{ *out += 30; });
}
