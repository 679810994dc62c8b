/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A probe is an empty kernel that has a compiler tell what a type's name stands for. It is appended
 * to a copy of the program, and its required work-group size is the answer, so nothing has to run. */

#pragma once

#include "binary/ccl-signature-private.h"

/* The format of the name of the probe with an index. */
#define CCL_PROBE_NAME "ccl_probe_%u_"

/* Appends what all probes need, after the user's text. */
void ccl_probe_append_prelude (GString *text);

/* Appends the probe for @type, which @param has or points to. Without @measures_pointee, it does not
 * ask for the size of a type that is pointed to: that can fail to compile if the type is incomplete. */
void ccl_probe_append (GString *text, guint index, const char *type, const CCLParam *param,
                       gboolean measures_pointee);

/* Reads a probe's work-group size. The name in the result is interned. */
CCLResolvedType ccl_probe_decode (const size_t answer[3]);
