/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-context.h>

#include "device/ccl-device-private.h"

/* Returns a new reference to each device that @ctx was made from. These differ from
 * ccl_context_get_all_devices() where the driver lists a parent in place of its sub-devices. */
GPtrArray *ccl_context_dup_members (CCLContext *ctx, GError **err);

/* These take a context, or any object that belongs to one. If @err is already set they fail at
 * once, and @object may then be NULL. */

/* The version of the platform; 0 on error. */
cl_uint ccl_get_opencl_version (gpointer object, GError **err);

#define ccl_require_version(object, needed, feature, err)                                          \
  ccl_check_version (ccl_get_opencl_version ((object), (err)), (needed), (feature), (err))
