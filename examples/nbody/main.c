/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A cloud of stars collapses under its own gravity. The program is built from two files, which
 * share a header with the host. It checks that kinetic plus potential energy stays the same. */

#include <coracle.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "body.h"

#define TIME_STEP 0.01

static Body *
make_cloud (int n)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Body *bodies = g_new0 (Body, n);

  for (int i = 0; i < n; i++)
    {
      bodies[i].mass = 1.0 / n;
      for (int k = 0; k < 3; k++)
        bodies[i].position[k] = g_rand_double_range (random, -1, 1);
    }
  return bodies;
}

/* Prints the two kinds of energy, and returns their sum. */
static double
report_energy (const char *when, const Body *bodies, int n)
{
  double kinetic = 0, potential = 0;

  for (const Body *a = bodies; a < bodies + n; a++)
    {
      for (int k = 0; k < 3; k++)
        kinetic += 0.5 * a->mass * a->velocity[k] * a->velocity[k];

      for (const Body *b = bodies; b < a; b++)
        {
          double square = SOFTENING * SOFTENING;

          for (int k = 0; k < 3; k++)
            square += (a->position[k] - b->position[k]) * (a->position[k] - b->position[k]);
          potential -= a->mass * b->mass / sqrt (square);
        }
    }

  g_print ("Energy %-6s: kinetic %.5f, potential %.5f, total %.5f\n", when, kinetic, potential,
           kinetic + potential);
  return kinetic + potential;
}

static gboolean
simulate (Body *bodies, int n, int steps, GError **err)
{
  const char *files[] = { EXAMPLES_DIR "/nbody/gravity.cl", EXAMPLES_DIR "/nbody/step.cl", NULL };
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (err);
  CCLContext *ctx = ccl_queue_get_context (queue, err);
  g_autoptr (CCLProgram) program = ccl_program_load_files (ctx, files, NULL, err);
  CCLKernel *kick = ccl_program_get_kernel (program, "kick", err);
  CCLKernel *drift = ccl_program_get_kernel (program, "drift", err);
  g_autoptr (CCLBuffer) cloud = ccl_buffer_new_copy (ctx, bodies, n * sizeof *bodies, err);

  /* Each number is checked against its parameter and converted: int to uint, double to float. */
  for (int step = 0; step < steps && *err == NULL; step++)
    {
      ccl_launch (drift, queue, CCL_RANGE_PADDED (n), err, cloud, n, TIME_STEP / 2);
      ccl_launch (kick, queue, CCL_RANGE_PADDED (n), err, cloud, n, TIME_STEP);
      ccl_launch (drift, queue, CCL_RANGE_PADDED (n), err, cloud, n, TIME_STEP / 2);
    }
  return ccl_buffer_read (cloud, queue, bodies, n * sizeof *bodies, err);
}

static gboolean
run (int n, int steps, GError **err)
{
  g_autofree Body *bodies = make_cloud (n);
  double before = report_energy ("before", bodies, n);

  if (!simulate (bodies, n, steps, err))
    return FALSE;

  if (fabs (report_energy ("after", bodies, n) / before - 1) < 0.01)
    return TRUE;

  g_set_error (err, G_IO_ERROR, G_IO_ERROR_FAILED, "The total energy changed by more than 1%%");
  return FALSE;
}

int
main (int argc, char **argv)
{
  int n = 1000, steps = 100;
  const GOptionEntry entries[] = {
    { "bodies", 'n', 0, G_OPTION_ARG_INT, &n, "How many stars, instead of 1000", "N" },
    { "steps", 's', 0, G_OPTION_ARG_INT, &steps, "How many steps, instead of 100", "N" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) options = g_option_context_new (NULL);
  g_autoptr (GError) err = NULL;

  setlocale (LC_ALL, "");
  g_option_context_add_main_entries (options, entries, NULL);
  if (g_option_context_parse (options, &argc, &argv, &err) && (n < 2 || n > 1000000 || steps < 0))
    g_set_error (&err, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                 "Give from 2 to 1000000 bodies, and 0 or more steps");

  if (err == NULL && run (n, steps, &err))
    return EXIT_SUCCESS;

  g_printerr ("%s\n", err->message);
  return EXIT_FAILURE;
}
