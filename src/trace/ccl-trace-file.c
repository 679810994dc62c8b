/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "trace/ccl-trace-file-private.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/ccl-error-private.h"
#include "core/ccl-file-private.h"
#include "trace/ccl-trace-writer-private.h"

#define TAIL_LENGTH ((long) sizeof CCL_TRACE_TAIL - 1)

static gboolean
give_up (CCLTraceFile *self, const char *cause)
{
  g_autofree char *name = g_filename_display_name (self->path);

  g_clear_pointer (&self->stream, fclose);
  g_warning ("Cannot write the trace to '%s': %s", name, cause);
  return FALSE;
}

gboolean
ccl_trace_file_open (CCLTraceFile *self, const char *path, GString *text)
{
  CCL_HANDLES_ERRORS (NULL);
  g_autoptr (GError) error = NULL;

  self->path = g_strdup (path);
  self->regular =
      !g_file_test (path, G_FILE_TEST_EXISTS) || g_file_test (path, G_FILE_TEST_IS_REGULAR);

  /* Replaced, not truncated: another process may have the same variable and be writing there. */
  if (self->regular && !ccl_file_write (path, "", 0, &error))
    return give_up (self, error->message);

  self->stream = g_fopen (path, self->regular ? "r+b" : "wb");
  if (self->stream == NULL)
    return give_up (self, g_strerror (errno));

  setvbuf (self->stream, NULL, _IONBF, 0);
  return ccl_trace_file_append (self, text);
}

static gboolean
write_text (CCLTraceFile *self, GString *text)
{
  if (!self->regular)
    return fputs (text->str, self->stream) != EOF || give_up (self, g_strerror (errno));

  long position = ftell (self->stream);

  g_string_append (text, CCL_TRACE_TAIL);
  if (fputs (text->str, self->stream) != EOF && fseek (self->stream, -TAIL_LENGTH, SEEK_CUR) == 0)
    return TRUE;

  /* The old tail had its room, so even a full disk takes it back. */
  const char *cause = g_strerror (errno);

  if (position > 0 && ftruncate (fileno (self->stream), position + TAIL_LENGTH) == 0
      && fseek (self->stream, position, SEEK_SET) == 0)
    fputs (CCL_TRACE_TAIL, self->stream);
  return give_up (self, cause);
}

gboolean
ccl_trace_file_append (CCLTraceFile *self, GString *text)
{
  self->length += (goffset) text->len;

  gboolean written = self->stream != NULL && (text->len == 0 || write_text (self, text));

  g_string_truncate (text, 0);
  return written;
}

char *
ccl_trace_file_take_back (CCLTraceFile *self, goffset start, gsize length)
{
  if (!self->regular || self->stream == NULL || self->length > G_MAXLONG)
    return NULL;

  g_autofree char *text = g_malloc0 (length + 1);
  g_autofree char *spaces = g_strnfill (length, ' ');

  if (fseek (self->stream, (long) start, SEEK_SET) == 0
      && fread (text, length, 1, self->stream) == 1
      && fseek (self->stream, (long) start, SEEK_SET) == 0 && fputs (spaces, self->stream) != EOF
      && fseek (self->stream, (long) self->length, SEEK_SET) == 0)
    return g_steal_pointer (&text);

  give_up (self, g_strerror (errno));
  return NULL;
}

void
ccl_trace_file_end (CCLTraceFile *self)
{
  if (self->regular || self->stream == NULL)
    return;

  fputs (CCL_TRACE_TAIL, self->stream);
  g_clear_pointer (&self->stream, fclose);
}
