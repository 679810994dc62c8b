/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-context.h>

#include "device/ccl-device-private.h"

/* A new reference to each device that @ctx was made from, where its driver lists others; otherwise
 * to those that it lists. */
GPtrArray *ccl_context_dup_members (CCLContext *ctx, GError **err);

/* These take a context or anything that has one, and take care of sticky errors and of NULL. */

/* The version of the platform; 0 on error. */
cl_uint ccl_get_opencl_version (gpointer object, GError **err);

#define ccl_require_version(object, needed, feature, err)                                          \
  ccl_check_version (ccl_get_opencl_version ((object), (err)), (needed), (feature), (err))
