/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "array/ccl-listing-private.h"

#include <coracle/ccl-loader.h>
#include <string.h>

#include "core/ccl-error-private.h"

#define SOURCE_NAME "<array operation>"

/* Bytes @start to @end of the source. */
typedef struct
{
  gsize start, end;
  CCLUserText user;
  const char *place;  /* in the user's text */
  gboolean is_quoted; /* the bytes are those from @place on */
  char *message;      /* for a check, which has none of the above */
} Span;

static void
span_clear (gpointer span)
{
  g_free (((Span *) span)->message);
}

void
ccl_listing_init (CCLListing *self)
{
  self->source = g_string_new (NULL);
  self->spans = g_array_new (FALSE, FALSE, sizeof (Span));
  g_array_set_clear_func (self->spans, span_clear);
}

void
ccl_listing_clear (CCLListing *self)
{
  g_string_free (self->source, TRUE);
  g_array_unref (self->spans);
}

static void
end_span (CCLListing *self, Span span)
{
  span.end = self->source->len;
  g_string_append_c (self->source, '\n');
  g_array_append_val (self->spans, span);
}

void
ccl_listing_quote (CCLListing *self, CCLUserText user, const char *start, const char *end)
{
  const Span span = { self->source->len, 0, user, start, TRUE, NULL };

  /* A lone CR ends a line for the compiler, and only LF is counted here. */
  for (const char *c = start; c < end; c++)
    g_string_append_c (self->source, c[0] == '\r' && c[1] != '\n' ? '\n' : c[0]);
  end_span (self, span);

  /* This ends a last line that a backslash continues. */
  g_string_append_c (self->source, '\n');
}

void
ccl_listing_add_for (CCLListing *self, CCLUserText user, const char *place, const char *line)
{
  const Span span = { self->source->len, 0, user, place, FALSE, NULL };

  g_string_append (self->source, line);
  end_span (self, span);
}

void
ccl_listing_add_check (CCLListing *self, char *message, const char *format, ...)
{
  const Span span = { .start = self->source->len, .message = message };
  va_list args;

  va_start (args, format);
  g_string_append_vprintf (self->source, format, args);
  va_end (args);
  end_span (self, span);
}

void
ccl_error_show_place (GError **err, CCLUserText user, const char *place)
{
  const char *line = place;

  while (line > user.text && line[-1] != '\n' && line[-1] != '\r')
    line--;

  /* One blank for each character, and not for each byte of UTF-8. */
  g_autoptr (GString) blanks = g_string_new (NULL);
  for (const char *c = line; c < place; c++)
    if ((*c & 0xC0) != 0x80)
      g_string_append_c (blanks, *c == '\t' ? '\t' : ' ');

  ccl_error_append (err, "  %.*s\n  %s^", (int) strcspn (line, "\r\n"), line, blanks->str);
}

void
ccl_user_text_refuse (CCLUserText user, const char *place, const char *problem, GError **err)
{
  guint line = 1;

  for (const char *c = user.text; c < place; c++)
    line += c[0] == '\n' || (c[0] == '\r' && c[1] != '\n');

  if (line > 1)
    ccl_set_status_error (err, CL_BUILD_PROGRAM_FAILURE, _ ("Cannot compile line %u of %s: %s"),
                          line, user.label, problem);
  else
    ccl_set_status_error (err, CL_BUILD_PROGRAM_FAILURE, _ ("Cannot compile %s: %s"), user.label,
                          problem);
  ccl_error_show_place (err, user, place);
}

/* The byte of the source that @diagnostic points to. */
static gsize
locate (const CCLListing *self, const CCLDiagnostic *diagnostic)
{
  const char *at = self->source->str;

  for (guint line = 1; line < diagnostic->line && strchr (at, '\n') != NULL; line++)
    at = strchr (at, '\n') + 1;
  return (gsize) (at - self->source->str)
         + MIN (MAX (diagnostic->column, 1) - 1, strcspn (at, "\n"));
}

/* Gives FALSE, and leaves @err alone, if the error is not the user's. */
static gboolean
explain (const CCLListing *self, const CCLDiagnostic *diagnostic, GError **err)
{
  if (g_strcmp0 (diagnostic->file, SOURCE_NAME) != 0)
    return FALSE;

  gsize offset = locate (self, diagnostic);

  for (guint i = 0; i < self->spans->len; i++)
    {
      const Span *span = &g_array_index (self->spans, Span, i);

      if (offset < span->start || offset > span->end)
        continue;

      if (span->message != NULL)
        ccl_set_error (err, CCL_ERROR_ARGS, "%s", span->message);
      else
        ccl_user_text_refuse (span->user,
                              span->place + (span->is_quoted ? offset - span->start : 0),
                              diagnostic->text, err);
      return TRUE;
    }
  return FALSE;
}

CCLProgram *
ccl_listing_build (const CCLListing *self, CCLContext *ctx, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (CCLLoader) loader = ccl_loader_new (ctx);
  g_autoptr (GBytes) bytes = g_bytes_new (self->source->str, self->source->len);
  g_autoptr (GError) error = NULL;

  ccl_loader_add_bytes (loader, bytes, SOURCE_NAME);

  CCLProgram *program = ccl_loader_load (loader, &error);
  if (program != NULL)
    return program;

  /* Only the first error counts, as the others may follow from it. */
  g_autoptr (GPtrArray) diagnostics = ccl_loader_list_diagnostics (loader);
  const CCLDiagnostic *first = NULL;

  for (guint i = 0; first == NULL && i < diagnostics->len; i++)
    if (((CCLDiagnostic *) diagnostics->pdata[i])->severity == CCL_SEVERITY_ERROR)
      first = diagnostics->pdata[i];

  if (first == NULL || !explain (self, first, err))
    g_propagate_error (err, g_steal_pointer (&error));
  return NULL;
}
