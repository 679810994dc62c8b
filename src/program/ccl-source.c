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
  return self;
}

void
ccl_source_free (CCLSource *self)
{
  g_string_free (self->text, TRUE);
  g_array_unref (self->spans);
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

void
ccl_source_append (CCLSource *self, const char *file, guint line, const char *text, gsize size)
{
  if (self->text->len > 0 && self->text->str[self->text->len - 1] != '\n')
    {
      g_string_append_c (self->text, '\n');
      self->n_lines++;
    }

  const CCLSourceSpan span = { self->n_lines + 1, line, g_filename_display_name (file) };
  g_array_append_val (self->spans, span);

  /* A lone CR ends a line too. One at the very end is counted with the LF that will follow it. */
  for (gsize i = 0; i < size; i++)
    self->n_lines += text[i] == '\n' || (text[i] == '\r' && i + 1 < size && text[i + 1] != '\n');
  if (size > 0)
    g_string_append_len (self->text, text, (gssize) size);
}
