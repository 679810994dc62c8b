/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Choosing devices with filters. */

#include <coracle/ccl-platforms.h>
#include <stdio.h>
#include <string.h>

#include "device/ccl-device-private.h"

typedef struct
{
  ccl_devsel_indep indep; /* one of the two */
  ccl_devsel_dep dep;
  void *data;
} Filter;

/* A platform without devices gives 0 and no error. */
static cl_uint
count_devices (CCLPlatform *platform, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GError) error = NULL;
  cl_uint count = ccl_platform_get_num_devices (platform, &error);

  if (error != NULL && !g_error_matches (error, CCL_OCL_ERROR, CL_DEVICE_NOT_FOUND))
    g_propagate_error (err, g_steal_pointer (&error));
  return count;
}

/* Whether @device answers the queries by which devices are listed and chosen. An empty answer
 * counts as one. */
static gboolean
responds (CCLDevice *device, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  static const cl_device_info params[] = { CL_DEVICE_TYPE, CL_DEVICE_NAME, CL_DEVICE_VENDOR };
  g_autoptr (GError) error = NULL;
  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, &error);

  for (gsize i = 0; i < G_N_ELEMENTS (params); i++)
    ccl_device_get_info (device, params[i], &error);
  ccl_platform_get_info (platform, CL_PLATFORM_NAME, &error);

  if (error == NULL || error->domain != CCL_OCL_ERROR)
    return TRUE;
  g_propagate_error (err, g_steal_pointer (&error));
  return FALSE;
}

static gboolean
any_responds (CCLDevSelDevices devices)
{
  for (guint i = 0; i < devices->len; i++)
    if (responds (devices->pdata[i], NULL))
      return TRUE;
  return FALSE;
}

gboolean
ccl_devsel_can_pass_over (CCLDevSelDevices devices, CCLDevice *device, const GError *error)
{
  return error->domain == CCL_OCL_ERROR && !responds (device, NULL) && any_responds (devices);
}

/**
 * ccl_devsel_devices_new:
 * @err: return location for an error
 *
 * Lists the devices of all platforms. A device's position here is its system index.
 *
 * A platform that fails to list its devices is passed over, so that one broken driver does not hide
 * the others. Its error is reported only if no platform has a device.
 *
 * Returns: (transfer container) (type GLib.PtrArray(CCLDevice)): the list, or %NULL on error
 */
CCLDevSelDevices
ccl_devsel_devices_new (GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (CCLPlatforms) platforms = ccl_platforms_new (err);
  if (platforms == NULL)
    return NULL;

  g_autoptr (GPtrArray) devices = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GError) failure = NULL;

  for (cl_uint i = 0; i < ccl_platforms_count (platforms); i++)
    {
      CCLPlatform *platform = ccl_platforms_get (platforms, i);
      cl_uint count = count_devices (platform, failure == NULL ? &failure : NULL);

      for (cl_uint j = 0; j < count; j++)
        g_ptr_array_add (devices, g_object_ref (ccl_platform_get_device (platform, j, NULL)));
    }

  if (devices->len > 0 || failure == NULL)
    return g_steal_pointer (&devices);
  g_propagate_error (err, g_steal_pointer (&failure));
  return NULL;
}

void
ccl_devsel_append_failures (GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (err == NULL || *err == NULL)
    return;

  g_autoptr (CCLPlatforms) platforms = ccl_platforms_new (NULL);

  for (cl_uint i = 0; i < ccl_platforms_count (platforms); i++)
    {
      CCLPlatform *platform = ccl_platforms_get (platforms, i);
      g_autoptr (GError) failure = NULL;
      cl_uint count = count_devices (platform, &failure);

      for (cl_uint j = 0; j < count && failure == NULL; j++)
        responds (ccl_platform_get_device (platform, j, NULL), &failure);
      if (failure != NULL)
        ccl_error_append (err, _ ("The driver of platform %u fails: %s"), i, failure->message);
    }
}

/**
 * ccl_devsel_devices_destroy: (skip)
 * @devices: (transfer full) (nullable): the list
 *
 * Frees a list of devices.
 *
 * In new code, prefer `g_autoptr (GPtrArray)` or g_ptr_array_unref().
 */
void
ccl_devsel_devices_destroy (CCLDevSelDevices devices)
{
  if (devices != NULL)
    g_ptr_array_unref (devices);
}

GStrv
ccl_devsel_describe (CCLDevSelDevices devices, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_auto (GStrv) lines = g_new0 (char *, devices->len + 1);

  for (guint i = 0; i < devices->len; i++)
    {
      CCLDevice *device = devices->pdata[i];
      g_autoptr (GError) error = NULL;
      g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, &error);
      const char *name = ccl_device_get_info_array (device, CL_DEVICE_NAME, char, &error);
      const char *platform_name = ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, &error);

      if (error == NULL)
        lines[i] = g_strdup_printf ("%u. %s [%s]", i, name, platform_name);
      else if (ccl_devsel_can_pass_over (devices, device, error))
        lines[i] = g_strdup_printf ("%u. (not responding) [N/A]", i);
      else
        {
          g_propagate_error (err, g_steal_pointer (&error));
          return NULL;
        }
    }
  return g_steal_pointer (&lines);
}

/**
 * ccl_devsel_get_device_strings:
 * @err: return location for an error
 *
 * Describes every device as `<system index>. <device> [<platform>]`. A device that answers no
 * queries keeps its index, and is shown as `(not responding) [N/A]`.
 *
 * Returns: (transfer full): the descriptions, or %NULL on error
 */
gchar **
ccl_devsel_get_device_strings (GError **err)
{
  g_autoptr (GPtrArray) devices = ccl_devsel_devices_new (err);

  return devices != NULL ? ccl_devsel_describe (devices, err) : NULL;
}

/**
 * ccl_devsel_print_device_strings:
 * @err: return location for an error
 *
 * Prints ccl_devsel_get_device_strings() on standard output, one to a line.
 */
void
ccl_devsel_print_device_strings (GError **err)
{
  g_auto (GStrv) lines = ccl_devsel_get_device_strings (err);

  for (guint i = 0; lines != NULL && lines[i] != NULL; i++)
    puts (lines[i]);
}

static void
add_filter (CCLDevSelFilters *filters, Filter filter)
{
  g_return_if_fail (filters != NULL);
  g_return_if_fail (filter.indep != NULL || filter.dep != NULL);

  if (*filters == NULL)
    *filters = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (*filters, g_memdup2 (&filter, sizeof filter));
}

/**
 * ccl_devsel_add_indep_filter: (skip)
 * @filters: the address of a filter set
 * @filter: the filter
 * @data: (nullable): data for @filter, which is not copied
 *
 * Appends a filter that is asked about each device in turn.
 *
 * In new code, prefer ccl_device_new_matching(), or choose from ccl_devsel_devices_new().
 */
void
ccl_devsel_add_indep_filter (CCLDevSelFilters *filters, ccl_devsel_indep filter, void *data)
{
  add_filter (filters, (Filter){ filter, NULL, data });
}

/**
 * ccl_devsel_add_dep_filter: (skip)
 * @filters: the address of a filter set
 * @filter: the filter
 * @data: (nullable): data for @filter, which is not copied
 *
 * Appends a filter that is given the whole list.
 *
 * In new code, prefer ccl_device_new_matching(), or choose from ccl_devsel_devices_new().
 */
void
ccl_devsel_add_dep_filter (CCLDevSelFilters *filters, ccl_devsel_dep filter, void *data)
{
  add_filter (filters, (Filter){ NULL, filter, data });
}

/* Takes @devices, and gives what is left of them; NULL on error. */
static CCLDevSelDevices
keep_if (CCLDevSelDevices devices, ccl_devsel_indep filter, void *data, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GPtrArray) list = devices;
  g_autofree gboolean *keep = g_new (gboolean, list->len);

  for (guint i = 0; i < list->len; i++)
    {
      g_autoptr (GError) error = NULL;

      keep[i] = filter (list->pdata[i], data, &error) && error == NULL;
      if (error != NULL && !ccl_devsel_can_pass_over (list, list->pdata[i], error))
        {
          g_propagate_error (err, g_steal_pointer (&error));
          return NULL;
        }
    }

  for (guint i = list->len; i-- > 0;)
    if (!keep[i])
      g_ptr_array_remove_index (list, i);
  return g_steal_pointer (&list);
}

/**
 * ccl_devsel_select: (skip)
 * @filters: the address of a filter set
 * @err: return location for an error
 *
 * Applies @filters in order to the list of all devices. It consumes the set, and leaves the
 * variable %NULL.
 *
 * An error from a filter ends the selection, with one exception: if an independent filter gets an
 * OpenCL error from a device that cannot even tell its name or type, that device is dropped, as long
 * as another one works.
 *
 * In new code, prefer ccl_device_new_matching(), or choose from ccl_devsel_devices_new().
 *
 * Returns: (transfer full): the devices left, which may be none, or %NULL on error
 */
CCLDevSelDevices
ccl_devsel_select (CCLDevSelFilters *filters, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GPtrArray) set = filters != NULL ? g_steal_pointer (filters) : NULL;

  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (filters != NULL, NULL);

  GError *error = NULL;
  g_autoptr (GPtrArray) devices = ccl_devsel_devices_new (&error);

  for (guint i = 0;
       set != NULL && i < set->len && error == NULL && devices != NULL && devices->len > 0; i++)
    {
      const Filter *filter = set->pdata[i];

      devices = filter->dep != NULL ? filter->dep (devices, filter->data, &error)
                                    : keep_if (devices, filter->indep, filter->data, &error);
    }

  if (error != NULL)
    {
      g_propagate_error (err, error);
      return NULL;
    }
  return devices != NULL ? g_steal_pointer (&devices)
                         : g_ptr_array_new_with_free_func (g_object_unref);
}

static gboolean
check_data (const void *data, const char *filter, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  if (data == NULL)
    ccl_set_error (err, CCL_ERROR_INVALID_DATA, _ ("Cannot filter devices: %s was given no data"),
                   filter);
  return data != NULL;
}

/**
 * ccl_devsel_indep_type: (skip)
 * @device: a device
 * @data: the address of a `cl_device_type`
 * @err: return location for an error
 *
 * A filter that keeps the devices of any of the given types.
 *
 * In new code, prefer ccl_context_new_from_type(), or choose from ccl_devsel_devices_new().
 *
 * Returns: whether to keep @device
 */
cl_bool
ccl_devsel_indep_type (CCLDevice *device, void *data, GError **err)
{
  return check_data (data, G_STRFUNC, err)
         && (ccl_device_get_info_scalar (device, CL_DEVICE_TYPE, cl_device_type, err)
             & *(cl_device_type *) data)
                != 0;
}

/**
 * ccl_devsel_indep_type_gpu: (skip)
 * @device: a device
 * @data: ignored
 * @err: return location for an error
 *
 * A filter that keeps GPUs.
 *
 * In new code, prefer ccl_device_new_matching() with `"gpu"`.
 *
 * Returns: whether to keep @device
 */
cl_bool
ccl_devsel_indep_type_gpu (CCLDevice *device, void *data, GError **err)
{
  CCL_UNUSED (data);
  return ccl_devsel_indep_type (device, &(cl_device_type){ CL_DEVICE_TYPE_GPU }, err);
}

/**
 * ccl_devsel_indep_type_cpu: (skip)
 * @device: a device
 * @data: ignored
 * @err: return location for an error
 *
 * A filter that keeps CPUs.
 *
 * In new code, prefer ccl_device_new_matching() with `"cpu"`.
 *
 * Returns: whether to keep @device
 */
cl_bool
ccl_devsel_indep_type_cpu (CCLDevice *device, void *data, GError **err)
{
  CCL_UNUSED (data);
  return ccl_devsel_indep_type (device, &(cl_device_type){ CL_DEVICE_TYPE_CPU }, err);
}

/**
 * ccl_devsel_indep_type_accel: (skip)
 * @device: a device
 * @data: ignored
 * @err: return location for an error
 *
 * A filter that keeps accelerators.
 *
 * In new code, prefer ccl_context_new_from_type(), or choose from ccl_devsel_devices_new().
 *
 * Returns: whether to keep @device
 */
cl_bool
ccl_devsel_indep_type_accel (CCLDevice *device, void *data, GError **err)
{
  CCL_UNUSED (data);
  return ccl_devsel_indep_type (device, &(cl_device_type){ CL_DEVICE_TYPE_ACCELERATOR }, err);
}

static gboolean
contains (const char *text, const char *part)
{
  g_autofree char *lower_text = g_ascii_strdown (text, -1);
  g_autofree char *lower_part = g_ascii_strdown (part, -1);

  return strstr (lower_text, lower_part) != NULL;
}

/**
 * ccl_devsel_indep_string: (skip)
 * @device: a device
 * @data: the text
 * @err: return location for an error
 *
 * A filter that keeps the devices whose name, vendor or platform name contains a text, ignoring
 * ASCII case.
 *
 * In new code, prefer ccl_device_new_matching() with the text.
 *
 * Returns: whether to keep @device
 */
cl_bool
ccl_devsel_indep_string (CCLDevice *device, void *data, GError **err)
{
  if (!check_data (data, G_STRFUNC, err))
    return CL_FALSE;

  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, err);

  return platform != NULL
         && (contains (ccl_device_get_info_array (device, CL_DEVICE_NAME, char, err), data)
             || contains (ccl_device_get_info_array (device, CL_DEVICE_VENDOR, char, err), data)
             || contains (ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, err), data))
         && !ccl_failed (err);
}

/**
 * ccl_devsel_indep_platform: (skip)
 * @device: a device
 * @data: the `cl_platform_id` itself
 * @err: return location for an error
 *
 * A filter that keeps the devices of one platform.
 *
 * In new code, prefer ccl_platform_get_device(), or ccl_context_new_from_type() for a context of
 * one platform's devices.
 *
 * Returns: whether to keep @device
 */
cl_bool
ccl_devsel_indep_platform (CCLDevice *device, void *data, GError **err)
{
  return check_data (data, G_STRFUNC, err)
         && ccl_device_get_info_scalar (device, CL_DEVICE_PLATFORM, cl_platform_id, err) == data;
}

static cl_bool
keep_responding (CCLDevice *device, void *data G_GNUC_UNUSED, GError **err)
{
  return responds (device, err);
}

/**
 * ccl_devsel_dep_platform: (skip)
 * @devices: (transfer full): a list of devices
 * @data: ignored
 * @err: return location for an error
 *
 * A filter that keeps the devices on the same platform as the first. Devices that answer no queries
 * are dropped beforehand, unless there are no others.
 *
 * In new code, prefer ccl_platform_get_device(), or ccl_context_new_from_type() for a context of
 * one platform's devices.
 *
 * Returns: (transfer full): the devices kept, or %NULL on error
 */
CCLDevSelDevices
ccl_devsel_dep_platform (CCLDevSelDevices devices, void *data, GError **err)
{
  g_autoptr (GPtrArray) list = devices;

  CCL_UNUSED (data);
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (devices != NULL, NULL);

  if (list->len == 0)
    return g_steal_pointer (&list);

  if (any_responds (list))
    list = keep_if (g_steal_pointer (&list), keep_responding, NULL, err);
  if (list == NULL)
    return NULL;

  cl_platform_id platform =
      ccl_device_get_info_scalar (list->pdata[0], CL_DEVICE_PLATFORM, cl_platform_id, err);
  return platform != NULL
             ? keep_if (g_steal_pointer (&list), ccl_devsel_indep_platform, platform, err)
             : NULL;
}

/**
 * ccl_devsel_dep_index: (skip)
 * @devices: (transfer full): a list of devices
 * @data: the address of a `cl_uint`
 * @err: return location for an error
 *
 * A filter that keeps the device at one position of the list.
 *
 * In new code, prefer ccl_device_new_matching() with the index.
 *
 * Returns: (transfer full): a list of one device, or %NULL on error
 */
CCLDevSelDevices
ccl_devsel_dep_index (CCLDevSelDevices devices, void *data, GError **err)
{
  g_autoptr (GPtrArray) list = devices;

  if (!check_data (data, G_STRFUNC, err))
    return NULL;
  g_return_val_if_fail (devices != NULL, NULL);

  cl_uint index = *(cl_uint *) data;
  if (index >= list->len)
    {
      ccl_set_error (err, CCL_ERROR_DEVICE_NOT_FOUND,
                     _ ("No device found at index %u: the list has %u"), index, list->len);
      ccl_devsel_append_failures (err);
      return NULL;
    }

  g_ptr_array_set_size (list, (int) index + 1);
  return g_ptr_array_remove_range (g_steal_pointer (&list), 0, index);
}
