/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Kernels and program-scope variables as symbols. */

#include <string.h>

#include "ccl-test-run.h"

static gboolean
has_globals (Fixture *f)
{
  return ccl_device_get_info_scalar (f->device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size_t, NULL)
             > 0
         || test_driver_is (f, "NVIDIA");
}

static CCLProgram *
load (Fixture *f, const char *path, const char *const *variables)
{
  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);

  ccl_loader_add_file (loader, path);
  for (; *variables != NULL; variables++)
    ccl_loader_add_variable (loader, *variables);
  return ccl_loader_load (loader, &f->err);
}

static CCLSymbol *
variable (Fixture *f, CCLProgram *program, const char *name)
{
  return ccl_program_get_symbol (program, name, CCL_SYMBOL_GLOBAL_VARIABLE, &f->err);
}

/* Stops after "b". */
static gboolean
collect (CCLSymbol *symbol, gpointer names)
{
  g_string_append_printf (names, "%s ", ccl_symbol_get_name (symbol));
  return strcmp (ccl_symbol_get_name (symbol), "b") != 0;
}

static void
assert_lists (Fixture *f, CCLProgram *program, CCLSymbolKind kind, const char *expected)
{
  g_autoptr (GString) names = g_string_new (NULL);

  g_assert_true (ccl_program_foreach_symbol (program, kind, collect, names, &f->err));
  g_assert_cmpstr (names->str, ==, expected);
}

static void
test_kernels (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      load (f, test_write ("k.cl", test_read_kernels ("symbol/kernels/constants.cl")),
            (const char *[]){ "table", NULL });
  g_autoptr (CCLSymbol) k =
      g_object_ref (ccl_program_get_symbol (program, "k", CCL_SYMBOL_KERNEL, &f->err));
  g_auto (GStrv) names = ccl_program_list_kernel_names (program, &f->err);
  int x;

  g_assert_cmpstrv (names, ((const char *[]){ "a", "b", "k", NULL }));
  g_assert_cmpint (ccl_symbol_get_kind (k), ==, CCL_SYMBOL_KERNEL);
  g_assert_true (ccl_program_get_symbol (program, "k", CCL_SYMBOL_KERNEL, &f->err) == k);
  assert_lists (f, program, CCL_SYMBOL_KERNEL, "a b ");

  g_assert_null (ccl_program_get_symbol (program, "table", CCL_SYMBOL_KERNEL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_SYMBOL_NOT_FOUND, "'table'", "a, b, k");
  g_assert_null (variable (f, program, "k"));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_SYMBOL_NOT_FOUND, "'k'", "table");

  g_assert_cmpuint (ccl_symbol_get_size (k, NULL, &f->err), ==, 0);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "is a kernel");
  g_assert_false (ccl_symbol_read (k, f->queue, 0, &x, sizeof x, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "is a kernel");

  g_clear_object (&program);
  g_assert_cmpuint (ccl_symbol_get_address (k, NULL, &f->err), ==, 0);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "gone");
}

static void
test_constant (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      load (f, test_write ("k.cl", test_read_kernels ("symbol/kernels/constants.cl")),
            (const char *[]){ "table", NULL });
  CCLSymbol *table = variable (f, program, "table");
  int values[2] = { 0 };

  g_assert_cmpuint (ccl_symbol_get_size (table, f->device, &f->err), ==, 12);
  g_assert_cmpint (ccl_symbol_get_kind (table), ==, CCL_SYMBOL_GLOBAL_VARIABLE);
  ccl_symbol_read (table, f->queue, 4, values, sizeof values, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpmem (values, sizeof values, ((int[]){ 5, 6 }), sizeof values);
  assert_lists (f, program, CCL_SYMBOL_GLOBAL_VARIABLE, "table ");

  guint64 address = ccl_symbol_get_address (table, NULL, &f->err);
  if (test_driver_is (f, "Portable") || test_driver_is (f, "rusticl"))
    assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "'table'");
  else
    g_assert_cmpuint (ccl_symbol_get_address (table, f->device, &f->err), ==, address);

  g_autoptr (CCLProgram) not_named = load (f, test_path ("k.cl"), (const char *[]){ NULL });
  g_assert_cmpuint (ccl_symbol_get_size (variable (f, not_named, "table"), NULL, &f->err), ==, 12);

  g_assert_false (ccl_symbol_read (table, f->queue, 5, values, sizeof values, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "8 bytes at offset 5", "has 12");
  g_assert_false (ccl_symbol_read (table, f->queue, SIZE_MAX, values, 2, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "'table'");
  g_assert_false (ccl_symbol_write (table, f->queue, 0, values, sizeof values, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_OPERATION, "constant");

  g_assert_null (load (f, test_path ("k.cl"), (const char *[]){ "typo", NULL }));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "<accessor of typo>");
}

static void
check_counter (Fixture *f, CCLProgram *program, int more)
{
  CCLSymbol *counter = variable (f, program, "counter");
  int value = 0;

  g_assert_cmpuint (ccl_symbol_get_size (counter, NULL, &f->err), ==, sizeof value);
  ccl_symbol_read (counter, f->queue, 0, &value, sizeof value, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpint (value, ==, 7);

  ccl_symbol_write (counter, f->queue, 0, &(int){ 1000 }, sizeof value, &f->err);
  g_assert_cmpint (test_run (f, program), ==, 1000 + more);
}

static void
test_global (Fixture *f)
{
  if (test_skip_unless (has_globals (f), "global variables"))
    return;

  g_autoptr (CCLProgram) program =
      load (f, test_write ("k.cl", test_read_kernels ("symbol/kernels/globals.cl")),
            (const char *[]){ "counter", "bytes", NULL });
  g_autoptr (CCLBuffer) out = ccl_buffer_new (f->ctx, 0, sizeof (cl_ulong), NULL, &f->err);
  guint8 bytes[999] = { [998] = 50 };
  cl_ulong address;

  /* Saving must not cost the program its initial values. */
  ccl_program_save_bundle (program, test_path ("k.cclb"), &f->err);
  assert_lists (f, program, CCL_SYMBOL_GLOBAL_VARIABLE, "bytes counter ");
  check_counter (f, program, 0);

  ccl_symbol_write (variable (f, program, "bytes"), f->queue, 1, bytes, sizeof bytes, &f->err);
  g_assert_cmpint (test_run (f, program), ==, 1001 + 50);

  ccl_launch (ccl_program_get_kernel (program, "where", &f->err), f->queue, CCL_RANGE (1), &f->err,
              out);
  ccl_buffer_read (out, f->queue, &address, sizeof address, &f->err);
  g_assert_cmpuint (ccl_symbol_get_address (variable (f, program, "counter"), NULL, &f->err), ==,
                    address);

  g_autoptr (CCLProgram) reloaded = ccl_program_load (f->ctx, test_path ("k.cclb"), NULL, &f->err);
  g_assert_cmpint (ccl_program_get_origin (reloaded), ==, CCL_ORIGIN_BINARY);
  check_counter (f, reloaded, 0);

  g_autoptr (CCLProgram) rebuilt = ccl_program_load (f->ctx, test_path ("k.cclb"), "-w", &f->err);
  check_counter (f, rebuilt, 0);
}

static void
test_built_again (Fixture *f)
{
  const char *path =
      test_write ("k.cl", "#ifndef N\n#define N 3\n#endif\n"
                          "constant int table[N] = { 4, 5 };\n" TEST_KERNEL ("table[n]"));
  g_autoptr (CCLProgram) program = load (f, path, (const char *[]){ "table", NULL });
  CCLSymbol *before = variable (f, program, "table");

  g_assert_cmpuint (ccl_symbol_get_size (before, NULL, &f->err), ==, 12);
  if (ccl_program_build (program, "-DN=5", &f->err))
    {
      g_assert_cmpuint (ccl_symbol_get_size (variable (f, program, "table"), NULL, &f->err), ==,
                        20);
      g_assert_cmpuint (ccl_symbol_get_size (before, NULL, &f->err), ==, 20);
    }
  else
    assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_OPERATION, "Cannot build");
}

static void
test_not_named (Fixture *f)
{
  if (test_skip_unless (has_globals (f), "global variables"))
    return;

  const char *options = test_driver_is (f, "Portable") ? NULL : "-cl-std=CL2.0";
  g_autoptr (CCLProgram) program =
      test_build (f, test_read_kernels ("symbol/kernels/globals.cl"), options);

  /* PoCL's binaries do not keep the names. */
  CCLSymbol *counter = variable (f, program, "counter");
  if (test_driver_is (f, "Portable"))
    assert_fails (&f->err, CCL_ERROR, CCL_ERROR_SYMBOL_NOT_FOUND, "ccl_loader_add_variable");
  else if (test_driver_is (f, "Intel"))
    {
      g_assert_cmpuint (ccl_symbol_get_address (counter, NULL, &f->err), !=, 0);
      check_counter (f, program, 0);
      return;
    }
  else
    {
      g_assert_false (ccl_symbol_write (counter, f->queue, 0, &(int){ 1 }, sizeof (int), &f->err));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "ccl_loader_add_variable");
    }

  g_autoptr (CCLBuffer) out = ccl_buffer_new (f->ctx, 0, sizeof (int), NULL, &f->err);
  int result;
  ccl_launch (ccl_program_get_kernel (program, "k", &f->err), f->queue, CCL_RANGE (1), &f->err, out,
              CCL_VALUE (1U));
  ccl_buffer_read (out, f->queue, &result, sizeof result, &f->err);
  g_assert_cmpint (result, ==, 7);
}

static void
test_unsupported (Fixture *f)
{
  if (test_skip_unless (!has_globals (f) && test_driver_is (f, "Portable"),
                        "the defect of giving each kernel its own copy"))
    return;

  g_autoptr (CCLProgram) program =
      load (f, test_write ("k.cl", test_read_kernels ("symbol/kernels/globals.cl")),
            (const char *[]){ "counter", NULL });

  g_assert_false (ccl_symbol_write (variable (f, program, "counter"), f->queue, 0, &(int){ 1 },
                                    sizeof (int), &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "'counter'", "copy");
}

static void
test_il (Fixture *f)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "program", "data", "module.spv", NULL);

  if (!test_accepts_file (f, path))
    {
      g_assert_null (load (f, path, (const char *[]){ "counter", NULL }));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "module.spv");
      g_test_skip ("The device lacks SPIR-V with global variables");
      return;
    }

  g_autoptr (CCLProgram) program = load (f, path, (const char *[]){ "counter", NULL });
  ccl_program_save_bundle (program, test_path ("k.cclb"), &f->err);
  assert_lists (f, program, CCL_SYMBOL_GLOBAL_VARIABLE, "counter ");
  check_counter (f, program, 101);

  g_autoptr (CCLProgram) reloaded =
      load (f, test_path ("k.cclb"), (const char *[]){ "counter", NULL });
  check_counter (f, reloaded, 101);

  g_assert_null (load (f, path, (const char *[]){ "typo", NULL }));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_SYMBOL_NOT_FOUND, "'typo'");
}

static void
test_il_constant (Fixture *f)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "program", "data", "constant.spv", NULL);
  int value = 0;

  if (test_skip_unless (test_accepts_file (f, path), "SPIR-V"))
    return;

  g_autoptr (CCLProgram) program = load (f, path, (const char *[]){ "counter", NULL });

  /* Its linker wants one version of SPIR-V, and one type for the variable. */
  if (program == NULL && test_driver_is (f, "rusticl"))
    {
      assert_fails (&f->err, CCL_OCL_ERROR, CL_LINK_PROGRAM_FAILURE, "were named");
      return;
    }

  g_assert_no_error (f->err);
  ccl_symbol_read (variable (f, program, "counter"), f->queue, 0, &value, sizeof value, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpint (value, ==, 7);
  g_assert_cmpint (test_run (f, program), ==, 108);
}

/* Only some drivers tell the size of an array whose length is a specialisation constant. */
static void
test_il_length (Fixture *f)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "program", "data", "length.spv", NULL);
  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);

  ccl_loader_add_file (loader, path);
  ccl_loader_add_variable (loader, "table");
  ccl_loader_set_constant (loader, 1, &(cl_uint){ 6 }, sizeof (cl_uint));

  g_autoptr (CCLProgram) program = ccl_loader_load (loader, &f->err);
  if (g_error_matches (f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL)
      || (program == NULL && test_driver_is (f, "rusticl")))
    {
      g_clear_error (&f->err);
      g_test_skip ("The device cannot reach the variables of SPIR-V");
      return;
    }

  g_autoptr (GBytes) bytes =
      ccl_symbol_read_bytes (variable (f, program, "table"), f->queue, &f->err);
  if (bytes != NULL)
    g_assert_cmpuint (g_bytes_get_size (bytes), ==, 6 * sizeof (cl_uint));
  else
    assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "'table'", "its size");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/symbols/kernels", test_kernels);
  test_add ("/symbols/constant", test_constant);
  test_add ("/symbols/global", test_global);
  test_add ("/symbols/built-again", test_built_again);
  test_add ("/symbols/not-named", test_not_named);
  test_add ("/symbols/unsupported", test_unsupported);
  test_add ("/symbols/il", test_il);
  test_add ("/symbols/il-constant", test_il_constant);
  test_add ("/symbols/il-length", test_il_length);
  return g_test_run ();
}
