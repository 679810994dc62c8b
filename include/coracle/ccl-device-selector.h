/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-device.h"

G_BEGIN_DECLS

/**
 * CCLDevSelFilterType:
 * @CCL_DEVSEL_INDEP: a #ccl_devsel_indep, which is asked about each device in turn
 * @CCL_DEVSEL_DEP: a #ccl_devsel_dep, which is given the whole list
 *
 * The two kinds of device filter.
 *
 * In new code, prefer ccl_device_new_matching(), or choose from ccl_devsel_devices_new().
 */
typedef enum ccl_devsel_filter_type
{
  CCL_DEVSEL_INDEP = 0,
  CCL_DEVSEL_DEP = 1
} CCLDevSelFilterType;

/**
 * CCLDevSelDevices: (skip)
 *
 * A `GPtrArray` that keeps a reference to each #CCLDevice in it. Get one from
 * ccl_devsel_devices_new().
 */
typedef GPtrArray *CCLDevSelDevices;

/**
 * CCLDevSelFilters: (skip)
 *
 * A set of device filters. The variable starts as %NULL, and selecting makes it %NULL again.
 *
 * In new code, prefer ccl_device_new_matching(), or choose from ccl_devsel_devices_new().
 */
typedef GPtrArray *CCLDevSelFilters;

/**
 * ccl_devsel_indep: (skip)
 * @device: a device
 * @data: the data given with the callback
 * @err: return location for an error
 *
 * A filter that decides whether to keep one device.
 *
 * In new code, prefer ccl_device_new_matching(), or choose from ccl_devsel_devices_new().
 *
 * Returns: non-zero to keep @device
 */
typedef cl_bool (*ccl_devsel_indep) (CCLDevice *device, void *data, GError **err);

/**
 * ccl_devsel_dep: (skip)
 * @devices: (transfer full): a list that is not empty
 * @data: the data given with the callback
 * @err: return location for an error
 *
 * A filter that decides which devices of a list to keep.
 *
 * In new code, prefer ccl_device_new_matching(), or choose from ccl_devsel_devices_new().
 *
 * Returns: (transfer full): the list to go on with, or %NULL on error
 */
typedef CCLDevSelDevices (*ccl_devsel_dep) (CCLDevSelDevices devices, void *data, GError **err);

CCL_EXPORT CCLDevSelDevices ccl_devsel_devices_new (GError **err);
CCL_EXPORT void ccl_devsel_devices_destroy (CCLDevSelDevices devices);
CCL_EXPORT gchar **ccl_devsel_get_device_strings (GError **err);
CCL_EXPORT void ccl_devsel_print_device_strings (GError **err);
CCL_EXPORT void ccl_devsel_add_indep_filter (CCLDevSelFilters *filters, ccl_devsel_indep filter,
                                             void *data);
CCL_EXPORT void ccl_devsel_add_dep_filter (CCLDevSelFilters *filters, ccl_devsel_dep filter,
                                           void *data);
CCL_EXPORT CCLDevSelDevices ccl_devsel_select (CCLDevSelFilters *filters, GError **err);
CCL_EXPORT cl_bool ccl_devsel_indep_type (CCLDevice *device, void *data, GError **err);
CCL_EXPORT cl_bool ccl_devsel_indep_type_gpu (CCLDevice *device, void *data, GError **err);
CCL_EXPORT cl_bool ccl_devsel_indep_type_cpu (CCLDevice *device, void *data, GError **err);
CCL_EXPORT cl_bool ccl_devsel_indep_type_accel (CCLDevice *device, void *data, GError **err);
CCL_EXPORT cl_bool ccl_devsel_indep_string (CCLDevice *device, void *data, GError **err);
CCL_EXPORT cl_bool ccl_devsel_indep_platform (CCLDevice *device, void *data, GError **err);
CCL_EXPORT CCLDevSelDevices ccl_devsel_dep_platform (CCLDevSelDevices devices, void *data,
                                                     GError **err);
CCL_EXPORT CCLDevSelDevices ccl_devsel_dep_menu (CCLDevSelDevices devices, void *data,
                                                 GError **err);
CCL_EXPORT CCLDevSelDevices ccl_devsel_dep_index (CCLDevSelDevices devices, void *data,
                                                  GError **err);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (CCLDevSelDevices, ccl_devsel_devices_destroy, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (CCLDevSelFilters, g_ptr_array_unref, NULL)

G_END_DECLS
