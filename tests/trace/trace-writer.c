/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test.h"

#include "trace/ccl-trace-writer-private.h"

/* Writes three spans, of which the first two overlap. */
static void
assert_spans (gboolean in_order, const char *pattern)
{
  const guint64 times[][2] = { { 0, 2005 }, { 1500, 3000 }, { 3000, 3000 } };
  CCLTraceWriter writer;
  CCLTraceTrack track;

  ccl_trace_writer_init (&writer, NULL);
  ccl_trace_writer_add_track (&writer, &track, "q", FALSE);
  track.in_order = in_order;
  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    ccl_trace_writer_add_span (
        &writer, &track, &(CCLTraceSpan){ .name = "a", .start = times[i][0], .end = times[i][1] });

  g_test_message ("%s", writer.text->str);
  g_assert_true (g_pattern_match_simple (pattern, writer.text->str));
  g_string_free (writer.text, TRUE);
  g_free (track.name);
}

static void
test_in_order (void)
{
  assert_spans (TRUE, "*\"tid\":1,\"ts\":0.000,\"dur\":2.005}"
                      "*\"tid\":1,\"ts\":2.005,\"dur\":0.995}"
                      "*\"tid\":1,\"ts\":3.000,\"dur\":0.000}");
}

static void
test_out_of_order (void)
{
  assert_spans (FALSE, "*\"tid\":1,\"ts\":0.000,\"dur\":2.005}"
                       "*\"tid\":2,\"args\":{\"name\":\"q (2)\"}}"
                       "*\"tid\":2,\"ts\":1.500,\"dur\":1.500}"
                       "*\"tid\":1,\"ts\":3.000,\"dur\":0.000}");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/trace-writer/in-order", test_in_order);
  test_add_bare ("/trace-writer/out-of-order", test_out_of_order);
  return g_test_run ();
}
