/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Filters, and the menu. */

#include "ccl-test-objects.h"

static char *
describe (CCLDevice *device, guint index)
{
  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, NULL);

  return g_strdup_printf ("%u. %s [%s]", index,
                          ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL),
                          ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, NULL));
}

static void
test_list (void)
{
  g_auto (CCLDevSelDevices) devices = ccl_devsel_devices_new (NULL);
  char **strings = ccl_devsel_get_device_strings (NULL);
  g_autoptr (GString) wanted = g_string_new (NULL);
  int saved = begin_capture ();

  ccl_devsel_print_device_strings (NULL);

  g_autofree char *output = end_capture (saved);

  g_assert_cmpuint (g_strv_length (strings), ==, devices->len);
  for (guint i = 0; i < devices->len; i++)
    {
      g_autofree char *line = describe (devices->pdata[i], i);

      assert_count (devices->pdata[i], 1);
      g_assert_cmpstr (strings[i], ==, line);
      g_string_append_printf (wanted, "%s\n", line);
    }
  g_assert_cmpstr (output, ==, wanted->str);
  ccl_strv_clear (strings);

  g_ptr_array_remove_range (devices, 0, devices->len);
  g_assert_true (ccl_wrapper_memcheck ());
}

static void
test_independent_filters (Fixture *f)
{
  CCLDevice *device = f->device;
  CCLPlatform *platform = ccl_context_get_platform (f->ctx, &f->err);
  cl_device_type type =
      ccl_device_get_info_scalar (device, CL_DEVICE_TYPE, cl_device_type, &f->err);
  const char *texts[] = { ccl_device_get_info_array (device, CL_DEVICE_NAME, char, &f->err),
                          ccl_device_get_info_array (device, CL_DEVICE_VENDOR, char, &f->err),
                          ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, &f->err) };

  g_assert_cmpuint (
      ccl_devsel_indep_type (device, &(cl_device_type){ CL_DEVICE_TYPE_ALL }, &f->err), ==,
      CL_TRUE);
  g_assert_cmpuint (ccl_devsel_indep_type (device, &(cl_device_type){ ~type }, &f->err), ==,
                    CL_FALSE);
  g_assert_cmpuint (ccl_devsel_indep_type_cpu (device, NULL, &f->err), ==,
                    (type & CL_DEVICE_TYPE_CPU) != 0);
  g_assert_cmpuint (ccl_devsel_indep_type_gpu (device, NULL, &f->err), ==,
                    (type & CL_DEVICE_TYPE_GPU) != 0);
  g_assert_cmpuint (ccl_devsel_indep_type_accel (device, NULL, &f->err), ==,
                    (type & CL_DEVICE_TYPE_ACCELERATOR) != 0);
  g_assert_cmpuint (ccl_devsel_indep_platform (device, ccl_platform_unwrap (platform), &f->err), ==,
                    CL_TRUE);
  g_assert_cmpuint (ccl_devsel_indep_platform (device, f, &f->err), ==, CL_FALSE);
  g_assert_cmpuint (ccl_devsel_indep_string (device, "no such device", &f->err), ==, CL_FALSE);
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *part = g_ascii_strup (texts[i] + 1, -1);

      g_assert_cmpuint (ccl_devsel_indep_string (device, part, &f->err), ==, CL_TRUE);
    }
}

static void
test_missing_data (Fixture *f)
{
  g_assert_false (ccl_devsel_indep_type (f->device, NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "indep_type");
  g_assert_false (ccl_devsel_indep_string (f->device, NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "indep_string");
  g_assert_false (ccl_devsel_indep_platform (f->device, NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "indep_platform");
  g_assert_null (ccl_devsel_dep_index (ccl_devsel_devices_new (NULL), NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "dep_index");
}

static cl_bool
keep_and_count (CCLDevice *device, void *count, GError **err)
{
  g_assert_true (CCL_IS_DEVICE (device));
  g_assert_nonnull (err);
  ++*(guint *) count;
  return 2;
}

static cl_bool
keep_but_fail (CCLDevice *device G_GNUC_UNUSED, void *data G_GNUC_UNUSED, GError **err)
{
  g_set_error_literal (err, G_FILE_ERROR, G_FILE_ERROR_IO, "from a filter");
  return CL_TRUE;
}

static CCLDevSelDevices
drop_and_fail (CCLDevSelDevices devices, void *data G_GNUC_UNUSED, GError **err)
{
  g_assert_cmpuint (devices->len, >, 0);
  ccl_devsel_devices_destroy (devices);
  g_set_error_literal (err, G_FILE_ERROR, G_FILE_ERROR_IO, "from a filter");
  return NULL;
}

static void
test_select (void)
{
  GError *err = NULL;
  CCLDevSelFilters filters = NULL;
  g_auto (CCLDevSelDevices) all = ccl_devsel_select (&filters, &err);
  guint before = 0, after = 0, index = 99;

  ccl_devsel_add_indep_filter (&filters, keep_and_count, &before);
  ccl_devsel_add_dep_filter (&filters, ccl_devsel_dep_platform, NULL);
  ccl_devsel_add_dep_filter (&filters, ccl_devsel_dep_index, &index);
  ccl_devsel_add_indep_filter (&filters, keep_and_count, &after);
  index = all->len - 1;

  g_auto (CCLDevSelDevices) last = ccl_devsel_select (&filters, NULL);

  g_assert_null (filters);
  g_assert_cmpuint (before, ==, all->len);
  g_assert_cmpuint (after, ==, 1);
  g_assert_cmpuint (last->len, ==, 1);
  assert_same (last->pdata[0], all->pdata[index]);
  assert_count (last->pdata[0], 2);

  ccl_devsel_add_indep_filter (&filters, ccl_devsel_indep_string, "no such device");
  ccl_devsel_add_dep_filter (&filters, drop_and_fail, NULL);

  g_auto (CCLDevSelDevices) none = ccl_devsel_select (&filters, &err);

  g_assert_no_error (err);
  g_assert_cmpuint (none->len, ==, 0);
}

static void
test_filter_fails (void)
{
  GError *err = NULL;
  CCLDevSelFilters filters = NULL;
  guint count = 0;

  ccl_devsel_add_indep_filter (&filters, keep_but_fail, NULL);
  ccl_devsel_add_indep_filter (&filters, keep_and_count, &count);
  g_assert_null (ccl_devsel_select (&filters, &err));
  g_assert_null (filters);
  assert_fails (&err, G_FILE_ERROR, G_FILE_ERROR_IO, "from a filter");

  ccl_devsel_add_dep_filter (&filters, drop_and_fail, NULL);
  ccl_devsel_add_indep_filter (&filters, keep_and_count, &count);
  g_assert_null (ccl_devsel_select (&filters, NULL));
  g_assert_cmpuint (count, ==, 0);
}

#define HEADING "\nList of available OpenCL devices:\n"
#define LISTING "\n     0. @\n     1. @\n     2. @\n"
#define QUESTION "\n (?) Select device (0-2) > "
#define AGAIN " (!) Invalid choice, please insert a value between 0 and 2.\n" QUESTION

/* Each input gets a new file, since Windows cannot replace one that is open. */
static void
feed_input (const char *text)
{
  static guint count;
  g_autofree char *name = g_strdup_printf ("stdin-%u", count++);

  g_assert_nonnull (g_freopen (test_write (name, text), "rb", stdin));
}

/* Runs the menu on @count copies of one device, and compares its output with @wanted, in which "@"
 * stands for the device's description. Returns whether a device was chosen. */
static gboolean
run_menu (Fixture *f, guint count, int *index, const char *input, const char *wanted)
{
  CCLDevSelDevices devices = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *line = describe (f->device, 0);
  g_autoptr (GString) text = g_string_new (wanted);

  for (guint i = 0; i < count; i++)
    g_ptr_array_add (devices, g_object_ref (f->device));
  g_string_replace (text, "@", line + strlen ("0. "), 0);
  feed_input (input);

  int saved = begin_capture ();
  g_auto (CCLDevSelDevices) chosen = ccl_devsel_dep_menu (devices, index, &f->err);
  g_autofree char *output = end_capture (saved);

  g_assert_cmpstr (output, ==, text->str);
  return chosen != NULL && chosen->len == 1;
}

static void
test_menu (Fixture *f)
{
  g_assert_true (run_menu (f, 3, &(int){ 1 }, "x", "\n     0. @\n (*) 1. @\n     2. @\n"));
  g_assert_cmpint (getchar (), ==, 'x');
  g_assert_true (run_menu (f, 1, NULL, "x", HEADING "\n     0. @\n"));
  g_assert_cmpint (getchar (), ==, 'x');
  g_assert_true (run_menu (f, 3, NULL, "2 and more\nx", HEADING LISTING QUESTION));
  g_assert_cmpint (getchar (), ==, 'x');
  g_assert_true (run_menu (f, 3, &(int){ -1 }, "\n 0", HEADING LISTING QUESTION));
  g_assert_true (run_menu (f, 3, &(int){ 3 }, "1\r\n",
                           "\n   (!) No device at index 3!\n" HEADING LISTING QUESTION));
  g_assert_true (run_menu (f, 3, NULL, "3\nword 1\n-1\n4294967296\n1\n",
                           HEADING LISTING QUESTION AGAIN AGAIN AGAIN AGAIN));
}

static void
test_menu_end_of_input (Fixture *f)
{
  g_assert_false (run_menu (f, 3, NULL, "7\n", HEADING LISTING QUESTION AGAIN));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "input ended");
}

static void
test_menu_context (Fixture *f)
{
  g_auto (CCLDevSelDevices) all = ccl_devsel_devices_new (&f->err);
  int last = (int) all->len - 1;
  g_autofree char *answer = g_strdup_printf ("%d\n", last);

  feed_input (answer);

  int saved = begin_capture ();
  g_autoptr (CCLContext) asked = ccl_context_new_from_menu (&f->err);
  g_autoptr (CCLContext) given = ccl_context_new_from_menu_full (&last, &f->err);
  g_autofree char *output = end_capture (saved);

  g_assert_true (g_str_has_prefix (output, HEADING));
  assert_same (ccl_context_get_device (asked, 0, &f->err), all->pdata[last]);
  assert_same (ccl_context_get_device (given, 0, &f->err), all->pdata[last]);
  g_assert_cmpuint (ccl_context_get_num_devices (asked, &f->err), ==, 1);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/selector/list", test_list);
  test_add ("/selector/independent-filters", test_independent_filters);
  test_add ("/selector/missing-data", test_missing_data);
  test_add_bare ("/selector/select", test_select);
  test_add_bare ("/selector/filter-fails", test_filter_fails);
  test_add ("/selector/menu", test_menu);
  test_add ("/selector/menu-end-of-input", test_menu_end_of_input);
  test_add ("/selector/menu-context", test_menu_context);
  return g_test_run ();
}
