/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-loader.h>

#include "load/ccl-build-private.h"
#include "source/ccl-include-private.h"

/* What the user has asked a loader for. Each load works on a copy. */
typedef struct
{
  CCLContext *ctx;     /* may be NULL until it is run */
  GArray *inputs;      /* CCLInputFile */
  GHashTable *headers; /* from include names to paths */
  GString *options;
  GHashTable *device_options; /* from a CCLDevice to its own options */
  GHashTable *constants;      /* from ids to GBytes */
  GPtrArray *variables;       /* names */
} CCLLoadRequest;

CCLLoadRequest *ccl_load_request_new (CCLContext *ctx);
CCLLoadRequest *ccl_load_request_copy (const CCLLoadRequest *self);
void ccl_load_request_free (CCLLoadRequest *self);

/* With a NULL @device, the options are for all. */
void ccl_load_request_add_options (CCLLoadRequest *self, CCLDevice *device, const char *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLLoadRequest, ccl_load_request_free)

/* Reads the files into @request, and returns the built program. It needs a context and an input. */
CCLProgram *ccl_load_request_run (CCLLoadRequest *request, gboolean compile_only,
                                  CCLLoadReport *report, GError **err);
