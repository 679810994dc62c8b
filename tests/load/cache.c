/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The disk cache, which CCL_CACHE=1 turns on for every driver. */

#include <glib/gstdio.h>
#include <string.h>

#include "core/ccl-cache-private.h"
#include "ccl-test-run.h"

#define HIT CCL_ORIGIN_BINARY
#define MISS CCL_ORIGIN_SOURCE
#define KEY "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcde"

static const char *
start (void)
{
  g_setenv ("CCL_CACHE", "1", TRUE);
  g_setenv ("CCL_CACHE_DIR", test_path ("my cäche"), TRUE);
  return test_path ("my cäche");
}

static GPtrArray *
list (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  return paths;
}

static guint
count (const char *folder)
{
  g_autoptr (GPtrArray) paths = list (folder);
  return paths->len;
}

static void
set_age (const char *path, guint64 seconds)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);

  g_assert_true (g_file_set_attribute_uint64 (file, G_FILE_ATTRIBUTE_TIME_MODIFIED,
                                              g_get_real_time () / G_USEC_PER_SEC - seconds, 0,
                                              NULL, NULL));
}

/* The driver would keep the binary as it is, and report success. */
static void
test_rebuild (Fixture *f)
{
  start ();

  const char *path = test_write ("k.cl", TEST_KERNEL ("D"));
  assert_loads (f, path, "-DD=1", MISS, 1);

  g_autoptr (CCLProgram) hit = ccl_program_load (f->ctx, path, "-DD=1", &f->err);
  g_assert_true (ccl_program_save_bundle (hit, test_path ("k.cclb"), &f->err));
  g_assert_false (ccl_program_build (hit, "-DD=2", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "'-DD=2'", "Load it again");
  g_assert_false (ccl_program_build (hit, NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "'-DD=1'");
  g_assert_cmpint (test_run (f, hit), ==, 1);

  g_autoptr (CCLProgram) bundled = ccl_program_load (f->ctx, test_path ("k.cclb"), NULL, &f->err);
  g_assert_false (ccl_program_build (bundled, "-DD=2", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "'-DD=2'");

  g_assert_true (ccl_program_build (bundled, NULL, &f->err));
  g_assert_cmpstr (ccl_program_get_options (bundled, f->device, &f->err), ==, "-DD=1");
  g_assert_cmpint (test_run (f, bundled), ==, 1);
}

static void
test_key (Fixture *f)
{
  const char *folder = start ();
  const char *path = test_write ("k.cl", "#include \"a.h\" // why\n" TEST_KERNEL ("A + D"));

  test_write ("a.h", "#include <sub/b.h> /* nested */\n");
  test_write ("sub/b.h", "#define A 10\n");
  assert_loads (f, path, "-DD=1", MISS, 11);
  assert_loads (f, path, "-DD=1", HIT, 11);
  assert_loads (f, path, "-DD=2", MISS, 12);

  test_write ("sub/b.h", "#define A 20\n");
  assert_loads (f, path, "-DD=1", MISS, 21);

  g_assert_null (ccl_program_load (f->ctx, path, "-DD=oops", NULL));
  g_assert_cmpuint (count (folder), ==, 3);

  /* What a macro includes is not known. */
  test_write ("a.h", "#define B \"sub/b.h\"\n#include B\n");
  assert_loads (f, path, "-DD=1", MISS, 21);
  g_assert_cmpuint (count (folder), ==, 3);
}

static void
test_warnings (Fixture *f)
{
  if (test_skip_unless (!test_driver_is (f, "rusticl"), "a log for a build that succeeds"))
    return;

  /* PoCL's own cache ignores the #warning, and would give the log of any earlier build of this
   * kernel. So the kernel is new each time. */
  g_autofree char *header =
      g_strdup_printf ("#pragma once\n#define SALT %uu\n#warning here too\n", g_random_int ());
  const char *path =
      test_write ("k.cl", "#include \"a.h\"\n#warning look\n" TEST_KERNEL ("n + SALT"));
  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);

  start ();
  test_write ("a.h", header);
  ccl_loader_add_file (loader, path);
  g_autoptr (CCLProgram) built = ccl_loader_load (loader, &f->err);
  g_autofree char *first = ccl_loader_dup_log (loader);
  g_autoptr (CCLProgram) found = ccl_loader_load (loader, &f->err);
  g_autofree char *second = ccl_loader_dup_log (loader);

  g_assert_cmpint (ccl_program_get_origin (found), ==, HIT);
  g_assert_nonnull (strstr (first, "k.cl:2:2: warning: "));
  g_assert_nonnull (strstr (first, "a.h:3:2: warning: "));
  g_assert_cmpstr (first, ==, second);
}

static void
test_damaged_entry (Fixture *f)
{
  const char *folder = start ();
  const char *path = test_write ("k.cl", TEST_KERNEL ("n"));

  assert_loads (f, path, NULL, MISS, 1);

  g_autoptr (GPtrArray) entries = list (folder);
  g_autoptr (GBytes) whole = test_read (entries->pdata[0]);

#ifdef G_OS_UNIX
  GStatBuf status;
  g_stat (folder, &status);
  g_assert_cmpint (status.st_mode & 0777, ==, 0700);
  g_stat (entries->pdata[0], &status);
  g_assert_cmpint (status.st_mode & 0777, ==, 0600);

  g_chmod (folder, 0777);
  assert_loads (f, path, NULL, MISS, 1);
  g_chmod (folder, 0700);
#endif

  g_file_set_contents (entries->pdata[0], g_bytes_get_data (whole, NULL),
                       (gssize) g_bytes_get_size (whole) / 2, NULL);
  assert_loads (f, path, NULL, MISS, 1);
  assert_loads (f, path, NULL, HIT, 1);
}

static void
test_off (Fixture *f)
{
  const char *folder = start ();
  const char *path = test_write ("k.cl", TEST_KERNEL ("n"));

  g_setenv ("CCL_CACHE", "0", TRUE);
  assert_loads (f, path, NULL, MISS, 1);
  g_assert_false (g_file_test (folder, G_FILE_TEST_EXISTS));

  /* Left alone, it serves only drivers that have no quick cache of their own. Oclgrind needs
   * the source, to quote it. */
  g_unsetenv ("CCL_CACHE");
  assert_loads (f, path, NULL, MISS, 1);
  g_assert_cmpuint (count (folder), ==,
                    test_driver_is (f, "Portable") || test_driver_is (f, "Oclgrind") ? 0 : 1);

  /* No user can make a folder inside a file. */
  g_autofree char *impossible = g_build_filename (path, "cache", NULL);
  g_setenv ("CCL_CACHE", "1", TRUE);
  g_setenv ("CCL_CACHE_DIR", impossible, TRUE);
  assert_loads (f, path, NULL, MISS, 1);
  assert_loads (f, path, NULL, MISS, 1);
}

static void
test_folder (void)
{
  g_autofree char *expected = g_build_filename (g_get_user_cache_dir (), "coracle", NULL);

  g_unsetenv ("CCL_CACHE");
  g_unsetenv ("CCL_CACHE_DIR");
  g_autofree char *usual = ccl_cache_dup_folder ();
  g_assert_cmpstr (usual, ==, expected);

#ifdef G_OS_UNIX
  g_unsetenv ("HOME");
  g_unsetenv ("XDG_CACHE_HOME");
  g_assert_null (ccl_cache_dup_folder ());
#endif
}

/* Writes the entry whose key starts with @digit, with @ending after its name. */
static const char *
write_entry (char digit, const char *ending, guint64 age)
{
  g_autofree char *hash = g_strdup_printf ("%c" KEY, digit);
  g_autofree char *name = ccl_cache_name_program (hash);
  g_autofree char *relative = g_strconcat ("my cäche/", name, ending, NULL);
  const char *path = test_write (relative, "12345");

  set_age (path, age);
  return path;
}

static void
test_trim (void)
{
  const char *folder = start ();
  g_autofree char *used = g_path_get_basename (write_entry ('0', "", 3000));
  const char *old = write_entry ('1', "", 2000);
  const char *abandoned = write_entry ('2', ".AB12CD", 9000);
  const char *tuning = test_write ("my cäche/" KEY "0.tuning", "coracle-tuning 1\n");

  write_entry ('3', "", 1000);
  set_age (tuning, 4000);
  g_bytes_unref (ccl_cache_read (used));

  ccl_cache_trim (folder, 10);
  g_assert_cmpuint (count (folder), ==, 2);
  g_assert_false (g_file_test (old, G_FILE_TEST_EXISTS));
  g_assert_false (g_file_test (abandoned, G_FILE_TEST_EXISTS));
  g_assert_false (g_file_test (tuning, G_FILE_TEST_EXISTS));
}

static void
test_foreign_files (void)
{
  static const char *const names[] = { "notes.txt",         KEY "0.tar.gz", KEY "0.cclb",
                                       KEY "0.cclb.AB12CD", KEY "0.tuning", KEY "0.bin" };
  const char *folder = start ();

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *name = g_strconcat ("my cäche/", names[i], NULL);

      set_age (test_write (name, "the user's"), 9000);
    }
  write_entry ('0', ".backup", 9000);

  ccl_cache_trim (folder, 0);
  g_assert_cmpuint (count (folder), ==, G_N_ELEMENTS (names) + 1);
}

/* Each of these could build differently the next time, with no change that the key would show. */
static void
test_never_cached (Fixture *f)
{
  static const char *const sources[] = {
    "#if 0\n#include \"absent.h\"\n#endif\n" TEST_KERNEL ("n"),
    "#if __has_include (<absent.h>)\n#endif\n" TEST_KERNEL ("n"),
    "#define BUILT __TIME__\n" TEST_KERNEL ("n"),
  };
  const char *folder = start ();

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    assert_loads (f, test_write ("k.cl", sources[i]), NULL, MISS, 1);
  g_assert_cmpuint (count (folder), ==, 0);
}

static void
test_hidden_include (Fixture *f)
{
  const char *path =
      test_write ("k.cl", "#warning see a/*.h\n#include \"a.h\"\n/* */\n" TEST_KERNEL ("A"));

  start ();
  test_write ("a.h", "#define A __LINE__ + L\nenum { L = __LINE__ };\n");
  assert_loads (f, path, NULL, MISS, 6);
  test_write ("a.h", "#define A __LINE__ + L\n\nenum { L = __LINE__ };\n");
  assert_loads (f, path, NULL, MISS, 7);
  assert_loads (f, path, NULL, HIT, 7);
}

static void
test_driver_settings (Fixture *f)
{
  if (test_skip_unless (test_driver_is (f, "Oclgrind"),
                        "options from the environment at each build"))
    return;

  const char *path = test_write ("k.cl", TEST_KERNEL ("N"));
  g_autofree char *forced = g_strconcat ("-include ", test_write ("n.h", "#define N 3\n"), NULL);

  start ();
  g_setenv ("OCLGRIND_BUILD_OPTIONS", "-DN=1", TRUE);
  assert_loads (f, path, NULL, MISS, 1);
  assert_loads (f, path, NULL, HIT, 1);
  g_setenv ("OCLGRIND_BUILD_OPTIONS", "-DN=2", TRUE);
  assert_loads (f, path, NULL, MISS, 2);

  g_setenv ("OCLGRIND_BUILD_OPTIONS", forced, TRUE);
  assert_loads (f, path, NULL, MISS, 3);
  test_write ("n.h", "#define N 4\n");
  assert_loads (f, path, NULL, MISS, 4);
  g_unsetenv ("OCLGRIND_BUILD_OPTIONS");
}

enum
{
  ENTRY_SIZE = 1 << 18
};

/* Another process, which writes one entry over and over. */
static int
write_until_killed (char filler)
{
  g_autoptr (GBytes) bytes = g_bytes_new_take (g_strnfill (ENTRY_SIZE, filler), ENTRY_SIZE);

  for (int i = 0; i < 10000; i++)
    ccl_cache_write (KEY "0.cclb", bytes);
  return 0;
}

static const char *self_path;

static void
test_processes (void)
{
  g_autoptr (GPtrArray) writers = g_ptr_array_new_with_free_func (g_object_unref);

  start ();
  for (const char *filler = "abc"; *filler != '\0'; filler++)
    g_ptr_array_add (writers, g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, self_path, "--write",
                                                filler, NULL));

  for (int n_read = 0; n_read < 200;)
    {
      g_autoptr (GBytes) bytes = ccl_cache_read (KEY "0.cclb");
      const char *text = bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL;

      if (text == NULL)
        {
          g_usleep (1000);
          continue;
        }
      g_assert_cmpuint (strspn (text, (char[]){ text[0], '\0' }), ==, ENTRY_SIZE);
      if (++n_read % 60 == 0)
        g_subprocess_force_exit (writers->pdata[n_read / 60 - 1]);
    }
  for (guint i = 0; i < writers->len; i++)
    g_subprocess_wait (writers->pdata[i], NULL, NULL);

  g_autoptr (GBytes) mine = g_bytes_new_static ("mine", 4);
  ccl_cache_write (KEY "0.cclb", mine);
  g_autoptr (GBytes) read = ccl_cache_read (KEY "0.cclb");
  g_assert_true (g_bytes_equal (read, mine));
}

int
main (int argc, char **argv)
{
  if (argc == 3 && strcmp (argv[1], "--write") == 0)
    return write_until_killed (argv[2][0]);

  self_path = argv[0];
  test_init (&argc, &argv);
  test_add ("/cache/key", test_key);
  test_add ("/cache/rebuild", test_rebuild);
  test_add ("/cache/warnings", test_warnings);
  test_add ("/cache/damaged-entry", test_damaged_entry);
  test_add ("/cache/never-cached", test_never_cached);
  test_add ("/cache/hidden-include", test_hidden_include);
  test_add ("/cache/driver-settings", test_driver_settings);
  test_add_bare ("/cache/foreign-files", test_foreign_files);
  test_add ("/cache/off", test_off);
  test_add_bare ("/cache/trim", test_trim);
  test_add_bare ("/cache/processes", test_processes);
  test_add_bare ("/cache/folder", test_folder);
  return g_test_run ();
}
