/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Making a bundle of a program, and a program of a bundle.
 * The keys of the extras are in doc/bundle-format.md. */

#include "load/ccl-program-bundle-private.h"

#include <string.h>

#include "core/ccl-file-private.h"
#include "device/ccl-device-binary-private.h"
#include "program/ccl-program-private.h"
#include "source/ccl-include-private.h"
#include "source/ccl-options-private.h"

static gboolean
add_entry (CCLProgram *self, CCLDevice *device, GBytes *binary, const CCLSignatureTable *signatures,
           gboolean with_log, CCLBundle *bundle, GError **err)
{
  g_auto (CCLDeviceIdentity) identity = ccl_device_get_identity (device, err);
  const char *options = ccl_program_get_options (self, device, err);
  if (options == NULL)
    return FALSE;

  g_autofree char *log = with_log ? ccl_program_dup_raw_log (self, ccl_handle (device)) : NULL;
  g_auto (GVariantDict) extras = G_VARIANT_DICT_INIT (NULL);

  if (log != NULL)
    g_variant_dict_insert (&extras, "log", "^ay", log);
  if (ccl_signature_table_is_from_spirv (signatures))
    g_variant_dict_insert (&extras, "signless", "b", TRUE);
  ccl_bundle_add_entry (bundle, &identity, options, ccl_signature_table_pack (signatures), binary,
                        g_variant_dict_end (&extras));
  return TRUE;
}

gboolean
ccl_program_add_entries (CCLProgram *self, cl_uint n_devices, CCLDevice *const *devices,
                         gboolean with_log, CCLBundle *bundle, GError **err)
{
  g_autoptr (CCLSignatureTable) signatures = ccl_program_list_signatures (self, err);
  g_autoptr (GPtrArray) binaries =
      signatures != NULL ? ccl_program_fetch_binaries (self, n_devices, devices, err) : NULL;

  for (cl_uint i = 0; binaries != NULL && i < n_devices; i++)
    if (!add_entry (self, devices[i], binaries->pdata[i], signatures, with_log, bundle, err))
      return FALSE;
  return binaries != NULL;
}

CCLProgram *
ccl_program_new_from_entries (const CCLBuildTarget *target, CCLBundleEntry *const *entries,
                              const char *name, GError **err)
{
  g_autofree CCLDeviceBinary *binaries = g_new (CCLDeviceBinary, target->n_devices);

  for (cl_uint i = 0; i < target->n_devices; i++)
    binaries[i] = (CCLDeviceBinary){ target->devices[i], entries[i]->binary, name, NULL };

  g_autoptr (CCLProgram) self =
      ccl_program_create_with_binaries (target->ctx, binaries, target->n_devices, NULL, err);
  if (self == NULL)
    return NULL;

  g_autoptr (GString) options =
      ccl_options_for_driver (entries[0]->options, ccl_get_opencl_version (target->ctx, NULL));
  if (!ccl_program_run_compiler (self, 0, NULL, options->str, entries[0]->options, FALSE, err))
    return NULL;

  for (cl_uint i = 0; i < target->n_devices; i++)
    {
      const char *log = NULL;

      g_variant_lookup (entries[i]->extras, "log", "^&ay", &log);
      ccl_program_set_last_build (self, ccl_handle (target->devices[i]),
                                  &(CCLLastBuild){ entries[i]->options, options->str, log });
    }

  self->signatures = ccl_bundle_entry_dup_signatures (entries[0]);
  return g_steal_pointer (&self);
}

CCLBuildInput *
ccl_build_input_new_from_bundle (const CCLBundle *bundle, const char *name)
{
  const CCLBundleFallback *fallback = &bundle->fallback;
  if (fallback->kind == CCL_FALLBACK_NONE)
    return NULL;

  CCLBuildInput *input = ccl_build_input_new (name);
  g_autoptr (GVariantIter) constants = NULL;
  g_autoptr (GVariantIter) variables = NULL;
  gboolean needs_headers = FALSE;
  const char *variable;
  GVariant *value;
  guint32 id;

  ccl_build_input_add_options (input, fallback->options);
  if (fallback->kind == CCL_FALLBACK_SPIRV)
    input->il = g_bytes_ref (fallback->contents);
  else
    {
      g_variant_lookup (bundle->extras, "needs-headers", "b", &needs_headers);
      input->source = ccl_source_unpack (fallback->contents, fallback->lines);
      input->source->self_contained = !needs_headers;
    }

  g_variant_lookup (bundle->extras, "constants", CCL_CONSTANTS_TYPE, &constants);
  while (constants != NULL && g_variant_iter_loop (constants, "{u@ay}", &id, &value))
    g_hash_table_insert (input->constants, GUINT_TO_POINTER (id),
                         g_variant_get_data_as_bytes (value));

  g_variant_lookup (bundle->extras, "variables", "as", &variables);
  while (variables != NULL && g_variant_iter_next (variables, "&s", &variable))
    if (ccl_is_identifier (variable))
      ccl_build_input_add_variable (input, variable);
  return input;
}

char *
ccl_bundle_dup_id (const CCLBundle *bundle)
{
  char *id = NULL;

  if (bundle->extras != NULL)
    g_variant_lookup (bundle->extras, "id", "s", &id);
  return id;
}

/* What a program from cf4ocl's constructors was built from. Returns NULL, with no error, if it has no
 * source or SPIR-V. Its headers are read now, from where the compiler found them. */
static CCLBuildInput *
recover_input (CCLProgram *self, CCLDevice *device, GError **err)
{
  const char *text = ccl_program_get_source (self, NULL);
  if (text == NULL && self->il == NULL)
    return NULL;

  const char *options = ccl_program_get_options (self, device, err);
  if (options == NULL)
    return NULL;

  g_autoptr (CCLBuildInput) input = ccl_build_input_new (self->path);
  ccl_build_input_add_options (input, options);

  if (text == NULL)
    {
      input->il = g_bytes_ref (self->il);
      return g_steal_pointer (&input);
    }

  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  gboolean one_file = self->source != NULL && self->source->line_map->len == 1;
  const CCLInputFile file = { one_file ? self->path : CCL_UNNAMED_SOURCE, bytes, FALSE };

  input->source =
      ccl_source_new_expanded (&file, 1, NULL, input->folders, input->options->str, err);
  return input->source != NULL ? g_steal_pointer (&input) : NULL;
}

static void
set_fallback (CCLBundle *bundle, const CCLBuildInput *input, GVariantDict *extras)
{
  g_autoptr (GString) options = g_string_new (input->options->str);

  if (input->il != NULL)
    ccl_bundle_set_fallback (bundle, CCL_FALLBACK_SPIRV, input->il, options->str, NULL);
  else
    {
      g_autoptr (GBytes) text = g_bytes_new (input->source->text->str, input->source->text->len);

      for (guint i = 0; !input->source->self_contained && i < input->folders->len; i++)
        {
          g_autofree char *folder = g_canonicalize_filename (input->folders->pdata[i], NULL);

          g_string_append_printf (options, " -I \"%s\"", folder);
        }
      g_variant_dict_insert (extras, "needs-headers", "b", !input->source->self_contained);
      ccl_bundle_set_fallback (bundle, CCL_FALLBACK_SOURCE, text, options->str,
                               ccl_source_pack_lines (input->source));
    }

  g_variant_dict_insert_value (extras, "constants", ccl_build_input_pack_constants (input));
  g_variant_dict_insert (extras, "variables", "^as", input->variables->pdata);
}

/* Gives @bundle the id of the program's content and, unless @flags forbid it, its fallback. */
static gboolean
add_input (CCLProgram *self, CCLDevice *device, CCLBundleFlags flags, CCLBundle *bundle,
           GError **err)
{
  GError *error = NULL;
  CCLBuildInput *loaded = ccl_program_get_build_input (self);
  g_autoptr (CCLBuildInput) input =
      loaded != NULL ? ccl_build_input_ref (loaded) : recover_input (self, device, &error);
  if (error != NULL)
    {
      g_propagate_error (err, error);
      return FALSE;
    }

  g_autofree char *id = self->content_hash != NULL ? g_strdup (self->content_hash)
                        : input != NULL            ? ccl_build_input_dup_hash (input)
                                                   : NULL;
  g_autofree char *old_id = ccl_bundle_dup_id (bundle);
  g_auto (GVariantDict) extras = G_VARIANT_DICT_INIT (bundle->extras);

  /* Otherwise what a user gets would depend on the device. */
  if (id != NULL && old_id != NULL && strcmp (id, old_id) != 0)
    {
      g_autofree char *what = ccl_program_describe (self);

      ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                     _ ("Cannot add %s to the bundle: that was made from other sources"), what);
      return FALSE;
    }

  if (id != NULL)
    g_variant_dict_insert (&extras, "id", "s", id);
  if (flags & CCL_BUNDLE_NO_SOURCE)
    ccl_bundle_set_fallback (bundle, CCL_FALLBACK_NONE, NULL, NULL, NULL);
  else if (input != NULL && bundle->fallback.kind == CCL_FALLBACK_NONE)
    set_fallback (bundle, input, &extras);

  GVariant *all = g_variant_ref_sink (g_variant_dict_end (&extras));
  g_clear_pointer (&bundle->extras, g_variant_unref);
  bundle->extras = all;
  return TRUE;
}

/* Lists the devices that @self is built for. A bundle has one entry for devices that are alike. */
static GPtrArray *
list_built_devices (CCLProgram *self, GError **err)
{
  g_autoptr (GPtrArray) devices = g_ptr_array_new ();
  g_autoptr (GHashTable) options_of = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *what = ccl_program_describe (self);

  for (cl_uint i = 0; i < ccl_program_get_num_devices (self, NULL); i++)
    {
      CCLDevice *device = ccl_program_get_device (self, i, NULL);
      if (ccl_program_get_state (self, device, err) != CCL_STATE_BUILT)
        continue;

      g_auto (CCLDeviceIdentity) identity = ccl_device_get_identity (device, err);
      g_autofree char *key = ccl_device_identity_describe (&identity);
      const char *options = ccl_program_get_options (self, device, err),
                 *earlier = g_hash_table_lookup (options_of, key);

      if (options == NULL)
        return NULL;
      if (earlier != NULL && g_strcmp0 (earlier, options) != 0)
        {
          ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                         _ ("Cannot bundle %s: two devices '%s' have different options"), what,
                         identity.device_name);
          return NULL;
        }
      g_hash_table_insert (options_of, g_steal_pointer (&key), (gpointer) options);
      g_ptr_array_add (devices, device);
    }

  if (devices->len == 0)
    ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                   _ ("Cannot bundle %s: it is not built for any device"), what);
  return devices->len > 0 && !ccl_failed (err) ? g_steal_pointer (&devices) : NULL;
}

/**
 * ccl_program_pack_bundle:
 * @program: a built program
 * @base: (nullable): a bundle to add to
 * @flags: what to leave out
 * @err: return location for an error
 *
 * Gives the bytes of a bundle, as ccl_program_save_bundle() would write them.
 *
 * With @base, the result also has the binaries in that bundle, except those that @program
 * replaces. So one bundle can gather the devices of several platforms and machines. If @base was
 * made from other sources, it fails with %CCL_ERROR_INVALID_DATA.
 *
 * Returns: (transfer full): the bundle, or %NULL on error
 */
GBytes *
ccl_program_pack_bundle (CCLProgram *program, GBytes *base, CCLBundleFlags flags, GError **err)
{
  /* Some calls below report a driver fault only through @err, so there must always be one. */
  g_autoptr (GError) ignored = NULL;

  if (err == NULL)
    err = &ignored;

  if (ccl_program_get_num_devices (program, err) == 0)
    return NULL;

  g_autoptr (CCLBundle) bundle =
      base != NULL ? ccl_bundle_decode (g_bytes_get_data (base, NULL), g_bytes_get_size (base), err)
                   : ccl_bundle_new ();
  g_autoptr (GPtrArray) devices = bundle != NULL ? list_built_devices (program, err) : NULL;

  if (devices == NULL || !add_input (program, devices->pdata[0], flags, bundle, err)
      || !ccl_program_add_entries (program, devices->len, (CCLDevice **) devices->pdata, FALSE,
                                   bundle, err))
    return NULL;
  return ccl_bundle_encode (bundle, err);
}

/**
 * ccl_program_save_bundle:
 * @program: a built program
 * @path: (type filename): a file name, by custom ending in `.cclb`
 * @err: return location for an error
 *
 * Saves a bundle for ccl_program_load(): the binary of each device that @program is built for, its
 * kernels' signatures, and its sources and headers or its SPIR-V, for any other device or driver.
 * A failure leaves an older file as it was.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_program_save_bundle (CCLProgram *program, const char *path, GError **err)
{
  g_autoptr (GBytes) bytes = ccl_program_pack_bundle (program, NULL, CCL_BUNDLE_DEFAULT, err);
  if (bytes == NULL)
    return FALSE;
  g_return_val_if_fail (path != NULL, FALSE);

  return ccl_file_write (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), err);
}
