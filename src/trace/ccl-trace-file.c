/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "trace/ccl-trace-file-private.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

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
  gboolean written = self->stream != NULL && (text->len == 0 || write_text (self, text));

  g_string_truncate (text, 0);
  return written;
}

void
ccl_trace_file_end (CCLTraceFile *self)
{
  if (self->regular || self->stream == NULL)
    return;

  fputs (CCL_TRACE_TAIL, self->stream);
  g_clear_pointer (&self->stream, fclose);
}
