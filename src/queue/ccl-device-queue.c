/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The queues that kernels enqueue on. */

#include "queue/ccl-queue-private.h"

#include "device/ccl-feature-private.h"

gboolean
ccl_queue_props_are_on_device (const cl_queue_properties *props)
{
  for (; props != NULL && props[0] != 0; props += 2)
    if (props[0] == CL_QUEUE_SIZE
        || (props[0] == CL_QUEUE_PROPERTIES
            && (props[1] & (CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)) != 0))
      return TRUE;
  return FALSE;
}

gboolean
ccl_queue_is_on_device (CCLQueue *self, GError **err)
{
  const CCLWrapperInfo *props =
      ccl_wrapper_get_info (&self->parent, NULL, CL_QUEUE_PROPERTIES,
                            sizeof (cl_command_queue_properties), CCL_INFO_QUEUE, CL_TRUE, err);

  return (*(cl_command_queue_properties *) props->value & CL_QUEUE_ON_DEVICE) != 0;
}

/**
 * ccl_queue_set_device_default:
 * @queue: a queue made with `CL_QUEUE_ON_DEVICE`
 * @err: return location for an error
 *
 * Makes @queue what `get_default_queue()` gives to the kernels of its context and device, as
 * `clSetDefaultDeviceCommandQueue()` does. Keep @queue alive while they may use it.
 *
 * Needs OpenCL 2.1 and a device whose default queue is replaceable. A host queue fails with
 * %CCL_ERROR_ARGS.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_queue_set_device_default (CCLQueue *queue, GError **err)
{
  CCLContext *ctx = ccl_queue_get_context (queue, err);
  CCLDevice *device = ctx != NULL ? ccl_queue_get_device (queue, err) : NULL;

  if (device == NULL || !ccl_device_require (device, CCL_FEATURE_DEFAULT_DEVICE_QUEUE, err))
    return FALSE;

  const char *name = ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL);
  if (!ccl_queue_is_on_device (queue, err))
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot set the default queue of device '%s': the queue was not made with "
                        "CL_QUEUE_ON_DEVICE"),
                     name);
      return FALSE;
    }

  cl_int status =
      clSetDefaultDeviceCommandQueue (ccl_handle (ctx), ccl_handle (device), ccl_handle (queue));
  return ccl_check_status (status, err, _ ("Cannot set the default queue of device '%s'"), name);
}
