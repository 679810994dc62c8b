/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the parts of ccl_c share. Scripts match the report, and the refusals that cf4ocl had, so
 * those are not translated. */

#pragma once

#include "tool.h"

/* options.c */

enum
{
  TASK_BUILD,
  TASK_COMPILE,
  TASK_LINK,
};

typedef struct
{
  gboolean all_devices, append, json, list, no_source, quiet, version;
  int task;
  char *build_log, *depfile, *device, *inspect, *options, *output;
  GStrv binaries, constants, folders, headers, header_names, kernels, macros, sources, variables;
  GStrv files; /* the positional arguments, which end up as sources or binaries */
} Options;

extern Options opt;

gboolean options_parse (char **argv, GError **err);
gboolean options_check_inputs (GError **err);
gboolean options_check_task (GError **err);
gboolean options_want_bundle (void);

/* Sets @err, and gives FALSE. */
G_GNUC_PRINTF (2, 3) gboolean refuse (GError **err, const char *format, ...);

static inline guint
count (GStrv list)
{
  return list != NULL ? g_strv_length (list) : 0;
}

/* task.c */

/* The result of the task on one device. */
typedef struct
{
  CCLDevice *device;
  CCLContext *ctx;        /* some drivers cannot answer for a program that has outlived it */
  CCLProgram *program;    /* NULL if the compiler or linker refused the code */
  char *failure;          /* why, in one line */
  char *log;              /* NULL if a failed link gave no program */
  GPtrArray *diagnostics; /* NULL if the log is the driver's own text */
  GStrv files;            /* all that was read */
} Outcome;

/* Code that does not compile or link is an outcome; any other failure is an error. */
Outcome *task_run (CCLDevice *device, GError **err);
void outcome_free (Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Outcome, outcome_free)

/* report.c */

const char *name_of_device (CCLDevice *device);
G_GNUC_PRINTF (2, 3) void print_row (const char *label, const char *format, ...);
void print_error (const GError *error);
void print_progress (guint done, const GPtrArray *devices);

/* The text report ends early if -k names a kernel that does not exist. */
void print_report (const GPtrArray *outcomes, gboolean saved);

/* inspect.c */

gboolean list_devices (GError **err);
gboolean inspect_file (const char *path, GError **err);

/* files.c */

GBytes *read_file (const char *path, GError **err);

/* What ccl_binary_inspect() returns for @path. NULL unless that is a regular file with a binary,
 * since a pipe can be read only once. */
GVariant *peek_at_file (const char *path);

gboolean save_log (const GPtrArray *outcomes, GError **err);
gboolean save_output (const GPtrArray *outcomes, GError **err);
