/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-device-selector.h>
#include <coracle/ccl-platform.h>

#include "core/ccl-info-private.h"

struct ccl_device
{
  CCLWrapper parent;

  GSList *partitions;             /* a GPtrArray of sub-devices for each request */
  const struct CCLTraits *traits; /* atomic; NULL until ccl_traits_get() has found them */
};

/* A device's name for a message, for g_free(). It makes no wrapper. */
static inline char *
ccl_device_id_dup_name (cl_device_id device)
{
  return ccl_info_ask_string (device, CCL_INFO_DEVICE, CL_DEVICE_NAME, NULL);
}

/* Fails with CCL_ERROR_UNSUPPORTED_OCL unless @version is at least @needed, and the ICD loader has
 * the functions that @needed brought. Versions are written as 120 for 1.2. A @version of 0 means
 * that the query for it failed and has already set @err. @feature is an untranslated phrase for the
 * message. */
gboolean ccl_check_version (cl_uint version, cl_uint needed, const char *feature, GError **err);

/* The position of @device in @list, or else that of its nearest ancestor, since PoCL lists only the
 * parent of a context's sub-devices. Gives @length if there is none. */
cl_uint ccl_device_find (CCLDevice *device, const cl_device_id *list, cl_uint length);

/* "<index>. <device> [<platform>]" for each of @devices. */
GStrv ccl_devsel_describe (CCLDevSelDevices devices, GError **err);

/* Whether to go on after @error about @device: the device is broken, and another of @devices is
 * not. One that responds when it is asked again is not broken, and leaving it out would change the
 * choice without a word. */
gboolean ccl_devsel_can_pass_over (CCLDevSelDevices devices, CCLDevice *device,
                                   const GError *error);

/* Adds a line to @err for each platform that fails to list or describe its devices. An error that
 * no device was found needs this, as the missing device may be on such a platform. */
void ccl_devsel_append_failures (GError **err);
