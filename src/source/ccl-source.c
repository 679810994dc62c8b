/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "source/ccl-source-private.h"

#include <glib/gstdio.h>
#include <string.h>

#include "binary/ccl-bundle-private.h"
#include "core/ccl-error-private.h"
#include "core/ccl-file-private.h"

static void
clear_mapping (gpointer mapping)
{
  g_free (((CCLLineMapping *) mapping)->file);
}

CCLSource *
ccl_source_new (void)
{
  CCLSource *self = g_atomic_rc_box_new0 (CCLSource);

  self->text = g_string_new (NULL);
  self->line_map = g_array_new (FALSE, FALSE, sizeof (CCLLineMapping));
  g_array_set_clear_func (self->line_map, clear_mapping);
  return self;
}

CCLSource *
ccl_source_ref (CCLSource *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
source_clear (gpointer data)
{
  CCLSource *self = data;

  g_string_free (self->text, TRUE);
  g_array_unref (self->line_map);
}

void
ccl_source_unref (CCLSource *self)
{
  g_atomic_rc_box_release_full (self, source_clear);
}

GBytes *
ccl_source_check_text (GBytes *bytes, const char *name, GError **err)
{
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);
  gsize start = size >= 3 && memcmp (text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;

  /* A program may have saved a C string with its final NUL. */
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

gboolean
ccl_source_check_size (guint64 total, const char *name, GError **err)
{
  if (total > CCL_MAX_SOURCE_SIZE)
    ccl_set_error (
        err, CCL_ERROR_INVALID_DATA,
        _ ("Cannot use '%s': the program's sources are larger than the limit of %zu MiB"), name,
        CCL_MAX_SOURCE_SIZE >> 20);
  return total <= CCL_MAX_SOURCE_SIZE;
}

char *
ccl_identify_file (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    return NULL;
  if (status.st_ino == 0)
    return g_canonicalize_filename (path, NULL);
  return g_strdup_printf ("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT, (guint64) status.st_dev,
                          (guint64) status.st_ino);
}

GBytes *
ccl_source_read (const char *path, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GBytes) bytes = ccl_file_read (path, CCL_MAX_SOURCE_SIZE, err);

  return bytes != NULL ? ccl_source_check_text (bytes, path, err) : NULL;
}

/* Returns the number of the first line appended. */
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
  const CCLLineMapping mapping = { append_lines (self, text, size), line,
                                   g_filename_display_name (file) };

  g_array_append_val (self->line_map, mapping);
}

void
ccl_source_append_with_line (CCLSource *self, const char *file, guint line, const char *text,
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

  self->has_line_directives = TRUE;
  append_lines (self, mark->str, mark->len);
  ccl_source_append (self, file, line, text, size);
}

guint
ccl_source_adopt_lines (CCLSource *self, const CCLSource *part, guint start)
{
  for (guint i = 0; i < part->line_map->len; i++)
    {
      CCLLineMapping mapping = g_array_index (part->line_map, CCLLineMapping, i);

      mapping.start += start - 1;
      mapping.file = g_strdup (mapping.file);
      g_array_append_val (self->line_map, mapping);
    }
  return part->line_map->len > 0
             ? start - 1 + g_array_index (part->line_map, CCLLineMapping, 0).start
             : start;
}

const char *
ccl_source_locate (const CCLSource *self, guint *line)
{
  guint low = 0, high = self != NULL ? self->line_map->len : 0;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (g_array_index (self->line_map, CCLLineMapping, middle).start <= *line)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == 0)
    return CCL_UNNAMED_SOURCE;

  const CCLLineMapping *mapping = &g_array_index (self->line_map, CCLLineMapping, low - 1);
  *line = *line - mapping->start + mapping->line;
  return mapping->file;
}

gboolean
ccl_source_has_file (const CCLSource *self, const char *file)
{
  for (guint i = 0; i < self->line_map->len; i++)
    if (strcmp (g_array_index (self->line_map, CCLLineMapping, i).file, file) == 0)
      return TRUE;
  return FALSE;
}

GVariant *
ccl_source_pack_lines (const CCLSource *self)
{
  GVariantBuilder lines;

  g_variant_builder_init (&lines, G_VARIANT_TYPE (CCL_LINES_TYPE));
  for (guint i = 0; i < self->line_map->len; i++)
    {
      const CCLLineMapping *mapping = &g_array_index (self->line_map, CCLLineMapping, i);

      g_variant_builder_add (&lines, "(uus)", mapping->start, mapping->line, mapping->file);
    }
  return g_variant_builder_end (&lines);
}

CCLSource *
ccl_source_unpack (GBytes *text, GVariant *lines)
{
  CCLSource *self = ccl_source_new ();
  CCLLineMapping mapping;
  GVariantIter iter;

  append_lines (self, g_bytes_get_data (text, NULL), g_bytes_get_size (text));
  g_variant_iter_init (&iter, lines);
  while (g_variant_iter_next (&iter, "(uus)", &mapping.start, &mapping.line, &mapping.file))
    g_array_append_val (self->line_map, mapping);
  self->has_line_directives = TRUE;
  return self;
}

CCLSource *
ccl_source_copy (const CCLSource *self)
{
  g_autoptr (GBytes) text = g_bytes_new_static (self->text->str, self->text->len);
  g_autoptr (GVariant) lines = g_variant_ref_sink (ccl_source_pack_lines (self));

  return ccl_source_unpack (text, lines);
}

void
ccl_hash_string (GChecksum *checksum, const char *text)
{
  g_checksum_update (checksum, (const guchar *) text, (gssize) strlen (text) + 1);
}

char *
ccl_source_dup_id (const CCLSource *self)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  /* Line endings and paths differ between checkouts of one program. */
  for (const char *line = self->text->str; *line != '\0'; line += strspn (line, "\r\n"))
    {
      gsize length = strcspn (line, "\r\n");

      if (length > 0 && !g_str_has_prefix (line, "#line "))
        {
          g_checksum_update (checksum, (const guchar *) line, (gssize) length);
          g_checksum_update (checksum, (const guchar *) "\n", 1);
        }
      line += length;
    }
  return g_strdup (g_checksum_get_string (checksum));
}
