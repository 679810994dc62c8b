/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A loop with a temporary buffer, which a kernel fills. */

#include "bench.h"

static const char source[] = "kernel void fill (global uint *x, global uint *sum, uint value)\n"
                             "{\n"
                             "  size_t i = get_global_id (0);\n"
                             "  x[i] = value;\n"
                             "  if (i == get_global_size (0) - 1)\n"
                             "    *sum += x[i];\n"
                             "}\n";

typedef struct
{
  CCLQueue *queue;
  CCLBufferPool *pool;
  CCLKernel *kernel, *raw_kernel;
  CCLBuffer *sum, *reused;
  size_t size;
  cl_uint expected;
} Loop;

static void
run_raw (Loop *loop, guint count, cl_mem reused)
{
  cl_context context = ccl_context_unwrap (ccl_queue_get_context (loop->queue, NULL));
  cl_command_queue queue = ccl_queue_unwrap (loop->queue);
  cl_kernel kernel = ccl_kernel_unwrap (loop->raw_kernel);
  cl_mem sum = ccl_buffer_unwrap (loop->sum);
  size_t n = loop->size / sizeof (cl_uint);
  cl_int status = CL_SUCCESS;

  for (cl_uint i = 1; i <= count; i++)
    {
      cl_mem buffer = reused != NULL ? reused : clCreateBuffer (context, 0, loop->size, NULL, NULL);

      status |= clSetKernelArg (kernel, 0, sizeof buffer, &buffer);
      status |= clSetKernelArg (kernel, 1, sizeof sum, &sum);
      status |= clSetKernelArg (kernel, 2, sizeof i, &i);
      status |= clEnqueueNDRangeKernel (queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
      if (reused == NULL)
        status |= clReleaseMemObject (buffer);
      loop->expected += i;
    }
  g_assert_cmpint (status | clFinish (queue), ==, CL_SUCCESS);
}

static void
run_create (void *loop, guint count)
{
  run_raw (loop, count, NULL);
}

static void
run_reuse (void *loop, guint count)
{
  run_raw (loop, count, ccl_buffer_unwrap (((Loop *) loop)->reused));
}

static void
run_pool (void *data, guint count)
{
  Loop *loop = data;
  GError *err = NULL;

  for (cl_uint i = 1; i <= count; i++)
    {
      g_autoptr (CCLBuffer) buffer =
          ccl_buffer_pool_acquire (loop->pool, loop->queue, loop->size, &err);

      ccl_launch (loop->kernel, loop->queue, CCL_RANGE (loop->size / sizeof (cl_uint)), &err,
                  buffer, loop->sum, i);
      loop->expected += i;
    }
  ccl_queue_finish (loop->queue, &err);
  bench_check (err);
}

static void
measure (CCLQueue *queue, const char *title, size_t size, guint count)
{
  GError *err = NULL;
  cl_uint total = 0;
  CCLContext *ctx = ccl_queue_get_context (queue, &err);
  g_autoptr (CCLBufferPool) pool = ccl_buffer_pool_new (ctx, G_MAXSIZE, &err);
  g_autoptr (CCLKernel) kernel = ccl_kernel_new_from_source (ctx, source, "fill", &err);
  g_autoptr (CCLKernel) raw_kernel = ccl_kernel_new_from_source (ctx, source, "fill", &err);
  g_autoptr (CCLBuffer) sum = ccl_buffer_new_copy (ctx, &total, sizeof total, &err);
  g_autoptr (CCLBuffer) reused = ccl_buffer_new (ctx, 0, size, NULL, &err);
  Loop loop = { queue, pool, kernel, raw_kernel, sum, reused, size, 0 };
  BenchRunner runners[] = { { "Raw: create, use, release", run_create, &loop, 0 },
                            { "Raw: reuse one buffer", run_reuse, &loop, 0 },
                            { "CCLBufferPool", run_pool, &loop, 0 } };

  bench_check (err);
  bench_race (runners, G_N_ELEMENTS (runners), 31, count);
  ccl_buffer_read (sum, queue, &total, sizeof total, &err);
  bench_check (err);
  g_assert_cmpuint (total, ==, loop.expected);

  g_print ("%s\n", title);
  for (guint i = 0; i < G_N_ELEMENTS (runners); i++)
    bench_note (runners[i].name, runners[i].microseconds, "us");
  bench_at_least_on_nvidia (queue, "The pool's speed, to create and release",
                            runners[0].microseconds / runners[2].microseconds, 2);
}

int
main (void)
{
  g_autoptr (CCLQueue) queue = bench_queue_new ();
  guint scale = bench_is_nvidia (queue) ? 25 : 1;

  measure (queue, "1 MiB", 1 << 20, 40 * scale);
  measure (queue, "1,000,000 bytes, which is no size class", 1000000, 40 * scale);
  measure (queue, "64 MiB", 64 << 20, 4 * scale);
  return bench_status ();
}
