/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Counting instructions, from inside a program that callgrind runs. */

#include "bench.h"

#include <math.h>

#ifdef HAVE_CALLGRIND_H

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

static const char *program;

void
bench_use_callgrind (char **argv)
{
  program = argv[0];
  if (RUNNING_ON_VALGRIND)
    return;

  /* The driver's start and its compiler run many times faster without instrumentation. */
  g_autofree char *output = g_strconcat ("--callgrind-out-file=", program, ".callgrind", NULL);

  g_setenv ("HWLOC_COMPONENTS", "-x86", FALSE); /* or PoCL's hwloc warns about valgrind */
  execlp ("valgrind", "valgrind", "--quiet", "--tool=callgrind", "--instr-atstart=no", output,
          program, NULL);
}

double
bench_instructions (const char *name, BenchFunc func, void *data, guint count)
{
  static guint n_dumps;

  func (data, count);
  if (!RUNNING_ON_VALGRIND)
    return NAN;

  CALLGRIND_START_INSTRUMENTATION;
  CALLGRIND_ZERO_STATS;
  func (data, count);
  CALLGRIND_DUMP_STATS;
  CALLGRIND_STOP_INSTRUMENTATION;

  g_autofree char *dump = g_strdup_printf ("%s.callgrind.%u", program, ++n_dumps);
  g_autofree char *kept = g_strdup_printf ("%s.%s.callgrind", program, name);
  g_autofree char *text = NULL;
  GError *err = NULL;

  g_file_get_contents (dump, &text, NULL, &err);
  bench_check (err);
  g_rename (dump, kept);

  const char *totals = strstr (text, "\ntotals:");
  g_assert (totals != NULL);
  return g_ascii_strtod (totals + strlen ("\ntotals:"), NULL) / count;
}

#else

void
bench_use_callgrind (G_GNUC_UNUSED char **argv)
{
}

double
bench_instructions (G_GNUC_UNUSED const char *name, G_GNUC_UNUSED BenchFunc func,
                    G_GNUC_UNUSED void *data, G_GNUC_UNUSED guint count)
{
  return NAN;
}

#endif
