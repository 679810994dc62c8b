/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Choosing a device without asking: the best one, or the one that a text names. */

#include "device/ccl-device-private.h"
#include "device/ccl-traits-private.h"

/* Scores a device; higher is better. The kind of device decides first, and its speed only breaks
 * ties. */
static guint64
rate (CCLDevice *device)
{
  cl_device_type type = ccl_device_get_info_scalar (device, CL_DEVICE_TYPE, cl_device_type, NULL);
  guint64 kind;

  if (ccl_traits_get (device)->flags & CCL_TRAIT_SIMULATOR)
    kind = 1;
  else if (!ccl_device_get_info_scalar (device, CL_DEVICE_COMPILER_AVAILABLE, cl_bool, NULL))
    kind = 0;
  else if (type & CL_DEVICE_TYPE_GPU)
    kind =
        ccl_device_get_info_scalar (device, CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, NULL) ? 4 : 5;
  else
    kind = (type & CL_DEVICE_TYPE_ACCELERATOR) ? 3 : 2;

  guint64 units = ccl_device_get_info_scalar (device, CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, NULL);
  guint64 clock = ccl_device_get_info_scalar (device, CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, NULL);

  return (kind << 56) + MIN (units * MAX (clock, 1), G_MAXUINT32);
}

static gboolean
matches (CCLDevice *device, guint index, const char *spec, GError **err)
{
  guint64 number;

  if (g_ascii_string_to_unsigned (spec, 10, 0, G_MAXUINT64, &number, NULL))
    return number == index;
  if (!ccl_device_get_info_scalar (device, CL_DEVICE_AVAILABLE, cl_bool, err))
    return FALSE;
  if (g_ascii_strcasecmp (spec, "cpu") == 0)
    return (gboolean) ccl_devsel_indep_type_cpu (device, NULL, err);
  if (g_ascii_strcasecmp (spec, "gpu") == 0)
    return (gboolean) ccl_devsel_indep_type_gpu (device, NULL, err);
  return *spec == '\0' || ccl_devsel_indep_string (device, (void *) spec, err);
}

static void
explain (GPtrArray *devices, const char *spec, gboolean from_environment, GError **err)
{
  if (*spec == '\0')
    ccl_set_error (err, CCL_ERROR_DEVICE_NOT_FOUND,
                   _ ("No device found: no platform has one that is available"));
  else
    ccl_set_error (err, CCL_ERROR_DEVICE_NOT_FOUND,
                   from_environment ? _ ("No device found for CCL_DEVICE='%s'")
                                    : _ ("No device found for '%s'"),
                   spec);

  g_auto (GStrv) lines = ccl_devsel_describe (devices, NULL);

  if (lines != NULL && lines[0] != NULL)
    ccl_error_append (err, "%s", _ ("The devices are:"));
  for (guint i = 0; lines != NULL && lines[i] != NULL; i++)
    ccl_error_append (err, "  %s", lines[i]);
  ccl_devsel_append_failures (err);
}

/**
 * ccl_device_new_matching:
 * @spec: (nullable): a system index, `cpu`, `gpu`, or text in the device's name, vendor or
 *   platform; empty for any; %NULL for the value of `CCL_DEVICE`
 * @err: return location for an error
 *
 * Gives the best available device that @spec allows. Discrete GPUs come first, then integrated
 * ones, accelerators, CPUs and simulators; within a kind, compute units times clock rate decide.
 *
 * A driver that fails is passed over. If no device matches, the call fails with
 * %CCL_ERROR_DEVICE_NOT_FOUND, and the message lists the devices and the drivers that failed.
 *
 * Returns: (transfer full): the device, or %NULL on error
 */
CCLDevice *
ccl_device_new_matching (const char *spec, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GPtrArray) devices = ccl_devsel_devices_new (err);
  if (devices == NULL)
    return NULL;

  const char *given = spec != NULL ? spec : g_getenv ("CCL_DEVICE");
  g_autofree char *wanted = g_strstrip (g_strdup (given != NULL ? given : ""));
  g_autoptr (GError) fault = NULL;
  CCLDevice *best = NULL;

  /* A driver's failure is reported only if no other driver has a matching device. */
  for (guint i = 0; i < devices->len; i++)
    {
      g_autoptr (GError) error = NULL;

      if (matches (devices->pdata[i], i, wanted, &error)
          && (best == NULL || rate (devices->pdata[i]) > rate (best)))
        best = devices->pdata[i];
      if (fault == NULL && ccl_error_is_fault (error)
          && !ccl_devsel_can_pass_over (devices, devices->pdata[i], error))
        fault = g_steal_pointer (&error);
    }

  if (best == NULL && fault != NULL)
    g_propagate_error (err, g_steal_pointer (&fault));
  else if (best == NULL)
    explain (devices, wanted, spec == NULL, err);
  return best != NULL ? g_object_ref (best) : NULL;
}
