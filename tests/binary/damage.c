/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Damage that the bytes can show, in every format. */

#include "ccl-test.h"
#include "samples.h"

/* Shorter than this, a binary may no longer show its kind. */
#define MAGIC_SIZE 64

static void
test_every_cut (gconstpointer data)
{
  g_autoptr (GByteArray) binary = sample_new (GPOINTER_TO_INT (data));

  for (gsize size = 0; size < binary->len; size++)
    if (size == 0 || ccl_binary_detect (binary->data, size) > CCL_BINARY_TEXT)
      sample_assert_refused (binary->data, size, size > 0 ? "cut short" : "empty");
    else
      g_assert_true (size < MAGIC_SIZE || GPOINTER_TO_INT (data) == CCL_BINARY_PTX);
}

static void
test_zeroed (gconstpointer data)
{
  g_autoptr (GByteArray) binary = sample_new (GPOINTER_TO_INT (data));

  for (gsize tenths = 8; tenths >= 2; tenths--)
    {
      gsize kept = binary->len * tenths / 10;

      memset (binary->data + kept, 0, binary->len - kept);
      sample_assert_refused (binary->data, binary->len, "Cannot read");
    }
}

static void
test_appended (gconstpointer data)
{
  for (int fill = 0; fill < 256; fill++)
    {
      g_autoptr (GByteArray) binary = sample_new (GPOINTER_TO_INT (data));

      g_byte_array_set_size (binary, binary->len + 40);
      memset (binary->data + binary->len - 40, fill, 40);
      sample_assert_refused (binary->data, binary->len, "Cannot read");
    }
}

/* PTX without a closing NUL is still seen to be cut if a bracket or statement is left open. */
static void
test_ptx_without_nul (void)
{
  static const char *const cuts[] = { "ld.param.u32", ".reqntid", "add_n\n",
                                      "= 7",          "generic",  " } */" };
  g_autoptr (GByteArray) binary = sample_read ("sample.ptx");
  g_autofree char *text = g_strndup ((const char *) binary->data, binary->len);

  for (gsize i = 0; i < G_N_ELEMENTS (cuts); i++)
    sample_assert_refused (text, strstr (text, cuts[i]) - text, "cut short");
  sample_assert_refused (text, strstr (text, ".target") - text, "header");
}

static void
test_other_samples (void)
{
  GByteArray *binaries[] = { sample_new_rusticl (NULL), sample_read ("untyped.spv"),
                             sample_read ("gfx803.hsaco") };

  for (gsize i = 0; i < G_N_ELEMENTS (binaries); i++)
    {
      g_autoptr (GByteArray) binary = binaries[i];

      for (gsize size = MAGIC_SIZE; size < binary->len; size++)
        sample_assert_refused (binary->data, size, "cut short");
    }
}

static void
test_no_sections (void)
{
  g_autoptr (GByteArray) binary = sample_read ("gfx1030.hsaco");
  const gsize end = 2932; /* of the last segment */

  sample_patch (binary, 40, 0, 8);
  sample_patch (binary, 60, 0, 4);
  for (gsize size = MAGIC_SIZE; size < end; size++)
    sample_assert_refused (binary->data, size, "cut short");

  g_autoptr (CCLBinaryInfo) info = sample_parse (g_byte_array_set_size (binary, end));
  g_assert_cmpstr (info->target, ==, "gfx1030");
}

static void
test_inner_part (void)
{
  g_autoptr (GByteArray) bitcode = sample_read ("add.bc");
  g_autoptr (GByteArray) server = sample_new_pocl (11, 1, g_byte_array_set_size (bitcode, 1000));
  g_autoptr (GByteArray) remote = sample_new_pocl (11, 2, server);

  sample_assert_refused (remote->data, remote->len,
                         "in its part '/program.bc': in its part '/program.bc': it is cut short");
}

static void
test_nesting (void)
{
  g_autoptr (GByteArray) binary = sample_read ("add.bc");

  for (int i = 0; i < 20; i++)
    {
      g_autoptr (GByteArray) inner = g_steal_pointer (&binary);

      binary = sample_new_pocl (11, 1, inner);
    }
  sample_assert_refused (binary->data, binary->len, "nested too deeply");
}

static void
test_spirv_bound (void)
{
  g_autoptr (GByteArray) binary = sample_read ("add.spv");

  sample_patch (binary, 12, G_MAXUINT32, 4);
  sample_assert_refused (binary->data, binary->len, "limit is 4194303");
  sample_patch (binary, 12, 2, 4);
  sample_assert_refused (binary->data, binary->len, "damaged near byte");
}

#define ADD_WORDS(array, ...)                                                                      \
  g_array_append_vals (array, (guint32[]){ __VA_ARGS__ }, sizeof ((guint32[]){ __VA_ARGS__ }) / 4)

/* Many entry points into one function of many parameters would take quadratic time to list. */
static void
test_spirv_amplification (void)
{
  const guint32 count = 5000;
  g_autoptr (GArray) words = g_array_new (FALSE, FALSE, sizeof (guint32));

  ADD_WORDS (words, 0x07230203, 0x10000, 0, count + 3, 0, 3 << 16 | 14, 2, 2);
  for (guint32 i = 0; i < count; i++)
    ADD_WORDS (words, 4 << 16 | 15, 6, 1, 'k');
  ADD_WORDS (words, 4 << 16 | 21, 2, 32, 0, 5 << 16 | 54, 2, 1, 0, 2);
  for (guint32 i = 0; i < count; i++)
    ADD_WORDS (words, 3 << 16 | 55, 2, 3 + i);
  ADD_WORDS (words, 1 << 16 | 56);

  sample_assert_refused (words->data, words->len * sizeof (guint32), "more work");
}

static void
add_for_kind (const char *name, CCLBinaryKind kind, GTestDataFunc func)
{
  g_autofree char *path = g_strdup_printf ("/damage/%s/%s", name, ccl_binary_kind_get_nick (kind));

  test_add_data (path, func, GINT_TO_POINTER (kind));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  for (CCLBinaryKind kind = CCL_BINARY_POCL; kind <= CCL_BINARY_BUNDLE; kind++)
    {
      add_for_kind ("every-cut", kind, test_every_cut);

      /* Of a bare ELF file only the headers are known, and anything may follow a GPU's too. */
      if (kind != CCL_BINARY_ELF)
        add_for_kind ("zeroed", kind, test_zeroed);
      if (kind != CCL_BINARY_ELF && kind != CCL_BINARY_AMDGPU && kind != CCL_BINARY_ZEBIN)
        add_for_kind ("appended", kind, test_appended);
    }
  test_add_bare ("/damage/ptx-without-nul", test_ptx_without_nul);
  test_add_bare ("/damage/every-cut/others", test_other_samples);
  test_add_bare ("/damage/no-sections", test_no_sections);
  test_add_bare ("/damage/inner-part", test_inner_part);
  test_add_bare ("/damage/nesting", test_nesting);
  test_add_bare ("/damage/spirv-bound", test_spirv_bound);
  test_add_bare ("/damage/spirv-amplification", test_spirv_amplification);
  return g_test_run ();
}
