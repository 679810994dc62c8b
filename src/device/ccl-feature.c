/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* How to tell whether a device has an optional feature. */

#include "device/ccl-feature-private.h"

#include "core/ccl-info-private.h"
#include "device/ccl-traits-private.h"

#define ANY G_MAXUINT64

/* A query whose answer must have one of @bits. */
typedef struct
{
  cl_uint param;
  guint64 bits;
} Capability;

static const struct
{
  const char *name;
  cl_uint since;
  Capability capability;
  Capability capability_300; /* replaces it from OpenCL 3.0 on, if given */
  gboolean of_platform;
} features[] = {
  [CCL_FEATURE_SVM] = { N_ ("shared virtual memory"), 200,
                        .capability = { CL_DEVICE_SVM_CAPABILITIES, ANY } },
  [CCL_FEATURE_SVM_FINE_GRAIN] = { N_ ("fine-grained shared virtual memory"), 200,
                                   .capability = { CL_DEVICE_SVM_CAPABILITIES,
                                                   CL_DEVICE_SVM_FINE_GRAIN_BUFFER } },
  [CCL_FEATURE_SVM_SYSTEM] = { N_ ("ordinary memory as shared virtual memory"), 200,
                               .capability = { CL_DEVICE_SVM_CAPABILITIES,
                                               CL_DEVICE_SVM_FINE_GRAIN_SYSTEM } },
  [CCL_FEATURE_SVM_ATOMICS] = { N_ ("atomics in shared virtual memory"), 200,
                                .capability = { CL_DEVICE_SVM_CAPABILITIES,
                                                CL_DEVICE_SVM_ATOMICS } },
  [CCL_FEATURE_SVM_MIGRATION] = { N_ ("migration of shared virtual memory"), 210,
                                  .capability = { CL_DEVICE_SVM_CAPABILITIES, ANY } },
  [CCL_FEATURE_PIPES] = { N_ ("pipes"), 200, .capability = { CL_DEVICE_MAX_PIPE_ARGS, ANY },
                          .capability_300 = { CL_DEVICE_PIPE_SUPPORT, ANY } },
  [CCL_FEATURE_DEVICE_QUEUES] = { N_ ("on-device queues"), 200,
                                  .capability = { CL_DEVICE_MAX_ON_DEVICE_QUEUES, ANY },
                                  .capability_300 = { CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
                                                      CL_DEVICE_QUEUE_SUPPORTED } },
  [CCL_FEATURE_DEFAULT_DEVICE_QUEUE] = { N_ ("a replaceable default on-device queue"), 210,
                                         .capability = { CL_DEVICE_MAX_ON_DEVICE_QUEUES, ANY },
                                         .capability_300 = { CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
                                                             CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT } },
  [CCL_FEATURE_SUB_GROUPS] = { N_ ("sub-group queries"), 210,
                               .capability = { CL_DEVICE_MAX_NUM_SUB_GROUPS, ANY } },
  [CCL_FEATURE_TIMERS] = { N_ ("device and host timers"), 210,
                           .capability = { CL_PLATFORM_HOST_TIMER_RESOLUTION, ANY },
                           .of_platform = TRUE },
};

gboolean
ccl_device_require (CCLDevice *device, CCLFeature feature, GError **err)
{
  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, err);
  if (platform == NULL)
    return FALSE;

  cl_uint of_platform = ccl_platform_get_opencl_version (platform, err);
  cl_uint of_device = ccl_device_get_opencl_version (device, err);
  cl_uint version = MIN (of_platform, of_device);
  if (!ccl_check_version (version, features[feature].since, features[feature].name, err))
    return FALSE;

  Capability capability = version >= 300 && features[feature].capability_300.param != 0
                              ? features[feature].capability_300
                              : features[feature].capability;
  guint64 answer =
      features[feature].of_platform
          ? ccl_info_probe_number (platform, (CCLQuery){ CCL_INFO_PLATFORM, capability.param, 0 },
                                   err)
          : ccl_info_probe_number (device, (CCLQuery){ CCL_INFO_DEVICE, capability.param, 0 }, err);
  if (answer & capability.bits)
    return TRUE;

  ccl_set_error (err, CCL_ERROR_UNSUPPORTED_OCL,
                 _ ("Cannot use %s: device '%s' lacks that feature"), _ (features[feature].name),
                 ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL));
  return FALSE;
}

gboolean
ccl_context_require (gpointer object, CCLFeature feature, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (CCL_IS_WRAPPER (object), FALSE);

  cl_context handle = ccl_is_kind (object, CCL_CONTEXT) ? ccl_handle (object)
                                                        : ccl_wrapper_get_context (object, err);
  if (handle == NULL)
    return FALSE;

  g_autoptr (CCLContext) ctx = ccl_wrapper_obtain (CCL_TYPE_CONTEXT, handle);
  cl_uint n_devices = ccl_context_get_num_devices (ctx, err);

  /* If no device has the feature, report the error of the last one. */
  for (cl_uint i = 0; i < n_devices; i++)
    if (ccl_device_require (ccl_context_get_device (ctx, i, NULL), feature,
                            i + 1 == n_devices ? err : NULL))
      return TRUE;
  return FALSE;
}

gboolean
ccl_device_has_extension (CCLDevice *device, const char *extension, GError **err)
{
  g_autofree char *text = ccl_info_probe_string (
      ccl_handle (device), (CCLQuery){ CCL_INFO_DEVICE, CL_DEVICE_EXTENSIONS, 0 }, err);
  g_auto (GStrv) names = g_strsplit (text, " ", -1);

  return g_strv_contains ((const char *const *) names, extension);
}

GCallback
ccl_device_find_older_function (CCLDevice *device, const char *extension, const char *name,
                                GError **err)
{
  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, err);
  if (platform == NULL)
    return NULL;

  cl_uint of_platform = ccl_platform_get_opencl_version (platform, err);
  cl_uint of_device = ccl_device_get_opencl_version (device, err);

  if (ccl_failed (err) || of_platform < 120
      || ccl_can_use_version (MIN (of_platform, of_device), 210)
      || !ccl_device_has_extension (device, extension, err))
    return NULL;
  return (GCallback) clGetExtensionFunctionAddressForPlatform (ccl_handle (platform), name);
}

CCLCreateWithILFunc
ccl_device_find_il_function (CCLDevice *device, GError **err)
{
  return (CCLCreateWithILFunc) ccl_device_find_older_function (device, "cl_khr_il_program",
                                                               "clCreateProgramWithILKHR", err);
}

static guint64
get_max_variable_size (CCLDevice *device, GError **err)
{
  return ccl_info_probe_number (
      device, (CCLQuery){ CCL_INFO_DEVICE, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 0 }, err);
}

gboolean
ccl_device_has_variables (CCLDevice *device, GError **err)
{
  return (ccl_traits_get (device)->flags & CCL_TRAIT_UNLISTED_VARIABLES)
         || get_max_variable_size (device, err) > 0;
}

const char *
ccl_device_get_variables_option (CCLDevice *device, GError **err)
{
  if (get_max_variable_size (device, err) == 0)
    return ccl_traits_get (device)->variables_option;

  /* They are part of OpenCL C 2.0, and optional in 3.0. A device need not have 2.0 to have 3.0. */
  const CCLQuery query = { CCL_INFO_DEVICE, CL_DEVICE_OPENCL_C_ALL_VERSIONS, 0 };
  g_autofree CCLWrapperInfo *list = ccl_device_get_opencl_version (device, err) >= 300
                                        ? ccl_info_probe (ccl_handle (device), query, err)
                                        : NULL;
  if (list == NULL)
    return "-cl-std=CL2.0";

  const cl_name_version *versions = list->value;
  for (gsize i = 0; i < list->size / sizeof *versions; i++)
    if (CL_VERSION_MAJOR (versions[i].version) == 2)
      return "-cl-std=CL2.0";
  return "-cl-std=CL3.0";
}
