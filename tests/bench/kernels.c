/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Creating all the kernels of a program from a bundle, with 2,000 of them and with 20,000.
 *
 * It runs on Oclgrind, since other drivers take many minutes to make such a binary. Oclgrind looks
 * through all the functions for each name, so its share is timed apart from Coracle's. */

#include <dlfcn.h>

#include "bench.h"

#define N_ROUNDS 3

typedef struct
{
  guint n_kernels;
  CCLProgram *program;
  double in_driver[N_ROUNDS], in_coracle[N_ROUNDS]; /* milliseconds */
} Job;

static gint64 driver_time;

cl_kernel
clCreateKernel (cl_program program, const char *name, cl_int *status)
{
  static cl_kernel (*create) (cl_program, const char *, cl_int *);

  if (create == NULL)
    *(void **) &create = dlsym (RTLD_NEXT, "clCreateKernel");

  gint64 start = g_get_monotonic_time ();
  cl_kernel kernel = create (program, name, status);

  driver_time += g_get_monotonic_time () - start;
  return kernel;
}

static CCLProgram *
load_bundle (CCLContext *ctx, guint n_kernels)
{
  g_autoptr (GError) err = NULL;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_kernels; i++)
    g_string_append_printf (text, "kernel void k%u (global int *out, int n) { *out = n; }\n", i);

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (text);
  g_autoptr (CCLProgram) built = ccl_program_load_bytes (ctx, bytes, "-cl-opt-disable", &err);
  g_autoptr (GBytes) bundle = ccl_program_pack_bundle (built, NULL, CCL_BUNDLE_NO_SOURCE, &err);
  CCLProgram *program = ccl_program_load_bytes (ctx, bundle, NULL, &err);

  bench_check (err);
  return program;
}

static void
create_kernels (Job *job, guint round)
{
  g_autoptr (GError) err = NULL;
  gint64 start = g_get_monotonic_time ();

  driver_time = 0;

  g_autoptr (GPtrArray) kernels = ccl_program_create_kernels (job->program, &err);

  job->in_coracle[round] = (double) (g_get_monotonic_time () - start - driver_time) / 1000;
  job->in_driver[round] = (double) driver_time / 1000;
  bench_check (err);
  g_assert_cmpuint (kernels->len, ==, job->n_kernels);
}

int
main (void)
{
  g_setenv ("CCL_CACHE", "0", TRUE);

  g_autoptr (CCLQueue) queue = bench_queue_new ();
  CCLContext *ctx = ccl_queue_get_context (queue, NULL);
  Job few = { .n_kernels = 2000 }, many = { .n_kernels = 20000 };

  few.program = load_bundle (ctx, few.n_kernels);
  many.program = load_bundle (ctx, many.n_kernels);
  for (guint round = 0; round < N_ROUNDS; round++)
    {
      create_kernels (&few, round);
      create_kernels (&many, round);
    }
  g_object_unref (few.program);
  g_object_unref (many.program);

  double for_few = bench_median (few.in_coracle, N_ROUNDS);
  double for_many = bench_median (many.in_coracle, N_ROUNDS);

  bench_note ("2,000 kernels, in clCreateKernel", bench_median (few.in_driver, N_ROUNDS), "ms");
  bench_note ("20,000 kernels, in clCreateKernel", bench_median (many.in_driver, N_ROUNDS), "ms");
  bench_note ("2,000 kernels, all the rest", for_few, "ms");
  bench_note ("20,000 kernels, all the rest", for_many, "ms");
  bench_at_most ("20,000 / 2,000, all the rest", for_many / for_few, "times", 20);
  return bench_status ();
}
