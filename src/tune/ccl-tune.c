/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Finding the fastest local size by trying.
 *
 * The search starts at the size that a launch would get anyway, and always goes on to the untried
 * size most like the best so far. With time enough that is a full sweep; with little, as where each
 * size must be compiled, it is a climb. The best few then race again, in turns. */

#include <coracle/ccl-tune.h>
#include <math.h>
#include <string.h>

#include "kernel/ccl-launch-private.h"
#include "memory/ccl-view-private.h"
#include "tune/ccl-snapshot-private.h"
#include "tune/ccl-tuning-file-private.h"

#define DEFAULT_BUDGET_MS 2000
#define SWEEP_SHARE 0.8

/* A size is run again while it is within this factor of the best: its first run may be cold. */
#define RUNS_IN_SWEEP 3
#define HOPELESS 3

#define N_FINALISTS 6
#define FINAL_ROUNDS 9

/* By this factor a size must beat the untuned one, so that noise changes nothing. */
#define MARGIN 1.01

typedef struct
{
  size_t local[3]; /* zeros for the driver's choice */
  double place[3]; /* their logarithms; sizes with nearby places are alike */
  gboolean tried;
  double time; /* of its fastest run in microseconds; infinite if there was none */
} Candidate;

typedef struct
{
  CCLKernel *kernel;
  CCLQueue *queue; /* its own, which profiles */
  CCLRange range;
  const CCLValue *args;
  guint n_args;
  CCLSnapshot *snapshot;

  GArray *candidates; /* the first is the untuned size */
  Candidate *best;
  guint n_tried;

  /* The longest time, in microseconds, that a run has spent outside the kernel: the first run of a
   * size, which may compile it, and any other. */
  double first_overhead, overhead;
} Search;

static Candidate
candidate_at (const size_t local[3])
{
  return (
      Candidate){ { local[0], local[1], local[2] },
                  { log2 ((double) local[0]), log2 ((double) local[1]), log2 ((double) local[2]) },
                  .time = INFINITY };
}

/* The next size to try in one dimension after @size, up to @room; 0 after the last. An exact range
 * allows its divisors, and a padded one tries the powers of two. */
static size_t
next_size (const CCLRange *range, const CCLGroupLimits *limits, guint dim, size_t size, size_t room)
{
  size_t global = dim < range->dims ? range->global[dim] : 1;

  while (++size <= MIN (room, limits->items[dim]) && size / 2 < global)
    if (range->padded ? (size & (size - 1)) == 0 : global % size == 0)
      return size;
  return 0;
}

static void
list_candidates (Search *search, const CCLLaunchPlan *plan)
{
  size_t local[3];

  ccl_choose_local_for_launch (&plan->limits, &search->range, local);

  Candidate untuned = candidate_at (local);

  if (!search->range.padded)
    memset (untuned.local, 0, sizeof untuned.local);
  g_array_append_val (search->candidates, untuned);

  const CCLRange *range = &search->range;
  const CCLGroupLimits *limits = &plan->limits;

  for (size_t x = 1; x != 0; x = next_size (range, limits, 0, x, limits->group))
    for (size_t y = 1; y != 0; y = next_size (range, limits, 1, y, limits->group / x))
      for (size_t z = 1; z != 0; z = next_size (range, limits, 2, z, limits->group / x / y))
        {
          Candidate candidate = candidate_at ((size_t[]){ x, y, z });

          if (memcmp (candidate.local, untuned.local, sizeof local) != 0)
            g_array_append_val (search->candidates, candidate);
        }
  search->best = &g_array_index (search->candidates, Candidate, 0);
}

/* The kernel's time by the device's clock or, where that gives only placeholders, @waited. */
static double
get_time (CCLEvent *event, double waited)
{
  cl_ulong start =
      ccl_event_get_profiling_info_scalar (event, CL_PROFILING_COMMAND_START, cl_ulong, NULL);
  cl_ulong end =
      ccl_event_get_profiling_info_scalar (event, CL_PROFILING_COMMAND_END, cl_ulong, NULL);

  return start > 0 && end > start + 1 ? (double) (end - start) / 1000 : waited;
}

static gboolean
is_refusal_of_size (const GError *error)
{
  return g_error_matches (error, CCL_OCL_ERROR, CL_INVALID_WORK_GROUP_SIZE)
         || g_error_matches (error, CCL_OCL_ERROR, CL_INVALID_WORK_ITEM_SIZE)
         || g_error_matches (error, CCL_OCL_ERROR, CL_OUT_OF_RESOURCES);
}

/* Times one launch, and puts the memory back: the next must see the same data. */
static gboolean
run (Search *search, Candidate *candidate, GError **err)
{
  g_autoptr (CCLEvent) event = NULL;
  gboolean is_first = !candidate->tried;
  gint64 start = g_get_monotonic_time ();

  candidate->tried = TRUE;
  memcpy (search->range.local, candidate->local, sizeof candidate->local);
  if (!ccl_launch_untuned (search->kernel, search->queue, &search->range, search->args,
                           search->n_args, &event, err))
    {
      if (search->n_tried > 0 && is_refusal_of_size (*err))
        g_clear_error (err);
      return *err == NULL;
    }

  CCLEventWaitList wait = NULL;

  ccl_event_wait (ccl_ewl (&wait, event, NULL), err);

  double time = get_time (event, (double) (g_get_monotonic_time () - start));
  if (!ccl_snapshot_restore (search->snapshot, err) || *err != NULL)
    return FALSE;

  double *overhead = is_first ? &search->first_overhead : &search->overhead;
  double spent = (double) (g_get_monotonic_time () - start);

  *overhead = MAX (*overhead, spent - time);
  search->n_tried += is_first;
  candidate->time = MIN (candidate->time, time);
  if (candidate->time < search->best->time)
    search->best = candidate;
  return TRUE;
}

static double
count_items (const Candidate *candidate)
{
  return exp2 (candidate->place[0] + candidate->place[1] + candidate->place[2]);
}

/* Whether a run of @candidate should end by @deadline. A launch cannot be stopped, so the
 * estimate for an untried size is cautious: a group half as large is taken to run twice as long. */
static gboolean
has_time_for (const Search *search, const Candidate *candidate, gint64 deadline)
{
  double cost = candidate->tried
                    ? search->overhead + candidate->time
                    : search->first_overhead
                          + search->best->time
                                * MAX (1.5, count_items (search->best) / count_items (candidate));

  return cost < (double) (deadline - g_get_monotonic_time ());
}

static Candidate *
choose_next (const Search *search, gint64 deadline)
{
  Candidate *next = NULL;
  double least = INFINITY;

  for (guint i = 0; i < search->candidates->len; i++)
    {
      Candidate *candidate = &g_array_index (search->candidates, Candidate, i);
      double distance = 0, growth = 0;

      for (guint dim = 0; dim < 3; dim++)
        {
          distance += fabs (candidate->place[dim] - search->best->place[dim]);
          growth += candidate->place[dim] - search->best->place[dim];
        }

      /* Another shape of the same size tends to matter more than another size. */
      distance += 1.5 * fabs (growth);
      if (!candidate->tried && distance < least && has_time_for (search, candidate, deadline))
        {
          least = distance;
          next = candidate;
        }
    }
  return next;
}

static gboolean
sweep (Search *search, gint64 deadline, GError **err)
{
  for (Candidate *next = search->best; next != NULL; next = choose_next (search, deadline))
    for (guint i = 0; i < RUNS_IN_SWEEP; i++)
      {
        if (i > 0 && !has_time_for (search, next, deadline))
          break;
        if (!run (search, next, err))
          return FALSE;
        if (i > 0 && next->time > HOPELESS * search->best->time)
          break;
      }
  return TRUE;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  double x = (*(Candidate *const *) a)->time, y = (*(Candidate *const *) b)->time;

  return (x > y) - (x < y);
}

/* The untuned size takes part too: it ran first, when the device may not have been up to speed. */
static gboolean
race (Search *search, gint64 deadline, GError **err)
{
  g_autoptr (GPtrArray) field = g_ptr_array_new ();

  for (guint i = 1; i < search->candidates->len; i++)
    g_ptr_array_add (field, &g_array_index (search->candidates, Candidate, i));
  g_ptr_array_sort (field, compare_times);
  g_ptr_array_set_size (field, (int) MIN (field->len, N_FINALISTS));
  g_ptr_array_insert (field, 0, &g_array_index (search->candidates, Candidate, 0));

  for (guint i = 0; i < FINAL_ROUNDS * field->len; i++)
    {
      Candidate *candidate = field->pdata[i % field->len];

      if (candidate->tried && has_time_for (search, candidate, deadline)
          && !run (search, candidate, err))
        return FALSE;
    }
  return TRUE;
}

/* The arguments that are wrappers, and the memory that the kernel reaches through pointers. */
static GPtrArray *
list_objects (const Search *search)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&search->kernel->parent.lock);
  GPtrArray *objects = g_ptr_array_new ();

  for (guint i = 0; i < search->n_args; i++)
    if (search->args[i].kind == CCL_VALUE_OBJECT)
      g_ptr_array_add (objects, (gpointer) search->args[i].data.v_object);
    else if (search->args[i].kind == CCL_VALUE_ARRAY && search->args[i].data.v_object != NULL)
      g_ptr_array_add (objects,
                       ccl_view_get_buffer ((CCLView *) search->args[i].data.v_object, NULL));
  if (search->kernel->indirect != NULL)
    g_ptr_array_extend (objects, search->kernel->indirect, NULL, NULL);
  return objects;
}

/* Gives @kernel what earlier runs have found, unless it has been tuned on @device already. Only
 * ccl_tune() does this: a program that never calls it may rely on the untuned size. */
static void
load_results (CCLKernel *kernel, CCLDevice *device)
{
  g_mutex_lock (&kernel->parent.lock);
  gboolean known =
      kernel->tuned != NULL && g_hash_table_contains (kernel->tuned, ccl_handle (device));
  g_mutex_unlock (&kernel->parent.lock);
  if (known)
    return;

  g_autofree char *name = ccl_tuning_file_dup_name (kernel, device);
  g_autoptr (GArray) sizes = ccl_tuning_file_read (name);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kernel->parent.lock);

  for (guint i = 0; i < sizes->len; i++)
    ccl_kernel_add_tuned_size_locked (kernel, ccl_handle (device),
                                      &g_array_index (sizes, CCLTunedSize, i));
}

static void
save_result (CCLKernel *kernel, CCLDevice *device, const CCLRange *range, const size_t local[3])
{
  g_autofree char *name = ccl_tuning_file_dup_name (kernel, device);
  CCLTunedSize size = { .dims = range->dims, .padded = !!range->padded };

  memcpy (size.global, range->global, range->dims * sizeof (size_t));
  memcpy (size.local, local, range->dims * sizeof (size_t));
  ccl_tuning_file_add (name, &size);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kernel->parent.lock);
  ccl_kernel_add_tuned_size_locked (kernel, ccl_handle (device), &size);
}

/* @err is not NULL. */
static gboolean
tune (Search *search, const CCLLaunchPlan *plan, CCLQueue *queue, guint budget_ms, size_t local[3],
      GError **err)
{
  if (!ccl_queue_finish (queue, err))
    return FALSE;

  gint64 start = g_get_monotonic_time (), budget = budget_ms * G_TIME_SPAN_MILLISECOND;
  g_autoptr (CCLQueue) own = ccl_queue_new (ccl_queue_get_context (queue, err), queue->device,
                                            CL_QUEUE_PROFILING_ENABLE, err);
  g_autoptr (GPtrArray) objects = list_objects (search);
  g_autoptr (CCLSnapshot) snapshot = own != NULL ? ccl_snapshot_new (own, objects, err) : NULL;
  if (snapshot == NULL)
    return FALSE;

  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  search->queue = own;
  search->snapshot = snapshot;
  search->candidates = candidates;
  list_candidates (search, plan);
  if (!sweep (search, start + (gint64) ((double) budget * SWEEP_SHARE), err)
      || !race (search, start + budget, err))
    return FALSE;

  const Candidate *untuned = &g_array_index (candidates, Candidate, 0);
  const Candidate *winner = search->best->time * MARGIN < untuned->time ? search->best : untuned;

  memcpy (local, winner->local, sizeof winner->local);

  /* A size that had no rival is not saved: a later call may have time for more. */
  if (search->n_tried > 1 || candidates->len == 1)
    save_result (search->kernel, queue->device, &search->range, local);
  return TRUE;
}

/* Whether there is no choice to make: the local size is fixed, or the range is empty. */
static gboolean
has_no_choice (const CCLLaunchPlan *plan, const CCLRange *range, size_t local[3])
{
  if (range->local[0] != 0 || plan->limits.required[0] != 0)
    {
      memcpy (local, range->local[0] != 0 ? range->local : plan->limits.required,
              sizeof range->local);
      return TRUE;
    }

  for (guint i = 0; i < range->dims; i++)
    if (range->global[i] == 0)
      return TRUE;
  return FALSE;
}

/**
 * ccl_tune_v: (skip)
 * @kernel: a kernel
 * @queue: a queue
 * @range: the work-items to run
 * @args: (array length=n_args): one argument for each parameter
 * @n_args: their number
 * @flags: options
 * @budget_ms: the time to spend in milliseconds, or 0 for two seconds
 * @local_out: (out caller-allocates) (array fixed-size=3) (optional): the winner; zeros if that is
 *   the driver's own choice, and on error
 * @err: return location for an error
 *
 * Waits for @queue, then times the launch with one legal local size after another: the function
 * under ccl_tune(). From then on, a ccl_launch() of @kernel with a range of about this size uses
 * the winner, if it leaves the local size open. So the kernel must be right with any local size.
 *
 * The winner is saved, and a later call for the same kernel function, in any process, takes it and
 * returns at once. A #CCLKernel that has not been tuned never takes a tuned size.
 *
 * The memory in @args is copied on the device first, and put back after every run. Nothing else may
 * use it meanwhile. A pipe cannot be put back, and fails with %CCL_ERROR_ARGS.
 *
 * No run is started that is expected to end after the budget, except the first. If @range or the
 * kernel fixes the local size, the arguments are checked and nothing runs.
 *
 * Prefer ccl_tune(), unless the number of arguments is known only at run time. Bindings use
 * ccl_kernel_tune().
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_tune_v (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range, const CCLValue *args,
            guint n_args, CCLTuneFlags flags, guint budget_ms, size_t *local_out, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  size_t room[3];
  size_t *local = memset (local_out != NULL ? local_out : room, 0, sizeof room);
  CCLLaunchPlan plan;

  if (!ccl_queue_check (queue, err))
    return FALSE;
  g_return_val_if_fail (ccl_is_kind (kernel, CCL_KERNEL), FALSE);
  g_return_val_if_fail (range != NULL && range->dims >= 1 && range->dims <= 3, FALSE);

  if (!ccl_launch_rehearse (kernel, queue, args, n_args, &plan, err)
      || !ccl_kernel_check_range (kernel, range, err))
    return FALSE;
  if (has_no_choice (&plan, range, local))
    return TRUE;

  load_results (kernel, queue->device);
  if (!(flags & CCL_TUNE_AGAIN) && ccl_kernel_find_tuned_size (kernel, &plan, range, local))
    return TRUE;

  Search search = { .kernel = kernel, .range = *range, .args = args, .n_args = n_args };
  GError *failure = NULL;

  if (tune (&search, &plan, queue, budget_ms > 0 ? budget_ms : DEFAULT_BUDGET_MS, local, &failure))
    return TRUE;
  g_propagate_prefixed_error (err, failure, _ ("Cannot tune kernel '%s': "), plan.name);
  return FALSE;
}
