/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The -I options: reading the user's, and writing those that a driver can take. */

#include "source/ccl-options-private.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

/* Reads one option. Quotes group, and a backslash escapes only a space: elsewhere it is part of a
 * Windows path. */
static const char *
read_word (const char *text, GString *word)
{
  char quote = '\0';

  g_string_truncate (word, 0);
  for (; *text != '\0' && (quote != '\0' || !g_ascii_isspace (*text)); text++)
    {
      if (*text == quote)
        quote = '\0';
      else if (quote == '\0' && (*text == '"' || *text == '\'') && strchr (text + 1, *text) != NULL)
        quote = *text;
      else
        g_string_append_c (word,
                           quote == '\0' && text[0] == '\\' && text[1] == ' ' ? *++text : *text);
    }
  return text;
}

static const char *
skip_space (const char *text)
{
  return text + strspn (text, " \t\r\n\f\v");
}

char *
ccl_options_take_folders (const char *options, GPtrArray *folders)
{
  g_autoptr (GString) word = g_string_new (NULL);
  GString *rest = g_string_new (NULL);

  for (const char *start = skip_space (options), *end; *start != '\0'; start = skip_space (end))
    {
      if (g_str_has_prefix (start, "-I") && *skip_space (start + 2) != '\0')
        {
          end = read_word (skip_space (start + 2), word);
          g_ptr_array_add (folders, g_strdup (word->str));
          continue;
        }

      end = read_word (start, word);
      if (rest->len > 0)
        g_string_append_c (rest, ' ');
      g_string_append_len (rest, start, end - start);
    }
  return g_string_free (rest, FALSE);
}

static gboolean
add_link (CCLSearchPath *self, const char *folder, GError **err)
{
  if (self->scratch == NULL)
    self->scratch = g_dir_make_tmp ("coracle-XXXXXX", err);
  if (self->scratch == NULL)
    return FALSE;

  g_autofree char *link =
      g_strdup_printf ("%s" G_DIR_SEPARATOR_S "%u", self->scratch, g_hash_table_size (self->links));
  g_autofree char *target = g_canonicalize_filename (folder, NULL);
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), link);

  if (!g_file_make_symbolic_link (file, target, NULL, err))
    return FALSE;

  g_string_append_printf (self->options, " -I %s", link);
  g_hash_table_insert (self->links, g_steal_pointer (&link), g_strdup (folder));
  return TRUE;
}

gboolean
ccl_search_path_init (CCLSearchPath *self, const GPtrArray *folders, gboolean can_quote,
                      GError **err)
{
  *self = (CCLSearchPath){ g_string_new (NULL), NULL,
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };

  for (guint i = 0; i < folders->len; i++)
    {
      const char *folder = folders->pdata[i];

      if (*folder != '-'
          && folder[strspn (folder,
                            G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+.:/" G_DIR_SEPARATOR_S)]
                 == '\0')
        g_string_append_printf (self->options, " -I %s", folder);
      else if (can_quote && strchr (folder, '"') == NULL)
        g_string_append_printf (self->options, " -I \"%s\"", folder);
      else if (!add_link (self, folder, err))
        return FALSE;
    }
  return TRUE;
}

void
ccl_search_path_remove_links (CCLSearchPath *self)
{
  if (self->scratch == NULL)
    return;

  g_autoptr (GList) links = g_hash_table_get_keys (self->links);
  for (GList *link = links; link != NULL; link = link->next)
    g_remove (link->data);
  g_rmdir (self->scratch);
  g_clear_pointer (&self->scratch, g_free);
}

void
ccl_search_path_clear (CCLSearchPath *self)
{
  if (self->options == NULL)
    return;

  ccl_search_path_remove_links (self);
  g_hash_table_unref (self->links);
  g_string_free (self->options, TRUE);
}

void
ccl_options_append (GString *options, const char *more)
{
  if (more != NULL && *more != '\0')
    g_string_append_printf (options, "%s%s", options->len > 0 ? " " : "", more);
}

GString *
ccl_options_for_driver (const char *options, cl_uint version)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *rest = ccl_options_take_folders (options, folders);
  GString *result = g_string_new (rest);

  if (version >= 120)
    ccl_options_append (result, "-cl-kernel-arg-info");
  return result;
}

gboolean
ccl_is_identifier (const char *text)
{
  return text != NULL && *text != '\0' && !g_ascii_isdigit (*text)
         && text[strspn (text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0';
}
