/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The clocks that relate a device's timestamps to the host. */

#include "device/ccl-feature-private.h"

/**
 * ccl_device_get_host_timer:
 * @device: a device
 * @err: return location for an error
 *
 * Reads the host's clock as @device sees it, as `clGetHostTimer()` does. Needs OpenCL 2.1 and a
 * platform whose `CL_PLATFORM_HOST_TIMER_RESOLUTION` is not 0.
 *
 * Returns: the time in nanoseconds, or 0 on error
 */
cl_ulong
ccl_device_get_host_timer (CCLDevice *device, GError **err)
{
  if (!ccl_device_require (device, CCL_FEATURE_TIMERS, err))
    return 0;

  cl_ulong now = 0;
  cl_int status = clGetHostTimer (ccl_handle (device), &now);

  return ccl_check_status (status, err, _ ("Cannot read the host timer of device '%s'"),
                           ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL))
             ? now
             : 0;
}

/**
 * ccl_device_get_timers:
 * @device: a device
 * @device_out: (out): nanoseconds on the clock of profiling events; 0 on error
 * @host_out: (out): nanoseconds on the clock of ccl_device_get_host_timer(); 0 on error
 * @err: return location for an error
 *
 * Reads both clocks at one moment, as `clGetDeviceAndHostTimer()` does. It needs what
 * ccl_device_get_host_timer() needs, and may be much slower.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_device_get_timers (CCLDevice *device, cl_ulong *device_out, cl_ulong *host_out, GError **err)
{
  if (device_out != NULL && host_out != NULL)
    *device_out = *host_out = 0;
  if (!ccl_device_require (device, CCL_FEATURE_TIMERS, err))
    return FALSE;
  g_return_val_if_fail (device_out != NULL && host_out != NULL, FALSE);

  cl_int status = clGetDeviceAndHostTimer (ccl_handle (device), device_out, host_out);

  return ccl_check_status (status, err, _ ("Cannot read the timers of device '%s'"),
                           ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL));
}
