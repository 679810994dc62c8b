/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Fetching, saving and reloading a driver's binaries, on all of a platform's devices. */

#include "ccl-test-objects.h"

#ifdef G_OS_UNIX
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#endif

#define SOURCE "kernel void set (global int *x) { *x = 4; }\n"

/* Takes @program, and runs it on each of its devices. */
static void
assert_runs (Fixture *f, CCLContext *ctx, CCLProgram *program)
{
  ccl_program_build (program, NULL, &f->err);
  for (cl_uint i = 0; i < ccl_program_get_num_devices (program, &f->err); i++)
    {
      g_autoptr (CCLQueue) queue =
          ccl_queue_new (ctx, ccl_program_get_device (program, i, &f->err), 0, &f->err);
      g_autoptr (CCLBuffer) buffer = ccl_buffer_new (ctx, 0, 4, NULL, &f->err);
      cl_int value = 0;

      ccl_program_enqueue_kernel (program, "set", queue, 1, NULL, &(size_t){ 1 }, NULL, NULL,
                                  &f->err, buffer, NULL);
      ccl_buffer_enqueue_read (buffer, queue, CL_TRUE, 0, 4, &value, NULL, &f->err);
      g_assert_no_error (f->err);
      g_assert_cmpint (value, ==, 4);
    }
  g_assert_no_error (f->err);
  ccl_program_destroy (program);
}

static void
assert_file (const char *path, const char *wanted, gsize wanted_size)
{
  g_autofree char *found = NULL;
  gsize size = 0;

  g_assert_true (g_file_get_contents (path, &found, &size, NULL));
  g_assert_cmpmem (found, size, wanted, wanted_size);
}

static char *
ask_driver (CCLProgram *program, gsize *size)
{
  *size = ccl_program_get_info_scalar (program, CL_PROGRAM_BINARY_SIZES, size_t, NULL);

  char *bytes = g_malloc (*size);

  g_assert_cmpint (clGetProgramInfo (ccl_program_unwrap (program), CL_PROGRAM_BINARIES,
                                     sizeof bytes, &bytes, NULL),
                   ==, CL_SUCCESS);
  return bytes;
}

static void
test_one_device (Fixture *f)
{
  g_autoptr (CCLProgram) program = test_build (f, SOURCE, NULL);
  const char *path = test_write ("my folder/caf\xC3\xA9.bin", "older");
  CCLProgramBinary *binary = ccl_program_get_binary (program, f->device, &f->err);
  cl_int status = -1;
  gsize size;
  g_autofree char *bytes = ask_driver (program, &size);

  g_assert_true (ccl_program_save_binary (program, f->device, path, &f->err));
  assert_file (path, bytes, size);
  assert_runs (f, f->ctx,
               ccl_program_new_from_binary_file (f->ctx, f->device, path, &status, &f->err));
  g_assert_cmpint (status, ==, CL_SUCCESS);
  assert_runs (f, f->ctx, ccl_program_new_from_binary (f->ctx, f->device, binary, NULL, &f->err));

  g_assert_null (ccl_program_new_from_binary_file (f->ctx, f->device, test_path ("missing.bin"),
                                                   NULL, &f->err));
  assert_fails (&f->err, G_FILE_ERROR, G_FILE_ERROR_NOENT, "missing.bin");
}

static void
test_all_devices (Fixture *f)
{
  g_autoptr (CCLContext) ctx = ccl_context_new_any (&f->err);
  g_autoptr (CCLProgram) program = ccl_program_new_from_source (ctx, SOURCE, &f->err);
  cl_uint count = ccl_program_get_num_devices (program, &f->err);
  CCLDevice *const *devices = ccl_program_get_all_devices (program, &f->err);
  g_autofree CCLProgramBinary **binaries = g_new0 (CCLProgramBinary *, count);
  g_autoptr (GRegex) odd = g_regex_new ("[^A-Za-z0-9_.]", G_REGEX_RAW, 0, NULL);
  g_auto (GStrv) paths = NULL;
  const char *prefix = test_path ("out/k-");

  ccl_program_build (program, NULL, &f->err);
  for (cl_uint i = 0; i < count; i++)
    binaries[i] = ccl_program_get_binary (program, devices[i], &f->err);
  ccl_program_save_all_binaries (program, prefix, ".bin", &paths, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpuint (g_strv_length (paths), ==, count);
  for (cl_uint i = 0; i < count; i++)
    {
      g_autofree char *name = g_regex_replace_literal (
          odd, ccl_device_get_info_array (devices[i], CL_DEVICE_NAME, char, NULL), -1, 0, "_", 0,
          NULL);
      g_autofree char *path = g_strdup_printf ("%s%s_%02u.bin", prefix, name, i);

      g_assert_cmpstr (paths[i], ==, path);
    }
  g_assert_true (ccl_program_save_all_binaries (program, prefix, "", NULL, &f->err));

  assert_runs (f, ctx,
               ccl_program_new_from_binaries (ctx, count, devices, binaries, NULL, &f->err));
  assert_runs (f, ctx,
               ccl_program_new_from_binary_files (ctx, count, devices, (const char **) paths, NULL,
                                                  &f->err));
}

static void
test_other_device (Fixture *f)
{
  g_autoptr (CCLContext) ctx = ccl_context_new_any (&f->err);

  if (test_skip_unless (ccl_context_get_num_devices (ctx, &f->err) > 1, "a sibling"))
    return;

  CCLDevice *other = ccl_context_get_device (ctx, 1, &f->err);
  g_autoptr (CCLProgram) program = test_build (f, SOURCE, NULL);

  g_assert_null (ccl_program_get_binary (program, other, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "device");
}

static void
test_answer_per_device (Fixture *f)
{
  g_autoptr (CCLContext) ctx = ccl_context_new_any (&f->err);

  if (test_skip_unless (ccl_context_get_num_devices (ctx, &f->err) > 1, "a sibling"))
    return;

  g_autoptr (CCLProgram) program = ccl_program_new_from_source (ctx, SOURCE, &f->err);
  cl_build_status *status[2];

  /* The second device is first asked after the build, so nothing older is cached for it. */
  for (cl_uint i = 0; i < 2; i++)
    {
      status[i] = ccl_wrapper_get_info_value (CCL_WRAPPER (program),
                                              CCL_WRAPPER (ccl_context_get_device (ctx, i, NULL)),
                                              CL_PROGRAM_BUILD_STATUS, sizeof (cl_build_status),
                                              CCL_INFO_PROGRAM_BUILD, CL_TRUE, &f->err);
      ccl_program_build (program, NULL, &f->err);
    }
  g_assert_cmpint (*status[0], ==, CL_BUILD_NONE);
  g_assert_cmpint (*status[1], ==, CL_BUILD_SUCCESS);
}

static void CL_CALLBACK
count_build (cl_program handle G_GNUC_UNUSED, void *count)
{
  g_atomic_int_inc ((int *) count);
}

/* PoCL 3.1 aborts if it is asked to. */
static void
test_build_twice (Fixture *f)
{
  g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (1, &f->device, &f->err);
  g_autoptr (CCLProgram) original = ccl_program_new_from_source (ctx, SOURCE, &f->err);
  int n_builds = 0;

  ccl_program_build (original, NULL, &f->err);

  CCLProgramBinary *binary = ccl_program_get_binary (original, f->device, &f->err);
  CCLProgram *program = ccl_program_new_from_binary (ctx, f->device, binary, NULL, &f->err);

  ccl_program_build (program, NULL, &f->err);
  ccl_program_build_full (program, 0, NULL, NULL, count_build, &n_builds, &f->err);
  g_assert_no_error (f->err);
  while (g_atomic_int_get (&n_builds) == 0)
    g_usleep (1000);
  assert_runs (f, ctx, program);
  g_assert_cmpint (n_builds, ==, 1);
}

static void
test_not_built (Fixture *f)
{
  g_autoptr (CCLProgram) program = ccl_program_new_from_source (f->ctx, SOURCE, &f->err);
  const char *path = test_write ("k.bin", "older");

  /* Some drivers refuse the query, and others give an empty binary. */
  g_assert_false (ccl_program_save_binary (program, f->device, path, &f->err));
  g_assert_true (f->err->domain == CCL_OCL_ERROR
                 || g_error_matches (f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA));
  g_clear_error (&f->err);
  assert_file (path, "older", 5);

  ccl_program_build (program, NULL, &f->err);
  assert_runs (f, f->ctx,
               ccl_program_new_from_binary (f->ctx, f->device,
                                            ccl_program_get_binary (program, f->device, &f->err),
                                            NULL, &f->err));
}

static void
test_no_folder (Fixture *f)
{
  g_autoptr (CCLProgram) program = test_build (f, SOURCE, NULL);
  g_autofree char *path = g_build_filename (test_path ("missing"), "k.bin", NULL);
  g_autofree char *quoted = g_strdup_printf ("'%s'", path);
  char **paths = &path;

  g_assert_false (ccl_program_save_binary (program, f->device, path, &f->err));
  assert_fails (&f->err, G_FILE_ERROR, G_FILE_ERROR_NOENT, quoted);
  g_assert_false (ccl_program_save_all_binaries (program, path, "", &paths, &f->err));
  assert_fails (&f->err, G_FILE_ERROR, G_FILE_ERROR_NOENT, path);
  g_assert_null (paths);
}

#ifdef G_OS_UNIX

static void
test_links (Fixture *f)
{
  g_autoptr (CCLProgram) program = test_build (f, SOURCE, NULL);
  const char *target = test_path ("real/k.bin"), *alias = test_path ("k.bin"),
             *loop = test_path ("loop");
  GStatBuf status;
  gsize size;
  g_autofree char *bytes = ask_driver (program, &size);

  g_assert_no_errno (symlink ("real/k.bin", alias));
  g_assert_true (ccl_program_save_binary (program, f->device, alias, &f->err));
  assert_file (target, bytes, size);

  /* Whoever has the older file open still sees it whole, and the mode is kept. */
  test_write ("real/k.bin", "older");
  g_assert_no_errno (link (target, test_path ("held")));
  g_assert_no_errno (g_chmod (target, 0660));

  mode_t mask = umask (022);

  g_assert_true (ccl_program_save_binary (program, f->device, alias, &f->err));
  umask (mask);
  g_assert_true (g_file_test (alias, G_FILE_TEST_IS_SYMLINK));
  assert_file (target, bytes, size);
  assert_file (test_path ("held"), "older", 5);
  g_assert_no_errno (g_stat (target, &status));
  g_assert_cmphex (status.st_mode & 0777, ==, 0660);

  g_assert_no_errno (symlink ("loop", loop));
  g_assert_false (ccl_program_save_binary (program, f->device, loop, &f->err));
  assert_fails (&f->err, G_FILE_ERROR, G_FILE_ERROR_LOOP, "loop");
}

static gpointer
read_pipe (gpointer path)
{
  char *data = NULL;
  gsize size = 0;

  g_assert_true (g_file_get_contents (path, &data, &size, NULL));
  return g_bytes_new_take (data, size);
}

static void
test_pipe (Fixture *f)
{
  g_autoptr (CCLProgram) program = test_build (f, SOURCE, NULL);
  const char *path = test_path ("pipe");
  gsize size;
  g_autofree char *bytes = ask_driver (program, &size);

  g_assert_no_errno (mkfifo (path, 0600));

  GThread *reader = g_thread_new ("reader", read_pipe, (gpointer) path);

  g_assert_true (ccl_program_save_binary (program, f->device, path, &f->err));
  g_assert_false (g_file_test (path, G_FILE_TEST_IS_REGULAR));

  g_autoptr (GBytes) received = g_thread_join (reader);

  g_assert_cmpmem (g_bytes_get_data (received, NULL), g_bytes_get_size (received), bytes, size);
}

static void
test_write_fails (Fixture *f)
{
  g_autoptr (CCLProgram) program = test_build (f, SOURCE, NULL);
  const char *path = test_write ("out/k.bin", "older");
  struct rlimit limit;

  /* The driver may write files of its own for the first request. */
  ccl_program_get_binary (program, f->device, &f->err);
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &limit));
  signal (SIGXFSZ, SIG_IGN);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 16, limit.rlim_max }));

  cl_bool saved = ccl_program_save_binary (program, f->device, path, &f->err);

  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &limit));
  g_assert_false (saved);
  assert_fails (&f->err, G_FILE_ERROR, G_FILE_ERROR_FAILED, "k.bin'");
  assert_file (path, "older", 5);

  g_autoptr (GDir) folder = g_dir_open (test_path ("out"), 0, NULL);

  g_assert_cmpstr (g_dir_read_name (folder), ==, "k.bin");
  g_assert_null (g_dir_read_name (folder));
}

#endif

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/save/one-device", test_one_device);
  test_add ("/save/all-devices", test_all_devices);
  test_add ("/save/other-device", test_other_device);
  test_add ("/save/answer-per-device", test_answer_per_device);
  test_add ("/save/build-twice", test_build_twice);
  test_add ("/save/not-built", test_not_built);
  test_add ("/save/no-folder", test_no_folder);
#ifdef G_OS_UNIX
  test_add ("/save/links", test_links);
  test_add ("/save/pipe", test_pipe);
  test_add ("/save/write-fails", test_write_fails);
#endif
  return g_test_run ();
}
