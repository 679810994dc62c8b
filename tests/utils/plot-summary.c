/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* ccl_plot_events --summary, and what earlier releases wrote. */

#include "ccl-test-tool.h"

static char *
summarize (const char *text)
{
  g_autoptr (ToolRun) run =
      tool_run_with (&(ToolSetup){ .input = text }, "ccl_plot_events", "--summary", "-");

  g_assert_cmpstr (run->err, ==, "");
  g_assert_cmpint (run->status, ==, 0);
  return g_steal_pointer (&run->out);
}

/* Adds @count spans of @length microseconds, one each @step from @start on. */
static void
add_spans (GString *trace, const char *category, const char *name, const char *args, int count,
           int start, int length, int step)
{
  for (int i = 0; i < count; i++)
    g_string_append_printf (trace,
                            "%c{\"name\":\"%s\",\"cat\":\"%s\",\"ph\":\"X\",\"tid\":\"%s\",\"ts\":%"
                            "d,\"dur\":%d,\"args\":{%s}}\n",
                            trace->len == 0 ? '[' : ',', name, category, category, start + i * step,
                            length, args);
}

static char *
summarize_trace (GString *trace)
{
  char *summary = summarize (g_string_append_c (trace, ']')->str);

  g_string_truncate (trace, 0);
  return summary;
}

static void
test_totals (void)
{
  g_autoptr (GString) trace = g_string_new (NULL);

  /* The transfer overlaps a kernel, and the host's spans are no work of the device's. */
  add_spans (trace, "build", "Build a.cl", "", 1, 0, 900, 0);
  add_spans (trace, "kernel", "blur\\u001b", "\"global\":[4096],\"local\":[64]", 2, 1000, 3000,
             7000);
  add_spans (trace, "memory", "upload", "\"bytes\":8", 1, 3000, 2000, 0);
  add_spans (trace, "wait", "Wait for a queue", "", 1, 1000, 20000, 0);

  g_autofree char *summary = summarize_trace (trace);

  g_assert_cmpstr (
      summary, ==,
      "      Time   Share     Count      Mean  On the device\n"
      "   6.00 ms   75.0%         2   3.00 ms  blur?\n"
      "   2.00 ms   25.0%         1   2.00 ms  upload\n\n"
      "      Time   Share     Count      Mean  On the host\n"
      "   20.0 ms   95.7%         1   20.0 ms  Wait for a queue\n"
      "    900 us    4.3%         1    900 us  Build a.cl\n\n"
      "The device was idle for 30.0% of the 10.0 ms from its first command to its last.\n");
}

static void
test_groups (void)
{
  static const struct
  {
    const char *args, *hint;
  } cases[] = {
    { "\"global\":[64,64],\"local\":[1,1],\"site\":\"main.c:7\"",
      "'k' (main.c:7) runs in groups of one" },
    { "\"global\":[4099,4099],\"local\":null", "no local size divides" },
    { "\"global\":[4099,2],\"local\":null", NULL },
    { "\"global\":[8],\"local\":[1]", NULL },
    { "\"global\":[4096],\"local\":[]", NULL },
    { "\"global\":[[],\"x\",-9999],\"local\":null", NULL },
    { "\"global\":{},\"local\":1", NULL },
  };
  g_autoptr (GString) trace = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      add_spans (trace, "kernel", "k", cases[i].args, 3, 0, 10, 10);

      g_autofree char *summary = summarize_trace (trace);
      g_auto (GStrv) parts = g_strsplit (summary, "\n- ", -1);

      g_assert_cmpuint (g_strv_length (parts), ==, cases[i].hint != NULL ? 2 : 1);
      if (cases[i].hint != NULL)
        assert_contains (parts[1], cases[i].hint);
    }
}

static void
test_other_hints (void)
{
  g_autoptr (GString) trace = g_string_new (NULL);

  add_spans (trace, "build", "Build", "", 1, 0, 500000, 0);
  add_spans (trace, "kernel", "k", "", 200, 500000, 10, 1000);
  add_spans (trace, "memory", "READ_BUFFER", "\"bytes\":4", 200, 500010, 100, 1000);
  add_spans (trace, "wait", "Wait", "", 200, 500000, 120, 1000);

  g_autofree char *summary = summarize_trace (trace);

  assert_contains (summary, "200 transfers move less than 4096 bytes");
  assert_contains (summary, "waits 200 times for 200 launches");
  assert_contains (summary, "Transfers take longer than kernels");
  assert_contains (summary, "Builds take longer");
}

static void
test_nothing (void)
{
  g_autofree char *summary = summarize ("[]");

  g_assert_cmpstr (summary, ==, "No command took any time on the device.\n");
}

/* Release 3.0.0 wrote these files. */
static void
test_released (void)
{
  static const char *const names[] = { "trace-3.0.json", "profile-3.0.json", "profile-3.0.tsv" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      const char *path = g_test_get_filename (G_TEST_DIST, "utils", "data", names[i], NULL);
      g_autoptr (ToolRun) picture = tool_run ("ccl_plot_events", path);
      g_autoptr (ToolRun) summary = tool_run ("ccl_plot_events", "--summary", path);

      assert_contains (picture->out, "<title>twice\n");
      g_assert_true (g_regex_match_simple (" 3 .* twice$", summary->out, G_REGEX_MULTILINE, 0));
      g_assert_true (
          g_regex_match_simple (" 1 .* READ_BUFFER$", summary->out, G_REGEX_MULTILINE, 0));
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/plot-summary/totals", test_totals);
  test_add_bare ("/plot-summary/groups", test_groups);
  test_add_bare ("/plot-summary/other-hints", test_other_hints);
  test_add_bare ("/plot-summary/nothing", test_nothing);
  test_add_bare ("/plot-summary/released", test_released);
  return g_test_run ();
}
