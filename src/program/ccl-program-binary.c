/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A driver's own binaries: fetching, saving and loading them. */

#include "program/ccl-program-private.h"

#include "core/ccl-file-private.h"
#include "device/ccl-device-binary-private.h"
#include "device/ccl-traits-private.h"

/* It lives in its program's info cache. */
struct ccl_program_binary
{
  CCLWrapperInfo bytes;
};

/* The current binary of each device, in the order of ccl_dev_container_list(). */
static GPtrArray *
fetch_all (CCLProgram *self, GError **err)
{
  g_autofree CCLWrapperInfo *record = ccl_info_ask (
      ccl_handle (self), (CCLQuery){ CCL_INFO_PROGRAM, CL_PROGRAM_BINARY_SIZES, 0 }, err);
  if (record == NULL)
    return NULL;

  /* Drivers do not all skip a NULL entry, so every device gets room. */
  const size_t *sizes = record->value;
  guint count = record->size / sizeof *sizes;
  g_autofree guchar **buffers = g_new (guchar *, count);
  g_autoptr (GPtrArray) binaries = g_ptr_array_new_full (count, (GDestroyNotify) g_bytes_unref);
  size_t total = 0;

  for (guint i = 0; i < count; i++)
    {
      buffers[i] = g_malloc0 (sizes[i] + 1);
      g_ptr_array_add (binaries, g_bytes_new_take (buffers[i], sizes[i]));
      total += sizes[i];
    }

  cl_int status = total > 0 ? clGetProgramInfo (ccl_handle (self), CL_PROGRAM_BINARIES,
                                                count * sizeof *buffers, buffers, NULL)
                            : CL_SUCCESS;
  return ccl_check_status (status, err, _ ("Cannot get the program's binaries"))
             ? g_steal_pointer (&binaries)
             : NULL;
}

/* Whether fetching the binary of @self would lose the initial values of its variables. */
static gboolean
is_harmed_by_fetch (CCLProgram *self, CCLDevice *device)
{
  return (ccl_traits_get (device)->flags & CCL_TRAIT_FETCH_SPOILS_VARIABLES)
         && (self->origin == CCL_ORIGIN_SOURCE || self->origin == CCL_ORIGIN_IL)
         && ccl_program_get_state (self, device, NULL) == CCL_STATE_BUILT
         && ccl_program_get_build_info_scalar (
                self, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size_t, NULL)
                > 0;
}

static CCLProgram *
copy_from_source (CCLProgram *self, CCLContext *ctx, GError **err)
{
  if (self->source == NULL)
    {
      const char *text = ccl_program_get_source (self, err);

      return text != NULL ? ccl_program_new_from_source (ctx, text, err) : NULL;
    }

  CCLProgram *copy =
      ccl_program_new_take_source (ctx, ccl_source_ref (self->source), self->path, err);

  if (copy != NULL && self->scratch != NULL)
    copy->scratch = ccl_scratch_ref (self->scratch);
  return copy;
}

/* Makes a second program by repeating the driver calls that made @self for @device. */
static CCLProgram *
build_copy (CCLProgram *self, CCLDevice *device, GError **err)
{
  cl_context handle = ccl_wrapper_get_context (self, err);
  if (handle == NULL)
    return NULL;

  g_autoptr (CCLContext) ctx = ccl_wrapper_obtain (CCL_TYPE_CONTEXT, handle);
  const char *options = ccl_program_get_last_build (self, ccl_handle (device)).driver_options;

  if (self->linked_objects != NULL)
    return ccl_program_link (ctx, 0, NULL, options, self->linked_objects->len,
                             (CCLProgram **) self->linked_objects->pdata, NULL, NULL, err);

  /* The user built it through its handle, so only the driver has the options. */
  if (options == NULL)
    options = ccl_program_get_options (self, device, NULL);

  g_autoptr (CCLProgram) copy =
      self->il != NULL
          ? ccl_program_create_with_il (ctx, self->il, self->path, self->signatures, err)
          : copy_from_source (self, ctx, err);
  if (copy == NULL)
    return NULL;

  copy->is_for_binary = TRUE;
  return ccl_program_build (copy, options, err) ? g_steal_pointer (&copy) : NULL;
}

GPtrArray *
ccl_program_fetch_binaries (CCLProgram *self, cl_uint n_devices, CCLDevice *const *devices,
                            GError **err)
{
  g_autoptr (CCLProgram) program = is_harmed_by_fetch (self, devices[0])
                                       ? build_copy (self, devices[0], err)
                                       : g_object_ref (self);
  cl_uint n_known;
  const cl_device_id *known =
      program != NULL ? ccl_dev_container_list (program, &n_known, err) : NULL;
  g_autoptr (GPtrArray) all = known != NULL ? fetch_all (program, err) : NULL;
  if (all == NULL)
    return NULL;

  GPtrArray *binaries = g_ptr_array_new_full (n_devices, (GDestroyNotify) g_bytes_unref);
  for (cl_uint i = 0; i < n_devices; i++)
    {
      cl_uint index = ccl_device_find (devices[i], known, n_known);

      g_ptr_array_add (binaries, index < MIN (n_known, all->len) ? g_bytes_ref (all->pdata[index])
                                                                 : g_bytes_new (NULL, 0));
    }
  return binaries;
}

static GBytes *
fetch_binary (CCLProgram *self, CCLDevice *device, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_PROGRAM (self), NULL);
  g_return_val_if_fail (CCL_IS_DEVICE (device), NULL);

  g_autoptr (GError) error = NULL;
  if (!ccl_program_check_devices (self, 1, &device, &error) && error->code == CL_INVALID_DEVICE)
    {
      ccl_set_error (err, CCL_ERROR_DEVICE_NOT_FOUND,
                     _ ("Cannot get a binary for device '%s': it is not one of the program's"),
                     ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL));
      return NULL;
    }

  g_autoptr (GPtrArray) binaries = ccl_program_fetch_binaries (self, 1, &device, err);
  return binaries != NULL ? g_bytes_ref (binaries->pdata[0]) : NULL;
}

/**
 * ccl_program_get_binary: (skip)
 * @program: a program
 * @device: a device
 * @err: return location for an error
 *
 * Fetches the current binary for one device.
 *
 * Returns: (transfer none): the binary, valid as long as @program, or %NULL on error
 */
CCLProgramBinary *
ccl_program_get_binary (CCLProgram *program, CCLDevice *device, GError **err)
{
  g_autoptr (GBytes) bytes = fetch_binary (program, device, err);
  if (bytes == NULL)
    return NULL;

  return (CCLProgramBinary *) ccl_info_keep (CCL_WRAPPER (program), g_bytes_get_data (bytes, NULL),
                                             g_bytes_get_size (bytes));
}

static gboolean
check_not_empty (GBytes *binary, const char *path, GError **err)
{
  if (g_bytes_get_size (binary) > 0)
    return TRUE;

  ccl_set_error (
      err, CCL_ERROR_INVALID_DATA,
      _ ("Cannot save '%s': the binary is empty, as the program is not built for that device"),
      path);
  return FALSE;
}

static gboolean
write_binary (GBytes *binary, const char *path, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  return ccl_file_write (path, g_bytes_get_data (binary, NULL), g_bytes_get_size (binary), err);
}

/**
 * ccl_program_save_binary:
 * @program: a program
 * @device: a device
 * @path: (type filename): a file name
 * @err: return location for an error
 *
 * Saves the driver's own bytes for one device. A failure leaves an older file as it was.
 *
 * For a file that also works after the driver changes, use ccl_program_save_bundle().
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_program_save_binary (CCLProgram *program, CCLDevice *device, const char *path, GError **err)
{
  g_autoptr (GBytes) binary = fetch_binary (program, device, err);
  if (binary == NULL)
    return CL_FALSE;
  g_return_val_if_fail (path != NULL, CL_FALSE);

  return check_not_empty (binary, path, err) && write_binary (binary, path, err);
}

/**
 * ccl_program_save_all_binaries:
 * @program: a program
 * @prefix: (type filename): what the file names start with
 * @suffix: (type filename): what they end with
 * @paths_out: (out) (optional) (transfer full) (array zero-terminated=1) (element-type filename):
 *   the names, in device order; %NULL on error
 * @err: return location for an error
 *
 * Saves a binary for each device, as `<prefix><device name>_<NN><suffix>`. `NN` is the device's
 * position. In its name, all but ASCII letters, digits and `.` become `_`.
 *
 * In new code, prefer ccl_program_save_bundle(), which writes one file for all devices.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_program_save_all_binaries (CCLProgram *program, const char *prefix, const char *suffix,
                               char ***paths_out, GError **err)
{
  if (paths_out != NULL)
    *paths_out = NULL;

  cl_uint n_devices = ccl_program_get_num_devices (program, err);
  if (n_devices == 0)
    return CL_FALSE;
  g_return_val_if_fail (prefix != NULL && suffix != NULL, CL_FALSE);

  g_autoptr (GPtrArray) binaries = ccl_program_fetch_binaries (
      program, n_devices, ccl_program_get_all_devices (program, NULL), err);
  if (binaries == NULL)
    return CL_FALSE;

  g_auto (GStrv) paths = g_new0 (char *, n_devices + 1);
  for (cl_uint i = 0; i < n_devices; i++)
    {
      const CCLWrapperInfo *info =
          ccl_device_get_info (ccl_program_get_device (program, i, NULL), CL_DEVICE_NAME, err);
      if (info == NULL)
        return CL_FALSE;

      g_autofree char *name =
          g_strcanon (g_strdup (info->value), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".", '_');
      paths[i] = g_strdup_printf ("%s%s_%02u%s", prefix, name, i, suffix);
      if (!check_not_empty (binaries->pdata[i], paths[i], err))
        return CL_FALSE;
    }

  for (cl_uint i = 0; i < n_devices; i++)
    if (!write_binary (binaries->pdata[i], paths[i], err))
      return CL_FALSE;

  if (paths_out != NULL)
    *paths_out = g_steal_pointer (&paths);
  return CL_TRUE;
}

/* Returns the status that the driver should give, since a bad binary may crash it instead. */
static cl_int
check_binary (const CCLDeviceBinary *binary, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GError) reason = NULL;
  gsize size;
  const void *data = g_bytes_get_data (binary->bytes, &size);
  g_autoptr (CCLBinaryInfo) parsed =
      binary->info == NULL ? ccl_binary_parse (data, size, &reason) : NULL;

  if (reason == NULL
      && ccl_device_check_driver_binary (binary->device, parsed != NULL ? parsed : binary->info,
                                         &reason))
    return CL_SUCCESS;

  cl_int status = size > 0 ? CL_INVALID_BINARY : CL_INVALID_VALUE;
  if (binary->path != NULL)
    ccl_set_status_error (err, status, _ ("Cannot load '%s': %s"), binary->path, reason->message);
  else
    ccl_set_status_error (err, status, _ ("Cannot load a binary: %s"), reason->message);
  return status;
}

CCLProgram *
ccl_program_create_with_binaries (CCLContext *ctx, const CCLDeviceBinary *binaries,
                                  cl_uint n_binaries, cl_int *status_out, GError **err)
{
  g_autofree cl_device_id *handles = g_new (cl_device_id, n_binaries);
  g_autofree const guchar **data = g_new (const guchar *, n_binaries);
  g_autofree size_t *sizes = g_new (size_t, n_binaries);
  const char *first = binaries[0].path;
  gboolean valid = TRUE;

  for (cl_uint i = 0; i < n_binaries; i++)
    {
      cl_int status = ccl_program_check_devices (ctx, 1, &binaries[i].device, err)
                          ? check_binary (&binaries[i], err)
                          : CL_INVALID_DEVICE;

      if (status_out != NULL)
        status_out[i] = status;
      valid &= status == CL_SUCCESS;
      handles[i] = valid ? ccl_handle (binaries[i].device) : NULL;
      data[i] = g_bytes_get_data (binaries[i].bytes, &sizes[i]);
    }
  if (!valid)
    return NULL;

  cl_int status;
  cl_program handle = CCL_CREATE (&status, clCreateProgramWithBinary, ccl_handle (ctx), n_binaries,
                                  handles, sizes, data, status_out);

  /* Not every driver fills in the statuses. */
  gboolean filled = FALSE;
  for (cl_uint i = 0; status_out != NULL && i < n_binaries; i++)
    filled |= status_out[i] != CL_SUCCESS;
  for (cl_uint i = 0; status_out != NULL && !filled && i < n_binaries; i++)
    status_out[i] = status;

  if (!ccl_check_status (status, err, _ ("Cannot load '%s': the driver refuses it"),
                         first != NULL ? first : _ ("a binary")))
    return NULL;
  return ccl_program_adopt (handle, CCL_ORIGIN_BINARY, first);
}

/* @contents has a GBytes for each device. @paths has a name for each, or is NULL. */
static CCLProgram *
create_for_devices (CCLContext *ctx, CCLDevice *const *devices, const GPtrArray *contents,
                    const char **paths, cl_int *status_out, GError **err)
{
  g_return_val_if_fail (devices != NULL, NULL);

  g_autofree CCLDeviceBinary *binaries = g_new (CCLDeviceBinary, contents->len);

  for (guint i = 0; i < contents->len; i++)
    binaries[i] =
        (CCLDeviceBinary){ devices[i], contents->pdata[i], paths != NULL ? paths[i] : NULL, NULL };
  return ccl_program_create_with_binaries (ctx, binaries, contents->len, status_out, err);
}

/**
 * ccl_program_new_from_binaries: (skip)
 * @ctx: a context
 * @n_devices: the number of devices
 * @devices: (array length=n_devices): the devices
 * @binaries: (array length=n_devices): what ccl_program_get_binary() gave
 * @status_out: (nullable): receives a status for each device
 * @err: return location for an error
 *
 * Makes a program, not yet built, of a binary for each device.
 *
 * In new code, prefer ccl_program_pack_bundle() and ccl_program_load_bytes().
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_new_from_binaries (CCLContext *ctx, cl_uint n_devices, CCLDevice *const *devices,
                               CCLProgramBinary **binaries, cl_int *status_out, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);
  g_return_val_if_fail (n_devices > 0 && binaries != NULL, NULL);

  g_autoptr (GPtrArray) bytes = g_ptr_array_new_full (n_devices, (GDestroyNotify) g_bytes_unref);
  for (cl_uint i = 0; i < n_devices; i++)
    {
      g_return_val_if_fail (binaries[i] != NULL, NULL);
      g_ptr_array_add (bytes, g_bytes_new (binaries[i]->bytes.value, binaries[i]->bytes.size));
    }
  return create_for_devices (ctx, devices, bytes, NULL, status_out, err);
}

/**
 * ccl_program_new_from_binary: (skip)
 * @ctx: a context
 * @device: a device
 * @binary: what ccl_program_get_binary() gave
 * @status_out: (out) (optional): the binary's status
 * @err: return location for an error
 *
 * Like ccl_program_new_from_binaries(), for one device.
 *
 * In new code, prefer ccl_program_pack_bundle() and ccl_program_load_bytes().
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_new_from_binary (CCLContext *ctx, CCLDevice *device, CCLProgramBinary *binary,
                             cl_int *status_out, GError **err)
{
  return ccl_program_new_from_binaries (ctx, 1, &device, &binary, status_out, err);
}

/**
 * ccl_program_new_from_binary_files: (skip)
 * @ctx: a context
 * @n_devices: the number of devices
 * @devices: (array length=n_devices): the devices
 * @paths: (array length=n_devices) (element-type filename): the files
 * @status_out: (nullable): receives a status for each device
 * @err: return location for an error
 *
 * Makes a program, not yet built, of a saved binary for each device. A file that cannot be read
 * fails in %G_FILE_ERROR.
 *
 * In new code, prefer ccl_program_save_bundle() and ccl_program_load().
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_new_from_binary_files (CCLContext *ctx, cl_uint n_devices, CCLDevice *const *devices,
                                   const char **paths, cl_int *status_out, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);
  g_return_val_if_fail (n_devices > 0 && paths != NULL, NULL);

  g_autoptr (GPtrArray) bytes = g_ptr_array_new_full (n_devices, (GDestroyNotify) g_bytes_unref);
  for (cl_uint i = 0; i < n_devices; i++)
    {
      g_return_val_if_fail (paths[i] != NULL, NULL);

      GBytes *binary = ccl_file_read (paths[i], CCL_BINARY_MAX_SIZE, err);
      if (binary == NULL)
        return NULL;
      g_ptr_array_add (bytes, binary);
    }
  return create_for_devices (ctx, devices, bytes, paths, status_out, err);
}

/**
 * ccl_program_new_from_binary_file:
 * @ctx: a context
 * @device: a device
 * @path: (type filename): a file name
 * @status_out: (out) (optional): the binary's status
 * @err: return location for an error
 *
 * Like ccl_program_new_from_binary_files(), for one device.
 *
 * In new code, prefer ccl_program_load(), which also builds the program.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_new_from_binary_file (CCLContext *ctx, CCLDevice *device, const char *path,
                                  cl_int *status_out, GError **err)
{
  return ccl_program_new_from_binary_files (ctx, 1, &device, &path, status_out, err);
}
