/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The example that shares its queue and buffers with another library. */

#include "ccl-test-tool.h"

static void
test_product (void)
{
  g_autofree char *setting = g_strconcat ("CCL_TRACE=", test_path ("trace.json"), NULL);
  ToolSetup setup = { .env = (const char *[]){ setting, NULL } };
  g_autoptr (ToolRun) run = tool_run_with (&setup, "../examples/with_clblast");
  g_autofree char *trace = NULL;

  g_assert_cmpint (run->status, ==, 0);
  g_assert_cmpstr (run->out, ==, "14 32\n");
  g_assert_true (g_file_get_contents (test_path ("trace.json"), &trace, NULL, NULL));
  assert_contains (trace, "\"Sgemv\"");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/examples/with-clblast", test_product);
  return g_test_run ();
}
