/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "bench.h"

#include <math.h>
#include <stdlib.h>

#ifdef HAVE_MALLINFO2
#include <malloc.h>
#endif

static gboolean missed;

void
bench_check (const GError *err)
{
  if (err == NULL)
    return;

  g_printerr ("%s\n", err->message);
  exit (EXIT_FAILURE);
}

CCLQueue *
bench_queue_new (void)
{
  GError *err = NULL;
  CCLQueue *queue = ccl_queue_new_default (&err);
  CCLDevice *device = ccl_queue_get_device (queue, &err);
  const char *name = ccl_device_get_info_array (device, CL_DEVICE_NAME, char, &err);
  const char *driver = ccl_device_get_info_array (device, CL_DRIVER_VERSION, char, &err);

  bench_check (err);
  g_print ("On %s, driver %s\n", name, driver);
  return queue;
}

static void
report (const char *what, double figure, const char *unit, const char *verdict)
{
  if (isnan (figure))
    g_print ("  %-46s skipped: this machine cannot measure it\n", what);
  else
    g_print ("  %-46s %9.*f %-12s %s\n", what,
             fabs (figure) < 50 && figure != floor (figure) ? 3 : 0, figure, unit, verdict);
}

static void
judge (const char *what, double figure, const char *unit, const char *bound, double target,
       gboolean met)
{
  g_autofree char *verdict = g_strdup_printf ("%s %g: %s", bound, target, met ? "met" : "MISSED");

  missed |= !met && !isnan (figure);
  report (what, figure, unit, verdict);
}

void
bench_note (const char *what, double figure, const char *unit)
{
  report (what, figure, unit, "");
}

void
bench_at_most (const char *what, double figure, const char *unit, double target)
{
  judge (what, figure, unit, "at most", target, figure <= target);
}

void
bench_at_least (const char *what, double figure, const char *unit, double target)
{
  judge (what, figure, unit, "at least", target, figure >= target);
}

gboolean
bench_is_nvidia (CCLQueue *queue)
{
  CCLDevice *device = ccl_queue_get_device (queue, NULL);

  return g_str_has_prefix (ccl_device_get_info_array (device, CL_DEVICE_VENDOR, char, NULL),
                           "NVIDIA");
}

void
bench_at_least_on_nvidia (CCLQueue *queue, const char *what, double ratio, double target)
{
  if (bench_is_nvidia (queue))
    bench_at_least (what, ratio, "times", target);
  else
    bench_note (what, ratio, "times");
}

int
bench_status (void)
{
  return missed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int
compare_doubles (const void *a, const void *b)
{
  double x = *(const double *) a, y = *(const double *) b;

  return (x > y) - (x < y);
}

double
bench_median (double *values, guint n_values)
{
  qsort (values, n_values, sizeof *values, compare_doubles);
  return (values[(n_values - 1) / 2] + values[n_values / 2]) / 2;
}

void
bench_race (BenchRunner *runners, guint n_runners, guint rounds, guint count)
{
  g_autofree double *times = g_new (double, (gsize) n_runners *rounds);

  for (guint i = 0; i < n_runners; i++)
    runners[i].func (runners[i].data, count);

  for (guint round = 0; round < rounds; round++)
    for (guint turn = 0; turn < n_runners; turn++)
      {
        guint i = (round + turn) % n_runners;
        gint64 start = g_get_monotonic_time ();

        runners[i].func (runners[i].data, count);
        times[i * rounds + round] = (double) (g_get_monotonic_time () - start) / count;
      }

  for (guint i = 0; i < n_runners; i++)
    runners[i].microseconds = bench_median (times + i * rounds, rounds);
}

static double
heap_in_use (void)
{
#ifdef HAVE_MALLINFO2
  struct mallinfo2 info = mallinfo2 ();

  return (double) (info.uordblks + info.hblkhd);
#else
  return NAN;
#endif
}

double
bench_heap_growth (BenchFunc func, void *data, guint warm_up, guint count)
{
  func (data, warm_up);

  double before = heap_in_use ();
  func (data, count);
  return heap_in_use () - before;
}
