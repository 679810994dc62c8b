/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-platform.h>

#include "device/ccl-dev-container-private.h"
#include "device/ccl-device-private.h"

/**
 * CCLPlatform:
 *
 * A `cl_platform_id`: one installed driver.
 *
 * Start with ccl_platform_new_from_device(), or list them all with ccl_platforms_new(). Read its
 * properties with ccl_platform_query(), and its devices with ccl_platform_get_num_devices() and
 * ccl_platform_get_device().
 */

struct ccl_platform
{
  CCLDevContainer parent;
};

typedef CCLDevContainerClass CCLPlatformClass;

G_DEFINE_FINAL_TYPE (CCLPlatform, ccl_platform, CCL_TYPE_DEV_CONTAINER)

static const CCLWrapperInfo *
list_devices (CCLWrapper *self, GError **err)
{
  /* A driver may initialize its devices during the first clGetDeviceIDs(), in a way that is not
   * thread-safe. */
  static GMutex lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  cl_uint count = 0;
  cl_int status = clGetDeviceIDs (self->handle, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
  g_autofree cl_device_id *handles = g_new0 (cl_device_id, count);

  if (status == CL_SUCCESS)
    status = count > 0 ? clGetDeviceIDs (self->handle, CL_DEVICE_TYPE_ALL, count, handles, NULL)
                       : CL_DEVICE_NOT_FOUND;
  if (!ccl_check_status (status, err, _ ("Cannot list the devices of platform '%s'"),
                         ccl_platform_get_info_string (self, CL_PLATFORM_NAME, NULL)))
    return NULL;

  return ccl_info_keep (self, handles, count * sizeof (cl_device_id));
}

static void
ccl_platform_class_init (CCLPlatformClass *klass)
{
  klass->parent.kind = CCL_PLATFORM;
  klass->parent.name = "Platform";
  klass->list_devices = list_devices;
}

static void
ccl_platform_init (CCLPlatform *self G_GNUC_UNUSED)
{
}

/**
 * ccl_platform_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the platform
 */
CCLPlatform *
ccl_platform_new_wrap (cl_platform_id handle)
{
  return ccl_wrapper_adopt (CCL_TYPE_PLATFORM, handle);
}

/**
 * ccl_platform_destroy: (skip)
 * @platform: (transfer full) (nullable): a platform
 *
 * Drops a reference to @platform. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_platform_destroy (CCLPlatform *platform)
{
  ccl_wrapper_drop (platform);
}

/**
 * ccl_platform_new_from_device:
 * @device: a device
 * @err: return location for an error
 *
 * Gives the platform of @device.
 *
 * Returns: (transfer full): the platform, or %NULL on error
 */
CCLPlatform *
ccl_platform_new_from_device (CCLDevice *device, GError **err)
{
  cl_platform_id handle =
      ccl_device_get_info_scalar (device, CL_DEVICE_PLATFORM, cl_platform_id, err);

  return handle != NULL ? ccl_platform_new_wrap (handle) : NULL;
}

/**
 * ccl_platform_get_opencl_version:
 * @platform: a platform
 * @err: return location for an error
 *
 * Gives the OpenCL version that @platform supports.
 *
 * Returns: the version, such as 120 for 1.2, or 0 on error
 */
cl_uint
ccl_platform_get_opencl_version (CCLPlatform *platform, GError **err)
{
  return ccl_info_get_version (platform, CCL_INFO_PLATFORM, CL_PLATFORM_VERSION, err);
}

/**
 * ccl_platform_get_all_devices: (skip)
 * @platform: a platform
 * @err: return location for an error
 *
 * Lists the devices of @platform, in the driver's order. A platform that has none fails with
 * `CL_DEVICE_NOT_FOUND`.
 *
 * Returns: (transfer none): an array with no terminator, valid as long as @platform, or %NULL on
 *   error
 */
CCLDevice *const *
ccl_platform_get_all_devices (CCLPlatform *platform, GError **err)
{
  return ccl_dev_container_get_all_devices (platform, err);
}

/**
 * ccl_platform_get_device:
 * @platform: a platform
 * @index: a position, from 0
 * @err: return location for an error
 *
 * Gives one device of @platform.
 *
 * Returns: (transfer none): the device, or %NULL on error
 */
CCLDevice *
ccl_platform_get_device (CCLPlatform *platform, cl_uint index, GError **err)
{
  return ccl_dev_container_get_device (platform, index, err);
}

/**
 * ccl_platform_get_num_devices:
 * @platform: a platform
 * @err: return location for an error
 *
 * Counts the devices of @platform.
 *
 * Returns: their number, or 0 on error
 */
cl_uint
ccl_platform_get_num_devices (CCLPlatform *platform, GError **err)
{
  return ccl_dev_container_get_num_devices (platform, err);
}

/**
 * ccl_platform_unload_compiler:
 * @platform: a platform
 * @err: return location for an error
 *
 * Hints that the compiler's resources may be freed, as `clUnloadPlatformCompiler()` does. A later
 * build loads it again. Needs OpenCL 1.2.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_platform_unload_compiler (CCLPlatform *platform, GError **err)
{
  if (!ccl_check_version (ccl_platform_get_opencl_version (platform, err), 120,
                          N_ ("unloading of the compiler"), err))
    return FALSE;

  cl_int status = clUnloadPlatformCompiler (ccl_handle (platform));
  return ccl_check_status (status, err, _ ("Cannot unload the compiler of platform '%s'"),
                           ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, NULL));
}

/**
 * ccl_platform_get_extension_function: (skip)
 * @platform: a platform
 * @name: the function's name
 * @err: return location for an error
 *
 * Finds an extension's function, as `clGetExtensionFunctionAddressForPlatform()` does. A name that
 * the driver does not know fails with %CCL_ERROR_UNSUPPORTED_OCL. Needs OpenCL 1.2.
 *
 * Drivers may know functions that a device cannot run, so also check that it lists the extension.
 *
 * Returns: the function, to cast to its own type, or %NULL on error
 */
GCallback
ccl_platform_get_extension_function (CCLPlatform *platform, const char *name, GError **err)
{
  if (!ccl_check_version (ccl_platform_get_opencl_version (platform, err), 120,
                          N_ ("extension functions"), err))
    return NULL;
  g_return_val_if_fail (name != NULL, NULL);

  void *address = clGetExtensionFunctionAddressForPlatform (ccl_handle (platform), name);
  if (address == NULL)
    ccl_set_error (err, CCL_ERROR_UNSUPPORTED_OCL, _ ("Cannot find function '%s' on platform '%s'"),
                   name, ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, NULL));
  return (GCallback) address;
}
