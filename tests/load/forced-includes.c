/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What -include does to a program that has its headers already. */

#include <gio/gio.h>
#include <glib/gstdio.h>

#include "ccl-test-run.h"
#include "program/ccl-program-private.h"

#define SETS_V(value) "#undef V\n#define V " #value "\n"

/* Writes the usual files, and makes their folder the working one. */
static void
enter (const char *source)
{
  test_write ("k.cl", source);
  test_write ("a.h", SETS_V (1));
  test_write ("b.h", SETS_V (2));
  test_write ("e.h", "enum { E = 50 };\n");
  g_assert_no_errno (g_chdir (test_path (".")));
}

static void
leave (void)
{
  g_assert_no_errno (g_chdir (g_get_tmp_dir ()));
}

/* Takes @program, and returns the path of its bundle. */
static const char *
save (Fixture *f, CCLProgram *program)
{
  g_autoptr (CCLProgram) owned = program;

  ccl_program_save_bundle (owned, test_path ("k.cclb"), &f->err);
  g_assert_no_error (f->err);
  return test_path ("k.cclb");
}

static const char *
save_with (Fixture *f, const char *options)
{
  return save (f, ccl_program_load (f->ctx, "k.cl", options, &f->err));
}

/* A program that passes the same options on every device gets the bundle's header, once. */
static void
test_repeated (Fixture *f)
{
  enter (TEST_KERNEL ("E"));

  const char *bundle = save_with (f, "-include e.h");

  test_write ("e.h", "enum { E = 6 };\n");
  assert_loads (f, bundle, "-include e.h", CCL_ORIGIN_BINARY, 50);
  assert_loads (f, bundle, "-include e.h -w", CCL_ORIGIN_SOURCE, 50);

  /* Saved again, it still has its sources. */
  save (f, ccl_program_load (f->ctx, bundle, "-include e.h -w", &f->err));
  assert_loads (f, bundle, "-DX", CCL_ORIGIN_SOURCE, 50);
  leave ();
}

/* Headers that are added come after the bundle's, which are not read again. */
static void
test_order (Fixture *f)
{
  static const struct
  {
    const char *saved, *loaded;
    int value;
  } cases[] = {
    { "-include e.h -include a.h", "-include e.h -include a.h -include b.h", 52 },
    { "-include e.h -include a.h", "-include b.h", 52 },
    { "-include e.h -include a.h", "-include e.h -w", 51 },
    { "-include e.h -include a.h -include b.h", "-include e.h -include b.h -include a.h", 51 },
    { "-DE=50 -DV=0", "-include b.h", 52 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      enter (TEST_KERNEL ("E + V"));

      const char *bundle = save_with (f, cases[i].saved);

      g_assert_no_errno (g_unlink ("e.h"));
      assert_loads (f, bundle, cases[i].loaded, CCL_ORIGIN_SOURCE, cases[i].value);
    }
  leave ();
}

/* They are found as for a source, whatever the driver's own order is. */
static void
test_search (Fixture *f)
{
  enter (TEST_KERNEL ("V"));
  test_write ("one/outer.h", "#include \"b.h\"\n");
  test_write ("two/b.h", SETS_V (42));
  test_write ("two/one", SETS_V (43));

  const char *bundle = save_with (f, "-include a.h");

  assert_loads (f, bundle, "-I two -include one/outer.h", CCL_ORIGIN_SOURCE, 42);
  assert_loads (f, bundle, "-iquote two -include one/outer.h", CCL_ORIGIN_SOURCE, 42);
  assert_loads (f, bundle, "-I two -include one", CCL_ORIGIN_SOURCE, 43);
  leave ();
}

static void
test_named_header (Fixture *f)
{
  enter (TEST_KERNEL ("V"));
  test_write ("n.h", SETS_V (9));

  const char *bundle = save_with (f, "-include a.h");
  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);

  ccl_loader_add_file (loader, bundle);
  ccl_loader_add_header (loader, "n.h", "b.h");
  ccl_loader_add_header (loader, "unused.h", "gone.h");
  ccl_loader_add_options (loader, NULL, "-include n.h");

  g_autoptr (CCLProgram) program = ccl_loader_load (loader, &f->err);
  g_auto (GStrv) files = ccl_loader_list_files (loader);

  g_assert_cmpint (test_run (f, program), ==, 2);
  g_assert_cmpstrv (files, ((const char *[]){ bundle, "b.h", NULL }));
  leave ();
}

/* The defaults must not be read again after the header that overrides them. */
static void
test_once (Fixture *f)
{
  enter ("#include \"defaults.h\"\n" TEST_KERNEL ("V"));
  test_write ("defaults.h", "#pragma once\n#undef V\n#define V 1\n");
  test_write ("over.h", "#include \"defaults.h\"\n" SETS_V (2));

  const char *bundle = save_with (f, NULL);

  assert_loads (f, bundle, "-include over.h", CCL_ORIGIN_SOURCE, 2);
  test_write ("defaults.h", "#pragma once\r\n#undef V\r\n#define V 1\r\n");
  assert_loads (f, bundle, "-include over.h", CCL_ORIGIN_SOURCE, 2);

  test_write ("moved/defaults.h", "#pragma once\n#undef V\n#define V 1\n");
  test_write ("moved/over.h", "#include \"defaults.h\"\n" SETS_V (3));
  assert_loads (f, bundle, "-include moved/over.h", CCL_ORIGIN_SOURCE, 3);

  test_write ("defaults.h", "#pragma once\n" SETS_V (4));
  g_assert_null (ccl_program_load (f->ctx, bundle, "-include over.h", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "defaults.h", "another version");

  test_write ("sub/maybe.h", "#ifdef MORE\n#include \"../defaults.h\"\n#endif\n");
  assert_loads (f, bundle, "-include sub/maybe.h", CCL_ORIGIN_SOURCE, 1);
  g_assert_null (ccl_program_load (f->ctx, bundle, "-DMORE -include sub/maybe.h", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "defaults.h", "another version");
  leave ();
}

/* After a link, ".." is the parent of its target. */
static void
test_links (Fixture *f)
{
  enter ("#include \"o.h\"\n" TEST_KERNEL ("E + V"));
  test_write ("o.h", "#pragma once\n#define E 50\n");
  test_write ("far/o.h", "#pragma once\n" SETS_V (7));
  test_write ("far/deep/q.h", "#include \"../o.h\"\n");

  g_autoptr (GFile) link = g_file_new_for_path (test_path ("link"));

  if (!test_skip_unless (g_file_make_symbolic_link (link, "far/deep", NULL, NULL),
                         "symbolic links"))
    assert_loads (f, save_with (f, "-DV=0"), "-include link/q.h", CCL_ORIGIN_SOURCE, 57);
  leave ();
}

/* Two headers with one text are different if they include different files. */
static void
test_twins (Fixture *f)
{
  enter (TEST_KERNEL ("V"));
  test_write ("one/config.h", "#pragma once\n#include \"value.h\"\n");
  test_write ("two/config.h", "#pragma once\n#include \"value.h\"\n");
  test_write ("one/value.h", SETS_V (1));
  test_write ("two/value.h", SETS_V (2));
  assert_loads (f, save_with (f, "-include one/config.h"), "-include two/config.h",
                CCL_ORIGIN_SOURCE, 2);
  leave ();
}

/* A bundle stores a program without includes as one text. */
static void
test_error_place (Fixture *f)
{
  enter ("\n\n#ifdef BROKEN\nconstant int x = oops;\n#endif\n" TEST_KERNEL ("1"));
  g_assert_null (ccl_program_load (f->ctx, save_with (f, NULL), "-DBROKEN -include a.h", &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "k.cl:4:18: error");
  leave ();
}

/* Neither the driver's cache nor Coracle's may hide an edit, and the new bundle has the header. */
static void
test_edited (Fixture *f)
{
  enter (TEST_KERNEL ("E + V"));

  const char *bundle = save_with (f, "-include e.h -DV=0");

  g_setenv ("CCL_CACHE", "1", TRUE);
  for (int value = 11; value <= 13; value++)
    {
      g_autofree char *header = g_strdup_printf ("#undef V\n#define V %d\n", value);

      test_write ("z.h", header);
      assert_loads (f, bundle, "-include z.h", CCL_ORIGIN_SOURCE, 50 + value);
    }
  g_setenv ("CCL_CACHE", "0", TRUE);

  save (f, ccl_program_load (f->ctx, bundle, "-include z.h", &f->err));
  g_assert_no_errno (g_unlink ("z.h"));
  assert_loads (f, bundle, "-w -include z.h", CCL_ORIGIN_SOURCE, 63);
  assert_loads (f, bundle, "-w -include e.h -include z.h", CCL_ORIGIN_SOURCE, 63);
  assert_loads (f, bundle, "-include e.h -include z.h -include b.h", CCL_ORIGIN_SOURCE, 52);
  leave ();
}

/* Like a device's own -D, its -include stays with its binary. */
static void
test_one_device (Fixture *f)
{
  enter (TEST_KERNEL ("V"));

  g_autoptr (CCLLoader) loader = ccl_loader_new (f->ctx);

  ccl_loader_add_file (loader, "k.cl");
  ccl_loader_add_options (loader, NULL, "-DV=7");
  ccl_loader_add_options (loader, f->device, "-include b.h");

  const char *bundle = save (f, ccl_loader_load (loader, &f->err));

  assert_loads (f, bundle, NULL, CCL_ORIGIN_BINARY, 2);
  assert_loads (f, bundle, "-w", CCL_ORIGIN_SOURCE, 7);

  /* Tuning goes by this hash, which does not cover the header. */
  for (int i = 0; i < 2; i++)
    {
      g_autoptr (CCLProgram) program = ccl_program_load (f->ctx, bundle, NULL, &f->err);

      g_assert_no_error (f->err);
      g_assert_null (program->content_hash);
      save (f, g_object_ref (program));
    }
  leave ();
}

/* A folder that the options name can supply what was missing, but the working folder cannot. */
static void
test_missing_header (Fixture *f)
{
  enter ("#define V 0\n#ifdef MORE\n#include \"more.h\"\n#endif\n"
         "#if __has_include (\"late.h\")\n#include \"late.h\"\n#endif\n" TEST_KERNEL ("V"));
  test_write ("old/other.h", "");

  const char *bundle = save_with (f, "-I old");

  test_write ("inc/more.h", SETS_V (4));
  test_write ("new/late.h", SETS_V (5));
  test_write ("old/late.h", SETS_V (6));
  test_write ("late.h", SETS_V (7));
  assert_loads (f, bundle, "-DMORE -I inc", CCL_ORIGIN_SOURCE, 4);
  assert_loads (f, bundle, "-isystem new", CCL_ORIGIN_SOURCE, 5);
  assert_loads (f, bundle, "-I old -I new", CCL_ORIGIN_SOURCE, 6);
  assert_loads (f, bundle, "-w", CCL_ORIGIN_SOURCE, 0);
  leave ();
}

/* As in plain OpenCL, the options of a second build replace those of the first. */
static void
test_built_again (Fixture *f)
{
  enter ("#include \"guarded.h\"\n" TEST_KERNEL ("G + V"));
  test_write ("guarded.h", "#ifndef G\n#define G 10\n#endif\n");

  g_autoptr (CCLProgram) program =
      ccl_program_load (f->ctx, "k.cl", "-include guarded.h -include e.h -include a.h", &f->err);

  ccl_program_build (program, "-DV=3 -cl-kernel-arg-info", &f->err);
  g_assert_cmpint (test_run (f, program), ==, 13);
  g_assert_cmpstr (ccl_program_get_options (program, f->device, &f->err), ==,
                   "-DV=3 -cl-kernel-arg-info");

  /* The sources that it has would give another result. */
  g_assert_null (ccl_program_load (f->ctx, save (f, g_object_ref (program)), "-w", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "no sources");

  /* Most drivers refuse the option. */
  if (test_driver_is (f, "Oclgrind"))
    {
      g_autoptr (CCLProgram) other =
          ccl_program_load (f->ctx, "k.cl", "-include e.h -include a.h", &f->err);

      ccl_program_build (other, "-include e.h -include a.h -include b.h", &f->err);
      g_assert_cmpint (test_run (f, other), ==, 12);
    }
  leave ();
}

/* The same -include again must not read a header with `#pragma once` twice, nor may another. */
static void
test_built_again_once (Fixture *f)
{
  enter ("#include \"defaults.h\"\n" TEST_KERNEL ("V + D"));
  test_write ("defaults.h", "#pragma once\n" SETS_V (1));
  test_write ("over.h", "#include \"defaults.h\"\n" SETS_V (2));

  g_autoptr (CCLProgram) program =
      ccl_program_load (f->ctx, "k.cl", "-include over.h -DD=0", &f->err);

  g_assert_false (ccl_program_build (program, "-include a.h -include over.h -DD=0", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "Load it again");
  ccl_program_build (program, "-include over.h -DD=10 -cl-kernel-arg-info", &f->err);
  g_assert_cmpint (test_run (f, program), ==, 12);
  leave ();
}

/* A bundle's own -include is among its sources, as it is in its binaries. */
static void
test_bundle_built_again (Fixture *f)
{
  enter (TEST_KERNEL ("V"));

  g_autoptr (CCLProgram) program =
      ccl_program_load (f->ctx, save_with (f, "-include a.h"), "-include b.h", &f->err);

  g_assert_false (ccl_program_build (program, "-include e.h", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "Load it again");
  ccl_program_build (program, "-cl-kernel-arg-info", &f->err);
  g_assert_cmpint (test_run (f, program), ==, 1);
  leave ();
}

static void
test_source_text (Fixture *f)
{
  enter ("#include \"guarded.h\"\n" TEST_KERNEL ("G"));
  test_write ("guarded.h", "#ifndef G\n#define G 10\n#endif\n");

  g_autoptr (CCLProgram) program = ccl_program_load (f->ctx, "k.cl", "-include guarded.h", &f->err);
  g_auto (GStrv) parts = g_strsplit (ccl_program_get_source (program, &f->err), "#define G 10", 0);

  g_assert_cmpuint (g_strv_length (parts), ==, 2);
  leave ();
}

/* Its sources are one text, with the headers pasted in. */
static void
test_release_3_0 (Fixture *f)
{
  const char *bundle = g_test_get_filename (G_TEST_DIST, "load", "data", "headers-3.0.cclb", NULL);

  enter ("");
  test_write ("one.h", "#pragma once\n#include \"two.h\"\n");
  test_write ("two.h", "#pragma once\n#define k renamed\n");

  g_autoptr (CCLProgram) program = ccl_program_load (f->ctx, bundle, "-include one.h", &f->err);

  g_assert_nonnull (ccl_program_get_kernel (program, "renamed", &f->err));
  g_assert_no_error (f->err);
  leave ();
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_setenv ("CCL_CACHE", "0", TRUE);
  test_add ("/forced-includes/repeated", test_repeated);
  test_add ("/forced-includes/order", test_order);
  test_add ("/forced-includes/search", test_search);
  test_add ("/forced-includes/named-header", test_named_header);
  test_add ("/forced-includes/once", test_once);
  test_add ("/forced-includes/links", test_links);
  test_add ("/forced-includes/twins", test_twins);
  test_add ("/forced-includes/error-place", test_error_place);
  test_add ("/forced-includes/edited", test_edited);
  test_add ("/forced-includes/one-device", test_one_device);
  test_add ("/forced-includes/missing-header", test_missing_header);
  test_add ("/forced-includes/built-again", test_built_again);
  test_add ("/forced-includes/built-again-once", test_built_again_once);
  test_add ("/forced-includes/bundle-built-again", test_bundle_built_again);
  test_add ("/forced-includes/source-text", test_source_text);
  test_add ("/forced-includes/release-3.0", test_release_3_0);
  return g_test_run ();
}
