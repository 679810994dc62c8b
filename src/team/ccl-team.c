/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-context.h>
#include <coracle/ccl-device-query.h>
#include <coracle/ccl-device.h>
#include <coracle/ccl-platform.h>

#include "device/ccl-context-private.h"
#include "device/ccl-traits-private.h"
#include "team/ccl-team-private.h"

/**
 * CCLTeam:
 *
 * All the devices of a context, working on one launch.
 *
 * Start with ccl_team_new_default(), and load the program in the context from
 * ccl_team_get_context().
 *
 * ccl_team_launch() cuts a range along its last dimension, sends each device the rows that it
 * needs, and brings the results back. A faster device gets more rows the next time. The devices may
 * be on other machines, through PoCL-Remote.
 */

#define REMOTE_TIMEOUT (5 * 60 * 1000)

typedef GObjectClass CCLTeamClass;

G_DEFINE_FINAL_TYPE (CCLTeam, ccl_team, G_TYPE_OBJECT)

static void
record_free (gpointer data)
{
  CCLTeamKernel *record = data;

  g_weak_ref_clear (&record->kernel);
  g_ptr_array_unref (record->copies);
  g_free (record->shares);
  g_free (record);
}

static void
ccl_team_finalize (GObject *object)
{
  CCLTeam *self = (CCLTeam *) object;

  g_ptr_array_unref (self->kernels);
  for (guint i = 0; i < self->n_members; i++)
    {
      g_ptr_array_unref (self->members[i].buffers);
      ccl_wrapper_drop (self->members[i].queue);
    }
  g_free (self->members);
  ccl_wrapper_drop (self->context);
  g_async_queue_unref (self->idle);
  g_clear_error (&self->loss);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (ccl_team_parent_class)->finalize (object);
}

static void
ccl_team_class_init (CCLTeamClass *klass)
{
  klass->finalize = ccl_team_finalize;
  ccl_fork_protect_class (klass);
}

static void
ccl_team_init (CCLTeam *self)
{
  g_mutex_init (&self->lock);
  self->idle = g_async_queue_new ();
  g_async_queue_push (self->idle, self);
  self->kernels = g_ptr_array_new_with_free_func (record_free);
}

/* How many of @devices may run one kernel together. */
static guint
count_at_once (CCLDevice *const *devices, guint n_devices)
{
  guint n_solitary = 0;

  for (guint i = 0; i < n_devices; i++)
    n_solitary += (ccl_traits_get (devices[i])->flags & CCL_TRAIT_ONE_AT_ONCE) != 0;
  if (n_solitary > 1)
    return 1;
  return ccl_traits_get (devices[0])->flags & CCL_TRAIT_TWO_AT_ONCE ? 2 : n_devices;
}

static CCLTeam *
new_team (CCLContext *ctx, CCLDevice *const *devices, guint n_devices,
          cl_command_queue_properties props, GError **err)
{
  if (props & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    {
      ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot make a team: its queues must be in order"));
      return NULL;
    }

  g_autoptr (CCLTeam) self = g_object_new (CCL_TYPE_TEAM, NULL);

  self->context = g_object_ref (ctx);
  self->members = g_new (CCLTeamMember, n_devices);
  for (guint i = 0; i < n_devices; i++)
    {
      /* Only an event's times tell whether a server has run a kernel. */
      gboolean remote = ccl_device_is_remote (devices[i]);
      CCLQueue *queue =
          ccl_queue_new (ctx, devices[i], props | (remote ? CL_QUEUE_PROFILING_ENABLE : 0), err);

      self->members[self->n_members++] =
          (CCLTeamMember){ queue, g_ptr_array_new_with_free_func (ccl_wrapper_drop), remote };
      if (queue == NULL || !ccl_queue_prepare (queue, err))
        return NULL;
      if (!(props & CL_QUEUE_PROFILING_ENABLE))
        queue->flags &= ~CCL_QUEUE_PROFILES;

      self->has_remote |= remote;
      if (!remote && self->members[self->home].remote)
        self->home = i;
    }

  self->n_at_once = count_at_once (devices, n_devices);
  self->timeout = self->has_remote ? REMOTE_TIMEOUT : 0;
  return g_steal_pointer (&self);
}

/**
 * ccl_team_new:
 * @ctx: a context
 * @props: the properties of the queues, such as `CL_QUEUE_PROFILING_ENABLE`, or 0
 * @err: return location for an error
 *
 * Makes a team of all the devices of @ctx, in their order there, with a queue for each.
 *
 * Returns: (transfer full): the team, or %NULL on error
 */
CCLTeam *
ccl_team_new (CCLContext *ctx, cl_command_queue_properties props, GError **err)
{
  g_autoptr (GPtrArray) devices = ccl_context_dup_members (ctx, err);

  return devices != NULL ? new_team (ctx, (CCLDevice **) devices->pdata, devices->len, props, err)
                         : NULL;
}

/**
 * ccl_team_new_from_devices:
 * @devices: (array length=n_devices): devices or sub-devices of one platform
 * @n_devices: their number
 * @props: the properties of the queues, such as `CL_QUEUE_PROFILING_ENABLE`, or 0
 * @err: return location for an error
 *
 * Makes a team of @devices, in a context of their own.
 *
 * Returns: (transfer full): the team, or %NULL on error
 */
CCLTeam *
ccl_team_new_from_devices (CCLDevice *const *devices, guint n_devices,
                           cl_command_queue_properties props, GError **err)
{
  g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (n_devices, devices, err);

  return ctx != NULL ? new_team (ctx, devices, n_devices, props, err) : NULL;
}

/**
 * ccl_team_new_default:
 * @err: return location for an error
 *
 * Makes a team of all the devices on the platform of the default device, which `CCL_DEVICE` can
 * choose, in a context of their own.
 *
 * Returns: (transfer full): the team, or %NULL on error
 */
CCLTeam *
ccl_team_new_default (GError **err)
{
  g_autoptr (CCLDevice) device = ccl_device_new_matching (NULL, err);
  g_autoptr (CCLPlatform) platform =
      device != NULL ? ccl_platform_new_from_device (device, err) : NULL;
  cl_uint count = platform != NULL ? ccl_platform_get_num_devices (platform, err) : 0;
  if (count == 0)
    return NULL;

  GPtrArray *all = g_ptr_array_new_with_free_func (g_object_unref);

  for (cl_uint i = 0; i < count; i++)
    g_ptr_array_add (all, g_object_ref (ccl_platform_get_device (platform, i, NULL)));

  /* This filter drops the devices that do not respond. */
  g_autoptr (GPtrArray) devices = ccl_devsel_dep_platform (all, NULL, err);

  return devices != NULL
             ? ccl_team_new_from_devices ((CCLDevice **) devices->pdata, devices->len, 0, err)
             : NULL;
}

/**
 * ccl_team_get_context:
 * @team: (nullable): a team
 *
 * Gives the context in which to load programs for @team.
 *
 * Returns: (transfer none) (nullable): the context, or %NULL if @team is
 */
CCLContext *
ccl_team_get_context (CCLTeam *team)
{
  g_return_val_if_fail (team == NULL || CCL_IS_TEAM (team), NULL);

  return team != NULL ? team->context : NULL;
}

/**
 * ccl_team_get_size:
 * @team: (nullable): a team
 *
 * Counts the devices of @team.
 *
 * Returns: their number, or 0 if @team is %NULL
 */
guint
ccl_team_get_size (CCLTeam *team)
{
  g_return_val_if_fail (team == NULL || CCL_IS_TEAM (team), 0);

  return team != NULL ? team->n_members : 0;
}

/**
 * ccl_team_get_queue:
 * @team: (nullable): a team
 * @index: the number of a device, from 0
 *
 * Gives a device's queue, to profile it or for commands of the caller's own.
 *
 * Returns: (transfer none) (nullable): the queue, or %NULL if @team is
 */
CCLQueue *
ccl_team_get_queue (CCLTeam *team, guint index)
{
  if (team == NULL)
    return NULL;
  g_return_val_if_fail (CCL_IS_TEAM (team) && index < team->n_members, NULL);

  return team->members[index].queue;
}

/**
 * ccl_team_set_timeout:
 * @team: (nullable): a team
 * @milliseconds: the longest that one launch may take, or 0 for no limit
 *
 * Limits the wait for a device that has stopped answering. A launch that takes longer fails with
 * %G_IO_ERROR_TIMED_OUT, and names the devices that are late. Allow for the first launch of a
 * kernel, which drivers may spend compiling.
 *
 * The default is five minutes if any device is remote, and otherwise no limit.
 */
void
ccl_team_set_timeout (CCLTeam *team, guint milliseconds)
{
  if (team == NULL)
    return;
  g_return_if_fail (CCL_IS_TEAM (team));

  g_atomic_int_set (&team->timeout, milliseconds);
}

static CCLTeamKernel *
find_record_locked (CCLTeam *self, CCLKernel *kernel)
{
  for (guint i = 0; i < self->kernels->len; i++)
    {
      CCLTeamKernel *record = self->kernels->pdata[i];
      g_autoptr (CCLKernel) known =
          record->address == kernel ? g_weak_ref_get (&record->kernel) : NULL;

      if (known != NULL)
        return record;
    }
  return NULL;
}

static CCLTeamKernel *
add_record_locked (CCLTeam *self, CCLKernel *kernel)
{
  CCLTeamKernel *record = g_new (CCLTeamKernel, 1);

  g_weak_ref_init (&record->kernel, kernel);
  record->address = kernel;
  record->copies = g_ptr_array_new_with_free_func (ccl_wrapper_drop);
  g_ptr_array_set_size (record->copies, (int) self->n_members);
  record->shares = g_new (double, self->n_members);
  for (guint i = 0; i < self->n_members; i++)
    record->shares[i] = 1.0 / self->n_members;

  g_ptr_array_add (self->kernels, record);
  return record;
}

/* Takes out the records of kernels that are gone. Only a launch changes the list, so it reads it
 * without the lock. */
static GPtrArray *
steal_stale_records (CCLTeam *self)
{
  GPtrArray *stale = g_ptr_array_new_with_free_func (record_free);

  for (guint i = self->kernels->len; i-- > 0;)
    {
      CCLTeamKernel *record = self->kernels->pdata[i];
      g_autoptr (CCLKernel) known = g_weak_ref_get (&record->kernel);

      if (known != NULL)
        continue;

      g_mutex_lock (&self->lock);
      g_ptr_array_add (stale, g_ptr_array_steal_index_fast (self->kernels, i));
      g_mutex_unlock (&self->lock);
    }
  return stale;
}

/**
 * ccl_team_get_share:
 * @team: (nullable): a team
 * @kernel: (nullable): a kernel
 * @index: the number of a device, from 0
 *
 * Tells how much of the next launch of @kernel a device will get, before rounding to work-groups.
 * Shares start equal. Each launch moves them halfway to the devices' measured speeds, transfers
 * included.
 *
 * Returns: a fraction from 0 to 1; 0 if @team or @kernel is %NULL
 */
double
ccl_team_get_share (CCLTeam *team, CCLKernel *kernel, guint index)
{
  if (team == NULL || kernel == NULL)
    return 0;
  g_return_val_if_fail (CCL_IS_TEAM (team) && index < team->n_members, 0);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&team->lock);
  const CCLTeamKernel *record = find_record_locked (team, kernel);

  return record != NULL ? record->shares[index] : 1.0 / team->n_members;
}

static gboolean
check_launch (CCLTeam *self, CCLKernel *kernel, const CCLRange *range, GError **err)
{
  if (ccl_wrapper_get_context (kernel, err) != ccl_handle (self->context))
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot launch kernel '%s': the team belongs to another context"),
                     ccl_kernel_get_name (kernel));
      return FALSE;
    }

  for (guint i = 0; i < range->dims; i++)
    if ((gssize) (range->global[i] | range->local[i] | range->offset[i]) < 0)
      {
        ccl_set_error (err, CCL_ERROR_ARGS,
                       _ ("Cannot launch kernel '%s': dimension %u of the range is negative"),
                       ccl_kernel_get_name (kernel), i);
        return FALSE;
      }
  return ccl_kernel_check_range (kernel, range, err);
}

static gboolean
launch (CCLTeam *self, CCLKernel *kernel, const CCLRange *range, const CCLValue *args, guint n_args,
        GError **err)
{
  if (self->loss != NULL)
    {
      g_propagate_prefixed_error (err, g_error_copy (self->loss),
                                  _ ("The team has been out of use since this error: "));
      return FALSE;
    }
  if (!check_launch (self, kernel, range, err))
    return FALSE;

  GPtrArray *stale = steal_stale_records (self);

  g_mutex_lock (&self->lock);
  CCLTeamKernel *record = find_record_locked (self, kernel);
  if (record == NULL)
    record = add_record_locked (self, kernel);
  g_mutex_unlock (&self->lock);

  return ccl_team_run (self, kernel, record, stale, range, args, n_args, err);
}

/**
 * ccl_team_launch_v: (skip)
 * @team: a team
 * @kernel: a kernel, built for all the devices of @team
 * @range: the work-items to run
 * @args: (array length=n_args): one argument for each parameter, with a mark on each buffer
 * @n_args: their number
 * @err: return location for an error
 *
 * Cuts @range along its last dimension, between work-groups, runs a part on each device, and waits
 * for the results: the function under ccl_team_launch(). Arguments are checked as by
 * ccl_launch_v(). Earlier commands on their buffers must have finished. Launches from several
 * threads take turns.
 *
 * A work-item has the global ids that it would have on one device, and each pointer is to the start
 * of the whole array. Only the rows that the marks grant hold data. In the last dimension,
 * `get_global_offset`, `get_global_size`, `get_group_id` and `get_num_groups` describe the part.
 *
 * A device that is lost gives `CL_DEVICE_NOT_AVAILABLE`, and one that is late
 * %G_IO_ERROR_TIMED_OUT. After either, every launch of @team fails. A launch that fails leaves
 * CCL_HOST() arrays as they were, and never touches them later.
 *
 * Prefer ccl_team_launch(), unless the number of arguments is known only at run time. Bindings use
 * ccl_kernel_launch_on_team().
 *
 * Returns: whether all the results have arrived
 */
gboolean
ccl_team_launch_v (CCLTeam *team, CCLKernel *kernel, const CCLRange *range, const CCLValue *args,
                   guint n_args, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (CCL_IS_TEAM (team) && team->n_members > 0, FALSE);
  g_return_val_if_fail (ccl_is_kind (kernel, CCL_KERNEL), FALSE);
  g_return_val_if_fail (range != NULL && range->dims >= 1 && range->dims <= 3, FALSE);
  g_return_val_if_fail (args != NULL || n_args == 0, FALSE);

  g_async_queue_pop (team->idle);
  gboolean done = launch (team, kernel, range, args, n_args, err);
  g_async_queue_push (team->idle, team);
  return done;
}
