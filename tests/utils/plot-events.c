/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test-tool.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define TOOL "ccl_plot_events"
#define PLOT_WIDTH 760

#define EXPORT                                                                                     \
  "main\t0\t1000000\tupload\nmain\t1000000\t4000000\tblur\nside\t500000\t2000000\tupload\n"

typedef struct
{
  double x, y, width;
  char *fill, *tooltip;
} Bar;

typedef struct
{
  GArray *bars;
  GString *texts; /* each between two | */
  gboolean in_bars;
} Picture;

static void
picture_free (Picture *picture)
{
  for (guint i = 0; i < picture->bars->len; i++)
    {
      g_free (g_array_index (picture->bars, Bar, i).fill);
      g_free (g_array_index (picture->bars, Bar, i).tooltip);
    }
  g_array_unref (picture->bars);
  g_string_free (picture->texts, TRUE);
  g_free (picture);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Picture, picture_free)

static const char *
find_attribute (const char **names, const char **values, const char *name)
{
  for (; *names != NULL; names++, values++)
    if (g_str_equal (*names, name))
      return *values;
  return "";
}

static void
on_element (GMarkupParseContext *context G_GNUC_UNUSED, const char *element, const char **names,
            const char **values, gpointer data, GError **err G_GNUC_UNUSED)
{
  Picture *picture = data;

  g_assert_true (g_strv_contains (
      (const char *[]){ "svg", "g", "path", "rect", "text", "title", NULL }, element));
  if (g_str_equal (element, "g"))
    picture->in_bars = g_str_equal (find_attribute (names, values, "id"), "bars");
  if (!picture->in_bars || !g_str_equal (element, "rect"))
    return;

  Bar bar = { g_ascii_strtod (find_attribute (names, values, "x"), NULL),
              g_ascii_strtod (find_attribute (names, values, "y"), NULL),
              g_ascii_strtod (find_attribute (names, values, "width"), NULL),
              g_strdup (find_attribute (names, values, "fill")), NULL };
  g_array_append_val (picture->bars, bar);
}

static void
on_text (GMarkupParseContext *context, const char *text, gsize length, gpointer data,
         GError **err G_GNUC_UNUSED)
{
  Picture *picture = data;
  const char *element = g_markup_parse_context_get_element (context);

  if (g_str_equal (element, "text"))
    g_string_append_printf (picture->texts, "%.*s|", (int) length, text);
  else if (picture->in_bars && g_str_equal (element, "title"))
    g_array_index (picture->bars, Bar, picture->bars->len - 1).tooltip = g_strndup (text, length);
}

/* Takes @run, which must have printed a picture. */
static Picture *
parse (ToolRun *run)
{
  static const GMarkupParser parser = { .start_element = on_element, .text = on_text };
  Picture *picture =
      g_memdup2 (&(Picture){ g_array_new (FALSE, FALSE, sizeof (Bar)), g_string_new ("|"), FALSE },
                 sizeof (Picture));
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, picture, NULL);
  g_autoptr (GError) err = NULL;

  g_assert_cmpstr (run->err, ==, "");
  g_assert_cmpint (run->status, ==, 0);
  if (g_markup_parse_context_parse (context, run->out, -1, &err))
    g_markup_parse_context_end_parse (context, &err);
  g_assert_no_error (err);
  tool_run_free (run);
  return picture;
}

#define BAR(picture, i) (&g_array_index ((picture)->bars, Bar, (i)))
#define plot(...) tool_run (TOOL, __VA_ARGS__)

static const char *
input (const char *text)
{
  const char *path = test_path ("in");

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return path;
}

static void
test_export (void)
{
  g_autoptr (Picture) picture = parse (plot (test_write ("a é.tsv", EXPORT), "ignored"));
  const Bar *upload = BAR (picture, 0), *blur = BAR (picture, 1), *side = BAR (picture, 2);

  g_assert_cmpuint (picture->bars->len, ==, 3);
  g_assert_cmpstr (blur->tooltip, ==, "blur\n3.00 ms, from 1.000000 ms");
  g_assert_cmpfloat_with_epsilon (blur->x - upload->x, PLOT_WIDTH * 0.25, 0.1);
  g_assert_cmpfloat_with_epsilon (blur->width, PLOT_WIDTH * 0.75, 1);
  g_assert_cmpfloat (blur->y, ==, upload->y);
  g_assert_cmpfloat (side->y, >, upload->y);
  g_assert_cmpstr (side->fill, ==, upload->fill);
  g_assert_cmpstr (blur->fill, !=, upload->fill);
  g_assert_cmpstr (
      picture->texts->str, ==,
      "|main|side|0.0|0.5|1.0|1.5|2.0|2.5|3.0|3.5|4.0|Time (ms)|blur|3.00 ms|upload|2.50 ms|");
}

/* All of these mean the same as EXPORT. */
static void
test_other_forms (void)
{
  const char *const forms[] = {
    "\xef\xbb\xbf\r\n\"main\"\t0\t1000000\t\"upload\"\r\n \t\r\n"
    "'main'\t1000000\t 4000000 \t'blur'\t\rside\t500000\t2000000\tupload",

    "side\t1700000000000500001\t1700000000002000001\tupload\n"
    "main\t1700000000001000001\t1700000000004000001\tblur\n"
    "main\t1700000000000000001\t1700000000001000001\tupload\n",

    "\xef\xbb\xbf{\"traceEvents\": [\r\n"
    "{\"ph\":\"X\",\"name\":\"upload\",\"pid\":1,\"tid\":1,\"ts\":7.5,\"dur\":1000},\r\n"
    "{\"ph\":\"X\",\"name\":\"blur\",\"pid\":1,\"tid\":1,\"ts\":1007.5,\"dur\":3000.0},\r\n"
    "{\"ph\":\"X\",\"name\":\"upload\",\"pid\":1,\"tid\":2,\"ts\":507.5,\"dur\":1500,\"args\":{}},"
    "\r\n"
    "{\"ph\":\"i\",\"name\":\"mark\",\"ts\":0}, {}, 3,\r\n"
    "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":1,\"args\":{\"name\":\"main\"}},\r\n"
    "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":2,\"args\":{\"name\":\"side\"}}]}"
    "\r\n",

    "[{\"ph\":\"M\",\"name\":\"thread_name\",\"tid\":\"a\",\"args\":{\"name\":\"main\"}},"
    "{\"ph\":\"M\",\"name\":\"thread_name\",\"tid\":\"b\",\"args\":{\"name\":\"side\"}},"
    "{\"ph\":\"X\",\"name\":\"upload\",\"tid\":\"a\",\"ts\":-1000,\"dur\":1000},"
    "{\"ph\":\"B\",\"name\":\"upload\",\"tid\":\"b\",\"ts\":-500},"
    "{\"ph\":\"B\",\"name\":\"blur\",\"tid\":\"a\",\"ts\":0},"
    "{\"ph\":\"E\",\"tid\":\"b\",\"ts\":1000},{\"ph\":\"E\",\"tid\":\"a\",\"ts\":3000}]",
  };
  g_autoptr (ToolRun) expected = tool_run_with (&(ToolSetup){ .input = EXPORT }, TOOL, "-");

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (ToolRun) run = plot (input (forms[i]));

      g_assert_cmpstr (run->err, ==, "");
      g_assert_cmpstr (run->out, ==, expected->out);
    }
}

static void
test_names_stay_text (void)
{
  g_autoptr (Picture) export = parse (plot (input ("[q]\t0\t1\t</title><b>&amp;\n"
                                                   "[q]\t1\t2\t\"a\t\"\"b\"\"\"\n"
                                                   "[q]\t2\t3\t\x01 caf\xe9 \xef\xbf\xbf\n"),
                                            "--title", "<i> é"));
  g_autoptr (Picture) trace =
      parse (plot (input ("[{\"ph\":\"X\",\"name\":\"\\\"<\\u001f\\u00e9\",\"ts\":"
                          "0,\"dur\":2,\"args\":{\"bytes\":2048}}]")));

  g_assert_true (g_str_has_prefix (export->texts->str, "|<i> é|[q]|"));
  g_assert_cmpstr (BAR (export, 0)->tooltip, ==, "</title><b>&amp;\n1 ns, from 0 ns");
  g_assert_cmpstr (BAR (export, 1)->tooltip, ==, "a\t\"b\"\n1 ns, from 1 ns");
  g_assert_cmpstr (BAR (export, 2)->tooltip, ==, "� caf� �\n1 ns, from 2 ns");
  g_assert_true (
      g_pattern_match_simple ("\"<�é\n2.00 µs, from 0 ns\n2.0?KiB", BAR (trace, 0)->tooltip));
}

static void
test_bad_input (void)
{
  g_autofree char *deep = g_strnfill (100000, '[');
  const char *const cases[][2] = {
    { "q\t0\t1\ta\r\n\r\nq\t1\t2\r\n", "in:3: error: expected 4 fields" },
    { "q,0,1,a\n", "in:1: error: expected 4 fields" },
    { "q\t0\t1\ta\tb\n", "in:1: error: expected 4 fields" },
    { "\nq\t0\t1.5\ta\n", "in:2: error: '1.5' is not a time" },
    { "q\t-1\t1\ta\n", "in:1: error: '-1' is not a time" },
    { "q\t0\t99999999999999999999\ta\n", "in:1: error: '99999999999999999999' is not a time" },
    { "q\t2\t1\ta\n", "in:1: error: the event ends before it starts" },
    { "[\n{\"ph\":\"X\",\"name\":\"a\",\"ts\":\"0\",\"dur\":1}\n]",
      "in:2: error: the event's 'ts'" },
    { "[\n\n{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":1.0e300}]",
      "in:3: error: the event's 'dur'" },
    { "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":-1}]", "in:1: error: the event ends before" },
    { "[{\"ph\":\"X\",\"name\":7,\"ts\":0,\"dur\":1}]", "in:1: error: the event has no 'name'" },
    { "{\"traceEvents\":[\n{\"ph\":", "in:2:" },
    { "{\"events\":[]}", "no 'traceEvents'" },
    { "[{}, /* \" */ {}]", "in:1: error: '/' is not allowed" },
    { deep, "nested" },
  };
  const char *output = test_write ("out.svg", "old");
  g_autofree char *kept = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (ToolRun) run = plot (input (cases[i][0]), "-o", output);

      g_assert_cmpint (run->status, ==, 1);
      assert_contains (run->err, cases[i][1]);
    }

  g_autoptr (ToolRun) endless = plot ("/dev/zero", "-o", output);
  g_assert_cmpint (endless->status, ==, 1);
  assert_contains (endless->err, "UTF-16");

  g_assert_true (g_file_get_contents (output, &kept, NULL, NULL));
  g_assert_cmpstr (kept, ==, "old");
}

static void
test_nothing_to_see (void)
{
  g_autoptr (Picture) empty = parse (plot (input ("")));
  g_autoptr (Picture) instant = parse (plot (input ("q\t5\t5\ta\n")));

  assert_contains (empty->texts->str, "|No events|");
  g_assert_cmpfloat (BAR (instant, 0)->width, ==, 1);
}

static void
test_selection (void)
{
  g_autoptr (Picture) row = parse (plot (input (EXPORT), "--row", "s*", "-r", "none"));
  g_autoptr (Picture) old_option =
      parse (plot (input (EXPORT), "--lane", "s*", "-l", "x", "-r", "y"));
  g_autoptr (Picture) window = parse (plot (input (EXPORT), "--from=1.5ms", "--to", "2500us"));
  g_autoptr (Picture) order = parse (plot (input ("q10\t0\t1\ta\nq9\t0\t1\ta\nq9\t0\t1\tb\n")));
  g_autoptr (ToolRun) nothing = plot (input (EXPORT), "--row", "none");

  g_assert_cmpuint (row->bars->len, ==, 1);
  g_assert_cmpstr (old_option->texts->str, ==, row->texts->str);
  g_assert_cmpstr (BAR (row, 0)->tooltip, ==, "upload\n1.50 ms, from 0 ns");
  g_assert_cmpuint (window->bars->len, ==, 2);
  g_assert_cmpfloat_with_epsilon (BAR (window, 0)->width, PLOT_WIDTH, 1);
  g_assert_cmpfloat_with_epsilon (BAR (window, 1)->width, PLOT_WIDTH * 0.5, 1);
  g_assert_true (g_str_has_prefix (order->texts->str, "|q9|q10|"));
  g_assert_cmpfloat (BAR (order, 1)->y, >, BAR (order, 0)->y);
  g_assert_cmpint (nothing->status, ==, 1);
}

static void
test_many_events (void)
{
  const struct
  {
    guint queues, names, length;
  } shapes[] = { { 2, 3, 9 }, { 100000, 100000, 9 }, { 1, 1, 500000 } };

  for (gsize s = 0; s < G_N_ELEMENTS (shapes); s++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      guint64 count = 0;

      for (guint i = 0; i < 100000; i++)
        g_string_append_printf (text, "q%u\t%u\t%u\tname %u\n", i % shapes[s].queues, i * 10,
                                i * 10 + shapes[s].length, i % shapes[s].names);

      ToolRun *run = plot (input (text->str));
      g_assert_cmpuint (strlen (run->out), <, 1000000);

      g_autoptr (Picture) picture = parse (run);
      for (guint i = 0; i < picture->bars->len; i++)
        {
          const char *details = strchr (BAR (picture, i)->tooltip, '\n');

          count += strstr (details, "events") != NULL ? g_ascii_strtoull (details, NULL, 10) : 1;
        }
      g_assert_cmpuint (count, ==, 100000);
    }
}

static void
test_output (void)
{
  const char *target = test_write ("target.svg", "old"), *link = test_path ("link.svg");
  g_autofree char *written = NULL;

  g_assert_cmpint (symlink (target, link), ==, 0);

  g_autoptr (ToolRun) expected = plot (input (EXPORT));
  g_autoptr (ToolRun) run = plot (input (EXPORT), "-o", link);

  g_assert_cmpstr (run->out, ==, "");
  g_assert_true (g_file_get_contents (target, &written, NULL, NULL));
  g_assert_cmpstr (written, ==, expected->out);

  g_autoptr (ToolRun) device = plot (input (EXPORT), "-o", "/dev/full");
  g_autoptr (ToolRun) full =
      tool_run_with ((&(ToolSetup){ EXPORT, .output = TOOL_OUTPUT_FULL_DISK }), TOOL, "-");
  g_autoptr (ToolRun) closed =
      tool_run_with ((&(ToolSetup){ EXPORT, .output = TOOL_OUTPUT_CLOSED_PIPE }), TOOL, "-");

  g_assert_cmpint (device->status, ==, 1);
  assert_contains (device->err, "/dev/full");
  g_assert_cmpint (full->status, ==, 1);
  g_assert_cmpint (closed->status, ==, 1);
}

static void
test_command_line (void)
{
  g_autoptr (ToolRun) bare = tool_run (TOOL);
  g_autoptr (ToolRun) missing = plot ("missing.tsv");
  g_autoptr (ToolRun) version = plot ("--version");
  g_autoptr (ToolRun) help = plot ("--help");
  g_autoptr (ToolRun) no_unit = plot (input (EXPORT), "--to", "5");
  g_autoptr (ToolRun) backward = plot (input (EXPORT), "--from", "2s", "--to", "1s");

  g_assert_cmpint (bare->status, ==, 255);
  g_assert_cmpstr (bare->out, ==, "Usage: " TOOL " <file.tsv>\n");
  g_assert_cmpint (missing->status, ==, 254);
  g_assert_cmpstr (missing->out, ==, "File not found: 'missing.tsv'\n");
  g_assert_cmpint (version->status + help->status, ==, 0);
  assert_contains (version->out, TOOL " v");
  assert_contains (help->out, "Examples:");
  g_assert_cmpint (no_unit->status, ==, 255);
  assert_contains (no_unit->err, "'5'");
  g_assert_cmpint (backward->status, ==, 255);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/plot-events/export", test_export);
  test_add_bare ("/plot-events/other-forms", test_other_forms);
  test_add_bare ("/plot-events/names-stay-text", test_names_stay_text);
  test_add_bare ("/plot-events/bad-input", test_bad_input);
  test_add_bare ("/plot-events/nothing-to-see", test_nothing_to_see);
  test_add_bare ("/plot-events/selection", test_selection);
  test_add_bare ("/plot-events/many-events", test_many_events);
  test_add_bare ("/plot-events/output", test_output);
  test_add_bare ("/plot-events/command-line", test_command_line);
  return g_test_run ();
}
