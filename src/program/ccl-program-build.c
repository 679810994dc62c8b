/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Building, compiling and linking, and the logs that they leave. */

#include <coracle/ccl-async.h>
#include <string.h>

#include "device/ccl-traits-private.h"
#include "program/ccl-diagnostic-private.h"
#include "program/ccl-program-private.h"
#include "queue/ccl-trace-private.h"

/* Tells the attachments to release their kernels. Returns FALSE if one had to keep some. */
static gboolean
prepare_build (CCLProgram *self)
{
  gboolean ready = TRUE;

  for (CCLAttachment *each = g_atomic_pointer_get (&self->attachments); each != NULL;
       each = g_atomic_pointer_get (&each->next))
    if (each->type->prepare_build != NULL)
      ready &= each->type->prepare_build (each->data);
  return ready;
}

static void
retire_old_code (CCLProgram *self)
{
  for (CCLAttachment *each = g_atomic_pointer_get (&self->attachments); each != NULL;
       each = g_atomic_pointer_get (&each->next))
    if (each->type->retire != NULL)
      each->type->retire (each->data);
}

static gboolean
has_failed (CCLProgram *self, cl_device_id device)
{
  g_autofree CCLWrapperInfo *status = ccl_info_ask (
      ccl_handle (self),
      (CCLQuery){ CCL_INFO_PROGRAM_BUILD, CL_PROGRAM_BUILD_STATUS, (guintptr) device }, NULL);

  return status == NULL || *(cl_build_status *) status->value != CL_BUILD_SUCCESS;
}

/* Adds the log of each failing device, among @devices or, with 0 of them, among all. @self may be NULL. */
static void
append_logs (CCLProgram *self, cl_uint n_devices, const cl_device_id *devices, GError **err)
{
  gboolean shown = FALSE;

  if (self != NULL && n_devices == 0)
    devices = ccl_dev_container_list (self, &n_devices, NULL);

  /* A driver may report success for every device after a failed link, and still have a log. */
  gboolean any_failed = FALSE;
  for (cl_uint i = 0; self != NULL && i < n_devices; i++)
    any_failed |= has_failed (self, devices[i]);

  for (cl_uint i = 0; self != NULL && i < n_devices; i++)
    {
      if (devices[i] == NULL || (any_failed && !has_failed (self, devices[i])))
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

/* One call of the driver's compiler or linker. */
typedef struct
{
  cl_uint n_devices; /* 0 for all */
  const cl_device_id *devices;
  const char *driver_options, *user_options;
  gboolean has_kernels; /* prepare_build() could not release them all */
} Attempt;

static const cl_device_id *
list_devices (CCLProgram *self, const Attempt *attempt, cl_uint *n_out)
{
  *n_out = attempt->n_devices;
  return *n_out > 0 ? attempt->devices : ccl_dev_container_list (self, n_out, NULL);
}

static void
remember_attempt (CCLProgram *self, const Attempt *attempt)
{
  cl_uint n_devices;
  const cl_device_id *devices = list_devices (self, attempt, &n_devices);

  for (cl_uint i = 0; i < n_devices; i++)
    ccl_program_set_last_build (
        self, devices[i], &(CCLLastBuild){ attempt->user_options, attempt->driver_options, NULL });
}

/* Remembers @attempt, and sets @err from its @status. @format has a %s for the program. @self is
 * NULL after a link that gave none. */
static gboolean
end_attempt (CCLProgram *self, const Attempt *attempt, cl_int status, const char *format,
             GError **err)
{
  if (self != NULL && status != CL_INVALID_OPERATION && self->prebuilt == CCL_PREBUILT_NONE)
    remember_attempt (self, attempt);
  if (self != NULL
      && (status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE
          || status == CL_COMPILE_PROGRAM_FAILURE))
    retire_old_code (self);
  if (status == CL_SUCCESS)
    return TRUE;

  g_autofree char *what = self != NULL ? ccl_program_describe (self) : g_strdup (_ ("the program"));
  g_autofree char *action = g_strdup_printf (format, what);

  if (attempt->user_options != NULL && *attempt->user_options != '\0')
    ccl_set_status_error (err, status, _ ("%s with options '%s'"), action, attempt->user_options);
  else
    ccl_set_status_error (err, status, "%s", action);

  if (status == CL_INVALID_OPERATION && attempt->has_kernels)
    ccl_error_append (err, "%s", _ ("A program cannot be built again while it has kernels."));
  else
    append_logs (self, attempt->n_devices, attempt->devices, err);
  return FALSE;
}

/* A new build can give a typedef another meaning. With @has_ended, this finds the new ones. */
static void
update_types (CCLProgram *self, const Attempt *attempt, gboolean has_ended)
{
  if (self->origin != CCL_ORIGIN_SOURCE && self->origin != CCL_ORIGIN_UNKNOWN)
    return;

  gboolean resolves = has_ended && attempt->driver_options != NULL && !self->is_for_binary;
  ccl_program_store_signatures (
      self, resolves ? ccl_program_resolve_types (self, attempt->n_devices, attempt->devices,
                                                  attempt->driver_options)
                     : NULL);
}

/* A driver ignores the options of a binary, so a build with new ones would leave the old program.
 * Whoever gives none for a bundle asks for nothing new, and the bundle's own stay on record. */
static gboolean
check_prebuilt_options (CCLProgram *self, const Attempt *attempt, GError **err)
{
  const char *wanted = attempt->user_options != NULL ? attempt->user_options : "";
  cl_uint n_devices;
  const cl_device_id *devices = list_devices (self, attempt, &n_devices);

  if (*wanted == '\0' && self->prebuilt == CCL_PREBUILT_BUNDLE)
    return TRUE;

  for (cl_uint i = 0; i < n_devices; i++)
    {
      const char *built = ccl_program_get_last_build (self, devices[i]).user_options;
      if (built == NULL || strcmp (built, wanted) == 0)
        continue;

      g_autofree char *what = ccl_program_describe (self);

      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot build %s with options '%s': it was loaded as a binary built with "
                        "'%s'. Load it again with the new options"),
                     what, wanted, built);
      return FALSE;
    }
  return TRUE;
}

/* Whether @self is a binary that is built already, and that the loader made or that its driver
 * cannot build again. */
static gboolean
needs_no_build (CCLProgram *self, const Attempt *attempt)
{
  if (self->origin != CCL_ORIGIN_BINARY)
    return FALSE;

  cl_uint n_devices;
  const cl_device_id *devices = list_devices (self, attempt, &n_devices);

  for (cl_uint i = 0; i < n_devices; i++)
    {
      if (ccl_program_get_last_build (self, devices[i]).user_options == NULL
          || has_failed (self, devices[i]))
        return FALSE;

      g_autoptr (CCLDevice) device = ccl_wrapper_obtain (CCL_TYPE_DEVICE, devices[i]);
      if (self->prebuilt == CCL_PREBUILT_NONE
          && !(ccl_traits_get (device)->flags & CCL_TRAIT_BUILDS_BINARY_ONCE))
        return FALSE;
    }
  return n_devices > 0;
}

static gboolean
build (CCLProgram *self, Attempt *attempt, ccl_program_callback callback, void *data, GError **err)
{
  if (self->prebuilt != CCL_PREBUILT_NONE && !check_prebuilt_options (self, attempt, err))
    return FALSE;

  if (needs_no_build (self, attempt))
    {
      if (callback != NULL)
        callback (ccl_handle (self), data);
      return TRUE;
    }

  if (!ccl_scratch_open (self->scratch, err))
    return FALSE;
  attempt->has_kernels = !prepare_build (self);
  g_mutex_lock (&CCL_WRAPPER (self)->lock);
  self->built_at = g_get_real_time ();
  g_mutex_unlock (&CCL_WRAPPER (self)->lock);

  gint64 began = ccl_trace_now ();
  cl_int status = clBuildProgram (ccl_handle (self), attempt->n_devices, attempt->devices,
                                  attempt->driver_options, callback, data);

  ccl_trace_add_build (began, "Build", self->path, attempt->user_options);

  gboolean built = end_attempt (self, attempt, status, _ ("Cannot build %s"), err);
  if (status != CL_INVALID_OPERATION)
    update_types (self, attempt, built && callback == NULL);

  /* With a callback the compiler may still be running, so the headers stay as long as the program. */
  if (callback == NULL)
    ccl_scratch_close (self->scratch);
  return built;
}

gboolean
ccl_program_run_compiler (CCLProgram *self, cl_uint n_devices, const cl_device_id *devices,
                          const char *driver_options, const char *user_options,
                          gboolean compile_only, GError **err)
{
  Attempt attempt = { n_devices, devices, driver_options, user_options, FALSE };

  if (!compile_only)
    return build (self, &attempt, NULL, NULL, err);

  cl_int status = clCompileProgram (ccl_handle (self), n_devices, devices, driver_options, 0, NULL,
                                    NULL, NULL, NULL);
  return end_attempt (self, &attempt, status, _ ("Cannot compile %s"), err);
}

/* Gives the driver's options for a build that the user asks for with @options. Both may be NULL. */
static gboolean
make_driver_options (CCLProgram *self, const char *options, char **out, GError **err)
{
  if (self->origin == CCL_ORIGIN_SOURCE && self->tree != NULL
      && (options != NULL || self->tree->forced != NULL))
    return (*out = ccl_source_tree_adapt_options (self->tree, options, err)) != NULL;

  *out = g_strdup (options);
  return TRUE;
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
 * Without a callback or a choice of devices, prefer ccl_program_build().
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_program_build_full (CCLProgram *program, cl_uint n_devices, CCLDevice *const *devices,
                        const char *options, ccl_program_callback callback, void *data,
                        GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (ccl_failed (err))
    return CL_FALSE;
  g_return_val_if_fail (CCL_IS_PROGRAM (program), CL_FALSE);
  g_return_val_if_fail (n_devices == 0 || devices != NULL, CL_FALSE);

  if (!ccl_check_handles (devices, n_devices, err))
    return CL_FALSE;

  g_autofree cl_device_id *handles = ccl_handles (devices, n_devices);
  g_autofree char *driver_options = NULL;
  if (!make_driver_options (program, options, &driver_options, err))
    return CL_FALSE;

  return build (program, &(Attempt){ n_devices, handles, driver_options, options, FALSE }, callback,
                data, err);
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
 * A program from ccl_program_load() is built already, and keeps its headers as they were then. For
 * edited files or other options, load it again. If it came from the cache or a bundle's binary,
 * building it with other options fails with %CCL_ERROR_ARGS. So does a new `-include` that would
 * come before a bundle's own, or repeat a header with `#pragma once`.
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
 * In new code, prefer ccl_loader_compile(), with ccl_loader_add_header().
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

  if (!ccl_check_handles (devices, n_devices, err))
    return CL_FALSE;

  g_autofree cl_device_id *handles = ccl_handles (devices, n_devices);
  g_autofree cl_program *header_handles = ccl_handles (headers, n_headers);
  for (cl_uint i = 0; i < n_headers; i++)
    if (!ccl_check_handle (header_handles[i], err))
      return CL_FALSE;

  g_autofree char *driver_options = NULL;
  if (!make_driver_options (program, options, &driver_options, err)
      || !ccl_scratch_open (program->scratch, err))
    return CL_FALSE;

  const Attempt attempt = { n_devices, handles, driver_options, options, !prepare_build (program) };
  gint64 began = ccl_trace_now ();
  cl_int status =
      clCompileProgram (ccl_handle (program), n_devices, handles, driver_options, n_headers,
                        header_handles, n_headers > 0 ? header_names : NULL, callback, data);

  if (callback == NULL)
    ccl_scratch_close (program->scratch);
  ccl_trace_add_build (began, "Compile", program->path, options);
  return end_attempt (program, &attempt, status, _ ("Cannot compile %s"), err);
}

static CCLProgram *
link_programs (CCLContext *ctx, cl_uint n_devices, CCLDevice *const *devices, const char *options,
               cl_uint n_inputs, CCLProgram *const *inputs, ccl_program_callback callback,
               void *data, char **log_out, GError **err)
{
  if (!ccl_require_version (ctx, 120, N_ ("linking"), err))
    return NULL;
  g_return_val_if_fail (n_devices == 0 || devices != NULL, NULL);
  g_return_val_if_fail (n_inputs > 0 && inputs != NULL, NULL);

  if (!ccl_check_handles (devices, n_devices, err) || !ccl_check_handles (inputs, n_inputs, err))
    return NULL;

  g_autofree cl_device_id *handles = ccl_handles (devices, n_devices);
  g_autofree cl_program *input_handles = ccl_handles (inputs, n_inputs);
  gint64 began = ccl_trace_now ();
  cl_int status;
  cl_program handle = CCL_CREATE (&status, clLinkProgram, ccl_handle (ctx), n_devices, handles,
                                  options, n_inputs, input_handles, callback, data);
  g_autoptr (CCLProgram) self =
      handle != NULL ? ccl_program_adopt (handle, CCL_ORIGIN_LINK, NULL) : NULL;

  ccl_trace_add_build (began, "Link", NULL, options);
  gboolean linked = end_attempt (self, &(Attempt){ n_devices, handles, options, options, FALSE },
                                 status, _ ("Cannot link %s"), err);

  if (log_out != NULL && self != NULL)
    {
      GString *log = g_string_new (NULL);

      ccl_program_read_logs (self, NULL, log, NULL);
      *log_out = g_string_free (log, FALSE);
    }
  return linked ? g_steal_pointer (&self) : NULL;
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
 * Without a callback or a choice of devices, prefer ccl_program_link_with_log().
 *
 * Returns: (transfer full): the linked program, or %NULL on error
 */
CCLProgram *
ccl_program_link (CCLContext *ctx, cl_uint n_devices, CCLDevice *const *devices,
                  const char *options, cl_uint n_inputs, CCLProgram **inputs,
                  ccl_program_callback callback, void *data, GError **err)
{
  return link_programs (ctx, n_devices, devices, options, n_inputs, inputs, callback, data, NULL,
                        err);
}

/**
 * ccl_program_link_with_log: (constructor)
 * @ctx: a context
 * @inputs: (array length=n_inputs): compiled programs and libraries
 * @n_inputs: their number
 * @options: (nullable): linker options
 * @log_out: (out) (optional) (nullable) (transfer full): what the linker said, which may be empty;
 *   %NULL if the driver failed without a log
 * @err: return location for an error
 *
 * Links @inputs for all the devices of @ctx. Get them from ccl_loader_compile(). @log_out is set
 * also when the link fails and there is no program to ask. Needs OpenCL 1.2.
 *
 * Returns: (transfer full): the linked program, or %NULL on error
 *
 * Since: 3.1
 */
CCLProgram *
ccl_program_link_with_log (CCLContext *ctx, CCLProgram *const *inputs, guint n_inputs,
                           const char *options, char **log_out, GError **err)
{
  if (log_out != NULL)
    *log_out = NULL;
  return link_programs (ctx, 0, NULL, options, n_inputs, inputs, NULL, NULL, log_out, err);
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
  CCL_HANDLES_ERRORS (err);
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
  if (g_strcmp0 (program->joined_log, text->str) != 0)
    {
      g_free (program->joined_log);
      program->joined_log = g_strdup (text->str);
    }
  return program->joined_log;
}

static void
build_in_thread (GTask *task, gpointer program, gpointer options, GCancellable *cancellable)
{
  CCL_HANDLES_ERRORS (NULL);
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
 *
 * In new code, prefer ccl_program_load_async(), which also reads the files.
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
