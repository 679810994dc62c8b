/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "source/ccl-source-private.h"

/* An input to a load: a file, or bytes from memory with a name for messages. */
typedef struct
{
  char *name;
  GBytes *bytes; /* NULL until a file is read */
  gboolean is_file;
} CCLInputFile;

/* Joins @inputs, with the text of each header in place of its #include where that can be done.
 * @headers, which may be NULL, maps include names to paths, and comes before any folder.
 * @folders are searched after a file's own. @options are those of the build, which can change
 * what is included. If they are NULL, the #include lines are left for the compiler. */
CCLSource *ccl_source_new_expanded (const CCLInputFile *inputs, guint n_inputs, GHashTable *headers,
                                    const GPtrArray *folders, const char *options, GError **err);
