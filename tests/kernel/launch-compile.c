/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What ccl_launch() lets compile, in each language. It runs the compiler that built it. */

#include "ccl-test.h"

static const char *const languages[] = { "-x c -std=c99", "-x c -std=c11", "-x c++ -std=c++17" };

static gboolean
compiles (const char *language, const char *arguments, char **messages)
{
  g_autofree char *text = g_strdup_printf (
      "#include <coracle.h>\n#ifndef __cplusplus\n#define nullptr NULL\n#endif\nstruct point { int "
      "x, y; };\n"
      "int f (CCLKernel *k, CCLQueue *q, CCLBuffer *b, float *host, void *any, cl_float4 v);\n"
      "int f (CCLKernel *k, CCLQueue *q, CCLBuffer *b, float *host, void *any, cl_float4 v)\n"
      "{ struct point p = { 1, 2 }; const float array[2] = { 1, 2 };\n"
      "  (void) b; (void) host; (void) any; (void) v; (void) p; (void) array;\n"
      "  return ccl_launch (k, q, CCL_WITH_LOCAL (CCL_RANGE (4, 2), 2), NULL %s); }\n",
      arguments);
  g_autofree char *path = g_shell_quote (test_write ("snippet", text));
  g_autofree char *command =
      g_strdup_printf ("%s -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Werror %s %s",
                       g_getenv ("TEST_COMPILER"), language, path);
  g_autoptr (GError) error = NULL;
  int status;

  g_spawn_command_line_sync (command, NULL, messages, &status, &error);
  g_assert_no_error (error);
  return g_spawn_check_wait_status (status, NULL);
}

static void
test_accepted (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (languages); i++)
    {
      g_autofree char *none = NULL;
      g_autofree char *all = NULL;

      compiles (languages[i], "", &none);
      g_assert_cmpstr (none, ==, "");
      compiles (
          languages[i],
          ", b, nullptr, 1, 2.5f, sizeof p, 'c', v, CCL_VALUE (p), CCL_VALUE (array), CCL_VALUE "
          "(1 + 2), CCL_LOCAL (4, float)",
          &all);
      g_assert_cmpstr (all, ==, "");
    }
}

static void
test_refused (void)
{
  static const char *const arguments[] = { ", host", ", any", ", array", ", &b", ", p", ", k" };

  for (gsize i = 1; i < G_N_ELEMENTS (languages); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (arguments); j++)
      {
        g_autofree char *messages = NULL;

        g_assert_false (compiles (languages[i], arguments[j], &messages));
        g_assert_true (g_regex_match_simple ("cannot_be_a_host_pointer|ccl_value_of_", messages,
                                             G_REGEX_RAW, 0));
      }
}

static void
test_too_many (void)
{
  g_autoptr (GString) arguments = g_string_new (NULL);

  for (guint n = 1; n <= 100; n++)
    {
      g_string_append (arguments, ", b");
      for (gsize i = 1; i < G_N_ELEMENTS (languages) && (n == 64 || n == 65 || n == 100); i++)
        {
          g_autofree char *messages = NULL;

          g_assert_cmpint (compiles (languages[i], arguments->str, &messages), ==, n == 64);
          g_assert_cmpint (g_regex_match_simple ("at_most_64_arguments_use_ccl_launch_v", messages,
                                                 G_REGEX_RAW, 0),
                           ==, n > 64);
        }
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/launch-compile/accepted", test_accepted);
  test_add_bare ("/launch-compile/refused", test_refused);
  test_add_bare ("/launch-compile/too-many", test_too_many);
  return g_test_run ();
}
