/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The checked launch. Once a kernel has run on a device, this path allocates nothing. */

#include <coracle/ccl-device.h>
#include <string.h>

#include "kernel/ccl-value-private.h"

/* Enough work-items to hide a GPU's memory latency, and few enough for any kernel's registers. */
#define GOOD_GROUP_SIZE 256

static G_GNUC_NO_INLINE gboolean
make_plan_locked (CCLKernel *self, CCLQueue *queue, GError **err)
{
  CCLGroupLimits limits;

  if (ccl_kernel_get_signature (self, err) == NULL || ccl_wrapper_get_context (self, err) == NULL)
    return FALSE;

  if (self->parent.context != queue->parent.context)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot launch kernel '%s': the queue belongs to another context"),
                     ccl_kernel_get_name (self));
      return FALSE;
    }

  const CCLWrapperInfo *local_memory =
      ccl_device_get_info (queue->device, CL_DEVICE_LOCAL_MEM_SIZE, err);
  if (local_memory == NULL || !ccl_group_limits_init (&limits, self, queue->device, err))
    return FALSE;

  self->plan = (CCLLaunchPlan){ .device = ccl_handle (queue->device),
                                .name = g_intern_string (ccl_kernel_get_name (self)),
                                .local_memory = *(cl_ulong *) local_memory->value,
                                .group = limits.group,
                                .multiple = limits.multiple };
  for (guint i = 0; i < 3; i++)
    {
      self->plan.items[i] = i < limits.dims ? MAX (limits.items[i], 1) : 1;
      self->plan.required[i] = limits.required[i];
    }
  return TRUE;
}

/* Doubles local[dim] up to @most, while the group has room and the range has items for it. */
static size_t
grow (const CCLLaunchPlan *plan, const CCLRange *range, guint dim, size_t most, size_t room,
      size_t *local)
{
  while (room >= 2 && local[dim] < range->global[dim]
         && local[dim] * 2 <= MIN (most, plan->items[dim]))
    {
      local[dim] *= 2;
      room /= 2;
    }
  return room;
}

/* Rows as wide as the device reads at once, then as many of them as fit. */
static void
choose_local (const CCLLaunchPlan *plan, const CCLRange *range, size_t *local)
{
  size_t room = MIN (plan->group, GOOD_GROUP_SIZE);

  local[0] = local[1] = local[2] = 1;
  room = grow (plan, range, 0, MAX (plan->multiple, 32), room, local);
  for (guint i = 1; i < range->dims; i++)
    room = grow (plan, range, i, i + 1 < range->dims ? 4 : SIZE_MAX, room, local);
  for (guint i = 0; i < range->dims; i++)
    room = grow (plan, range, i, SIZE_MAX, room, local);
}

/* Fills in what @range leaves open. @room holds the global and local sizes, where they differ. */
static inline CCLWorkSizes
resolve (const CCLLaunchPlan *plan, const CCLRange *range, size_t room[2][3])
{
  CCLWorkSizes sizes = { range->dims,
                         (range->offset[0] | range->offset[1] | range->offset[2]) != 0
                             ? range->offset
                             : NULL,
                         range->global,
                         range->local[0] != 0     ? range->local
                         : plan->required[0] != 0 ? plan->required
                                                  : NULL };

  if (!range->padded)
    return sizes;

  if (sizes.local == NULL)
    {
      choose_local (plan, range, room[1]);
      sizes.local = room[1];
    }
  for (guint i = 0; i < range->dims; i++)
    {
      size_t step = MAX (sizes.local[i], 1);

      room[0][i] = (range->global[i] + step - 1) / step * step;
    }
  sizes.global = room[0];
  return sizes;
}

/* Whether every size is at least 1, and is not a negative number that was converted. */
static inline gboolean
is_ordinary (const CCLRange *range)
{
  for (guint i = 0; i < range->dims; i++)
    if ((gssize) range->global[i] <= 0)
      return FALSE;
  return TRUE;
}

/* An empty range runs nothing, as from OpenCL 2.1 on, but still takes its place in the queue. */
static G_GNUC_NO_INLINE cl_int
enqueue_nothing (CCLQueue *queue, const CCLRange *range, CCLCommand *command, cl_event *event)
{
  for (guint i = 0; i < range->dims; i++)
    if ((gssize) range->global[i] < 0)
      return CL_INVALID_GLOBAL_WORK_SIZE;

  if (ccl_device_get_opencl_version (queue->device, NULL) >= 120)
    return event != NULL || command->n_wait > 0 ? clEnqueueMarkerWithWaitList (
               ccl_handle (queue), command->n_wait, command->wait_events, event)
                                                : CL_SUCCESS;

  cl_int status = command->n_wait > 0 ? clEnqueueWaitForEvents (ccl_handle (queue), command->n_wait,
                                                                command->wait_events)
                                      : CL_SUCCESS;
  return status == CL_SUCCESS && event != NULL ? clEnqueueMarker (ccl_handle (queue), event)
                                               : status;
}

static inline gboolean
launch_locked (CCLKernel *self, CCLQueue *queue, const CCLRange *range, const CCLValue *args,
               guint n_args, CCLCommand *command, cl_event *event, GError **err)
{
  if (G_UNLIKELY (self->plan.device != ccl_handle (queue->device)
                  || self->parent.context != queue->parent.context)
      && !make_plan_locked (self, queue, err))
    return FALSE;
  if (!ccl_kernel_send_values_locked (self, queue, args, n_args, err))
    return FALSE;
  ccl_kernel_note_launch_locked (self, queue);

  size_t room[2][3];
  CCLWorkSizes sizes = resolve (&self->plan, range, room);
  cl_int status = G_LIKELY (is_ordinary (range))
                      ? clEnqueueNDRangeKernel (ccl_handle (queue), ccl_handle (self), sizes.dims,
                                                sizes.offset, sizes.global, sizes.local,
                                                command->n_wait, command->wait_events, event)
                      : enqueue_nothing (queue, range, command, event);

  if (G_UNLIKELY (status != CL_SUCCESS))
    ccl_kernel_explain_launch (
        self, queue, &(CCLWorkSizes){ sizes.dims, sizes.offset, sizes.global, sizes.local }, status,
        err);
  return status == CL_SUCCESS;
}

/**
 * ccl_launch_v: (skip)
 * @kernel: a kernel
 * @queue: a queue
 * @range: the work-items to run
 * @args: (array length=n_args): one argument for each parameter
 * @n_args: their number
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @event_out: (out) (optional) (transfer full): the launch's event; %NULL on error
 * @err: return location for an error
 *
 * Checks @args against the kernel's parameters and launches it: the function under ccl_launch().
 * Threads may launch one kernel at once.
 *
 * A floating parameter takes any number, rounded, unless it overflows. An integer parameter takes
 * only a value that it holds exactly. Where the type is not known (a typedef, a struct, or a
 * program built without `-cl-kernel-arg-info`), a value must come from CCL_VALUE(). A mismatch
 * fails with %CCL_ERROR_ARGS before anything is enqueued.
 *
 * An open local size is the one that the kernel requires, if any. An empty range runs nothing.
 * There is no event unless @event_out asks for one or @queue profiles; the profiler knows it by
 * the kernel's name.
 *
 * Returns: whether the kernel was enqueued
 */
gboolean
ccl_launch_v (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range, const CCLValue *args,
              guint n_args, CCLEventWaitList *wait, CCLEvent **event_out, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_begin (wait);

  if (event_out != NULL)
    *event_out = NULL;
  if (!ccl_command_check (queue, err))
    return FALSE;
  g_return_val_if_fail (ccl_is_kind (kernel, CCL_KERNEL), FALSE);
  g_return_val_if_fail (range != NULL && range->dims >= 1 && range->dims <= 3, FALSE);

  if (!ccl_queue_prepare (queue, err))
    return FALSE;

  cl_event *event = ccl_command_event_if_needed (&command, queue, event_out);

  g_mutex_lock (&kernel->parent.lock);
  gboolean launched = launch_locked (kernel, queue, range, args, n_args, &command, event, err);
  const char *name = kernel->plan.name;
  g_mutex_unlock (&kernel->parent.lock);

  if (event != NULL && launched)
    ccl_command_deliver (&command, queue, name, event_out);
  return launched;
}
