/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The instructions that a launch takes on the host, without the driver's. */

#include "job.h"
#include "stubs.h"

static double
count (const char *name, BenchFunc func, Job *job)
{
  double instructions = bench_instructions (name, func, job, 20000);

  /* A launch that did less than the others would be no fair comparison. */
  g_assert_cmpuint (stub_n_args, ==, 6 * stub_n_launches);
  return instructions;
}

int
main (G_GNUC_UNUSED int argc, char **argv)
{
  bench_use_callgrind (argv);

  g_auto (Job) job;
  job_init (&job);

  bench_note ("Raw OpenCL", count ("raw", job_run_raw, &job), "instructions");
  bench_at_most ("ccl_launch", count ("checked", job_run_checked, &job), "instructions", 550);
  bench_at_most ("ccl_program_enqueue_kernel", count ("cf4ocl", job_run_cf4ocl, &job),
                 "instructions", 1300);

  /* The stubs' times are made up, so the winner must not be kept. */
  GError *err = NULL;
  g_setenv ("CCL_CACHE", "0", TRUE);
  ccl_tune (job.kernel, job.queue, CCL_RANGE (job.n), &err, job.x, job.y, job.sum, job.a, job.b,
            job.n);
  bench_check (err);
  stub_n_args = stub_n_launches = 0;
  bench_at_most ("ccl_launch, once tuned", count ("tuned", job_run_checked, &job), "instructions",
                 550);
  return bench_status ();
}
