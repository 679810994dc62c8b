/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "timeline.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#define MAX_INPUT_MIB 512

enum
{
  STATUS_FAILED = 1,
  STATUS_NOT_FOUND = 254,
  STATUS_USAGE = 255,
};

static char *output, *title, **rows, **inputs;
static gint64 from = 0, to = -1;
static gboolean summary, version;

static gboolean
parse_time (const char *option, const char *value, gpointer data G_GNUC_UNUSED, GError **err)
{
  static const struct
  {
    const char *symbol;
    double size;
  } units[] = { { "s", 1e9 }, { "ms", 1e6 }, { "us", 1e3 }, { "µs", 1e3 }, { "ns", 1 } };
  char *unit;
  double number = g_ascii_strtod (value, &unit);

  for (gsize i = 0; i < G_N_ELEMENTS (units) && unit != value; i++)
    if ((g_str_equal (unit + (*unit == ' '), units[i].symbol) || (number == 0 && *unit == '\0'))
        && number >= 0 && number * units[i].size < (double) MAX_TIME)
      {
        *(g_str_equal (option, "--from") ? &from : &to) = llround (number * units[i].size);
        return TRUE;
      }

  g_set_error (err, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               _ ("%s takes a time in s, ms, us or ns, such as 1.5ms, and not '%s'"), option,
               value);
  return FALSE;
}

static gboolean
parse_options (int *argc, char ***argv, GError **err)
{
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      N_("Write the picture to FILE, not to standard output"), N_("FILE") },
    { "summary", 's', 0, G_OPTION_ARG_NONE, &summary,
      N_("Write where the time went, with hints, in place of the picture"), NULL },
    { "row", 'r', 0, G_OPTION_ARG_FILENAME_ARRAY, &rows,
      N_("Draw only the rows that match PATTERN; repeatable"), N_("PATTERN") },
    { "lane", 'l', 0, G_OPTION_ARG_FILENAME_ARRAY, &rows,
      N_("The same as --row"), N_("PATTERN") },
    { "from", 0, 0, G_OPTION_ARG_CALLBACK, parse_time, N_("Start the axis at TIME"), N_("TIME") },
    { "to", 0, 0, G_OPTION_ARG_CALLBACK, parse_time, N_("End the axis at TIME"), N_("TIME") },
    { "title", 't', 0, G_OPTION_ARG_FILENAME, &title, N_("Put TEXT above the chart"), N_("TEXT") },
    { "version", 0, 0, G_OPTION_ARG_NONE, &version, N_("Show the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &inputs, NULL, N_("PROFILE") },
    G_OPTION_ENTRY_NULL
  };
  /* clang-format on */
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  g_option_context_set_summary (
      context, _ ("Draw an OpenCL profile as an SVG timeline.\n\n"
                  "PROFILE is a trace, the profiler's tab-separated export, or - for\n"
                  "standard input."));
  g_option_context_set_description (
      context, _ ("Examples:\n"
                  "  CCL_TRACE=run.json ./program\n"
                  "  ccl_plot_events run.json --summary\n"
                  "  ccl_plot_events run.json -o run.svg\n"
                  "  ccl_plot_events run.json --row 'Queue*' --to 20ms -o start.svg\n"));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse (context, argc, argv, err))
    return FALSE;

  if (to >= 0 && to <= from)
    g_set_error (err, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                 _ ("--to must be later than --from"));
  return *err == NULL;
}

/* Unlike g_file_get_contents(), stops at a limit: the path may name an endless stream. */
static char *
read_text (const char *path, const char *name, GError **err)
{
  const gsize limit = (gsize) MAX_INPUT_MIB << 20;
  g_autoptr (GString) text = g_string_new (NULL);
  GStatBuf status;
  gboolean too_large = g_stat (path, &status) == 0 && (guint64) status.st_size > limit;
  gboolean binary = FALSE;
  FILE *stream = g_str_equal (path, "-") ? stdin : g_fopen (path, "rb");

  while (stream != NULL && !too_large && !binary && !feof (stream) && !ferror (stream))
    {
      char block[65536];
      gsize size = fread (block, 1, sizeof block, stream);

      g_string_append_len (text, block, (gssize) size);
      binary = memchr (block, '\0', size) != NULL;
      too_large = text->len > limit;
    }

  if (stream == NULL || ferror (stream))
    g_set_error (err, CCL_ERROR, CCL_ERROR_OPENFILE, _ ("Cannot read '%s': %s"), name,
                 g_strerror (errno));
  else if (too_large)
    g_set_error (err, CCL_ERROR, CCL_ERROR_INVALID_DATA,
                 _ ("Cannot read '%s': it is larger than the limit of %d MiB"), name,
                 MAX_INPUT_MIB);
  else if (binary)
    g_set_error (err, CCL_ERROR, CCL_ERROR_INVALID_DATA,
                 _ ("Cannot read '%s': it has NUL bytes. If it is UTF-16, save it as UTF-8"), name);

  if (stream != NULL && stream != stdin)
    fclose (stream);
  return *err == NULL ? g_utf8_make_valid (text->str, (gssize) text->len) : NULL;
}

static gboolean
read_profile (Timeline *timeline, const char *path, GError **err)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *contents = read_text (path, name, err);
  if (contents == NULL)
    return FALSE;

  const char *text = contents + (g_str_has_prefix (contents, "\xef\xbb\xbf") ? 3 : 0);

  /* Look past the first bracket, because an export could have a queue whose name starts with
   * one. */
  return g_regex_match_simple ("^\\s*+(\\{\\s*+[\"}]|\\[\\s*+[]{[])", text, G_REGEX_RAW, 0)
             ? timeline_read_trace (timeline, name, text, err)
             : timeline_read_export (timeline, name, text, err);
}

static gboolean
plot (const char *path, GError **err)
{
  g_autoptr (Timeline) timeline = timeline_new ();

  if (!read_profile (timeline, path, err))
    return FALSE;

  timeline_select (timeline, rows, from, to);
  if (timeline->n_events == 0 && (rows != NULL || from > 0))
    {
      g_set_error (err, CCL_ERROR, CCL_ERROR_ARGS, _ ("No event is in the chosen rows and times"));
      return FALSE;
    }

  g_autofree char *heading = title != NULL ? g_filename_display_name (title) : NULL;
  g_autoptr (GString) text =
      summary ? timeline_summarize (timeline) : timeline_draw (timeline, heading);

  if (output != NULL && !g_str_equal (output, "-"))
    return ccl_file_write (output, text->str, text->len, err);

  /* The picture is UTF-8 in any locale. */
  if (summary)
    g_print ("%s", text->str);
  else
    fputs (text->str, stdout);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  tool_init ("ccl_plot_events", STATUS_FAILED);
  if (!parse_options (&argc, &argv, &error))
    {
      g_printerr ("%s\n", error->message);
      return STATUS_USAGE;
    }
  if (version)
    {
      tool_print_version (FALSE);
      return 0;
    }

  /* Scripts match these two, on standard output. */
  if (inputs == NULL)
    {
      printf ("Usage: %s <file.tsv>\n", g_get_prgname ());
      g_printerr (_ ("A trace will do too. See --help for the options.\n"));
      return STATUS_USAGE;
    }
  if (!g_str_equal (inputs[0], "-") && !g_file_test (inputs[0], G_FILE_TEST_EXISTS))
    {
      printf ("File not found: '%s'\n", inputs[0]);
      return STATUS_NOT_FOUND;
    }

  if (output == NULL && !summary && isatty (fileno (stdout)))
    {
      g_printerr (_ ("The picture is an SVG file: name it with -o FILE.\n"));
      return STATUS_USAGE;
    }
  if (plot (inputs[0], &error))
    return 0;

  g_printerr ("%s\n", error->message);
  return STATUS_FAILED;
}
