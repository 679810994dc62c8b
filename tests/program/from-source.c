/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Programs from source: reading, building, compiling, linking, and their logs. */

#include "ccl-test-objects.h"

#define SOURCE "kernel void set (global int *x) { *x = VALUE; }\n"
#define BROKEN "kernel void set (global int *x) { *x = no_such_name; }\n"
#define BOM "\xEF\xBB\xBF"
#define TEXT(program) ccl_program_get_info_array (program, CL_PROGRAM_SOURCE, char, NULL)

static void
assert_sets (Fixture *f, CCLProgram *program, cl_int value)
{
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 0);

  ccl_program_enqueue_kernel (program, "set", f->queue, 1, NULL, &(size_t){ 1 }, NULL, NULL,
                              &f->err, buffer, NULL);
  assert_holds (f, buffer, value);
  ccl_queue_finish (f->queue, &f->err);
  ccl_queue_gc (f->queue);
}

static void
test_strings (Fixture *f)
{
  const char *parts[] = { "kernel void ", "k () {}ignored" };
  g_autoptr (CCLProgram) cut =
      ccl_program_new_from_sources (f->ctx, 2, parts, (size_t[]){ 0, 7 }, &f->err);
  g_autoptr (CCLProgram) whole = ccl_program_new_from_sources (f->ctx, 2, parts, NULL, &f->err);

  g_assert_cmpstr (TEXT (cut), ==, "kernel void k () {}");
  g_assert_cmpstr (TEXT (whole), ==, "kernel void k () {}ignored");
  g_assert_cmpint (
      ccl_program_get_build_info_scalar (cut, f->device, CL_PROGRAM_BUILD_STATUS, cl_int, &f->err),
      ==, CL_BUILD_NONE);
  g_assert_null (ccl_program_new_from_source (f->ctx, NULL, &f->err));
  assert_verdict (&f->err, CL_INVALID_VALUE);
}

static void
test_one_file (Fixture *f)
{
  const char *text = "/* caf\xE9 */\r\nkernel void k () {}";
  g_autoptr (CCLProgram) program = ccl_program_new_from_source_file (
      f->ctx, test_write ("my folder/caf\xC3\xA9.cl", text), &f->err);

  g_assert_cmpstr (TEXT (program), ==, text);
}

static void
test_several_files (Fixture *f)
{
  const char *paths[] = { test_write ("a.cl", BOM "// no end of line"),
                          test_write ("b.cl", BOM "#define VALUE 3 /* caf\xE9 */\r\n"),
                          test_write ("empty.cl", ""), test_write ("c.cl", SOURCE) };
  g_autoptr (CCLProgram) program = ccl_program_new_from_source_files (f->ctx, 4, paths, &f->err);

  g_assert_cmpstr (TEXT (program), ==,
                   "// no end of line\n#define VALUE 3 /* caf\xE9 */\r\n" SOURCE);
  g_assert_true (ccl_program_build (program, NULL, &f->err));
  assert_sets (f, program, 3);
}

static void
test_bad_files (Fixture *f)
{
  const char *paths[] = { test_write ("folder/good.cl", SOURCE), test_path ("missing.cl") };
  const char *wide = test_path ("wide.cl");

  g_assert_null (ccl_program_new_from_source_files (f->ctx, 2, paths, &f->err));
  assert_fails (&f->err, G_FILE_ERROR, G_FILE_ERROR_NOENT, "missing.cl");
  g_assert_null (ccl_program_new_from_source_file (f->ctx, test_path ("folder"), &f->err));
  assert_fails (&f->err, G_FILE_ERROR, G_FILE_ERROR_ISDIR, "folder");

  for (int skip = 0; skip <= 2; skip += 2)
    {
      g_assert_true (g_file_set_contents (wide, &"\xFF\xFEk\0;\0"[skip], 6 - skip, NULL));
      g_assert_null (ccl_program_new_from_source_file (f->ctx, wide, &f->err));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "wide.cl", "UTF-16");
    }
}

static void CL_CALLBACK
on_built (cl_program handle, void *calls)
{
  g_async_queue_push (calls, handle);
}

static void
test_options (Fixture *f)
{
  g_autoptr (GAsyncQueue) calls = g_async_queue_new ();
  g_autoptr (CCLProgram) program = ccl_program_new_from_source (f->ctx, SOURCE, &f->err);

  g_assert_true (
      ccl_program_build_full (program, 1, &f->device, "-DVALUE=1", on_built, calls, &f->err));
  assert_same (g_async_queue_pop (calls), ccl_program_unwrap (program));
  g_assert_cmpstr (ccl_program_get_build_info_array (program, f->device, CL_PROGRAM_BUILD_OPTIONS,
                                                     char, &f->err),
                   ==, "-DVALUE=1");
  assert_sets (f, program, 1);

  assert_same (ccl_program_get_device (program, 0, &f->err), f->device);
  assert_same (ccl_program_get_all_devices (program, &f->err)[0], f->device);
  g_assert_null (ccl_program_get_device (program, 1, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND, "index 1");
}

static void
test_rebuild (Fixture *f)
{
  g_autoptr (CCLProgram) program = test_build (f, SOURCE, "-DVALUE=1");

  /* This makes a kernel. Had it run, the driver might hold it for a moment after finishing. */
  ccl_program_enqueue_kernel (program, "set", f->queue, 1, NULL, &(size_t){ 1 }, NULL, NULL,
                              &f->err, NULL);
  assert_verdict (&f->err, CL_INVALID_KERNEL_ARGS);
  ccl_program_build (program, "-DVALUE=2", &f->err);
  assert_sets (f, program, 2);

  /* A kernel that was lent stays valid, whether or not the driver then refuses. */
  CCLKernel *kernel = ccl_program_get_kernel (program, "set", &f->err);

  if (ccl_program_build (program, "-DVALUE=1", &f->err))
    assert_sets (f, program, 1);
  else
    {
      assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_OPERATION, "has kernels");
      assert_same (ccl_program_get_kernel (program, "set", &f->err), kernel);
    }
  assert_count (kernel, 1);
}

static void
test_failed_build (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      ccl_program_new_from_source_file (f->ctx, test_write ("broken.cl", BROKEN), &f->err);
  const char *name = ccl_device_get_info_array (f->device, CL_DEVICE_NAME, char, &f->err);

  g_assert_false (ccl_program_build (program, NULL, &f->err));
  g_assert_true (g_regex_match_simple (
      "^[^\n]*broken.cl[^\n]*\\(OpenCL error -11: Build program failure\\)\\.\n", f->err->message,
      0, 0));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, name, "no_such_name");

  const char *log = ccl_program_get_device_build_log (program, f->device, &f->err);
  g_autofree char *joined =
      g_strdup_printf ("\n### Build log for device '%s'\n\n%s\n\n", name, log);

  g_assert_cmpstr (ccl_program_get_build_log (program, &f->err), ==, joined);

  cl_int verdict = CL_SUCCESS;

  clCreateKernel (ccl_program_unwrap (program), "set", &verdict);
  g_assert_null (ccl_kernel_new (program, "set", &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, verdict, "'set'", "not built");

  /* The older log outlives another attempt, which not every driver allows. */
  ccl_program_build (program, "-Dno_such_name=1", NULL);
  g_assert_nonnull (ccl_program_get_device_build_log (program, f->device, NULL));
  g_assert_nonnull (strstr (log, "no_such_name"));
  g_assert_true (
      g_str_has_prefix (ccl_program_get_build_log (program, &f->err), "\n### Build log"));
}

static CCLProgram *
compile (Fixture *f, const char *source)
{
  g_autoptr (CCLProgram) header =
      ccl_program_new_from_source (f->ctx, "int get (void);\n", &f->err);
  CCLProgram *program = ccl_program_new_from_source (f->ctx, source, &f->err);

  ccl_program_compile (program, 1, &f->device, "-DVALUE=get()", 1, &header,
                       (const char *[]){ "get.h" }, NULL, NULL, &f->err);
  return program;
}

static void
test_link (Fixture *f)
{
  g_autoptr (CCLProgram) caller = compile (f, "#include \"get.h\"\n" SOURCE);
  g_autoptr (CCLProgram) callee = compile (f, "int get (void) { return 5; }");

  g_assert_no_error (f->err);

  g_autoptr (CCLProgram) linked = ccl_program_link (
      f->ctx, 0, NULL, NULL, 2, (CCLProgram *[]){ caller, callee }, NULL, NULL, &f->err);

  if (f->err != NULL
      && test_skip_unless (strstr (f->err->message, "SPIR-V") == NULL, "a linker for two inputs"))
    {
      assert_verdict (&f->err, CL_LINK_PROGRAM_FAILURE);
      return;
    }
  assert_count (linked, 1);
  assert_count (caller, 1);
  assert_sets (f, linked, 5);
}

static void
test_failed_compile (Fixture *f)
{
  g_autoptr (CCLProgram) program = compile (f, BROKEN);

  /* Drivers differ on the status. */
  g_assert_nonnull (f->err);
  assert_fails (&f->err, CCL_OCL_ERROR,
                f->err->code == CL_BUILD_PROGRAM_FAILURE ? CL_BUILD_PROGRAM_FAILURE
                                                         : CL_COMPILE_PROGRAM_FAILURE,
                "no_such_name");
}

static void
test_failed_link (Fixture *f)
{
  g_autoptr (CCLProgram) a = compile (f, "int get (void) { return 5; }");
  g_autoptr (CCLProgram) b = compile (
      f, "#include \"get.h\"\nint other (void);\nkernel void k (global int *x) { *x = other (); }");
  cl_uint before =
      ccl_context_get_info_scalar (f->ctx, CL_CONTEXT_REFERENCE_COUNT, cl_uint, &f->err);
  g_autoptr (CCLProgram) linked = ccl_program_link (f->ctx, 1, &f->device, NULL, 2,
                                                    (CCLProgram *[]){ a, b }, NULL, NULL, &f->err);

  if (test_skip_unless (linked == NULL, "a linker that misses undefined functions"))
    return;
  g_assert_true (
      g_regex_match_simple ("\n(Log of device|The driver gave no log)", f->err->message, 0, 0));
  g_autofree char *message = g_strdup (f->err->message);
  g_autofree char *log = NULL;
  assert_verdict (&f->err, CL_LINK_PROGRAM_FAILURE);

  /* Some drivers give no log for a failed link. */
  g_assert_null (
      ccl_program_link_with_log (f->ctx, (CCLProgram *[]){ a, b }, 2, NULL, &log, &f->err));
  assert_verdict (&f->err, CL_LINK_PROGRAM_FAILURE);
  g_assert_cmpint (log != NULL && strstr (log, "other") != NULL, ==,
                   strstr (message, "other") != NULL);
  g_assert_cmpuint (
      ccl_context_get_info_scalar (f->ctx, CL_CONTEXT_REFERENCE_COUNT, cl_uint, &f->err), ==,
      before);
}

static void
test_built_in (Fixture *f)
{
  g_auto (GStrv) names = g_strsplit (
      ccl_device_get_info_array (f->device, CL_DEVICE_BUILT_IN_KERNELS, char, NULL), ";", -1);

  g_assert_null (
      ccl_program_new_from_built_in_kernels (f->ctx, 1, &f->device, "no_such_name", &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "no_such_name");
  if (test_skip_unless (names[0] != NULL, "built-in kernels"))
    return;

  g_autoptr (CCLProgram) program =
      ccl_program_new_from_built_in_kernels (f->ctx, 1, &f->device, names[0], &f->err);

  assert_same (ccl_program_get_device (program, 0, &f->err), f->device);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/from-source/strings", test_strings);
  test_add ("/from-source/one-file", test_one_file);
  test_add ("/from-source/several-files", test_several_files);
  test_add ("/from-source/bad-files", test_bad_files);
  test_add ("/from-source/options", test_options);
  test_add ("/from-source/rebuild", test_rebuild);
  test_add ("/from-source/failed-build", test_failed_build);
  test_add ("/from-source/link", test_link);
  test_add ("/from-source/failed-compile", test_failed_compile);
  test_add ("/from-source/failed-link", test_failed_link);
  test_add ("/from-source/built-in", test_built_in);
  return g_test_run ();
}
