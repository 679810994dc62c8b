/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The profiler's export: queue, start, end and name on each line, with tabs between them. */

#include "timeline.h"

#include <string.h>

#define N_FIELDS 4

/* The export escapes nothing, so a quote closes a field only if a tab or the end comes next. */
static char *
find_closing_quote (char *field)
{
  if (*field != '"' && *field != '\'')
    return NULL;

  for (char *p = field + 1; *p != '\0'; p++)
    if (*p == *field && (p[1] == '\t' || p[1] == '\0'))
      return p;
  return NULL;
}

/* Cuts the next field off *@rest, which becomes NULL after the last. */
static char *
take_field (char **rest)
{
  char *field = *rest, *closing = find_closing_quote (field);
  char *tab = strchr (closing != NULL ? closing : field, '\t');

  *rest = tab != NULL ? tab + 1 : NULL;
  if (tab != NULL)
    *tab = '\0';
  if (closing == NULL)
    return field;

  /* A spreadsheet doubles the quotes inside. */
  char quote = *field, *out = field;
  for (const char *in = field + 1; in < closing; in += in[0] == quote && in[1] == quote ? 2 : 1)
    *out++ = *in;
  *out = '\0';
  return field;
}

static gboolean
read_record (Timeline *self, char *record, const char *path, guint line, GError **err)
{
  char *fields[N_FIELDS];
  gint64 times[2];
  guint count = 0;

  while (record != NULL && count < N_FIELDS)
    fields[count++] = take_field (&record);
  if (count < N_FIELDS || (record != NULL && *g_strstrip (record) != '\0'))
    return fail_at (err, path, line,
                    _ ("expected 4 fields with tabs between them: queue, start, end and name"));

  for (int i = 0; i < 2; i++)
    if (!g_ascii_string_to_signed (g_strstrip (fields[1 + i]), 10, 0, MAX_TIME, &times[i], NULL))
      {
        g_autofree char *text = g_utf8_make_valid (fields[1 + i], MIN (strlen (fields[1 + i]), 40));

        return fail_at (err, path, line, _ ("'%s' is not a time in whole nanoseconds"), text);
      }
  if (times[1] < times[0])
    return fail_at (err, path, line, _ ("the event ends before it starts"));

  Event event = { times[0], times[1], .name = timeline_obtain_name (self, fields[3]) };
  g_array_append_val (timeline_obtain_row (self, fields[0])->events, event);
  return TRUE;
}

gboolean
timeline_read_export (Timeline *self, const char *path, const char *text, GError **err)
{
  for (guint line = 1; *text != '\0'; line++)
    {
      gsize length = strcspn (text, "\r\n");
      g_autofree char *record = g_strndup (text, length);

      if (strspn (record, " \t") < length && !read_record (self, record, path, line, err))
        return FALSE;

      text += length;
      text += text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0';
    }
  return TRUE;
}
