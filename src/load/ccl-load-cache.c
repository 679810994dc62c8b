/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Keeping built programs in the disk cache, as a bundle for each device. */

#include "load/ccl-load-cache-private.h"

#include <string.h>

#include "core/ccl-cache-private.h"
#include "device/ccl-device-binary-private.h"
#include "device/ccl-feature-private.h"
#include "device/ccl-traits-private.h"
#include "load/ccl-driver-settings-private.h"
#include "load/ccl-program-bundle-private.h"
#include "program/ccl-program-private.h"

typedef struct
{
  CCLBuildInput *input;
  const CCLBuildTarget *all;
  const char *const *options; /* of each device */
  GStrv names;                /* of each device's entry; NULL if the cache is not used */
  CCLLoadReport *report;
} Job;

static gboolean
should_cache (const CCLBuildInput *input, const CCLBuildTarget *all)
{
  g_autofree char *folder = ccl_cache_dup_folder ();
  gboolean helps = g_strcmp0 (g_getenv ("CCL_CACHE"), "1") == 0;

  for (cl_uint i = 0; i < all->n_devices; i++)
    helps |= !(ccl_traits_get (all->devices[i])->flags
               & (CCL_TRAIT_FAST_CACHE | CCL_TRAIT_QUOTES_SOURCE));

  return helps && folder != NULL && !all->compile_only
         && (input->tree == NULL || !(input->tree->uses & CCL_USES_TIME))
         && ccl_build_input_is_complete (input, all->devices, all->n_devices);
}

/* The program's own hash leaves out empty lines and the files' names, which matter here: __LINE__,
 * __FILE__ and the log show them. So the key has the whole tree too. */
static GStrv
name_entries (const Job *job)
{
  CCLBuildInput *input = job->input;
  g_autoptr (GChecksum) common = g_checksum_new (G_CHECKSUM_SHA256);
  GStrv names = g_new0 (char *, job->all->n_devices + 1);

  ccl_hash_string (common, ccl_build_input_get_hash (input));
  if (input->tree != NULL)
    {
      g_autoptr (GBytes) packed = ccl_source_tree_pack (input->tree);

      g_checksum_update (common, g_bytes_get_data (packed, NULL),
                         (gssize) g_bytes_get_size (packed));
    }

  for (cl_uint i = 0; i < job->all->n_devices; i++)
    {
      g_autoptr (GChecksum) key = g_checksum_copy (common);
      g_auto (CCLDeviceIdentity) identity = ccl_device_get_identity (job->all->devices[i], NULL);
      g_autofree char *description = ccl_device_identity_describe (&identity);

      ccl_hash_string (key, description);
      ccl_hash_string (key, job->options[i]);
      ccl_hash_driver_settings (key, job->all->devices[i]);
      names[i] = ccl_cache_name_program (g_checksum_get_string (key));
    }
  return names;
}

/* Makes one program of @bundles, which has a bundle with a single entry for each device. */
static CCLProgram *
assemble (const Job *job, const GPtrArray *bundles, GError **err)
{
  g_autofree CCLBundleEntry **entries = g_new (CCLBundleEntry *, bundles->len);

  for (guint i = 0; i < bundles->len; i++)
    entries[i] = ((CCLBundle *) bundles->pdata[i])->entries->pdata[0];

  CCLProgram *program = ccl_program_new_from_entries (job->all, entries, job->input->name, err);
  if (program == NULL)
    return NULL;

  program->prebuilt = CCL_PREBUILT_CACHE;
  ccl_program_set_build_input (program, job->input, job->all->devices, job->all->n_devices);
  return program;
}

static CCLProgram *
find (const Job *job)
{
  g_autoptr (GPtrArray) bundles = g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_bundle_free);

  for (cl_uint i = 0; i < job->all->n_devices; i++)
    {
      g_autoptr (GBytes) bytes = ccl_cache_read (job->names[i]);
      g_autoptr (CCLBundle) bundle =
          bytes != NULL
              ? ccl_bundle_decode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), NULL)
              : NULL;

      if (bundle == NULL || bundle->entries->len != 1
          || ccl_device_find_entry (job->all->devices[i], bundle, NULL) == NULL)
        return NULL;
      g_ptr_array_add (bundles, g_steal_pointer (&bundle));
    }

  CCLProgram *program = assemble (job, bundles, NULL);
  ccl_load_report_add (job->report, program);
  return program;
}

/* Returns a bundle of the binary for device @index, and stores it if the cache is used. */
static CCLBundle *
bundle_binary (const Job *job, CCLProgram *program, cl_uint index, GError **err)
{
  g_autoptr (CCLBundle) bundle = ccl_bundle_new ();
  if (!ccl_program_add_entries (program, 1, &job->all->devices[index], TRUE, bundle, err))
    return NULL;

  g_autoptr (GBytes) bytes =
      job->names != NULL && !program->lacks_types ? ccl_bundle_encode (bundle, NULL) : NULL;
  if (bytes != NULL)
    ccl_cache_write (job->names[index], bytes);
  return g_steal_pointer (&bundle);
}

/* A second clBuildProgram() on one program makes some drivers forget the first device. So each
 * device builds a program of its own, and their binaries are put together. */
static CCLProgram *
build_apart (const Job *job, GError **err)
{
  g_autoptr (GPtrArray) bundles = g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_bundle_free);

  if (job->all->compile_only)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot compile '%s' with different options for each device"),
                     job->input->name);
      return NULL;
    }

  for (cl_uint i = 0; i < job->all->n_devices; i++)
    {
      g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (1, &job->all->devices[i], err);
      const CCLBuildTarget target = { ctx, 1, &job->all->devices[i], job->options[i], FALSE };
      g_autoptr (CCLProgram) program =
          ctx != NULL && ccl_context_get_opencl_version (ctx, err) > 0
              ? ccl_build_input_build (job->input, &target, job->report, err)
              : NULL;
      CCLBundle *bundle = program != NULL ? bundle_binary (job, program, i, err) : NULL;

      if (bundle == NULL)
        return NULL;
      g_ptr_array_add (bundles, bundle);
    }
  return assemble (job, bundles, err);
}

static CCLProgram *
build_together (const Job *job, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  CCLBuildTarget target = *job->all;

  target.options = job->options[0];

  CCLProgram *program = ccl_build_input_build (job->input, &target, job->report, err);
  for (cl_uint i = 0; program != NULL && job->names != NULL && i < target.n_devices; i++)
    {
      g_autoptr (GError) ignored = NULL;

      ccl_bundle_free (bundle_binary (job, program, i, &ignored));
    }
  return program;
}

/* Whether device @index is built with other options than the first. Naming a variable adds the
 * device's own -cl-std, except to an object, which all devices must compile at once. */
static gboolean
differs_from_first (const Job *job, cl_uint index, GError **err)
{
  CCLDevice *const *devices = job->all->devices;

  if (strcmp (job->options[index], job->options[0]) != 0)
    return TRUE;
  if (job->input->variables->len == 0 || job->all->compile_only)
    return FALSE;

  const char *first = ccl_device_get_variables_option (devices[0], err);
  return g_strcmp0 (first, ccl_device_get_variables_option (devices[index], err)) != 0;
}

CCLProgram *
ccl_build_input_build_or_find (CCLBuildInput *input, const CCLBuildTarget *all,
                               const char *const *options, CCLLoadReport *report, GError **err)
{
  Job job = { input, all, options, NULL, report };
  g_auto (GStrv) names = should_cache (input, all) ? name_entries (&job) : NULL;

  job.names = names;

  CCLProgram *program = names != NULL ? find (&job) : NULL;
  if (program != NULL)
    return program;

  gboolean apart = FALSE;
  for (cl_uint i = 1; i < all->n_devices && !apart; i++)
    apart = differs_from_first (&job, i, err);

  if (ccl_failed (err))
    return NULL;
  return apart ? build_apart (&job, err) : build_together (&job, err);
}
