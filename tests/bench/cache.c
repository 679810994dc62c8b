/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* ccl_program_load() of 20 kernels with a warm cache, beside a plain build of the same file. */

#include <glib/gstdio.h>
#include <string.h>

#include "bench.h"

#define N_KERNELS 20

typedef struct
{
  CCLQueue *queue;
  CCLContext *ctx;
  char *path;
} Job;

static void
build_with (const Job *job, const char *options, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      g_autoptr (GError) err = NULL;
      g_autoptr (CCLProgram) program = ccl_program_new_from_source_file (job->ctx, job->path, &err);

      ccl_program_build (program, options, &err);
      bench_check (err);
    }
}

static void
build (void *job, guint count)
{
  build_with (job, NULL, count);
}

static void
build_with_info (void *job, guint count)
{
  build_with (job, "-cl-kernel-arg-info", count);
}

static void
load (void *data, guint count)
{
  const Job *job = data;

  for (guint i = 0; i < count; i++)
    {
      g_autoptr (GError) err = NULL;
      g_autoptr (CCLProgram) program = ccl_program_load (job->ctx, job->path, NULL, &err);

      bench_check (err);
    }
}

static void
check_result (const Job *job)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLProgram) program = ccl_program_load (job->ctx, job->path, NULL, &err);
  float x = 0;
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (job->ctx, &x, sizeof x, &err);

  ccl_launch (ccl_program_get_kernel (program, "k7", &err), job->queue, CCL_RANGE (1), &err, buffer,
              2);
  ccl_buffer_read (buffer, job->queue, &x, sizeof x, &err);
  bench_check (err);
  g_assert_cmpfloat_with_epsilon (x, 14, 1e-3);
}

static void
remove_folder (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_unlink (path);
    }
  g_rmdir (folder);
}

int
main (void)
{
  g_autoptr (GError) err = NULL;
  g_autofree char *folder = g_dir_make_tmp ("coracle-bench-XXXXXX", &err);
  bench_check (err);

  g_setenv ("CCL_CACHE_DIR", folder, TRUE);

  g_autoptr (CCLQueue) queue = bench_queue_new ();
  g_autofree char *path = g_build_filename (folder, "kernels.cl", NULL);
  g_autoptr (GString) source = g_string_new (NULL);
  Job job = { queue, ccl_queue_get_context (queue, &err), path };

  for (int i = 0; i < N_KERNELS; i++)
    g_string_append_printf (source,
                            "kernel void k%d (global float *x, float a)\n{ size_t i = "
                            "get_global_id (0); x[i] = a * %d + sqrt (x[i]); }\n",
                            i, i);
  g_file_set_contents (path, source->str, -1, &err);

  const char *platform = ccl_platform_get_info_string (ccl_context_get_platform (job.ctx, &err),
                                                       CL_PLATFORM_NAME, &err);
  bench_check (err);

  BenchRunner runners[] = { { "plain build", build, &job, 0 },
                            { "ccl_program_load", load, &job, 0 },
                            { "plain build with -cl-kernel-arg-info", build_with_info, &job, 0 } };
  gboolean has_own_cache =
      strstr (platform, "NVIDIA") != NULL || strstr (platform, "Portable") != NULL;

  bench_race (runners, G_N_ELEMENTS (runners), has_own_cache ? 41 : 11, 1);
  check_result (&job);
  remove_folder (folder);

  for (gsize i = 0; i < G_N_ELEMENTS (runners); i++)
    bench_note (runners[i].name, runners[i].microseconds / 1000, "ms");

  double ratio = runners[1].microseconds / runners[0].microseconds;
  if (has_own_cache)
    bench_at_most ("load / plain build", ratio, "times", 1.1);
  else if (strstr (platform, "Intel") != NULL)
    bench_at_least ("plain build / warm load", 1 / ratio, "times", 20);
  else
    bench_note ("plain build / warm load", 1 / ratio, "times");
  return bench_status ();
}
