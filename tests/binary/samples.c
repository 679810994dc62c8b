/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "samples.h"

#include <coracle/ccl-error.h>
#include <string.h>

GByteArray *
sample_copy (const void *data, gsize size)
{
  return g_byte_array_append (g_byte_array_sized_new (size), data, size);
}

GByteArray *
sample_read (const char *name)
{
  g_autofree char *path =
      g_build_filename (g_getenv ("G_TEST_SRCDIR"), "binary", "data", name, NULL);
  g_autoptr (GError) err = NULL;
  g_autofree char *data = NULL;
  gsize size = 0;

  g_file_get_contents (path, &data, &size, &err);
  g_assert_no_error (err);
  return sample_copy (data, size);
}

void
sample_patch (GByteArray *binary, gsize offset, guint64 value, guint width)
{
  g_assert_cmpuint (offset + width, <=, binary->len);
  memcpy (binary->data + offset, &(guint64){ GUINT64_TO_LE (value) }, width);
}

gsize
sample_find (const GByteArray *binary, const char *text)
{
  for (gsize offset = 0; offset + strlen (text) <= binary->len; offset++)
    if (memcmp (binary->data + offset, text, strlen (text)) == 0)
      return offset;
  g_error ("The sample lacks '%s'", text);
}

static void
put (GByteArray *binary, guint64 value, guint width)
{
  g_byte_array_append (binary, (guint8 *) &(guint64){ GUINT64_TO_LE (value) }, width);
}

static void
put_counted (GByteArray *binary, const void *data, gsize size)
{
  put (binary, size, 4);
  g_byte_array_append (binary, data, size);
}

static void
put_zeros (GByteArray *binary, guint count)
{
  for (guint i = 0; i < count; i++)
    put (binary, 0, 1);
}

typedef struct
{
  const char *name;
  const void *data;
  gsize size;
} Section;

/* The table comes first, and the names last. */
static GByteArray *
new_elf (guint16 type, guint8 version, guint32 flags, const Section *sections, guint count)
{
  GByteArray *binary = sample_copy ("\177ELF\2\1", 6);
  g_autoptr (GByteArray) names = sample_copy ("", 1);

  put (binary, version, 1);
  put_zeros (binary, 64 * (count + 3) - binary->len);
  sample_patch (binary, 16, type, 2);
  sample_patch (binary, 18, 62, 2);
  sample_patch (binary, 40, 64, 8);
  sample_patch (binary, 48, flags, 4);
  sample_patch (binary, 58, 64, 2);
  sample_patch (binary, 60, count + 2, 2);
  sample_patch (binary, 62, count + 1, 2);

  for (guint i = 0; i <= count; i++)
    {
      Section section = i < count ? sections[i] : (Section){ NULL, names->data, names->len };
      gsize header = 64 * (i + 2);

      sample_patch (binary, header, i < count ? names->len : 0, 4);
      sample_patch (binary, header + 4, i < count ? 1 : 3, 4);
      sample_patch (binary, header + 24, binary->len, 8);
      sample_patch (binary, header + 32, section.size, 8);
      g_byte_array_append (binary, section.data, section.size);
      if (i < count)
        g_byte_array_append (names, (const guint8 *) section.name, strlen (section.name) + 1);
    }
  return binary;
}

static GByteArray *
new_machine_code (void)
{
  return new_elf (1, 1, 0, &(Section){ ".text", "\xc3", 1 }, 1);
}

static GByteArray *
new_intel (void)
{
  g_autoptr (GByteArray) ir = sample_read ("rich.bc");
  g_autoptr (GByteArray) code = new_machine_code ();
  const Section sections[] = {
    { ".ocl.ir", ir->data, ir->len },
    { ".ocl.obj", code->data, code->len },
    { ".ocl.ver", "\27\0\0", 4 },
  };

  return new_elf (0xff04, 0, 3, sections, G_N_ELEMENTS (sections));
}

GByteArray *
sample_new_pocl (guint32 version, guint64 device_id, const GByteArray *program)
{
  static const char root_name[] = "/program.bc", code_name[] = "/add/0-0-0/add.so";
  g_autoptr (GByteArray) code = new_machine_code ();
  GByteArray *binary = sample_copy ("poclbin", 8);
  gboolean has_globals = version >= 11;

  put (binary, device_id, 8);
  put (binary, version, 4);
  put (binary, 1, 4);
  put (binary, has_globals ? 2 : 0, 4);
  put (binary, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, 4);
  put (binary, 1, 4);
  g_byte_array_append (binary, (const guint8 *) "AB/CDEFGHIJKLMNOPABCDEFGHIJKLMNOPABCDEFG", 41);
  if (has_globals)
    put (binary, 16, 8);

  put (binary, 8 + strlen (root_name) + program->len, 8);
  put_counted (binary, root_name, strlen (root_name));
  put_counted (binary, program->data, program->len);

  gsize record = binary->len;
  put (binary, 0, 8);
  put (binary, 8 + strlen (code_name) + code->len, 8);
  put (binary, 0, 4);
  put_counted (binary, "add", 3);
  put_zeros (binary, 44);
  put_counted (binary, code_name, strlen (code_name));
  put_counted (binary, code->data, code->len);
  sample_patch (binary, record, binary->len - record, 8);
  return binary;
}

GByteArray *
sample_new_rusticl (const char *device)
{
  g_autoptr (GByteArray) module = sample_read ("rich-typed.spv");
  GByteArray *binary = device != NULL ? sample_copy ("rusticl", 8) : g_byte_array_new ();

  put (binary, 1, 4);
  if (device != NULL)
    put (binary, strlen (device), 4);
  put (binary, module->len, 4);
  put (binary, CL_PROGRAM_BINARY_TYPE_LIBRARY, 4);
  if (device != NULL)
    g_byte_array_append (binary, (const guint8 *) device, strlen (device));
  return g_byte_array_append (binary, module->data, module->len);
}

static GByteArray *
new_ptx (void)
{
  GByteArray *binary = sample_read ("sample.ptx");

  put (binary, 0, 1);
  return g_byte_array_prepend (binary, (const guint8 *) SAMPLE_PTX_BANNER,
                               strlen (SAMPLE_PTX_BANNER));
}

GByteArray *
sample_new (CCLBinaryKind kind)
{
  g_autoptr (GByteArray) bitcode = sample_read ("rich.bc");

  switch (kind)
    {
    case CCL_BINARY_POCL:
      return sample_new_pocl (11, ccl_pocl_device_id (SAMPLE_POCL_TARGET), bitcode);
    case CCL_BINARY_INTEL:
      return new_intel ();
    case CCL_BINARY_AMDGPU:
      return sample_read ("gfx90a.hsaco");
    case CCL_BINARY_ZEBIN:
      return sample_read ("tgllp.zebin");
    case CCL_BINARY_ELF:
      return new_machine_code ();
    case CCL_BINARY_BITCODE:
      return g_steal_pointer (&bitcode);
    case CCL_BINARY_RUSTICL:
      return sample_new_rusticl ("Sample");
    case CCL_BINARY_SPIRV:
      return sample_read ("rich-typed.spv");
    case CCL_BINARY_PTX:
      return new_ptx ();
    case CCL_BINARY_BUNDLE:
      return sample_read ("version-1.cclb");
    default:
      g_assert_not_reached ();
    }
}

CCLBundle *
sample_new_bundle (void)
{
  static const char ptx[] = ".version 7.8\n.target sm_90\n.address_size 64\n.global .u32 "
                            "counter;\n.entry add () { ret; }\n";
  static const char text[] =
      "/* caf\xe9 */\n#define N 1\nkernel void add (global int *x) { *x += N; }\n";
  g_autoptr (GBytes) first = g_bytes_new_static (ptx, sizeof ptx);
  g_autoptr (GBytes) second = g_bytes_new_static ("\1\0\2\0\3", 5);
  g_autoptr (GBytes) source = g_bytes_new_static (text, strlen (text));
  CCLBundle *bundle = ccl_bundle_new ();

  ccl_bundle_add_entry (
      bundle, &(CCLDeviceIdentity){ "Wide", "Makers", "OpenCL 3.0", "1.0", "Sample", "OpenCL 3.0" },
      "-I caf\xe9",
      g_variant_new_parsed ("@a{sa(ssuut)} {'add': [('x', 'int*', 0x119b, 0x11a3, 0)]}"), first,
      g_variant_new_parsed ("{'count': <uint32 258>}"));
  ccl_bundle_add_entry (
      bundle,
      &(CCLDeviceIdentity){ "Narrow", "Makers", "OpenCL 1.2", "2.0", "Sample", "OpenCL 3.0" }, NULL,
      NULL, second, NULL);
  ccl_bundle_set_fallback (bundle, CCL_FALLBACK_SOURCE, source, "-DSAMPLE",
                           g_variant_new_parsed ("@a(uus) [(1, 1, 'n.h'), (3, 2, 'add.cl')]"));
  bundle->extras = g_variant_ref_sink (g_variant_new_parsed ("{'note': <'sample'>}"));
  return bundle;
}

CCLBinaryInfo *
sample_parse (const GByteArray *binary)
{
  g_autoptr (GError) err = NULL;
  CCLBinaryInfo *info = ccl_binary_parse (binary->data, binary->len, &err);

  g_assert_no_error (err);
  return info;
}

void
sample_assert_refused (const void *data, gsize size, const char *text)
{
  /* A copy of the exact size lets a sanitizer see a read past the end. */
  g_autofree void *copy = g_memdup2 (data, size);
  g_autoptr (GError) err = NULL;

  g_assert_null (ccl_binary_parse (copy, size, &err));
  g_assert_error (err, CCL_ERROR, CCL_ERROR_INVALID_DATA);
  if (strstr (err->message, text) == NULL)
    g_error ("'%s' lacks '%s'", err->message, text);
}
