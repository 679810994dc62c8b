/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "profile/ccl-profiler-private.h"

#include <errno.h>

#include "core/ccl-file-private.h"
#include "core/ccl-wrapper-private.h"
#include "queue/ccl-queue-private.h"
#include "trace/ccl-trace-writer-private.h"

/* A gap of over a year between two events means that they are on different clocks: one driver
 * counts from boot, another from 1970. */
#define CLOCK_GAP (G_GUINT64_CONSTANT (1000000000) * 3600 * 24 * 365)

G_LOCK_DEFINE_STATIC (export_options);
static CCLProfExportOptions export_options = { "\t", "\n", "", "", CL_TRUE };

/**
 * ccl_prof_set_export_opts: (skip)
 * @opts: the options, whose strings must stay alive while they are in force
 *
 * Sets the form of exported records, for the whole process.
 *
 * For a timeline, prefer ccl_prof_export_trace_file(), whose format other viewers read too.
 */
void
ccl_prof_set_export_opts (CCLProfExportOptions opts)
{
  G_LOCK (export_options);
  export_options = opts;
  G_UNLOCK (export_options);
}

/**
 * ccl_prof_get_export_opts: (skip)
 *
 * Gives the form of exported records. At first it is a tab, a line feed, no delimiters, and times
 * that count from the earliest start.
 *
 * For a timeline, prefer ccl_prof_export_trace_file(), whose format other viewers read too.
 *
 * Returns: the options
 */
CCLProfExportOptions
ccl_prof_get_export_opts (void)
{
  G_LOCK (export_options);
  CCLProfExportOptions opts = export_options;
  G_UNLOCK (export_options);
  return opts;
}

GString *
ccl_results_format_records (CCLResults *self)
{
  g_autoptr (GPtrArray) infos =
      ccl_results_list (self, CCL_RESULT_INFO, CCL_PROF_INFO_SORT_T_START);
  CCLProfExportOptions opts = ccl_prof_get_export_opts ();
  GString *text = g_string_new (NULL);
  guint64 zero = opts.zero_start && infos->len > 0 ? ((CCLProfInfo *) infos->pdata[0])->t_start : 0;

  for (guint i = 0; i < infos->len; i++)
    {
      const CCLProfInfo *info = infos->pdata[i];

      /* A driver may give an end before the start, even before the earliest. */
      guint64 start = info->t_start - zero, end = MAX (info->t_end, zero) - zero;

      g_string_append_printf (
          text, "%s%s%s%s%" G_GUINT64_FORMAT "%s%" G_GUINT64_FORMAT "%s%s%s%s%s", opts.queue_delim,
          info->queue_name, opts.queue_delim, opts.separator, start, opts.separator, end,
          opts.separator, opts.evname_delim, info->event_name, opts.evname_delim, opts.newline);
    }
  return text;
}

static GString *
format_trace (CCLResults *results, const GArray *queues)
{
  g_autoptr (GPtrArray) infos =
      ccl_results_list (results, CCL_RESULT_INFO, CCL_PROF_INFO_SORT_T_START);
  g_autoptr (GHashTable) track_by_name = g_hash_table_new (NULL, NULL);
  g_autofree CCLTraceTrack *tracks = g_new (CCLTraceTrack, queues->len);
  CCLTraceWriter writer;
  guint64 zero = 0, previous = 0;

  ccl_trace_writer_init (&writer, g_get_prgname ());
  for (guint i = 0; i < queues->len; i++)
    {
      const CCLProfQueue *named = &g_array_index (queues, CCLProfQueue, i);

      ccl_trace_writer_add_track (&writer, &tracks[i], named->name,
                                  ccl_queue_is_in_order (named->queue));
      g_hash_table_insert (track_by_name, named->name, &tracks[i]);
    }

  for (guint i = 0; i < infos->len; i++)
    {
      const CCLProfInfo *info = infos->pdata[i];

      if (i == 0 || info->t_start - previous > CLOCK_GAP)
        zero = info->t_start;
      previous = info->t_start;

      CCLTraceSpan span = { .name = info->event_name,
                            .type = info->command_type,
                            .start = info->t_start - zero,
                            .end = MAX (info->t_end, zero) - zero };
      ccl_trace_writer_add_span (&writer, g_hash_table_lookup (track_by_name, info->queue_name),
                                 &span);
    }

  for (guint i = 0; i < queues->len; i++)
    g_free (tracks[i].name);
  return g_string_append (writer.text, CCL_TRACE_TAIL);
}

static cl_bool
save (const char *path, const GString *text, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GError) error = NULL;

  if (ccl_file_write (path, text->str, text->len, &error))
    return CL_TRUE;

  /* Tell a failed write from a failed open. An exceeded quota or size limit comes as
   * G_FILE_ERROR_FAILED. */
  gboolean opened = error->code == G_FILE_ERROR_NOSPC || error->code == G_FILE_ERROR_IO
                    || error->code == G_FILE_ERROR_PIPE || error->code == G_FILE_ERROR_FAILED;

  ccl_set_error (err, opened ? CCL_ERROR_STREAM_WRITE : CCL_ERROR_OPENFILE,
                 _ ("Cannot export the profile to '%s': %s"), path, error->message);
  return CL_FALSE;
}

/**
 * ccl_prof_export_info: (skip)
 * @prof: a profiler, after ccl_prof_calc()
 * @stream: where to write
 * @err: return location for an error
 *
 * Writes a record for each event, by ascending start: its queue's name, its start and end in
 * nanoseconds, and its name. Nothing is escaped. See ccl_prof_set_export_opts() for the form.
 *
 * It flushes @stream, so that a full disk is noticed: that fails with `CCL_ERROR_STREAM_WRITE`.
 *
 * For a timeline, prefer ccl_prof_export_trace_file(), whose format other viewers read too.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_prof_export_info (CCLProf *prof, FILE *stream, GError **err)
{
  if (ccl_failed (err))
    return CL_FALSE;
  g_return_val_if_fail (CCL_IS_PROF (prof), CL_FALSE);
  g_return_val_if_fail (stream != NULL, CL_FALSE);

  CCLResults *results = ccl_prof_get_results (prof);
  g_return_val_if_fail (results != NULL, CL_FALSE);

  g_autoptr (GString) text = ccl_results_format_records (results);
  if (fwrite (text->str, 1, text->len, stream) == text->len && fflush (stream) == 0)
    return CL_TRUE;

  const char *cause = g_strerror (errno);
  ccl_set_error (err, CCL_ERROR_STREAM_WRITE, _ ("Cannot export the profile: %s"), cause);
  return CL_FALSE;
}

/**
 * ccl_prof_export_info_file:
 * @prof: a profiler, after ccl_prof_calc()
 * @path: (type filename): the file to make or replace
 * @err: return location for an error
 *
 * Writes what ccl_prof_export_info() does to a file. It fails with `CCL_ERROR_OPENFILE` or
 * `CCL_ERROR_STREAM_WRITE`, and an older file is then left whole.
 *
 * For a timeline, prefer ccl_prof_export_trace_file(), whose format other viewers read too.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_prof_export_info_file (CCLProf *prof, const char *path, GError **err)
{
  if (ccl_failed (err))
    return CL_FALSE;
  g_return_val_if_fail (CCL_IS_PROF (prof), CL_FALSE);
  g_return_val_if_fail (path != NULL, CL_FALSE);

  CCLResults *results = ccl_prof_get_results (prof);
  g_return_val_if_fail (results != NULL, CL_FALSE);

  g_autoptr (GString) text = ccl_results_format_records (results);
  return save (path, text, err);
}

/**
 * ccl_prof_export_trace_file:
 * @prof: a profiler, after ccl_prof_calc()
 * @path: (type filename): the file to make or replace
 * @err: return location for an error
 *
 * Writes the events in Chrome's trace event format, for Perfetto or `ccl_plot_events`, with a track
 * for each queue. Times count from the earliest start. The export options do not apply.
 *
 * It fails as ccl_prof_export_info_file() does.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_prof_export_trace_file (CCLProf *prof, const char *path, GError **err)
{
  if (ccl_failed (err))
    return CL_FALSE;
  g_return_val_if_fail (CCL_IS_PROF (prof), CL_FALSE);
  g_return_val_if_fail (path != NULL, CL_FALSE);

  CCLResults *results = ccl_prof_get_results (prof);
  g_return_val_if_fail (results != NULL, CL_FALSE);

  g_autoptr (GString) text = format_trace (results, ccl_prof_get_queues (prof));
  return save (path, text, err);
}
