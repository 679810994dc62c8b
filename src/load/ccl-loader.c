/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-async.h>
#include <string.h>

#include "load/ccl-load-request-private.h"
#include "program/ccl-diagnostic-private.h"
#include "program/ccl-program-private.h"
#include "source/ccl-options-private.h"

/**
 * CCLLoader:
 *
 * Loads a program from several inputs, or with settings that ccl_program_load() has no parameter
 * for. Start with that call, and use a loader only when it is not enough.
 *
 * 1. Make one with ccl_loader_new().
 * 2. Add the inputs with ccl_loader_add_file() or ccl_loader_add_bytes(), and any options, headers,
 *    variables and constants.
 * 3. Call ccl_loader_load(), or ccl_loader_load_async().
 * 4. Whether or not that succeeded, ccl_loader_list_diagnostics() tells what the compiler said.
 *
 * A loader keeps a reference to its context.
 */

struct ccl_loader
{
  GObject parent;

  GMutex lock;
  CCLLoadRequest *request;
  gboolean is_temporary; /* made for one ccl_program_load(), whose caller never sees it */
  CCLLoadReport report;  /* of the latest load */
};

typedef GObjectClass CCLLoaderClass;

enum
{
  PROP_CONTEXT = 1
};

G_DEFINE_FINAL_TYPE (CCLLoader, ccl_loader, G_TYPE_OBJECT)

static void
ccl_loader_finalize (GObject *object)
{
  CCLLoader *self = (CCLLoader *) object;

  ccl_load_report_clear (&self->report);
  ccl_load_request_free (self->request);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (ccl_loader_parent_class)->finalize (object);
}

static void
ccl_loader_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id == PROP_CONTEXT)
    g_value_set_object (value, ((CCLLoader *) object)->request->ctx);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
}

static void
ccl_loader_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_CONTEXT)
    g_set_object (&((CCLLoader *) object)->request->ctx, g_value_get_object (value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
}

static void
ccl_loader_class_init (CCLLoaderClass *klass)
{
  klass->finalize = ccl_loader_finalize;
  klass->get_property = ccl_loader_get_property;
  klass->set_property = ccl_loader_set_property;

  /**
   * CCLLoader:context:
   *
   * The context for whose devices programs are built. Without one, a load fails with
   * %CCL_ERROR_ARGS.
   *
   * Since: 3.1
   */
  g_object_class_install_property (
      klass, PROP_CONTEXT,
      g_param_spec_object ("context", NULL, NULL, CCL_TYPE_CONTEXT,
                           G_PARAM_READWRITE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
}

static void
ccl_loader_init (CCLLoader *self)
{
  g_mutex_init (&self->lock);
  self->request = ccl_load_request_new (NULL);
}

/**
 * ccl_loader_new:
 * @ctx: (nullable): a context
 *
 * Makes a loader of programs for all the devices of @ctx.
 *
 * Returns: (transfer full): the loader, or %NULL if @ctx is
 */
CCLLoader *
ccl_loader_new (CCLContext *ctx)
{
  if (ctx == NULL)
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);

  return g_object_new (CCL_TYPE_LOADER, "context", ctx, NULL);
}

static void
add_input (CCLLoader *self, const char *name, GBytes *bytes)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const CCLInputFile input = { g_strdup (name), bytes != NULL ? g_bytes_ref (bytes) : NULL,
                               bytes == NULL };

  g_array_append_val (self->request->inputs, input);
}

/**
 * ccl_loader_add_file:
 * @loader: (nullable): a loader
 * @path: (type filename): a file name
 *
 * Adds a file, which each load reads anew. Sources are joined in the order added; anything else
 * must be the only input.
 */
void
ccl_loader_add_file (CCLLoader *loader, const char *path)
{
  if (loader == NULL)
    return;
  g_return_if_fail (path != NULL);

  add_input (loader, path, NULL);
}

/**
 * ccl_loader_add_bytes:
 * @loader: (nullable): a loader
 * @bytes: (nullable): the contents
 * @name: (nullable): what messages call them; `<source>` if %NULL
 *
 * Like ccl_loader_add_file(), from memory.
 */
void
ccl_loader_add_bytes (CCLLoader *loader, GBytes *bytes, const char *name)
{
  if (loader != NULL && bytes != NULL)
    add_input (loader, name != NULL ? name : CCL_UNNAMED_SOURCE, bytes);
}

/**
 * ccl_loader_add_header:
 * @loader: (nullable): a loader
 * @name: the name in the `#include` line
 * @path: (type filename): a file name
 *
 * Makes an `#include` of @name find @path, before any folder is searched. Of two headers with one
 * name, the first counts. Each load reads the file anew, and fails if it cannot.
 */
void
ccl_loader_add_header (CCLLoader *loader, const char *name, const char *path)
{
  if (loader == NULL)
    return;
  g_return_if_fail (name != NULL && path != NULL);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);
  if (!g_hash_table_contains (loader->request->headers, name))
    g_hash_table_insert (loader->request->headers, g_strdup (name), g_strdup (path));
}

/**
 * ccl_loader_add_options:
 * @loader: (nullable): a loader
 * @device: (nullable): a device of the context, or %NULL for all
 * @options: (nullable): compiler options
 *
 * Appends build options. Those for one device follow those for all.
 */
void
ccl_loader_add_options (CCLLoader *loader, CCLDevice *device, const char *options)
{
  if (loader == NULL || options == NULL)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);
  ccl_load_request_add_options (loader->request, device, options);
}

static CCLLoadRequest *
copy_request (CCLLoader *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return ccl_load_request_copy (self->request);
}

static CCLProgram *
load (CCLLoader *self, CCLLoadRequest *request, gboolean compile_only, GError **err)
{
  CCLLoadReport report = { .skip_logs = self->is_temporary };
  CCLProgram *program = NULL;

  if (request->ctx == NULL)
    ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot load a program: there is no context"));
  else if (request->inputs->len == 0)
    ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot load a program: no input was given"));
  else
    program = ccl_load_request_run (request, compile_only, &report, err);

  /* Intel's runtime cannot answer for a program once its context has been released. */
  if (program != NULL)
    program->context = ccl_handle_ref_new (CCL_WRAPPER (request->ctx));

  g_mutex_lock (&self->lock);
  CCLLoadReport previous = self->report;
  self->report = report;
  g_mutex_unlock (&self->lock);

  ccl_load_report_clear (&previous);
  return program;
}

static CCLProgram *
load_now (CCLLoader *self, gboolean compile_only, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_LOADER (self), NULL);

  g_autoptr (CCLLoadRequest) request = copy_request (self);
  return load (self, request, compile_only, err);
}

/**
 * ccl_loader_load:
 * @loader: a loader
 * @err: return location for an error
 *
 * Gives a built program of what was added. It may be called again, for instance after a file was
 * edited.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_loader_load (CCLLoader *loader, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  return load_now (loader, FALSE, err);
}

/**
 * ccl_loader_list_diagnostics:
 * @loader: (nullable): a loader
 *
 * Lists what the compilers said in the latest load, whether or not it succeeded.
 *
 * Returns: (transfer container) (element-type CCLDiagnostic): the diagnostics, which may be none
 */
GPtrArray *
ccl_loader_list_diagnostics (CCLLoader *loader)
{
  GPtrArray *diagnostics = ccl_diagnostics_new ();
  if (loader == NULL)
    return diagnostics;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);
  for (guint i = 0; loader->report.diagnostics != NULL && i < loader->report.diagnostics->len; i++)
    g_ptr_array_add (diagnostics, ccl_diagnostic_copy (loader->report.diagnostics->pdata[i]));
  return diagnostics;
}

/**
 * ccl_loader_list_files:
 * @loader: (nullable): a loader
 *
 * Lists the files that the latest load read, headers included, for a dependency file or a file
 * monitor. It has those of every branch, taken or not.
 *
 * Returns: (transfer full) (array zero-terminated=1) (element-type filename): their names, which
 *   may be none
 */
GStrv
ccl_loader_list_files (CCLLoader *loader)
{
  if (loader == NULL)
    return g_new0 (char *, 1);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);
  return loader->report.files != NULL ? g_strdupv (loader->report.files) : g_new0 (char *, 1);
}

static CCLLoader *
loader_of_files (CCLContext *ctx, const char *const *paths, const char *options)
{
  CCLLoader *self = ccl_loader_new (ctx);

  if (self != NULL)
    self->is_temporary = TRUE;
  for (; paths != NULL && *paths != NULL; paths++)
    ccl_loader_add_file (self, *paths);
  ccl_loader_add_options (self, NULL, options);
  return self;
}

/**
 * ccl_program_load_files: (constructor)
 * @ctx: a context
 * @paths: (array zero-terminated=1) (element-type filename): the files
 * @options: (nullable): compiler options
 * @err: return location for an error
 *
 * Like ccl_program_load(), for sources joined in order.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_load_files (CCLContext *ctx, const char *const *paths, const char *options,
                        GError **err)
{
  g_autoptr (CCLLoader) loader = loader_of_files (ctx, paths, options);

  return ccl_loader_load (loader, err);
}

/**
 * ccl_program_load: (constructor)
 * @ctx: a context
 * @path: (type filename): a file name, or a `resource://` URI
 * @options: (nullable): compiler options
 * @err: return location for an error
 *
 * Gives a program, built for all the devices of @ctx and ready for ccl_launch(), from OpenCL C,
 * SPIR-V, a driver's binary or a bundle. They are told apart by content.
 *
 * Includes are found beside the file that names them, then in the `-I` folders of @options, then
 * in the working folder. After a failed build, the message has the diagnostics at the user's own
 * files and lines.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_load (CCLContext *ctx, const char *path, const char *options, GError **err)
{
  return ccl_program_load_files (ctx, (const char *[]){ path, NULL }, options, err);
}

/**
 * ccl_program_load_source: (constructor)
 * @ctx: a context
 * @source: OpenCL C
 * @options: (nullable): compiler options
 * @err: return location for an error
 *
 * Like ccl_program_load(), from a string. Diagnostics call it `<source>`.
 *
 * Returns: (transfer full): the program, or %NULL on error
 *
 * Since: 3.1
 */
CCLProgram *
ccl_program_load_source (CCLContext *ctx, const char *source, const char *options, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (source != NULL, NULL);

  g_autoptr (GBytes) bytes = g_bytes_new (source, strlen (source));

  return ccl_program_load_bytes (ctx, bytes, options, err);
}

/**
 * ccl_program_load_bytes: (constructor)
 * @ctx: a context
 * @bytes: what a file would hold
 * @options: (nullable): compiler options
 * @err: return location for an error
 *
 * Like ccl_program_load(), from memory.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_load_bytes (CCLContext *ctx, GBytes *bytes, const char *options, GError **err)
{
  g_autoptr (CCLLoader) loader = loader_of_files (ctx, NULL, options);

  ccl_loader_add_bytes (loader, bytes, NULL);
  return ccl_loader_load (loader, err);
}

typedef struct
{
  CCLLoader *loader;
  CCLLoadRequest *request;
} Job;

/* Drops the job's references before returning a result. The task itself may be freed after the
 * callback has run, and ccl_wrapper_memcheck() would find the context still alive. */
static void
load_in_thread (GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                GCancellable *cancellable)
{
  CCL_HANDLES_ERRORS (NULL);
  Job *job = data;
  GError *error = NULL;
  CCLProgram *program = g_cancellable_set_error_if_cancelled (cancellable, &error)
                            ? NULL
                            : load (job->loader, job->request, FALSE, &error);

  g_clear_pointer (&job->request, ccl_load_request_free);
  g_clear_object (&job->loader);

  if (program != NULL)
    g_task_return_pointer (task, program, g_object_unref);
  else
    g_task_return_error (task, error);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->request, ccl_load_request_free);
  g_clear_object (&job->loader);
  g_free (job);
}

static void
start_load (CCLLoader *self, gpointer source, GCancellable *cancellable,
            GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (source, cancellable, callback, user_data);

  g_task_set_source_tag (task, ccl_loader_load_async);
  if (ccl_fork_refuse_task (task))
    return;
  if (self == NULL)
    {
      g_task_return_new_error (task, CCL_ERROR, CCL_ERROR_ARGS,
                               _ ("Cannot load a program: there is no context"));
      return;
    }

  g_task_set_task_data (
      task, g_memdup2 (&(Job){ g_object_ref (self), copy_request (self) }, sizeof (Job)), job_free);
  g_task_set_return_on_cancel (task, TRUE);
  g_task_run_in_thread (task, load_in_thread);
}

/**
 * ccl_loader_load_async:
 * @loader: a loader
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): where to call ccl_loader_load_finish()
 * @user_data: data for the callback
 *
 * Runs ccl_loader_load() in a thread, on what has been added so far. Cancelling reports back at
 * once; a compiler cannot be stopped, so it runs to its end unseen.
 */
void
ccl_loader_load_async (CCLLoader *loader, GCancellable *cancellable, GAsyncReadyCallback callback,
                       gpointer user_data)
{
  start_load (loader, loader, cancellable, callback, user_data);
}

/**
 * ccl_loader_load_finish:
 * @loader: a loader
 * @result: the result given to the callback
 * @err: return location for an error
 *
 * Ends ccl_loader_load_async().
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_loader_load_finish (CCLLoader *loader, GAsyncResult *result, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (g_task_is_valid (result, loader), NULL);

  return g_task_propagate_pointer (G_TASK (result), err);
}

/**
 * ccl_program_load_async:
 * @ctx: a context
 * @path: (type filename): a file name
 * @options: (nullable): compiler options
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): where to call ccl_program_load_finish()
 * @user_data: data for the callback
 *
 * Runs ccl_program_load() in a thread, as ccl_loader_load_async() does.
 */
void
ccl_program_load_async (CCLContext *ctx, const char *path, const char *options,
                        GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (CCLLoader) loader = loader_of_files (ctx, (const char *[]){ path, NULL }, options);

  start_load (loader, NULL, cancellable, callback, user_data);
}

/**
 * ccl_program_load_finish: (constructor)
 * @result: the result given to the callback
 * @err: return location for an error
 *
 * Ends ccl_program_load_async().
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_load_finish (GAsyncResult *result, GError **err)
{
  return ccl_loader_load_finish (NULL, result, err);
}

/**
 * ccl_loader_set_constant:
 * @loader: (nullable): a loader
 * @id: the constant's `SpecId`
 * @value: (array length=size) (element-type guint8): the bytes of its value; one byte for a
 *   boolean
 * @size: the size in bytes
 *
 * Sets a specialisation constant of a SPIR-V module. An id that the module lacks, or the wrong
 * size, fails the load.
 */
void
ccl_loader_set_constant (CCLLoader *loader, guint id, const void *value, size_t size)
{
  if (loader == NULL)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);
  g_hash_table_insert (loader->request->constants, GUINT_TO_POINTER (id),
                       g_bytes_new (value, size));
}

/**
 * ccl_loader_add_variable:
 * @loader: (nullable): a loader
 * @name: the variable's name, an identifier
 *
 * Names a program-scope variable that the host will reach through ccl_program_get_symbol(). The
 * program gets a hidden kernel for it, and the `-cl-std` that the driver needs for `global`
 * variables unless the options have one.
 */
void
ccl_loader_add_variable (CCLLoader *loader, const char *name)
{
  if (loader == NULL)
    return;
  g_return_if_fail (ccl_is_identifier (name));

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);
  g_ptr_array_add (loader->request->variables, g_strdup (name));
}

/**
 * ccl_loader_compile:
 * @loader: a loader
 * @err: return location for an error
 *
 * Like ccl_loader_load(), but only compiles the source or SPIR-V, for ccl_program_link(). Needs
 * OpenCL 1.2.
 *
 * Returns: (transfer full): the compiled program, or %NULL on error
 */
CCLProgram *
ccl_loader_compile (CCLLoader *loader, GError **err)
{
  return load_now (loader, TRUE, err);
}

/**
 * ccl_loader_dup_log:
 * @loader: (nullable): a loader
 *
 * Gives all that the compilers said in the latest load, with each diagnostic as `path:line:column:
 * severity: text` at the user's own files.
 *
 * Returns: (transfer full): the text, which may be empty
 */
char *
ccl_loader_dup_log (CCLLoader *loader)
{
  if (loader == NULL)
    return g_strdup ("");

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&loader->lock);
  return g_strdup (loader->report.log != NULL ? loader->report.log->str : "");
}
