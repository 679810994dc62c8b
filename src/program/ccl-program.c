/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "device/ccl-feature-private.h"
#include "program/ccl-program-private.h"

#include "core/ccl-info-private.h"
#include "device/ccl-device-binary-private.h"

/**
 * CCLProgram:
 *
 * A `cl_program`. Start with ccl_program_load(), which gives a built program from any kind of file,
 * and then get its kernels with ccl_program_get_kernel().
 *
 * | To get a program | Call |
 * |---|---|
 * | From a file of OpenCL C, SPIR-V, a binary or a bundle | ccl_program_load() |
 * | From several source files | ccl_program_load_files() |
 * | From memory | ccl_program_load_bytes() |
 * | Without blocking | ccl_program_load_async() |
 * | With variables, constants or options for each device | #CCLLoader |
 * | From parts that were compiled separately | ccl_loader_compile(), then ccl_program_link_with_log() |
 * | Of a device's built-in kernels | ccl_program_new_from_built_in_kernels() |
 * | For a `cl_program` that other code made | ccl_program_new_wrap() |
 *
 * The other constructors give a program that is not yet built, as OpenCL's and cf4ocl's do, and
 * remain supported.
 *
 * A program keeps a reference to the kernels that ccl_program_get_kernel() gives, but not to its
 * context's wrapper.
 */

typedef CCLDevContainerClass CCLProgramClass;

G_DEFINE_FINAL_TYPE (CCLProgram, ccl_program, CCL_TYPE_DEV_CONTAINER)

CCL_DEFINE_HANDLE_FUNCS (Program)

static const CCLWrapperInfo *
list_devices (CCLWrapper *self, GError **err)
{
  return ccl_program_get_info (self, CL_PROGRAM_DEVICES, err);
}

static void
attachment_free (gpointer data)
{
  CCLAttachment *attachment = data;

  attachment->type->destroy (attachment->data);
  g_free (attachment);
}

static void
ccl_program_finalize (GObject *object)
{
  CCLProgram *self = (CCLProgram *) object;

  while (self->attachments != NULL)
    {
      CCLAttachment *attachment = self->attachments;

      self->attachments = attachment->next;
      attachment_free (attachment);
    }

  ccl_wrapper_release (self);
  g_clear_pointer (&self->linked_objects, g_ptr_array_unref);
  g_clear_pointer (&self->context, ccl_handle_ref_free);

  g_clear_pointer (&self->source, ccl_source_unref);
  g_clear_pointer (&self->tree, ccl_source_tree_unref);
  g_clear_pointer (&self->scratch, ccl_scratch_unref);
  g_clear_pointer (&self->il, g_bytes_unref);
  g_clear_pointer (&self->signatures, ccl_signature_table_unref);
  g_hash_table_unref (self->last_builds);
  g_free (self->content_hash);
  g_free (self->joined_log);
  g_free (self->path);

  G_OBJECT_CLASS (ccl_program_parent_class)->finalize (object);
}

static void
ccl_program_class_init (CCLProgramClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ccl_program_finalize;
  klass->parent.kind = CCL_PROGRAM;
  klass->parent.name = "Program";
  klass->parent.retain = retain_handle;
  klass->parent.release = release_handle;
  klass->parent.context_kind = CCL_INFO_PROGRAM;
  klass->parent.context_param = CL_PROGRAM_CONTEXT;
  klass->list_devices = list_devices;
}

static void
ccl_program_init (CCLProgram *self)
{
  self->last_builds = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

/**
 * ccl_program_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the program
 */
CCLProgram *
ccl_program_new_wrap (cl_program handle)
{
  return ccl_wrapper_adopt (CCL_TYPE_PROGRAM, handle);
}

/**
 * ccl_program_destroy: (skip)
 * @program: (transfer full) (nullable): a program
 *
 * Drops a reference to @program. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_program_destroy (CCLProgram *program)
{
  ccl_wrapper_drop (program);
}

CCLProgram *
ccl_program_adopt (cl_program handle, CCLOrigin origin, const char *path)
{
  CCLProgram *self = ccl_program_new_wrap (handle);

  self->origin = origin;
  self->path = g_strdup (path);
  return self;
}

gpointer
ccl_program_attach (CCLProgram *self, const CCLAttachmentType *type, gpointer data)
{
  CCLAttachment *attachment = g_new (CCLAttachment, 1);
  CCLAttachment **link = &self->attachments;

  *attachment = (CCLAttachment){ type, data, NULL };
  while (!g_atomic_pointer_compare_and_exchange (link, NULL, attachment))
    {
      CCLAttachment *other = g_atomic_pointer_get (link);

      if (other->type == type)
        {
          attachment_free (attachment);
          return other->data;
        }
      link = &other->next;
    }
  return data;
}

char *
ccl_program_describe (CCLProgram *self)
{
  return self->path != NULL ? g_strdup_printf ("'%s'", self->path) : g_strdup (_ ("the program"));
}

gboolean
ccl_program_check_devices (gpointer container, cl_uint n_devices, CCLDevice *const *devices,
                           GError **err)
{
  if (n_devices == 0)
    return TRUE;
  g_return_val_if_fail (devices != NULL, FALSE);

  cl_uint n_known;
  const cl_device_id *known = ccl_dev_container_list (container, &n_known, err);
  if (known == NULL)
    return FALSE;

  for (cl_uint i = 0; i < n_devices; i++)
    {
      g_return_val_if_fail (CCL_IS_DEVICE (devices[i]), FALSE);

      if (ccl_device_find (devices[i], known, n_known) == n_known)
        {
          ccl_set_status_error (
              err, CL_INVALID_DEVICE,
              _ ("Cannot use device '%s' for a program: it is not in the context"),
              ccl_device_get_info_array (devices[i], CL_DEVICE_NAME, char, NULL));
          return FALSE;
        }
    }
  return TRUE;
}

static CCLProgram *
create_with_source (CCLContext *ctx, cl_uint count, const char **sources, const size_t *lengths,
                    const char *path, GError **err)
{
  cl_int status = sources != NULL ? CL_SUCCESS : CL_INVALID_VALUE;

  /* Oclgrind checks only the first string. */
  for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++)
    if (sources[i] == NULL)
      status = CL_INVALID_VALUE;

  cl_program handle = status == CL_SUCCESS ? CCL_CREATE (&status, clCreateProgramWithSource,
                                                         ccl_handle (ctx), count, sources, lengths)
                                           : NULL;
  return ccl_check_status (status, err, _ ("Cannot create a program from source"))
             ? ccl_program_adopt (handle, CCL_ORIGIN_SOURCE, path)
             : NULL;
}

CCLProgram *
ccl_program_new_take_source (CCLContext *ctx, CCLSource *source, const char *path, GError **err)
{
  CCLProgram *self =
      create_with_source (ctx, 1, (const char **) &source->text->str, NULL, path, err);

  if (self != NULL)
    self->source = source;
  else
    ccl_source_unref (source);
  return self;
}

/**
 * ccl_program_new_from_sources: (skip)
 * @ctx: a context
 * @count: the number of strings
 * @sources: (array length=count): the strings
 * @lengths: (nullable): their lengths, with 0 for one that ends in NUL
 * @err: return location for an error
 *
 * Makes a program, not yet built, of strings joined with nothing between them.
 *
 * In new code, prefer a #CCLLoader with ccl_loader_add_bytes(), which also builds the program.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_new_from_sources (CCLContext *ctx, cl_uint count, const char **sources,
                              const size_t *lengths, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);
  g_return_val_if_fail (count > 0, NULL);

  return create_with_source (ctx, count, sources, lengths, NULL, err);
}

/**
 * ccl_program_new_from_source:
 * @ctx: a context
 * @source: OpenCL C
 * @err: return location for an error
 *
 * Makes a program, not yet built, of a string.
 *
 * In new code, prefer ccl_program_load_bytes(), which also builds the program.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_new_from_source (CCLContext *ctx, const char *source, GError **err)
{
  return ccl_program_new_from_sources (ctx, 1, &source, NULL, err);
}

/**
 * ccl_program_new_from_source_files:
 * @ctx: a context
 * @count: the number of files
 * @paths: (array length=count) (element-type filename): their names
 * @err: return location for an error
 *
 * Makes a program, not yet built, of files joined in order. Each starts on a new line, less any
 * UTF-8 byte-order mark. A file that cannot be read fails in %G_FILE_ERROR, and one in UTF-16 with
 * %CCL_ERROR_INVALID_DATA.
 *
 * In new code, prefer ccl_program_load_files(), which also builds the program.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_new_from_source_files (CCLContext *ctx, cl_uint count, const char **paths, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);
  g_return_val_if_fail (count > 0 && paths != NULL, NULL);

  g_autoptr (CCLSource) source = ccl_source_new ();

  for (cl_uint i = 0; i < count; i++)
    {
      g_return_val_if_fail (paths[i] != NULL, NULL);

      g_autoptr (GBytes) text = ccl_source_read (paths[i], err);
      if (text == NULL
          || !ccl_source_check_size ((guint64) source->text->len + g_bytes_get_size (text),
                                     paths[i], err))
        return NULL;
      ccl_source_append (source, paths[i], 1, g_bytes_get_data (text, NULL),
                         g_bytes_get_size (text));
    }
  return ccl_program_new_take_source (ctx, g_steal_pointer (&source), paths[0], err);
}

/**
 * ccl_program_new_from_source_file:
 * @ctx: a context
 * @path: (type filename): a file name
 * @err: return location for an error
 *
 * Like ccl_program_new_from_source_files(), for one file.
 *
 * In new code, prefer ccl_program_load(), which also builds the program.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_new_from_source_file (CCLContext *ctx, const char *path, GError **err)
{
  return ccl_program_new_from_source_files (ctx, 1, &path, err);
}

static GStrv
split_names (const char *list)
{
  GStrv names = g_strsplit (list, ";", -1);

  for (guint i = 0; names[i] != NULL; i++)
    g_strstrip (names[i]);
  return names;
}

/* Some drivers crash on a built-in kernel that they do not have. */
static gboolean
check_built_in (CCLDevice *device, const char *names, GError **err)
{
  g_autofree char *list = ccl_info_probe_string (
      ccl_handle (device), (CCLQuery){ CCL_INFO_DEVICE, CL_DEVICE_BUILT_IN_KERNELS, 0 }, err);
  g_auto (GStrv) known = split_names (list);
  g_auto (GStrv) wanted = split_names (names);
  gboolean found = known[0] != NULL && wanted[0] != NULL;

  for (guint i = 0; found && wanted[i] != NULL; i++)
    found =
        (i > 0 && *wanted[i] == '\0') || g_strv_contains ((const char *const *) known, wanted[i]);

  return ccl_check_status (found ? CL_SUCCESS : CL_INVALID_VALUE, err,
                           _ ("Cannot find built-in kernels '%s' on device '%s', which has '%s'"),
                           names, ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL),
                           list);
}

/**
 * ccl_program_new_from_built_in_kernels:
 * @ctx: a context
 * @n_devices: the number of devices
 * @devices: (array length=n_devices): the devices
 * @names: the kernels' names, separated by semicolons
 * @err: return location for an error
 *
 * Makes a program of kernels that the devices have built in. Needs OpenCL 1.2.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_new_from_built_in_kernels (CCLContext *ctx, cl_uint n_devices,
                                       CCLDevice *const *devices, const char *names, GError **err)
{
  if (!ccl_require_version (ctx, 120, N_ ("built-in kernels"), err))
    return NULL;
  g_return_val_if_fail (n_devices > 0, NULL);

  if (!ccl_program_check_devices (ctx, n_devices, devices, err))
    return NULL;
  for (cl_uint i = 0; i < n_devices; i++)
    if (!check_built_in (devices[i], names != NULL ? names : "", err))
      return NULL;

  g_autofree cl_device_id *handles = ccl_handles (devices, n_devices);
  cl_int status;
  cl_program handle = CCL_CREATE (&status, clCreateProgramWithBuiltInKernels, ccl_handle (ctx),
                                  n_devices, handles, names);

  return ccl_check_status (status, err, _ ("Cannot create a program of built-in kernels '%s'"),
                           names)
             ? ccl_program_adopt (handle, CCL_ORIGIN_BUILT_IN, NULL)
             : NULL;
}

/**
 * ccl_program_get_opencl_version:
 * @program: a program
 * @err: return location for an error
 *
 * Gives the OpenCL version of the platform of @program.
 *
 * Returns: the version, such as 120 for 1.2, or 0 on error
 */
cl_uint
ccl_program_get_opencl_version (CCLProgram *program, GError **err)
{
  return ccl_get_opencl_version (program, err);
}

/**
 * ccl_program_get_device:
 * @program: a program
 * @index: a position, from 0
 * @err: return location for an error
 *
 * Gives one device of @program.
 *
 * Returns: (transfer none): the device, or %NULL on error
 */
CCLDevice *
ccl_program_get_device (CCLProgram *program, cl_uint index, GError **err)
{
  return ccl_dev_container_get_device (program, index, err);
}

/**
 * ccl_program_get_num_devices:
 * @program: a program
 * @err: return location for an error
 *
 * Counts the devices of @program.
 *
 * Returns: their number, or 0 on error
 */
cl_uint
ccl_program_get_num_devices (CCLProgram *program, GError **err)
{
  return ccl_dev_container_get_num_devices (program, err);
}

/**
 * ccl_program_get_all_devices: (skip)
 * @program: a program
 * @err: return location for an error
 *
 * Lists the devices of @program, in the driver's order.
 *
 * Returns: (transfer none): an array with no terminator, valid as long as @program, or %NULL on
 *   error
 */
CCLDevice *const *
ccl_program_get_all_devices (CCLProgram *program, GError **err)
{
  return ccl_dev_container_get_all_devices (program, err);
}

static CCLCreateWithILFunc
find_il_function (CCLContext *ctx, GError **err)
{
  CCLDevice *device = ccl_context_get_device (ctx, 0, err);
  CCLCreateWithILFunc older = device != NULL ? ccl_device_find_il_function (device, err) : NULL;

  if (older != NULL)
    return older;
  return ccl_require_version (ctx, 210, N_ ("SPIR-V"), err)
             ? ccl_get_entry_points ()->clCreateProgramWithIL
             : NULL;
}

CCLBinaryInfo *
ccl_program_check_il (CCLContext *ctx, GBytes *il, const char *path, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  gsize size;
  const void *data = g_bytes_get_data (il, &size);
  GError *error = NULL;
  g_autoptr (CCLBinaryInfo) info = ccl_binary_parse (data, size, &error);

  if (info != NULL && info->kind != CCL_BINARY_SPIRV)
    ccl_set_error (&error, CCL_ERROR_INVALID_DATA, _ ("It is %s"),
                   ccl_binary_kind_describe (info->kind));
  for (cl_uint i = 0; i < ccl_context_get_num_devices (ctx, &error); i++)
    ccl_device_check_binary (ccl_context_get_device (ctx, i, NULL), info, &error);

  if (info == NULL || find_il_function (ctx, &error) == NULL)
    {
      g_autofree char *name = g_filename_display_name (path != NULL ? path : CCL_UNNAMED_SOURCE);

      if (error != NULL)
        g_propagate_prefixed_error (err, error, _ ("Cannot use '%s' as SPIR-V: "), name);
      return NULL;
    }
  return g_steal_pointer (&info);
}

CCLProgram *
ccl_program_create_with_il (CCLContext *ctx, GBytes *il, const char *path,
                            CCLSignatureTable *signatures, GError **err)
{
  CCLCreateWithILFunc create = find_il_function (ctx, err);
  if (create == NULL)
    return NULL;

  gsize size;
  const void *data = g_bytes_get_data (il, &size);
  cl_int status;
  cl_program handle = CCL_CREATE (&status, create, ccl_handle (ctx), data, size);
  if (!ccl_check_status (status, err,
                         _ ("Cannot create a program from a SPIR-V module of %zu bytes"), size))
    return NULL;

  CCLProgram *self = ccl_program_adopt (handle, CCL_ORIGIN_IL, path);
  self->il = g_bytes_ref (il);
  self->signatures = ccl_signature_table_ref (signatures);
  return self;
}

/**
 * ccl_program_new_from_il:
 * @ctx: a context
 * @data: (array length=size) (element-type guint8): the module, which is copied
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Makes a program, not yet built, of a SPIR-V module, which is checked first. If a device of @ctx
 * does not take it, it fails with %CCL_ERROR_UNSUPPORTED_OCL. For specialisation constants, use a
 * #CCLLoader.
 *
 * In new code, prefer ccl_program_load_bytes(), which also builds the program.
 *
 * Returns: (transfer full): the program, or %NULL on error
 */
CCLProgram *
ccl_program_new_from_il (CCLContext *ctx, const void *data, size_t size, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);

  g_autoptr (GBytes) il = g_bytes_new (data, size);
  g_autoptr (CCLBinaryInfo) info = ccl_program_check_il (ctx, il, NULL, err);

  return info != NULL ? ccl_program_create_with_il (ctx, il, NULL, info->signatures, err) : NULL;
}
