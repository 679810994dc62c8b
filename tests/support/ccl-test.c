/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test.h"

#include <locale.h>
#include <string.h>

#include "core/ccl-entry-points-private.h"

typedef struct
{
  void (*func) (Fixture *f); /* one of the three */
  void (*bare) (void);
  GTestDataFunc with_data;
  gconstpointer data;
} Test;

static GPtrArray *paths;

/* Keeps a pointer to memory that GTest never frees, so that LeakSanitizer does not report it. A
 * suppression would hide our own leaks too. */
static gconstpointer
keep (gconstpointer memory)
{
  static GPtrArray *kept;

  if (kept == NULL)
    kept = g_ptr_array_new ();
  g_ptr_array_add (kept, (gpointer) memory);
  return memory;
}

/* GTest replaces these names for each test, and leaks the old ones. */
static void
keep_folder_names (void)
{
  gconstpointer names[] = {
    g_get_home_dir (),           g_get_user_cache_dir (),   g_get_user_config_dir (),
    g_get_user_data_dir (),      g_get_user_state_dir (),   g_get_user_runtime_dir (),
    g_get_system_config_dirs (), g_get_system_data_dirs (),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    keep (names[i]);
}

void
test_init (int *argc, char ***argv)
{
  /* GTest points the user's folders at /dev/null between tests, and PoCL reads this only once. */
  g_autofree char *pocl_cache = g_build_filename (g_get_user_cache_dir (), "pocl", "kcache", NULL);

  g_setenv ("POCL_CACHE_DIR", pocl_cache, FALSE);
  g_unsetenv ("CCL_DEVICE");
  g_unsetenv ("CCL_CACHE");
  g_unsetenv ("CCL_CACHE_DIR");
  g_unsetenv ("CCL_TRACE");
  keep_folder_names ();
  g_test_init (argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  keep_folder_names ();
}

static void
run_with_fixture (void (*func) (Fixture *f))
{
  Fixture f = { 0 };

  f.ctx = ccl_context_new_from_device_index (&(cl_uint){ 0 }, &f.err);
  f.device = ccl_context_get_device (f.ctx, 0, &f.err);
  f.queue = ccl_queue_new (f.ctx, f.device, 0, &f.err);
  g_assert_no_error (f.err);

  func (&f);

  if (f.queue != NULL)
    ccl_queue_finish (f.queue, &f.err);
  g_assert_no_error (f.err);
  ccl_queue_destroy (f.queue);
  ccl_context_destroy (f.ctx);
}

/* Skips the current test if the key file that TEST_SKIP_LIST names has it. Each group of that file
 * is a reason, and its key `tests` lists patterns for the paths of tests. */
static gboolean
skip_if_listed (void)
{
  g_autoptr (GKeyFile) list = g_key_file_new ();
  GError *err = NULL;

  if (g_getenv ("TEST_SKIP_LIST") == NULL)
    return FALSE;
  g_key_file_load_from_file (list, g_getenv ("TEST_SKIP_LIST"), G_KEY_FILE_NONE, &err);
  g_assert_no_error (err);

  g_auto (GStrv) reasons = g_key_file_get_groups (list, NULL);
  for (char **reason = reasons; *reason != NULL; reason++)
    {
      g_auto (GStrv) patterns = g_key_file_get_string_list (list, *reason, "tests", NULL, &err);

      g_assert_no_error (err);
      for (char **pattern = patterns; *pattern != NULL; pattern++)
        if (g_pattern_match_simple (g_strstrip (*pattern), g_test_get_path ()))
          {
            g_test_skip (*reason);
            return TRUE;
          }
    }
  return FALSE;
}

static void
run (gconstpointer data)
{
  const Test *test = data;

  keep_folder_names ();
  if (skip_if_listed ())
    return;

  paths = g_ptr_array_new_with_free_func (g_free);
  if (test->func != NULL)
    run_with_fixture (test->func);
  else if (test->bare != NULL)
    test->bare ();
  else
    test->with_data (test->data);
  g_clear_pointer (&paths, g_ptr_array_unref);

  g_assert_true (ccl_wrapper_memcheck ());
}

void
test_add (const char *path, void (*func) (Fixture *f))
{
  g_test_add_data_func (path, keep (g_memdup2 (&(Test){ .func = func }, sizeof (Test))), run);
}

void
test_add_bare (const char *path, void (*func) (void))
{
  g_test_add_data_func (path, keep (g_memdup2 (&(Test){ .bare = func }, sizeof (Test))), run);
}

void
test_add_data (const char *path, GTestDataFunc func, gconstpointer data)
{
  const Test test = { .with_data = func, .data = data };

  g_test_add_data_func (path, keep (g_memdup2 (&test, sizeof test)), run);
}

const char *
test_read_kernels (const char *name)
{
  g_autofree char *path = g_build_filename (TEST_SOURCE_DIR, name, NULL);
  g_autofree char *text = NULL;
  GError *err = NULL;

  g_file_get_contents (path, &text, NULL, &err);
  g_assert_no_error (err);
  return g_intern_string (text);
}

CCLProgram *
test_build (Fixture *f, const char *source, const char *options)
{
  CCLProgram *program = ccl_program_new_from_source (f->ctx, source, &f->err);

  ccl_program_build (program, options, &f->err);
  g_assert_no_error (f->err);
  return program;
}

const char *
test_path (const char *name)
{
  char *path = g_build_filename (g_get_user_data_dir (), name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_ptr_array_add (paths, path);
  return path;
}

const char *
test_driver_path (const char *name)
{
  return g_strdelimit ((char *) test_path (name), G_DIR_SEPARATOR_S, '/');
}

const char *
test_write (const char *name, const char *contents)
{
  const char *path = test_path (name);

  g_assert_true (
      g_file_set_contents_full (path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
  return path;
}

const char *
test_get_module (const char *name)
{
  char *path = g_build_filename (TEST_SOURCE_DIR, name, NULL);

  g_ptr_array_add (paths, path);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    return path;

  const char *copy = test_path (name);
  g_autofree guint32 *words = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, (char **) &words, &size, NULL));
  for (gsize i = 0; i < size / sizeof *words; i++)
    words[i] = GUINT32_FROM_LE (words[i]);
  g_assert_true (g_file_set_contents (copy, (char *) words, (gssize) size, NULL));
  return copy;
}

gboolean
test_has_version (Fixture *f, cl_uint version)
{
  return ccl_can_use_version (MIN (ccl_context_get_opencl_version (f->ctx, NULL),
                                   ccl_device_get_opencl_version (f->device, NULL)),
                              version);
}

gboolean
test_driver_is (Fixture *f, const char *text)
{
  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (f->device, NULL);

  return strstr (ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, NULL), text) != NULL;
}

gboolean
test_skip_unless (gboolean present, const char *feature)
{
  if (!present)
    g_test_skip_printf ("The device lacks %s", feature);
  return !present;
}

gboolean
test_skip_without_images (Fixture *f)
{
  return test_skip_unless (
      ccl_device_get_info_scalar (f->device, CL_DEVICE_IMAGE_SUPPORT, cl_bool, &f->err), "images");
}

void
test_assert_fails (const char *file, int line, GError **err, GQuark domain, int code,
                   const char *const *texts)
{
  if (!g_error_matches (*err, domain, code))
    {
      g_assertion_message_error (G_LOG_DOMAIN, file, line, G_STRFUNC, "err", *err, domain, code);
      return;
    }

  for (; *texts != NULL; texts++)
    if (strstr ((*err)->message, *texts) == NULL)
      g_assertion_message_cmpstr (G_LOG_DOMAIN, file, line, G_STRFUNC, "message contains text",
                                  (*err)->message, "contains", *texts);
  g_clear_error (err);
}
