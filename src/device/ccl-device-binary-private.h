/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Whether a device can use a program image. The checks load nothing and make no context. They fail
 * with CCL_ERROR_INVALID_DATA, or CCL_ERROR_UNSUPPORTED_OCL where the device lacks the SPIR-V. */

#pragma once

#include "binary/ccl-binary-private.h"

/* For ccl_device_identity_clear(), even if it sets @err. */
CCLDeviceIdentity ccl_device_get_identity (CCLDevice *device, GError **err);

/* The entry made by this very device and driver, or NULL. Its binary is not yet checked. */
CCLBundleEntry *ccl_device_find_entry (CCLDevice *device, const CCLBundle *bundle, GError **err);

/* Whether clCreateProgramWithBinary() may be given these bytes. SPIR-V and bundles are refused,
 * but for SPIR-V on a driver that is not known, whose binaries may be just that. */
gboolean ccl_device_check_driver_binary (CCLDevice *device, const void *data, gsize size,
                                         GError **err);

/* Whether it can use the image in the way that suits its kind: SPIR-V as IL; a bundle through its
 * entry or its fallback; anything else as a driver's binary. If a bundle will not do, the message
 * says what it holds and what the device is. */
gboolean ccl_device_check_facts (CCLDevice *device, const CCLBinaryFacts *facts, GError **err);

/* The same for a bundle already decoded. */
gboolean ccl_device_check_bundle (CCLDevice *device, const CCLBundle *bundle, GError **err);
