/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* From a request to a built program: telling the inputs apart, and trying a bundle's
 * binaries and the cache before the compiler. */

#include "load/ccl-load-request-private.h"

#include <gio/gio.h>
#include <string.h>

#include "core/ccl-cache-private.h"
#include "core/ccl-file-private.h"
#include "device/ccl-device-binary-private.h"
#include "device/ccl-traits-private.h"
#include "load/ccl-program-bundle-private.h"
#include "program/ccl-program-private.h"
#include "source/ccl-accessor-private.h"
#include "source/ccl-options-private.h"

#define RESOURCE_SCHEME "resource://"

typedef struct
{
  CCLLoadRequest *request;
  CCLLoadReport *report;
  const CCLInputFile *first; /* the request's inputs, as an array */
  CCLBuildTarget all;        /* the context's devices; its options are not set */
} Load;

static gboolean
read_input (CCLInputFile *file, GError **err)
{
  if (file->bytes != NULL)
    return TRUE;

  if (g_str_has_prefix (file->name, RESOURCE_SCHEME))
    {
      file->is_file = FALSE;
      file->bytes = g_resources_lookup_data (file->name + strlen (RESOURCE_SCHEME),
                                             G_RESOURCE_LOOKUP_FLAGS_NONE, err);
    }
  else
    file->bytes = ccl_file_read (file->name, CCL_BINARY_MAX_SIZE, err);
  return file->bytes != NULL;
}

static CCLBinaryKind
kind_of (const CCLInputFile *file)
{
  return ccl_binary_detect (g_bytes_get_data (file->bytes, NULL), g_bytes_get_size (file->bytes));
}

static void
prefix_name (const Load *load, GError **err)
{
  g_autofree char *name = g_filename_display_name (load->first->name);

  g_prefix_error (err, _ ("Cannot load '%s': "), name);
}

static gboolean
check_no_constants (const Load *load, GError **err)
{
  if (g_hash_table_size (load->request->constants) == 0)
    return TRUE;

  ccl_set_error (err, CCL_ERROR_ARGS,
                 _ ("Cannot specialise '%s': only SPIR-V has specialisation constants"),
                 load->first->name);
  return FALSE;
}

/* The user's options for one device: @common, then its own. */
static char *
options_for (const Load *load, const char *common, CCLDevice *device)
{
  GString *options = g_string_new (common);

  ccl_options_append (options, g_hash_table_lookup (load->request->device_options, device));
  return g_string_free (options, FALSE);
}

static gboolean
should_cache (const Load *load, const CCLBuildInput *input)
{
  g_autofree char *folder = ccl_cache_dup_folder ();
  gboolean slow = FALSE;

  for (cl_uint i = 0; i < load->all.n_devices; i++)
    slow |= !(ccl_traits_get (load->all.devices[i])->flags & CCL_TRAIT_FAST_CACHE);

  return folder != NULL && !load->all.compile_only
         && (input->il != NULL || input->source->self_contained)
         && (slow || g_strcmp0 (g_getenv ("CCL_CACHE"), "1") == 0);
}

/* The key has the full text as well as its hash, which leaves out the files' names. They matter here
 * because __FILE__ and the log show them. */
static char *
name_in_cache (const CCLBuildInput *input, CCLDevice *device, const char *options)
{
  g_autofree char *id = ccl_build_input_dup_hash (input);
  g_auto (CCLDeviceIdentity) identity = ccl_device_get_identity (device, NULL);
  g_autofree char *description = ccl_device_identity_describe (&identity);
  const char *parts[] = { id, description, options,
                          input->source != NULL ? input->source->text->str : "" };
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    g_checksum_update (checksum, (const guchar *) parts[i], (gssize) strlen (parts[i]) + 1);
  return g_strconcat (g_checksum_get_string (checksum), ".cclb", NULL);
}

/* Makes one program of @bundles, which has a bundle with a single entry for each device. */
static CCLProgram *
assemble (const Load *load, CCLBuildInput *input, const GPtrArray *bundles, GError **err)
{
  g_autofree CCLBundleEntry **entries = g_new (CCLBundleEntry *, bundles->len);

  for (guint i = 0; i < bundles->len; i++)
    entries[i] = ((CCLBundle *) bundles->pdata[i])->entries->pdata[0];

  CCLProgram *program = ccl_program_new_from_entries (&load->all, entries, input->name, err);
  if (program != NULL)
    ccl_program_set_build_input (program, input);
  return program;
}

static CCLProgram *
load_from_cache (const Load *load, CCLBuildInput *input, GStrv options)
{
  g_autoptr (GPtrArray) bundles = g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_bundle_free);

  for (cl_uint i = 0; i < load->all.n_devices; i++)
    {
      g_autofree char *name = name_in_cache (input, load->all.devices[i], options[i]);
      g_autoptr (GBytes) bytes = ccl_cache_read (name);
      g_autoptr (CCLBundle) bundle =
          bytes != NULL
              ? ccl_bundle_decode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), NULL)
              : NULL;

      if (bundle == NULL || bundle->entries->len != 1
          || ccl_device_find_entry (load->all.devices[i], bundle, NULL) == NULL)
        return NULL;
      g_ptr_array_add (bundles, g_steal_pointer (&bundle));
    }

  CCLProgram *program = assemble (load, input, bundles, NULL);
  ccl_load_report_add (load->report, program);
  return program;
}

/* Returns a bundle of one device's binary. With @caching, it also stores that in the cache. */
static CCLBundle *
bundle_binary (CCLProgram *program, const CCLBuildInput *input, CCLDevice *device,
               const char *options, gboolean caching, GError **err)
{
  g_autoptr (CCLBundle) bundle = ccl_bundle_new ();
  if (!ccl_program_add_entries (program, 1, &device, TRUE, bundle, err))
    return NULL;

  g_autoptr (GBytes) bytes = caching ? ccl_bundle_encode (bundle, NULL) : NULL;
  if (bytes != NULL)
    {
      g_autofree char *name = name_in_cache (input, device, options);
      ccl_cache_write (name, bytes);
    }
  return g_steal_pointer (&bundle);
}

/* A second clBuildProgram() on one program makes some drivers forget the first device. So each
 * device builds a program of its own, and their binaries are put together. */
static CCLProgram *
build_apart (const Load *load, CCLBuildInput *input, GStrv options, gboolean caching, GError **err)
{
  g_autoptr (GPtrArray) bundles = g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_bundle_free);

  if (load->all.compile_only)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot compile '%s' with different options for each device"), input->name);
      return NULL;
    }

  for (cl_uint i = 0; i < load->all.n_devices; i++)
    {
      g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (1, &load->all.devices[i], err);
      const CCLBuildTarget target = { ctx, 1, &load->all.devices[i], options[i], FALSE };
      g_autoptr (CCLProgram) program =
          ctx != NULL && ccl_context_get_opencl_version (ctx, err) > 0
              ? ccl_build_input_build (input, &target, load->report, err)
              : NULL;
      CCLBundle *bundle = program != NULL ? bundle_binary (program, input, target.devices[0],
                                                           options[i], caching, err)
                                          : NULL;

      if (bundle == NULL)
        return NULL;
      g_ptr_array_add (bundles, bundle);
    }
  return assemble (load, input, bundles, err);
}

/* Builds @input with the user's options @common, or finds it in the cache. */
static CCLProgram *
build_or_find (const Load *load, CCLBuildInput *input, const char *common, GError **err)
{
  const CCLLoadRequest *request = load->request;
  g_auto (GStrv) options = g_new0 (char *, load->all.n_devices + 1);
  gboolean alike = TRUE, caching = should_cache (load, input);
  GHashTableIter iter;
  gpointer id, value;

  for (guint i = 0; i < request->variables->len; i++)
    ccl_build_input_add_variable (input, request->variables->pdata[i]);
  g_hash_table_iter_init (&iter, request->constants);
  while (g_hash_table_iter_next (&iter, &id, &value))
    g_hash_table_insert (input->constants, id, g_bytes_ref (value));

  if (input->il == NULL && !check_no_constants (load, err))
    return NULL;

  for (cl_uint i = 0; i < load->all.n_devices; i++)
    {
      options[i] = options_for (load, common, load->all.devices[i]);
      alike &= strcmp (options[i], options[0]) == 0;
    }

  CCLProgram *program = caching ? load_from_cache (load, input, options) : NULL;
  if (program != NULL)
    return program;
  if (!alike)
    return build_apart (load, input, options, caching, err);

  CCLBuildTarget target = load->all;
  target.options = options[0];
  program = ccl_build_input_build (input, &target, load->report, err);

  for (cl_uint i = 0; program != NULL && caching && i < target.n_devices; i++)
    {
      g_autoptr (GError) ignored = NULL;
      g_autoptr (CCLBundle) stored =
          bundle_binary (program, input, target.devices[i], options[i], TRUE, &ignored);
    }
  return program;
}

/* Messages name the program after its first file, if it has one, even if text from memory is first. */
static const char *
name_sources (const Load *load)
{
  for (guint i = 0; i < load->request->inputs->len; i++)
    if (load->first[i].is_file)
      return load->first[i].name;
  return load->first->name;
}

static CCLProgram *
load_source (const Load *load, GError **err)
{
  const CCLLoadRequest *request = load->request;
  g_autoptr (CCLBuildInput) input = ccl_build_input_new (name_sources (load));
  g_autoptr (GPtrArray) device_folders = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) all_options = g_string_new (request->options->str);

  ccl_build_input_add_options (input, request->options->str);
  for (guint i = 0; i < request->inputs->len; i++)
    if (load->first[i].is_file)
      g_ptr_array_add (input->folders, g_path_get_dirname (load->first[i].name));
  for (cl_uint i = 0; i < load->all.n_devices; i++)
    ccl_options_append (all_options,
                        g_hash_table_lookup (request->device_options, load->all.devices[i]));

  /* If a device has an -I of its own, one text cannot serve all, so the compilers read the headers. */
  g_free (ccl_options_take_folders (all_options->str + request->options->len, device_folders));

  input->source =
      ccl_source_new_expanded (load->first, request->inputs->len, request->headers, input->folders,
                               device_folders->len == 0 ? all_options->str : NULL, err);
  if (input->source == NULL)
    return NULL;

  if (load->all.compile_only && !input->source->self_contained
      && g_hash_table_size (request->headers) > 0)
    input->headers = g_hash_table_ref (request->headers);

  g_strfreev (load->report->files);
  load->report->files = g_strdupv ((GStrv) input->source->files->pdata);
  return build_or_find (load, input, request->options->str, err);
}

static CCLProgram *
load_il (const Load *load, GError **err)
{
  g_autoptr (CCLBuildInput) input = ccl_build_input_new (load->first->name);

  /* The caller may go on to change or free the memory behind its GBytes. */
  input->il = g_bytes_new (g_bytes_get_data (load->first->bytes, NULL),
                           g_bytes_get_size (load->first->bytes));
  ccl_build_input_add_options (input, load->request->options->str);
  return build_or_find (load, input, load->request->options->str, err);
}

/* Loads a driver's binary on each device that accepts it. */
static CCLProgram *
load_binary (const Load *load, GError **err)
{
  if (!check_no_constants (load, err))
    return NULL;

  GBytes *bytes = load->first->bytes;
  g_autoptr (CCLBinaryInfo) info =
      ccl_binary_parse (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), err);
  if (info == NULL)
    {
      prefix_name (load, err);
      return NULL;
    }

  if (info->type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT
      || info->type == CL_PROGRAM_BINARY_TYPE_LIBRARY)
    {
      ccl_set_error (
          err, CCL_ERROR_INVALID_DATA,
          _ ("Cannot load '%s': it is an object or a library, which must be linked first"),
          load->first->name);
      return NULL;
    }

  g_autofree CCLDeviceBinary *binaries = g_new (CCLDeviceBinary, load->all.n_devices);
  cl_uint n_binaries = 0;

  /* If it suits no device, try the first, so that the error says why. */
  binaries[0] = (CCLDeviceBinary){ load->all.devices[0], bytes, load->first->name, info };
  for (cl_uint i = 0; i < load->all.n_devices; i++)
    if (ccl_device_check_binary (load->all.devices[i], info, NULL))
      binaries[n_binaries++] =
          (CCLDeviceBinary){ load->all.devices[i], bytes, load->first->name, info };

  g_autoptr (CCLProgram) program =
      ccl_program_create_with_binaries (load->all.ctx, binaries, MAX (n_binaries, 1), NULL, err);
  if (program == NULL)
    return NULL;

  g_autofree char *user_options =
      options_for (load, load->request->options->str, binaries[0].device);
  g_autoptr (GString) options =
      ccl_options_for_driver (user_options, ccl_get_opencl_version (load->all.ctx, NULL));
  gboolean built =
      ccl_program_run_compiler (program, 0, NULL, options->str, user_options, FALSE, err);

  ccl_load_report_add (load->report, program);
  program->content_hash = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes);
  return built ? g_steal_pointer (&program) : NULL;
}

/* Whether the entry's binary is what the request asks for. */
static gboolean
matches_request (const Load *load, CCLDevice *device, const CCLBundleEntry *entry)
{
  g_autofree char *options = options_for (load, load->request->options->str, device);
  g_autoptr (CCLSignatureTable) signatures =
      load->request->variables->len > 0 ? ccl_bundle_entry_dup_signatures (entry) : NULL;

  for (guint i = 0; i < load->request->variables->len; i++)
    {
      g_autofree char *accessor =
          g_strconcat (CCL_ACCESSOR_PREFIX, load->request->variables->pdata[i], NULL);

      if (ccl_signature_table_lookup (signatures, accessor) == NULL)
        return FALSE;
    }
  return g_hash_table_size (load->request->constants) == 0
         && (*options == '\0' || strcmp (options, entry->options) == 0);
}

static CCLProgram *
load_entries (const Load *load, const CCLBundle *bundle, GError **err)
{
  g_autofree CCLBundleEntry **entries = g_new (CCLBundleEntry *, load->all.n_devices);

  for (cl_uint i = 0; i < load->all.n_devices; i++)
    {
      CCLDevice *device = load->all.devices[i];

      entries[i] = ccl_device_find_entry (device, bundle, err);
      if (entries[i] == NULL)
        {
          if (err != NULL && !ccl_device_check_bundle (device, bundle, err))
            prefix_name (load, err);
          return NULL;
        }
      if (!matches_request (load, device, entries[i]))
        {
          ccl_set_error (err, CCL_ERROR_ARGS,
                         _ ("Cannot load '%s' with other options, constants or variables: it has "
                            "no sources, and was built with '%s'"),
                         load->first->name, entries[i]->options);
          return NULL;
        }
    }
  return ccl_program_new_from_entries (&load->all, entries, load->first->name, err);
}

static CCLProgram *
load_bundle (const Load *load, GError **err)
{
  g_autoptr (CCLBundle) bundle = ccl_bundle_decode (g_bytes_get_data (load->first->bytes, NULL),
                                                    g_bytes_get_size (load->first->bytes), err);
  if (bundle == NULL)
    {
      prefix_name (load, err);
      return NULL;
    }

  g_autoptr (CCLBuildInput) input = ccl_build_input_new_from_bundle (bundle, load->first->name);
  CCLProgram *program = load_entries (load, bundle, input == NULL ? err : NULL);

  if (program != NULL)
    {
      if (input != NULL)
        ccl_program_set_build_input (program, input);
      else
        program->content_hash = ccl_bundle_dup_id (bundle);
    }
  if (program != NULL || input == NULL)
    return program;

  g_autoptr (GString) options = g_string_new (input->options->str);
  ccl_options_append (options, load->request->options->str);
  ccl_build_input_add_options (input, load->request->options->str);
  return build_or_find (load, input, options->str, err);
}

/* Bytes that are not text, nor any known format: the binary of a driver that is not known, or else
 * a source in the wrong encoding. */
static CCLProgram *
load_unknown (const Load *load, GError **err)
{
  if (ccl_traits_get (load->all.devices[0])->binaries.kinds != 0)
    return load_source (load, err);

  g_autoptr (GError) error = NULL;
  CCLProgram *program = load_binary (load, &error);
  if (program != NULL)
    return program;
  if (ccl_error_is_fault (error)
      || g_error_matches (error, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE))
    {
      g_propagate_error (err, g_steal_pointer (&error));
      return NULL;
    }

  program = load_source (load, err);
  if (program == NULL)
    ccl_error_append (err, _ ("Nor is it a usable binary. %s"), error->message);
  return program;
}

static gboolean
check_request (const Load *load, GError **err)
{
  const CCLLoadRequest *request = load->request;
  g_autofree gpointer *devices = g_hash_table_get_keys_as_array (request->device_options, NULL);

  for (guint i = 0; i < request->inputs->len; i++)
    {
      CCLBinaryKind kind = kind_of (&load->first[i]);
      gboolean is_source = kind == CCL_BINARY_TEXT || kind == CCL_BINARY_UNKNOWN;

      if (!is_source
          && (request->inputs->len > 1 || (load->all.compile_only && kind != CCL_BINARY_SPIRV)))
        {
          ccl_set_error (err, CCL_ERROR_INVALID_DATA, _ ("Cannot use '%s' as source: it is %s"),
                         load->first[i].name, ccl_binary_kind_describe (kind));
          return FALSE;
        }
    }

  return ccl_program_check_devices (request->ctx, g_hash_table_size (request->device_options),
                                    (CCLDevice **) devices, err);
}

CCLProgram *
ccl_load_request_run (CCLLoadRequest *request, gboolean compile_only, CCLLoadReport *report,
                      GError **err)
{
  Load load = { request,
                report,
                (CCLInputFile *) request->inputs->data,
                { .ctx = request->ctx, .compile_only = compile_only } };
  g_autoptr (GStrvBuilder) files = g_strv_builder_new ();

  load.all.devices = ccl_context_get_all_devices (request->ctx, err);
  if (load.all.devices == NULL || ccl_context_get_opencl_version (request->ctx, err) == 0
      || (compile_only
          && !ccl_require_version (request->ctx, 120, N_ ("separate compilation"), err)))
    return NULL;
  load.all.n_devices = ccl_context_get_num_devices (request->ctx, NULL);

  for (guint i = 0; i < request->inputs->len; i++)
    {
      if (!read_input (&g_array_index (request->inputs, CCLInputFile, i), err))
        return NULL;
      if (load.first[i].is_file)
        g_strv_builder_add (files, load.first[i].name);
    }
  report->files = g_strv_builder_end (files);

  if (!check_request (&load, err))
    return NULL;

  switch (kind_of (load.first))
    {
    case CCL_BINARY_TEXT:
      return load_source (&load, err);
    case CCL_BINARY_UNKNOWN:
      return request->inputs->len == 1 && !compile_only ? load_unknown (&load, err)
                                                        : load_source (&load, err);
    case CCL_BINARY_SPIRV:
      return load_il (&load, err);
    case CCL_BINARY_BUNDLE:
      return load_bundle (&load, err);
    default:
      return load_binary (&load, err);
    }
}
