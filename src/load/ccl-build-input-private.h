/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-program.h>

#include "source/ccl-source-private.h"

/* The values of specialisation constants, by id. */
#define CCL_CONSTANTS_TYPE "a{uay}"

/* What a program is built from, on any device, once its files have been read. It must not change
 * after the first build. */
typedef struct
{
  char *name;        /* for messages */
  CCLSource *source; /* either this or @il is NULL */
  GBytes *il;

  GString *options;      /* the user's for all devices, without -I */
  GPtrArray *folders;    /* those of the -I options and of the sources */
  GHashTable *headers;   /* from include names to paths, for the compiler to embed; or NULL */
  GHashTable *constants; /* from ids to GBytes */
  GPtrArray *variables;  /* the names of those that get an accessor, then NULL */
} CCLBuildInput;

CCLBuildInput *ccl_build_input_new (const char *name);
CCLBuildInput *ccl_build_input_ref (CCLBuildInput *self);
void ccl_build_input_unref (CCLBuildInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLBuildInput, ccl_build_input_unref)

void ccl_build_input_add_options (CCLBuildInput *self, const char *options);
void ccl_build_input_add_variable (CCLBuildInput *self, const char *name);

/* The constants, in order of id. The result is floating. */
GVariant *ccl_build_input_pack_constants (const CCLBuildInput *self);

/* A hash of everything but the options and the names of files, so it is the same for two copies of
 * one program. */
char *ccl_build_input_dup_hash (const CCLBuildInput *self);

/* Records that @program, which is not yet shared, was built from @input, perhaps by way of the
 * cache or a bundle. */
void ccl_program_set_build_input (CCLProgram *program, CCLBuildInput *input);

/* NULL if no load made @program from source or SPIR-V. */
CCLBuildInput *ccl_program_get_build_input (CCLProgram *program);
