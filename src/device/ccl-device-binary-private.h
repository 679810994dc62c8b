/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Whether a device can use a binary. The checks load nothing and make no context. They fail
 * with CCL_ERROR_INVALID_DATA, or CCL_ERROR_UNSUPPORTED_OCL where the device lacks the SPIR-V. */

#pragma once

#include "binary/ccl-binary-private.h"

/* Free the result with ccl_device_identity_clear(), even if this sets @err. */
CCLDeviceIdentity ccl_device_get_identity (CCLDevice *device, GError **err);

/* The entry made by this very device and driver, or NULL. Its binary is not yet checked. */
CCLBundleEntry *ccl_device_find_entry (CCLDevice *device, const CCLBundle *bundle, GError **err);

/* Whether it is safe to give the binary to clCreateProgramWithBinary(). Bundles are refused. So is
 * SPIR-V, except on an unknown driver, which may use it as its own format. */
gboolean ccl_device_check_driver_binary (CCLDevice *device, const CCLBinaryInfo *info,
                                         GError **err);

/* Whether @device can use the binary in the way that suits its kind: SPIR-V as IL, a bundle through
 * its entry or its fallback, and anything else as a driver's binary. For a bundle that it cannot
 * use, the message describes the entries and the device. */
gboolean ccl_device_check_binary (CCLDevice *device, const CCLBinaryInfo *info, GError **err);

/* The same for a bundle already decoded. */
gboolean ccl_device_check_bundle (CCLDevice *device, const CCLBundle *bundle, GError **err);
