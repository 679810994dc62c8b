/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Tells the formats apart, and hands a binary to its parser. */

#include "binary/ccl-parser-private.h"

/* The deepest real case is bitcode in a server's binary, in a remote device's binary, in a bundle. */
#define MAX_DEPTH 6

static const struct
{
  const char *nick, *description;
  gboolean (*claims) (CCLByteView binary);
  gboolean (*parse) (CCLParser *parser, CCLByteView binary);
} formats[] = {
  [CCL_BINARY_UNKNOWN] = { "unknown", N_ ("data in an unknown format"), NULL, NULL },
  [CCL_BINARY_TEXT] = { "text", N_ ("text"), NULL, NULL },
  [CCL_BINARY_POCL] = { "pocl", N_ ("a PoCL binary"), ccl_is_pocl, ccl_parse_pocl },
  [CCL_BINARY_INTEL] = { "intel", N_ ("an Intel CPU binary"), ccl_is_intel, ccl_parse_intel },
  [CCL_BINARY_AMDGPU] = { "amdgpu", N_ ("an AMD code object"), ccl_is_amdgpu, ccl_parse_amdgpu },
  [CCL_BINARY_ZEBIN] = { "zebin", N_ ("an Intel GPU binary"), ccl_is_zebin, ccl_parse_zebin },
  [CCL_BINARY_ELF] = { "elf", N_ ("an ELF file"), ccl_is_elf, ccl_parse_elf },
  [CCL_BINARY_BITCODE] = { "bitcode", N_ ("LLVM bitcode"), ccl_is_bitcode, ccl_parse_bitcode },
  [CCL_BINARY_RUSTICL] = { "rusticl", N_ ("a Rusticl binary"), ccl_is_rusticl, ccl_parse_rusticl },
  [CCL_BINARY_SPIRV] = { "spirv", N_ ("a SPIR-V module"), ccl_is_spirv, ccl_parse_spirv },
  [CCL_BINARY_PTX] = { "ptx", N_ ("PTX"), ccl_is_ptx, ccl_parse_ptx },
  [CCL_BINARY_BUNDLE] = { "bundle", N_ ("a bundle"), ccl_is_bundle, ccl_parse_bundle },
};

const char *
ccl_binary_kind_get_nick (CCLBinaryKind kind)
{
  return formats[kind].nick;
}

const char *
ccl_binary_kind_describe (CCLBinaryKind kind)
{
  return _ (formats[kind].description);
}

CCLBinaryKind
ccl_binary_detect (const void *data, gsize size)
{
  if (size == 0)
    return CCL_BINARY_TEXT;

  for (gsize kind = 0; kind < G_N_ELEMENTS (formats); kind++)
    if (formats[kind].claims != NULL && formats[kind].claims ((CCLByteView){ data, size }))
      return (CCLBinaryKind) kind;
  return memchr (data, 0, size - 1) == NULL ? CCL_BINARY_TEXT : CCL_BINARY_UNKNOWN;
}

void
ccl_binary_info_free (CCLBinaryInfo *self)
{
  if (self == NULL)
    return;

  g_free (self->target);
  g_free (self->device_name);
  g_free (self->triple);
  g_free (self->producer);
  g_clear_pointer (&self->kernels, g_ptr_array_unref);
  g_clear_pointer (&self->variables, g_array_unref);
  g_clear_pointer (&self->signatures, ccl_signature_table_unref);
  g_clear_pointer (&self->spec_constants, g_array_unref);
  ccl_bundle_free (self->bundle);
  g_free (self);
}

static CCLBinaryInfo *
read_binary (CCLParser *self, CCLBinaryKind kind, CCLByteView binary)
{
  g_autoptr (CCLBinaryInfo) info = g_new0 (CCLBinaryInfo, 1);
  CCLBinaryInfo *outer = self->info;

  info->kind = kind;
  self->info = info;
  self->depth++;
  gboolean intact = formats[kind].parse == NULL || formats[kind].parse (self, binary);
  self->depth--;
  self->info = outer;

  return intact ? g_steal_pointer (&info) : NULL;
}

CCLBinaryInfo *
ccl_parser_read_inner (CCLParser *self, CCLByteView binary, const char *name)
{
  CCLBinaryKind kind = ccl_binary_detect (binary.data, binary.size);
  CCLBinaryInfo *info = NULL;

  if (ccl_byte_view_is_blank ((CCLByteView){ binary.data, MIN (binary.size, 16) }))
    ccl_parser_fail (self, _ ("it is blank"));
  else if (self->depth >= MAX_DEPTH || kind == CCL_BINARY_BUNDLE)
    ccl_parser_fail (self, _ ("it is nested too deeply"));
  else
    info = read_binary (self, kind, binary);

  if (info == NULL)
    g_prefix_error (self->err, _ ("in its part '%s': "), name);
  return info;
}

CCLBinaryInfo *
ccl_binary_parse (const void *data, gsize size, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (ccl_failed (err))
    return NULL;

  if (size == 0)
    {
      ccl_set_error (err, CCL_ERROR_INVALID_DATA, _ ("Cannot read the binary: it is empty"));
      return NULL;
    }
  if (size > CCL_BINARY_MAX_SIZE)
    {
      ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                     _ ("Cannot read a binary of %zu bytes: the limit is %zu"), size,
                     CCL_BINARY_MAX_SIZE);
      return NULL;
    }

  g_autoptr (GError) reason = NULL;
  CCLBinaryKind kind = ccl_binary_detect (data, size);
  CCLParser parser = {
    .steps = 32 * (guint64) size + (1u << 20),
    .symbols = CCL_BINARY_MAX_SYMBOLS,
    .name_bytes = CCL_BINARY_MAX_NAME_BYTES,
    .err = &reason,
  };
  CCLBinaryInfo *info = read_binary (&parser, kind, (CCLByteView){ data, size });

  if (info == NULL)
    ccl_set_error (err, CCL_ERROR_INVALID_DATA, _ ("Cannot read %s of %zu bytes: %s"),
                   ccl_binary_kind_describe (kind), size, reason->message);
  return info;
}
