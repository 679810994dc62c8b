/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The -include options of a loaded program that the user builds again.
 *
 * Its text has the headers that the load's options forced in, and cannot change. If the new options
 * force in the same, the driver need not see them. Otherwise a macro has the compiler skip ours, and
 * the driver reads the new ones from the disk, before all else. */

#include "source/ccl-source-tree-private.h"

#include <string.h>

#include "core/ccl-error-private.h"
#include "source/ccl-bundled-tree-private.h"
#include "source/ccl-include-private.h"
#include "source/ccl-options-private.h"

/* Whether @self and @wanted force in the same names, but for the first @n_repeated of @wanted. */
static gboolean
forces_same (const CCLSourceTree *self, const GPtrArray *wanted, guint n_repeated)
{
  const GArray *own = self->forced != NULL ? self->forced->text->outline.directives : NULL;

  if (wanted->len - n_repeated != (own != NULL ? own->len : 0))
    return FALSE;
  for (guint i = 0; own != NULL && i < own->len; i++)
    if (!ccl_directive_quotes (&g_array_index (own, CCLDirective, i),
                               wanted->pdata[n_repeated + i]))
      return FALSE;
  return TRUE;
}

/* The paths and hashes of the files with `#pragma once` that the sources of @self may include. */
static GHashTable *
list_once_headers (const CCLSourceTree *self)
{
  GHashTable *found = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) files = g_ptr_array_copy (self->roots, NULL, NULL);

  for (guint i = 0; i < files->len; i++)
    {
      CCLSourceFile *file = files->pdata[i];
      if (file == NULL || file == self->forced || !g_hash_table_add (seen, file))
        continue;

      if (file->text->outline.has_once)
        {
          g_hash_table_add (found, g_strdup (file->name));
          g_hash_table_add (found, ccl_source_text_dup_hash (file->text));
        }
      for (GTreeNode *node = g_tree_node_first (file->includes); node != NULL;
           node = g_tree_node_next (node))
        g_ptr_array_add (files, g_tree_node_value (node));
    }
  return found;
}

/* Whether the -include of @options may lead the driver to a header with `#pragma once` of which the
 * sources have a copy. It would read both. */
static gboolean
shares_once_header (const CCLSourceTree *self, const char *options)
{
  g_autoptr (GHashTable) ours = list_once_headers (self);
  if (g_hash_table_size (ours) == 0)
    return FALSE;

  g_autoptr (CCLSourceTree) theirs =
      ccl_source_tree_gather (&(CCLIncludeSearch){ .options = options }, NULL);

  for (guint i = 0; theirs != NULL && i < theirs->files->len; i++)
    {
      const CCLSourceFile *file = theirs->files->pdata[i];
      g_autofree char *hash = ccl_source_text_dup_hash (file->text);

      if (g_hash_table_contains (ours, file->name) || g_hash_table_contains (ours, hash))
        return TRUE;
    }
  return theirs == NULL;
}

char *
ccl_source_tree_adapt_options (const CCLSourceTree *self, const char *options, GError **err)
{
  g_autoptr (CCLHeaderOptions) parsed = ccl_header_options_parse (options);
  const GPtrArray *names = parsed->values[CCL_OPTION_INCLUDE];
  guint n_repeated = ccl_bundled_tree_count_repeated (self, names);
  const char *skip = self->forced != NULL ? "-D" CCL_BUILT_AGAIN_MACRO " " : "";

  if (forces_same (self, names, n_repeated))
    return g_strdup (names->len > 0 ? parsed->unforced->str : options);
  if (n_repeated == names->len)
    return g_strconcat (skip, parsed->unforced->str, NULL);
  if (ccl_source_tree_count_saved_forced (self) == 0 && !shares_once_header (self, options))
    return g_strconcat (skip, options, NULL);

  ccl_set_error (err, CCL_ERROR_ARGS,
                 _ ("Cannot build the program again with options '%s': their -include does not fit "
                    "the headers that it was loaded with. Load it again with the new options"),
                 options);
  return NULL;
}
