/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "source/ccl-bundled-tree-private.h"

#include <string.h>

guint
ccl_bundled_tree_count_repeated (const CCLSourceTree *saved, const GPtrArray *names)
{
  guint n_forced = ccl_source_tree_count_forced (saved), count = 0;

  for (guint i = 0; i < n_forced; i++)
    {
      const GArray *own = ((CCLSourceFile *) saved->roots->pdata[i])->text->outline.directives;

      for (guint j = 0; j < own->len && count < names->len; j++, count++)
        {
          g_autofree char *key = g_strconcat ("\"", names->pdata[count], "\"", NULL);

          if (g_strcmp0 (g_array_index (own, CCLDirective, j).name, key) != 0)
            return count;
        }
    }
  return count;
}

/* A text with its headers pasted in has macros for their `#pragma once`, which must not be taken for
 * those of the headers that are added. */
static GBytes *
rename_once_macros (const CCLSource *joined)
{
  GString *text = g_string_new_len (joined->text->str, (gssize) joined->text->len);

  g_string_replace (text, CCL_ONCE_PREFIX, "CCL_SAVED_ONCE_", 0);
  return g_string_free_to_bytes (text);
}

/* Gives @copy the includes of @file. A plain #include that found nothing is left out, since new
 * options may both reach it and say where its header is. What __has_include answered stands. */
static void
copy_includes (CCLSourceTree *tree, CCLSourceFile *copy, const CCLSourceFile *file,
               gboolean searches_again)
{
  const GArray *directives = file->text->outline.directives;
  g_autoptr (GHashTable) open = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < directives->len; i++)
    {
      const CCLDirective *each = &g_array_index (directives, CCLDirective, i);

      if (each->name == NULL || ccl_source_file_get_target (file, each) != NULL)
        continue;
      if (each->kind == CCL_DIRECTIVE_INCLUDE && searches_again && !each->is_next)
        g_hash_table_add (open, each->name);
      else if (each->kind == CCL_DIRECTIVE_INCLUDE || each->kind == CCL_DIRECTIVE_HAS_INCLUDE)
        ccl_source_tree_add_include (tree, copy, each->name, NULL);
    }

  for (GTreeNode *node = g_tree_node_first (file->includes); node != NULL;
       node = g_tree_node_next (node))
    {
      const CCLSourceFile *target = g_tree_node_value (node);

      if (!g_hash_table_contains (open, g_tree_node_key (node)))
        ccl_source_tree_add_include (tree, copy, g_tree_node_key (node),
                                     target != NULL ? tree->files->pdata[target->index] : NULL);
    }
}

CCLSourceTree *
ccl_bundled_tree_reopen (const CCLSourceTree *saved)
{
  CCLSourceTree *tree = ccl_source_tree_new ();

  for (guint i = 0; i < saved->texts->len; i++)
    {
      g_autoptr (GBytes) bytes =
          saved->joined != NULL ? rename_once_macros (saved->joined)
                                : g_bytes_ref (((CCLSourceText *) saved->texts->pdata[i])->bytes);

      ccl_source_tree_add_text (tree, bytes);
    }
  for (guint i = 0; i < saved->files->len; i++)
    {
      const CCLSourceFile *file = saved->files->pdata[i];

      ccl_source_tree_add_file (tree, file->name, tree->texts->pdata[file->text->index]);
    }
  for (guint i = 0; i < saved->files->len; i++)
    copy_includes (tree, tree->files->pdata[i], saved->files->pdata[i], saved->joined == NULL);
  for (guint i = 0; i < saved->roots->len; i++)
    g_ptr_array_add (tree->roots,
                     tree->files->pdata[((CCLSourceFile *) saved->roots->pdata[i])->index]);

  tree->uses |= saved->uses;
  tree->is_unpacked = TRUE;
  return tree;
}
