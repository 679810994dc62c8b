/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Blocking transfers of ordinary and of pinned memory. */

#include <string.h>

#include "bench.h"

#define MIB ((size_t) 1 << 20)
#define LARGEST (512 * MIB)

typedef struct
{
  CCLQueue *queue;
  CCLBuffer *buffer;
  guint8 *data;
  size_t size;
  gboolean reading;
} Way;

static void
run_raw (void *data, guint count)
{
  const Way *way = data;
  cl_command_queue queue = ccl_queue_unwrap (way->queue);
  cl_mem buffer = ccl_buffer_unwrap (way->buffer);
  cl_int status = CL_SUCCESS;

  for (guint i = 0; i < count; i++)
    status |=
        way->reading
            ? clEnqueueReadBuffer (queue, buffer, CL_TRUE, 0, way->size, way->data, 0, NULL, NULL)
            : clEnqueueWriteBuffer (queue, buffer, CL_TRUE, 0, way->size, way->data, 0, NULL, NULL);
  g_assert_cmpint (status, ==, CL_SUCCESS);
}

static void
run_coracle (void *data, guint count)
{
  const Way *way = data;
  GError *err = NULL;

  for (guint i = 0; i < count; i++)
    if (way->reading)
      ccl_buffer_read (way->buffer, way->queue, way->data, way->size, &err);
    else
      ccl_buffer_write (way->buffer, way->queue, way->data, way->size, &err);
  bench_check (err);
}

/* The first transfer of a queue, with all that it sets up and later frees. */
static void
run_cold (void *data, guint count)
{
  Way way = *(Way *) data;
  g_autoptr (CCLQueue) queue =
      ccl_queue_new (ccl_queue_get_context (way.queue, NULL), NULL, 0, NULL);

  way.queue = queue;
  run_coracle (&way, count);
}

/* Sends new words one way by Coracle, and the other way raw. */
static void
check (Way way)
{
  static guint32 seed;
  guint32 *words = (guint32 *) way.data;
  guint32 n = way.size / sizeof *words, n_wrong = 0;
  gboolean reading = way.reading;

  seed++;
  for (guint32 i = 0; i < n; i++)
    words[i] = i + seed;
  way.reading = FALSE;
  (reading ? run_raw : run_coracle) (&way, 1);
  memset (words, 0, way.size);
  way.reading = TRUE;
  (reading ? run_coracle : run_raw) (&way, 1);

  for (guint32 i = 0; i < n; i++)
    n_wrong += words[i] != i + seed;
  g_assert_cmpuint (n_wrong, ==, 0);
}

/* Reports the speed of @func on @way, to that of raw OpenCL on @raw_data. */
static void
compare (const char *what, Way way, BenchFunc func, guint8 *raw_data, double target)
{
  Way raw = way;
  BenchRunner runners[] = { { "raw", run_raw, &raw, 0 }, { what, func, &way, 0 } };

  raw.data = raw_data;
  bench_race (runners, 2,
              way.size > 64 * MIB ? 15
              : way.size > MIB    ? 61
                                  : 401,
              way.size <= MIB ? 20 : 1);
  check (way);

  g_autofree char *label = g_strdup_printf (
      "%s %zu %s, %s (%.1f to %.1f GB/s)", way.reading ? "Read" : "Write",
      way.size < MIB ? way.size / 1024 : way.size / MIB, way.size < MIB ? "KiB" : "MiB", what,
      (double) way.size / runners[1].microseconds / 1e3,
      (double) way.size / runners[0].microseconds / 1e3);
  bench_at_least (label, runners[0].microseconds / runners[1].microseconds, "times raw", target);
}

int
main (void)
{
  static const size_t sizes[] = { 4096, MIB, 16 * MIB, 32 * MIB, 64 * MIB, 384 * MIB, LARGEST };
  GError *err = NULL;
  g_autoptr (CCLQueue) queue = bench_queue_new ();
  CCLContext *ctx = ccl_queue_get_context (queue, &err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (ctx, 0, LARGEST, NULL, &err);
  g_autoptr (CCLPinned) pinned = ccl_pinned_new (ctx, LARGEST, &err);
  g_autoptr (CCLBuffer) host = ccl_buffer_new (ctx, CL_MEM_ALLOC_HOST_PTR, LARGEST, NULL, &err);
  guint8 *mapped = ccl_buffer_enqueue_map (host, queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                           LARGEST, NULL, NULL, &err);
  guint8 *fixed = ccl_pinned_get_data (pinned, NULL);
  g_autofree guint8 *plain = g_malloc (LARGEST);

  bench_check (err);
  memset (plain, 1, LARGEST);
  memset (mapped, 1, LARGEST);
  memset (fixed, 1, LARGEST);

  /* So that the figures for malloc are those of a program that has been transferring for a while. */
  run_coracle (&(Way){ queue, buffer, plain, LARGEST, FALSE }, 1);

  for (int reading = FALSE; reading <= TRUE; reading++)
    for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
      {
        size_t size = sizes[i];
        double target = size < LARGEST || !bench_is_nvidia (queue) ? 0.95 : reading ? 1.5 : 2.5;

        compare ("malloc", (Way){ queue, buffer, plain, size, reading }, run_coracle, plain,
                 target);
        if (size >= 32 * MIB)
          compare ("first", (Way){ queue, buffer, plain, size, reading }, run_cold, plain, 0.95);
        if (size == 32 * MIB)
          compare ("mapped", (Way){ queue, buffer, mapped, size, reading }, run_coracle, mapped,
                   0.95);
        if (size == 64 * MIB || size == LARGEST)
          compare ("pinned", (Way){ queue, buffer, fixed, size, reading }, run_coracle, mapped,
                   0.9);
      }

  ccl_buffer_enqueue_unmap (host, queue, mapped, NULL, &err);
  ccl_queue_finish (queue, &err);
  bench_check (err);
  return bench_status ();
}
