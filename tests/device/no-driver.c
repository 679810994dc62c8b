/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test.h"

/* The loader reads its variable once, so this also shows that loading Coracle starts no driver. */
static void
test_explained (void)
{
  GError *err = NULL;
  g_autofree char *folder = g_path_get_dirname (test_path ("vendors/none"));

  g_setenv ("OCL_ICD_VENDORS", folder, TRUE);
  g_unsetenv ("OCL_ICD_FILENAMES");
  g_assert_null (ccl_platforms_new (&err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "platform", "no driver", "pocl");
  g_assert_null (ccl_context_new_any (&err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "platform", "no driver", "pocl");
  g_assert_null (ccl_devsel_get_device_strings (&err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "platform");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/no-driver/explained", test_explained);
  return g_test_run ();
}
