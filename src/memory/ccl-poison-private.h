/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* CCL_DEBUG=poison. */

#pragma once

#include <coracle/ccl-types.h>

/* Bytes of all ones are a NaN of every floating type, and -1 as an integer. */
#define CCL_POISON 0xFF

/* If the word is on, fills a buffer, an image or shared virtual memory that no command is using, and
 * waits for that. It does nothing where the driver refuses. Gives @memory, which may be NULL. */
gpointer ccl_poison (CCLContext *ctx, gpointer memory);
