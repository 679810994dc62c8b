/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Loading sources: includes, diagnostics and definitions. */

#include <glib/gstdio.h>
#include <locale.h>
#include <math.h>
#include <string.h>

#include "ccl-test.h"

#define KERNEL(value) "kernel void k (global int *out) { *out = " value "; }"

static int
run (Fixture *f, CCLProgram *loaded)
{
  g_autoptr (CCLProgram) program = loaded;
  g_autoptr (CCLBuffer) out = ccl_buffer_new (f->ctx, 0, sizeof (int), NULL, &f->err);
  int result = -1;

  ccl_launch (ccl_program_get_kernel (program, "k", &f->err), f->queue, CCL_RANGE (1), &f->err,
              out);
  ccl_buffer_read (out, f->queue, &result, sizeof result, &f->err);
  g_assert_no_error (f->err);
  return result;
}

static int
load_and_run (Fixture *f, const char *path, const char *options)
{
  return run (f, ccl_program_load (f->ctx, path, options, &f->err));
}

static void
test_includes (Fixture *f)
{
  test_write ("my dír/sub/a.h",
              "\xEF\xBB\xBF#pragma once\r\n// caf\xE9\r\n#include \"b.h\"\r\nenum { A = B + 1 };");
  test_write ("my dír/sub/b.h",
              "#ifndef B_H\n#define B_H\n#include \"a.h\"\nenum { B = 10 };\n#endif\n");
  test_write ("my dír/b.h", "#error the wrong b.h\n");
  test_write ("other dir/c.h", "C +\\\n");
  test_write ("my dír/twice.h", "+ 1000");
  const char *path = test_write (
      "my dír/k.cl", "#if 0\n#include \"sub/a.h\"\n#include <stdint-of-the-host.h>\n#endif\n"
                     "/* #include \"b.h\" */ // #include \"b.h\"\n"
                     "  # /* why */ include \"sub/a.h\" /* a comment\n that goes on */\n"
                     "#inc\\\nlude \"sub/../sub/a.h\" // again\n"
                     "kernel void k (global int *out) { *out =\n#include <c.h>\nA\n#include "
                     "\"twice.h\"\n#include \"twice.h\"\n+ 10000 * __LINE__; }");
  g_autofree char *options =
      g_strdup_printf ("-DC=100 -I \"%s\" -I/absent", test_path ("other dir"));

  g_assert_cmpint (load_and_run (f, path, options), ==, 100 + 11 + 2000 + 150000);
}

static void
test_computed_include (Fixture *f)
{
  const char *path =
      test_write ("my dír/k.cl", "#define NAME \"a.h\"\n#include NAME\n" KERNEL ("A"));
  const char *header = test_driver_path ("my dír/a.h");

  test_write ("my dír/a.h", "#define A 7\n");
  g_assert_cmpint (load_and_run (f, path, NULL), ==, 7);

  test_write ("my dír/a.h", "#define A 7\nconstant int x = oops;\n");
  g_autofree char *place = g_strconcat (header, ":2:18: error:", NULL);
  g_assert_null (ccl_program_load (f->ctx, path, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, place);
}

/* Each header includes all those before it: 2^40 inclusions, but for the guards. */
static void
test_diamonds (Fixture *f)
{
  g_autoptr (GString) includes = g_string_new (NULL);

  for (int i = 0; i < 40; i++)
    {
      g_autofree char *name = g_strdup_printf ("h%d.h", i);
      g_autofree char *text = g_strdup_printf (
          "#ifndef H%d\n#define H%d\n%senum { E%d = %d };\n#endif\n", i, i, includes->str, i, i);

      test_write (name, text);
      g_string_append_printf (includes, "#include \"%s\"\n", name);
    }

  CCLProgram *program = ccl_program_load (
      f->ctx, test_write ("k.cl", "#include \"h39.h\"\n" KERNEL ("E0 + E39")), NULL, &f->err);
  g_assert_null (strstr (ccl_program_get_source (program, &f->err), "#include"));
  g_assert_cmpint (run (f, program), ==, 39);
}

static void
test_guard_undone (Fixture *f)
{
  test_write ("a.h", "#ifndef A_H\n#define A_H\n+ 1\n#endif\n");
  test_write ("self.h", "#ifndef DEEP\n#define DEEP\n#include \"self.h\"\n#else\n+ 5\n#endif\n");

  g_assert_cmpint (
      load_and_run (
          f,
          test_write (
              "k.cl",
              KERNEL ("0\n#include \"a.h\"\n#undef A_H\n#include \"a.h\"\n#include \"a.h\"\n")),
          NULL),
      ==, 2);
  g_assert_cmpint (load_and_run (f, test_write ("k.cl", KERNEL ("0\n#include \"self.h\"\n")), NULL),
                   ==, 5);
}

static void
assert_diagnostic (Fixture *f, const GPtrArray *records, CCLSeverity severity, const char *file,
                   guint line, guint column, const char *text)
{
  for (guint i = 0; i < records->len; i++)
    {
      const CCLDiagnostic *record = records->pdata[i];

      if (strstr (record->text, text) == NULL)
        continue;

      g_autoptr (CCLDiagnostic) copy = ccl_diagnostic_copy (record);
      g_assert_cmpstr (copy->file, ==, file);
      g_assert_cmpuint (copy->line, ==, line);
      g_assert_cmpuint (copy->column, ==, column);
      g_assert_cmpint (copy->severity, ==, severity);
      g_assert_true (copy->device == f->device);
      return;
    }
  g_error ("No diagnostic says '%s'", text);
}

#ifdef G_OS_WIN32
#define ODD_FOLDER "é 'q' (1)\\ x"
#else
#define ODD_FOLDER "é \"q\" ?\?/ x"
#endif

static void
test_diagnostics (Fixture *f)
{
  const char *header = test_write (ODD_FOLDER G_DIR_SEPARATOR_S "h.h",
                                   "// one\r\n// two\rconstant int h = in_header;");
  const char *first =
      test_write (ODD_FOLDER "/input.cl",
                  "#if 0\n#include \"h.h\"\n#else\nconstant int a = in_branch;\n#endif\n#include "
                  "\"h.h\"\nconstant int b = in_first;");
  const char *second = test_write ("step.cl", "\xEF\xBB\xBF\n\n\n\nconstant int c =  in_second;\n");
  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);
  g_autofree char *place = g_strconcat ("\n", second, ":5:19: error: ", NULL);

  ccl_loader_add_file (loader, first);
  ccl_loader_add_file (loader, second);
  g_assert_null (ccl_loader_load (loader, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "Cannot build", place);

  g_autoptr (GPtrArray) records = ccl_loader_list_diagnostics (loader);
  assert_diagnostic (f, records, CCL_SEVERITY_ERROR, first, 4, 18, "in_branch");
  assert_diagnostic (f, records, CCL_SEVERITY_ERROR, header, 3, 18, "in_header");
  assert_diagnostic (f, records, CCL_SEVERITY_ERROR, first, 7, 18, "in_first");
  assert_diagnostic (f, records, CCL_SEVERITY_ERROR, second, 5, 19, "in_second");

  g_auto (GStrv) files = ccl_loader_list_files (loader);
  g_assert_cmpstrv (files, ((const char *[]){ first, second, header, NULL }));
}

static void
test_joined_diagnostics (Fixture *f)
{
  const char *paths[] = { test_write ("a.cl", "\n\n// no newline"),
                          test_write ("b.cl", "#warning look\nconstant int c = oops;") };
  g_autoptr (CCLProgram) program = ccl_program_new_from_source_files (f->ctx, 2, paths, &f->err);

  ccl_program_build (program, NULL, &f->err);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "b.cl:2:18: error: ");

  g_autoptr (GPtrArray) records = ccl_program_list_diagnostics (program, &f->err);
  assert_diagnostic (f, records, CCL_SEVERITY_WARNING, paths[1], 1, 2, "look");
  assert_diagnostic (f, records, CCL_SEVERITY_ERROR, paths[1], 2, 18, "oops");
}

static void
test_failures (Fixture *f)
{
  g_assert_null (ccl_kernel_new_from_source (f->ctx, "\n#include \"absent.h\"\n", "k", &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE,
                "<source>:2:10: error: ", "absent.h");

  g_assert_true (g_file_set_contents (test_path ("wide.h"), "i\0n\0t\0", 6, NULL));
  g_assert_null (
      ccl_program_load (f->ctx, test_write ("k.cl", "#include \"wide.h\"\n"), NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "wide.h", "UTF-16");

  g_assert_null (ccl_program_load (f->ctx, g_get_user_data_dir (), NULL, &f->err));
  assert_fails (&f->err, G_FILE_ERROR, G_FILE_ERROR_ISDIR, g_get_user_data_dir ());

  g_assert_null (ccl_program_load_files (f->ctx, (const char *[]){ NULL }, NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "no input");
}

static void
test_define_text (void)
{
  g_autofree char *options = g_strdup ("-w");

  ccl_define_int (&options, "N", -4);
  ccl_define_float (&options, "F", 0.1F);
  ccl_define_float (&options, "G", 3);
  ccl_define_double (&options, "D", -1.5e300);
  ccl_define_double (&options, "E", 0.30000000000000004);
  ccl_define_float (&options, "I", -INFINITY);
  g_assert_cmpstr (
      options, ==,
      "-w -DN=(-4) -DF=0.1f -DG=3.0f -DD=(-1.5e+300) -DE=0.30000000000000004 -DI=(-INFINITY)");
}

static void
test_define_values (Fixture *f)
{
  static const char text[] = "a \"b\" \\ -DX=1 'é' ?\?/ ,)\n1";
  g_autofree char *options = NULL;
  char copy[sizeof text];

  /* This locale, with its decimal comma, is sure to exist where the build generated it. */
  if (setlocale (LC_ALL, "de_DE.UTF-8") == NULL)
    g_assert_null (g_getenv ("LOCPATH"));
  ccl_define_string (&options, "TEXT", text);
  ccl_define_string (&options, "EMPTY", "");
  ccl_define_float (&options, "HALF", 0.5F);
  ccl_define_int (&options, "LOW", G_MININT64);
  setlocale (LC_ALL, "C");

  g_autoptr (CCLProgram) program = ccl_program_load (
      f->ctx,
      test_write ("k.cl", "constant char text[] = TEXT EMPTY;\n"
                          "kernel void k (global char *out)\n{ if (HALF * 2 == 1 && LOW == "
                          "LONG_MIN)\n  for (int i = 0; i < sizeof text; i++) out[i] = text[i]; }"),
      options, &f->err);
  g_autoptr (CCLBuffer) out = ccl_buffer_new (f->ctx, 0, 2 * sizeof text, NULL, &f->err);

  ccl_launch (ccl_program_get_kernel (program, "k", &f->err), f->queue, CCL_RANGE (1), &f->err,
              out);
  ccl_buffer_read (out, f->queue, copy, sizeof copy, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpmem (copy, sizeof copy, text, sizeof text);
}

static void
test_given_headers (Fixture *f)
{
  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);
  const char *given = test_write ("else where/given.txt", "#include \"near.h\"\n#define A 1\n");

  test_write ("else where/near.h", "#define B 20\n");
  test_write ("src/lib/a.h", "#error the wrong a.h\n");
  ccl_loader_add_file (loader, test_write ("src/k.cl", "#include \"lib/a.h\"\n" KERNEL ("A + B")));
  ccl_loader_add_header (loader, "lib/a.h", given);
  ccl_loader_add_header (loader, "lib/a.h", "ignored.h");
  g_assert_cmpint (run (f, ccl_loader_load (loader, &f->err)), ==, 21);

  g_auto (GStrv) files = ccl_loader_list_files (loader);
  g_assert_cmpuint (g_strv_length (files), ==, 3);
  g_assert_cmpstr (files[1], ==, given);

  ccl_loader_add_header (loader, "unused.h", test_path ("missing.h"));
  g_assert_null (ccl_loader_load (loader, &f->err));
  assert_fails (&f->err, G_FILE_ERROR, G_FILE_ERROR_NOENT, "missing.h");
}

static void
test_object_new (Fixture *f)
{
  g_autoptr (CCLLoader) empty = g_object_new (CCL_TYPE_LOADER, NULL);
  g_autoptr (CCLLoader) loader = g_object_new (CCL_TYPE_LOADER, "context", f->ctx, NULL);
  g_autoptr (CCLContext) ctx = NULL;
  const char *path = test_write ("k.cl", KERNEL ("3"));

  ccl_loader_add_file (empty, path);
  g_assert_null (ccl_loader_load (empty, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "no context");

  g_object_get (loader, "context", &ctx, NULL);
  g_assert_true (ctx == f->ctx);
  ccl_loader_add_file (loader, path);
  g_assert_cmpint (run (f, ccl_loader_load (loader, &f->err)), ==, 3);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/load/includes", test_includes);
  test_add ("/load/computed-include", test_computed_include);
  test_add ("/load/given-headers", test_given_headers);
  test_add ("/load/diamonds", test_diamonds);
  test_add ("/load/guard-undone", test_guard_undone);
  test_add ("/load/diagnostics", test_diagnostics);
  test_add ("/load/joined-diagnostics", test_joined_diagnostics);
  test_add ("/load/object-new", test_object_new);
  test_add ("/load/failures", test_failures);
  test_add_bare ("/load/define-text", test_define_text);
  test_add ("/load/define-values", test_define_values);
  return g_test_run ();
}
