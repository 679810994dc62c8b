/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Choosing a device without asking. */

#include "ccl-test.h"

static void
assert_chooses (Fixture *f, const char *spec)
{
  g_setenv ("CCL_DEVICE", spec, TRUE);

  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&f->err);
  g_assert_true (ccl_queue_get_device (queue, &f->err) == f->device);
  g_assert_cmpuint (ccl_context_get_num_devices (ccl_queue_get_context (queue, &f->err), &f->err),
                    ==, 1);
  g_assert_cmpuint (
      ccl_queue_get_info_scalar (queue, CL_QUEUE_PROPERTIES, cl_command_queue_properties, &f->err),
      ==, 0);
}

static void
test_match (Fixture *f)
{
  g_autofree char *name =
      g_ascii_strup (ccl_device_get_info_array (f->device, CL_DEVICE_NAME, char, &f->err), -1);

  assert_chooses (f, "");
  assert_chooses (f, " 0 ");
  assert_chooses (f, name);
  assert_chooses (f, ccl_devsel_indep_type_cpu (f->device, NULL, &f->err) ? "cpu" : "GPU");
  assert_chooses (f, ccl_platform_get_info_string (ccl_context_get_platform (f->ctx, &f->err),
                                                   CL_PLATFORM_NAME, &f->err));
}

static void
test_no_match (Fixture *f)
{
  g_auto (GStrv) lines = ccl_devsel_get_device_strings (&f->err);

  g_setenv ("CCL_DEVICE", "abacus", TRUE);
  g_assert_null (ccl_queue_new_default (&f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "CCL_DEVICE='abacus'", lines[0]);

  g_assert_null (ccl_device_new_matching ("99", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "'99'", lines[0]);

  g_autoptr (CCLDevice) device = ccl_device_new_matching ("0", &f->err);
  g_assert_true (device == f->device);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/default/match", test_match);
  test_add ("/default/no-match", test_no_match);
  return g_test_run ();
}
