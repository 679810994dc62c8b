/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "kernel/ccl-kernel-private.h"

#include <coracle/ccl-loader.h>
#include <string.h>

#include "device/ccl-feature-private.h"
#include "program/ccl-program-private.h"
#include "source/ccl-accessor-private.h"

/**
 * CCLKernel:
 *
 * A `cl_kernel`. It holds neither its program's wrapper nor those of its arguments.
 *
 * Start with ccl_program_get_kernel(), or with ccl_kernel_new_from_source() for a string. Run it
 * with ccl_launch(), or from bindings with ccl_kernel_launch().
 *
 * Threads may share a kernel as long as each launch carries all its arguments.
 */

typedef CCLWrapperClass CCLKernelClass;

G_DEFINE_FINAL_TYPE (CCLKernel, ccl_kernel, CCL_TYPE_WRAPPER)

CCL_DEFINE_HANDLE_FUNCS (Kernel)

static gboolean
check_query (CCLWrapper *self, CCLWrapper *device, CCLInfo kind, GError **err)
{
  return kind == CCL_INFO_KERNEL_SUBGROUP && ccl_context_require (self, CCL_FEATURE_SUB_GROUPS, err)
         && device != NULL
         && ccl_device_require ((CCLDevice *) device, CCL_FEATURE_SUB_GROUPS, err);
}

static void
ccl_kernel_finalize (GObject *object)
{
  CCLKernel *self = (CCLKernel *) object;

  g_mutex_lock (&self->parent.lock);
  ccl_kernel_clear_args_locked (self);
  ccl_kernel_unlock (self);

  if (self->launches != NULL)
    ccl_usage_keep_until_done (self->launches, &self->parent);
  g_clear_pointer (&self->launches, ccl_usage_unref);
  g_clear_pointer (&self->indirect, g_ptr_array_unref);
  g_clear_pointer (&self->tuned, g_hash_table_unref);
  g_clear_pointer (&self->usages, g_ptr_array_unref);
  g_clear_pointer (&self->local_sizes, g_array_unref);
  g_free (self->program_id);
  g_clear_pointer (&self->signature, ccl_signature_unref);

  G_OBJECT_CLASS (ccl_kernel_parent_class)->finalize (object);
}

static void
ccl_kernel_class_init (CCLKernelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ccl_kernel_finalize;
  klass->kind = CCL_KERNEL;
  klass->name = "Kernel";
  klass->retain = retain_handle;
  klass->release = release_handle;
  klass->context_kind = CCL_INFO_KERNEL;
  klass->context_param = CL_KERNEL_CONTEXT;
  klass->check_query = check_query;
  klass->expose = ccl_kernel_expose;
}

static void
ccl_kernel_init (CCLKernel *self G_GNUC_UNUSED)
{
}

/**
 * ccl_kernel_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the kernel
 */
CCLKernel *
ccl_kernel_new_wrap (cl_kernel handle)
{
  CCLWrapper *self = ccl_wrapper_adopt (CCL_TYPE_KERNEL, handle);

  if (self != NULL)
    ccl_kernel_expose (self);
  return (CCLKernel *) self;
}

/**
 * ccl_kernel_destroy: (skip)
 * @kernel: (transfer full) (nullable): a kernel
 *
 * Drops a reference to @kernel. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_kernel_destroy (CCLKernel *kernel)
{
  ccl_wrapper_drop (kernel);
}

/* A kernel does not hold its program, so it copies what only that knows. */
static CCLKernel *
adopt (CCLProgram *program, cl_kernel handle)
{
  CCLKernel *self = ccl_wrapper_adopt (CCL_TYPE_KERNEL, handle);

  if (ccl_program_has_stored_signatures (program))
    self->signature = ccl_program_dup_stored_signature (program, ccl_kernel_get_name (self));
  self->program_id = ccl_program_dup_id (program);
  return self;
}

static void
explain_creation (CCLProgram *program, const char *name, cl_int status, GError **err)
{
  g_autofree char *what = ccl_program_describe (program);

  cl_uint n_devices;
  const cl_device_id *devices = ccl_dev_container_list (program, &n_devices, NULL);
  gboolean built = devices == NULL;

  /* After a failed build, some drivers complain only of the name. */
  for (cl_uint i = 0; !built && i < n_devices; i++)
    {
      g_autoptr (CCLDevice) device = ccl_wrapper_obtain (CCL_TYPE_DEVICE, devices[i]);

      built |= ccl_program_get_state (program, device, NULL) == CCL_STATE_BUILT;
    }

  g_auto (GStrv) names = built && status == CL_INVALID_KERNEL_NAME
                             ? ccl_program_list_kernel_names (program, NULL)
                             : NULL;

  if (!built)
    ccl_set_status_error (err, status, _ ("Cannot create kernel '%s': %s is not built"), name,
                          what);
  else if (names != NULL && g_strv_contains ((const char *const *) names, name))
    ccl_program_explain_uncreatable (program, name, err);
  else if (names != NULL)
    {
      g_autofree char *known = g_strjoinv (", ", names);

      if (*known != '\0')
        ccl_set_status_error (err, status,
                              _ ("Cannot find kernel '%s' in %s, whose kernels are: %s"), name,
                              what, known);
      else
        ccl_set_status_error (
            err, status, _ ("Cannot find kernel '%s' in %s, which has no kernels"), name, what);
    }
  else
    ccl_set_status_error (err, status, _ ("Cannot create kernel '%s' of %s"), name, what);
}

/**
 * ccl_kernel_new:
 * @program: a built program
 * @name: the kernel function's name
 * @err: return location for an error
 *
 * Makes a kernel of its own, apart from the one that ccl_program_get_kernel() shares. An unknown
 * name fails with `CL_INVALID_KERNEL_NAME`, and the message lists the kernels that exist.
 *
 * Prefer ccl_program_get_kernel(), unless the kernel needs state of its own, such as arguments that
 * stay set.
 *
 * Returns: (transfer full): the kernel, or %NULL on error
 */
CCLKernel *
ccl_kernel_new (CCLProgram *program, const char *name, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_PROGRAM (program), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  cl_int status;
  cl_kernel handle = CCL_CREATE (&status, clCreateKernel, ccl_handle (program), name);

  if (status != CL_SUCCESS)
    {
      explain_creation (program, name, status, err);
      return NULL;
    }
  return adopt (program, handle);
}

const char *
ccl_kernel_get_name (CCLKernel *self)
{
  return ccl_kernel_get_info_array (self, CL_KERNEL_FUNCTION_NAME, char, NULL);
}

const CCLSignature *
ccl_kernel_get_signature (CCLKernel *self, GError **err)
{
  const CCLSignature *signature = g_atomic_pointer_get (&self->signature);
  if (signature != NULL)
    return signature;

  cl_uint version = ccl_get_opencl_version (self, err);
  CCLSignature *asked = version > 0 ? ccl_signature_ask (ccl_handle (self), version, err) : NULL;

  return asked != NULL ? ccl_publish (&self->signature, asked, (GDestroyNotify) ccl_signature_unref)
                       : NULL;
}

/**
 * ccl_kernel_get_opencl_version:
 * @kernel: a kernel
 * @err: return location for an error
 *
 * Gives the OpenCL version of the platform of @kernel.
 *
 * Returns: the version, such as 120 for 1.2, or 0 on error
 */
cl_uint
ccl_kernel_get_opencl_version (CCLKernel *kernel, GError **err)
{
  return ccl_get_opencl_version (kernel, err);
}

/**
 * ccl_kernel_get_arg_info:
 * @kernel: a kernel
 * @index: the parameter's position, from 0
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetKernelArgInfo()`. Needs OpenCL 1.2, and on most drivers a build with
 * `-cl-kernel-arg-info`.
 *
 * In new code, prefer ccl_kernel_get_arg_info_scalar() or ccl_kernel_get_arg_info_array(), which
 * give a typed value.
 *
 * Returns: (transfer none): the answer, valid as long as @kernel, or %NULL on error
 */
CCLWrapperInfo *
ccl_kernel_get_arg_info (CCLKernel *kernel, cl_uint index, cl_kernel_arg_info param, GError **err)
{
  if (!ccl_require_version (kernel, 120, N_ ("argument information"), err))
    return NULL;

  return ccl_info_get (CCL_WRAPPER (kernel), (CCLQuery){ CCL_INFO_KERNEL_ARG, param, index }, FALSE,
                       err);
}

/**
 * ccl_kernel_new_from_source:
 * @ctx: a context
 * @source: OpenCL C
 * @name: the kernel function's name
 * @err: return location for an error
 *
 * Builds a string as ccl_program_load() builds a file, and gives one of its kernels. Diagnostics
 * call the string `<source>`. To give compiler options, use ccl_kernel_new_from_source_full().
 *
 * Returns: (transfer full): the kernel, or %NULL on error
 */
CCLKernel *
ccl_kernel_new_from_source (CCLContext *ctx, const char *source, const char *name, GError **err)
{
  return ccl_kernel_new_from_source_full (ctx, source, NULL, name, err);
}

/**
 * ccl_kernel_new_from_source_full:
 * @ctx: a context
 * @source: OpenCL C
 * @options: (nullable): compiler options
 * @name: the kernel function's name
 * @err: return location for an error
 *
 * Like ccl_kernel_new_from_source(), with compiler options. For several kernels of one source, use
 * ccl_program_load_source().
 *
 * Returns: (transfer full): the kernel, or %NULL on error
 *
 * Since: 3.1
 */
CCLKernel *
ccl_kernel_new_from_source_full (CCLContext *ctx, const char *source, const char *options,
                                 const char *name, GError **err)
{
  g_autoptr (CCLProgram) program = ccl_program_load_source (ctx, source, options, err);

  return program != NULL ? ccl_kernel_new (program, name, err) : NULL;
}

typedef cl_int (CL_API_CALL *SubGroupFunc) (cl_kernel kernel, cl_device_id device, cl_uint param,
                                            size_t input_size, const void *input, size_t size,
                                            void *value, size_t *size_out);

static SubGroupFunc
find_subgroup_function (CCLKernel *self, CCLDevice *device, cl_uint param, GError **err)
{
  GCallback older = NULL;

  if (param == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE
      || param == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
    older = ccl_device_find_older_function (device, "cl_khr_subgroups",
                                            "clGetKernelSubGroupInfoKHR", err);
  if (older == NULL)
    return ccl_device_require (device, CCL_FEATURE_SUB_GROUPS, err)
                   && ccl_context_require (self, CCL_FEATURE_SUB_GROUPS, err)
               ? ccl_get_entry_points ()->clGetKernelSubGroupInfo
               : NULL;

  /* An extension's function belongs to one driver, and must not be given another driver's kernel. */
  cl_program handle = ccl_kernel_get_info_scalar (self, CL_KERNEL_PROGRAM, cl_program, err);
  g_autoptr (CCLProgram) program =
      handle != NULL ? ccl_wrapper_obtain (CCL_TYPE_PROGRAM, handle) : NULL;

  return program != NULL && ccl_program_check_devices (program, 1, &device, err)
             ? (SubGroupFunc) older
             : NULL;
}

/**
 * ccl_kernel_get_subgroup_info: (skip)
 * @kernel: a kernel
 * @device: a device of its program
 * @param: the `CL_KERNEL_*` constant to ask for
 * @input: (array length=n_input) (nullable): the local size or the count that @param asks about
 * @n_input: the number of elements in @input
 * @values: (out caller-allocates) (array length=n_values): the answer; zeros on error
 * @n_values: 1, or the number of dimensions when the answer is a local size
 * @err: return location for an error
 *
 * Asks `clGetKernelSubGroupInfo()`. Needs OpenCL 2.1 and a device with sub-groups. Before 2.1,
 * a device with `cl_khr_subgroups` answers `CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE` and
 * `CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE`.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_kernel_get_subgroup_info (CCLKernel *kernel, CCLDevice *device, cl_uint param,
                              const size_t *input, guint n_input, size_t *values, guint n_values,
                              GError **err)
{
  if (values != NULL)
    memset (values, 0, n_values * sizeof *values);
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (CCL_IS_KERNEL (kernel), FALSE);
  g_return_val_if_fail (CCL_IS_DEVICE (device), FALSE);
  g_return_val_if_fail ((input == NULL) == (n_input == 0), FALSE);
  g_return_val_if_fail (values != NULL && n_values > 0, FALSE);

  SubGroupFunc ask = find_subgroup_function (kernel, device, param, err);
  if (ask == NULL)
    return FALSE;

  cl_int status = ask (ccl_handle (kernel), ccl_handle (device), param, n_input * sizeof *input,
                       input, n_values * sizeof *values, values, NULL);
  return ccl_check_status (status, err, _ ("Cannot answer sub-group query 0x%04X of kernel '%s'"),
                           param, ccl_kernel_get_name (kernel));
}

static int
compare_kernels (gconstpointer a, gconstpointer b)
{
  return strcmp (ccl_kernel_get_name (*(CCLKernel *const *) a),
                 ccl_kernel_get_name (*(CCLKernel *const *) b));
}

/**
 * ccl_program_create_kernels:
 * @program: a built program
 * @err: return location for an error
 *
 * Makes every kernel of @program, as ccl_kernel_new() makes one.
 *
 * Returns: (transfer container) (element-type CCLKernel): the kernels, in `strcmp()` order of their
 *   names, or %NULL on error
 */
GPtrArray *
ccl_program_create_kernels (CCLProgram *program, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_PROGRAM (program), NULL);

  g_autoptr (GPtrArray) handles = ccl_program_create_kernel_handles (program, err);
  if (handles == NULL)
    return NULL;

  GPtrArray *kernels = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < handles->len; i++)
    {
      g_autoptr (CCLKernel) kernel = adopt (program, g_steal_pointer (&handles->pdata[i]));

      if (!g_str_has_prefix (ccl_kernel_get_name (kernel), CCL_ACCESSOR_PREFIX))
        g_ptr_array_add (kernels, g_steal_pointer (&kernel));
    }
  g_ptr_array_sort (kernels, compare_kernels);
  return kernels;
}

/**
 * ccl_kernel_list_parameters:
 * @kernel: a kernel
 * @err: return location for an error
 *
 * Lists the parameters that ccl_launch() checks against, each as a type and a name, such as
 * `global float* x`. The name is left out if it is not known, and the text is empty if the type is
 * not known either. Unlike ccl_kernel_get_arg_info(), it also knows those of SPIR-V and of
 * bundles.
 *
 * Returns: (transfer full): a text for each parameter, or %NULL on error
 */
GStrv
ccl_kernel_list_parameters (CCLKernel *kernel, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_KERNEL (kernel), NULL);

  const CCLSignature *signature = ccl_kernel_get_signature (kernel, err);
  if (signature == NULL)
    return NULL;

  GStrv texts = g_new0 (char *, signature->n_params + 1);
  for (guint i = 0; i < signature->n_params; i++)
    texts[i] = g_strchomp (
        g_strjoin (" ", signature->params[i].type, signature->params[i].reported.name, NULL));
  return texts;
}
