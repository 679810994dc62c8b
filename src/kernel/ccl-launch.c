/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The checked launch. Once a kernel has run on a device, this path allocates nothing. */

#include "kernel/ccl-launch-private.h"

#include <coracle/ccl-device.h>
#include <string.h>

#include "kernel/ccl-value-private.h"
#include "queue/ccl-marker-private.h"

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
                                .limits = limits };
  self->last.range.dims = 0;
  return TRUE;
}

/* The local size to launch with, which may be in @room; NULL leaves it to the driver. */
static const size_t *
find_local (const CCLLaunchPlan *plan, const CCLRange *range, const GArray *tuned, size_t room[3])
{
  if (range->local[0] != 0)
    return range->local;
  if (plan->limits.required[0] != 0)
    return plan->limits.required;
  if (ccl_tuned_sizes_find (tuned, range, &plan->limits, room))
    return room[0] != 0 ? room : NULL;
  if (!range->padded)
    return NULL;

  ccl_choose_local_for_launch (&plan->limits, range, room);
  return room;
}

static GArray *
get_tuned_locked (CCLKernel *self, cl_device_id device)
{
  return self->tuned != NULL ? g_hash_table_lookup (self->tuned, device) : NULL;
}

void
ccl_kernel_add_tuned_size_locked (CCLKernel *self, cl_device_id device, const CCLTunedSize *size)
{
  if (self->tuned == NULL)
    self->tuned = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  if (get_tuned_locked (self, device) == NULL)
    g_hash_table_insert (self->tuned, device, ccl_tuned_sizes_new ());

  ccl_tuned_sizes_add (get_tuned_locked (self, device), size);
  self->last.range.dims = 0;
}

gboolean
ccl_kernel_find_tuned_size (CCLKernel *self, const CCLLaunchPlan *plan, const CCLRange *range,
                            size_t local[3])
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->parent.lock);

  return ccl_tuned_sizes_find (get_tuned_locked (self, plan->device), range, &plan->limits, local);
}

/* Fills in what out->range leaves open. @tuned may be NULL. */
static G_GNUC_NO_INLINE void
resolve (const CCLLaunchPlan *plan, const GArray *tuned, CCLResolvedRange *out)
{
  const CCLRange *range = &out->range;
  gboolean has_offset = (range->offset[0] | range->offset[1] | range->offset[2]) != 0;

  out->sizes = (CCLWorkSizes){ range->dims, has_offset ? range->offset : NULL,
                               range->padded ? out->global : range->global,
                               find_local (plan, range, tuned, out->local) };
  out->is_ordinary = ccl_range_is_valid (range);
  for (guint i = 0; i < range->dims; i++)
    {
      out->is_ordinary &=
          (gssize) range->global[i] > 0 && (range->local[0] == 0 || range->local[i] > 0);
      if (range->padded)
        {
          size_t step = MAX (out->sizes.local[i], 1);

          out->global[i] = (range->global[i] + step - 1) / step * step;
        }
    }
}

/* What is wrong with a range that is not ordinary, if it is not just empty. */
static cl_int
check_unusual_range (const CCLRange *range)
{
  for (guint i = 0; i < range->dims; i++)
    if ((gssize) range->global[i] < 0)
      return CL_INVALID_GLOBAL_WORK_SIZE;

  /* Oclgrind would divide by it. */
  for (guint i = 1; i < range->dims; i++)
    if (range->local[0] != 0 && range->local[i] == 0)
      return CL_INVALID_WORK_GROUP_SIZE;
  return CL_SUCCESS;
}

/* An empty range runs nothing, as from OpenCL 2.1 on, but still takes its place in the queue. */
static G_GNUC_NO_INLINE gboolean
submit_nothing_and_unlock (CCLKernel *self, CCLCommand *command, const CCLResolvedRange *resolved,
                           GError **err)
{
  CCLQueue *queue = command->queue;
  cl_int status = check_unusual_range (&resolved->range);

  if (status == CL_SUCCESS && !ccl_kernel_check_range (self, &resolved->range, err))
    {
      ccl_kernel_unlock (self);
      return FALSE;
    }

  if (status == CL_SUCCESS && (command->has_event || command->n_wait > 0))
    status =
        ccl_marker_enqueue (ccl_handle (queue), ccl_device_get_opencl_version (queue->device, NULL),
                            FALSE, CCL_COMMAND_EVENTS (command));
  if (status != CL_SUCCESS)
    ccl_kernel_explain_launch (self, queue, &resolved->sizes, status, err);
  ccl_kernel_unlock (self);

  if (status == CL_SUCCESS)
    ccl_command_submitted (command);
  return status == CL_SUCCESS;
}

static inline gboolean
send_args_locked (CCLKernel *self, CCLQueue *queue, const CCLValue *args, guint n_args,
                  GError **err)
{
  if (G_UNLIKELY (self->plan.device != ccl_handle (queue->device)
                  || self->parent.context != queue->parent.context)
      && !make_plan_locked (self, queue, err))
    return FALSE;
  return ccl_kernel_send_values_locked (self, queue, args, n_args, err);
}

/* Fills in what @range leaves open. The result is valid while the lock is held. */
static inline const CCLResolvedRange *
resolve_locked (CCLKernel *self, const CCLRange *range, CCLResolvedRange *untuned)
{
  if (untuned != NULL)
    {
      untuned->range = *range;
      resolve (&self->plan, NULL, untuned);
      return untuned;
    }

  /* Most launches have the range of the one before. */
  if (G_UNLIKELY (memcmp (&self->last.range, range, sizeof *range) != 0))
    {
      self->last.range = *range;
      resolve (&self->plan, get_tuned_locked (self, self->plan.device), &self->last);
    }
  return &self->last;
}

/* Submits a command that has begun. If @untuned is not NULL, tuned sizes are ignored, and the
 * completed range is stored there. */
G_ALWAYS_INLINE static inline gboolean
launch (CCLKernel *self, CCLCommand *command, const CCLRange *range, CCLResolvedRange *untuned,
        const CCLValue *args, guint n_args, GError **err)
{
  g_mutex_lock (&self->parent.lock);
  if (G_UNLIKELY (!send_args_locked (self, command->queue, args, n_args, err)))
    {
      ccl_kernel_unlock (self);
      return FALSE;
    }

  const CCLResolvedRange *resolved = resolve_locked (self, range, untuned);

  command->name = self->plan.name;
  return G_LIKELY (resolved->is_ordinary)
             ? ccl_kernel_submit_and_unlock (self, command, &resolved->sizes, err)
             : submit_nothing_and_unlock (self, command, resolved, err);
}

gboolean
ccl_launch_rehearse (CCLKernel *kernel, CCLQueue *queue, const CCLValue *args, guint n_args,
                     CCLLaunchPlan *plan, GError **err)
{
  if (!ccl_queue_prepare (queue, err))
    return FALSE;

  g_mutex_lock (&kernel->parent.lock);
  gboolean sent = send_args_locked (kernel, queue, args, n_args, err);
  *plan = kernel->plan;
  ccl_kernel_unlock (kernel);
  return sent;
}

gboolean
ccl_launch_untuned (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range, const CCLValue *args,
                    guint n_args, CCLEvent **event_out, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new (queue, NULL, event_out);
  CCLResolvedRange resolved;

  return ccl_command_begin (&command, err)
         && launch (kernel, &command, range, &resolved, args, n_args, err);
}

G_ALWAYS_INLINE static inline gboolean
check_and_launch (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range, const CCLValue *args,
                  guint n_args, CCLEventWaitList *wait, CCLEvent **event_out, const char *location,
                  GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new (queue, wait, event_out);

  if (!ccl_command_begin (&command, err))
    return FALSE;
  g_return_val_if_fail (ccl_is_kind (kernel, CCL_KERNEL), FALSE);
  g_return_val_if_fail (range != NULL && range->dims >= 1 && range->dims <= 3, FALSE);

  command.location = location;
  return launch (kernel, &command, range, NULL, args, n_args, err);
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
 * only a value that it holds exactly. A typedef or an enum takes what the type that it names does.
 * A struct must come from CCL_VALUE(), and so must any value whose type is not known, as in a
 * program built without `-cl-kernel-arg-info`. A mismatch fails with %CCL_ERROR_ARGS before
 * anything is enqueued.
 *
 * An open local size is the one that the kernel requires, if any, or else one that ccl_tune() has
 * found for this #CCLKernel. An empty range runs nothing.
 *
 * There is no event unless @event_out asks for one or @queue profiles; the profiler knows it by
 * the kernel's name.
 *
 * Prefer ccl_launch(), unless the number of arguments is known only at run time. Bindings use
 * ccl_kernel_launch().
 *
 * Returns: whether the kernel was enqueued
 */
gboolean
ccl_launch_v (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range, const CCLValue *args,
              guint n_args, CCLEventWaitList *wait, CCLEvent **event_out, GError **err)
{
  return check_and_launch (kernel, queue, range, args, n_args, wait, event_out, NULL, err);
}

/**
 * ccl_launch_at: (skip)
 * @kernel: a kernel
 * @queue: a queue
 * @range: the work-items to run
 * @args: (array length=n_args): one argument for each parameter
 * @n_args: their number
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @event_out: (out) (optional) (transfer full): the launch's event; %NULL on error
 * @location: (nullable): the caller's place, as `file:line`
 * @err: return location for an error
 *
 * Like ccl_launch_v(), with the place that `CCL_TRACE` is to show for the launch.
 *
 * Prefer ccl_launch(), which fills in the place.
 *
 * Returns: whether the kernel was enqueued
 *
 * Since: 3.1
 */
gboolean
ccl_launch_at (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range, const CCLValue *args,
               guint n_args, CCLEventWaitList *wait, CCLEvent **event_out, const char *location,
               GError **err)
{
  return check_and_launch (kernel, queue, range, args, n_args, wait, event_out, location, err);
}
