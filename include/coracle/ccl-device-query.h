/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-device.h"
#include "ccl-platform.h"

G_BEGIN_DECLS

/**
 * ccl_devquery_format: (skip)
 * @info: the answer
 * @out: where to write
 * @size: the room in @out, NUL included
 * @units: the units to show
 *
 * Writes a device query's answer as text.
 *
 * In new code, prefer ccl_devquery_value_to_string().
 *
 * Returns: @out
 */
typedef char *(*ccl_devquery_format) (CCLWrapperInfo *info, char *out, size_t size,
                                      const char *units);

/**
 * CCLDevQueryMap:
 * @param_name: the constant's name, less `CL_DEVICE_` or `CL_`
 * @device_info: the constant
 * @description: what it tells, in English
 * @format: how to show an answer
 * @units: the units to give to @format
 *
 * A row of #ccl_devquery_info_map, the table of device queries that comes from cf4ocl.
 *
 * In new code, prefer ccl_device_query().
 */
typedef struct ccl_devquery_map
{
  const char *const param_name;
  const cl_device_info device_info;
  const char *const description;
  const ccl_devquery_format format;
  const char *const units;
} CCLDevQueryMap;

/**
 * ccl_devquery_info_map:
 *
 * The device queries, in `strcmp()` order of their names, then a row of zeros. The linker copies
 * the table into programs that use it, so its size can never change.
 *
 * In new code, prefer ccl_devquery_list_names() and ccl_device_query(), which also know the newer
 * queries.
 */
CCL_EXPORT extern const CCLDevQueryMap ccl_devquery_info_map[];

/**
 * ccl_devquery_info_map_size:
 *
 * The number of rows in #ccl_devquery_info_map, without the row of zeros.
 *
 * In new code, prefer ccl_devquery_list_names(), which also has the newer queries.
 */
CCL_EXPORT extern const int ccl_devquery_info_map_size;

CCL_EXPORT int ccl_devquery_get_index (const char *name);
CCL_EXPORT gchar *ccl_devquery_get_prefix_final (const char *prefix);
CCL_EXPORT cl_device_info ccl_devquery_name (const char *name);
CCL_EXPORT const CCLDevQueryMap *ccl_devquery_match (const char *text, int *index);
CCL_EXPORT const CCLDevQueryMap *ccl_devquery_prefix (const char *prefix, int *size);

CCL_EXPORT char **ccl_devquery_list_names (void);
CCL_EXPORT const char *ccl_devquery_describe (const char *name);
CCL_EXPORT char *ccl_devquery_value_to_string (GVariant *value, const char *name);
CCL_EXPORT GVariant *ccl_device_query (CCLDevice *device, const char *name, GError **err);
CCL_EXPORT GVariant *ccl_platform_query (CCLPlatform *platform, const char *name, GError **err);
CCL_EXPORT gboolean ccl_device_is_remote (CCLDevice *device);

#ifndef __GI_SCANNER__
static inline const char *
ccl_devquery_type2str_ (cl_device_type type)
{
  return (type & CL_DEVICE_TYPE_CPU)           ? "CPU"
         : (type & CL_DEVICE_TYPE_GPU)         ? "GPU"
         : (type & CL_DEVICE_TYPE_ACCELERATOR) ? "Accelerator"
         : (type & CL_DEVICE_TYPE_CUSTOM)      ? "Custom"
                                               : "Unknown";
}
#endif

/**
 * ccl_devquery_type2str:
 * @type: `CL_DEVICE_TYPE_*` bits
 *
 * Names a device type.
 *
 * In new code, prefer ccl_device_query() with `"TYPE"`, which names every bit that is set.
 *
 * Returns: (transfer none): the first that applies of `CPU`, `GPU`, `Accelerator`, `Custom` and
 *   `Unknown`
 */
#define ccl_devquery_type2str(type) ((char *) ccl_devquery_type2str_ (type))

G_END_DECLS
