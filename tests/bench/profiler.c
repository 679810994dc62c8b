/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* How the time of ccl_prof_calc() grows with the number of events. Those of two queues alternate,
 * and each overlaps the next. */

#include "job.h"
#include "stubs.h"

#define ROUNDS 5

static double
time_calc (Job *job, guint n_events, guint n_names)
{
  GError *err = NULL;
  CCLContext *ctx = ccl_queue_get_context (job->queue, &err);
  g_autoptr (CCLQueue) even = ccl_queue_new (ctx, NULL, CL_QUEUE_PROFILING_ENABLE, &err);
  g_autoptr (CCLQueue) odd = ccl_queue_new (ctx, NULL, CL_QUEUE_PROFILING_ENABLE, &err);
  g_autoptr (CCLProf) prof = ccl_prof_new ();

  for (guint i = 0; i < n_events; i++)
    {
      char name[32];

      g_snprintf (name, sizeof name, "step %u", i % n_names);
      ccl_event_set_name (ccl_kernel_enqueue_ndrange (job->kernel, i % 2 ? odd : even, 1, NULL,
                                                      &(size_t){ JOB_SIZE }, NULL, NULL, &err),
                          name);
    }
  ccl_prof_add_queue (prof, "even", even);
  ccl_prof_add_queue (prof, "odd", odd);

  gint64 start = g_get_monotonic_time ();
  ccl_prof_calc (prof, &err);
  gint64 end = g_get_monotonic_time ();

  bench_check (err);
  g_assert_cmpuint (ccl_prof_get_duration (prof), ==, (cl_ulong) n_events * STUB_DURATION);
  g_assert_cmpuint (ccl_prof_get_eff_duration (prof), ==,
                    (cl_ulong) (n_events - 1) * STUB_PERIOD + STUB_DURATION);
  return (double) (end - start) / 1000;
}

static void
compare (Job *job, const char *what, guint n_names)
{
  double few[ROUNDS], many[ROUNDS];

  for (guint i = 0; i < ROUNDS; i++)
    {
      few[i] = time_calc (job, 100000, n_names);
      many[i] = time_calc (job, 1000000, n_names);
    }

  double small = bench_median (few, ROUNDS), large = bench_median (many, ROUNDS);
  bench_note (what, large, "ms");
  bench_at_most ("  against 100,000", large / small, "times", 15);
}

int
main (void)
{
  g_auto (Job) job;
  job_init (&job);

  compare (&job, "ccl_prof_calc, 1,000,000 events of 10 names", 10);
  compare (&job, "ccl_prof_calc, 1,000,000 events and names", G_MAXUINT);
  return bench_status ();
}
