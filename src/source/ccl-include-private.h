/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "source/ccl-source-tree-private.h"

/* An input to a load: a file, or bytes from memory with a name for messages. */
typedef struct
{
  char *name;
  GBytes *bytes; /* NULL until a file is read */
  gboolean is_file;
} CCLInputFile;

typedef struct
{
  const CCLInputFile *inputs; /* which have been read */
  guint n_inputs;
  const char *options; /* those of the build, which name folders, headers and macros */

  /* Any of these may be NULL. */
  GHashTable *headers;        /* from include names to paths, which come before any folder */
  const GPtrArray *computed;  /* include keys that a computed #include is known to give */
  const CCLSourceTree *saved; /* that of a bundle, which stands for the inputs */
} CCLIncludeSearch;

/* Reads every header that the inputs might include. One that is missing or unusable is no error here,
 * since its branch may not be taken. */
CCLSourceTree *ccl_source_tree_gather (const CCLIncludeSearch *search, GError **err);
