/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Platform and device queries by name, with typed answers. */

#include "device/ccl-device-query-private.h"

#include <string.h>

#include "core/ccl-info-private.h"
#include "core/ccl-strings-private.h"
#include "device/ccl-traits-private.h"

static const CCLQuerySpec *
find_spec (const char *name)
{
  g_autofree char *final = ccl_devquery_get_prefix_final (name);

  for (const CCLQuerySpec *spec = ccl_query_specs; spec->name != NULL; spec++)
    if (g_ascii_strcasecmp (spec->name, final) == 0)
      return spec;
  return NULL;
}

/* Asks @of_device if @kind is CCL_INFO_DEVICE, and otherwise @of_platform. Returns an empty answer
 * on failure. */
static const CCLWrapperInfo *
ask_either (CCLWrapper *object, CCLInfo kind, cl_uint of_device, cl_uint of_platform)
{
  static const CCLWrapperInfo empty = { "", 0 };
  CCLQuery query = { kind, kind == CCL_INFO_DEVICE ? of_device : of_platform, 0 };
  const CCLWrapperInfo *info = ccl_info_get (object, query, TRUE, NULL);

  return info != NULL ? info : &empty;
}

/* Whether @object has any of the versions or extensions in @needs, a column of the query table. */
static gboolean is_supported (CCLWrapper *object, CCLInfo kind, const char *needs);

/* @since is "major.minor.patch". */
static gboolean
has_extension_since (CCLWrapper *object, CCLInfo kind, const char *extension, const char *since)
{
  if (!is_supported (object, kind, find_spec ("EXTENSIONS_WITH_VERSION")->needs))
    return FALSE;

  const CCLWrapperInfo *info = ask_either (object, kind, CL_DEVICE_EXTENSIONS_WITH_VERSION,
                                           CL_PLATFORM_EXTENSIONS_WITH_VERSION);
  const cl_name_version *list = info->value;
  g_auto (GStrv) parts = g_strsplit (since, ".", 3);
  cl_version least =
      CL_MAKE_VERSION (g_ascii_strtoull (parts[0], NULL, 10), g_ascii_strtoull (parts[1], NULL, 10),
                       g_ascii_strtoull (parts[2], NULL, 10));

  for (size_t i = 0; i < info->size / sizeof *list; i++)
    if (strncmp (list[i].name, extension, sizeof list[i].name) == 0)
      return list[i].version >= least;
  return FALSE;
}

static gboolean
is_supported (CCLWrapper *object, CCLInfo kind, const char *needs)
{
  const char *version = ask_either (object, kind, CL_DEVICE_VERSION, CL_PLATFORM_VERSION)->value;
  g_auto (GStrv) extensions = g_strsplit_set (
      ask_either (object, kind, CL_DEVICE_EXTENSIONS, CL_PLATFORM_EXTENSIONS)->value, " \t\n", -1);
  g_auto (GStrv) choices = g_strsplit (needs, " ", -1);

  for (char **choice = choices; *choice != NULL; choice++)
    {
      g_auto (GStrv) parts = g_strsplit (*choice, ":", 2);

      if (g_ascii_isdigit (**choice))
        {
          if (MAX (ccl_parse_version (version), 100) >= ccl_parse_version (*choice))
            return TRUE;
        }
      else if (g_strv_contains ((const char *const *) extensions, parts[0])
               && (parts[1] == NULL || has_extension_since (object, kind, parts[0], parts[1])))
        return TRUE;
    }
  return FALSE;
}

static GVariant *
ask (CCLWrapper *object, CCLInfo kind, const char *name, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (!ccl_check_handle (ccl_handle (object), err))
    return NULL;

  const CCLQuerySpec *spec = find_spec (name);

  if (spec == NULL || spec->kind != kind)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     kind == CCL_INFO_DEVICE ? _ ("There is no device query called '%s'")
                                             : _ ("There is no platform query called '%s'"),
                     name);
      return NULL;
    }

  const char *owner = ask_either (object, kind, CL_DEVICE_NAME, CL_PLATFORM_NAME)->value;
  if (!is_supported (object, kind, spec->needs))
    {
      g_autoptr (GString) needs = g_string_new (spec->needs);

      g_string_replace (needs, " ", _ (" or "), 0);
      ccl_set_error (err, CCL_ERROR_UNSUPPORTED_OCL, _ ("Cannot ask '%s' for %s: that needs %s%s"),
                     owner, spec->name, g_ascii_isdigit (*spec->needs) ? "OpenCL " : "",
                     needs->str);
      return NULL;
    }

  g_autoptr (GError) cause = NULL;
  const CCLWrapperInfo *info =
      ccl_info_get (object, (CCLQuery){ kind, spec->param, 0 }, FALSE, &cause);

  if (spec->type->width > 0 && g_error_matches (cause, CCL_ERROR, CCL_ERROR_INFO_UNAVAILABLE_OCL))
    return g_variant_ref_sink (spec->type->decode (spec->type, &(CCLWrapperInfo){ NULL, 0 }));
  if (info != NULL)
    return g_variant_ref_sink (spec->type->decode (spec->type, info));

  g_autofree char *valid_owner = g_utf8_make_valid (owner, -1);
  g_propagate_prefixed_error (err, g_steal_pointer (&cause), _ ("Cannot get %s of '%s': "),
                              spec->name, valid_owner);
  return NULL;
}

/**
 * ccl_device_query:
 * @device: a device
 * @name: one of ccl_devquery_list_names(), or its constant's name, in any case
 * @err: return location for an error
 *
 * Asks @device a query by name. It also takes the queries of its platform.
 *
 * | Answer | Type |
 * |---|---|
 * | Text, as valid UTF-8; a constant; a version such as `3.0.0`; a UUID; a PCI address | `s` |
 * | A boolean | `b` |
 * | A number or a handle; a list of them | `t`, `at` |
 * | Flags, or a list of constants. One with no name is in hexadecimal | `as` |
 * | A list of structures, such as those with a `name` and a `version` | `aa{sv}` |
 * | A partition: its scheme, then the details | `av` |
 *
 * An unknown name fails with %CCL_ERROR_ARGS. A query that needs an OpenCL version or an extension
 * that the device lacks fails with %CCL_ERROR_UNSUPPORTED_OCL, and never reaches the driver.
 *
 * Returns: (transfer full): the answer, or %NULL on error
 */
GVariant *
ccl_device_query (CCLDevice *device, const char *name, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_DEVICE (device), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  const CCLQuerySpec *spec = find_spec (name);
  if (spec == NULL || spec->kind == CCL_INFO_DEVICE)
    return ask ((CCLWrapper *) device, CCL_INFO_DEVICE, name, err);

  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, err);
  return platform != NULL ? ccl_platform_query (platform, name, err) : NULL;
}

/**
 * ccl_platform_query:
 * @platform: a platform
 * @name: a name that starts with `PLATFORM_` or `CL_PLATFORM_`, in any case
 * @err: return location for an error
 *
 * Like ccl_device_query(), for a platform.
 *
 * Returns: (transfer full): the answer, or %NULL on error
 */
GVariant *
ccl_platform_query (CCLPlatform *platform, const char *name, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_PLATFORM (platform), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return ask ((CCLWrapper *) platform, CCL_INFO_PLATFORM, name, err);
}

/**
 * ccl_device_is_remote:
 * @device: (nullable): a device
 *
 * Tells whether @device is on another machine, as those of PoCL-Remote are.
 *
 * Returns: %TRUE if it is known to be
 */
gboolean
ccl_device_is_remote (CCLDevice *device)
{
  return device != NULL && (ccl_traits_get (device)->flags & CCL_TRAIT_REMOTE) != 0;
}

/**
 * ccl_devquery_list_names:
 *
 * Lists every query that ccl_device_query() knows: those of `ccl_devquery_info_map`, newer ones,
 * and those of platforms. A name is that of the constant, less `CL_DEVICE_` or else `CL_`, so a
 * platform's starts with `PLATFORM_`. Later versions may know more.
 *
 * Returns: (transfer full): the names, in `strcmp()` order
 */
char **
ccl_devquery_list_names (void)
{
  GPtrArray *names = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  for (const CCLQuerySpec *spec = ccl_query_specs; spec->name != NULL; spec++)
    g_ptr_array_add (names, g_strdup (spec->name));
  g_ptr_array_sort (names, ccl_compare_strings);
  return (char **) g_ptr_array_free (names, FALSE);
}

/**
 * ccl_devquery_describe:
 * @name: a query's name, as ccl_device_query() takes it
 *
 * Says what a query tells.
 *
 * Returns: (transfer none) (nullable): a short English phrase, or %NULL if @name is unknown
 */
const char *
ccl_devquery_describe (const char *name)
{
  g_return_val_if_fail (name != NULL, NULL);

  const CCLQuerySpec *spec = find_spec (name);
  return spec != NULL ? spec->description : NULL;
}

static void
append_number (GString *text, guint64 number, const CCLQuerySpec *spec)
{
  CCLNumberStyle style = spec != NULL ? spec->type->style : CCL_NUMBER_DECIMAL;

  if (style == CCL_NUMBER_BYTES)
    ccl_append_byte_size (text, number);
  else if (style == CCL_NUMBER_HEX)
    g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x", number);
  else
    g_string_append_printf (text, "%" G_GUINT64_FORMAT, number);
  if (spec != NULL && *spec->units != '\0')
    g_string_append_printf (text, " %s", spec->units);
}

/* @separators has a character for the children of @value, one for theirs, and so on. */
static void
append_value (GString *text, GVariant *value, const CCLQuerySpec *spec, const char *separators)
{
  switch (g_variant_classify (value))
    {
    case G_VARIANT_CLASS_STRING:
      g_string_append (text, g_variant_get_string (value, NULL));
      break;
    case G_VARIANT_CLASS_BOOLEAN:
      g_string_append (text, g_variant_get_boolean (value) ? "Yes" : "No");
      break;
    case G_VARIANT_CLASS_UINT64:
      append_number (text, g_variant_get_uint64 (value), spec);
      break;
    case G_VARIANT_CLASS_VARIANT:
    case G_VARIANT_CLASS_DICT_ENTRY:
      {
        g_autoptr (GVariant) inner =
            g_variant_get_child_value (value, g_variant_n_children (value) - 1);

        append_value (text, inner, spec, separators);
        break;
      }
    case G_VARIANT_CLASS_ARRAY:
      for (gsize i = 0; i < g_variant_n_children (value); i++)
        {
          g_autoptr (GVariant) child = g_variant_get_child_value (value, i);

          if (i > 0)
            g_string_append_c (text, *separators);
          append_value (text, child, spec, separators + (separators[1] != '\0'));
        }
      break;
    default:
      g_variant_print_string (value, text, FALSE);
    }
}

/**
 * ccl_devquery_value_to_string:
 * @value: an answer from ccl_device_query() or ccl_platform_query()
 * @name: (nullable): the query's name, or %NULL for bare decimal numbers with no units
 *
 * Writes the whole of an answer as text. A boolean is `Yes` or `No`. Spaces separate the items of
 * a list, and colons the fields of a structure: `cl_khr_fp64:1.0.0 cl_khr_icd:1.0.0`.
 *
 * Returns: (transfer full): the text
 */
char *
ccl_devquery_value_to_string (GVariant *value, const char *name)
{
  g_return_val_if_fail (value != NULL, NULL);

  GString *text = g_string_new (NULL);

  append_value (text, value, name != NULL ? find_spec (name) : NULL, " :,");
  return g_string_free (text, FALSE);
}
