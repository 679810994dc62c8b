/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Questions about a program, and what it remembers of its builds to answer them. */

#include <string.h>

#include "program/ccl-program-private.h"

/* Returns a copy of @text that lasts as long as @self. Equal texts share one copy. */
static const char *
keep (CCLProgram *self, const char *text)
{
  return ccl_info_keep (CCL_WRAPPER (self), text, strlen (text) + 1)->value;
}

void
ccl_program_set_last_build (CCLProgram *self, cl_device_id device, const CCLLastBuild *build)
{
  const CCLLastBuild copy = {
    keep (self, build->user_options != NULL ? build->user_options : ""),
    keep (self, build->driver_options != NULL ? build->driver_options : ""),
    build->log != NULL ? keep (self, build->log) : NULL,
  };
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&CCL_WRAPPER (self)->lock);

  g_hash_table_insert (self->last_builds, device, g_memdup2 (&copy, sizeof copy));
}

CCLLastBuild
ccl_program_get_last_build (CCLProgram *self, cl_device_id device)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&CCL_WRAPPER (self)->lock);
  const CCLLastBuild *build = g_hash_table_lookup (self->last_builds, device);

  return build != NULL ? *build : (CCLLastBuild){ NULL, NULL, NULL };
}

char *
ccl_program_dup_raw_log (CCLProgram *self, cl_device_id device)
{
  const char *log = ccl_program_get_last_build (self, device).log;

  return log != NULL ? g_strdup (log)
                     : ccl_info_ask_string (ccl_handle (self), CCL_INFO_PROGRAM_BUILD,
                                            CL_PROGRAM_BUILD_LOG, device);
}

/**
 * ccl_program_get_origin:
 * @program: (nullable): a program
 *
 * Tells what the driver made @program from. One that came out of the cache, or out of a bundle's
 * binaries, was made from a binary.
 *
 * Returns: its origin
 */
CCLOrigin
ccl_program_get_origin (CCLProgram *program)
{
  return program != NULL ? program->origin : CCL_ORIGIN_UNKNOWN;
}

/**
 * ccl_program_get_state:
 * @program: a program
 * @device: a device
 * @err: return location for an error
 *
 * Tells how far @program has come on one device.
 *
 * Returns: its state; %CCL_STATE_FAILED also on error
 */
CCLState
ccl_program_get_state (CCLProgram *program, CCLDevice *device, GError **err)
{
  const CCLWrapperInfo *info =
      ccl_program_get_build_info (program, device, CL_PROGRAM_BUILD_STATUS, err);
  if (info == NULL)
    return CCL_STATE_FAILED;

  cl_build_status status = *(cl_build_status *) info->value;
  if (status == CL_BUILD_ERROR)
    return CCL_STATE_FAILED;
  if (status == CL_BUILD_IN_PROGRESS)
    return CCL_STATE_BUILDING;

  /* OpenCL 1.1 has no such query, and only executables. */
  cl_program_binary_type type = ccl_info_probe_number (
      program,
      (CCLQuery){ CCL_INFO_PROGRAM_BUILD, CL_PROGRAM_BINARY_TYPE, (guintptr) ccl_handle (device) },
      err);
  if (ccl_failed (err))
    return CCL_STATE_FAILED;
  if (type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)
    return CCL_STATE_COMPILED;
  if (type == CL_PROGRAM_BINARY_TYPE_LIBRARY)
    return CCL_STATE_LIBRARY;

  /* Some drivers report a program from a binary as built before any build. */
  if (program->origin == CCL_ORIGIN_BINARY
      && ccl_program_get_last_build (program, ccl_handle (device)).user_options == NULL)
    return CCL_STATE_LOADED;
  return status == CL_BUILD_SUCCESS ? CCL_STATE_BUILT : CCL_STATE_LOADED;
}

/**
 * ccl_program_get_source:
 * @program: a program
 * @err: return location for an error
 *
 * Gives the OpenCL C of @program. After ccl_program_load() the headers are in place of their
 * `#include` lines, also when the binary came from the cache or a bundle, unless that would make the
 * text several times the size of its files. If there is no source, it fails with
 * %CCL_ERROR_INFO_UNAVAILABLE_OCL.
 *
 * Returns: (transfer none) (type filename): the text, in its files' encoding and valid as long as
 *   @program, or %NULL on error
 */
const char *
ccl_program_get_source (CCLProgram *program, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_PROGRAM (program), NULL);

  if (program->tree != NULL)
    return ccl_source_tree_get_text (program->tree);
  if (program->source != NULL)
    return program->source->text->str;

  const char *text = program->origin == CCL_ORIGIN_SOURCE || program->origin == CCL_ORIGIN_UNKNOWN
                         ? ccl_program_get_info_array (program, CL_PROGRAM_SOURCE, char, NULL)
                         : "";
  if (*text != '\0')
    return text;

  ccl_set_error (err, CCL_ERROR_INFO_UNAVAILABLE_OCL,
                 _ ("The program's source is unavailable: it was not made from any"));
  return NULL;
}

/**
 * ccl_program_get_options:
 * @program: a program
 * @device: a device
 * @err: return location for an error
 *
 * Gives the options of the latest build on one device as the caller gave them, without any that
 * Coracle added.
 *
 * Returns: (transfer none): the options, valid as long as @program, or %NULL on error
 */
const char *
ccl_program_get_options (CCLProgram *program, CCLDevice *device, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_PROGRAM (program), NULL);
  g_return_val_if_fail (CCL_IS_DEVICE (device), NULL);

  const char *options = ccl_program_get_last_build (program, ccl_handle (device)).user_options;
  if (options != NULL)
    return options;

  if (!ccl_program_check_devices (program, 1, &device, err))
    return NULL;

  g_autofree char *text =
      ccl_info_probe_string (ccl_handle (program),
                             (CCLQuery){ CCL_INFO_PROGRAM_BUILD, CL_PROGRAM_BUILD_OPTIONS,
                                         (guintptr) ccl_handle (device) },
                             err);
  return ccl_failed (err) ? NULL : keep (program, text);
}

char *
ccl_program_dup_id (CCLProgram *self)
{
  cl_uint n_devices;
  const cl_device_id *devices =
      self->content_hash != NULL ? ccl_dev_container_list (self, &n_devices, NULL) : NULL;
  if (devices == NULL)
    return NULL;

  g_autoptr (GString) all = g_string_new (self->content_hash);
  for (cl_uint i = 0; i < n_devices; i++)
    {
      const char *options = ccl_program_get_last_build (self, devices[i]).user_options;

      g_string_append_printf (all, "\n%s", options != NULL ? options : "");
    }
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, all->str, -1);
}
