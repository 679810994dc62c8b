/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "source/ccl-source-private.h"

/* A file, or bytes that have only a name. */
typedef struct
{
  char *name;
  GBytes *bytes; /* NULL until a file is read */
  gboolean is_file;
} CCLInput;

/* Joins @inputs, with the text of each header in place of its #include where that can be done.
 * @headers, which may be NULL, maps include names to paths, and comes before any folder.
 * @folders are searched after a file's own. The build's @options may bear on the result; if they
 * are NULL, the compiler is left to include. */
CCLSource *ccl_source_new_expanded (const CCLInput *inputs, guint n_inputs, GHashTable *headers,
                                    const GPtrArray *folders, const char *options, GError **err);
