/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "kernel/ccl-local-size-private.h"

#include <coracle/ccl-device-query.h>
#include <coracle/ccl-device.h>
#include <string.h>

/* Enough work-items to hide a GPU's memory latency, and few enough for any kernel's registers. */
#define GOOD_GROUP_SIZE 256

/* The work-items of a row that a GPU loads and stores together. */
#define GOOD_GROUP_WIDTH 32

/* A team cuts between work-groups, so a fair split needs several for each device. */
#define GROUPS_PER_PART 32

/* A remote device tells the size that a kernel requires only in its list of attributes. */
static void
find_required_size (CCLKernel *kernel, size_t required[3])
{
  const char *attributes = ccl_kernel_get_info_array (kernel, CL_KERNEL_ATTRIBUTES, char, NULL);
  const char *next = strstr (attributes, "reqd_work_group_size");

  for (guint i = 0; i < 3 && next != NULL && (next = strpbrk (next + 1, "(,")) != NULL; i++)
    required[i] = g_ascii_strtoull (next + 1, NULL, 10);
}

gboolean
ccl_group_limits_init (CCLGroupLimits *self, CCLKernel *kernel, CCLDevice *device, GError **err)
{
  const CCLWrapperInfo *items = ccl_device_get_info (device, CL_DEVICE_MAX_WORK_ITEM_SIZES, err);
  if (items == NULL)
    return FALSE;

  const CCLWrapperInfo *group =
      kernel != NULL
          ? ccl_kernel_get_workgroup_info (kernel, device, CL_KERNEL_WORK_GROUP_SIZE, err)
          : ccl_device_get_info (device, CL_DEVICE_MAX_WORK_GROUP_SIZE, err);
  if (group == NULL)
    return FALSE;

  *self = (CCLGroupLimits){ .dims = items->size / sizeof (size_t),
                            .group = MAX (*(size_t *) group->value, 1) };
  for (cl_uint i = 0; i < 3; i++)
    self->items[i] = i < self->dims ? MAX (((size_t *) items->value)[i], 1) : 1;

  if (kernel != NULL)
    {
      const CCLWrapperInfo *required =
          ccl_kernel_get_workgroup_info (kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, err);
      if (required == NULL)
        return FALSE;
      memcpy (self->required, required->value, MIN (required->size, sizeof self->required));
      if (self->required[0] == 0 && ccl_device_is_remote (device))
        find_required_size (kernel, self->required);

      /* OpenCL 1.0 has no such query. */
      self->multiple = ccl_kernel_get_workgroup_info_scalar (
          kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, NULL);
    }
  if (self->multiple == 0)
    self->multiple = self->group;
  return TRUE;
}

void
ccl_group_limits_intersect (CCLGroupLimits *self, const CCLGroupLimits *other)
{
  self->dims = MIN (self->dims, other->dims);
  self->group = MIN (self->group, other->group);
  for (guint i = 0; i < 3; i++)
    self->items[i] = MIN (self->items[i], other->items[i]);
}

size_t
ccl_count_items (cl_uint dims, const size_t *sizes)
{
  gsize product = 1;

  for (cl_uint i = 0; i < dims; i++)
    if (!g_size_checked_mul (&product, product, sizes[i]))
      return SIZE_MAX;
  return product;
}

/* Doubles local[dim] up to @most, while the range has work-items for it. @room is the factor by
 * which the group may still grow; the result is what is left of it. */
static size_t
grow (const CCLGroupLimits *limits, const CCLRange *range, guint dim, size_t most, size_t room,
      size_t *local)
{
  while (room >= 2 && local[dim] < range->global[dim]
         && local[dim] * 2 <= MIN (most, limits->items[dim]))
    {
      local[dim] *= 2;
      room /= 2;
    }
  return room;
}

/* A row gets half the work-items that the device runs at once, and the group as many rows as fit.
 * Wider rows gain a few percent in a kernel that walks along rows, but halve the speed of one that
 * also walks down columns. */
void
ccl_choose_local_for_launch (const CCLGroupLimits *limits, const CCLRange *range, size_t local[3])
{
  size_t room = MIN (limits->group, GOOD_GROUP_SIZE);

  local[0] = local[1] = local[2] = 1;
  room = grow (limits, range, 0, MAX (limits->multiple / 2, 16), room, local);
  for (guint i = 1; i < range->dims; i++)
    room = grow (limits, range, i, i + 1 < range->dims ? 4 : SIZE_MAX, room, local);
  for (guint i = 0; i < range->dims; i++)
    room = grow (limits, range, i, SIZE_MAX, room, local);
}

static size_t
power_of_two_within (size_t most)
{
  size_t power = 1;

  while (power <= most / 2)
    power *= 2;
  return power;
}

static size_t
divisor_within (size_t number, size_t most)
{
  while (number % most != 0)
    most--;
  return most;
}

/* A group spans few rows, so that each part has many groups. The choice is not left to the driver, which
 * would go by the size of each part: PoCL would then compile the kernel again whenever the devices'
 * shares changed. */
void
ccl_choose_local_for_team (const CCLGroupLimits *limits, const CCLRange *range, guint n_parts,
                           size_t local[3])
{
  guint last = range->dims - 1;
  size_t room = MIN (limits->group, GOOD_GROUP_SIZE);
  size_t height = MAX (range->global[last] / n_parts / GROUPS_PER_PART, 1);

  for (guint i = 0; i < last; i++)
    {
      size_t width = MAX (range->global[i], 1);
      size_t most = MIN (MAX (room / height, MIN (room, GOOD_GROUP_WIDTH)), limits->items[i]);

      local[i] =
          range->padded ? power_of_two_within (MIN (most, width)) : divisor_within (width, most);
      room /= local[i];
    }
  local[last] = power_of_two_within (MIN (MIN (room, height), limits->items[last]));
}

/* Each dimension starts at the preferred multiple and is halved until the group fits, so a power of
 * two stays one. cf4ocl's programs rely on that, for example in reductions. */
void
ccl_choose_local_like_cf4ocl (const CCLGroupLimits *limits, cl_uint dims, const size_t *global,
                              gboolean may_pad, size_t *local)
{
  for (cl_uint i = 0; i < dims; i++)
    {
      size_t most = MIN (limits->multiple, i < 3 ? limits->items[i] : 1);

      local[i] = local[i] != 0 ? MIN (local[i], most) : most;
      while (local[i] > MAX (global[i], 1))
        local[i] /= 2;
    }

  while (ccl_count_items (dims, local) > limits->group)
    {
      cl_uint largest = 0;

      for (cl_uint i = 1; i < dims; i++)
        if (local[i] >= local[largest])
          largest = i;
      local[largest] /= 2;
    }

  for (cl_uint i = 0; i < dims && !may_pad; i++)
    local[i] = divisor_within (global[i], local[i]);
}
