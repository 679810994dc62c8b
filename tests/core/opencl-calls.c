/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Compares doc/opencl-calls.md with the Khronos header and with Coracle's headers. */

#include "ccl-test.h"

/* Adds to @set what the first group of @pattern matches in a file. */
static void
collect (GHashTable *set, const char *path, const char *pattern)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  g_file_get_contents (path, &text, NULL, &error);
  g_assert_no_error (error);
  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    g_hash_table_add (set, g_match_info_fetch (match, 1));
}

static GHashTable *
set_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static GHashTable *
find_in_page (const char *pattern)
{
  GHashTable *set = set_new ();

  collect (set, g_test_get_filename (G_TEST_DIST, "..", "doc", "opencl-calls.md", NULL), pattern);
  return set;
}

static void
assert_subset (GHashTable *part, GHashTable *whole, const char *complaint)
{
  g_autoptr (GString) missing = g_string_new (NULL);
  GHashTableIter iter;
  gpointer name;

  g_assert_cmpuint (g_hash_table_size (part), >, 100);
  g_hash_table_iter_init (&iter, part);
  while (g_hash_table_iter_next (&iter, &name, NULL))
    if (!g_hash_table_contains (whole, name))
      g_string_append_printf (missing, "%s %s; ", (const char *) name, complaint);
  g_assert_cmpstr (missing->str, ==, "");
}

static void
test_complete (void)
{
  g_autoptr (GHashTable) rows = find_in_page ("^\\| `(cl\\w+)` \\| `ccl_");
  g_autoptr (GHashTable) core = set_new ();

  /* A declaration ends in the version that brought it, marked if it has been deprecated since. */
  collect (core, g_getenv ("TEST_CL_H"),
           "^(cl[A-Z]\\w+) *\\([^;]*CL_API_SUFFIX__VERSION_(?:[12]_\\d|3_0) *;");
  assert_subset (core, rows, "has no row");
  assert_subset (rows, core, "is not a current call");
}

static void
test_wrappers_exist (void)
{
  const char *folder = g_test_get_filename (G_TEST_DIST, "..", "include", "coracle", NULL);
  g_autoptr (GHashTable) named = find_in_page ("\\b(ccl_\\w+)");
  g_autoptr (GHashTable) declared = set_new ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      collect (declared, path, "^(?:CCL_(?:EXPORT|AVAILABLE)[^;(]*|#define )\\b(ccl_\\w+) ?\\(");
    }
  assert_subset (named, declared, "is not declared");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/opencl-calls/complete", test_complete);
  test_add_bare ("/opencl-calls/wrappers-exist", test_wrappers_exist);
  return g_test_run ();
}
