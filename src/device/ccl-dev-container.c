/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "device/ccl-dev-container-private.h"

/**
 * CCLDevContainer:
 *
 * The base class of platforms, contexts and programs, which each have a list of devices. It has no
 * calls of its own: use those of the subclass, such as ccl_context_get_device().
 *
 * A container keeps a reference to each of its devices from the first time that it is asked for
 * one, or for their number.
 */

G_DEFINE_ABSTRACT_TYPE (CCLDevContainer, ccl_dev_container, CCL_TYPE_WRAPPER)

static void
ccl_dev_container_finalize (GObject *object)
{
  CCLDevContainer *self = (CCLDevContainer *) object;

  /* Release the container's handle before the devices: not every driver's context retains its
   * sub-devices. */
  ccl_wrapper_release (self);
  g_clear_pointer (&self->devices, g_ptr_array_unref);

  G_OBJECT_CLASS (ccl_dev_container_parent_class)->finalize (object);
}

static void
ccl_dev_container_class_init (CCLDevContainerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ccl_dev_container_finalize;
}

static void
ccl_dev_container_init (CCLDevContainer *self G_GNUC_UNUSED)
{
}

const cl_device_id *
ccl_dev_container_list (gpointer container, cl_uint *n_out, GError **err)
{
  const CCLDevContainerClass *klass = (CCLDevContainerClass *) CCL_WRAPPER_GET_CLASS (container);
  const CCLWrapperInfo *list =
      ccl_check_handle (ccl_handle (container), err) ? klass->list_devices (container, err) : NULL;

  *n_out = list != NULL ? list->size / sizeof (cl_device_id) : 0;
  return list != NULL ? list->value : NULL;
}

static GPtrArray *
ensure_devices (CCLDevContainer *self, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_DEV_CONTAINER (self), NULL);

  GPtrArray *devices = g_atomic_pointer_get (&self->devices);
  if (devices != NULL)
    return devices;

  cl_uint n_handles;
  const cl_device_id *handles = ccl_dev_container_list (self, &n_handles, err);
  if (handles == NULL)
    return NULL;

  devices = g_ptr_array_new_full (n_handles, g_object_unref);
  for (cl_uint i = 0; i < n_handles; i++)
    g_ptr_array_add (devices, ccl_wrapper_obtain (CCL_TYPE_DEVICE, handles[i]));
  return ccl_publish (&self->devices, devices, (GDestroyNotify) g_ptr_array_unref);
}

CCLDevice *const *
ccl_dev_container_get_all_devices (gpointer container, GError **err)
{
  GPtrArray *devices = ensure_devices (container, err);

  return devices != NULL ? (CCLDevice *const *) devices->pdata : NULL;
}

CCLDevice *
ccl_dev_container_get_device (gpointer container, cl_uint index, GError **err)
{
  GPtrArray *devices = ensure_devices (container, err);

  if (devices == NULL)
    return NULL;
  if (index < devices->len)
    return devices->pdata[index];

  ccl_set_error (err, CCL_ERROR_DEVICE_NOT_FOUND,
                 _ ("No device found at index %u: the list has %u"), index, devices->len);
  return NULL;
}

cl_uint
ccl_dev_container_get_num_devices (gpointer container, GError **err)
{
  GPtrArray *devices = ensure_devices (container, err);

  return devices != NULL ? devices->len : 0;
}
