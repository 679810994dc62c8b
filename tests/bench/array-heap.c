/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A long run of operations on arrays must leave the heap as it found it. */

#include "bench.h"

#define LENGTH 64
#define N_OPERATIONS 8
#define WARM_UP 20000
#define CALLS 1000000

typedef struct
{
  CCLArray *x, *y, *bytes;
} Arrays;

static void
run_all (void *data, guint count)
{
  const Arrays *a = data;
  GError *err = NULL;

  for (guint done = 0; done < count; done += N_OPERATIONS)
    {
      guint sum, largest = 0;
      size_t n_kept;

      ccl_each ("x[i] = i % 2; bytes[i] = done - i", &err, a->x, a->bytes, done);
      ccl_array_sort (a->bytes, a->x, CCL_SORT_ASCENDING, &err);
      ccl_select (a->y, &n_kept, "x[i]", "x[i]", &err, a->x);
      ccl_histogram (a->y, "x[i]", &err, a->x);
      ccl_scan (a->y, CCL_SCAN_INCLUSIVE, "y[i]", &err, a->y);
      ccl_reduce (&largest, "max (a, b)", "y[i]", &err, a->y);
      ccl_each ("x[i] += y[i]", &err, a->x, a->y);
      ccl_sum (&sum, "x[i]", &err, a->x);

      bench_check (err);
      g_assert_cmpuint (n_kept, ==, LENGTH / 2);
      g_assert_cmpuint (largest, ==, LENGTH);
      g_assert_cmpuint (sum, ==, (guint64) LENGTH * LENGTH);
    }
}

int
main (void)
{
  GError *err = NULL;
  g_autoptr (CCLQueue) queue = bench_queue_new ();
  g_autoptr (CCLArray) x = ccl_array_new (queue, guint, LENGTH, &err);
  g_autoptr (CCLArray) y = ccl_array_new (queue, guint, LENGTH, &err);
  g_autoptr (CCLArray) bytes = ccl_array_new (queue, guint8, LENGTH, &err);

  /* The driver shares the heap, and its threads' caches come and go by some kilobytes. */
  bench_at_most ("Heap growth over 1,000,000 operations",
                 bench_heap_growth (run_all, &(Arrays){ x, y, bytes }, WARM_UP, CALLS), "bytes",
                 65536);
  return bench_status ();
}
