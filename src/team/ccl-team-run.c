/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* One launch of a team. Any call to a remote driver may hang for good, so a thread for each device
 * makes the calls, and the caller only watches. A thread that is given up on keeps the job alive,
 * and with it the objects whose release would hang too. */

#include <coracle/ccl-device.h>
#include <coracle/ccl-program.h>
#include <gio/gio.h>
#include <string.h>

#include "memory/ccl-transfer-private.h"
#include "queue/ccl-flush-private.h"
#include "team/ccl-team-private.h"

/* How soon a lost device is noticed. */
#define WATCH_INTERVAL (50 * G_TIME_SPAN_MILLISECOND)

typedef struct Job Job;
typedef void (*Step) (Job *job, guint member, GError **err);

typedef struct
{
  Job *job;
  guint member;
  Step step;
  GThread *thread;
  GError *error;
  gboolean running; /* under the job's lock */
} Task;

struct Job
{
  CCLTeam *team;
  CCLKernel *kernel;
  CCLProgram *program; /* keeps its other kernels from being released, which may hang */
  const char *name;
  CCLTeamKernel *record;
  GPtrArray *stale; /* atomic */
  CCLTeamArgs args;
  CCLSplit split;

  guint timeout;
  gint64 deadline;
  GMutex lock;
  GCond finished;
  Task *tasks; /* one for each member */
};

static void
job_clear (gpointer data)
{
  Job *job = data;

  for (guint i = 0; i < job->team->n_members; i++)
    g_clear_error (&job->tasks[i].error);
  g_free (job->tasks);
  g_cond_clear (&job->finished);
  g_mutex_clear (&job->lock);
  ccl_split_clear (&job->split);
  ccl_team_args_clear (&job->args);
  g_clear_pointer (&job->stale, g_ptr_array_unref);
  g_object_unref (job->kernel);
  g_object_unref (job->team);
  g_clear_object (&job->program);
}

static void
job_unref (Job *job)
{
  g_atomic_rc_box_release_full (job, job_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Job, job_unref)

/* What the threads do */

/* Moves @bytes between @buffer and the array's copy. */
static void
transfer (CCLQueue *queue, CCLBuffer *buffer, CCLDirection direction, const CCLTeamArray *array,
          CCLByteRange bytes, GError **err)
{
  if (ccl_failed (err) || bytes.size == 0)
    return;

  const CCLTransfer part = {
    buffer,      queue,      direction,
    bytes.start, bytes.size, (char *) array->copy + (bytes.start - array->needed.start)
  };

  if (!ccl_transfer_part (&part, 0, bytes.size, err))
    g_prefix_error (err, _ ("argument %u: "), array->position);
}

static void
read_buffers (Job *job, guint member, GError **err)
{
  for (CCLTeamArray *a = job->args.arrays; a < job->args.arrays + job->args.n_arrays; a++)
    if (a->buffer != NULL && a->sent)
      transfer (job->team->members[member].queue, a->buffer, CCL_TO_HOST, a, a->needed, err);
}

static void
write_buffers (Job *job, guint member, GError **err)
{
  for (CCLTeamArray *a = job->args.arrays; a < job->args.arrays + job->args.n_arrays; a++)
    if (a->buffer != NULL && a->fetched)
      transfer (job->team->members[member].queue, a->buffer, CCL_TO_DEVICE, a, a->needed, err);

  /* A blocking write may return as soon as the driver has its own copy. */
  ccl_queue_finish (job->team->members[member].queue, err);
}

/* Each has the size of the whole array, so that the kernel indexes it as it would on one device. */
static void
prepare_buffers (Job *job, GPtrArray *buffers, GError **err)
{
  if (buffers->len < job->args.n_arrays)
    g_ptr_array_set_size (buffers, (int) job->args.n_arrays);

  for (guint i = 0; i < job->args.n_arrays; i++)
    {
      size_t size = MAX (job->args.arrays[i].size, 1);
      gpointer *slot = &buffers->pdata[i];

      if (*slot != NULL && ccl_memobj_get_info_scalar (*slot, CL_MEM_SIZE, size_t, NULL) != size)
        g_clear_object (slot);
      if (*slot == NULL)
        *slot = ccl_buffer_new (job->team->context, CL_MEM_READ_WRITE, size, NULL, err);
    }
}

/* A server gives no error for a command that it refuses. Its event completes, with all times equal. */
static gboolean
was_refused (CCLEvent *event)
{
  cl_ulong queued =
      ccl_event_get_profiling_info_scalar (event, CL_PROFILING_COMMAND_QUEUED, cl_ulong, NULL);

  return queued != 0
         && queued
                == ccl_event_get_profiling_info_scalar (event, CL_PROFILING_COMMAND_END, cl_ulong,
                                                        NULL);
}

static void
launch_and_wait (Job *job, guint member, CCLKernel *kernel, const CCLRange *range, GError **err)
{
  const CCLTeamArgs *args = &job->args;
  const CCLTeamMember *self = &job->team->members[member];
  g_autofree CCLValue *values = g_memdup2 (args->values, args->n_values * sizeof *values);
  g_autoptr (CCLEvent) event = NULL;

  for (guint i = 0; i < args->n_values; i++)
    if (args->array_of[i] >= 0)
      values[i] =
          ccl_value_make_ (CCL_VALUE_OBJECT, 0, NULL, self->buffers->pdata[args->array_of[i]]);

  if (!ccl_launch_v (kernel, self->queue, range, values, args->n_values, NULL, &event, err))
    return;

  cl_event handle = ccl_handle (event);
  cl_int status = ccl_wait_for_events (1, &handle);

  if (status != CL_SUCCESS)
    ccl_set_status_error (err, status, _ ("Kernel '%s' failed"), job->name);
  else if (self->remote && range->global[range->dims - 1] > 0 && was_refused (event))
    ccl_set_error (err, CCL_ERROR_OTHER,
                   _ ("The server did not run kernel '%s'; with POCL_DEBUG=err it prints why"),
                   job->name);
}

/* The member's own copy of the kernel, or else the kernel itself. NULL on error. */
static CCLKernel *
choose_kernel (Job *job, guint member, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  gpointer *copy = &job->record->copies->pdata[member];
  g_autoptr (GError) error = NULL;

  if (job->team->n_members == 1 || ccl_kernel_has_hidden_state (job->kernel))
    return job->kernel;
  if (*copy == NULL)
    *copy = ccl_kernel_copy_without_args (job->kernel, &error);

  /* Intel's CPU runtime forgets a program that was released, although its kernels still work. */
  if (g_error_matches (error, CCL_OCL_ERROR, CL_INVALID_PROGRAM))
    return job->kernel;
  if (error != NULL)
    g_propagate_error (err, g_steal_pointer (&error));
  return *copy;
}

static void
run_part (Job *job, guint member, GError **err)
{
  CCLTeamMember *self = &job->team->members[member];
  CCLRows rows = job->split.parts[member];
  const CCLTeamArray *arrays = job->args.arrays;
  GPtrArray *stale = g_atomic_pointer_exchange (&job->stale, NULL);

  g_clear_pointer (&stale, g_ptr_array_unref);

  CCLKernel *kernel = choose_kernel (job, member, err);
  prepare_buffers (job, self->buffers, err);

  gint64 start = g_get_monotonic_time ();

  for (guint i = 0; i < job->args.n_arrays; i++)
    if (arrays[i].sent)
      transfer (self->queue, self->buffers->pdata[i], CCL_TO_DEVICE, &arrays[i],
                ccl_team_array_get_bytes (&arrays[i], rows), err);

  CCLRange ranges[2];
  guint n_ranges = ccl_split_get_ranges (&job->split, member, ranges);

  for (guint i = 0; i < n_ranges; i++)
    launch_and_wait (job, member, kernel, &ranges[i], err);

  for (guint i = 0; i < job->args.n_arrays; i++)
    if (arrays[i].fetched)
      transfer (self->queue, self->buffers->pdata[i], CCL_TO_HOST, &arrays[i],
                ccl_team_array_get_bytes (&arrays[i], rows), err);

  job->split.seconds[member] = (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC;
}

static gpointer
run_task (gpointer data)
{
  Task *task = data;
  g_autoptr (Job) job = task->job;

  task->step (job, task->member, &task->error);

  g_mutex_lock (&job->lock);
  task->running = FALSE;
  g_cond_signal (&job->finished);
  g_mutex_unlock (&job->lock);
  return NULL;
}

/* What the caller does */

static void
start (Job *job, guint member, Step step)
{
  Task *task = &job->tasks[member];

  *task = (Task){ g_atomic_rc_box_acquire (job), member, step, .running = TRUE };
  task->thread = g_thread_try_new ("ccl-team", run_task, task, &task->error);
  if (task->thread == NULL)
    {
      task->running = FALSE;
      job_unref (job);
    }
}

/* The devices of several machines often have one name, so the number comes first. */
static char *
describe_member (CCLTeam *team, guint member)
{
  return g_strdup_printf (
      _ ("device %u ('%s')"), member,
      ccl_device_get_info_array (team->members[member].queue->device, CL_DEVICE_NAME, char, NULL));
}

/* Events do not show a lost device: its commands may all seem to have completed. */
static gboolean
is_lost (CCLDevice *device)
{
  cl_bool available = CL_TRUE;
  cl_int status = clGetDeviceInfo (ccl_handle (device), CL_DEVICE_AVAILABLE, sizeof available,
                                   &available, NULL);

  return status == CL_DEVICE_NOT_AVAILABLE || !available;
}

static gboolean
check_available (Job *job, GError **err)
{
  for (guint i = 0; i < job->team->n_members; i++)
    if (is_lost (job->team->members[i].queue->device))
      {
        g_autofree char *device = describe_member (job->team, i);

        ccl_set_status_error (err, CL_DEVICE_NOT_AVAILABLE,
                              _ ("Cannot run kernel '%s': %s is lost"), job->name, device);
        return FALSE;
      }
  return TRUE;
}

static void
explain_timeout_locked (Job *job, GError **err)
{
  g_autoptr (GString) late = g_string_new (NULL);

  for (guint i = 0; i < job->team->n_members; i++)
    if (job->tasks[i].running)
      {
        g_autofree char *device = describe_member (job->team, i);

        g_string_append_printf (late, "%s%s", late->len > 0 ? ", " : "", device);
      }

  g_autofree char *text = g_utf8_make_valid (late->str, -1);
  g_set_error (err, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
               _ ("Cannot run kernel '%s': no result within %u ms from %s"), job->name,
               job->timeout, text);
}

/* Returns when all tasks are done, or with @loss set. */
static void
watch_locked (Job *job, GError **loss)
{
  for (;;)
    {
      gint64 now = g_get_monotonic_time ();
      gboolean running = FALSE;

      for (guint i = 0; i < job->team->n_members; i++)
        running |= job->tasks[i].running;
      if (!check_available (job, loss) || !running)
        return;
      if (now >= job->deadline)
        {
          explain_timeout_locked (job, loss);
          return;
        }
      g_cond_wait_until (&job->finished, &job->lock, MIN (now + WATCH_INTERVAL, job->deadline));
    }
}

/* Waits for the tasks that were started. */
static gboolean
finish (Job *job, GError **err)
{
  CCLTeam *team = job->team;

  g_mutex_lock (&job->lock);
  watch_locked (job, &team->loss);
  for (Task *task = job->tasks; task < job->tasks + team->n_members; task++)
    if (task->thread != NULL && task->running)
      g_thread_unref (g_steal_pointer (&task->thread));
    else if (task->thread != NULL)
      g_thread_join (g_steal_pointer (&task->thread));
  g_mutex_unlock (&job->lock);

  if (team->loss != NULL)
    {
      /* A release may now wait for the lost server for ever, so nothing of the job is released. */
      if (g_error_matches (team->loss, CCL_OCL_ERROR, CL_DEVICE_NOT_AVAILABLE))
        g_atomic_rc_box_acquire (job);
      g_propagate_error (err, g_error_copy (team->loss));
      return FALSE;
    }

  for (guint i = 0; i < team->n_members; i++)
    if (job->tasks[i].error != NULL)
      {
        g_autofree char *device = describe_member (team, i);
        g_autofree char *text = g_utf8_make_valid (device, -1);

        g_propagate_prefixed_error (err, g_steal_pointer (&job->tasks[i].error), _ ("On %s: "),
                                    text);
        return FALSE;
      }
  return TRUE;
}

static gboolean
run_at_home (Job *job, Step step, GError **err)
{
  for (guint i = 0; i < job->args.n_arrays; i++)
    if (job->args.arrays[i].buffer != NULL)
      {
        start (job, job->team->home, step);
        break;
      }
  return finish (job, err);
}

static gboolean
run_parts (Job *job, GError **err)
{
  gboolean empty = job->split.range.global[job->split.range.dims - 1] == 0;
  guint n_started = 0;

  for (guint i = 0; i < job->team->n_members; i++)
    {
      /* An empty range still has its arguments checked. */
      if (job->split.parts[i].count == 0 && !(empty && i == job->team->home))
        continue;
      if (n_started > 0 && n_started % job->team->n_at_once == 0 && !finish (job, err))
        return FALSE;
      start (job, i, run_part);
      n_started++;
    }
  return finish (job, err);
}

static gboolean
split_range (Job *job, const CCLRange *range, GError **err)
{
  CCLGroupLimits common = { 0 };

  for (guint i = 0; i < job->team->n_members; i++)
    {
      CCLGroupLimits limits;

      if (!ccl_group_limits_init (&limits, job->kernel, job->team->members[i].queue->device, err))
        return FALSE;
      if (i == 0)
        common = limits;
      ccl_group_limits_intersect (&common, &limits);
    }

  ccl_split_init (&job->split, range, &common, job->record->shares, job->team->n_members);
  return TRUE;
}

gboolean
ccl_team_run (CCLTeam *self, CCLKernel *kernel, CCLTeamKernel *record, GPtrArray *stale,
              const CCLRange *range, const CCLValue *args, guint n_args, GError **err)
{
  g_autoptr (Job) job = g_atomic_rc_box_new0 (Job);
  CCLRows rows = { range->offset[range->dims - 1], range->global[range->dims - 1] };

  job->team = g_object_ref (self);
  job->kernel = g_object_ref (kernel);
  job->name = ccl_kernel_get_name (kernel);
  job->record = record;
  job->stale = stale;
  job->timeout = g_atomic_int_get (&self->timeout);
  job->deadline = job->timeout > 0
                      ? g_get_monotonic_time () + job->timeout * G_TIME_SPAN_MILLISECOND
                      : G_MAXINT64;
  job->tasks = g_new0 (Task, self->n_members);
  g_mutex_init (&job->lock);
  g_cond_init (&job->finished);

  if (self->has_remote)
    job->program = ccl_wrapper_obtain (
        CCL_TYPE_PROGRAM, ccl_kernel_get_info_scalar (kernel, CL_KERNEL_PROGRAM, cl_program, NULL));

  /* An empty range needs no bytes, whichever dimension is empty. */
  CCLRange cut = *range;
  for (guint i = 0; i < range->dims; i++)
    if (range->global[i] == 0)
      rows.count = cut.global[range->dims - 1] = 0;

  if (!ccl_team_args_init (&job->args, self, kernel, rows, args, n_args, err)
      || !split_range (job, &cut, err) || !run_at_home (job, read_buffers, err)
      || !run_parts (job, err) || !run_at_home (job, write_buffers, err))
    return FALSE;

  ccl_team_args_commit (&job->args);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  ccl_split_learn (&job->split, record->shares);
  return TRUE;
}
