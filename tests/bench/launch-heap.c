/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A long run of real launches, with no ccl_queue_gc(), must leave the heap as it found it. */

#include "job.h"

#define BATCH 1000
#define WARM_UP 20000
#define LAUNCHES 1000000

static void
run_in_batches (void *data, guint count)
{
  Job *job = data;
  GError *err = NULL;

  for (guint done = 0; done < count; done += BATCH)
    {
      job_run_checked (job, BATCH);
      ccl_queue_finish (job->queue, &err);
      bench_check (err);
    }
}

int
main (void)
{
  g_auto (Job) job;
  job_init (&job);

  /* The driver shares the heap, and its threads' caches come and go by some kilobytes. */
  bench_at_most ("Heap growth over 1,000,000 of ccl_launch",
                 bench_heap_growth (run_in_batches, &job, WARM_UP, LAUNCHES), "bytes", 65536);
  job_verify (&job, WARM_UP + LAUNCHES);
  return bench_status ();
}
