/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What a second device gains, and what a team's launches and transfers cost. */

#include <math.h>

#include "bench.h"

#define N_ITEMS 65536
#define N_STEPS 1000
#define N_BYTES (32 << 20)

/* The second device, whose part never starts at 0, can be made to do each item several times. */
static const char source[] = "kernel void churn (global uint *a, int steps, int slowness)"
                             "{ uint v = a[get_global_id (0)];"
                             "  if (get_global_offset (0) > 0) steps *= slowness;"
                             "  for (int i = 0; i < steps; i++) v = (v * v + i) ^ (v >> 7);"
                             "  a[get_global_id (0)] = v; }";

static cl_uint items[N_BYTES / sizeof (cl_uint)];

typedef struct
{
  CCLTeam *team;
  CCLKernel *kernel;
  size_t n_items, item_size;
  int steps, slowness;
} Work;

static void
on_team (void *data, guint count)
{
  const Work *work = data;
  GError *err = NULL;

  while (count-- > 0)
    ccl_team_launch (work->team, work->kernel, CCL_RANGE (work->n_items), &err,
                     CCL_SPLIT (CCL_HOST (items, work->n_items * work->item_size), work->item_size),
                     work->steps, work->slowness);
  bench_check (err);
}

/* The same job with no team, on its first device. */
static void
alone (void *data, guint count)
{
  const Work *work = data;
  CCLQueue *queue = ccl_team_get_queue (work->team, 0);
  size_t size = work->n_items * work->item_size;
  GError *err = NULL;
  g_autoptr (CCLBuffer) buffer =
      ccl_buffer_new (ccl_team_get_context (work->team), CL_MEM_READ_WRITE, size, NULL, &err);

  while (count-- > 0)
    {
      ccl_buffer_write (buffer, queue, items, size, &err);
      ccl_launch (work->kernel, queue, CCL_WITH_LOCAL (CCL_RANGE (work->n_items), 256), &err,
                  buffer, work->steps, 1);
      ccl_buffer_read (buffer, queue, items, size, &err);
    }
  bench_check (err);
}

static CCLKernel *
new_kernel (CCLTeam *team)
{
  GError *err = NULL;
  CCLKernel *kernel =
      ccl_kernel_new_from_source (ccl_team_get_context (team), source, "churn", &err);

  bench_check (err);
  return kernel;
}

/* Two remote devices, or two cores of a local one; NULL if there are neither. */
static CCLTeam *
new_pair (CCLTeam *all)
{
  static const cl_device_partition_property cores[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };
  CCLDevice *const *devices = ccl_context_get_all_devices (ccl_team_get_context (all), NULL);
  cl_uint count = ccl_team_get_size (all);
  GError *err = NULL;

  if (!ccl_device_is_remote (devices[0]))
    devices = ccl_device_create_subdevices (devices[0], cores, &count, NULL);
  if (devices == NULL || count < 2)
    return NULL;

  CCLTeam *pair = ccl_team_new_from_devices (devices, 2, 0, &err);

  bench_check (err);
  return pair;
}

static void
measure_gain (CCLTeam *pair)
{
  double gain = NAN, excess = NAN;

  if (pair != NULL)
    {
      /* Shares are learnt for each kernel. */
      g_autoptr (CCLKernel) first = new_kernel (pair), second = new_kernel (pair);
      Work equal = { pair, first, N_ITEMS, sizeof *items, N_STEPS, 1 };
      Work unequal = { pair, second, N_ITEMS, sizeof *items, N_STEPS, 3 };
      BenchRunner runners[] = { { "one", alone, &equal, 0 },
                                { "equal", on_team, &equal, 0 },
                                { "unequal", on_team, &unequal, 0 } };

      /* Some drivers vectorise the loop, and need more steps to be as busy. */
      bench_race (runners, 1, 3, 1);
      equal.steps = unequal.steps = (int) (N_STEPS * MAX (100000 / runners[0].microseconds, 1));
      on_team (&unequal, 5);
      bench_race (runners, G_N_ELEMENTS (runners), 15, 1);
      bench_note ("A compute-bound kernel on one device", runners[0].microseconds / 1000, "ms");
      bench_note ("Share of a device that is three times slower",
                  100 * ccl_team_get_share (pair, second, 1), "%");
      gain = runners[0].microseconds / runners[1].microseconds;
      excess = runners[2].microseconds / (0.75 * runners[0].microseconds);
    }
  bench_at_least ("Speed of two equal devices", gain, "x one", 1.8);
  bench_at_most ("Time with one three times slower", excess, "x ideal", 1.15);
}

static void
measure_costs (CCLTeam *team)
{
  g_autoptr (CCLKernel) kernel = new_kernel (team);
  size_t size = ccl_team_get_size (team);
  Work tiny = { team, kernel, size, sizeof *items, 0, 1 };
  Work large = { team, kernel, size, N_BYTES / size, 0, 1 };
  BenchRunner launch = { "launch", on_team, &tiny, 0 }, move = { "move", on_team, &large, 0 };

  bench_race (&launch, 1, 15, 20);
  bench_race (&move, 1, 9, 1);
  bench_note ("A launch with one item for each device", launch.microseconds / 1000, "ms");
  bench_note ("Moving 32 MiB to the devices and back", 2.0 * N_BYTES / move.microseconds, "MB/s");
}

int
main (void)
{
  GError *err = NULL;
  g_autoptr (CCLTeam) all = ccl_team_new_default (&err);

  bench_check (err);

  g_autoptr (CCLTeam) pair = new_pair (all);
  CCLDevice *device = ccl_context_get_device (ccl_team_get_context (all), 0, NULL);

  g_print ("On %s\n", ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL));
  measure_gain (pair);
  measure_costs (all);
  return bench_status ();
}
