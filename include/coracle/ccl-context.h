/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-device-selector.h"

G_BEGIN_DECLS

/**
 * ccl_context_callback: (skip)
 * @message: the report
 * @detail: the driver's own data
 * @detail_size: its size
 * @data: the data given with the callback
 *
 * Receives a driver's reports about a context, on any thread.
 */
typedef void (CL_CALLBACK *ccl_context_callback) (const char *message, const void *detail,
                                                  size_t detail_size, void *data);

/**
 * CCLContextDestructorFunc: (skip)
 * @handle: the OpenCL handle, no longer valid
 * @data: the data given with the callback
 *
 * Runs, on any thread, when the driver frees a context.
 */
typedef void (CL_CALLBACK *CCLContextDestructorFunc) (cl_context handle, void *data);

#define CCL_TYPE_CONTEXT (ccl_context_get_type ())
#define CCL_CONTEXT(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_CONTEXT, CCLContext))
#define CCL_IS_CONTEXT(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_CONTEXT))

CCL_EXPORT GType ccl_context_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLContext *ccl_context_new_wrap (cl_context handle);
CCL_EXPORT CCLContext *ccl_context_new_from_filters_full (const cl_context_properties *props,
                                                          CCLDevSelFilters *filters,
                                                          ccl_context_callback callback, void *data,
                                                          GError **err);
CCL_EXPORT CCLContext *ccl_context_new_from_devices_full (const cl_context_properties *props,
                                                          cl_uint n_devices,
                                                          CCLDevice *const *devices,
                                                          ccl_context_callback callback, void *data,
                                                          GError **err);
CCL_EXPORT CCLContext *ccl_context_new_for_devices (CCLDevice *const *devices, guint n_devices,
                                                    GError **err);
CCL_EXPORT CCLContext *ccl_context_new_from_filter (CCLDevSelFilterType kind, void *filter,
                                                    void *data, GError **err);
CCL_EXPORT CCLContext *ccl_context_new_from_type (CCLPlatform *platform, cl_device_type type,
                                                  GError **err);
CCL_EXPORT void ccl_context_destroy (CCLContext *ctx);
CCL_EXPORT gboolean ccl_context_set_destructor_callback (CCLContext *ctx,
                                                         CCLContextDestructorFunc callback,
                                                         void *data, GError **err);
CCL_EXPORT cl_uint ccl_context_get_opencl_version (CCLContext *ctx, GError **err);
CCL_EXPORT CCLPlatform *ccl_context_get_platform (CCLContext *ctx, GError **err);
CCL_EXPORT const cl_image_format *
ccl_context_get_supported_image_formats (CCLContext *ctx, cl_mem_flags flags,
                                         cl_mem_object_type image_type, cl_uint *n_out,
                                         GError **err);
CCL_EXPORT CCLDevice *ccl_context_get_device (CCLContext *ctx, cl_uint index, GError **err);
CCL_EXPORT cl_uint ccl_context_get_num_devices (CCLContext *ctx, GError **err);
CCL_EXPORT CCLDevice *const *ccl_context_get_all_devices (CCLContext *ctx, GError **err);

/**
 * ccl_context_new_from_filters:
 * @filters: the address of a filter set
 * @err: return location for an error
 *
 * Makes a context of every device that passes @filters, which it consumes.
 *
 * In new code, prefer to choose from ccl_devsel_devices_new() and call
 * ccl_context_new_for_devices().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_from_filters(filters, err)                                                 \
  ccl_context_new_from_filters_full (NULL, (filters), NULL, NULL, (err))

/**
 * ccl_context_new_from_devices:
 * @n_devices: the number of devices
 * @devices: (array length=n_devices): the devices
 * @err: return location for an error
 *
 * Makes a context of exactly @devices.
 *
 * In new code, prefer ccl_context_new_for_devices().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_from_devices(n_devices, devices, err)                                      \
  ccl_context_new_from_devices_full (NULL, (n_devices), (devices), NULL, NULL, (err))

/**
 * ccl_context_new_from_indep_filter:
 * @filter: (nullable): the filter
 * @data: data for @filter
 * @err: return location for an error
 *
 * Calls ccl_context_new_from_filter() with a #ccl_devsel_indep.
 *
 * In new code, prefer to choose from ccl_devsel_devices_new() and call
 * ccl_context_new_for_devices().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_from_indep_filter(filter, data, err)                                       \
  ccl_context_new_from_filter (CCL_DEVSEL_INDEP, G_GNUC_EXTENSION (void *) (filter), (data), (err))

/**
 * ccl_context_new_from_dep_filter:
 * @filter: (nullable): the filter
 * @data: data for @filter
 * @err: return location for an error
 *
 * Calls ccl_context_new_from_filter() with a #ccl_devsel_dep.
 *
 * In new code, prefer to choose from ccl_devsel_devices_new() and call
 * ccl_context_new_for_devices().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_from_dep_filter(filter, data, err)                                         \
  ccl_context_new_from_filter (CCL_DEVSEL_DEP, G_GNUC_EXTENSION (void *) (filter), (data), (err))

/**
 * ccl_context_new_cpu:
 * @err: return location for an error
 *
 * Makes a context of all the CPUs of the first platform that has one.
 *
 * In new code, prefer ccl_device_new_matching() with `"cpu"`, which gives the best CPU of any
 * platform, and then ccl_context_new_for_devices().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_cpu(err)                                                                   \
  ccl_context_new_from_indep_filter (ccl_devsel_indep_type_cpu, NULL, err)

/**
 * ccl_context_new_gpu:
 * @err: return location for an error
 *
 * Makes a context of all the GPUs of the first platform that has one.
 *
 * In new code, prefer ccl_device_new_matching() with `"gpu"`, which gives the best GPU of any
 * platform, and then ccl_context_new_for_devices().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_gpu(err)                                                                   \
  ccl_context_new_from_indep_filter (ccl_devsel_indep_type_gpu, NULL, err)

/**
 * ccl_context_new_accel:
 * @err: return location for an error
 *
 * Makes a context of all the accelerators of the first platform that has one.
 *
 * In new code, prefer ccl_context_new_from_type() with `CL_DEVICE_TYPE_ACCELERATOR`.
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_accel(err)                                                                 \
  ccl_context_new_from_indep_filter (ccl_devsel_indep_type_accel, NULL, err)

/**
 * ccl_context_new_any:
 * @err: return location for an error
 *
 * Makes a context of all the devices of the first platform that has one.
 *
 * In new code, prefer ccl_queue_new_default(), which takes the best device, or
 * ccl_team_new_default() for all the devices of its platform.
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_any(err) ccl_context_new_from_filter (CCL_DEVSEL_INDEP, NULL, NULL, (err))

/**
 * ccl_context_new_from_device_index:
 * @index: the address of an index into the list of all devices
 * @err: return location for an error
 *
 * Makes a context of one device.
 *
 * In new code, prefer ccl_device_new_matching(), which also takes an index, and then
 * ccl_context_new_for_devices().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_from_device_index(index, err)                                              \
  ccl_context_new_from_dep_filter (ccl_devsel_dep_index, index, err)

/**
 * ccl_context_new_from_menu_full:
 * @index: the address of an index into the list of all devices
 * @err: return location for an error
 *
 * Makes a context of one device, chosen as by ccl_devsel_dep_menu().
 *
 * In new code, prefer ccl_queue_new_default(), which lets the user choose through `CCL_DEVICE` and
 * needs no terminal.
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_from_menu_full(index, err)                                                 \
  ccl_context_new_from_dep_filter (ccl_devsel_dep_menu, index, err)

/**
 * ccl_context_new_from_menu:
 * @err: return location for an error
 *
 * Makes a context of the device that the user chooses on the terminal.
 *
 * In new code, prefer ccl_queue_new_default(), which lets the user choose through `CCL_DEVICE` and
 * needs no terminal.
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
#define ccl_context_new_from_menu(err) ccl_context_new_from_menu_full (NULL, err)

/**
 * ccl_context_get_info:
 * @ctx: a context
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetContextInfo()`.
 *
 * In new code, prefer ccl_context_get_info_scalar() or ccl_context_get_info_array(), which give a
 * typed value.
 *
 * Returns: (transfer none): the answer, valid as long as @ctx, or %NULL on error
 */
#define ccl_context_get_info(ctx, param, err)                                                      \
  ccl_wrapper_get_info ((CCLWrapper *) (ctx), NULL, (param), 0, CCL_INFO_CONTEXT, CL_FALSE, (err))

/**
 * ccl_context_get_info_scalar:
 * @ctx: a context
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetContextInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_context_get_info_scalar(ctx, param, T, err)                                            \
  (*(T *) CCL_INFO_VALUE_ (ctx, NULL, param, T, CCL_INFO_CONTEXT, err))

/**
 * ccl_context_get_info_array:
 * @ctx: a context
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetContextInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @ctx; zeroed on error
 */
#define ccl_context_get_info_array(ctx, param, T, err)                                             \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (ctx, NULL, param, T, CCL_INFO_CONTEXT, err))

/**
 * ccl_context_ref:
 * @ctx: a context
 *
 * Adds a reference to @ctx.
 *
 * In new code, prefer g_object_ref().
 */
#define ccl_context_ref(ctx) ccl_wrapper_ref ((CCLWrapper *) (ctx))

/**
 * ccl_context_unref:
 * @ctx: a context
 *
 * The same as ccl_context_destroy().
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
#define ccl_context_unref(ctx) ccl_context_destroy (ctx)

/**
 * ccl_context_unwrap:
 * @ctx: a context
 *
 * Lends the `cl_context`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @ctx
 */
#define ccl_context_unwrap(ctx) ((cl_context) ccl_wrapper_unwrap ((CCLWrapper *) (ctx)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLContext, ccl_context_destroy)

G_END_DECLS
