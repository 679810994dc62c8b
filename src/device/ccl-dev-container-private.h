/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-device.h>

#include "core/ccl-info-private.h"

struct ccl_dev_container
{
  CCLWrapper parent;

  GPtrArray *devices; /* atomic; NULL until first asked for */
};

typedef struct
{
  CCLWrapperClass parent;

  /* Gives the devices' handles, in a record that the container's wrapper keeps. */
  const CCLWrapperInfo *(*list_devices) (CCLWrapper *self, GError **err);
} CCLDevContainerClass;

/* Lists the handles of the devices. It makes no wrappers, so no reference count changes. */
const cl_device_id *ccl_dev_container_list (gpointer container, cl_uint *n_out, GError **err);

/* The first of these calls makes @container keep a reference to each of its devices. If @err is
 * already set they fail at once, and @container may then be NULL. */
CCLDevice *const *ccl_dev_container_get_all_devices (gpointer container, GError **err);
CCLDevice *ccl_dev_container_get_device (gpointer container, cl_uint index, GError **err);
cl_uint ccl_dev_container_get_num_devices (gpointer container, GError **err);
