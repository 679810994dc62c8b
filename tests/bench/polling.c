/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The memory that it takes to ask again and again for a fact that can change. */

#include "bench.h"

static void
poll_status (void *event, guint count)
{
  GError *err = NULL;

  for (guint i = 0; i < count; i++)
    {
      cl_int status =
          ccl_event_get_info_scalar (event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, &err);

      bench_check (err);
      g_assert_cmpint (status, ==, CL_SUBMITTED);
    }
}

int
main (void)
{
  GError *err = NULL;
  g_autoptr (CCLQueue) queue = bench_queue_new ();
  g_autoptr (CCLEvent) event = ccl_user_event_new (ccl_queue_get_context (queue, &err), &err);

  bench_check (err);
  bench_at_most ("Heap growth over 1,000,000 polls of an event",
                 bench_heap_growth (poll_status, event, 1000, 1000000), "bytes", 0);
  ccl_user_event_set_status (event, CL_COMPLETE, &err);
  bench_check (err);
  return bench_status ();
}
