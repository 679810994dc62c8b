/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Building, compiling and linking, and the logs that they leave. */

#include <coracle/ccl-async.h>

#include "program/ccl-diagnostic-private.h"

#include "queue/ccl-trace-private.h"
#include "program/ccl-program-private.h"

static gboolean
is_private (gpointer name G_GNUC_UNUSED, gpointer shared, gpointer data G_GNUC_UNUSED)
{
  return !((CCLSharedKernel *) shared)->lent;
}

/* OpenCL will not rebuild a program that has kernels. Those that the user never saw can go. */
static void
drop_private_kernels (CCLProgram *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&CCL_WRAPPER (self)->lock);

  self->last_kernel = NULL;
  g_hash_table_foreach_remove (self->kernels, is_private, NULL);
}

static gboolean
has_failed (CCLProgram *self, cl_device_id device)
{
  g_autofree CCLWrapperInfo *status = ccl_info_ask (
      ccl_handle (self),
      (CCLQuery){ CCL_INFO_PROGRAM_BUILD, CL_PROGRAM_BUILD_STATUS, (guintptr) device }, NULL);

  return status == NULL || *(cl_build_status *) status->value != CL_BUILD_SUCCESS;
}

/* Adds the log of each failing device, of @devices or else of all. @self may be NULL. */
static void
append_logs (CCLProgram *self, cl_uint n_devices, const cl_device_id *devices, GError **err)
{
  gboolean shown = FALSE;

  if (self != NULL && n_devices == 0)
    devices = ccl_dev_container_list (self, &n_devices, NULL);

  /* A driver may call every device a success after a failed link, and still have a log. */
  gboolean any_failed = FALSE;
  for (cl_uint i = 0; self != NULL && i < n_devices; i++)
    any_failed |= has_failed (self, devices[i]);

  for (cl_uint i = 0; self != NULL && i < n_devices; i++)
    {
      if (any_failed && !has_failed (self, devices[i]))
        continue;

      g_autofree char *name = ccl_device_id_dup_name (devices[i]);
      g_autofree char *log = ccl_program_translate_log (self, devices[i], NULL);

      if (*log != '\0')
        ccl_error_append (err, _ ("Log of device '%s':\n%s"), name, log);
      else
        ccl_error_append (err, _ ("The driver gave no log for device '%s'."), name);
      shown = TRUE;
    }

  if (!shown)
    ccl_error_append (err, "%s", _ ("The driver gave no log."));
}

static void
note_build (CCLProgram *self, cl_uint n_devices, const cl_device_id *devices, const char *options)
{
  if (n_devices == 0)
    devices = ccl_dev_container_list (self, &n_devices, NULL);
  for (cl_uint i = 0; i < n_devices; i++)
    ccl_program_note_build (self, devices[i], options, NULL);
}

/* Notes the build, and sets @err from @status; @format takes the program's description. */
static gboolean
check_build (cl_int status, const char *format, CCLProgram *self, cl_uint n_devices,
             const cl_device_id *devices, const char *options, GError **err)
{
  if (self != NULL && status != CL_INVALID_OPERATION)
    note_build (self, n_devices, devices, options);
  if (status == CL_SUCCESS)
    return TRUE;

  g_autofree char *what = self != NULL ? ccl_program_describe (self) : g_strdup (_ ("the program"));
  g_autofree char *action = g_strdup_printf (format, what);

  if (options != NULL && *options != '\0')
    ccl_set_status_error (err, status, _ ("%s with options '%s'"), action, options);
  else
    ccl_set_status_error (err, status, "%s", action);

  if (status == CL_INVALID_OPERATION && self != NULL && g_hash_table_size (self->kernels) > 0)
    ccl_error_append (err, "%s", _ ("A program cannot be built again while it has kernels."));
  else
    append_logs (self, n_devices, devices, err);
  return FALSE;
}

static gboolean
build (CCLProgram *self, cl_uint n_devices, const cl_device_id *devices, const char *options,
       const char *shown, ccl_program_callback callback, void *data, GError **err)
{
  drop_private_kernels (self);

  gint64 began = ccl_trace_now ();
  cl_int status = clBuildProgram (ccl_handle (self), n_devices, devices, options, callback, data);

  ccl_trace_add_build (began, "Build", self->path, shown);
  return check_build (status, _ ("Cannot build %s"), self, n_devices, devices, shown, err);
}

gboolean
ccl_program_build_as (CCLProgram *self, cl_uint n_devices, const cl_device_id *devices,
                      const char *options, const char *shown, gboolean compile_only, GError **err)
{
  if (!compile_only)
    return build (self, n_devices, devices, options, shown, NULL, NULL, err);

  cl_int status =
      clCompileProgram (ccl_handle (self), n_devices, devices, options, 0, NULL, NULL, NULL, NULL);
  return check_build (status, _ ("Cannot compile %s"), self, n_devices, devices, shown, err);
}

/**
 * ccl_program_build_full: (skip)
 * @program: a program
 * @n_devices: the number of devices, or 0 for all
 * @devices: (array length=n_devices) (nullable): the devices
 * @options: (nullable): compiler options
 * @callback: (nullable): runs when the build has ended; with one, the driver may return at once
 * @data: (nullable): data for @callback
 * @err: return location for an error
 *
 * Builds @program, as `clBuildProgram()` does. After a failure the message carries the log of each
 * failing device, and the program can still be asked for its logs.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_program_build_full (CCLProgram *program, cl_uint n_devices, CCLDevice *const *devices,
                        const char *options, ccl_program_callback callback, void *data,
                        GError **err)
{
  if (ccl_failed (err))
    return CL_FALSE;
  g_return_val_if_fail (CCL_IS_PROGRAM (program), CL_FALSE);
  g_return_val_if_fail (n_devices == 0 || devices != NULL, CL_FALSE);

  g_autofree cl_device_id *handles = ccl_handles (devices, n_devices);
  return build (program, n_devices, handles, options, options, callback, data, err);
}

/**
 * ccl_program_build:
 * @program: a program
 * @options: (nullable): compiler options
 * @err: return location for an error
 *
 * Builds @program for all its devices. After a failure the message carries the log of each failing
 * device.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_program_build (CCLProgram *program, const char *options, GError **err)
{
  return ccl_program_build_full (program, 0, NULL, options, NULL, NULL, err);
}

/**
 * ccl_program_compile: (skip)
 * @program: a program
 * @n_devices: the number of devices, or 0 for all
 * @devices: (array length=n_devices) (nullable): the devices
 * @options: (nullable): compiler options
 * @n_headers: the number of embedded headers
 * @headers: (array length=n_headers) (nullable): programs that hold the headers' text
 * @header_names: (array length=n_headers) (nullable): the names by which they are included
 * @callback: (nullable): runs when the compilation has ended
 * @data: (nullable): data for @callback
 * @err: return location for an error
 *
 * Compiles @program for ccl_program_link(), as `clCompileProgram()` does. Needs OpenCL 1.2.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_program_compile (CCLProgram *program, cl_uint n_devices, CCLDevice *const *devices,
                     const char *options, cl_uint n_headers, CCLProgram **headers,
                     const char **header_names, ccl_program_callback callback, void *data,
                     GError **err)
{
  if (!ccl_require_version (program, 120, N_ ("separate compilation"), err))
    return CL_FALSE;
  g_return_val_if_fail (n_devices == 0 || devices != NULL, CL_FALSE);
  g_return_val_if_fail (n_headers == 0 || (headers != NULL && header_names != NULL), CL_FALSE);

  drop_private_kernels (program);

  g_autofree cl_device_id *handles = ccl_handles (devices, n_devices);
  g_autofree cl_program *header_handles = ccl_handles (headers, n_headers);
  gint64 began = ccl_trace_now ();
  cl_int status =
      clCompileProgram (ccl_handle (program), n_devices, handles, options, n_headers,
                        header_handles, n_headers > 0 ? header_names : NULL, callback, data);

  ccl_trace_add_build (began, "Compile", program->path, options);
  return check_build (status, _ ("Cannot compile %s"), program, n_devices, handles, options, err);
}

/**
 * ccl_program_link: (skip)
 * @ctx: a context
 * @n_devices: the number of devices, or 0 for all
 * @devices: (array length=n_devices) (nullable): the devices
 * @options: (nullable): linker options
 * @n_inputs: the number of programs
 * @inputs: (array length=n_inputs): the programs
 * @callback: (nullable): runs when the link has ended
 * @data: (nullable): data for @callback
 * @err: return location for an error
 *
 * Links compiled programs and libraries, as `clLinkProgram()` does. After a failure the message
 * carries the log. Needs OpenCL 1.2.
 *
 * Returns: (transfer full): the linked program, or %NULL on error
 */
CCLProgram *
ccl_program_link (CCLContext *ctx, cl_uint n_devices, CCLDevice *const *devices,
                  const char *options, cl_uint n_inputs, CCLProgram **inputs,
                  ccl_program_callback callback, void *data, GError **err)
{
  if (!ccl_require_version (ctx, 120, N_ ("linking"), err))
    return NULL;
  g_return_val_if_fail (n_devices == 0 || devices != NULL, NULL);
  g_return_val_if_fail (n_inputs > 0 && inputs != NULL, NULL);

  g_autofree cl_device_id *handles = ccl_handles (devices, n_devices);
  g_autofree cl_program *input_handles = ccl_handles (inputs, n_inputs);
  gint64 began = ccl_trace_now ();
  cl_int status;
  cl_program handle = clLinkProgram (ccl_handle (ctx), n_devices, handles, options, n_inputs,
                                     input_handles, callback, data, &status);
  g_autoptr (CCLProgram) self =
      handle != NULL ? ccl_program_adopt (handle, CCL_ORIGIN_LINK, NULL) : NULL;

  ccl_trace_add_build (began, "Link", NULL, options);
  return check_build (status, _ ("Cannot link %s"), self, n_devices, handles, options, err)
             ? g_steal_pointer (&self)
             : NULL;
}

/**
 * ccl_program_get_device_build_log:
 * @program: a program
 * @device: a device
 * @err: return location for an error
 *
 * Gives the driver's own text for the latest build or compilation on one device. If the driver has
 * none, the result is empty and the error is %CCL_ERROR_INFO_UNAVAILABLE_OCL.
 *
 * Returns: (transfer none): the log, valid as long as @program
 */
const char *
ccl_program_get_device_build_log (CCLProgram *program, CCLDevice *device, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_PROGRAM (program), NULL);
  g_return_val_if_fail (CCL_IS_DEVICE (device), NULL);

  return ccl_program_get_build_info_array (program, device, CL_PROGRAM_BUILD_LOG, char, err);
}

/**
 * ccl_program_get_build_log:
 * @program: a program
 * @err: return location for an error
 *
 * Joins the logs of all the devices, each under a heading with its name.
 *
 * Returns: (transfer none): the text, valid until the next such call, or %NULL on error
 */
const char *
ccl_program_get_build_log (CCLProgram *program, GError **err)
{
  cl_uint n_devices = ccl_program_get_num_devices (program, err);
  if (n_devices == 0)
    return NULL;

  g_autoptr (GString) text = g_string_new (NULL);
  GError *error = NULL;

  for (cl_uint i = 0; i < n_devices; i++)
    {
      CCLDevice *device = ccl_program_get_device (program, i, NULL);
      const char *log = ccl_program_get_device_build_log (program, device, &error);

      if (g_error_matches (error, CCL_ERROR, CCL_ERROR_INFO_UNAVAILABLE_OCL))
        g_clear_error (&error);

      const char *name = ccl_device_get_info_array (device, CL_DEVICE_NAME, char, &error);
      if (error != NULL)
        {
          g_propagate_error (err, error);
          return NULL;
        }
      g_string_append_printf (text, "\n### Build log for device '%s'\n\n%s\n\n", name, log);
    }

  /* An unchanged log keeps its address, so that threads can share it. */
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&CCL_WRAPPER (program)->lock);
  if (g_strcmp0 (program->log, text->str) != 0)
    {
      g_free (program->log);
      program->log = g_strdup (text->str);
    }
  return program->log;
}

static void
build_in_thread (GTask *task, gpointer program, gpointer options, GCancellable *cancellable)
{
  GError *error = NULL;

  if (!g_cancellable_set_error_if_cancelled (cancellable, &error)
      && ccl_program_build (program, options, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

/**
 * ccl_program_build_async:
 * @program: (nullable): a program; %NULL, left by an earlier failure, gives %CCL_ERROR_ARGS
 * @options: (nullable): compiler options
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): where to call ccl_program_build_finish()
 * @user_data: data for the callback
 *
 * Runs ccl_program_build() in a thread. Cancelling reports back at once; a compiler cannot be
 * stopped, so it runs to its end unseen, holding @program until then.
 */
void
ccl_program_build_async (CCLProgram *program, const char *options, GCancellable *cancellable,
                         GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (program, cancellable, callback, user_data);

  g_task_set_source_tag (task, ccl_program_build_async);
  if (ccl_fork_refuse_task (task))
    return;
  if (!CCL_IS_PROGRAM (program))
    {
      g_task_return_new_error (task, CCL_ERROR, CCL_ERROR_ARGS,
                               _ ("Cannot build: there is no program"));
      return;
    }

  g_task_set_task_data (task, g_strdup (options), g_free);
  g_task_set_return_on_cancel (task, TRUE);
  g_task_run_in_thread (task, build_in_thread);
}

/**
 * ccl_program_build_finish:
 * @program: a program
 * @result: the result given to the callback
 * @err: return location for an error
 *
 * Ends ccl_program_build_async().
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_program_build_finish (CCLProgram *program, GAsyncResult *result, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (g_task_is_valid (result, program), FALSE);

  return g_task_propagate_boolean (G_TASK (result), err);
}
