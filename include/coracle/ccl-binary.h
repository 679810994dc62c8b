/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-types.h"

G_BEGIN_DECLS

/**
 * CCLDeviceFunc:
 * @device: a device, lent for the call
 * @user_data: (closure): the caller's data
 *
 * Visits a device.
 *
 * Returns: %FALSE to stop
 */
typedef gboolean (*CCLDeviceFunc) (CCLDevice *device, gpointer user_data);

CCL_EXPORT GVariant *ccl_binary_inspect (const void *data, size_t size, GError **err);
CCL_EXPORT gboolean ccl_binary_foreach_device (const void *data, size_t size, CCLDeviceFunc func,
                                               gpointer user_data, GError **err);
CCL_EXPORT gboolean ccl_device_accepts_binary (CCLDevice *device, const void *data, size_t size,
                                               GError **why_not);

G_END_DECLS
