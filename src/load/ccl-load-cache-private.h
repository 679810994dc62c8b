/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "load/ccl-build-private.h"

/* Builds @input for the devices of @all, or finds it in the cache. @options has those of each device,
 * and replaces the target's. @report may be NULL. */
CCLProgram *ccl_build_input_build_or_find (CCLBuildInput *input, const CCLBuildTarget *all,
                                           const char *const *options, CCLLoadReport *report,
                                           GError **err);
