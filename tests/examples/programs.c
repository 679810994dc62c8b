/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The examples that take no file. */

#include <string.h>

#include "ccl-test-tool.h"

#define VECTOR_ADD "../examples/vector_add"
#define NBODY "../examples/nbody"
#define STREAM "../examples/stream"

static void
test_vector_add (void)
{
  g_autoptr (ToolRun) run = tool_run (VECTOR_ADD);

  g_assert_cmpint (run->status, ==, 0);
  g_assert_cmpstr (run->out, ==, "11 22 33 44\n");
}

static void
test_vector_add_error (void)
{
  ToolSetup setup = { .env = (const char *[]){ "CCL_DEVICE=an abacus", NULL } };
  g_autoptr (ToolRun) run = tool_run_with (&setup, VECTOR_ADD);

  g_assert_cmpint (run->status, ==, 1);
  g_assert_cmpstr (run->out, ==, "");
  assert_contains (run->err, "an abacus");
}

static char *
read_source (const char *name)
{
  char *text = NULL;

  g_assert_true (
      g_file_get_contents (g_test_get_filename (G_TEST_DIST, "..", name, NULL), &text, NULL, NULL));
  return text;
}

static void
test_vector_add_in_readme (void)
{
  g_autofree char *source = read_source ("examples/vector_add.c");
  g_autofree char *readme = read_source ("README.md");
  g_auto (GStrv) lines = g_strsplit (source, "\n", -1);
  guint n_lines = 0;

  assert_contains (readme, strstr (source, "#include"));
  for (char **line = lines; *line != NULL; line++)
    n_lines += *g_strchug (*line) != '\0' && !g_str_has_prefix (*line, "/*");
  g_assert_cmpuint (n_lines, <=, 20);
}

static void
test_nbody (void)
{
  ToolSetup setup = { .cwd = "/" };
  g_autoptr (ToolRun) run = tool_run_with (&setup, NBODY, "--bodies=23", "--steps=40");

  g_assert_cmpint (run->status, ==, 0);

  /* The stars start at rest, so energy would also be kept if nothing moved. */
  const char *label = "after : kinetic ";
  assert_contains (run->out, label);
  g_assert_cmpfloat (g_ascii_strtod (strstr (run->out, label) + strlen (label), NULL), >, 0.01);
}

static void
test_stream (void)
{
  g_autoptr (ToolRun) run = tool_run (STREAM, "--width=5", "--height=1", "--frames=4");

  g_assert_cmpint (run->status, ==, 0);
  assert_contains (run->out, "4 frames of 5 x 1");
  assert_contains (run->out, "0 wrong");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/examples/vector-add", test_vector_add);
  test_add_bare ("/examples/vector-add/error", test_vector_add_error);
  test_add_bare ("/examples/vector-add/in-readme", test_vector_add_in_readme);
  test_add_bare ("/examples/nbody", test_nbody);
  test_add_bare ("/examples/stream", test_stream);
  return g_test_run ();
}
