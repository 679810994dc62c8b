/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "devinfo.h"

static void
clear_item (gpointer item)
{
  g_array_unref (((PlatformItem *) item)->devices);
}

static gboolean
is_chosen (const Choice *choice, const DeviceItem *item)
{
  if (choice->device != NULL)
    return item->device == choice->device;
  return choice->index == ANY
         || (guint) choice->index == (choice->flat ? item->system_index : item->index);
}

GArray *
select_items (CCLPlatforms *platforms, const Choice *choice, GError **err)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (PlatformItem));
  guint system_index = 0;

  g_array_set_clear_func (items, clear_item);
  for (guint p = 0; p < ccl_platforms_count (platforms); p++)
    {
      g_autoptr (GError) failure = NULL;
      CCLPlatform *platform = ccl_platforms_get (platforms, p);
      guint n_devices = ccl_platform_get_num_devices (platform, &failure);
      g_autoptr (GArray) devices = g_array_new (FALSE, FALSE, sizeof (DeviceItem));

      for (guint d = 0; d < n_devices; d++)
        {
          DeviceItem device = { ccl_platform_get_device (platform, d, NULL), d, system_index++ };

          if (is_chosen (choice, &device))
            g_array_append_val (devices, device);
        }

      if ((choice->platform != ANY && (guint) choice->platform != p)
          || (choice->device != NULL && devices->len == 0))
        continue;

      PlatformItem item = { platform, p, n_devices == 0, g_steal_pointer (&devices) };
      g_array_append_val (items, item);
      if (*err == NULL && !g_error_matches (failure, CCL_OCL_ERROR, CL_DEVICE_NOT_FOUND))
        *err = g_steal_pointer (&failure);
    }
  return items;
}

CCLDevice *
first_device (GArray *items)
{
  for (guint p = 0; p < items->len; p++)
    {
      GArray *devices = g_array_index (items, PlatformItem, p).devices;

      if (devices->len > 0)
        return g_array_index (devices, DeviceItem, 0).device;
    }
  return NULL;
}
