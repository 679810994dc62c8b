/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-program.h>

#include "source/ccl-source-tree-private.h"

/* The values of specialisation constants, by id. */
#define CCL_CONSTANTS_TYPE "a{uay}"

/* What a program is built from, on any device, once its files have been read. It must not change
 * after the first build. */
typedef struct
{
  char *name;          /* for messages */
  CCLSourceTree *tree; /* either this or @il is NULL */
  GBytes *il;

  /* The tree of each cl_device_id, if a device's own options lead to other files; or NULL. */
  GHashTable *device_trees;
  gboolean sources_differ; /* the trees differ by more than the devices' own -include */

  gboolean is_as_saved;      /* it has the files of a bundle, and no others */
  gboolean had_device_trees; /* that bundle's binaries were built from device trees */
  char *digest;              /* the one that its bundle had, or NULL */

  GString *options;      /* the user's for all devices, less those that found the tree's headers */
  GHashTable *constants; /* from ids to GBytes */
  GPtrArray *variables;  /* the names of those that get an accessor, then NULL */

  char *hash; /* atomic; see ccl_build_input_get_hash() */
} CCLBuildInput;

CCLBuildInput *ccl_build_input_new (const char *name);
CCLBuildInput *ccl_build_input_ref (CCLBuildInput *self);
void ccl_build_input_unref (CCLBuildInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLBuildInput, ccl_build_input_unref)

void ccl_build_input_add_options (CCLBuildInput *self, const char *options);
void ccl_build_input_add_variable (CCLBuildInput *self, const char *name);

CCLSourceTree *ccl_build_input_get_tree (const CCLBuildInput *self, CCLDevice *device);

/* Whether @self has every file that @devices read to build it. Only then may it be cached. */
gboolean ccl_build_input_is_complete (const CCLBuildInput *self, CCLDevice *const *devices,
                                      cl_uint n_devices);

/* Whether a bundle of @self gives any other device the program that @devices built. Unlike the
 * above, it allows for headers that are the driver's own, and for computed includes. */
gboolean ccl_build_input_is_portable (const CCLBuildInput *self, CCLDevice *const *devices,
                                      cl_uint n_devices);

/* The constants, in order of id. The result is floating. */
GVariant *ccl_build_input_pack_constants (const CCLBuildInput *self);

/* A hash of everything but the options and the names of files, so it is the same for two copies of
 * one program. It is computed once, so @self must not change afterwards. */
const char *ccl_build_input_get_hash (CCLBuildInput *self);

/* Records that @program, which is not yet shared, was built for @devices from @input, perhaps by way
 * of the cache or a bundle. */
void ccl_program_set_build_input (CCLProgram *program, CCLBuildInput *input,
                                  CCLDevice *const *devices, cl_uint n_devices);

/* NULL if no load made @program from source or SPIR-V. */
CCLBuildInput *ccl_program_get_build_input (CCLProgram *program);

/* Whether the user has built @program again since it was loaded, perhaps with other options. */
gboolean ccl_program_was_rebuilt (CCLProgram *program);
