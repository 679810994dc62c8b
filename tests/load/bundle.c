/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Saving and loading bundles and bare binaries. */

#include <glib/gstdio.h>
#include <string.h>

#include "binary/ccl-bundle-private.h"
#include "ccl-test-run.h"
#include "source/ccl-source-tree-private.h"

/* Saves a bundle whose kernel gives 42, then removes its sources. */
static CCLBundle *
make_bundle (Fixture *f, CCLBundleFlags flags)
{
  const char *header =
      test_write ("h.h", "#ifdef BROKEN\nconstant int x = oops;\n#endif\n#define H 40\n");
  const char *path = test_write (
      "k.cl", "#include \"h.h\"\n#ifndef E\n#define E 0\n#endif\n" TEST_KERNEL ("H + D + E + n"));
  g_autoptr (CCLProgram) program = ccl_program_load (f->ctx, path, "-DD=1", &f->err);
  g_autoptr (GBytes) bytes = ccl_program_pack_bundle (program, NULL, flags, &f->err);

  g_assert_no_error (f->err);
  g_unlink (header);
  g_unlink (path);
  return ccl_bundle_decode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), &f->err);
}

static const char *
save (const CCLBundle *bundle)
{
  g_autoptr (GBytes) bytes = ccl_bundle_encode (bundle, NULL);

  return test_write_bytes ("k.cclb", g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static CCLBundleEntry *
entry_of (CCLBundle *bundle)
{
  return bundle->entries->pdata[0];
}

static void
pose_as_older (CCLBundle *bundle)
{
  g_free (entry_of (bundle)->identity.driver_version);
  entry_of (bundle)->identity.driver_version = g_strdup ("0.1-older");
}

static void
test_round_trip (Fixture *f)
{
  g_autoptr (CCLBundle) bundle = make_bundle (f, CCL_BUNDLE_DEFAULT);
  g_autoptr (GBytes) bytes = ccl_bundle_encode (bundle, NULL);
  g_autoptr (CCLProgram) program = ccl_program_load_bytes (f->ctx, bytes, NULL, &f->err);

  g_assert_cmpint (test_run (f, program), ==, 42);
  g_assert_cmpint (ccl_program_get_origin (program), ==, CCL_ORIGIN_BINARY);
  g_assert_cmpstr (ccl_program_get_options (program, f->device, &f->err), ==, "-DD=1");
  g_assert_nonnull (strstr (ccl_program_get_source (program, &f->err), "#define H 40"));

  ccl_launch (ccl_program_get_kernel (program, "k", &f->err), f->queue, CCL_RANGE (1), &f->err,
              NULL, -1);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "int n", "-1");

  /* Saved again, it still has its sources. */
  ccl_program_save_bundle (program, test_path ("again.cclb"), &f->err);
  assert_loads (f, test_path ("again.cclb"), "-DD=1", CCL_ORIGIN_BINARY, 42);
  assert_loads (f, test_path ("again.cclb"), "-DE=8", CCL_ORIGIN_SOURCE, 50);
}

static void
test_fallback (Fixture *f)
{
  g_autoptr (CCLBundle) bundle = make_bundle (f, CCL_BUNDLE_DEFAULT);
  CCLBundleEntry *entry = entry_of (bundle);
  GBytes *whole = entry->binary;

  entry->binary = g_bytes_new_from_bytes (whole, 0, g_bytes_get_size (whole) / 2);
  assert_loads (f, save (bundle), NULL, CCL_ORIGIN_SOURCE, 42);
  g_bytes_unref (entry->binary);
  entry->binary = whole;

  pose_as_older (bundle);
  assert_loads (f, save (bundle), NULL, CCL_ORIGIN_SOURCE, 42);
  g_assert_null (ccl_program_load (f->ctx, save (bundle), "-DBROKEN", &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "k.cclb", "h.h:2:18: error");
}

static void
test_no_source (Fixture *f)
{
  g_autoptr (CCLBundle) bundle = make_bundle (f, CCL_BUNDLE_NO_SOURCE);
  g_autoptr (CCLProgram) program = ccl_program_load (f->ctx, save (bundle), NULL, &f->err);

  g_assert_cmpint (test_run (f, program), ==, 42);
  g_assert_null (ccl_program_get_source (program, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INFO_UNAVAILABLE_OCL, "source");

  g_assert_null (ccl_program_load (f->ctx, save (bundle), "-DE=8", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "no sources", "-DD=1");

  pose_as_older (bundle);
  g_assert_null (ccl_program_load (f->ctx, save (bundle), NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "k.cclb", "0.1-older",
                ccl_device_get_info_array (f->device, CL_DRIVER_VERSION, char, NULL));
}

static void
test_damage (Fixture *f)
{
  g_autoptr (CCLBundle) bundle = make_bundle (f, CCL_BUNDLE_DEFAULT);
  g_autoptr (GByteArray) bytes = g_bytes_unref_to_array (ccl_bundle_encode (bundle, NULL));

  for (guint at = 0; at < bytes->len; at += 1 + at / 4)
    {
      g_autoptr (GBytes) cut = g_bytes_new (bytes->data, MAX (at, 1));

      g_assert_null (ccl_program_load_bytes (f->ctx, cut, NULL, &f->err));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "");

      bytes->data[at] ^= 0x10;
      g_assert_null (ccl_program_load (
          f->ctx, test_write_bytes ("bad.cclb", bytes->data, bytes->len), NULL, &f->err));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "bad.cclb");
      bytes->data[at] ^= 0x10;
    }
}

static void
test_append (Fixture *f)
{
  g_autoptr (CCLBundle) first = make_bundle (f, CCL_BUNDLE_DEFAULT);

  pose_as_older (first);

  g_autoptr (GBytes) base = ccl_bundle_encode (first, NULL);
  g_autoptr (CCLProgram) same = ccl_program_load_bytes (f->ctx, base, NULL, &f->err);
  g_autoptr (GBytes) once = ccl_program_pack_bundle (same, base, CCL_BUNDLE_DEFAULT, &f->err);
  g_autoptr (GBytes) twice = ccl_program_pack_bundle (same, once, CCL_BUNDLE_DEFAULT, &f->err);
  g_assert_no_error (f->err);

  g_autoptr (CCLBundle) both =
      ccl_bundle_decode (g_bytes_get_data (twice, NULL), g_bytes_get_size (twice), &f->err);
  g_assert_cmpuint (both->entries->len, ==, 2);
  assert_loads (f, save (both), NULL, CCL_ORIGIN_BINARY, 42);

  g_autoptr (CCLProgram) other = test_build (f, TEST_KERNEL ("n"), NULL);
  g_assert_null (ccl_program_pack_bundle (other, base, CCL_BUNDLE_DEFAULT, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "other sources");
}

static GBytes *
append (Fixture *f, GBytes *base, const char *options, CCLBundleFlags flags)
{
  g_autoptr (CCLProgram) program = ccl_program_load (f->ctx, test_path ("k.cl"), options, &f->err);

  g_assert_no_error (f->err);
  return ccl_program_pack_bundle (program, base, flags, &f->err);
}

static void
test_append_differing (Fixture *f)
{
  static const char header[] = "enum { A = D + __LINE__ };\n";

  test_write ("k.cl", "#define H \"a.h\"\n#include H\n" TEST_KERNEL ("A"));
  for (CCLBundleFlags flags = CCL_BUNDLE_DEFAULT; flags <= CCL_BUNDLE_NO_SOURCE; flags++)
    {
      test_write ("a.h", header);

      g_autoptr (GBytes) base = append (f, NULL, "-DD=1", flags);
      g_autoptr (GBytes) same = append (f, base, " -DD=1 -I elsewhere", flags);
      g_assert_no_error (f->err);

      g_assert_null (append (f, base, "-DD=2", flags));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "'-DD=1', not '-DD=2'");

      g_autofree char *moved = g_strconcat ("\n", header, NULL);
      test_write ("a.h", moved);
      g_assert_null (append (f, base, "-DD=1", flags));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "other sources");
    }
}

/* The sources give what the binary gives, whatever happens to the files. */
static void
test_computed_include (Fixture *f)
{
  test_write (
      "k.cl",
      "#define Q(x) #x\n#define NAME(x, y) Q (../x##y.h)\n#include NAME (pas, ted)\n" TEST_KERNEL (
          "A"));
  test_write ("../pasted.h", "#define A 2\n");

  g_autoptr (GBytes) bundle = append (f, NULL, NULL, CCL_BUNDLE_DEFAULT);
  test_write ("../pasted.h", "#define A 5\n");

  g_autoptr (CCLProgram) program = ccl_program_load_bytes (f->ctx, bundle, "-w", &f->err);
  g_assert_cmpint (test_run (f, program), ==, 2);
  g_assert_cmpint (ccl_program_get_origin (program), ==, CCL_ORIGIN_SOURCE);
}

static gboolean
has_sources (Fixture *f, GBytes *bytes)
{
  g_assert_no_error (f->err);

  g_autoptr (CCLBundle) bundle =
      ccl_bundle_decode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), NULL);

  return bundle->fallback.kind != CCL_FALLBACK_NONE;
}

static void
test_opaque (Fixture *f)
{
  test_write ("k.cl", "#define H \"a.h\"\n#if __has_include (H)\n#endif\n" TEST_KERNEL ("n"));

  g_autoptr (GBytes) bundle = append (f, NULL, NULL, CCL_BUNDLE_DEFAULT);
  g_assert_null (ccl_program_load_bytes (f->ctx, bundle, "-w", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "no sources");

  g_assert_null (append (f, bundle, NULL, CCL_BUNDLE_DEFAULT));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "only its driver knows");
}

/* Release 3.0.0 made it on Rusticl, with the headers pasted in. */
static void
test_release_3_0 (Fixture *f)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "load", "data", "headers-3.0.cclb", NULL);
  g_autoptr (GBytes) base = test_read (path);
  g_autoptr (CCLProgram) program = ccl_program_load (f->ctx, path, NULL, &f->err);

  g_assert_cmpint (test_run (f, program), ==, 1);
  assert_loads (f, path, "-w", CCL_ORIGIN_SOURCE, 1);

  g_autoptr (GBytes) both = ccl_program_pack_bundle (program, base, CCL_BUNDLE_DEFAULT, &f->err);
  g_assert_no_error (f->err);
}

/* Where macros named a header, release 3.0 stored the text as it was, and the options to find them. */
static void
test_release_3_0_without_headers (Fixture *f)
{
  static const char text[] = "#define Q(x) #x\n#define NAME(x, y) Q (x##y.h)\n"
                             "#include NAME (pas, ted)\n" TEST_KERNEL ("A");
  g_autoptr (CCLBundle) bundle = make_bundle (f, CCL_BUNDLE_DEFAULT);
  g_autoptr (GBytes) contents = g_bytes_new_static (text, strlen (text));
  g_autofree char *options = g_strdup_printf ("-I \"%s\"", test_driver_path ("inc"));

  test_write ("inc/pasted.h", "#define A 3\n");
  pose_as_older (bundle);
  ccl_bundle_set_fallback (bundle, CCL_FALLBACK_SOURCE, contents, options, NULL);
  g_variant_unref (bundle->extras);
  bundle->extras = g_variant_ref_sink (g_variant_new_parsed ("{'needs-headers': <true>}"));
  assert_loads (f, save (bundle), NULL, CCL_ORIGIN_SOURCE, 3);

  g_autofree char *other = g_strdup_printf ("-I \"%s\"", test_driver_path ("other"));

  test_write ("other/pasted.h", "#define A 5\n");
  assert_loads (f, save (bundle), other, CCL_ORIGIN_SOURCE, 5);
}

/* The checksum is right, so only the reader of the sources stands in the way. */
static void
test_malformed_sources (Fixture *f)
{
  g_autoptr (CCLBundle) bundle = make_bundle (f, CCL_BUNDLE_DEFAULT);
  g_autoptr (GBytes) whole = g_bytes_ref (bundle->fallback.contents);
  gsize size = g_bytes_get_size (whole);

  for (gsize i = 0; i < 3 * size; i++)
    {
      guint8 *data = g_memdup2 (g_bytes_get_data (whole, NULL), size);

      data[i / 3] ^= (guint8[]){ 0x01, 0x28, 0xff }[i % 3];

      g_autoptr (GBytes) changed = g_bytes_new_take (data, size);
      g_autoptr (CCLSourceTree) tree = ccl_source_tree_unpack (changed);
      g_autoptr (CCLScratch) scratch = ccl_scratch_new ();
      if (tree == NULL)
        continue;

      g_autoptr (CCLSource) text = ccl_source_tree_copy_out (tree, scratch, TRUE, &f->err);
      g_assert_no_error (f->err);
      g_assert_nonnull (ccl_source_tree_get_text (tree));
    }

  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (whole, 0, size - 3);
  ccl_bundle_set_fallback (bundle, CCL_FALLBACK_FILES, cut, NULL, NULL);
  g_assert_null (ccl_program_load (f->ctx, save (bundle), NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "k.cclb", "malformed");
}

static void
test_cf4ocl_program (Fixture *f)
{
  const char *header = test_write ("inc/h.h", "#define H 4\n");
  g_autofree char *options =
      g_strconcat ("-cl-kernel-arg-info -I ", test_driver_path ("inc"), NULL);
  g_autoptr (CCLProgram) program =
      ccl_program_new_from_source (f->ctx, "#include <h.h>\n" TEST_KERNEL ("H + n"), &f->err);

  g_assert_false (ccl_program_save_bundle (program, test_path ("k.cclb"), &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "not built");

  ccl_program_build (program, options, &f->err);
  ccl_program_save_bundle (program, test_path ("k.cclb"), &f->err);
  g_unlink (header);
  assert_loads (f, test_path ("k.cclb"), NULL, CCL_ORIGIN_BINARY, 5);
  assert_loads (f, test_path ("k.cclb"), "-w", CCL_ORIGIN_SOURCE, 5);
}

static void
test_context_gone (Fixture *f)
{
  CCLContext *ctx = ccl_context_new_from_devices (1, &f->device, &f->err);
  g_autoptr (CCLProgram) program =
      ccl_program_load (ctx, test_write ("k.cl", TEST_KERNEL ("n")), NULL, &f->err);

  ccl_context_destroy (ctx);
  ccl_program_save_bundle (program, test_path ("k.cclb"), &f->err);
  assert_loads (f, test_path ("k.cclb"), NULL, CCL_ORIGIN_BINARY, 1);
}

static void
test_resource (Fixture *f)
{
  g_autoptr (CCLBundle) bundle = make_bundle (f, CCL_BUNDLE_DEFAULT);
  const char *argv[] = { g_getenv ("GLIB_COMPILE_RESOURCES") != NULL
                             ? g_getenv ("GLIB_COMPILE_RESOURCES")
                             : "glib-compile-resources",
                         "--target=r.gresource", "r.xml", NULL };

  save (bundle);
  test_write ("r.xml",
              "<gresources><gresource prefix='/t'><file>k.cclb</file></gresource></gresources>");
  g_spawn_sync (g_get_user_data_dir (), (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                NULL, NULL, &f->err);
  g_assert_no_error (f->err);

  g_autoptr (GResource) resource = g_resource_load (test_path ("r.gresource"), &f->err);
  g_resources_register (resource);
  assert_loads (f, "resource:///t/k.cclb", NULL, CCL_ORIGIN_BINARY, 42);
  g_resources_unregister (resource);

  g_assert_null (ccl_program_load (f->ctx, "resource:///t/k.cclb", NULL, &f->err));
  assert_fails (&f->err, G_RESOURCE_ERROR, G_RESOURCE_ERROR_NOT_FOUND, "/t/k.cclb");
}

static void
test_bare_binary (Fixture *f)
{
  g_autoptr (CCLBundle) bundle = make_bundle (f, CCL_BUNDLE_DEFAULT);
  gsize size;
  const void *data = g_bytes_get_data (entry_of (bundle)->binary, &size);
  const char *paths[] = { test_write_bytes ("whole.bin", data, size),
                          test_write_bytes ("half.bin", data, size / 2), NULL };
  g_autoptr (CCLProgram) program = ccl_program_load (f->ctx, paths[0], NULL, &f->err);
  g_autoptr (CCLBuffer) out = ccl_buffer_new (f->ctx, 0, sizeof (int), NULL, &f->err);
  cl_int result, statuses[2] = { 1, 1 };

  ccl_launch (ccl_program_get_kernel (program, "k", &f->err), f->queue, CCL_RANGE (1), &f->err, out,
              CCL_VALUE (1U));
  ccl_buffer_read (out, f->queue, &result, sizeof result, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpint (result, ==, 42);

  g_assert_null (ccl_program_load (f->ctx, paths[1], NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "half.bin");

  g_assert_null (ccl_program_new_from_binary_files (
      f->ctx, 2, (CCLDevice *[]){ f->device, f->device }, paths, statuses, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_BINARY, "half.bin");
  g_assert_cmpint (statuses[0], ==, CL_SUCCESS);
  g_assert_cmpint (statuses[1], ==, CL_INVALID_BINARY);

  g_assert_null (
      ccl_program_new_from_binary_file (f->ctx, f->device, save (bundle), NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_BINARY, "bundle");

  g_assert_null (ccl_program_load_files (
      f->ctx, (const char *[]){ test_write ("a.cl", ""), paths[0], NULL }, NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "whole.bin", "as source");
}

/* Another device would build the sources without the option, and compute other numbers. */
static void
test_hidden_rules (Fixture *f)
{
  const char *variable = "OCLGRIND_BUILD_OPTIONS";

  /* PoCL would keep the value of its own for all later tests, and leak it in each build. */
  if (test_skip_unless (test_driver_is (f, "Oclgrind"), "a variable that it reads for each build"))
    return;

  test_write ("k.cl", TEST_KERNEL ("n"));
  for (int changes = 0; changes < 2; changes++)
    {
      g_setenv (variable, changes ? "-w -cl-single-precision-constant" : "-w -cl-opt-disable",
                TRUE);

      g_autoptr (GBytes) bundle = append (f, NULL, NULL, CCL_BUNDLE_DEFAULT);

      g_unsetenv (variable);
      g_assert_cmpint (has_sources (f, bundle), ==, !changes);
    }
}

/* The header is read only for the bundle, so by then it may differ from what the binary has. */
static void
test_edited_header (Fixture *f)
{
  g_autofree char *options =
      g_strconcat ("-cl-kernel-arg-info -I ", test_driver_path ("inc"), NULL);
  g_autoptr (CCLProgram) program =
      ccl_program_new_from_source (f->ctx, "#include <h.h>\n" TEST_KERNEL ("H + n"), &f->err);

  test_write ("inc/h.h", "#define H 4\n");
  ccl_program_build (program, options, &f->err);

  g_autoptr (GBytes) before = ccl_program_pack_bundle (program, NULL, CCL_BUNDLE_DEFAULT, &f->err);
  g_assert_true (has_sources (f, before));

  /* A file's time may have whole seconds only. */
  g_usleep (G_USEC_PER_SEC);
  test_write ("inc/h.h", "#define H 7\n");

  g_autoptr (GBytes) after = ccl_program_pack_bundle (program, NULL, CCL_BUNDLE_DEFAULT, &f->err);
  g_assert_false (has_sources (f, after));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_setenv ("CCL_CACHE", "0", TRUE);
  test_add ("/bundle/round-trip", test_round_trip);
  test_add ("/bundle/fallback", test_fallback);
  test_add ("/bundle/no-source", test_no_source);
  test_add ("/bundle/damage", test_damage);
  test_add ("/bundle/append", test_append);
  test_add ("/bundle/append-differing", test_append_differing);
  test_add ("/bundle/computed-include", test_computed_include);
  test_add ("/bundle/opaque", test_opaque);
  test_add ("/bundle/hidden-rules", test_hidden_rules);
  test_add ("/bundle/release-3.0", test_release_3_0);
  test_add ("/bundle/release-3.0-without-headers", test_release_3_0_without_headers);
  test_add ("/bundle/malformed-sources", test_malformed_sources);
  test_add ("/bundle/cf4ocl-program", test_cf4ocl_program);
  test_add ("/bundle/edited-header", test_edited_header);
  test_add ("/bundle/context-gone", test_context_gone);
  test_add ("/bundle/resource", test_resource);
  test_add ("/bundle/bare-binary", test_bare_binary);
  return g_test_run ();
}
