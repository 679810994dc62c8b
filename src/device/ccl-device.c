/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "device/ccl-device-private.h"

/**
 * CCLDevice:
 *
 * A `cl_device_id`: a GPU, CPU or accelerator that runs kernels.
 *
 * Start with ccl_device_new_matching(), which gives the best device or the one that a text names,
 * or with ccl_devsel_devices_new(), which lists them all. Read its properties with
 * ccl_device_query(), or in C with ccl_device_get_info_scalar() and ccl_device_get_info_array(). To
 * use it, pass it to ccl_context_new_for_devices().
 *
 * A device keeps a reference to the sub-devices made from it, but not to its parent or its
 * platform.
 */

typedef CCLWrapperClass CCLDeviceClass;

G_DEFINE_FINAL_TYPE (CCLDevice, ccl_device, CCL_TYPE_WRAPPER)
CCL_DEFINE_HANDLE_FUNCS (Device)

static cl_uint
ask_version (gpointer handle, CCLInfo kind, cl_uint param)
{
  g_autofree char *text = ccl_info_ask_string (handle, kind, param, NULL);

  return ccl_parse_version (text);
}

/* Whether the device has an OpenCL reference count. Before OpenCL 1.2 it has none, and the platform
 * lacks clRetainDevice() and clReleaseDevice(). */
static gboolean
is_counted (gpointer handle)
{
  cl_platform_id platform;

  return ask_version (handle, CCL_INFO_DEVICE, CL_DEVICE_VERSION) >= 120
         && clGetDeviceInfo (handle, CL_DEVICE_PLATFORM, sizeof (cl_platform_id), &platform, NULL)
                == CL_SUCCESS
         && ask_version (platform, CCL_INFO_PLATFORM, CL_PLATFORM_VERSION) >= 120;
}

static void
ccl_device_finalize (GObject *object)
{
  g_slist_free_full (((CCLDevice *) object)->partitions, (GDestroyNotify) g_ptr_array_unref);

  G_OBJECT_CLASS (ccl_device_parent_class)->finalize (object);
}

static void
ccl_device_class_init (CCLDeviceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ccl_device_finalize;
  klass->kind = CCL_DEVICE;
  klass->name = "Device";
  klass->retain = retain_handle;
  klass->release = release_handle;
  klass->is_counted = is_counted;
}

static void
ccl_device_init (CCLDevice *self G_GNUC_UNUSED)
{
}

/**
 * ccl_device_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the device
 */
CCLDevice *
ccl_device_new_wrap (cl_device_id handle)
{
  return ccl_wrapper_adopt (CCL_TYPE_DEVICE, handle);
}

/**
 * ccl_device_destroy: (skip)
 * @device: (transfer full) (nullable): a device
 *
 * Drops a reference to @device. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_device_destroy (CCLDevice *device)
{
  ccl_wrapper_drop (device);
}

/**
 * ccl_device_get_opencl_version:
 * @device: a device
 * @err: return location for an error
 *
 * Gives the OpenCL version that @device supports.
 *
 * Returns: the version, such as 120 for 1.2, or 0 on error
 */
cl_uint
ccl_device_get_opencl_version (CCLDevice *device, GError **err)
{
  return ccl_info_get_version (device, CCL_INFO_DEVICE, CL_DEVICE_VERSION, err);
}

/**
 * ccl_device_get_opencl_c_version:
 * @device: a device
 * @err: return location for an error
 *
 * Gives the version of OpenCL C that @device compiles by default.
 *
 * Returns: the version, such as 120 for 1.2, or 0 on error
 */
cl_uint
ccl_device_get_opencl_c_version (CCLDevice *device, GError **err)
{
  /* OpenCL 1.0 has no such query. */
  cl_uint version = ccl_device_get_opencl_version (device, err);

  return version <= 100
             ? version
             : ccl_info_get_version (device, CCL_INFO_DEVICE, CL_DEVICE_OPENCL_C_VERSION, err);
}

cl_uint
ccl_device_find (CCLDevice *device, const cl_device_id *list, cl_uint length)
{
  for (cl_device_id handle = ccl_handle (device); handle != NULL;)
    {
      for (cl_uint i = 0; i < length; i++)
        if (list[i] == handle)
          return i;

      g_autofree CCLWrapperInfo *parent =
          ccl_info_ask (handle, (CCLQuery){ CCL_INFO_DEVICE, CL_DEVICE_PARENT_DEVICE, 0 }, NULL);
      handle = parent != NULL ? *(cl_device_id *) parent->value : NULL;
    }
  return length;
}

gboolean
ccl_check_version (cl_uint version, cl_uint needed, const char *feature, GError **err)
{
  if (ccl_can_use_version (version, needed))
    return TRUE;

  if (version >= needed)
    ccl_set_error (err, CCL_ERROR_UNSUPPORTED_OCL,
                   _ ("Cannot use %s: that needs OpenCL %u.%u, and the ICD loader (libOpenCL) is "
                      "older: it lacks %s()"),
                   _ (feature), needed / 100, needed / 10 % 10,
                   ccl_find_missing_entry_point (needed));
  else if (version > 0)
    ccl_set_error (err, CCL_ERROR_UNSUPPORTED_OCL,
                   _ ("Cannot use %s: that needs OpenCL %u.%u, and the driver offers %u.%u"),
                   _ (feature), needed / 100, needed / 10 % 10, version / 100, version / 10 % 10);
  return FALSE;
}

/* Makes all the sub-devices or none. As with CCL_CREATE(), a NULL handle is a failure. */
static cl_int
create_parts (CCLDevice *self, const cl_device_partition_property *props, cl_uint count,
              cl_device_id *handles)
{
  cl_int status = clCreateSubDevices (ccl_handle (self), props, count, handles, NULL);
  if (status != CL_SUCCESS)
    return status;

  for (cl_uint i = 0; i < count; i++)
    ccl_check_created (handles[i], &status);
  for (cl_uint i = 0; status != CL_SUCCESS && i < count; i++)
    if (handles[i] != NULL)
      clReleaseDevice (handles[i]);
  return status;
}

/**
 * ccl_device_create_subdevices: (skip)
 * @device: a device
 * @props: how to partition, ended by 0
 * @n_out: (out) (optional): the number of sub-devices; 0 on error
 * @err: return location for an error
 *
 * Partitions @device, as `clCreateSubDevices()` does. Each call makes new sub-devices.
 *
 * Returns: (transfer none) (array zero-terminated=1): the sub-devices, which @device owns, or
 *   %NULL on error
 */
CCLDevice *const *
ccl_device_create_subdevices (CCLDevice *device, const cl_device_partition_property *props,
                              cl_uint *n_out, GError **err)
{
  if (n_out != NULL)
    *n_out = 0;

  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, err);
  if (platform == NULL
      || !ccl_check_version (ccl_device_get_opencl_version (device, err), 120, N_ ("sub-devices"),
                             err)
      || !ccl_check_version (ccl_platform_get_opencl_version (platform, err), 120,
                             N_ ("sub-devices"), err))
    return NULL;

  /* A driver that cannot partition may crash when asked to. */
  cl_uint most = ccl_info_probe_number (
      device, (CCLQuery){ CCL_INFO_DEVICE, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 0 }, err);
  cl_uint count = 0;
  cl_int status = most > 0 ? clCreateSubDevices (ccl_handle (device), props, 0, NULL, &count)
                           : CL_INVALID_VALUE;
  g_autofree cl_device_id *handles = g_new0 (cl_device_id, count + 1);

  if (status == CL_SUCCESS)
    status = create_parts (device, props, count, handles);
  if (!ccl_check_status (status, err,
                         _ ("Cannot partition device '%s', which allows %u sub-devices"),
                         ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL), most))
    return NULL;

  GPtrArray *parts = g_ptr_array_new_full (count + 1, ccl_wrapper_drop);
  for (cl_uint i = 0; i < count; i++)
    {
      CCLDevice *part = ccl_device_new_wrap (handles[i]);

      part->parent.uncounted = FALSE;
      g_ptr_array_add (parts, part);
    }
  g_ptr_array_add (parts, NULL);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->parent.lock);
  device->partitions = g_slist_prepend (device->partitions, parts);

  if (n_out != NULL)
    *n_out = count;
  return (CCLDevice *const *) parts->pdata;
}
