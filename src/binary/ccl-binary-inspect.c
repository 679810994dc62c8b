/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-binary.h>

#include "binary/ccl-binary-private.h"
#include "core/ccl-error-private.h"

static void
put_text (GVariantDict *dict, const char *key, const char *text)
{
  if (text != NULL)
    g_variant_dict_insert_value (dict, key,
                                 g_variant_new_take_string (g_utf8_make_valid (text, -1)));
}

static const char *
name_type (cl_program_binary_type type)
{
  switch (type)
    {
    case CL_PROGRAM_BINARY_TYPE_EXECUTABLE:
      return "executable";
    case CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT:
      return "object";
    case CL_PROGRAM_BINARY_TYPE_LIBRARY:
      return "library";
    default:
      return NULL;
    }
}

static GVariant *
describe_constants (const GArray *constants)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(uu)"));

  for (guint i = 0; i < constants->len; i++)
    g_variant_builder_add (&list, "(uu)", g_array_index (constants, CCLSpecConstant, i).id,
                           g_array_index (constants, CCLSpecConstant, i).size);
  return g_variant_builder_end (&list);
}

static void
put_binary (GVariantDict *dict, const CCLBinaryInfo *info)
{
  guint version = info->version;
  g_autofree char *version_text = info->kind == CCL_BINARY_SPIRV || info->kind == CCL_BINARY_PTX
                                      ? g_strdup_printf ("%u.%u", version / 100, version / 10 % 10)
                                      : g_strdup_printf ("%u", version);

  put_text (dict, "format", ccl_binary_kind_get_nick (info->kind));
  put_text (dict, "version", version > 0 ? version_text : NULL);
  put_text (dict, "vendor", info->vendor);
  put_text (dict, "target", info->target);
  put_text (dict, "type", name_type (info->type));
  put_text (dict, "producer", info->producer);

  if (info->kernels != NULL)
    g_variant_dict_insert_value (
        dict, "kernels",
        g_variant_new_strv ((const char *const *) info->kernels->pdata, info->kernels->len));
  if (info->signatures != NULL)
    {
      g_variant_dict_insert_value (dict, "parameters", ccl_signature_table_pack (info->signatures));
      g_variant_dict_insert_value (dict, "declarations",
                                   ccl_signature_table_declare (info->signatures));
    }
  if (info->spec_constants != NULL)
    g_variant_dict_insert_value (dict, "spec-constants", describe_constants (info->spec_constants));
  if (info->variables == NULL)
    return;

  GVariantBuilder variables = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(stb)"));
  for (guint i = 0; i < info->variables->len; i++)
    {
      const CCLBinaryVariable *variable = &g_array_index (info->variables, CCLBinaryVariable, i);

      g_variant_builder_add (&variables, "(stb)", variable->name, variable->size,
                             variable->is_constant);
    }
  g_variant_dict_insert (dict, "variables", "a(stb)", &variables);
  g_variant_dict_insert (dict, "variables-complete", "b", !info->variables_partial);
}

static GVariant *
describe_entry (const CCLBundleEntry *entry)
{
  g_auto (GVariantDict) dict = G_VARIANT_DICT_INIT (NULL);
  gsize size;
  const void *data = g_bytes_get_data (entry->binary, &size);

  put_text (&dict, "format", ccl_binary_kind_get_nick (ccl_binary_detect (data, size)));
  put_text (&dict, "device-name", entry->identity.device_name);
  put_text (&dict, "device-vendor", entry->identity.device_vendor);
  put_text (&dict, "device-version", entry->identity.device_version);
  put_text (&dict, "driver-version", entry->identity.driver_version);
  put_text (&dict, "platform-name", entry->identity.platform_name);
  put_text (&dict, "platform-version", entry->identity.platform_version);
  put_text (&dict, "options", entry->options);
  g_variant_dict_insert (&dict, "size", "t", (guint64) size);
  g_variant_dict_insert_value (&dict, "parameters", entry->signatures);
  return g_variant_dict_end (&dict);
}

static void
put_bundle (GVariantDict *dict, const CCLBundle *bundle)
{
  GVariantBuilder entries = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));
  CCLFallbackKind kind = bundle->fallback.kind;
  const char *id;

  for (guint i = 0; i < bundle->entries->len; i++)
    g_variant_builder_add_value (&entries, describe_entry (bundle->entries->pdata[i]));
  g_variant_dict_insert (dict, "entries", "aa{sv}", &entries);
  g_variant_dict_insert (dict, "has-sources", "b", kind != CCL_FALLBACK_NONE);
  if (g_variant_lookup (bundle->extras, "id", "&s", &id))
    put_text (dict, "id", id);

  if (kind != CCL_FALLBACK_NONE)
    {
      put_text (dict, "source-format", kind == CCL_FALLBACK_SPIRV ? "spirv" : "opencl-c");
      put_text (dict, "source-options", bundle->fallback.options);
    }
}

/**
 * ccl_binary_inspect:
 * @data: (array length=size) (element-type guint8): a driver's binary, SPIR-V or a bundle
 * @size: its size in bytes, at most 1 GiB
 * @err: return location for an error
 *
 * Tells what a binary contains, from its bytes alone. It needs no OpenCL driver. A binary that
 * is damaged, or in no format that Coracle knows, fails with %CCL_ERROR_INVALID_DATA.
 *
 * The result is a dictionary. Only the first two keys are always there: the others are left out
 * where the binary does not tell. Later releases may add keys and formats. No text is translated.
 *
 * | Key | Type | Value |
 * |---|---|---|
 * | `format` | `s` | `pocl`, `intel`, `amdgpu`, `zebin`, `elf`, `bitcode`, `rusticl`, `spirv`, `ptx` or `bundle` |
 * | `size` | `t` | @size |
 * | `version` | `s` | The version of the format, such as `11` or `1.2` |
 * | `vendor` | `s` | `AMD`, `Intel` or `NVIDIA`, if the format is for that maker's devices or driver alone. Since 3.1 |
 * | `target` | `s` | What it was made for, in words for people |
 * | `type` | `s` | `executable`, `object` or `library` |
 * | `producer` | `s` | The compiler that wrote its bitcode |
 * | `kernels` | `as` | The kernels' names |
 * | `parameters` | `a{sa(ssuut)}` | By kernel, each parameter's name, type name, `CL_KERNEL_ARG_ADDRESS_*`, `CL_KERNEL_ARG_ACCESS_*` and `CL_KERNEL_ARG_TYPE_*` bits. What is not known is empty or 0. Where SPIR-V does not tell an integer's sign, its type is like `i32` or `i32x4` |
 * | `declarations` | `a{sas}` | The same as text, such as `global const float* x`, with `?` for an unknown type. Since 3.1 |
 * | `variables` | `a(stb)` | Each program-scope variable's name, size or 0, and whether it is constant |
 * | `variables-complete` | `b` | False if there are more, whose names the driver dropped |
 * | `spec-constants` | `a(uu)` | Each specialisation constant's id and size |
 * | `entries` | `aa{sv}` | A bundle's binaries |
 * | `id` | `s` | A hash of the code that a bundle was made from, if that is known. Without one, nothing shows that its binaries are of one program. Since 3.1 |
 * | `has-sources` | `b` | Whether a bundle has sources to fall back on |
 * | `source-format` | `s` | What those are: `opencl-c` or `spirv` |
 * | `source-options` | `s` | The options to build them with |
 *
 * `intel` is the format of Intel's CPU runtime, and `zebin` that of its GPUs. `amdgpu` is an AMD code
 * object. Before 3.1, the last two were reported as `elf`.
 *
 * An entry has the texts `device-name`, `device-vendor`, `device-version`, `driver-version`,
 * `platform-name`, `platform-version` and `options`, and also `size`, `parameters` and `format`,
 * which here may be `text` or `unknown` too. A bundle's kernels and variables are those of its
 * first entry, or else of its SPIR-V.
 *
 * Returns: (transfer full): an `a{sv}` that is not floating, or %NULL on error
 */
GVariant *
ccl_binary_inspect (const void *data, size_t size, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (data != NULL || size == 0, NULL);

  g_autoptr (CCLBinaryInfo) info = ccl_binary_parse (data, size, err);
  if (info == NULL)
    return NULL;

  if (info->kind == CCL_BINARY_UNKNOWN || info->kind == CCL_BINARY_TEXT)
    {
      ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                     _ ("Cannot inspect %zu bytes of %s: that is no binary that Coracle knows"),
                     size, ccl_binary_kind_describe (info->kind));
      return NULL;
    }

  g_auto (GVariantDict) dict = G_VARIANT_DICT_INIT (NULL);

  g_variant_dict_insert (&dict, "size", "t", (guint64) size);
  put_binary (&dict, info);
  if (info->bundle != NULL)
    put_bundle (&dict, info->bundle);
  return g_variant_ref_sink (g_variant_dict_end (&dict));
}
