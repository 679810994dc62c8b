/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "load/ccl-build-input-private.h"

/* What a load leaves besides the program, also when it fails. Any pointer may stay NULL. */
typedef struct
{
  GPtrArray *diagnostics;
  GString *log;
  GStrv files;        /* all that were read */
  gboolean skip_logs; /* nobody can ask for the first two, so do not fetch them */
} CCLLoadReport;

/* Adds the logs and diagnostics of @program. Either argument may be NULL. */
void ccl_load_report_add (CCLLoadReport *report, CCLProgram *program);
void ccl_load_report_clear (CCLLoadReport *report);

/* Devices that are built for together. */
typedef struct
{
  CCLContext *ctx;
  cl_uint n_devices;
  CCLDevice *const *devices;
  const char *options; /* all of the user's, for these devices */
  gboolean compile_only;
} CCLBuildTarget;

/* Runs the compiler, without the cache. @report may be NULL. */
CCLProgram *ccl_build_input_build (CCLBuildInput *self, const CCLBuildTarget *target,
                                   CCLLoadReport *report, GError **err);
