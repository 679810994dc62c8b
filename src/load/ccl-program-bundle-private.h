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

/* The fallback of a bundle that has one, as an input to build. */
CCLBuildInput *ccl_build_input_new_from_bundle (const CCLBundle *bundle, const char *name,
                                                GError **err);

/* Whether the entry's binary may have the defaults of the specialisation constants that the bundle's
 * fallback sets. */
gboolean ccl_bundle_entry_may_lack_constants (const CCLBundle *bundle, const CCLBundleEntry *entry);

/* The content hash of the program that the bundle was made from, or NULL. */
char *ccl_bundle_dup_id (const CCLBundle *bundle);

/* Whether a binary of @bundle was built with headers that only its device had. */
gboolean ccl_bundle_has_device_headers (const CCLBundle *bundle);
