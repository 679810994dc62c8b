/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* From a request to a built program: telling the inputs apart, and trying a bundle's
 * binaries and the cache before the compiler. */

#include "load/ccl-load-request-private.h"

#include <gio/gio.h>
#include <string.h>

#include "core/ccl-file-private.h"
#include "device/ccl-device-binary-private.h"
#include "device/ccl-traits-private.h"
#include "load/ccl-load-cache-private.h"
#include "load/ccl-program-bundle-private.h"
#include "program/ccl-program-private.h"
#include "source/ccl-accessor-private.h"
#include "source/ccl-options-private.h"

#define RESOURCE_SCHEME "resource://"

/* The names that computed includes give and that could not be guessed. Each costs a failed build. */
#define MAX_LEARNED_NAMES 200

typedef struct
{
  CCLLoadRequest *request;
  CCLLoadReport *report;
  const CCLInputFile *first; /* the request's inputs, as an array */
  CCLBuildTarget all;        /* the context's devices; its options are not set */

  const char *options;        /* for all devices: the request's, after those of any bundle */
  const CCLBuildInput *saved; /* the sources of a bundle that are to be built, or NULL */
} Load;

/* Bytes of no known format can be a binary only for a driver or release that is not known. */
static gsize
choose_limit (const char *start, gsize size, gpointer data)
{
  const Load *load = data;
  CCLBinaryKind kind = ccl_binary_detect (start, size);
  gboolean is_source =
      load->request->inputs->len > 1 || kind == CCL_BINARY_TEXT
      || (kind == CCL_BINARY_UNKNOWN && ccl_traits_find_release (load->all.devices[0]) != NULL);

  return is_source ? CCL_MAX_SOURCE_SIZE : CCL_BINARY_MAX_SIZE;
}

static gboolean
read_input (Load *load, CCLInputFile *file, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (file->bytes != NULL)
    return TRUE;

  if (g_str_has_prefix (file->name, RESOURCE_SCHEME))
    {
      file->is_file = FALSE;
      file->bytes = g_resources_lookup_data (file->name + strlen (RESOURCE_SCHEME),
                                             G_RESOURCE_LOOKUP_FLAGS_NONE, err);
    }
  else
    file->bytes = ccl_file_read_with (file->name, choose_limit, load, err);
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

/* The user's options for one device: those for all, then its own. */
static char *
options_for (const Load *load, CCLDevice *device)
{
  GString *options = g_string_new (load->options);

  ccl_options_append (options, g_hash_table_lookup (load->request->device_options, device));
  return g_string_free (options, FALSE);
}

/* Builds @input, or finds it in the cache. */
static CCLProgram *
build_or_find (const Load *load, CCLBuildInput *input, GError **err)
{
  const CCLLoadRequest *request = load->request;
  g_auto (GStrv) options = g_new0 (char *, load->all.n_devices + 1);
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
    options[i] = options_for (load, load->all.devices[i]);
  return ccl_build_input_build_or_find (input, &load->all, (const char *const *) options,
                                        load->report, err);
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

static CCLSourceTree *
gather (const Load *load, const char *options, const GPtrArray *computed, GError **err)
{
  const CCLLoadRequest *request = load->request;
  CCLIncludeSearch search = { .options = options,
                              .headers = request->headers,
                              .computed = computed };

  if (load->saved != NULL)
    search.saved = load->saved->tree;
  else
    {
      search.inputs = load->first;
      search.n_inputs = request->inputs->len;
    }
  return ccl_source_tree_gather (&search, err);
}

/* Whether two sets of options, for the same inputs, led to the same files. */
static gboolean
is_same_tree (const CCLSourceTree *a, const CCLSourceTree *b)
{
  if (a == b)
    return TRUE;
  if (a->uses != b->uses || (a->uses & CCL_USES_OTHER_FILES))
    return FALSE;

  g_autoptr (GBytes) first = ccl_source_tree_pack (a);
  g_autoptr (GBytes) second = ccl_source_tree_pack (b);

  return g_bytes_equal (first, second);
}

/* The options that find what a bundle is to hold. A device's own -include is left out, since it stays
 * with that device's binary, as its -D does. */
static char *
shared_options_for (const Load *load, CCLDevice *device)
{
  g_autoptr (CCLHeaderOptions) own =
      ccl_header_options_parse (g_hash_table_lookup (load->request->device_options, device));
  GString *options = g_string_new (load->options);

  ccl_options_append (options, own->unforced->str);
  return g_string_free (options, FALSE);
}

/* The tree for @options, which it takes. @known has those gathered so far, and keeps the result. */
static CCLSourceTree *
obtain_tree (const Load *load, GHashTable *known, char *options, const GPtrArray *computed,
             GError **err)
{
  g_autofree char *key = options;
  CCLSourceTree *tree = g_hash_table_lookup (known, key);

  if (tree == NULL && (tree = gather (load, key, computed, err)) != NULL)
    g_hash_table_insert (known, g_steal_pointer (&key), tree);
  return tree;
}

static void
report_files (const Load *load, GHashTable *trees)
{
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  if (load->saved != NULL && load->first->is_file)
    g_strv_builder_add (paths, load->first->name);
  for (cl_uint i = 0; i < load->all.n_devices; i++)
    {
      const CCLSourceTree *tree = g_hash_table_lookup (trees, ccl_handle (load->all.devices[i]));

      for (guint j = 0; j < tree->paths->len; j++)
        if (g_hash_table_add (listed, tree->paths->pdata[j]))
          g_strv_builder_add (paths, tree->paths->pdata[j]);
    }
  g_strfreev (load->report->files);
  load->report->files = g_strv_builder_end (paths);
}

/* Gives @input its tree, and one for each device if their own options make a difference. */
static gboolean
read_headers (const Load *load, CCLBuildInput *input, const GPtrArray *computed, GError **err)
{
  GDestroyNotify unref = (GDestroyNotify) ccl_source_tree_unref;
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, unref);
  g_autoptr (GHashTable) trees = g_hash_table_new_full (NULL, NULL, NULL, unref);
  gboolean alike = TRUE;

  for (cl_uint i = 0; i < load->all.n_devices; i++)
    {
      CCLDevice *device = load->all.devices[i];
      CCLSourceTree *shared =
          obtain_tree (load, known, shared_options_for (load, device), computed, err);
      CCLSourceTree *own =
          shared != NULL ? obtain_tree (load, known, options_for (load, device), computed, err)
                         : NULL;
      if (own == NULL)
        return FALSE;

      if (i == 0)
        input->tree = ccl_source_tree_ref (shared);
      g_hash_table_insert (trees, ccl_handle (device), ccl_source_tree_ref (own));

      gboolean shares_sources = is_same_tree (shared, input->tree);

      input->sources_differ |= !shares_sources;
      alike &= own == shared ? shares_sources : is_same_tree (own, input->tree);
    }

  report_files (load, trees);
  input->device_trees = alike ? NULL : g_steal_pointer (&trees);
  return TRUE;
}

/* Gives @input, which has its tree, the rest of what a bundle holds. */
static void
inherit (CCLBuildInput *input, const CCLBuildInput *saved)
{
  input->is_as_saved = input->tree->files->len == saved->tree->files->len;
  input->digest = g_strdup (saved->digest);
  for (guint i = 0; i < saved->variables->len; i++)
    ccl_build_input_add_variable (input, saved->variables->pdata[i]);
}

/* If @error shows a name that a computed #include gave, and that is new, adds it to @computed. */
static gboolean
learn_name (const GError *error, GPtrArray *computed)
{
  g_autofree char *key = ccl_find_computed_include (error->message);

  if (key == NULL || computed->len == MAX_LEARNED_NAMES
      || g_ptr_array_find_with_equal_func (computed, key, g_str_equal, NULL))
    return FALSE;
  g_ptr_array_add (computed, g_steal_pointer (&key));
  return TRUE;
}

/* Only the compiler can tell what a computed #include names. If the guesses did not cover it, the
 * build fails with that name in its log, and is repeated. */
static CCLProgram *
load_source (const Load *load, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GPtrArray) computed = g_ptr_array_new_with_free_func (g_free);

  for (;;)
    {
      g_autoptr (CCLBuildInput) input = ccl_build_input_new (name_sources (load));
      g_autoptr (GError) error = NULL;

      if (!read_headers (load, input, computed, err))
        return NULL;
      ccl_build_input_add_options (input, load->options);
      if (load->saved != NULL)
        inherit (input, load->saved);

      CCLProgram *program = build_or_find (load, input, &error);
      if (error == NULL)
        return program;

      if (!learn_name (error, computed))
        {
          const GError *cause = ccl_source_tree_find_error (input->tree, error->message);

          g_propagate_error (err, g_error_copy (cause != NULL ? cause : error));
          return NULL;
        }
      ccl_load_report_clear (load->report);
    }
}

static CCLProgram *
load_il (const Load *load, GError **err)
{
  g_autoptr (CCLBuildInput) input = ccl_build_input_new (load->first->name);

  /* The caller may go on to change or free the memory behind its GBytes. */
  input->il = g_bytes_new (g_bytes_get_data (load->first->bytes, NULL),
                           g_bytes_get_size (load->first->bytes));
  ccl_build_input_add_options (input, load->options);
  return build_or_find (load, input, err);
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

  g_autofree char *user_options = options_for (load, binaries[0].device);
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
matches_request (const Load *load, CCLDevice *device, CCLBundleEntry *entry)
{
  g_autofree char *options = options_for (load, device);
  g_autoptr (CCLSignatureTable) signatures =
      load->request->variables->len > 0 ? ccl_bundle_entries_dup_signatures (&entry, 1) : NULL;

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

/* If the bundle has sources, it may return NULL without an error. */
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
      if (ccl_bundle_entry_may_lack_constants (bundle, entries[i]))
        return NULL;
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

/* Builds @saved, which is what @bundle has for other devices. */
static CCLProgram *
load_fallback (const Load *load, const CCLBundle *bundle, CCLBuildInput *saved, GError **err)
{
  g_autoptr (CCLHeaderOptions) own = ccl_header_options_parse (bundle->fallback.options);
  g_autoptr (GString) options = g_string_new (own->rest->str);
  Load rebuild = *load;

  /* Its -I options, if any, are with its tree. */
  ccl_options_append (options, own->for_clang->str);
  ccl_options_append (options, load->options);
  rebuild.options = options->str;
  rebuild.saved = saved;
  if (saved->il == NULL)
    return load_source (&rebuild, err);

  ccl_build_input_add_options (saved, load->options);
  return build_or_find (&rebuild, saved, err);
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

  g_autoptr (CCLBuildInput) input = NULL;
  if (bundle->fallback.kind != CCL_FALLBACK_NONE
      && (input = ccl_build_input_new_from_bundle (bundle, load->first->name, err)) == NULL)
    return NULL;

  CCLProgram *program = load_entries (load, bundle, input == NULL ? err : NULL);

  if (program == NULL)
    return input != NULL ? load_fallback (load, bundle, input, err) : NULL;

  if (input != NULL)
    ccl_program_set_build_input (program, input, load->all.devices, load->all.n_devices);
  else
    program->content_hash = ccl_bundle_dup_id (bundle);

  /* The id does not cover such a header, so tuning must store nothing under it. */
  if (ccl_bundle_has_device_headers (bundle))
    g_clear_pointer (&program->content_hash, g_free);
  return program;
}

/* Bytes that are not text, nor any known format: the binary of a driver or release that is not
 * known, or else a source in the wrong encoding. */
static CCLProgram *
load_unknown (const Load *load, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (ccl_traits_find_release (load->all.devices[0]) != NULL)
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
  Load load = { .request = request,
                .report = report,
                .first = (CCLInputFile *) request->inputs->data,
                .all = { .ctx = request->ctx, .compile_only = compile_only },
                .options = request->options->str };
  g_autoptr (GStrvBuilder) files = g_strv_builder_new ();
  guint64 total_size = 0;

  load.all.devices = ccl_context_get_all_devices (request->ctx, err);
  if (load.all.devices == NULL || ccl_context_get_opencl_version (request->ctx, err) == 0
      || (compile_only
          && !ccl_require_version (request->ctx, 120, N_ ("separate compilation"), err)))
    return NULL;
  load.all.n_devices = ccl_context_get_num_devices (request->ctx, NULL);

  for (guint i = 0; i < request->inputs->len; i++)
    {
      if (!read_input (&load, &g_array_index (request->inputs, CCLInputFile, i), err))
        return NULL;

      total_size += g_bytes_get_size (load.first[i].bytes);
      if (i > 0 && !ccl_source_check_size (total_size, load.first[i].name, err))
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
