/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-loader.h>

#include "load/ccl-build-private.h"
#include "source/ccl-include-private.h"

/* All that decides what program a load gives. */
typedef struct
{
  CCLContext *ctx;
  GArray *inputs;      /* CCLInputFile */
  GHashTable *headers; /* include names to paths */
  GString *options;
  GHashTable *device_options; /* CCLDevice to more options */
  GHashTable *constants;      /* ids to GBytes */
  GPtrArray *variables;       /* names */
} CCLRecipe;

CCLRecipe *ccl_recipe_new (CCLContext *ctx);
CCLRecipe *ccl_recipe_copy (const CCLRecipe *self);
void ccl_recipe_free (CCLRecipe *self);

/* @device is NULL for all. */
void ccl_recipe_add_options (CCLRecipe *self, CCLDevice *device, const char *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLRecipe, ccl_recipe_free)

/* Reads the inputs into @recipe, and gives the built program. */
CCLProgram *ccl_recipe_load (CCLRecipe *recipe, gboolean compile_only, CCLLoadReport *report,
                             GError **err);
