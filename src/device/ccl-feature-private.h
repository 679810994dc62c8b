/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "device/ccl-context-private.h"

/* What OpenCL 2.0 and later leave optional. A driver may crash or hang if asked for one it lacks. */
typedef enum
{
  CCL_FEATURE_SVM,
  CCL_FEATURE_SVM_FINE_GRAIN,
  CCL_FEATURE_SVM_SYSTEM,
  CCL_FEATURE_SVM_ATOMICS,
  CCL_FEATURE_SVM_MIGRATION,
  CCL_FEATURE_PIPES,
  CCL_FEATURE_DEVICE_QUEUES,
  CCL_FEATURE_DEFAULT_DEVICE_QUEUE,
  CCL_FEATURE_SUB_GROUPS,
  CCL_FEATURE_TIMERS,
} CCLFeature;

/* Both fail with CCL_ERROR_UNSUPPORTED_OCL if the feature is missing. If @err is already set they
 * fail at once, and the object may then be NULL. */

/* Checks the versions of @device and of its platform, then the capability. */
gboolean ccl_device_require (CCLDevice *device, CCLFeature feature, GError **err);

/* The same for at least one device of @object, which is a context or has one. */
gboolean ccl_context_require (gpointer object, CCLFeature feature, GError **err);

/* Sets @err only if the driver has a fault. */
gboolean ccl_device_has_extension (CCLDevice *device, const char *extension, GError **err);

/* For a function that OpenCL 2.1 took over from @extension: gives the extension's own, called @name,
 * if @device has it and the one of 2.1 cannot be called. Otherwise gives NULL, which is no error. */
GCallback ccl_device_find_older_function (CCLDevice *device, const char *extension,
                                          const char *name, GError **err);

/* The same for clCreateProgramWithILKHR(). */
typedef cl_program (CL_API_CALL *CCLCreateWithILFunc) (cl_context context, const void *il,
                                                       size_t size, cl_int *status_out);
CCLCreateWithILFunc ccl_device_find_il_function (CCLDevice *device, GError **err);

/* Whether all the kernels of a program see the same `global` variables. */
gboolean ccl_device_has_variables (CCLDevice *device, GError **err);

/* The option under which @device builds `global` variables; NULL if it needs none, or has none. */
const char *ccl_device_get_variables_option (CCLDevice *device, GError **err);
