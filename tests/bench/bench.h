/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the benchmarks share. Each is a plain program that prints its figures beside their targets.
 * A figure that this machine cannot measure is NAN, and is reported as skipped. */

#pragma once

#include <coracle.h>

G_BEGIN_DECLS

/* Does what is being measured, @count times. */
typedef void (*BenchFunc) (void *data, guint count);

/* A queue on the default device, whose name it prints. */
CCLQueue *bench_queue_new (void);

/* Ends the program if @err is set. */
void bench_check (const GError *err);

/* Print a figure: for comparison only, or with its target. */
void bench_note (const char *what, double figure, const char *unit);
void bench_at_most (const char *what, double figure, const char *unit, double target);
void bench_at_least (const char *what, double figure, const char *unit, double target);

/* Some targets are for NVIDIA's driver. Elsewhere their ratios are for comparison only. */
gboolean bench_is_nvidia (CCLQueue *queue);
void bench_at_least_on_nvidia (CCLQueue *queue, const char *what, double ratio, double target);

/* What main() returns: failure if a target was missed. */
int bench_status (void);

typedef struct
{
  const char *name;
  BenchFunc func;
  void *data;
  double microseconds; /* the result: one repetition, in the median round */
} BenchRunner;

/* Times @rounds rounds of @count repetitions, after one to warm up. The runners take turns, so that
 * whatever else the machine does falls on all alike. */
void bench_race (BenchRunner *runners, guint n_runners, guint rounds, guint count);

/* The median of @values, which it sorts. */
double bench_median (double *values, guint n_values);

/* By how many bytes @count repetitions grow the heap, after @warm_up others. */
double bench_heap_growth (BenchFunc func, void *data, guint warm_up, guint count);

/* Starts the program again under callgrind, if that is installed. Call it first in main(). */
void bench_use_callgrind (char **argv);

/* The instructions in one repetition, averaged over @count after as many to warm up. It leaves the
 * profile in PROGRAM.@name.callgrind, for callgrind_annotate. */
double bench_instructions (const char *name, BenchFunc func, void *data, guint count);

G_END_DECLS
