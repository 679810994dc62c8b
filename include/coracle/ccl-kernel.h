/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-arg.h"

G_BEGIN_DECLS

#define CCL_TYPE_KERNEL (ccl_kernel_get_type ())
#define CCL_KERNEL(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_KERNEL, CCLKernel))
#define CCL_IS_KERNEL(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_KERNEL))

CCL_EXPORT GType ccl_kernel_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLKernel *ccl_kernel_new_wrap (cl_kernel handle);
CCL_EXPORT CCLKernel *ccl_kernel_new (CCLProgram *program, const char *name, GError **err);
CCL_EXPORT CCLKernel *ccl_kernel_new_from_source (CCLContext *ctx, const char *source,
                                                  const char *name, GError **err);
CCL_AVAILABLE_IN_3_1 CCLKernel *ccl_kernel_new_from_source_full (CCLContext *ctx,
                                                                 const char *source,
                                                                 const char *options,
                                                                 const char *name, GError **err);
CCL_EXPORT CCLKernel *ccl_kernel_clone (CCLKernel *kernel, GError **err);
CCL_EXPORT GPtrArray *ccl_program_create_kernels (CCLProgram *program, GError **err);
CCL_EXPORT void ccl_kernel_destroy (CCLKernel *kernel);
CCL_EXPORT GStrv ccl_kernel_list_parameters (CCLKernel *kernel, GError **err);
CCL_EXPORT void ccl_kernel_set_arg (CCLKernel *kernel, cl_uint index, void *arg);
CCL_EXPORT void ccl_kernel_set_args (CCLKernel *kernel, ...);
CCL_EXPORT void ccl_kernel_set_args_v (CCLKernel *kernel, void **args);
CCL_EXPORT CCLEvent *ccl_kernel_enqueue_ndrange (CCLKernel *kernel, CCLQueue *queue, cl_uint dims,
                                                 const size_t *offset, const size_t *gws,
                                                 const size_t *lws, CCLEventWaitList *wait,
                                                 GError **err);
CCL_EXPORT CCLEvent *ccl_kernel_set_args_and_enqueue_ndrange (CCLKernel *kernel, CCLQueue *queue,
                                                              cl_uint dims, const size_t *offset,
                                                              const size_t *gws, const size_t *lws,
                                                              CCLEventWaitList *wait, GError **err,
                                                              ...);
CCL_EXPORT CCLEvent *ccl_kernel_set_args_and_enqueue_ndrange_v (
    CCLKernel *kernel, CCLQueue *queue, cl_uint dims, const size_t *offset, const size_t *gws,
    const size_t *lws, CCLEventWaitList *wait, void **args, GError **err);
CCL_EXPORT CCLEvent *ccl_kernel_enqueue_native (CCLQueue *queue, void (CL_CALLBACK *func) (void *),
                                                void *args, size_t args_size, cl_uint n_mems,
                                                CCLMemObj *const *mems, const void **mem_slots,
                                                CCLEventWaitList *wait, GError **err);
CCL_EXPORT cl_uint ccl_kernel_get_opencl_version (CCLKernel *kernel, GError **err);
CCL_EXPORT cl_bool ccl_kernel_suggest_worksizes (CCLKernel *kernel, CCLDevice *device, cl_uint dims,
                                                 const size_t *real, size_t *gws, size_t *lws,
                                                 GError **err);
CCL_EXPORT CCLWrapperInfo *ccl_kernel_get_arg_info (CCLKernel *kernel, cl_uint index,
                                                    cl_kernel_arg_info param, GError **err);
CCL_EXPORT gboolean ccl_kernel_get_subgroup_info (CCLKernel *kernel, CCLDevice *device,
                                                  cl_uint param, const size_t *input, guint n_input,
                                                  size_t *values, guint n_values, GError **err);
CCL_EXPORT gboolean ccl_kernel_set_exec_info (CCLKernel *kernel, cl_uint param, const void *value,
                                              size_t size, GError **err);
CCL_EXPORT gboolean ccl_kernel_set_indirect_svm (CCLKernel *kernel, CCLSvm *const *svms,
                                                 guint n_svms, GError **err);

/**
 * ccl_kernel_get_info:
 * @kernel: a kernel
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetKernelInfo()`.
 *
 * In new code, prefer ccl_kernel_get_info_scalar() or ccl_kernel_get_info_array(), which give a
 * typed value.
 *
 * Returns: (transfer none): the answer, valid as long as @kernel, or %NULL on error
 */
#define ccl_kernel_get_info(kernel, param, err)                                                    \
  ccl_wrapper_get_info ((CCLWrapper *) (kernel), NULL, (param), 0, CCL_INFO_KERNEL, CL_FALSE, (err))

/**
 * ccl_kernel_get_info_scalar:
 * @kernel: a kernel
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetKernelInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_kernel_get_info_scalar(kernel, param, T, err)                                          \
  (*(T *) CCL_INFO_VALUE_ (kernel, NULL, param, T, CCL_INFO_KERNEL, err))

/**
 * ccl_kernel_get_info_array:
 * @kernel: a kernel
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetKernelInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @kernel; zeroed on error
 */
#define ccl_kernel_get_info_array(kernel, param, T, err)                                           \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (kernel, NULL, param, T, CCL_INFO_KERNEL, err))

/**
 * ccl_kernel_get_workgroup_info:
 * @kernel: a kernel
 * @device: a device
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetKernelWorkGroupInfo()`.
 *
 * In new code, prefer ccl_kernel_get_workgroup_info_scalar() or
 * ccl_kernel_get_workgroup_info_array(), which give a typed value.
 *
 * Returns: (transfer none): the answer, valid as long as @kernel, or %NULL on error
 */
#define ccl_kernel_get_workgroup_info(kernel, device, param, err)                                  \
  ccl_wrapper_get_info ((CCLWrapper *) (kernel), (CCLWrapper *) (device), (param), 0,              \
                        CCL_INFO_KERNEL_WORKGROUP, CL_FALSE, (err))

/**
 * ccl_kernel_get_workgroup_info_scalar:
 * @kernel: a kernel
 * @device: a device
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetKernelWorkGroupInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_kernel_get_workgroup_info_scalar(kernel, device, param, T, err)                        \
  (*(T *) CCL_INFO_VALUE_ (kernel, device, param, T, CCL_INFO_KERNEL_WORKGROUP, err))

/**
 * ccl_kernel_get_workgroup_info_array:
 * @kernel: a kernel
 * @device: a device
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetKernelWorkGroupInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @kernel; zeroed on error
 */
#define ccl_kernel_get_workgroup_info_array(kernel, device, param, T, err)                         \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (kernel, device, param, T, CCL_INFO_KERNEL_WORKGROUP, err))

#ifndef __GI_SCANNER__
static inline void *
ccl_info_value_or_null_ (const CCLWrapperInfo *info)
{
  return info != NULL ? info->value : NULL;
}

static inline const void *
ccl_info_value_or_zero_ (const CCLWrapperInfo *info)
{
  static const cl_ulong zero[16] = { 0 };
  return info != NULL ? info->value : (const void *) zero;
}
#endif

/**
 * ccl_kernel_get_arg_info_scalar:
 * @kernel: a kernel
 * @index: the parameter's position, from 0
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetKernelArgInfo()` for one value.
 *
 * Returns: the value, or 0 on error
 */
#define ccl_kernel_get_arg_info_scalar(kernel, index, param, T, err)                               \
  (*(T const *) ccl_info_value_or_zero_ (                                                          \
      ccl_kernel_get_arg_info ((CCLKernel *) (kernel), (index), (param), (err))))

/**
 * ccl_kernel_get_arg_info_array:
 * @kernel: a kernel
 * @index: the parameter's position, from 0
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetKernelArgInfo()` for a string.
 *
 * Returns: (transfer none): the first element, valid as long as @kernel, or %NULL on error
 */
#define ccl_kernel_get_arg_info_array(kernel, index, param, T, err)                                \
  CCL_AS_ARRAY_ (T, ccl_info_value_or_null_ (ccl_kernel_get_arg_info ((CCLKernel *) (kernel),      \
                                                                      (index), (param), (err))))

/**
 * ccl_kernel_ref:
 * @kernel: a kernel
 *
 * Adds a reference to @kernel.
 *
 * In new code, prefer g_object_ref().
 */
#define ccl_kernel_ref(kernel) ccl_wrapper_ref ((CCLWrapper *) (kernel))

/**
 * ccl_kernel_unref:
 * @kernel: a kernel
 *
 * The same as ccl_kernel_destroy().
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
#define ccl_kernel_unref(kernel) ccl_kernel_destroy (kernel)

/**
 * ccl_kernel_unwrap:
 * @kernel: a kernel
 *
 * Lends the `cl_kernel`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @kernel
 */
#define ccl_kernel_unwrap(kernel) ((cl_kernel) ccl_wrapper_unwrap ((CCLWrapper *) (kernel)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLKernel, ccl_kernel_destroy)

G_END_DECLS
