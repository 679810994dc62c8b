/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-program.h>

#include "source/ccl-source-private.h"

/* The values of specialisation constants, by id. */
#define CCL_CONSTANTS_TYPE "a{uay}"

/* What a program can be built from, on any device. It does not change once it has been built. */
typedef struct
{
  char *name;        /* for messages */
  CCLSource *source; /* one of the two */
  GBytes *il;

  GString *options;      /* the user's, less -I */
  GPtrArray *folders;    /* those of the -I options and of the sources */
  GHashTable *headers;   /* include names to paths, for the compiler to embed; or NULL */
  GHashTable *constants; /* ids to GBytes */
  GPtrArray *variables;  /* the names of those that get an accessor, then NULL */
} CCLCode;

CCLCode *ccl_code_new (const char *name);
CCLCode *ccl_code_ref (CCLCode *self);
void ccl_code_unref (CCLCode *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLCode, ccl_code_unref)

void ccl_code_add_options (CCLCode *self, const char *options);
void ccl_code_add_variable (CCLCode *self, const char *name);

/* The constants, in order of id. The result is floating. */
GVariant *ccl_code_pack_constants (const CCLCode *self);

/* A hash of all but the options and the names of files: equal for copies of one program. */
char *ccl_code_dup_id (const CCLCode *self);

/* What a build leaves besides the program, also when it fails. Any field may stay NULL. */
typedef struct
{
  GPtrArray *diagnostics;
  GString *log;
  GStrv files;
  gboolean unwanted; /* nobody will read the logs */
} CCLLoadReport;

/* Adds what the compilers said of @program. */
void ccl_load_report_add (CCLLoadReport *report, CCLProgram *program);
void ccl_load_report_clear (CCLLoadReport *report);

typedef struct
{
  CCLContext *ctx;
  cl_uint n_devices;
  CCLDevice *const *devices;
  const char *options; /* all of the user's, for these devices */
  gboolean compile_only;
} CCLBuildTarget;

/* Runs the compiler, with no cache. @report may be NULL. */
CCLProgram *ccl_code_build (CCLCode *self, const CCLBuildTarget *target, CCLLoadReport *report,
                            GError **err);
