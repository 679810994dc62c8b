/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What each format tells, when it is intact. */

#include "ccl-test.h"
#include "samples.h"

#define RICH_KERNELS "['add', 'values', 'objects']"
#define RICH_VARIABLES                                                                             \
  "[('table', 20, true), ('counter', 4, false), ('hidden', 16, false), ('points', 36, false), "    \
  "('corner', 16, false), ('cursor', 8, false)]"

static GVariant *
inspect (const GByteArray *binary)
{
  g_autoptr (GError) err = NULL;
  GVariant *dict = ccl_binary_inspect (binary->data, binary->len, &err);

  g_assert_no_error (err);
  g_assert_false (g_variant_is_floating (dict));
  return dict;
}

/* @expected is in GVariant's text form, or NULL if the key must be absent. */
static void
assert_key (GVariant *dict, const char *key, const char *expected)
{
  g_autoptr (GVariant) value = g_variant_lookup_value (dict, key, NULL);

  g_assert_cmpint (value != NULL, ==, expected != NULL);
  if (value != NULL)
    {
      g_autoptr (GVariant) wanted =
          g_variant_parse (g_variant_get_type (value), expected, NULL, NULL, NULL);

      g_assert_cmpvariant (value, wanted);
    }
}

static void
test_detect_text (void)
{
  static const struct
  {
    const char *text;
    CCLBinaryKind kind;
  } cases[] = {
    { "", CCL_BINARY_TEXT },
    { "kernel void k (void) {}", CCL_BINARY_TEXT },
    { "// .version 7.0\n// .target sm_50\nkernel void k (void) {}", CCL_BINARY_TEXT },
    { "/*\n.version 7.0\n.target sm_50\n*/ kernel void k (void) {}", CCL_BINARY_TEXT },
    { "// continued \\\r\n.version 7.0\r\nkernel void k (void) {}", CCL_BINARY_TEXT },
    { "/*/\n.version 7.0", CCL_BINARY_TEXT },
    { "#if 0\n.version 7.0\n#endif", CCL_BINARY_TEXT },
    { "\xef\xbb\xbf/* caf\xe9 */", CCL_BINARY_TEXT },
    { "poclbin f (void);", CCL_BINARY_TEXT },
    { "BC f (void);", CCL_BINARY_TEXT },
    { ".version 7.0", CCL_BINARY_PTX },
    { "// kernel void k (void) {}\r\n/* a */\t.version 7.0", CCL_BINARY_PTX },
    { "\xef\xbb\xbf// old Mac\r.version 7.0", CCL_BINARY_PTX },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_cmpint (ccl_binary_detect (cases[i].text, strlen (cases[i].text)), ==,
                       cases[i].kind);
      g_assert_cmpint (ccl_binary_detect (cases[i].text, strlen (cases[i].text) + 1), ==,
                       cases[i].kind);
    }
  g_assert_cmpint (ccl_binary_detect ("k\0e\0r\0", 6), ==, CCL_BINARY_UNKNOWN);
}

static void
test_any_alignment (void)
{
  for (CCLBinaryKind kind = CCL_BINARY_POCL; kind <= CCL_BINARY_BUNDLE; kind++)
    {
      g_autoptr (GByteArray) binary = sample_new (kind);
      g_autoptr (GVariant) expected = inspect (binary);

      for (gsize offset = 1; offset < 8; offset++)
        {
          g_autofree guint8 *allocation = g_malloc (offset + binary->len);
          const guint8 *data = memcpy (allocation + offset, binary->data, binary->len);
          g_autoptr (GVariant) dict = ccl_binary_inspect (data, binary->len, NULL);

          g_assert_cmpint (ccl_binary_detect (data, binary->len), ==, kind);
          g_assert_cmpvariant (dict, expected);
        }
    }
}

static void
test_inspect_errors (void)
{
  g_autoptr (GError) err = NULL;

  g_assert_null (ccl_binary_inspect (NULL, 0, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "empty");
  g_assert_null (ccl_binary_inspect ("int x;", 6, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "6 bytes of text");

  /* The size alone decides, before a byte is read. */
  g_assert_null (ccl_binary_inspect ("", CCL_BINARY_MAX_SIZE + 1, &err));
  g_assert_null (ccl_binary_inspect (NULL, 1, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "limit is 1073741824");
}

static void
test_pocl (void)
{
  g_autoptr (GByteArray) bitcode = sample_read ("add.bc");
  g_autoptr (GByteArray) old = sample_new_pocl (9, 0xabc, bitcode);
  g_autoptr (GVariant) dict = inspect (old);

  assert_key (dict, "format", "'pocl'");
  assert_key (dict, "version", "'9'");
  assert_key (dict, "target", "'spir64, id 0000000000000abc'");
  assert_key (dict, "type", "'executable'");
  assert_key (dict, "kernels", "['add']");
  assert_key (dict, "variables", "[('table', 20, true)]");
  assert_key (dict, "variables-complete", "true");

  g_autoptr (GByteArray) server = sample_new (CCL_BINARY_POCL);
  g_autoptr (GByteArray) remote = sample_new_pocl (11, 7, server);
  g_autoptr (CCLBinaryInfo) info = sample_parse (remote);

  g_assert_cmphex (info->device_id, ==, 7);
  g_assert_cmphex (info->server_device_id, ==, ccl_pocl_device_id (SAMPLE_POCL_TARGET));
  g_assert_cmpuint (info->kernels->len, ==, 1);
  g_assert_cmpuint (info->variables->len, ==, 6);
  g_assert_true (info->variables_partial);

  /* As PoCL 3.1 wrote it. */
  g_assert_cmphex (ccl_pocl_device_id ("pthread-x86_64-pc-linux-gnu-haswell"), ==,
                   0x00ed1684c2b7fb5a);
}

static void
test_pocl_other_version (void)
{
  g_autoptr (GByteArray) binary = sample_new (CCL_BINARY_POCL);

  /* Version 12 added a field within each kernel's record. */
  sample_patch (binary, 16, 12, 4);
  g_autoptr (GVariant) known = inspect (binary);
  assert_key (known, "kernels", "['add']");

  sample_patch (binary, 16, 13, 4);
  memset (binary->data + 20, 0xff, binary->len - 20);

  g_autoptr (GVariant) dict = inspect (binary);
  assert_key (dict, "version", "'13'");
  assert_key (dict, "kernels", NULL);
}

static void
test_intel (void)
{
  g_autoptr (GByteArray) binary = sample_new (CCL_BINARY_INTEL);
  g_autoptr (GVariant) dict = inspect (binary);

  assert_key (dict, "format", "'intel'");
  assert_key (dict, "version", "'23'");
  assert_key (dict, "target", "'AVX2'");
  assert_key (dict, "type", "'executable'");
  assert_key (dict, "kernels", RICH_KERNELS);
  assert_key (dict, "variables", RICH_VARIABLES);

  sample_patch (binary, 16, 0xff02, 2);
  g_autoptr (GVariant) object = inspect (binary);
  assert_key (object, "type", "'object'");
  assert_key (object, "target", "'spir64'");

  /* A later release may rename its sections. */
  binary->data[sample_find (binary, ".ocl.ir") + 1] = 'x';
  g_autoptr (GVariant) later = inspect (binary);
  assert_key (later, "vendor", "'Intel'");
  assert_key (later, "kernels", NULL);

  /* The file type alone does not make it the CPU runtime's. */
  g_autoptr (GByteArray) other = sample_new (CCL_BINARY_ELF);
  sample_patch (other, 16, 0xff04, 2);
  g_assert_cmpint (ccl_binary_detect (other->data, other->len), ==, CCL_BINARY_ELF);
}

static void
test_amdgpu (void)
{
  static const char *const cases[][4] = {
    { "gfx90a.hsaco", "'4'", "'gfx90a:xnack-'", "'executable'" },
    { "gfx1030.hsaco", "'3'", "'gfx1030'", "'executable'" },
    { "gfx803.hsaco", "'2'", "'gfx803'", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GByteArray) binary = sample_read (cases[i][0]);
      g_autoptr (GVariant) dict = inspect (binary);

      assert_key (dict, "format", "'amdgpu'");
      assert_key (dict, "vendor", "'AMD'");
      assert_key (dict, "version", cases[i][1]);
      assert_key (dict, "target", cases[i][2]);
      assert_key (dict, "type", cases[i][3]);
      assert_key (dict, "kernels", "['add', 'null']");
    }
}

/* The numbers are those that Clang 15 writes. */
static void
test_amdgpu_processors (void)
{
  static const char *const names[] = {
    [0x1f] = "'processor 0x1f'", [0x20] = "'gfx600'",         [0x27] = "'processor 0x27'",
    [0x40] = "'gfx940'",         [0x41] = "'gfx1100'",        [0x42] = "'gfx1013'",
    [0x44] = "'gfx1103'",        [0x45] = "'gfx1036'",        [0x46] = "'gfx1101'",
    [0x47] = "'gfx1102'",        [0x48] = "'processor 0x48'",
  };
  g_autoptr (GByteArray) binary = sample_read ("gfx1030.hsaco");

  for (gsize number = 0; number < G_N_ELEMENTS (names); number++)
    if (names[number] != NULL)
      {
        sample_patch (binary, 48, number, 1);
        g_autoptr (GVariant) dict = inspect (binary);
        assert_key (dict, "target", names[number]);
      }
}

/* Only for HSA does a lack of descriptors show that there are no kernels. PAL has none at all. */
static void
test_amdgpu_no_descriptors (void)
{
  g_autoptr (GByteArray) binary = sample_read ("gfx1030.hsaco");

  for (gsize i = 0; i + 3 <= binary->len; i++)
    if (memcmp (binary->data + i, ".kd", 3) == 0)
      binary->data[i] = '_';
  g_autoptr (GVariant) hsa = inspect (binary);
  assert_key (hsa, "kernels", "[]");

  binary->data[7] = 65;
  g_autoptr (GVariant) pal = inspect (binary);
  assert_key (pal, "kernels", NULL);
}

static void
test_amdgpu_future (void)
{
  g_autoptr (GByteArray) binary = sample_new (CCL_BINARY_AMDGPU);

  binary->data[8] = 7;
  binary->data[48] = 0x7f;
  memcpy (binary->data + sample_find (binary, "gfx90a"), "gfx99z", 6);
  g_autoptr (GVariant) dict = inspect (binary);
  assert_key (dict, "version", "'9'");
  assert_key (dict, "target", "'gfx99z:xnack-'");

  /* Metadata that cannot be read is left to the driver. */
  binary->data[sample_find (binary, "amdhsa.kernels") - 1] = 0xc7;
  g_autoptr (GVariant) unread = inspect (binary);
  assert_key (unread, "target", "'processor 0x7f'");
  assert_key (unread, "kernels", "['add', 'null']");
}

static void
assert_target (const GByteArray *binary, const char *expected)
{
  g_autoptr (GVariant) dict = inspect (binary);

  assert_key (dict, "format", "'zebin'");
  assert_key (dict, "target", expected);
}

static void
test_zebin (void)
{
  g_autoptr (GByteArray) binary = sample_new (CCL_BINARY_ZEBIN);
  g_autoptr (GVariant) dict = inspect (binary);

  assert_key (dict, "vendor", "'Intel'");
  assert_key (dict, "kernels", "['add', 'null']");
  assert_target (binary, "'Tiger Lake'");

  /* A note is 24 bytes: two sizes, its type, its owner and its value. The first has the family. */
  gsize note = sample_find (binary, "IntelGT") - 12;
  sample_patch (binary, note + 20, 9999, 4);
  assert_target (binary, "'family 9999'");

  /* Later compilers add the hardware's version. */
  sample_patch (binary, note + 20, 1274, 4);
  sample_patch (binary, note + 24 + 8, 6, 4);
  sample_patch (binary, note + 24 + 20, 0x05004004, 4);
  assert_target (binary, "'Battlemage, 20.1.4'");

  /* The first ones had no notes. */
  memset (binary->data + note, 0, 48);
  assert_target (binary, NULL);
  sample_patch (binary, 16, 0xff12, 2);
  sample_patch (binary, 18, 18, 2);
  assert_target (binary, "'Skylake'");
}

static void
test_bitcode (void)
{
  g_autoptr (GByteArray) binary = sample_new (CCL_BINARY_BITCODE);
  g_autoptr (GVariant) dict = inspect (binary);
  g_autoptr (CCLBinaryInfo) info = sample_parse (binary);

  assert_key (dict, "format", "'bitcode'");
  assert_key (dict, "target", "'spir64'");
  assert_key (dict, "type", NULL);
  assert_key (dict, "kernels", RICH_KERNELS);
  assert_key (dict, "variables", RICH_VARIABLES);
  g_assert_true (g_str_has_prefix (info->producer, "LLVM15."));
  g_assert_cmpuint (info->llvm_major, ==, 15);
  g_assert_false (g_array_index (info->variables, CCLBinaryVariable, 1).is_static);
  g_assert_true (g_array_index (info->variables, CCLBinaryVariable, 2).is_static);

  g_byte_array_prepend (binary, (const guint8[20]){ 0xde, 0xc0, 0x17, 0x0b, [8] = 20 }, 20);
  sample_patch (binary, 12, binary->len - 20, 4);
  g_autoptr (GVariant) wrapped = inspect (binary);
  assert_key (wrapped, "kernels", RICH_KERNELS);
}

static void
test_bitcode_i386 (void)
{
  g_autoptr (GByteArray) binary = sample_read ("i386.bc");
  g_autoptr (GVariant) dict = inspect (binary);

  assert_key (dict, "variables",
              "[('table', 20, true), ('mixed', 24, true), ('same_size', 24, true)]");
}

static void
assert_params (GVariant *dict, const char *kernel, const char *expected)
{
  static const char *const addresses[] = { "global", "local", "constant", "private" };
  static const char *const accesses[] = { " read", " write", " read-write", "" };
  g_autoptr (GVariant) signatures = g_variant_lookup_value (dict, "parameters", NULL);
  g_autoptr (GVariantIter) iter = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  const char *name, *type;
  guint32 address, access;
  guint64 qualifiers;

  g_assert_true (g_variant_lookup (signatures, kernel, "a(ssuut)", &iter));
  while (g_variant_iter_next (iter, "(&s&suut)", &name, &type, &address, &access, &qualifiers))
    g_string_append_printf (text, "%s%s%s%s%s%s %s:%s; ",
                            addresses[address - CL_KERNEL_ARG_ADDRESS_GLOBAL],
                            accesses[access - CL_KERNEL_ARG_ACCESS_READ_ONLY],
                            qualifiers & CL_KERNEL_ARG_TYPE_CONST ? " const" : "",
                            qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT ? " restrict" : "",
                            qualifiers & CL_KERNEL_ARG_TYPE_VOLATILE ? " volatile" : "",
                            qualifiers & CL_KERNEL_ARG_TYPE_PIPE ? " pipe" : "", type, name);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_spirv (void)
{
  g_autoptr (GByteArray) binary = sample_read ("rich.spv");
  g_autoptr (GVariant) dict = inspect (binary);

  assert_key (dict, "format", "'spirv'");
  assert_key (dict, "version", "'1.1'");
  assert_key (dict, "target", "'SPIR-V 1.1, 64-bit'");
  assert_key (dict, "kernels", RICH_KERNELS);
  assert_key (dict, "variables", RICH_VARIABLES);
  assert_key (dict, "spec-constants", "[(3, 4), (8, 8), (9, 1)]");
  assert_params (dict, "values",
                 "constant const restrict float4*:; local i32*:; global volatile i8*:; "
                 "private i32x2:; private struct Point:; private i64:; global struct Point*:; ");
  assert_params (dict, "objects",
                 "global read image2d_t:; global write image2d_array_t:; private sampler_t:; "
                 "global read pipe :; ");

  for (guint i = 0; i < binary->len; i += 4)
    *(guint32 *) (binary->data + i) = GUINT32_SWAP_LE_BE (*(guint32 *) (binary->data + i));
  g_autoptr (GVariant) swapped = inspect (binary);
  g_assert_cmpvariant (swapped, dict);
}

static void
test_spirv_declared_types (void)
{
  g_autoptr (GByteArray) binary = sample_read ("rich-typed.spv");
  g_autoptr (GVariant) dict = inspect (binary);

  assert_params (dict, "values",
                 "constant const restrict float4*:c; local uint*:l; global volatile uchar*:u; "
                 "private uint2:v; private Point:p; private ulong:z; global Point*:out; ");
  assert_params (dict, "objects",
                 "global read image2d_t:in; global write image2d_array_t:out; "
                 "private sampler_t:s; global read pipe int:p; ");

  g_autoptr (GVariant) declarations = g_variant_lookup_value (dict, "declarations", NULL);
  g_autofree char *text = g_variant_print (declarations, FALSE);

  g_assert_cmpstr (
      text, ==,
      "{'add': ['global int* x', 'int n'], "
      "'values': ['constant float4* c', 'local uint* l', 'global uchar* u', 'uint2 v', "
      "'Point p', 'ulong z', 'global Point* out'], "
      "'objects': ['read_only image2d_t in', 'write_only image2d_array_t out', "
      "'sampler_t s', 'read_only pipe int p']}");
}

static void
test_spirv_extensions (void)
{
  g_autoptr (GByteArray) binary = sample_read ("untyped.spv");
  g_autoptr (GVariant) dict = inspect (binary);

  assert_key (dict, "variables", "[('counters', 12, false)]");
  assert_params (dict, "add", "global void*:x; private i32:n; ");

  /* The variable's instruction becomes one of a future extension, and one more follows the end. */
  sample_patch (binary, sample_find (binary, "\x42\x11\x06"), 9999, 2);
  g_byte_array_append (binary, (const guint8[]){ 0x0f, 0x27, 1, 0 }, 4);
  g_autoptr (GVariant) future = inspect (binary);
  assert_key (future, "kernels", "['add']");
  assert_key (future, "variables", "[]");
}

static void
test_spirv_groups (void)
{
  g_autoptr (GByteArray) binary = sample_read ("groups.spv");
  g_autoptr (GVariant) dict = inspect (binary);
  g_autoptr (CCLBinaryInfo) info = sample_parse (binary);

  assert_key (dict, "spec-constants", "[(7, 4)]");
  assert_key (dict, "variables", "[('total', 4, false)]");
  g_assert_false (g_array_index (info->variables, CCLBinaryVariable, 0).is_static);
}

static void
test_spirv_only_constants (void)
{
  g_autoptr (GByteArray) binary = sample_read ("constants.spv");
  g_autoptr (GVariant) dict = inspect (binary);

  assert_key (dict, "kernels", "[]");
  assert_key (dict, "variables", "[]");
}

static void
test_rusticl (void)
{
  static const char *const cases[][3] = { { NULL, "'1'", "'SPIR-V 1.1, 64-bit'" },
                                          { "Odd GPU", "'2'", "'Odd GPU'" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GByteArray) binary = sample_new_rusticl (cases[i][0]);
      g_autoptr (GVariant) dict = inspect (binary);

      assert_key (dict, "format", "'rusticl'");
      assert_key (dict, "version", cases[i][1]);
      assert_key (dict, "target", cases[i][2]);
      assert_key (dict, "type", "'library'");
      assert_key (dict, "kernels", RICH_KERNELS);
      assert_params (dict, "add", "global int*:x; private int:n; ");
    }

  g_autoptr (GByteArray) later = sample_new_rusticl ("Odd GPU");
  sample_patch (later, 8, 2, 4);
  memset (later->data + 12, 0xff, later->len - 12);

  g_autoptr (GVariant) dict = inspect (later);
  assert_key (dict, "version", "'3'");
  assert_key (dict, "kernels", NULL);
}

static void
test_ptx (void)
{
  g_autoptr (GByteArray) plain = sample_read ("sample.ptx");
  g_autoptr (GByteArray) from_driver = sample_new (CCL_BINARY_PTX);
  g_autoptr (GString) text = g_string_new_len ((const char *) plain->data, plain->len);

  g_string_replace (text, "\n", "\r\n", 0);
  g_string_prepend (text, "\xef\xbb\xbf// caf\xe9\r\n");

  g_autoptr (GByteArray) edited = sample_copy (text->str, text->len);
  const GByteArray *binaries[] = { plain, from_driver, edited };

  for (gsize i = 0; i < G_N_ELEMENTS (binaries); i++)
    {
      g_autoptr (GVariant) dict = inspect (binaries[i]);

      assert_key (dict, "format", "'ptx'");
      assert_key (dict, "vendor", "'NVIDIA'");
      assert_key (dict, "version", "'7.8'");
      assert_key (dict, "target", "'sm_90'");
      assert_key (dict, "kernels", "['add', 'nothing']");
      assert_key (dict, "variables",
                  "[('table', 20, true), ('counter', 4, false), ('grid', 48, false), "
                  "('single', 8, false), ('corner', 16, false), ('cursor', 8, false)]");
    }
}

static void
test_bundle (void)
{
  g_autoptr (GByteArray) binary = sample_new (CCL_BINARY_BUNDLE);
  g_autoptr (GVariant) dict = inspect (binary);
  g_autoptr (GVariant) entries =
      g_variant_lookup_value (dict, "entries", G_VARIANT_TYPE ("aa{sv}"));
  g_autoptr (GVariant) first = g_variant_get_child_value (entries, 0);

  assert_key (dict, "format", "'bundle'");
  assert_key (dict, "kernels", "['add']");
  assert_key (dict, "variables", "[('counter', 4, false)]");
  assert_key (dict, "has-sources", "true");
  assert_key (dict, "source-format", "'opencl-c'");
  assert_key (dict, "source-options", "'-DSAMPLE'");
  assert_params (dict, "add", "global int*:x; ");

  g_assert_cmpuint (g_variant_n_children (entries), ==, 2);
  assert_key (first, "format", "'ptx'");
  assert_key (first, "size", "90");
  assert_key (first, "device-name", "'Wide'");
  assert_key (first, "driver-version", "'1.0'");
  assert_key (first, "options", "'-I caf\\ufffd'");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/formats/detect-text", test_detect_text);
  test_add_bare ("/formats/any-alignment", test_any_alignment);
  test_add_bare ("/formats/inspect-errors", test_inspect_errors);
  test_add_bare ("/formats/pocl", test_pocl);
  test_add_bare ("/formats/pocl-other-version", test_pocl_other_version);
  test_add_bare ("/formats/intel", test_intel);
  test_add_bare ("/formats/amdgpu", test_amdgpu);
  test_add_bare ("/formats/amdgpu-processors", test_amdgpu_processors);
  test_add_bare ("/formats/amdgpu-no-descriptors", test_amdgpu_no_descriptors);
  test_add_bare ("/formats/amdgpu-future", test_amdgpu_future);
  test_add_bare ("/formats/zebin", test_zebin);
  test_add_bare ("/formats/bitcode", test_bitcode);
  test_add_bare ("/formats/bitcode-i386", test_bitcode_i386);
  test_add_bare ("/formats/spirv", test_spirv);
  test_add_bare ("/formats/spirv-declared-types", test_spirv_declared_types);
  test_add_bare ("/formats/spirv-extensions", test_spirv_extensions);
  test_add_bare ("/formats/spirv-groups", test_spirv_groups);
  test_add_bare ("/formats/spirv-only-constants", test_spirv_only_constants);
  test_add_bare ("/formats/rusticl", test_rusticl);
  test_add_bare ("/formats/ptx", test_ptx);
  test_add_bare ("/formats/bundle", test_bundle);
  return g_test_run ();
}
