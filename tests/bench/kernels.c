/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Creating all the kernels of a program from a bundle, with 2,000 of them and with 20,000. It runs on
 * Oclgrind, since other drivers take many minutes to make such a binary. */

#include "bench.h"

#define FEW 2000
#define MANY 20000

typedef struct
{
  guint n_kernels;
  CCLProgram *program;
} Job;

static void
create_kernels (void *data, guint count)
{
  const Job *job = data;

  for (guint i = 0; i < count; i++)
    {
      g_autoptr (GError) err = NULL;
      g_autoptr (GPtrArray) kernels = ccl_program_create_kernels (job->program, &err);

      bench_check (err);
      g_assert_cmpuint (kernels->len, ==, job->n_kernels);
    }
}

static CCLProgram *
load_source (CCLContext *ctx, guint n_kernels)
{
  g_autoptr (GError) err = NULL;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_kernels; i++)
    g_string_append_printf (text, "kernel void k%u (global int *out, int n) { *out = n; }\n", i);

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (text);
  CCLProgram *program = ccl_program_load_bytes (ctx, bytes, "-cl-opt-disable", &err);

  bench_check (err);
  return program;
}

static CCLProgram *
reload (CCLContext *ctx, CCLProgram *built)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (GBytes) bundle = ccl_program_pack_bundle (built, NULL, CCL_BUNDLE_NO_SOURCE, &err);
  CCLProgram *program = ccl_program_load_bytes (ctx, bundle, NULL, &err);

  bench_check (err);
  return program;
}

int
main (void)
{
  g_setenv ("CCL_CACHE", "0", TRUE);

  g_autoptr (CCLQueue) queue = bench_queue_new ();
  CCLContext *ctx = ccl_queue_get_context (queue, NULL);
  g_autoptr (CCLProgram) few = load_source (ctx, FEW);
  g_autoptr (CCLProgram) many = load_source (ctx, MANY);
  g_autoptr (CCLProgram) few_bundled = reload (ctx, few);
  g_autoptr (CCLProgram) many_bundled = reload (ctx, many);
  Job jobs[] = { { FEW, few }, { MANY, many }, { FEW, few_bundled }, { MANY, many_bundled } };
  BenchRunner runners[] = { { "2,000 kernels from source", create_kernels, &jobs[0], 0 },
                            { "20,000 kernels from source", create_kernels, &jobs[1], 0 },
                            { "2,000 kernels from a bundle", create_kernels, &jobs[2], 0 },
                            { "20,000 kernels from a bundle", create_kernels, &jobs[3], 0 } };

  bench_race (runners, G_N_ELEMENTS (runners), 5, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (runners); i++)
    bench_note (runners[i].name, runners[i].microseconds / 1000, "ms");

  bench_note ("20,000 / 2,000, from source", runners[1].microseconds / runners[0].microseconds,
              "times");
  bench_at_most ("20,000 / 2,000, from a bundle", runners[3].microseconds / runners[2].microseconds,
                 "times", 20);
  return bench_status ();
}
