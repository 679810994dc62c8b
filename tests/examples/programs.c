/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The examples that take no file. */

#include <string.h>

#include "ccl-test-tool.h"

#define VECTOR_ADD "../examples/vector_add"
#define OWN_KERNEL "../examples/own_kernel"
#define CONJUGATE_GRADIENT "../examples/conjugate_gradient"
#define PARTICLES "../examples/particles"
#define NBODY "../examples/nbody"
#define STREAM "../examples/stream"

static void
test_adds (gconstpointer program)
{
  g_autoptr (ToolRun) run = tool_run (program);

  g_assert_cmpint (run->status, ==, 0);
  g_assert_cmpstr (run->out, ==, "11 22 33 44\n");
}

static void
test_error (gconstpointer program)
{
  ToolSetup setup = { .env = (const char *[]){ "CCL_DEVICE=an abacus", NULL } };
  g_autoptr (ToolRun) run = tool_run_with (&setup, program);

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

/* Those that are not blank, from the first #include on. */
static guint
count_lines (const char *name)
{
  g_autofree char *source = read_source (name);
  g_auto (GStrv) lines = g_strsplit (strstr (source, "#include"), "\n", -1);
  guint n_lines = 0;

  for (char **line = lines; *line != NULL; line++)
    n_lines += *g_strchug (*line) != '\0';
  return n_lines;
}

static void
test_lengths (void)
{
  g_assert_cmpuint (count_lines ("examples/vector_add.c"), <=, 16);
  g_assert_cmpuint (count_lines ("examples/conjugate_gradient.c"), <=, 40);
  g_assert_cmpuint (count_lines ("examples/particles.c"), <=, 40);
}

static void
test_vector_add_in_readme (void)
{
  g_autofree char *source = read_source ("examples/vector_add.c");
  g_autofree char *readme = read_source ("README.md");

  assert_contains (readme, strstr (source, "#include"));
}

/* On a grid of 3 by 3, the centre has 9/8. A solver needs an iteration for each of the 3 values. */
static void
test_conjugate_gradient (void)
{
  g_autoptr (ToolRun) run = tool_run (CONJUGATE_GRADIENT, "3");

  g_assert_cmpint (run->status, ==, 0);
  g_assert_cmpstr (run->out, ==, "9 unknowns, 3 iterations, peak 1.125\n");
}

/* The figures are from a separate model of the program, with its own Philox. */
static void
test_particles (void)
{
  g_autoptr (ToolRun) run = tool_run (PARTICLES, "300");

  g_assert_cmpint (run->status, ==, 0);
  assert_contains (run->out, "step 1: 292 alive, at most 6 in a cell\n");
  assert_contains (run->out, "step 10: 243 alive, at most 6 in a cell\n");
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
  test_add_data ("/examples/vector-add", test_adds, VECTOR_ADD);
  test_add_data ("/examples/vector-add/error", test_error, VECTOR_ADD);
  test_add_bare ("/examples/vector-add/in-readme", test_vector_add_in_readme);
  test_add_data ("/examples/own-kernel", test_adds, OWN_KERNEL);
  test_add_data ("/examples/own-kernel/error", test_error, OWN_KERNEL);
  test_add_bare ("/examples/conjugate-gradient", test_conjugate_gradient);
  test_add_data ("/examples/conjugate-gradient/error", test_error, CONJUGATE_GRADIENT);
  test_add_bare ("/examples/particles", test_particles);
  test_add_data ("/examples/particles/error", test_error, PARTICLES);
  test_add_bare ("/examples/lengths", test_lengths);
  test_add_bare ("/examples/nbody", test_nbody);
  test_add_bare ("/examples/stream", test_stream);
  return g_test_run ();
}
