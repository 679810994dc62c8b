/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Local sizes: that of a padded range, and that of ccl_tune(), against the other ways to get one. */

#include <math.h>

#include "bench.h"

static const char source[] =
    "kernel void stencil (global const float *in, global float *out, int n)\n"
    "{\n"
    "  int x = get_global_id (0), y = get_global_id (1), i = y * n + x;\n"
    "  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)\n"
    "    out[i] = in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n];\n"
    "}\n"
    "kernel void transpose (global const float *in, global float *out, int n)\n"
    "{\n"
    "  int x = get_global_id (0), y = get_global_id (1);\n"
    "  if (x < n && y < n)\n"
    "    out[x * n + y] = in[y * n + x];\n"
    "}\n";

typedef struct
{
  CCLQueue *queue;
  CCLKernel *kernel;
  CCLBuffer *in, *out;
  cl_int n;
  gboolean is_stencil;
  size_t local[2]; /* for raw OpenCL; zeros for NULL */
} Grid;

static float
value_at (size_t i)
{
  return (float) (i % 65521);
}

static void
run_raw (void *data, guint count)
{
  const Grid *grid = data;
  cl_command_queue queue = ccl_queue_unwrap (grid->queue);
  cl_kernel kernel = ccl_kernel_unwrap (grid->kernel);
  cl_mem in = ccl_buffer_unwrap (grid->in), out = ccl_buffer_unwrap (grid->out);
  size_t global[2] = { grid->n, grid->n };
  cl_int status = clSetKernelArg (kernel, 0, sizeof in, &in)
                  | clSetKernelArg (kernel, 1, sizeof out, &out)
                  | clSetKernelArg (kernel, 2, sizeof grid->n, &grid->n);

  for (int i = 0; i < 2 && grid->local[0] != 0; i++)
    global[i] = (global[i] + grid->local[i] - 1) / grid->local[i] * grid->local[i];
  for (guint i = 0; i < count; i++)
    status |= clEnqueueNDRangeKernel (queue, kernel, 2, NULL, global,
                                      grid->local[0] != 0 ? grid->local : NULL, 0, NULL, NULL);
  g_assert_cmpint (status | clFinish (queue), ==, CL_SUCCESS);
}

static void
run_padded (void *data, guint count)
{
  const Grid *grid = data;
  GError *err = NULL;

  for (guint i = 0; i < count; i++)
    ccl_launch (grid->kernel, grid->queue, CCL_RANGE_PADDED (grid->n, grid->n), &err, grid->in,
                grid->out, grid->n);
  ccl_queue_finish (grid->queue, &err);
  bench_check (err);
}

static void
check (Grid *grid)
{
  GError *err = NULL;
  size_t n = grid->n, size = n * n * sizeof (float), n_wrong = 0, edge = grid->is_stencil;
  g_autofree float *got = g_malloc0 (size);

  ccl_buffer_write (grid->out, grid->queue, got, size, &err);
  run_padded (grid, 1);
  ccl_buffer_read (grid->out, grid->queue, got, size, &err);
  bench_check (err);

  for (size_t y = edge; y < n - edge; y++)
    for (size_t x = edge, i = y * n + x; x < n - edge; x++, i++)
      n_wrong += got[i]
                 != (grid->is_stencil ? value_at (i) + value_at (i - 1) + value_at (i + 1)
                                            + value_at (i - n) + value_at (i + n)
                                      : value_at (x * n + y));
  g_assert_cmpuint (n_wrong, ==, 0);
}

/* Gives @grid the fastest local size of powers of two. On a CPU, where each must be compiled and a
 * run is long, it keeps to groups of 64 to 1024. */
static void
sweep (Grid *grid, guint count)
{
  CCLDevice *device = ccl_queue_get_device (grid->queue, NULL);
  size_t most = ccl_kernel_get_workgroup_info_scalar (grid->kernel, device,
                                                      CL_KERNEL_WORK_GROUP_SIZE, size_t, NULL);
  const size_t *items =
      ccl_device_get_info_array (device, CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, NULL);
  size_t least = bench_is_nvidia (grid->queue) ? 1 : MIN (most, 64);
  double best = INFINITY;
  Grid trial = *grid;

  most = MIN (most, 1024);
  for (size_t x = 1; x <= MIN (most, items[0]); x *= 2)
    for (size_t y = MAX (least / x, 1); y <= MIN (most / x, items[1]); y *= 2)
      {
        BenchRunner runner = { "trial", run_raw, &trial, 0 };

        trial.local[0] = x;
        trial.local[1] = y;
        bench_race (&runner, 1, 3, x * y < 16 ? 1 : count);
        if (runner.microseconds < best)
          {
            best = runner.microseconds;
            *grid = trial;
          }
      }
}

static void
note (const char *what, const size_t *local, const BenchRunner *runner)
{
  g_autofree char *label = g_strdup_printf ("%s (%zu x %zu)", what, local[0], local[1]);

  bench_note (label, runner->microseconds, "us");
}

static void
measure_padded (Grid *grid, guint count)
{
  BenchRunner runners[] = { { "Raw, NULL local size", run_raw, grid, 0 },
                            { "CCL_RANGE_PADDED", run_padded, grid, 0 } };

  bench_race (runners, 2, 15, count);
  for (guint i = 0; i < 2; i++)
    bench_note (runners[i].name, runners[i].microseconds, "us");
  bench_at_least_on_nvidia (grid->queue, "Its speed, to NULL",
                            runners[0].microseconds / runners[1].microseconds,
                            grid->is_stencil ? 50 : 1);
}

static void
measure_tuned (Grid *grid, guint count)
{
  GError *err = NULL;
  Grid suggested = *grid, swept = *grid;
  size_t real[2] = { grid->n, grid->n }, global[2], tuned[3];
  guint budget_ms = bench_is_nvidia (grid->queue) ? 2000 : 30000;
  gint64 start = g_get_monotonic_time ();

  ccl_tune_full (grid->kernel, grid->queue, CCL_RANGE_PADDED (grid->n, grid->n), CCL_TUNE_AGAIN,
                 budget_ms, tuned, &err, grid->in, grid->out, grid->n);
  bench_at_most ("Time in ccl_tune", (double) (g_get_monotonic_time () - start) / 1e3, "ms",
                 budget_ms * 1.05);
  ccl_kernel_suggest_worksizes (grid->kernel, ccl_queue_get_device (grid->queue, &err), 2, real,
                                global, suggested.local, &err);
  bench_check (err);
  sweep (&swept, count);

  BenchRunner runners[] = { { "null", run_raw, grid, 0 },
                            { "suggested", run_raw, &suggested, 0 },
                            { "swept", run_raw, &swept, 0 },
                            { "tuned", run_padded, grid, 0 } };

  bench_race (runners, G_N_ELEMENTS (runners), 15, count);
  note ("ccl_kernel_suggest_worksizes", suggested.local, &runners[1]);
  note ("The best of a sweep", swept.local, &runners[2]);
  note ("ccl_tune", tuned, &runners[3]);

  double time = runners[3].microseconds;
  bench_note ("Its speed, to NULL", runners[0].microseconds / time, "times");
  bench_note ("Its speed, to the suggestion", runners[1].microseconds / time, "times");
  bench_at_most ("Its time, to the best of the sweep", time / runners[2].microseconds, "times",
                 1.05);
}

static void
measure (CCLQueue *queue, const char *name, cl_int n)
{
  GError *err = NULL;
  size_t n_items = (size_t) n * n;
  g_autofree float *values = g_new (float, n_items);

  for (size_t i = 0; i < n_items; i++)
    values[i] = value_at (i);

  CCLContext *ctx = ccl_queue_get_context (queue, &err);
  g_autoptr (CCLKernel) kernel = ccl_kernel_new_from_source (ctx, source, name, &err);
  g_autoptr (CCLBuffer) in = ccl_buffer_new_copy (ctx, values, n_items * sizeof (float), &err);
  g_autoptr (CCLBuffer) out = ccl_buffer_new_copy (ctx, values, n_items * sizeof (float), &err);
  Grid grid = { queue, kernel, in, out, n, g_str_equal (name, "stencil"), { 0, 0 } };
  guint count = bench_is_nvidia (queue) ? 10 : 1;

  bench_check (err);
  g_print ("The %s of %d x %d floats\n", name, n, n);
  measure_padded (&grid, count);
  check (&grid);
  measure_tuned (&grid, count);
  check (&grid);
}

int
main (void)
{
  /* An earlier run's results would pass for the untuned choice. */
  g_setenv ("CCL_CACHE", "0", TRUE);

  g_autoptr (CCLQueue) queue = bench_queue_new ();

  measure (queue, "stencil", 4099);
  measure (queue, "transpose", 8192);
  return bench_status ();
}
