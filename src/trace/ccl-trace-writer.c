/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "trace/ccl-trace-writer-private.h"

#include <string.h>

/* A span's name stands between these two. Quotes in a name are escaped, so it has neither. */
#define BEFORE_NAME ",\n{\"name\":"
#define AFTER_NAME ",\"cat\":\""

static void
append_string (GString *text, const char *value)
{
  g_autofree char *valid = g_utf8_make_valid (value, -1);

  g_string_append_c (text, '"');
  for (const char *p = valid; *p != '\0'; p++)
    {
      if (*p == '"' || *p == '\\')
        g_string_append_c (text, '\\');
      if ((guchar) *p < ' ')
        g_string_append_printf (text, "\\u%04x", (guint) *p);
      else
        g_string_append_c (text, *p);
    }
  g_string_append_c (text, '"');
}

/* In microseconds, whatever the locale. */
static void
append_time (GString *text, const char *member, guint64 time)
{
  g_string_append_printf (text, ",\"%s\":%" G_GUINT64_FORMAT ".%03u", member, time / 1000,
                          (guint) (time % 1000));
}

static void
append_label (GString *text, const char *what, guint row, const char *label)
{
  g_string_append_printf (
      text, "{\"name\":\"%s\",\"ph\":\"M\",\"pid\":1,\"tid\":%u,\"args\":{\"name\":", what, row);
  append_string (text, label);
  g_string_append (text, "}}");
}

void
ccl_trace_writer_init (CCLTraceWriter *self, const char *program)
{
  *self = (CCLTraceWriter){ g_string_new ("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"), 0 };
  append_label (self->text, "process_name", 0, program != NULL ? program : "OpenCL");
}

static void
add_row (CCLTraceWriter *self, CCLTraceTrack *track)
{
  g_autofree char *label = track->n_rows > 0
                               ? g_strdup_printf ("%s (%u)", track->name, track->n_rows + 1)
                               : g_strdup (track->name);

  track->rows[track->n_rows++].id = ++self->n_rows;
  g_string_append (self->text, ",\n");
  append_label (self->text, "thread_name", self->n_rows, label);
}

void
ccl_trace_writer_add_track (CCLTraceWriter *self, CCLTraceTrack *track, const char *name,
                            gboolean in_order)
{
  *track = (CCLTraceTrack){ .name = g_strdup (name), .in_order = in_order };
  add_row (self, track);
}

static const char *
get_category (cl_command_type type)
{
  switch (type)
    {
    case CCL_SPAN_BUILD:
      return "build";
    case CCL_SPAN_WAIT:
      return "wait";
    case CL_COMMAND_NDRANGE_KERNEL:
    case CL_COMMAND_TASK:
    case CL_COMMAND_NATIVE_KERNEL:
      return "kernel";
    case CL_COMMAND_MARKER:
    case CL_COMMAND_BARRIER:
      return "sync";
    default:
      return "memory";
    }
}

static void
append_sizes (GString *text, cl_uint dims, const size_t *sizes)
{
  for (cl_uint i = 0; i < dims; i++)
    g_string_append_printf (text, "%c%zu", i == 0 ? '[' : ',', sizes[i]);
  g_string_append_c (text, ']');
}

static void
append_launch (GString *text, const CCLTraceLaunch *launch)
{
  g_string_append (text, ",\"args\":{\"global\":");
  append_sizes (text, launch->dims, launch->global);
  g_string_append (text, ",\"local\":");
  if (launch->local[0] != 0)
    append_sizes (text, launch->dims, launch->local);
  else
    g_string_append (text, "null");
  if (launch->site != NULL)
    {
      g_string_append (text, ",\"site\":");
      append_string (text, launch->site);
    }
  g_string_append_c (text, '}');
}

gsize
ccl_trace_writer_add_span (CCLTraceWriter *self, CCLTraceTrack *track, const CCLTraceSpan *span)
{
  guint64 start = span->start, end = MAX (span->end, start);
  guint row = 0;

  while (!track->in_order && row < CCL_TRACE_MAX_ROWS - 1 && track->rows[row].end > start)
    row++;
  if (row == track->n_rows)
    add_row (self, track);

  /* Even an in-order queue's commands may overlap a little by the driver's times. */
  if (track->in_order && end >= track->rows[row].end)
    start = MAX (start, track->rows[row].end);
  track->rows[row].end = MAX (end, track->rows[row].end);

  GString *text = self->text;
  gsize position = text->len;

  g_string_append (text, BEFORE_NAME);
  append_string (text, span->name);
  g_string_append_printf (text, AFTER_NAME "%s\",\"ph\":\"X\",\"pid\":1,\"tid\":%u",
                          get_category (span->type), track->rows[row].id);
  append_time (text, "ts", start);
  append_time (text, "dur", end - start);

  if (span->launch.dims > 0)
    append_launch (text, &span->launch);
  else if (span->n_bytes > 0)
    g_string_append_printf (text, ",\"args\":{\"bytes\":%zu}", span->n_bytes);
  else if (span->options != NULL && *span->options != '\0')
    {
      g_string_append (text, ",\"args\":{\"options\":");
      append_string (text, span->options);
      g_string_append_c (text, '}');
    }
  g_string_append_c (text, '}');
  return position;
}

gsize
ccl_trace_writer_add_renamed (CCLTraceWriter *self, const char *old, const char *name)
{
  const char *rest = strstr (old, AFTER_NAME);
  gsize position = self->text->len;

  if (rest != NULL)
    {
      g_string_append (self->text, BEFORE_NAME);
      append_string (self->text, name);
      g_string_append (self->text, rest);
    }
  return position;
}
