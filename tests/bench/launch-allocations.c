/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The allocations that a launch makes on the host, without the driver's. */

#include <stdlib.h>

#include "job.h"

#define LAUNCHES 10000

static _Thread_local guint n_allocations;

void *__libc_malloc (size_t size);
void *__libc_calloc (size_t count, size_t size);
void *__libc_realloc (void *block, size_t size);

void *
malloc (size_t size)
{
  n_allocations++;
  return __libc_malloc (size);
}

void *
calloc (size_t count, size_t size)
{
  n_allocations++;
  return __libc_calloc (count, size);
}

void *
realloc (void *block, size_t size)
{
  n_allocations++;
  return __libc_realloc (block, size);
}

static double
count (BenchFunc func, Job *job)
{
  func (job, LAUNCHES);
  n_allocations = 0;
  func (job, LAUNCHES);
  return (double) n_allocations / LAUNCHES;
}

int
main (void)
{
  g_auto (Job) job;
  job_init (&job);
  g_assert_cmpuint (n_allocations, >, 0);

  bench_at_most ("ccl_launch", count (job_run_checked, &job), "allocations", 0);
  bench_note ("ccl_program_enqueue_kernel", count (job_run_cf4ocl, &job), "allocations");
  return bench_status ();
}
