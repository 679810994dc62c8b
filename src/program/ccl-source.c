/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "program/ccl-source-private.h"

#include <string.h>

#include "core/ccl-error-private.h"
#include "core/ccl-file-private.h"

static void
clear_span (gpointer span)
{
  g_free (((CCLSourceSpan *) span)->file);
}

CCLSource *
ccl_source_new (void)
{
  CCLSource *self = g_new0 (CCLSource, 1);

  self->text = g_string_new (NULL);
  self->spans = g_array_new (FALSE, FALSE, sizeof (CCLSourceSpan));
  g_array_set_clear_func (self->spans, clear_span);
  self->files = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  return self;
}

void
ccl_source_free (CCLSource *self)
{
  g_string_free (self->text, TRUE);
  g_array_unref (self->spans);
  g_ptr_array_unref (self->files);
  g_clear_pointer (&self->aliases, g_hash_table_unref);
  g_free (self);
}

GBytes *
ccl_source_check_text (GBytes *bytes, const char *name, GError **err)
{
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);
  gsize start = size >= 3 && memcmp (text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;

  /* A C string written out whole ends in a NUL. */
  if (size > start && text[size - 1] == '\0')
    size--;

  /* Compilers stop at a NUL, and build a program with no kernels. */
  const char *nul = size > 0 ? memchr (text, '\0', size) : NULL;
  if (nul != NULL)
    {
      ccl_set_error (
          err, CCL_ERROR_INVALID_DATA,
          _ ("Cannot use '%s' as source: byte %zu is NUL. It may be UTF-16; save it as UTF-8"),
          name, (size_t) (nul - text));
      return NULL;
    }
  return g_bytes_new_from_bytes (bytes, start, size - start);
}

GBytes *
ccl_source_read (const char *path, GError **err)
{
  g_autoptr (GBytes) bytes = ccl_file_read (path, CCL_MAX_SOURCE_SIZE, err);

  return bytes != NULL ? ccl_source_check_text (bytes, path, err) : NULL;
}

/* Gives the number of the first line appended. */
static guint
append_lines (CCLSource *self, const char *text, gsize size)
{
  if (self->text->len > 0 && self->text->str[self->text->len - 1] != '\n')
    {
      g_string_append_c (self->text, '\n');
      self->n_lines++;
    }

  guint first = self->n_lines + 1;

  /* A lone CR ends a line too. One at the very end is counted with the LF that will follow it. */
  for (gsize i = 0; i < size; i++)
    self->n_lines += text[i] == '\n' || (text[i] == '\r' && i + 1 < size && text[i + 1] != '\n');
  if (size > 0)
    g_string_append_len (self->text, text, (gssize) size);
  return first;
}

void
ccl_source_append (CCLSource *self, const char *file, guint line, const char *text, gsize size)
{
  const CCLSourceSpan span = { append_lines (self, text, size), line,
                               g_filename_display_name (file) };

  g_array_append_val (self->spans, span);
}

void
ccl_source_append_marked (CCLSource *self, const char *file, guint line, const char *text,
                          gsize size)
{
  g_autofree char *name = g_filename_display_name (file);
  g_autoptr (GString) mark = g_string_new (NULL);

  /* The empty line ends a last line that was continued by a backslash. */
  g_string_printf (mark, "%s#line %u \"", self->text->len > 0 ? "\n" : "", line);
  for (const char *c = name; *c != '\0'; c++)
    {
      if (*c == '"' || *c == '\\' || *c == '?')
        g_string_append_printf (mark, "\\%03o", *c);
      else
        g_string_append_c (mark, g_ascii_iscntrl (*c) ? '_' : *c);
    }
  g_string_append (mark, "\"\n");

  self->marked = TRUE;
  append_lines (self, mark->str, mark->len);
  ccl_source_append (self, file, line, text, size);
}

const char *
ccl_source_locate (const CCLSource *self, guint *line)
{
  guint low = 0, high = self != NULL ? self->spans->len : 0;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (g_array_index (self->spans, CCLSourceSpan, middle).start <= *line)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == 0)
    return CCL_UNNAMED_SOURCE;

  const CCLSourceSpan *span = &g_array_index (self->spans, CCLSourceSpan, low - 1);
  *line = *line - span->start + span->line;
  return span->file;
}

gboolean
ccl_source_has_file (const CCLSource *self, const char *file)
{
  for (guint i = 0; i < self->spans->len; i++)
    if (strcmp (g_array_index (self->spans, CCLSourceSpan, i).file, file) == 0)
      return TRUE;
  return FALSE;
}

char *
ccl_source_unalias (const CCLSource *self, const char *file)
{
  GHashTableIter iter;
  gpointer link, folder;

  if (self == NULL)
    return g_strdup (file);

  /* Newer versions of Clang show the name in a #line with its escapes. */
  g_autofree char *unescaped = g_str_has_suffix (file, "\\") ? NULL : g_strcompress (file);
  if (g_strcmp0 (unescaped, file) != 0 && unescaped != NULL
      && ccl_source_has_file (self, unescaped))
    return g_steal_pointer (&unescaped);

  if (self->aliases == NULL)
    return g_strdup (file);

  g_hash_table_iter_init (&iter, self->aliases);
  while (g_hash_table_iter_next (&iter, &link, &folder))
    if (g_str_has_prefix (file, link) && G_IS_DIR_SEPARATOR (file[strlen (link)]))
      {
        g_autofree char *path = g_build_filename (folder, file + strlen (link), NULL);

        return g_filename_display_name (path);
      }
  return g_strdup (file);
}
