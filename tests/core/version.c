/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The version macros. tests/headers/check.sh tests CCL_VERSION_MAX_ALLOWED. */

#include "ccl-test.h"

#if !CCL_CHECK_VERSION(3, 1, 0) || CCL_CHECK_VERSION(CCL_VERSION_MAJOR + 1, 0, 0)
#error "CCL_CHECK_VERSION is wrong in #if"
#endif

static void
test_numbers (void)
{
  g_autofree char *text =
      g_strdup_printf ("%d.%d.%d", CCL_VERSION_MAJOR, CCL_VERSION_MINOR, CCL_VERSION_PATCH);

  g_assert_cmpstr (text, ==, g_getenv ("TEST_VERSION"));
  g_assert_cmpstr (text, ==, &CCL_VERSION_STRING[1]);
}

/* Tries every version whose numbers are each at most 1 away from those of the headers. */
static void
test_check (void)
{
  for (int major = -1; major <= 1; major++)
    for (int minor = -1; minor <= 1; minor++)
      for (int patch = -1; patch <= 1; patch++)
        g_assert_cmpint (CCL_CHECK_VERSION (CCL_VERSION_MAJOR + major, CCL_VERSION_MINOR + minor,
                                            CCL_VERSION_PATCH + patch),
                         ==, 100 * major + 10 * minor + patch <= 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/version/numbers", test_numbers);
  test_add_bare ("/version/check", test_check);
  return g_test_run ();
}
