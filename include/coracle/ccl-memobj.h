/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-wrapper.h"

G_BEGIN_DECLS

/**
 * ccl_memobj_destructor_callback: (skip)
 * @handle: the OpenCL handle
 * @data: the data given with the callback
 *
 * Runs, on any thread, when the driver frees a memory object.
 */
typedef void (CL_CALLBACK *ccl_memobj_destructor_callback) (cl_mem handle, void *data);

#define CCL_TYPE_MEMOBJ (ccl_memobj_get_type ())
#define CCL_MEMOBJ(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_MEMOBJ, CCLMemObj))
#define CCL_IS_MEMOBJ(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_MEMOBJ))

CCL_EXPORT GType ccl_memobj_get_type (void) G_GNUC_CONST;

CCL_EXPORT cl_uint ccl_memobj_get_opencl_version (CCLMemObj *mem, GError **err);
CCL_EXPORT CCLEvent *ccl_memobj_enqueue_unmap (CCLMemObj *mem, CCLQueue *queue, void *mapped_ptr,
                                               CCLEventWaitList *wait, GError **err);
CCL_EXPORT cl_bool ccl_memobj_set_destructor_callback (CCLMemObj *mem,
                                                       ccl_memobj_destructor_callback callback,
                                                       void *data, GError **err);
CCL_EXPORT CCLEvent *ccl_memobj_enqueue_migrate (CCLMemObj **mems, cl_uint n_mems, CCLQueue *queue,
                                                 cl_mem_migration_flags flags,
                                                 CCLEventWaitList *wait, GError **err);

/**
 * ccl_memobj_get_info:
 * @mem: a buffer or image
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetMemObjectInfo()`.
 *
 * In new code, prefer ccl_memobj_get_info_scalar() or ccl_memobj_get_info_array(), which give a
 * typed value.
 *
 * Returns: (transfer none): the answer, valid as long as @mem, or %NULL on error
 */
#define ccl_memobj_get_info(mem, param, err)                                                       \
  ccl_wrapper_get_info ((CCLWrapper *) (mem), NULL, (param), 0, CCL_INFO_MEMOBJ, CL_FALSE, (err))

/**
 * ccl_memobj_get_info_scalar:
 * @mem: a buffer or image
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetMemObjectInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_memobj_get_info_scalar(mem, param, T, err)                                             \
  (*(T *) CCL_INFO_VALUE_ (mem, NULL, param, T, CCL_INFO_MEMOBJ, err))

/**
 * ccl_memobj_get_info_array:
 * @mem: a buffer or image
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetMemObjectInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @mem; zeroed on error
 */
#define ccl_memobj_get_info_array(mem, param, T, err)                                              \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (mem, NULL, param, T, CCL_INFO_MEMOBJ, err))

/**
 * ccl_memobj_ref:
 * @mem: a buffer or image
 *
 * Adds a reference to @mem.
 *
 * In new code, prefer g_object_ref().
 */
#define ccl_memobj_ref(mem) ccl_wrapper_ref ((CCLWrapper *) (mem))

/**
 * ccl_memobj_unwrap:
 * @mem: a buffer or image
 *
 * Lends the `cl_mem`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @mem
 */
#define ccl_memobj_unwrap(mem) ((cl_mem) ccl_wrapper_unwrap ((CCLWrapper *) (mem)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLMemObj, g_object_unref)

G_END_DECLS
