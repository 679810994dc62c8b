/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A tree that was made with -include has those headers in it. A program may give the same options
 * again, which must not include them twice. It may also add others, which must come after them; and
 * since a driver would read them first, they go into the tree. */

#include "source/ccl-bundled-tree-private.h"

#include <string.h>

/* The #include lines that stand for the tree's -include options, or NULL if it had none. */
static const GArray *
get_forced_includes (const CCLSourceTree *tree)
{
  const CCLSourceFile *first = tree->roots->pdata[0];

  return strcmp (first->name, CCL_COMMAND_LINE) == 0 ? first->text->outline.directives : NULL;
}

/* How many of @names, from the first on, are the tree's own, in its order. */
static guint
count_repeated (const CCLSourceTree *tree, const GPtrArray *names)
{
  const GArray *own = get_forced_includes (tree);
  guint count = 0;

  for (; own != NULL && count < MIN (own->len, names->len); count++)
    {
      g_autofree char *key = g_strconcat ("\"", names->pdata[count], "\"", NULL);

      if (g_strcmp0 (g_array_index (own, CCLDirective, count).name, key) != 0)
        break;
    }
  return count;
}

gboolean
ccl_bundled_tree_lacks_headers (const CCLSourceTree *tree, const CCLHeaderOptions *options)
{
  const GPtrArray *names = options->values[CCL_OPTION_INCLUDE];

  return options->clang_folders->len > 0 || count_repeated (tree, names) < names->len;
}

void
ccl_bundled_tree_pass_options (const CCLSourceTree *tree, const CCLHeaderOptions *options,
                               GString *out)
{
  ccl_options_append (out, options->clang_folders->str);
  if (get_forced_includes (tree) == NULL)
    ccl_options_append (out, options->forced_includes->str);
}

/* As for -include, the working folder comes first. Otherwise the driver searches. */
static GBytes *
format_includes (const GPtrArray *names, guint first)
{
  GString *lines = g_string_new (NULL);

  for (guint i = first; i < names->len; i++)
    {
      const char *name = names->pdata[i];
      g_autofree char *path = g_file_test (name, G_FILE_TEST_EXISTS)
                                  ? ccl_use_slashes (g_canonicalize_filename (name, NULL))
                                  : g_strdup (name);

      g_string_append_printf (lines, "#include \"%s\"\n", path);
    }
  return g_string_free_to_bytes (lines);
}

CCLSourceTree *
ccl_bundled_tree_extend (CCLSourceTree *tree, const CCLHeaderOptions *options)
{
  const GPtrArray *names = options->values[CCL_OPTION_INCLUDE];
  guint n_repeated = count_repeated (tree, names);

  if (get_forced_includes (tree) == NULL || n_repeated == names->len)
    return ccl_source_tree_ref (tree);

  g_autoptr (GBytes) packed = ccl_source_tree_pack (tree);
  g_autoptr (GBytes) lines = format_includes (names, n_repeated);
  CCLSourceTree *copy = ccl_source_tree_unpack (packed);

  g_ptr_array_insert (
      copy->roots, 1,
      ccl_source_tree_add_file (copy, CCL_COMMAND_LINE, ccl_source_tree_add_text (copy, lines)));
  copy->uses |= tree->uses | CCL_USES_OTHER_FILES;
  for (guint i = 0; i < tree->folders->len; i++)
    g_ptr_array_add (copy->folders, g_strdup (tree->folders->pdata[i]));
  return copy;
}
