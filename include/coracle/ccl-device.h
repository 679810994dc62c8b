/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-wrapper.h"

G_BEGIN_DECLS

#define CCL_TYPE_DEVICE (ccl_device_get_type ())
#define CCL_DEVICE(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_DEVICE, CCLDevice))
#define CCL_IS_DEVICE(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_DEVICE))

CCL_EXPORT GType ccl_device_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLDevice *ccl_device_new_matching (const char *spec, GError **err);
CCL_EXPORT void ccl_device_destroy (CCLDevice *device);
CCL_EXPORT CCLDevice *ccl_device_new_wrap (cl_device_id handle);
CCL_EXPORT cl_uint ccl_device_get_opencl_version (CCLDevice *device, GError **err);
CCL_EXPORT cl_uint ccl_device_get_opencl_c_version (CCLDevice *device, GError **err);
CCL_EXPORT cl_ulong ccl_device_get_host_timer (CCLDevice *device, GError **err);
CCL_EXPORT gboolean ccl_device_get_timers (CCLDevice *device, cl_ulong *device_out,
                                           cl_ulong *host_out, GError **err);
CCL_EXPORT CCLDevice *const *
ccl_device_create_subdevices (CCLDevice *device, const cl_device_partition_property *props,
                              cl_uint *n_out, GError **err);

/**
 * ccl_device_get_info:
 * @device: a device
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetDeviceInfo()`.
 *
 * In new code, prefer ccl_device_get_info_scalar() or ccl_device_get_info_array(), which give a
 * typed value, or ccl_device_query() to ask by name.
 *
 * Returns: (transfer none): the answer, valid as long as @device, or %NULL on error
 */
#define ccl_device_get_info(device, param, err)                                                    \
  ccl_wrapper_get_info ((CCLWrapper *) (device), NULL, (param), 0, CCL_INFO_DEVICE, CL_FALSE, (err))

/**
 * ccl_device_get_info_scalar:
 * @device: a device
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetDeviceInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_device_get_info_scalar(device, param, T, err)                                          \
  (*(T *) CCL_INFO_VALUE_ (device, NULL, param, T, CCL_INFO_DEVICE, err))

/**
 * ccl_device_get_info_array:
 * @device: a device
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetDeviceInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @device; zeroed on error
 */
#define ccl_device_get_info_array(device, param, T, err)                                           \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (device, NULL, param, T, CCL_INFO_DEVICE, err))

/**
 * ccl_device_ref:
 * @device: a device
 *
 * Adds a reference to @device.
 *
 * In new code, prefer g_object_ref().
 */
#define ccl_device_ref(device) ccl_wrapper_ref ((CCLWrapper *) (device))

/**
 * ccl_device_unref:
 * @device: a device
 *
 * The same as ccl_device_destroy().
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
#define ccl_device_unref(device) ccl_device_destroy (device)

/**
 * ccl_device_unwrap:
 * @device: a device
 *
 * Lends the `cl_device_id`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @device
 */
#define ccl_device_unwrap(device) ((cl_device_id) ccl_wrapper_unwrap ((CCLWrapper *) (device)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLDevice, ccl_device_destroy)

G_END_DECLS
