/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Which header an #include finds, and what reaches the driver. */

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "ccl-test-run.h"
#include "program/ccl-program-private.h"

#define SOURCE CCL_ORIGIN_SOURCE

/* PoCL 3 reaches a folder with a space only through a symbolic link. */
#ifdef G_OS_WIN32
#define FIRST_FOLDER "inc"
#else
#define FIRST_FOLDER "in c"
#endif

static void
link_to (const char *target, const char *name)
{
  g_autoptr (GFile) link = g_file_new_for_path (test_path (name));

  g_assert_true (g_file_make_symbolic_link (link, target, NULL, NULL));
}

static char *
quote_folders (const char *first, const char *second)
{
  return g_strdup_printf ("-I \"%s\" -I \"%s\"", test_path (first), test_path (second));
}

/* The order is the same however the name is given. */
static void
test_search_order (Fixture *f)
{
  static const char *const sources[] = {
    "#include \"a.h\"\n#include <b.h>\n",
    "#define A_NAME \"a.h\"\n#define B_NAME <b.h>\n#include A_NAME\n#include B_NAME\n",
    "#define Q(x) #x\n#define NAME(x, y) Q (x##y.h)\n#include NAME (pas, ted)\n#include <b.h>\n",
    "#define HAS(x) __has_include (x)\n#if HAS (<b.h>)\n#include \"a.h\"\n#include <b.h>\n#endif\n",
  };
  g_autofree char *options = quote_folders (FIRST_FOLDER, "more");
  g_autofree char *before = g_get_current_dir ();

  test_write ("src/a.h", "#define A 1\n");
  test_write ("src/pasted.h", "#define A 1\n");
  test_write ("src/b.h", "#define B 90\n");
  test_write (FIRST_FOLDER "/a.h", "#define A 2\n");
  test_write (FIRST_FOLDER "/pasted.h", "#define A 2\n");
  test_write (FIRST_FOLDER "/b.h", "#define B 10\n");
  test_write ("more/b.h", "#define B 20\n");
  test_write ("work/a.h", "#define A 3\n");
  test_write ("work/b.h", "#define B 30\n");
  g_assert_no_errno (g_chdir (test_path ("work")));

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autofree char *text = g_strconcat (sources[i], TEST_KERNEL ("A + B"), NULL);

      assert_loads (f, test_write ("src/k.cl", text), options, SOURCE, 11);
    }
  g_assert_no_errno (g_chdir (before));
}

static void
test_include_next (Fixture *f)
{
  g_autofree char *options = quote_folders ("one", "two");

  test_write ("one/a.h", "1 +\n#if __has_include_next (<a.h>)\n#include_next <a.h>\n#endif\n");
  test_write ("two/a.h", "20\n#if __has_include_next (<a.h>)\n+ 300\n#endif\n");
  assert_loads (f, test_write ("src/k.cl", TEST_KERNEL ("\n#include <a.h>\n")), options, SOURCE,
                21);

  /* The search goes on from the folder where the first header of the chain was found. */
  test_write ("one/b.h", "#include \"c.h\"\n");
  test_write ("one/c.h", "#include \"a.h\"\n");
  assert_loads (f, test_write ("src/k.cl", TEST_KERNEL ("\n#include <b.h>\n")), options, SOURCE,
                21);

  /* Here the driver has the search path too, and must not find two/a.h again. */
  assert_loads (
      f, test_write ("src/k.cl", "#define HAS __has_include\n" TEST_KERNEL ("\n#include <a.h>\n")),
      options, SOURCE, 21);

  test_write ("two/d.h", "#define NAME <d.h>\n#if __has_include_next (NAME)\n#else\n5\n#endif\n");

  const char *path = test_write ("src/k.cl", TEST_KERNEL ("\n#include <d.h>\n"));
#ifdef G_OS_WIN32
  /* The driver reads the user's own files, so it can answer. */
  assert_loads (f, path, options, SOURCE, 5);
#else
  g_assert_null (ccl_program_load (f->ctx, path, options, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "d.h:2:", "needs_a_plain_name");
#endif
}

/* A test for a header looks from the file that has the #if, not from the one that has the macro. */
static void
test_has_include_in_macros (Fixture *f)
{
  static const char *const definitions[] = {
    "#define HAS __has_include\n#define NEAR HAS (\"near.h\")\n#define FAR HAS (\"far.h\")\n",
    ("#define HAS(x) __has_include (x)\n#define NEAR HAS (\"../user/near.h\")\n"
     "#define FAR HAS (<far.h>)\n"),
    "#define NEAR __has_include (\"near.h\")\n#define FAR __has_include (\"far.h\")\n",
    "#define HAS(x) __has_include (<user/x.h>)\n#define NEAR HAS (near)\n#define FAR HAS (far)\n",
  };
  const char *path =
      test_write ("k.cl", "#include \"maker/a.h\"\n" TEST_KERNEL ("1\n#include \"user/b.h\"\n"));

  test_write ("maker/far.h", "");
  test_write ("user/near.h", "");
  test_write ("user/b.h",
              "#if NEAR\n+ 20\n#endif\n#if FAR || __has_include (\"far.h\")\n+ 300\n#endif\n");
  for (gsize i = 0; i < G_N_ELEMENTS (definitions); i++)
    {
      test_write ("maker/a.h", definitions[i]);
      assert_loads (f, path, NULL, SOURCE, 21);
    }

  test_write ("maker/a.h", "#define NEAR HAS (\"near.h\")\n");
  assert_loads (f, path, "-DHAS=__has_include", SOURCE, 21);
  g_assert_true (g_file_test (test_path ("user/near.h"), G_FILE_TEST_EXISTS));
}

static void
test_string_argument (Fixture *f)
{
  test_write ("a.h", "#define A 7\n");
  assert_loads (
      f,
      test_write ("k.cl",
                  "#define PICK(a, b) a\n#include PICK (\"a.h\", \"b.h\")\n" TEST_KERNEL ("A")),
      NULL, SOURCE, 7);
}

/* Each file's macro finds the header beside that file. */
static void
test_computed_namesakes (Fixture *f)
{
  g_autofree char *options = g_strconcat ("-iquote ", test_path ("quote"), NULL);
  const char *path = test_write (
      "k.cl", "#define NAME \"n.h\"\n" TEST_KERNEL ("\n#include \"a/a.h\"\n#include \"b/b.h\"\n"));

  test_write ("a/a.h", "#include NAME\n");
  test_write ("a/n.h", "+ 1\n");
  test_write ("b/b.h", "#include NAME\n");
  test_write ("b/n.h", "+ 20\n");
  test_write ("quote/n.h", "+ 300\n");
  assert_loads (f, path, NULL, SOURCE, 21);

#ifdef G_OS_WIN32
  g_assert_null (ccl_program_load (f->ctx, path, options, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "-iquote");
#else
  assert_loads (f, path, options, SOURCE, 21);
#endif
}

/* In one text, every header would be at level 0. */
static void
test_include_level (Fixture *f)
{
  test_write ("a.h", "__INCLUDE_LEVEL__\n");

  g_autoptr (CCLProgram) program = ccl_program_load (
      f->ctx, test_write ("k.cl", TEST_KERNEL ("\n#include \"a.h\"\n")), NULL, &f->err);
  g_assert_cmpint (test_run (f, program), ==, 1);

  g_autoptr (CCLSource) pasted = ccl_source_tree_paste (program->tree, &f->err);
  g_assert_nonnull (strstr (pasted->text->str, "#error"));
}

/* GLib reads TMPDIR once, so this needs a process of its own. */
static void
test_odd_temporary_folder (Fixture *f)
{
  if (g_test_subprocess ())
    {
      test_write ("a.h", "7\n");
      assert_loads (f, test_write ("k.cl", TEST_KERNEL ("\n#include \"a.h\"\n")), NULL, SOURCE, 7);
      return;
    }

  g_autofree char *before = g_strdup (g_get_tmp_dir ());
  g_autofree char *odd = g_path_get_dirname (test_write ("what?"
                                                         "?/file",
                                                         ""));

  g_setenv ("TMPDIR", odd, TRUE);
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_setenv ("TMPDIR", before, TRUE);
  g_test_trap_assert_passed ();
}

static void
test_apostrophes (Fixture *f)
{
  g_autofree char *options = g_strdup_printf ("-I %s -I %s -I '%s'", test_path ("o'neil/a"),
                                              test_path ("o'neil/b"), test_path ("c c"));

  test_write ("o'neil/a/a.h", "+ 1\n");
  test_write ("o'neil/b/b.h", "+ 20\n");
  test_write ("c c/c.h", "+ 300\n");
  assert_loads (
      f, test_write ("k.cl", TEST_KERNEL ("\n#include <a.h>\n#include <b.h>\n#include <c.h>\n")),
      options, SOURCE, 321);
}

/* The driver alone would add 1 once, but it cannot tell that two copies are one file. */
static void
test_hidden_once_of_link (Fixture *f)
{
  link_to (test_write ("one/a.h", "ONCE\n+ 1\n"), "two/a.h");
  g_assert_null (ccl_program_load (
      f->ctx,
      test_write (
          "k.cl",
          TEST_KERNEL (
              "\n#define ONCE _Pragma (\"once\")\n#include \"one/a.h\"\n#include \"two/a.h\"\n")),
      NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "two/a.h", "needs a guard");
}

static void
test_header_options (Fixture *f)
{
  g_autofree char *options =
      g_strdup_printf ("-isystem %s -include first.h -iquote %s -I %s", test_path ("system"),
                       test_path ("quote"), test_path ("plain"));

  test_write ("system/first.h", "#define FIRST 100\n");
  test_write ("system/a.h", "+ 1\n");
  test_write ("plain/a.h", "+ 2\n");
  test_write ("quote/a.h", "+ 30\n");
  assert_loads (f, test_write ("k/k.cl", TEST_KERNEL ("FIRST\n#include <a.h>\n#include \"a.h\"\n")),
                options, SOURCE, 132);
}

static void
test_device_folder (Fixture *f)
{
  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);
  g_autofree char *options = quote_folders ("own", "own");

  test_write ("own/a.h", "#define A 1\n");
  test_write ("own/b.h", "#define B 20\n");
  test_write ("src/b.h", "#define B 10\n");
  ccl_loader_add_file (
      loader, test_write ("src/k.cl", "#include <a.h>\n#include \"b.h\"\n" TEST_KERNEL ("A + B")));
  ccl_loader_add_options (loader, f->device, options);

  g_autoptr (CCLProgram) program = ccl_loader_load (loader, &f->err);
  g_assert_cmpint (test_run (f, program), ==, 11);
}

static void
test_links (Fixture *f)
{
  link_to (test_write ("one/a.h", "#include \"near.h\"\n"), "two/a.h");
  link_to (test_write ("one/once.h", "#pragma once\n+ 100\n"), "two/once.h");
  link_to (".", "one/loop");
  test_write ("one/near.h", "+ 1\n#if 0\n#include \"loop/near.h\"\n#endif\n");
  test_write ("two/near.h", "+ 20\n");
  test_write ("all.h", "#include \"one/a.h\"\n#include \"two/a.h\"\n"
                       "#include \"one/once.h\"\n#include \"two/once.h\"\n");
  assert_loads (f, test_write ("k.cl", TEST_KERNEL ("\n#include \"all.h\"\n")), NULL, SOURCE, 121);
}

static void
test_file_and_line (Fixture *f)
{
  const char *header = test_write ("a.h", "\n+ sizeof __FILE__ + 1000 * __LINE__\n");
  const char *path = test_write (
      "k.cl",
      TEST_KERNEL ("\n#line 70 \"abc\"\n#include \"a.h\"\n+ 10000 * __LINE__ + sizeof __FILE__"));

  assert_loads (f, path, NULL, SOURCE, (int) strlen (header) + 1 + 2000 + 710000 + 4);
}

#define PASTING                                                                                    \
  "#define QUOTE_(x) #x\n#define QUOTE(x) QUOTE_ (x)\n#define JOIN_(a, b) a##b\n"                  \
  "#define JOIN(a, b) JOIN_ (a, b)\n"

#define INCLUDE_BY_LINE "#include QUOTE (JOIN (h, __LINE__).h)\n"

/* __LINE__ and __FILE__ in the operand of an #include obey the user's #line. */
static void
test_computed_after_line (Fixture *f)
{
  for (int line = 1; line < 45; line++)
    {
      g_autofree char *name = g_strdup_printf ("h%d.h", line);
      g_autofree char *text = g_strdup_printf ("+ %d\n", line);

      test_write (name, text);
    }
  test_write ("guarded.h", "#ifndef G\n#define G\n#line 30\n" INCLUDE_BY_LINE "#endif\n");
  assert_loads (f,
                test_write ("k.cl", PASTING TEST_KERNEL ("\n#line 40\n\n" INCLUDE_BY_LINE
                                                         "#include \"guarded.h\"\n")),
                NULL, SOURCE, 41 + 30);
  assert_loads (f, test_write ("k.cl", TEST_KERNEL ("\n#line 1 \"h9.h\"\n#include __FILE__\n")),
                NULL, SOURCE, 9);

  static const char *const followed[] = {
    "# 40 \"gen.y\"\n",
    "#line 40 \"C:\\\\gen.y\"\n",
    "#line 40 __FILE__\n#line __LINE__ \"gen.y\"\n",
    "#if 0\n#line 7\n#endif\n#line 40\n",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (followed); i++)
    {
      g_autofree char *text =
          g_strdup_printf (PASTING TEST_KERNEL ("\n%s" INCLUDE_BY_LINE), followed[i]);

      assert_loads (f, test_write ("k.cl", text), NULL, SOURCE, 40);
    }

  /* Only the compiler knows what these do, which matters only if the operand asks. */
  static const char *const unknown[] = {
    "#if 1\n#line 40\n#endif\n",
    "#define N 40\n#line N\n",
    "#line 40 \\\n\"gen.y\"\n",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (unknown); i++)
    {
      g_autofree char *plain = g_strconcat (
          PASTING, unknown[i], TEST_KERNEL ("\n#include QUOTE (h5.h)\n+ 0 * __LINE__"), NULL);
      g_autofree char *asking = g_strconcat (PASTING, unknown[i], INCLUDE_BY_LINE, NULL);

      assert_loads (f, test_write ("k.cl", plain), NULL, SOURCE, 5);
      if (!CCL_CAN_REDIRECT_COMPUTED)
        continue;
      g_assert_null (ccl_program_load (f->ctx, test_write ("k.cl", asking), NULL, &f->err));
      assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE,
                    "k.cl:", "'h999999999.h' file not found");
    }
}

/* A #line that gives no name leaves __FILE__ as it was, whether it is obeyed or not. */
static void
test_self_include (Fixture *f)
{
  test_write ("a.h", "#ifndef NO_LINE\n#line 1\n#endif\n#line __LINE__\n"
                     "#ifndef AGAIN\n#define AGAIN\n#include __FILE__\n#endif\n+ 1\n");
  assert_loads (f, test_write ("k.cl", TEST_KERNEL ("\n#include \"a.h\"\n")), NULL, SOURCE, 2);
}

/* For Oclgrind, headers are renumbered unless the program might notice. */
static void
test_pasted_line (Fixture *f)
{
  static const char *const headers[] = {
    "\n\nJOIN (__LI, NE__)\n",
    "\n#define BUILTIN(name) __##name##__\nBUILTIN (LINE)\n",
    "\n\nJOIN (JOIN (_, _LINE_), _)\n",
  };
  const char *path = test_write ("k.cl", PASTING TEST_KERNEL ("\n#include \"a.h\"\n"));

  for (gsize i = 0; i < G_N_ELEMENTS (headers); i++)
    {
      test_write ("a.h", headers[i]);
      assert_loads (f, path, NULL, SOURCE, 3);
    }
}

/* The compiler only warns of what follows the name. */
static void
test_computed_with_extra_tokens (Fixture *f)
{
  test_write ("a.h", "+ 1\n");
  test_write ("b.h", "+ 20\n");
  assert_loads (f,
                test_write ("k.cl", "#define A \"a.h\"\n#define B <b.h> <a.h>;\n" TEST_KERNEL (
                                        "\n#include A \"b.h\";\n#include B\n")),
                NULL, SOURCE, 21);
}

static void
test_untaken (Fixture *f)
{
  test_write ("open.h", "#if 1\n/* never closed");
  test_write_bytes ("wide.h", "i\0n\0t\0", 6);
  const char *path =
      test_write ("k.cl", "#if 0\n#include \"open.h\"\n#include \"wide.h\"\n"
                          "#include \"/dev/zero\"\n#include NOTHING\n#endif\n" TEST_KERNEL ("n"));

  assert_loads (f, path, NULL, SOURCE, 1);
}

static void
test_missing_computed (Fixture *f)
{
  const char *path = test_write ("k.cl", "#define NAME \"absent.h\"\n\n#include NAME\n");

  g_assert_null (ccl_program_load (f->ctx, path, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE,
                "k.cl:3:", "'absent.h' file not found");
}

/* Each header includes the next in both branches, so pasting them would double the text 20 times. */
static void
test_size (Fixture *f)
{
  gsize total = 0;

  for (int i = 0; i < 20; i++)
    {
      g_autofree char *name = g_strdup_printf ("h%d.h", i);
      g_autofree char *text = g_strdup_printf (
          "#ifdef X\n#include \"h%d.h\"\n#else\n+ 1\n#include \"h%d.h\"\n#endif\n", i + 1, i + 1);

      test_write (name, text);
      total += strlen (text) + strlen (test_path (name));
    }
  test_write ("h20.h", "");

  g_autoptr (CCLProgram) program = ccl_program_load (
      f->ctx, test_write ("k.cl", TEST_KERNEL ("\n#include \"h0.h\"\n")), NULL, &f->err);
  g_assert_cmpint (test_run (f, program), ==, 20);

  g_autoptr (GBytes) packed = ccl_source_tree_pack (program->tree);
  g_assert_cmpuint (g_bytes_get_size (packed), <, 2 * total);
  g_assert_cmpuint (strlen (ccl_program_get_source (program, &f->err)), <, 2 * total);
  g_assert_cmpuint (strlen (ccl_program_get_info_array (program, CL_PROGRAM_SOURCE, char, &f->err)),
                    <, 2 * total);
}

/* The copies of the headers are gone after the load, and come back for a second build. */
static void
test_rebuild (Fixture *f)
{
  const char *header = test_write ("a.h", "#define A D\n");
  g_autoptr (CCLProgram) program = ccl_program_load (
      f->ctx, test_write ("k.cl", "#include \"a.h\"\n" TEST_KERNEL ("A")), "-DD=1", &f->err);

  g_assert_no_error (f->err);
  g_assert_false (
      g_file_test (ccl_scratch_get_folder (program->scratch, NULL), G_FILE_TEST_EXISTS));
  if (test_skip_unless (!test_driver_is (f, "rusticl"), "a second build of one program"))
    return;

  g_unlink (header);
  ccl_program_build (program, "-DD=2 -cl-kernel-arg-info", &f->err);
  ccl_program_save_bundle (program, test_path ("k.cclb"), &f->err);
  g_assert_cmpint (test_run (f, program), ==, 2);
  g_assert_false (
      g_file_test (ccl_scratch_get_folder (program->scratch, NULL), G_FILE_TEST_EXISTS));
  assert_loads (f, test_path ("k.cclb"), "-w", SOURCE, 2);
}

/* Oclgrind reports a stray write on standard error, with the line that made it. */
static void
test_quoted_lines (Fixture *f)
{
  if (test_skip_unless (test_driver_is (f, "Oclgrind"), "reports of faults"))
    return;

  const char *paths[] = {
    test_write ("k.cl",
                "#pragma once\n#include \"a.h\"\n\nvoid in_main (global int *x) { x[70] = 1; }\n"),
    test_write ("more.cl", "\n" TEST_KERNEL ("out[80] = 1; in_header (out); in_main (out)")), NULL
  };
  test_write ("a.h", "#pragma once\r\nvoid in_header (global int *x) { x[90] = 1; }");

  int saved = dup (STDERR_FILENO), log = g_creat (test_path ("log"), 0600);
  g_unsetenv ("CCL_CACHE");
  for (int run = 0; run < 2; run++)
    {
      g_autoptr (CCLProgram) program =
          ccl_program_load_files (f->ctx, paths, "-cl-opt-disable", &f->err);
      g_autofree char *said = NULL;

      g_assert_no_errno (ftruncate (log, 0));
      g_assert_no_errno (lseek (log, 0, SEEK_SET));
      dup2 (log, STDERR_FILENO);
      test_run (f, program);
      dup2 (saved, STDERR_FILENO);

      g_assert_true (g_file_get_contents (test_path ("log"), &said, NULL, NULL));
      g_assert_true (g_regex_match_simple ("At line 4 .*k\\.cl:\\s+void in_main", said, 0, 0));
      g_assert_nonnull (strstr (said, "// a.h:2: void in_header"));
      g_assert_nonnull (strstr (said, "// more.cl:2: kernel void k"));
    }
  g_setenv ("CCL_CACHE", "0", TRUE);
  g_close (log, NULL);
  g_close (saved, NULL);
}

static char *
dup_hash (Fixture *f, const char *text)
{
  g_autoptr (CCLProgram) program =
      ccl_program_load (f->ctx, test_write ("k.cl", text), NULL, &f->err);

  g_assert_no_error (f->err);
  return g_strdup (program->content_hash);
}

/* Tuning files are named after these, which release 3.0.0 computed. */
static void
test_ids (Fixture *f)
{
  test_write ("once.h", "#pragma once\n#include \"guard.h\"\n");
  test_write ("guard.h", "// why\n#ifndef G\n#define G\n  #include \"once.h\"\n#endif\n");
  test_write ("twice.h", "#undef A\n#define A 1\n");

  g_autofree char *plain = dup_hash (f, TEST_KERNEL ("n"));
  g_autofree char *with_headers =
      dup_hash (f, "#include \"once.h\"\n#ifdef X\n#include \"guard.h\"\n#include "
                   "\"twice.h\"\n#endif\n#include \"twice.h\"\n" TEST_KERNEL ("A"));

  g_assert_cmpstr (plain, ==, "39ffb4e393a4b2d1638d6bb7928be1411ab77373c8d71b5d51bd7f20a0a8812b");
  g_assert_cmpstr (with_headers, ==,
                   "3f03ce19b218e01df8a770e889ab779a98cf1758f9671309c82accda1593e1ee");

  /* These may depend on a file that Coracle has not seen. */
  g_assert_null (dup_hash (f, "#ifdef X\n#include \"absent.h\"\n#endif\n" TEST_KERNEL ("n")));
  g_assert_null (dup_hash (f, "#define H \"twice.h\"\n#include H\n" TEST_KERNEL ("n")));
}

static void
test_system_folder (Fixture *f)
{
  g_autofree char *folders = quote_folders ("one", "two");
  g_autofree char *options =
      g_strdup_printf ("%s -isystem \"%s\"", folders, test_driver_path ("one"));

  test_write ("one/a.h", "1\n");
  test_write ("two/a.h", "7\n");
  assert_loads (f, test_write ("k.cl", TEST_KERNEL ("\n#include <a.h>\n")), options, SOURCE, 7);
}

static void
test_raw_string (Fixture *f)
{
  static const char text[] = "char s[] = R\"x(\n#include \"a.h\"\n)\"\n)x\";\n#include \"b.h\"\n";
  CCLOutline outline;

  ccl_outline_init (&outline, text, strlen (text));
  g_assert_cmpuint (outline.directives->len, ==, 1);
  g_assert_cmpstr (g_array_index (outline.directives, CCLDirective, 0).name, ==, "\"b.h\"");
  g_assert_cmpuint (g_array_index (outline.directives, CCLDirective, 0).line, ==, 5);
  ccl_outline_clear (&outline);

  /* In C the R can be a macro, and the lines after it count. */
  test_write ("a.h", "#define A 7\n");
  assert_loads (f,
                test_write ("k.cl", "#define R\nconstant char s[] = R\"(\";\n#include \"a.h\"\n"
                                    "constant char t[] = \")\";\n" TEST_KERNEL ("A")),
                NULL, SOURCE, 7);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_setenv ("CCL_CACHE", "0", TRUE);
  test_add ("/includes/search-order", test_search_order);
  test_add ("/includes/include-next", test_include_next);
  test_add ("/includes/raw-string", test_raw_string);
  test_add ("/includes/system-folder", test_system_folder);
  test_add ("/includes/has-include-in-macros", test_has_include_in_macros);
  test_add ("/includes/string-argument", test_string_argument);
  test_add ("/includes/computed-namesakes", test_computed_namesakes);
  test_add ("/includes/include-level", test_include_level);
  test_add ("/includes/odd-temporary-folder", test_odd_temporary_folder);
  test_add ("/includes/apostrophes", test_apostrophes);
  test_add ("/includes/hidden-once-of-link", test_hidden_once_of_link);
  test_add ("/includes/header-options", test_header_options);
  test_add ("/includes/device-folder", test_device_folder);
  test_add ("/includes/links", test_links);
  test_add ("/includes/file-and-line", test_file_and_line);
  test_add ("/includes/computed-after-line", test_computed_after_line);
  test_add ("/includes/self-include", test_self_include);
  test_add ("/includes/pasted-line", test_pasted_line);
  test_add ("/includes/computed-with-extra-tokens", test_computed_with_extra_tokens);
  test_add ("/includes/untaken", test_untaken);
  test_add ("/includes/missing-computed", test_missing_computed);
  test_add ("/includes/size", test_size);
  test_add ("/includes/rebuild", test_rebuild);
  test_add ("/includes/quoted-lines", test_quoted_lines);
  test_add ("/includes/ids", test_ids);
  return g_test_run ();
}
