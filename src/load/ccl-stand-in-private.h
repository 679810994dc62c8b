/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A driver with CCL_TRAIT_FRAGILE_ARG_INFO cannot build every program with argument information. Such a
 * program is built without, and its signatures come from a stand-in: a copy that the driver can build
 * with it, and that never runs. */

#pragma once

#include "binary/ccl-signature-private.h"

/* Whether the log of a failed build shows that fault. */
gboolean ccl_log_blames_arg_info (const char *log);

/* Makes the @text of a program into that of its stand-in. @untyped lists the program's kernels. */
void ccl_stand_in_rewrite (GString *text, const CCLSignatureTable *untyped);

/* The program's signatures, given those of its stand-in. */
CCLSignatureTable *ccl_stand_in_translate (const CCLSignatureTable *typed,
                                           const CCLSignatureTable *untyped);
