/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "binary/ccl-bundle-private.h"
#include "load/ccl-build-private.h"

/* Adds to @bundle the binary of each of @devices, with its options and signatures. With @with_log,
 * each entry has the compiler's log too. */
gboolean ccl_program_add_entries (CCLProgram *self, cl_uint n_devices, CCLDevice *const *devices,
                                  gboolean with_log, CCLBundle *bundle, GError **err);

/* A built program of one entry for each of the target's devices. */
CCLProgram *ccl_program_new_from_entries (const CCLBuildTarget *target,
                                          CCLBundleEntry *const *entries, const char *name,
                                          GError **err);

/* The bundle's fallback as an input to build, or NULL if it has none. */
CCLBuildInput *ccl_build_input_new_from_bundle (const CCLBundle *bundle, const char *name);

/* The content hash of the program that the bundle was made from, or NULL. */
char *ccl_bundle_dup_id (const CCLBundle *bundle);
