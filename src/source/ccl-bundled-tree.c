/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "source/ccl-bundled-tree-private.h"

#include <string.h>

#include "core/ccl-error-private.h"
#include "source/ccl-options-private.h"

gboolean
ccl_bundled_tree_relies_on_driver (const CCLSourceTree *saved)
{
  return saved->joined != NULL && !ccl_source_tree_is_complete (saved);
}

CCLSourceTree *
ccl_bundled_tree_for_driver (const CCLSourceTree *saved, const char *options)
{
  g_autoptr (CCLHeaderOptions) parsed = ccl_header_options_parse (options);
  CCLSourceTree *tree = ccl_source_tree_new_joined (ccl_source_ref (saved->joined));

  tree->uses |= saved->uses | ccl_find_uses (options);
  if (ccl_header_options_add_files (parsed))
    tree->uses |= CCL_USES_OTHER_FILES;

  /* The saved folders include those of the sources, which come after any -I. */
  ccl_source_tree_add_folders (tree, parsed->values[CCL_OPTION_I]);
  ccl_source_tree_add_folders (tree, saved->folders);
  tree->driver_options = g_strdup (parsed->for_clang->str);
  return tree;
}

/* A text with its headers pasted in has macros for their `#pragma once`, which must not be taken for
 * those of the headers that are added. */
static CCLSourceTree *
reopen_joined (CCLSource *joined)
{
  CCLSourceTree *tree = ccl_source_tree_new ();
  GString *text = g_string_new_len (joined->text->str, (gssize) joined->text->len);

  g_string_replace (text, CCL_ONCE_PREFIX, "CCL_SAVED_ONCE_", 0);

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (text);
  CCLSourceFile *file =
      ccl_source_tree_add_file (tree, CCL_UNNAMED_SOURCE, ccl_source_tree_add_text (tree, bytes));

  file->joined = ccl_source_ref (joined);
  g_ptr_array_add (tree->roots, file);
  return tree;
}

CCLSourceTree *
ccl_bundled_tree_reopen (const CCLSourceTree *saved)
{
  if (saved->joined != NULL)
    return reopen_joined (saved->joined);

  g_autoptr (GBytes) packed = ccl_source_tree_pack (saved);
  return ccl_source_tree_unpack (packed);
}

/* Each load that added a root may have repeated only the start of the earlier ones. */
guint
ccl_bundled_tree_count_repeated (const CCLSourceTree *tree, const GPtrArray *names)
{
  guint n_saved = ccl_source_tree_count_saved_forced (tree), count = 0;

  for (guint i = 0; i < n_saved; i++)
    {
      const GArray *own = ((CCLSourceFile *) tree->roots->pdata[i])->text->outline.directives;

      for (guint j = 0; j < own->len && count < names->len; j++, count++)
        if (!ccl_directive_quotes (&g_array_index (own, CCLDirective, j), names->pdata[count]))
          break;
    }
  return count;
}

/* Whether @added and @saved have the same contents, and so have all the files that they lead to.
 * @hashes has the hash of each text. */
static gboolean
is_same_header (CCLSourceFile *added, CCLSourceFile *saved, char **hashes)
{
  g_autoptr (GPtrArray) pairs = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  g_ptr_array_add (pairs, added);
  g_ptr_array_add (pairs, saved);
  for (guint i = 0; i < pairs->len; i += 2)
    {
      CCLSourceFile *a = pairs->pdata[i], *b = pairs->pdata[i + 1];

      if (a == b)
        continue;
      if (a == NULL || b == NULL || strcmp (hashes[a->text->index], hashes[b->text->index]) != 0)
        return FALSE;
      if (!g_hash_table_add (seen, a))
        continue;

      for (GTreeNode *node = g_tree_node_first (a->includes); node != NULL;
           node = g_tree_node_next (node))
        {
          gpointer other;

          /* They may differ in the names that were guessed for a computed #include. */
          if (!g_tree_lookup_extended (b->includes, g_tree_node_key (node), NULL, &other))
            continue;
          g_ptr_array_add (pairs, g_tree_node_value (node));
          g_ptr_array_add (pairs, other);
        }
    }
  return TRUE;
}

static void
refuse_other_version (CCLSourceFile *file)
{
  g_autofree char *name = g_filename_display_name (file->name);

  ccl_source_text_set_error (
      file->text,
      g_error_new (CCL_ERROR, CCL_ERROR_INVALID_DATA,
                   _ ("Cannot include '%s': it has #pragma once, and the bundle has another "
                      "version of it or of a header that it includes"),
                   name));
}

void
ccl_bundled_tree_match_headers (CCLSourceTree *tree, guint n_saved)
{
  if (n_saved == 0 || n_saved == tree->files->len)
    return;

  g_auto (GStrv) hashes = g_new0 (char *, tree->texts->len + 1);
  g_autoptr (GHashTable) by_identity =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) by_hash = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < tree->texts->len; i++)
    hashes[i] = ccl_source_text_dup_hash (tree->texts->pdata[i]);

  for (guint i = 0; i < tree->files->len; i++)
    {
      CCLSourceFile *file = tree->files->pdata[i];
      char *hash = hashes[file->text->index];

      if (!file->text->outline.has_once)
        continue;

      /* For a bundle's file, this is whatever has its name now. */
      g_autofree char *identity = ccl_identify_file (file->name);
      if (i < n_saved)
        {
          if (identity != NULL)
            g_hash_table_insert (by_identity, g_steal_pointer (&identity), file);
          g_hash_table_insert (by_hash, hash, file);
          continue;
        }

      CCLSourceFile *namesake =
          identity != NULL ? g_hash_table_lookup (by_identity, identity) : NULL;
      CCLSourceFile *saved = namesake != NULL ? namesake : g_hash_table_lookup (by_hash, hash);

      if (saved != NULL && is_same_header (file, saved, hashes))
        file->text = saved->text;
      else if (namesake != NULL)
        refuse_other_version (file);
    }
}
