/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "load/ccl-driver-settings-private.h"

#include <string.h>

#include "core/ccl-opencl-private.h"
#include "core/ccl-strings-private.h"
#include "device/ccl-traits-private.h"
#include "source/ccl-options-private.h"
#include "source/ccl-source-private.h"

/* Clang's own, which any driver that is built on it may obey. */
#define FOLDER_SETTINGS "CPATH=|C_INCLUDE_PATH="

/* They decide the predefined macros, and can change with no change of version. */
static const struct
{
  cl_device_info param;
  cl_uint version;
} features[] = {
  { CL_DEVICE_EXTENSIONS, 100 },       { CL_DEVICE_PROFILE, 100 },
  { CL_DEVICE_ADDRESS_BITS, 100 },     { CL_DEVICE_IMAGE_SUPPORT, 100 },
  { CL_DEVICE_SINGLE_FP_CONFIG, 100 }, { CL_DEVICE_OPENCL_C_VERSION, 110 },
  { CL_DEVICE_DOUBLE_FP_CONFIG, 120 }, { CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 200 },
  { CL_DEVICE_IL_VERSION, 210 },       { CL_DEVICE_OPENCL_C_FEATURES, 300 },
};

/* Each as NAME=VALUE, in order. */
static GPtrArray *
list_settings (CCLDevice *device)
{
  g_autofree char *pattern = g_strdup_printf ("^(" FOLDER_SETTINGS "|CCC_OVERRIDE_OPTIONS=|%s)",
                                              ccl_traits_get (device)->settings);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_auto (GStrv) all = g_get_environ ();
  GPtrArray *settings = g_ptr_array_new_with_free_func (g_free);

  for (GStrv each = all; *each != NULL; each++)
    if (strchr (*each, '=') != NULL && g_regex_match (regex, *each, 0, NULL))
      g_ptr_array_add (settings, g_strdup (*each));
  g_ptr_array_sort (settings, ccl_compare_strings);
  return settings;
}

static CCLHiddenOptions
classify (const char *setting)
{
  g_autoptr (CCLHeaderOptions) options = ccl_header_options_parse (strchr (setting, '=') + 1);
  CCLHiddenOptions found = options->macros->len > 0 ? CCL_ADDS_MACROS : 0;

  if (g_regex_match_simple ("(^| )-(f|cl-(?!kernel-arg-info|opt-disable))", options->rest->str,
                            G_REGEX_RAW, 0))
    found |= CCL_ADDS_RULES;
  if (options->reads_other_files || options->values[CCL_OPTION_INCLUDE]->len > 0)
    found |= CCL_ADDS_FILES;
  if (options->values[CCL_OPTION_I]->len > 0 || ccl_header_options_add_files (options)
      || (*setting == 'C'
          && g_regex_match_simple ("^(" FOLDER_SETTINGS ").", setting, G_REGEX_RAW, 0)))
    found |= CCL_ADDS_FOLDERS;
  return found;
}

CCLHiddenOptions
ccl_find_hidden_options (CCLDevice *const *devices, cl_uint n_devices)
{
  CCLHiddenOptions found = 0;

  for (cl_uint i = 0; i < n_devices; i++)
    {
      g_autoptr (GPtrArray) settings = list_settings (devices[i]);

      for (guint j = 0; j < settings->len; j++)
        found |= classify (settings->pdata[j]);
    }
  return found;
}

static void
hash_feature (GChecksum *checksum, cl_device_info param, const CCLWrapperInfo *info)
{
  if (param != CL_DEVICE_OPENCL_C_FEATURES)
    {
      g_checksum_update (checksum, info->value, (gssize) info->size);
      return;
    }

  /* A driver may leave anything after the end of a name. */
  for (gsize i = 0; i < info->size / sizeof (cl_name_version); i++)
    {
      g_autofree char *name = g_strndup (((const cl_name_version *) info->value)[i].name,
                                         CL_NAME_VERSION_MAX_NAME_SIZE);

      ccl_hash_string (checksum, name);
    }
}

void
ccl_hash_driver_settings (GChecksum *checksum, CCLDevice *device)
{
  g_autoptr (GPtrArray) settings = list_settings (device);
  cl_uint version = ccl_device_get_opencl_version (device, NULL);

  for (guint i = 0; i < settings->len; i++)
    ccl_hash_string (checksum, settings->pdata[i]);

  for (gsize i = 0; i < G_N_ELEMENTS (features) && features[i].version <= version; i++)
    {
      const CCLWrapperInfo *info = ccl_device_get_info (device, features[i].param, NULL);

      g_checksum_update (checksum, (const guchar *) "\n", 1);
      if (info != NULL)
        hash_feature (checksum, features[i].param, info);
    }
}

gboolean
ccl_any_is_remote (CCLDevice *const *devices, cl_uint n_devices)
{
  for (cl_uint i = 0; i < n_devices; i++)
    if (ccl_traits_get (devices[i])->flags & CCL_TRAIT_REMOTE)
      return TRUE;
  return FALSE;
}
