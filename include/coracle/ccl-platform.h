/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-wrapper.h"

G_BEGIN_DECLS

#define CCL_TYPE_PLATFORM (ccl_platform_get_type ())
#define CCL_PLATFORM(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_PLATFORM, CCLPlatform))
#define CCL_IS_PLATFORM(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_PLATFORM))

CCL_EXPORT GType ccl_platform_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLPlatform *ccl_platform_new_wrap (cl_platform_id handle);
CCL_EXPORT CCLPlatform *ccl_platform_new_from_device (CCLDevice *device, GError **err);
CCL_EXPORT void ccl_platform_destroy (CCLPlatform *platform);
CCL_EXPORT cl_uint ccl_platform_get_opencl_version (CCLPlatform *platform, GError **err);
CCL_EXPORT CCLDevice *const *ccl_platform_get_all_devices (CCLPlatform *platform, GError **err);
CCL_EXPORT CCLDevice *ccl_platform_get_device (CCLPlatform *platform, cl_uint index, GError **err);
CCL_EXPORT cl_uint ccl_platform_get_num_devices (CCLPlatform *platform, GError **err);
CCL_EXPORT gboolean ccl_platform_unload_compiler (CCLPlatform *platform, GError **err);
CCL_EXPORT GCallback ccl_platform_get_extension_function (CCLPlatform *platform, const char *name,
                                                          GError **err);

/**
 * ccl_platform_get_info:
 * @platform: a platform
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetPlatformInfo()`.
 *
 * In new code, prefer ccl_platform_get_info_string() or ccl_platform_get_info_scalar(), which give
 * a typed value, or ccl_platform_query() to ask by name.
 *
 * Returns: (transfer none): the answer, valid as long as @platform, or %NULL on error
 */
#define ccl_platform_get_info(platform, param, err)                                                \
  ccl_wrapper_get_info ((CCLWrapper *) (platform), NULL, (param), 0, CCL_INFO_PLATFORM, CL_FALSE,  \
                        (err))

/**
 * ccl_platform_get_info_scalar:
 * @platform: a platform
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetPlatformInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_platform_get_info_scalar(platform, param, T, err)                                      \
  (*(T *) CCL_INFO_VALUE_ (platform, NULL, param, T, CCL_INFO_PLATFORM, err))

/**
 * ccl_platform_get_info_array:
 * @platform: a platform
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetPlatformInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @platform; zeroed on error
 */
#define ccl_platform_get_info_array(platform, param, T, err)                                       \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (platform, NULL, param, T, CCL_INFO_PLATFORM, err))

/**
 * ccl_platform_get_info_string:
 * @platform: a platform
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetPlatformInfo()` for a string.
 *
 * Returns: (transfer none): the text, valid as long as @platform; empty on error
 */
#define ccl_platform_get_info_string(platform, param, err)                                         \
  ((char *) CCL_INFO_VALUE_ (platform, NULL, param, char, CCL_INFO_PLATFORM, err))

/**
 * ccl_platform_ref:
 * @platform: a platform
 *
 * Adds a reference to @platform.
 *
 * In new code, prefer g_object_ref().
 */
#define ccl_platform_ref(platform) ccl_wrapper_ref ((CCLWrapper *) (platform))

/**
 * ccl_platform_unref:
 * @platform: a platform
 *
 * The same as ccl_platform_destroy().
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
#define ccl_platform_unref(platform) ccl_platform_destroy (platform)

/**
 * ccl_platform_unwrap:
 * @platform: a platform
 *
 * Lends the `cl_platform_id`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @platform
 */
#define ccl_platform_unwrap(platform)                                                              \
  ((cl_platform_id) ccl_wrapper_unwrap ((CCLWrapper *) (platform)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLPlatform, ccl_platform_destroy)

G_END_DECLS
