/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Making a bundle of a program, and a program of a bundle.
 * The keys of the extras are in doc/bundle-format.md. */

#include "load/ccl-program-bundle-private.h"

#include <gio/gio.h>
#include <string.h>

#include "core/ccl-file-private.h"
#include "device/ccl-device-binary-private.h"
#include "program/ccl-diagnostic-private.h"
#include "program/ccl-program-private.h"
#include "source/ccl-include-private.h"
#include "source/ccl-options-private.h"

/* Both accept NULL @extras. */

static gboolean
has_flag (GVariant *extras, const char *key)
{
  gboolean flag = FALSE;

  return extras != NULL && g_variant_lookup (extras, key, "b", &flag) && flag;
}

static char *
dup_text (GVariant *extras, const char *key)
{
  char *text = NULL;

  if (extras != NULL)
    g_variant_lookup (extras, key, "s", &text);
  return text;
}

static gboolean
add_entry (CCLProgram *self, CCLDevice *device, GBytes *binary, const CCLSignatureTable *signatures,
           gboolean with_log, CCLBundle *bundle, GError **err)
{
  g_auto (CCLDeviceIdentity) identity = ccl_device_get_identity (device, err);
  const char *options = ccl_program_get_options (self, device, err);
  if (options == NULL)
    return FALSE;

  g_autofree char *log =
      with_log ? ccl_program_translate_log (self, ccl_handle (device), NULL) : NULL;
  const CCLBuildInput *input = ccl_program_get_build_input (self);
  g_auto (GVariantDict) extras = G_VARIANT_DICT_INIT (NULL);
  GVariant *types = ccl_signature_table_pack_resolved (signatures);

  if (types != NULL)
    g_variant_dict_insert_value (&extras, "types", types);
  if (log != NULL)
    g_variant_dict_insert (&extras, "log", "^ay", log);
  if (input != NULL && g_hash_table_size (input->constants) > 0)
    g_variant_dict_insert (&extras, "specialized", "b", TRUE);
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

  self->prebuilt = CCL_PREBUILT_BUNDLE;
  self->signatures = ccl_bundle_entries_dup_signatures (entries, target->n_devices);
  return g_steal_pointer (&self);
}

/* Release 3.0 left the values to the driver, and only PoCL and Intel's CPU runtime are known to keep
 * them in a binary. */
gboolean
ccl_bundle_entry_may_lack_constants (const CCLBundle *bundle, const CCLBundleEntry *entry)
{
  g_autoptr (GVariant) constants =
      g_variant_lookup_value (bundle->extras, "constants", G_VARIANT_TYPE (CCL_CONSTANTS_TYPE));
  CCLBinaryKind kind =
      ccl_binary_detect (g_bytes_get_data (entry->binary, NULL), g_bytes_get_size (entry->binary));

  return bundle->fallback.kind == CCL_FALLBACK_SPIRV && constants != NULL
         && g_variant_n_children (constants) > 0 && !has_flag (entry->extras, "specialized")
         && kind != CCL_BINARY_POCL && kind != CCL_BINARY_INTEL;
}

static CCLSourceTree *
unpack_tree (const CCLBundle *bundle)
{
  const CCLBundleFallback *fallback = &bundle->fallback;
  CCLSourceTree *tree =
      fallback->kind == CCL_FALLBACK_FILES
          ? ccl_source_tree_unpack (fallback->contents)
          : ccl_source_tree_new_joined (ccl_source_unpack (fallback->contents, fallback->lines));
  if (tree == NULL)
    return NULL;

  /* Release 3.0 left some headers to the driver, and kept the options that find them. */
  g_autoptr (CCLHeaderOptions) parsed = ccl_header_options_parse (fallback->options);

  ccl_source_tree_add_folders (tree, parsed->values[CCL_OPTION_I]);
  tree->uses |= ccl_find_uses (fallback->options);
  if (has_flag (bundle->extras, "needs-headers") || ccl_header_options_add_files (parsed))
    tree->uses |= CCL_USES_OTHER_FILES;
  return tree;
}

CCLBuildInput *
ccl_build_input_new_from_bundle (const CCLBundle *bundle, const char *name, GError **err)
{
  const CCLBundleFallback *fallback = &bundle->fallback;
  g_autoptr (CCLBuildInput) input = ccl_build_input_new (name);
  g_autoptr (GVariantIter) constants = NULL;
  g_autoptr (GVariantIter) variables = NULL;
  const char *variable;
  GVariant *value;
  guint32 id;

  if (fallback->kind == CCL_FALLBACK_SPIRV)
    input->il = g_bytes_ref (fallback->contents);
  else if ((input->tree = unpack_tree (bundle)) == NULL)
    {
      ccl_set_error (err, CCL_ERROR_INVALID_DATA, _ ("Cannot load '%s': its sources are malformed"),
                     name);
      return NULL;
    }
  ccl_build_input_add_options (input, fallback->options);
  input->is_as_saved = TRUE;
  input->had_device_trees = ccl_bundle_has_device_headers (bundle);
  input->digest = dup_text (bundle->extras, "digest");

  g_variant_lookup (bundle->extras, "constants", CCL_CONSTANTS_TYPE, &constants);
  while (constants != NULL && g_variant_iter_loop (constants, "{u@ay}", &id, &value))
    g_hash_table_insert (input->constants, GUINT_TO_POINTER (id),
                         g_variant_get_data_as_bytes (value));

  g_variant_lookup (bundle->extras, "variables", "as", &variables);
  while (variables != NULL && g_variant_iter_next (variables, "&s", &variable))
    if (ccl_is_identifier (variable))
      ccl_build_input_add_variable (input, variable);
  return g_steal_pointer (&input);
}

char *
ccl_bundle_dup_id (const CCLBundle *bundle)
{
  return dup_text (bundle->extras, "id");
}

gboolean
ccl_bundle_has_device_headers (const CCLBundle *bundle)
{
  return has_flag (bundle->extras, "device-headers");
}

/* Whether one of @paths has been written since @self was built. */
static gboolean
has_newer_file (CCLProgram *self, const GPtrArray *paths)
{
  g_mutex_lock (&CCL_WRAPPER (self)->lock);
  gint64 built_at = self->built_at;
  g_mutex_unlock (&CCL_WRAPPER (self)->lock);

  for (guint i = 0; built_at != 0 && i < paths->len; i++)
    {
      g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), paths->pdata[i]);
      g_autoptr (GFileInfo) info =
          g_file_query_info (file, "time::*", G_FILE_QUERY_INFO_NONE, NULL, NULL);
      g_autoptr (GDateTime) time =
          info != NULL ? g_file_info_get_modification_date_time (info) : NULL;

      if (time != NULL
          && g_date_time_to_unix (time) * G_USEC_PER_SEC + g_date_time_get_microsecond (time)
                 > built_at)
        return TRUE;
    }
  return FALSE;
}

/* What a program from cf4ocl's constructors was built from. Returns NULL, with no error, if it has no
 * source or SPIR-V. Its headers are read now, from where the compiler found them. */
static CCLBuildInput *
recover_input (CCLProgram *self, const char *options, GError **err)
{
  const char *text = ccl_program_get_source (self, NULL);
  if (text == NULL && self->il == NULL)
    return NULL;

  g_autoptr (CCLBuildInput) input = ccl_build_input_new (self->path);
  if (text == NULL)
    {
      input->il = g_bytes_ref (self->il);
      return g_steal_pointer (&input);
    }

  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  gboolean one_file = self->source != NULL && self->source->line_map->len == 1;
  const CCLInputFile file = { one_file ? self->path : CCL_UNNAMED_SOURCE, bytes, FALSE };

  input->tree = ccl_source_tree_gather (
      &(CCLIncludeSearch){ .inputs = &file, .n_inputs = 1, .options = options }, err);
  if (input->tree == NULL)
    return NULL;

  /* Drivers differ in whether the working folder comes first, so which header it took is not known.
   * Nor is the text that an edited header had. */
  if (input->tree->has_rival || has_newer_file (self, input->tree->paths))
    input->tree->uses |= CCL_USES_OTHER_FILES;
  return g_steal_pointer (&input);
}

/* What makes two programs the same, for the purpose of sharing a bundle. */
typedef struct
{
  char *id, *digest;  /* either may be NULL */
  char *options;      /* those for all devices, less the ones that find headers */
  gboolean is_opaque; /* it was built from something that only its driver saw */
} Identity;

static void
identity_clear (Identity *self)
{
  g_free (self->id);
  g_free (self->digest);
  g_free (self->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Identity, identity_clear)

static char *
strip_options (const char *options)
{
  return g_string_free (ccl_options_for_driver (options, 0), FALSE);
}

/* @input may be NULL. @options are those of the latest build on the first of @devices. */
static Identity
identify_program (CCLProgram *self, CCLBuildInput *input, const GPtrArray *devices,
                  const char *options)
{
  gboolean is_as_loaded =
      ccl_program_get_build_input (self) != NULL && !ccl_program_was_rebuilt (self);
  Identity identity = { .options = is_as_loaded && input != NULL ? g_strdup (input->options->str)
                                                                 : strip_options (options) };

  if (input == NULL)
    {
      identity.id = g_strdup (self->content_hash);
      return identity;
    }

  /* In a second build the driver got the options as they are. It read any file that they name, and
   * none that the first options forced in. */
  g_autoptr (CCLHeaderOptions) parsed = ccl_header_options_parse (options);
  identity.is_opaque =
      !ccl_build_input_is_portable (input, (CCLDevice **) devices->pdata, devices->len)
      || (ccl_program_was_rebuilt (self)
          && (ccl_header_options_add_files (parsed)
              || (input->tree != NULL && input->tree->forced != NULL)));
  if (identity.is_opaque)
    return identity;

  identity.id = g_strdup (ccl_build_input_get_hash (input));
  identity.digest = input->tree == NULL || input->is_as_saved
                        ? g_strdup (input->digest)
                        : ccl_source_tree_dup_digest (input->tree);
  return identity;
}

static Identity
identify_bundle (const CCLBundle *bundle)
{
  Identity identity = { ccl_bundle_dup_id (bundle), dup_text (bundle->extras, "digest"), NULL,
                        has_flag (bundle->extras, "opaque")
                            || has_flag (bundle->extras, "needs-headers") };

  /* Release 3.0 did not store the options apart. */
  if (!g_variant_lookup (bundle->extras, "options", "^ay", &identity.options))
    identity.options =
        strip_options (bundle->fallback.kind != CCL_FALLBACK_NONE
                           ? bundle->fallback.options
                           : ((CCLBundleEntry *) bundle->entries->pdata[0])->options);
  return identity;
}

/* Otherwise what a user gets from the bundle would depend on the device. */
static gboolean
check_same_program (CCLProgram *self, const Identity *ours, const CCLBundle *base, GError **err)
{
  if (base->entries->len == 0 && base->fallback.kind == CCL_FALLBACK_NONE)
    return TRUE;

  g_auto (Identity) theirs = identify_bundle (base);
  g_autofree char *what = ccl_program_describe (self);

  if (ours->is_opaque || theirs.is_opaque)
    ccl_set_error (
        err, CCL_ERROR_INVALID_DATA,
        _ ("Cannot add %s to the bundle: one of them depends on headers or macros that only "
           "its driver knows, so they may differ"),
        what);
  else if (g_strcmp0 (ours->id, theirs.id) != 0
           || (ours->id == NULL && base->fallback.kind != CCL_FALLBACK_NONE)
           || (ours->digest != NULL && theirs.digest != NULL
               && strcmp (ours->digest, theirs.digest) != 0))
    ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                   _ ("Cannot add %s to the bundle: that was made from other sources"), what);
  else if (strcmp (ours->options, theirs.options) != 0)
    ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                   _ ("Cannot add %s to the bundle: that was built with options '%s', not '%s'"),
                   what, theirs.options, ours->options);
  else
    return TRUE;
  return FALSE;
}

static void
set_fallback (CCLBundle *bundle, const CCLBuildInput *input, const char *options,
              GVariantDict *extras)
{
  const CCLSourceTree *tree = input->tree;

  g_variant_dict_insert_value (extras, "constants", ccl_build_input_pack_constants (input));
  g_variant_dict_insert (extras, "variables", "^as", input->variables->pdata);
  if (tree == NULL)
    {
      ccl_bundle_set_fallback (bundle, CCL_FALLBACK_SPIRV, input->il, options, NULL);
      return;
    }

  /* Release 3.0 can build a single text too. */
  g_autoptr (CCLSource) source = tree->joined != NULL || !(tree->uses & CCL_USES_INCLUDE)
                                     ? ccl_source_tree_paste (tree, NULL)
                                     : NULL;
  g_autoptr (GBytes) contents = source != NULL ? g_bytes_new (source->text->str, source->text->len)
                                               : ccl_source_tree_pack (tree);

  ccl_bundle_set_fallback (bundle, source != NULL ? CCL_FALLBACK_SOURCE : CCL_FALLBACK_FILES,
                           contents, options,
                           source != NULL ? ccl_source_pack_lines (source) : NULL);
}

/* Checks that @self belongs in @bundle, records what it is, and gives the bundle its fallback unless
 * @flags forbid that. */
static gboolean
add_input (CCLProgram *self, const GPtrArray *devices, CCLBundleFlags flags, CCLBundle *bundle,
           GError **err)
{
  const char *options = ccl_program_get_options (self, devices->pdata[0], err);
  if (options == NULL)
    return FALSE;

  CCLBuildInput *loaded = ccl_program_get_build_input (self);
  g_autoptr (CCLBuildInput) input =
      loaded != NULL ? ccl_build_input_ref (loaded) : recover_input (self, options, err);
  if (ccl_failed (err))
    return FALSE;

  g_auto (Identity) identity = identify_program (self, input, devices, options);
  if (!check_same_program (self, &identity, bundle, err))
    return FALSE;

  g_auto (GVariantDict) extras = G_VARIANT_DICT_INIT (bundle->extras);

  g_variant_dict_insert (&extras, "options", "^ay", identity.options);
  if (identity.id != NULL)
    g_variant_dict_insert (&extras, "id", "s", identity.id);
  if (identity.digest != NULL)
    g_variant_dict_insert (&extras, "digest", "s", identity.digest);
  if (input != NULL && (input->device_trees != NULL || input->had_device_trees))
    g_variant_dict_insert (&extras, "device-headers", "b", TRUE);
  if (identity.is_opaque)
    g_variant_dict_insert (&extras, "opaque", "b", TRUE);

  if (flags & CCL_BUNDLE_NO_SOURCE)
    ccl_bundle_set_fallback (bundle, CCL_FALLBACK_NONE, NULL, NULL, NULL);
  else if (input != NULL && !identity.is_opaque && bundle->fallback.kind == CCL_FALLBACK_NONE)
    set_fallback (bundle, input, identity.options, &extras);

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
 * made from other sources or with other options, it fails with %CCL_ERROR_INVALID_DATA.
 *
 * Returns: (transfer full): the bundle, or %NULL on error
 */
GBytes *
ccl_program_pack_bundle (CCLProgram *program, GBytes *base, CCLBundleFlags flags, GError **err)
{
  CCL_HANDLES_ERRORS (err);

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

  if (devices == NULL || !add_input (program, devices, flags, bundle, err)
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
 * The sources are left out if the build depended on headers or macros that only the driver knows.
 * A failure leaves an older file as it was.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_program_save_bundle (CCLProgram *program, const char *path, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GBytes) bytes = ccl_program_pack_bundle (program, NULL, CCL_BUNDLE_DEFAULT, err);
  if (bytes == NULL)
    return FALSE;
  g_return_val_if_fail (path != NULL, FALSE);

  return ccl_file_write (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), err);
}
