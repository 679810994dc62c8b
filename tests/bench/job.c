/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "job.h"

static const char source[] =
    "kernel void add (global const float *x, global const float *y, global uint *sum,\n"
    "                 float a, float b, uint n)\n"
    "{\n"
    "  uint i = get_global_id (0);\n"
    "  if (i < n)\n"
    "    sum[i] += (uint) (a * x[i] + b * y[i]);\n"
    "}\n";

void
job_init (Job *job)
{
  GError *err = NULL;
  cl_float x[JOB_SIZE], y[JOB_SIZE];
  cl_uint sum[JOB_SIZE] = { 0 };

  for (int i = 0; i < JOB_SIZE; i++)
    {
      x[i] = i;
      y[i] = 1;
    }

  *job = (Job){ .queue = bench_queue_new (), .a = 2, .b = 3, .n = JOB_SIZE };
  CCLContext *ctx = ccl_queue_get_context (job->queue, &err);
  job->program = ccl_program_new_from_source (ctx, source, &err);
  ccl_program_build (job->program, "-cl-kernel-arg-info", &err);
  job->kernel = ccl_program_get_kernel (job->program, "add", &err);
  job->x = ccl_buffer_new_copy (ctx, x, sizeof x, &err);
  job->y = ccl_buffer_new_copy (ctx, y, sizeof y, &err);
  job->sum = ccl_buffer_new_copy (ctx, sum, sizeof sum, &err);
  bench_check (err);
}

void
job_clear (Job *job)
{
  ccl_buffer_destroy (job->x);
  ccl_buffer_destroy (job->y);
  ccl_buffer_destroy (job->sum);
  ccl_program_destroy (job->program);
  ccl_queue_destroy (job->queue);
}

void
job_run_raw (void *data, guint count)
{
  Job *job = data;
  cl_command_queue queue = ccl_queue_unwrap (job->queue);
  cl_kernel kernel = ccl_kernel_unwrap (job->kernel);
  cl_mem x = ccl_buffer_unwrap (job->x), y = ccl_buffer_unwrap (job->y);
  cl_mem sum = ccl_buffer_unwrap (job->sum);
  size_t size = job->n;
  cl_int status = CL_SUCCESS;

  for (guint i = 0; i < count; i++)
    {
      status |= clSetKernelArg (kernel, 0, sizeof x, &x);
      status |= clSetKernelArg (kernel, 1, sizeof y, &y);
      status |= clSetKernelArg (kernel, 2, sizeof sum, &sum);
      status |= clSetKernelArg (kernel, 3, sizeof job->a, &job->a);
      status |= clSetKernelArg (kernel, 4, sizeof job->b, &job->b);
      status |= clSetKernelArg (kernel, 5, sizeof job->n, &job->n);
      status |= clEnqueueNDRangeKernel (queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
    }
  g_assert_cmpint (status, ==, CL_SUCCESS);
}

void
job_run_cf4ocl (void *data, guint count)
{
  Job *job = data;
  GError *err = NULL;
  size_t size = job->n;

  for (guint i = 1; i <= count; i++)
    {
      ccl_program_enqueue_kernel (job->program, "add", job->queue, 1, NULL, &size, NULL, NULL, &err,
                                  job->x, job->y, job->sum, ccl_arg_priv (job->a, cl_float),
                                  ccl_arg_priv (job->b, cl_float), ccl_arg_priv (job->n, cl_uint),
                                  NULL);
      if (i % 1000 == 0 || i == count)
        ccl_queue_gc (job->queue);
    }
  bench_check (err);
}

void
job_run_checked (void *data, guint count)
{
  Job *job = data;
  GError *err = NULL;

  for (guint i = 0; i < count; i++)
    ccl_launch (job->kernel, job->queue, CCL_RANGE (job->n), &err, job->x, job->y, job->sum, job->a,
                job->b, job->n);
  bench_check (err);
}

void
job_verify (Job *job, guint count)
{
  GError *err = NULL;
  cl_uint sum[JOB_SIZE], zeros[JOB_SIZE] = { 0 };

  ccl_buffer_read (job->sum, job->queue, sum, sizeof sum, &err);
  ccl_buffer_write (job->sum, job->queue, zeros, sizeof zeros, &err);
  bench_check (err);
  for (guint i = 0; i < JOB_SIZE; i++)
    g_assert_cmpuint (sum[i], ==, count * (cl_uint) (job->a * i + job->b));
}
