/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Whether a launch fits the device's local memory. That is asked again only when the device or the
 * size of an argument changes. */

#include "core/ccl-info-private.h"
#include "device/ccl-traits-private.h"
#include "kernel/ccl-kernel-private.h"

/* What a driver with CCL_TRAIT_PADS_LOCAL_SIZE may add. */
#define LOCAL_PADDING 256

void
ccl_kernel_note_local_locked (CCLKernel *self, guint index, size_t size)
{
  if (self->local_sizes == NULL)
    self->local_sizes = g_array_new (FALSE, TRUE, sizeof (size_t));
  if (index >= self->local_sizes->len)
    g_array_set_size (self->local_sizes, index + 1);

  if (g_array_index (self->local_sizes, size_t, index) != size)
    {
      g_array_index (self->local_sizes, size_t, index) = size;
      self->local_fits = NULL;
      self->ready_for = NULL;
    }
}

static guint64
add_arguments_locked (CCLKernel *self)
{
  guint64 sum = 0;

  for (guint i = 0; self->local_sizes != NULL && i < self->local_sizes->len; i++)
    if (!g_uint64_checked_add (&sum, sum, g_array_index (self->local_sizes, size_t, i)))
      return G_MAXUINT64;
  return sum;
}

/* The bytes of the kernel's own arrays, as far as the driver tells. */
static guint64
ask_own_size (CCLKernel *self, CCLDevice *device, guint64 in_arguments)
{
  CCLTraitFlags traits = ccl_traits_get (device)->flags;
  cl_ulong reported = 0;

  clGetKernelWorkGroupInfo (ccl_handle (self), ccl_handle (device), CL_KERNEL_LOCAL_MEM_SIZE,
                            sizeof reported, &reported, NULL);
  if (traits & CCL_TRAIT_DOUBLES_LOCAL_SIZE)
    return reported / 2;

  guint64 own = reported - MIN (reported, in_arguments);

  return traits & CCL_TRAIT_PADS_LOCAL_SIZE ? own - own % LOCAL_PADDING : own;
}

gboolean
ccl_kernel_check_local_locked (CCLKernel *self, const CCLCommand *command, GError **err)
{
  const CCLDevice *known = g_atomic_pointer_get (&command->queue->device);
  if (G_LIKELY (known != NULL && ccl_handle (known) == self->local_fits))
    return TRUE;

  g_autoptr (CCLDevice) device = ccl_queue_ref_device (command->queue, NULL);
  if (device == NULL || ccl_handle (device) == self->local_fits)
    return TRUE;

  guint64 limit = ccl_info_probe_number (
      device, (CCLQuery){ CCL_INFO_DEVICE, CL_DEVICE_LOCAL_MEM_SIZE, 0 }, NULL);
  guint64 in_arguments = add_arguments_locked (self);
  guint64 own = ask_own_size (self, device, in_arguments);

  if (limit == 0 || (own <= limit && in_arguments <= limit - own))
    {
      self->local_fits = ccl_handle (device);
      return TRUE;
    }

  g_autofree char *message = g_strdup_printf (
      _ ("Cannot launch kernel '%s': it needs %llu bytes of local memory (%llu for its own arrays "
         "and %llu for its arguments), and the device has %llu"),
      ccl_kernel_get_name (self), (unsigned long long) MAX (own + in_arguments, in_arguments),
      (unsigned long long) own, (unsigned long long) in_arguments, (unsigned long long) limit);

  /* cf4ocl's calls give the status that a careful driver would. */
  if (command->queue_keeps_event)
    ccl_set_status_error (err, CL_OUT_OF_RESOURCES, "%s", message);
  else
    ccl_set_error (err, CCL_ERROR_ARGS, "%s", message);
  return FALSE;
}
