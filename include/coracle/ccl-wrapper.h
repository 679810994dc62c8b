/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-error.h"

G_BEGIN_DECLS

/**
 * CCLClass:
 * @CCL_BUFFER: a buffer
 * @CCL_CONTEXT: a context
 * @CCL_DEVICE: a device
 * @CCL_EVENT: an event
 * @CCL_IMAGE: an image
 * @CCL_KERNEL: a kernel
 * @CCL_PLATFORM: a platform
 * @CCL_PROGRAM: a program
 * @CCL_SAMPLER: a sampler
 * @CCL_QUEUE: a command queue
 * @CCL_NONE: none of these
 * @CCL_PIPE: a pipe
 * @CCL_SVM: shared virtual memory
 *
 * What a wrapper wraps.
 */
typedef enum ccl_class
{
  CCL_BUFFER = 0,
  CCL_CONTEXT = 1,
  CCL_DEVICE = 2,
  CCL_EVENT = 3,
  CCL_IMAGE = 4,
  CCL_KERNEL = 5,
  CCL_PLATFORM = 6,
  CCL_PROGRAM = 7,
  CCL_SAMPLER = 8,
  CCL_QUEUE = 9,
  CCL_NONE = 10,
  CCL_PIPE = 11,
  CCL_SVM = 12
} CCLClass;

/**
 * CCLInfo:
 * @CCL_INFO_CONTEXT: `clGetContextInfo()`
 * @CCL_INFO_DEVICE: `clGetDeviceInfo()`
 * @CCL_INFO_EVENT: `clGetEventInfo()`
 * @CCL_INFO_EVENT_PROFILING: `clGetEventProfilingInfo()`
 * @CCL_INFO_IMAGE: `clGetImageInfo()`
 * @CCL_INFO_KERNEL: `clGetKernelInfo()`
 * @CCL_INFO_KERNEL_ARG: `clGetKernelArgInfo()`
 * @CCL_INFO_KERNEL_WORKGROUP: `clGetKernelWorkGroupInfo()`
 * @CCL_INFO_KERNEL_SUBGROUP: `clGetKernelSubGroupInfo()`
 * @CCL_INFO_MEMOBJ: `clGetMemObjectInfo()`
 * @CCL_INFO_PLATFORM: `clGetPlatformInfo()`
 * @CCL_INFO_PROGRAM: `clGetProgramInfo()`
 * @CCL_INFO_PROGRAM_BUILD: `clGetProgramBuildInfo()`
 * @CCL_INFO_SAMPLER: `clGetSamplerInfo()`
 * @CCL_INFO_QUEUE: `clGetCommandQueueInfo()`
 * @CCL_INFO_PIPE: `clGetPipeInfo()`
 * @CCL_INFO_END: the number of families
 *
 * The families of information queries.
 */
typedef enum ccl_info
{
  CCL_INFO_CONTEXT = 0,
  CCL_INFO_DEVICE = 1,
  CCL_INFO_EVENT = 2,
  CCL_INFO_EVENT_PROFILING = 3,
  CCL_INFO_IMAGE = 4,
  CCL_INFO_KERNEL = 5,
  CCL_INFO_KERNEL_ARG = 6,
  CCL_INFO_KERNEL_WORKGROUP = 7,
  CCL_INFO_KERNEL_SUBGROUP = 8,
  CCL_INFO_MEMOBJ = 9,
  CCL_INFO_PLATFORM = 10,
  CCL_INFO_PROGRAM = 11,
  CCL_INFO_PROGRAM_BUILD = 12,
  CCL_INFO_SAMPLER = 13,
  CCL_INFO_QUEUE = 14,
  CCL_INFO_PIPE = 15,
  CCL_INFO_END = 16
} CCLInfo;

/**
 * CCLWrapperInfo:
 * @value: (array length=size) (element-type guint8): the bytes that the driver gave
 * @size: their number, which counts a string's NUL
 *
 * The answer to a query. It belongs to the wrapper that was asked, and never changes.
 */
typedef struct ccl_wrapper_info
{
  void *value;
  size_t size;
} CCLWrapperInfo;

#define CCL_TYPE_WRAPPER (ccl_wrapper_get_type ())
#define CCL_WRAPPER(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_WRAPPER, CCLWrapper))
#define CCL_IS_WRAPPER(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_WRAPPER))

CCL_EXPORT GType ccl_wrapper_get_type (void) G_GNUC_CONST;

#define CCL_TYPE_DEV_CONTAINER (ccl_dev_container_get_type ())
#define CCL_DEV_CONTAINER(obj)                                                                     \
  (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_DEV_CONTAINER, CCLDevContainer))
#define CCL_IS_DEV_CONTAINER(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_DEV_CONTAINER))

CCL_EXPORT GType ccl_dev_container_get_type (void) G_GNUC_CONST;

CCL_EXPORT void ccl_wrapper_ref (CCLWrapper *object);
CCL_EXPORT int ccl_wrapper_ref_count (CCLWrapper *object);
CCL_EXPORT void *ccl_wrapper_unwrap (CCLWrapper *object);
CCL_EXPORT CCLWrapperInfo *ccl_wrapper_get_info (CCLWrapper *object, CCLWrapper *second,
                                                 cl_uint param, size_t min_size, CCLInfo kind,
                                                 cl_bool use_cache, GError **err);
CCL_EXPORT void *ccl_wrapper_get_info_value (CCLWrapper *object, CCLWrapper *second, cl_uint param,
                                             size_t min_size, CCLInfo kind, cl_bool use_cache,
                                             GError **err);
CCL_EXPORT size_t ccl_wrapper_get_info_size (CCLWrapper *object, CCLWrapper *second, cl_uint param,
                                             size_t min_size, CCLInfo kind, cl_bool use_cache,
                                             GError **err);
CCL_EXPORT GBytes *ccl_wrapper_get_info_bytes (CCLWrapper *object, CCLWrapper *second,
                                               cl_uint param, CCLInfo kind, GError **err);
CCL_EXPORT cl_bool ccl_wrapper_memcheck (void);
CCL_EXPORT const char *ccl_wrapper_get_class_name (CCLWrapper *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLWrapper, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLDevContainer, g_object_unref)

/* Names that end in an underscore serve the macros, and are not for direct use. */
#ifndef __GI_SCANNER__

#define CCL_INFO_VALUE_(object, second, param, T, kind, err)                                       \
  ccl_wrapper_get_info_value ((CCLWrapper *) (object), (CCLWrapper *) (second), (param),           \
                              sizeof (T), (kind), CL_FALSE, (err))

/* cf4ocl 2.1 gives the *_info_array macros the type of the result; later versions give the type
 * of an element. A pointer is taken for the result, unless it is an OpenCL handle or `void *`. */
/* clang-format off */
#define CCL_POINTER_ELEMENTS_(X, T) \
  X (T, void *) X (T, cl_platform_id) X (T, cl_device_id) X (T, cl_context) \
  X (T, cl_command_queue) X (T, cl_mem) X (T, cl_program) X (T, cl_kernel) X (T, cl_event) \
  X (T, cl_sampler)

#if defined __cplusplus
extern "C++" {
template <typename T> struct CCLArrayOf_ { typedef T *type; };
template <typename T> struct CCLArrayOf_<T *> { typedef T *type; };
template <typename T> struct CCLArrayOf_<T *const> : CCLArrayOf_<T *> {};
#define CCL_ELEMENT_(unused, E) template <> struct CCLArrayOf_<E> { typedef E *type; };
CCL_POINTER_ELEMENTS_ (CCL_ELEMENT_, void)
}
#define CCL_AS_ARRAY_(T, value) (static_cast<typename CCLArrayOf_<T>::type> (value))
#elif defined __GNUC__
#define CCL_AND_NOT_(T, E) && !__builtin_types_compatible_p (T, E)
#define CCL_IS_RESULT_(T) \
  (__builtin_classify_type (*(T *) 16) == __builtin_classify_type ((void *) 0) \
   CCL_POINTER_ELEMENTS_ (CCL_AND_NOT_, T))
#define CCL_AS_ARRAY_(T, value) \
  ((__typeof__ (__builtin_choose_expr (CCL_IS_RESULT_ (T), *(T *) 16, (T *) 0))) (value))
#else
#define CCL_AS_ARRAY_(T, value) (value)
#endif
/* clang-format on */

#endif /* !__GI_SCANNER__ */

G_END_DECLS
