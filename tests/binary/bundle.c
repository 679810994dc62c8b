/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test.h"
#include "samples.h"

#define PAYLOAD_TYPE "(a(ssssssaya{sa(ssuut)}aya{sv})(uayaya(uus))a{sv})"

static GByteArray *
encode (const CCLBundle *bundle)
{
  g_autoptr (GError) err = NULL;
  GBytes *bytes = ccl_bundle_encode (bundle, &err);

  g_assert_no_error (err);
  return g_bytes_unref_to_array (bytes);
}

static CCLBundle *
decode (const GByteArray *file)
{
  g_autoptr (GError) err = NULL;
  CCLBundle *bundle = ccl_bundle_decode (file->data, file->len, &err);

  g_assert_no_error (err);
  return bundle;
}

/* Files of version 1 stay readable, and the writer still writes the same bytes. */
static void
test_version_1 (void)
{
  g_autoptr (GByteArray) file = sample_read ("version-1.cclb");
  g_autoptr (CCLBundle) expected = sample_new_bundle ();
  g_autoptr (CCLBundle) bundle = decode (file);
  g_autoptr (GByteArray) written = encode (expected);

  g_assert_cmpmem (written->data, written->len, file->data, file->len);
  memset (file->data, 0, file->len);

  g_assert_cmpuint (bundle->entries->len, ==, 2);
  for (guint i = 0; i < 2; i++)
    {
      const CCLBundleEntry *wanted = expected->entries->pdata[i];
      const CCLBundleEntry *entry = ccl_bundle_find_entry (bundle, &wanted->identity);

      g_assert_true (entry == bundle->entries->pdata[i]);
      g_assert_cmpstr (entry->options, ==, wanted->options);
      g_assert_true (g_bytes_equal (entry->binary, wanted->binary));
      g_assert_cmpvariant (entry->signatures, wanted->signatures);
      g_assert_cmpvariant (entry->extras, wanted->extras);
    }
  g_assert_cmpint (bundle->fallback.kind, ==, CCL_FALLBACK_SOURCE);
  g_assert_true (g_bytes_equal (bundle->fallback.contents, expected->fallback.contents));
  g_assert_cmpstr (bundle->fallback.options, ==, "-DSAMPLE");
  g_assert_cmpvariant (bundle->fallback.lines, expected->fallback.lines);
  g_assert_cmpvariant (bundle->extras, expected->extras);
}

/* A reader written from doc/bundle-format.md alone. */
static void
test_as_documented (void)
{
  g_autoptr (GByteArray) file = sample_read ("version-1.cclb");
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  guint8 digest[32];

  g_assert_cmpmem (file->data, 16, "\211Coracle\r\n\032\n\1\0\0", 16);
  g_assert_cmpuint (GUINT64_FROM_LE (*(guint64 *) (file->data + 16)), ==, file->len - 56);

  g_checksum_update (checksum, file->data, 24);
  g_checksum_update (checksum, file->data + 56, file->len - 56);
  g_checksum_get_digest (checksum, digest, &(gsize){ 32 });
  g_assert_cmpmem (file->data + 24, 32, digest, 32);

  g_autoptr (GVariant) payload = g_variant_ref_sink (g_variant_new_from_data (
      G_VARIANT_TYPE (PAYLOAD_TYPE), file->data + 56, file->len - 56, FALSE, NULL, NULL));
  g_assert_true (g_variant_is_normal_form (payload));
}

static void
test_empty (void)
{
  g_autoptr (CCLBundle) empty = ccl_bundle_new ();
  g_autoptr (GByteArray) file = encode (empty);
  g_autoptr (CCLBundle) bundle = decode (file);

  g_assert_cmpuint (bundle->entries->len, ==, 0);
  g_assert_cmpint (bundle->fallback.kind, ==, CCL_FALLBACK_NONE);
  g_assert_null (bundle->fallback.contents);
  g_assert_cmpuint (g_variant_n_children (bundle->extras), ==, 0);
}

static void
test_identity (void)
{
  g_autoptr (CCLBundle) bundle = ccl_bundle_new ();
  g_autoptr (GBytes) binary = g_bytes_new ("x", 1);

  /* Each of the six texts tells entries apart, and the second round replaces the first. */
  for (guint i = 0; i < 12; i++)
    {
      char *t[6] = { "a", "a", "a", "a", "a", "a" };

      t[i % 6] = "b";
      ccl_bundle_add_entry (bundle, &(CCLDeviceIdentity){ t[0], t[1], t[2], t[3], t[4], t[5] },
                            i < 6 ? "old" : "new", NULL, binary, NULL);
      g_assert_cmpuint (bundle->entries->len, ==, MIN (i + 1, 6));
      g_assert_cmpstr (((CCLBundleEntry *) bundle->entries->pdata[i % 6])->options, ==,
                       i < 6 ? "old" : "new");
    }
  g_assert_null (
      ccl_bundle_find_entry (bundle, &(CCLDeviceIdentity){ "a", "a", "a", "a", "a", "a" }));
}

static void
test_spirv_fallback (void)
{
  g_autoptr (GBytes) module = g_byte_array_free_to_bytes (sample_read ("rich.spv"));
  g_autoptr (CCLBundle) bundle = ccl_bundle_new ();

  ccl_bundle_set_fallback (bundle, CCL_FALLBACK_SPIRV, module, NULL, NULL);

  g_autoptr (GByteArray) file = encode (bundle);
  g_autoptr (CCLBinaryInfo) info = sample_parse (file);
  g_assert_cmpint (info->bundle->fallback.kind, ==, CCL_FALLBACK_SPIRV);
  g_assert_true (g_bytes_equal (info->bundle->fallback.contents, module));
  g_assert_cmpuint (info->kernels->len, ==, 3);
}

static void
test_unknown_fallback (void)
{
  g_autoptr (CCLBundle) later = sample_new_bundle ();

  later->fallback.kind = CCL_FALLBACK_FILES + 1;

  g_autoptr (GByteArray) file = encode (later);
  g_autoptr (CCLBundle) bundle = decode (file);
  g_assert_cmpuint (bundle->entries->len, ==, 2);
  g_assert_cmpint (bundle->fallback.kind, ==, CCL_FALLBACK_NONE);
}

static void
test_any_change (void)
{
  g_autoptr (GByteArray) file = sample_read ("version-1.cclb");

  for (guint i = 0; i < file->len; i++)
    for (guint bit = 1; bit < 256; bit <<= 1)
      {
        file->data[i] ^= bit;
        sample_assert_refused (file->data, file->len, i < 24 ? "a bundle" : "checksum");
        file->data[i] ^= bit;
      }
  for (guint size = 1; size < file->len; size++)
    sample_assert_refused (file->data, size, "a bundle");

  /* As a transfer in text mode would. */
  g_byte_array_remove_index (file, 8);
  sample_assert_refused (file->data, file->len, "header is damaged");
}

static void
test_newer_version (void)
{
  g_autoptr (GByteArray) file = sample_read ("version-1.cclb");
  g_autoptr (GError) err = NULL;

  sample_patch (file, 12, 2, 4);
  g_assert_null (ccl_bundle_decode (file->data, file->len, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "format version 2", "up to version 1",
                "newer Coracle");
}

/* Under a right checksum, what GLib calls normal form decides. */
static void
test_malformed (void)
{
  g_autoptr (GByteArray) file = sample_read ("version-1.cclb");
  guint n_malformed = 0;

  for (guint i = CCL_BUNDLE_HEADER_SIZE; i < file->len; i++)
    {
      file->data[i] ^= 0x41;
      ccl_bundle_seal (file->data, file->len);

      g_autoptr (GVariant) payload = g_variant_ref_sink (g_variant_new_from_data (
          G_VARIANT_TYPE (PAYLOAD_TYPE), file->data + CCL_BUNDLE_HEADER_SIZE,
          file->len - CCL_BUNDLE_HEADER_SIZE, FALSE, NULL, NULL));
      if (!g_variant_is_normal_form (payload))
        {
          sample_assert_refused (file->data, file->len, "malformed");
          n_malformed++;
        }
      file->data[i] ^= 0x41;
    }
  g_assert_cmpuint (n_malformed, >, 0);
}

static void
test_not_a_bundle (void)
{
  g_autoptr (GError) err = NULL;

  g_assert_null (ccl_bundle_decode ("kernel", 6, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "does not start");
  g_assert_null (ccl_bundle_decode (NULL, 0, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "cut short");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/bundle/version-1", test_version_1);
  test_add_bare ("/bundle/as-documented", test_as_documented);
  test_add_bare ("/bundle/empty", test_empty);
  test_add_bare ("/bundle/identity", test_identity);
  test_add_bare ("/bundle/spirv-fallback", test_spirv_fallback);
  test_add_bare ("/bundle/unknown-fallback", test_unknown_fallback);
  test_add_bare ("/bundle/any-change", test_any_change);
  test_add_bare ("/bundle/newer-version", test_newer_version);
  test_add_bare ("/bundle/malformed", test_malformed);
  test_add_bare ("/bundle/not-a-bundle", test_not_a_bundle);
  return g_test_run ();
}
