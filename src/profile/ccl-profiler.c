/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "profile/ccl-profiler-private.h"

#include <string.h>

#include "queue/ccl-event-times-private.h"
#include "queue/ccl-queue-private.h"

/**
 * CCLProf:
 *
 * Adds up the device time of the events that some queues have recorded.
 *
 * Start with ccl_prof_new(). Make the queues with `CL_QUEUE_PROFILING_ENABLE`, give them to
 * ccl_prof_add_queue(), finish their work and call ccl_prof_calc(). Then show the results with
 * ccl_prof_print_summary(), read them with ccl_prof_get_agg(), or save them with
 * ccl_prof_export_trace_file(). For a timeline you need no profiler and no change to the program:
 * set the environment variable `CCL_TRACE` to a file name.
 *
 * Device times are in nanoseconds. A profiler is not a wrapper, and ccl_wrapper_memcheck() does not
 * count it.
 */

typedef struct
{
  GPtrArray *list;
  guint position;
} Cursor;

struct ccl_prof
{
  GObject parent;

  GMutex lock;
  GArray *queues;
  GTimer *timer;
  gboolean attempted; /* whether ccl_prof_calc() has been called */
  CCLResults *results;
  Cursor cursors[CCL_N_RESULT_KINDS];
  char *summary;
};

typedef GObjectClass CCLProfClass;

G_DEFINE_FINAL_TYPE (CCLProf, ccl_prof, G_TYPE_OBJECT)

static void
clear_queue (gpointer data)
{
  CCLProfQueue *named = data;

  g_free (named->name);
  g_object_unref (named->queue);
}

static void
ccl_prof_finalize (GObject *object)
{
  CCLProf *self = (CCLProf *) object;

  for (int i = 0; i < CCL_N_RESULT_KINDS; i++)
    g_clear_pointer (&self->cursors[i].list, g_ptr_array_unref);
  g_clear_pointer (&self->results, ccl_results_free);
  g_clear_pointer (&self->timer, g_timer_destroy);
  g_array_unref (self->queues);
  g_free (self->summary);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (ccl_prof_parent_class)->finalize (object);
}

static void
ccl_prof_class_init (CCLProfClass *klass)
{
  klass->finalize = ccl_prof_finalize;
}

static void
ccl_prof_init (CCLProf *self)
{
  g_mutex_init (&self->lock);
  self->queues = g_array_new (FALSE, FALSE, sizeof (CCLProfQueue));
  g_array_set_clear_func (self->queues, clear_queue);
}

/**
 * ccl_prof_new:
 *
 * Makes a profiler, with no queue and its timer not started.
 *
 * Returns: (transfer full): the profiler
 */
CCLProf *
ccl_prof_new (void)
{
  return g_object_new (CCL_TYPE_PROF, NULL);
}

/**
 * ccl_prof_destroy: (skip)
 * @prof: (transfer full) (nullable): a profiler
 *
 * Drops a reference to @prof. The last one frees its results, and drops its references to the
 * queues.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_prof_destroy (CCLProf *prof)
{
  if (prof != NULL)
    g_object_unref (prof);
}

/**
 * ccl_prof_start:
 * @prof: (nullable): a profiler
 *
 * Starts the wall-clock timer from zero. It is optional: with it, the summary tells how the time
 * was shared between host and device.
 */
void
ccl_prof_start (CCLProf *prof)
{
  if (prof == NULL)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&prof->lock);
  g_clear_pointer (&prof->timer, g_timer_destroy);
  prof->timer = g_timer_new ();
}

/**
 * ccl_prof_stop:
 * @prof: (nullable): a profiler
 *
 * Stops the timer, if it is running.
 */
void
ccl_prof_stop (CCLProf *prof)
{
  if (prof == NULL)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&prof->lock);
  if (prof->timer != NULL && g_timer_is_active (prof->timer))
    g_timer_stop (prof->timer);
}

/* Negative if the timer was never started. */
static double
read_timer (CCLProf *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->timer != NULL ? g_timer_elapsed (self->timer, NULL) : -1;
}

/**
 * ccl_prof_time_elapsed:
 * @prof: (nullable): a profiler
 *
 * Reads the timer, whether it is running or stopped.
 *
 * Returns: the time in seconds, or 0 if it was never started
 */
double
ccl_prof_time_elapsed (CCLProf *prof)
{
  double elapsed = prof != NULL ? read_timer (prof) : 0;

  return MAX (elapsed, 0);
}

/**
 * ccl_prof_add_queue:
 * @prof: (nullable): a profiler, before ccl_prof_calc()
 * @name: what the results call @queue; it is copied
 * @queue: (nullable): a queue with `CL_QUEUE_PROFILING_ENABLE`
 *
 * Adds @queue, before or after its commands are enqueued, and keeps a reference to it.
 * Using a name again replaces the earlier queue, with a warning.
 */
void
ccl_prof_add_queue (CCLProf *prof, const char *name, CCLQueue *queue)
{
  if (prof == NULL || queue == NULL)
    return;
  g_return_if_fail (name != NULL);
  g_return_if_fail (ccl_is_kind (queue, CCL_QUEUE));

  /* Declared first, so that it is dropped outside the lock: that may run the user's code. */
  g_autoptr (CCLQueue) replaced = NULL;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&prof->lock);
  g_return_if_fail (prof->results == NULL);

  for (guint i = 0; i < prof->queues->len; i++)
    {
      CCLProfQueue *named = &g_array_index (prof->queues, CCLProfQueue, i);

      if (strcmp (named->name, name) == 0)
        {
          g_warning ("The profiler already has a queue named '%s'; it is replaced", name);
          replaced = named->queue;
          named->queue = g_object_ref (queue);
          return;
        }
    }
  g_array_append_vals (prof->queues, &(CCLProfQueue){ g_strdup (name), g_object_ref (queue) }, 1);
}

static void
add_event (CCLResults *results, CCLEvent *event, CCLProfInfo *info)
{
  const char *type_name = ccl_command_type_name (info->command_type);

  /* Called only for the warning that it logs about an unknown type. */
  if (type_name == NULL)
    ccl_event_get_final_name (event);

  /* This is what ccl_event_get_final_name() gives, but read under the event's lock, because another
   * thread may be replacing the name. */
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&event->parent.lock);
  info->event_name = event->name != NULL ? event->name : type_name != NULL ? type_name : "UNKNOWN";
  ccl_results_add (results, info);
}

/* For an event that had no times. Counts it if its command has not completed. Otherwise asks again,
 * as it may have completed only just now. */
static cl_int
ask_again_or_count (CCLResults *results, cl_event event, CCLEventTimes *times)
{
  cl_command_type type = 0;
  cl_int state = CL_COMPLETE;
  cl_int status = clGetEventInfo (event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);

  /* A user event never has times, and stands for no work of the device. */
  if (status == CL_SUCCESS && type == CL_COMMAND_USER)
    return CL_PROFILING_INFO_NOT_AVAILABLE;

  if (status == CL_SUCCESS)
    status = clGetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  if (status != CL_SUCCESS)
    return status;
  if (state == CL_COMPLETE)
    return ccl_event_ask_times (event, times);

  results->n_unfinished++;
  return CL_PROFILING_INFO_NOT_AVAILABLE;
}

static gboolean
add_events_of (CCLResults *results, const CCLProfQueue *named, GError **err)
{
  cl_command_queue_properties props = 0;
  cl_int status = clGetCommandQueueInfo (ccl_handle (named->queue), CL_QUEUE_PROPERTIES,
                                         sizeof props, &props, NULL);

  if (!ccl_check_status (status, err, _ ("Cannot get the properties of queue '%s'"), named->name))
    return FALSE;
  /* The trace makes a queue profile that the program did not ask to. */
  if ((props & CL_QUEUE_PROFILING_ENABLE) == 0
      || !ccl_queue_has_flag (named->queue, CCL_QUEUE_PROFILES | CCL_QUEUE_UNPREPARED))
    {
      ccl_set_error (err, CCL_ERROR_OTHER,
                     _ ("Cannot profile queue '%s': it was made without CL_QUEUE_PROFILING_ENABLE"),
                     named->name);
      return FALSE;
    }

  g_autoptr (GPtrArray) events = ccl_queue_dup_events (named->queue);

  for (guint i = 0; i < events->len; i++)
    {
      CCLEventTimes times;

      status = ccl_event_ask_times (ccl_handle (events->pdata[i]), &times);
      if (status == CL_PROFILING_INFO_NOT_AVAILABLE)
        status = ask_again_or_count (results, ccl_handle (events->pdata[i]), &times);
      if (status == CL_PROFILING_INFO_NOT_AVAILABLE)
        continue;
      if (!ccl_check_status (status, err, _ ("Cannot get the times of an event of queue '%s'"),
                             named->name))
        return FALSE;
      add_event (results, events->pdata[i],
                 &(CCLProfInfo){ NULL, times.type, named->name, times.queued, times.submit,
                                 times.start, times.end });
    }
  return TRUE;
}

static gboolean
calculate (CCLProf *self, GError **err)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->attempted = TRUE;
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (self->results == NULL, FALSE);
  g_return_val_if_fail (self->queues->len > 0, FALSE);

  g_autoptr (CCLResults) results = ccl_results_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->queues->len; i++)
    {
      const CCLProfQueue *named = &g_array_index (self->queues, CCLProfQueue, i);

      if (g_hash_table_add (seen, named->queue) && !add_events_of (results, named, err))
        return FALSE;
    }

  ccl_results_finish (results);
  self->results = g_steal_pointer (&results);
  return TRUE;
}

/**
 * ccl_prof_calc:
 * @prof: a profiler with at least one queue
 * @err: return location for an error
 *
 * Reads the events that the queues have recorded, works out the results, and then drops the events
 * as ccl_queue_gc() does. A profiler does this once. It does not wait: a command that has not
 * finished is left out. ccl_prof_get_num_unfinished() and the summary tell how many were. A queue
 * that was added under two names counts once, under the first.
 *
 * If a queue does not profile, it fails with `CCL_ERROR_OTHER`. After a failure every queue still
 * has its events, and @prof has no results to give.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_prof_calc (CCLProf *prof, GError **err)
{
  if (ccl_failed (err) && prof == NULL)
    return CL_FALSE;
  g_return_val_if_fail (CCL_IS_PROF (prof), CL_FALSE);

  if (!calculate (prof, err))
    return CL_FALSE;

  /* Do this without the lock, because dropping an event may run the user's code. The list of queues
   * no longer changes. */
  for (guint i = 0; i < prof->queues->len; i++)
    ccl_queue_gc (g_array_index (prof->queues, CCLProfQueue, i).queue);
  return CL_TRUE;
}

CCLResults *
ccl_prof_get_results (CCLProf *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->results;
}

const GArray *
ccl_prof_get_queues (CCLProf *self)
{
  return self->queues;
}

/* Returns the results for a call that has no GError parameter. Never having called ccl_prof_calc()
 * is misuse. After a failed one, this returns NULL quietly, so that the user can check the error
 * once, at the end. */
static CCLResults *
peek_results (CCLProf *self, const char *caller)
{
  if (self == NULL)
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (!self->attempted)
    g_critical ("%s: ccl_prof_calc() has not been called", caller);
  return self->results;
}

/**
 * ccl_prof_get_agg:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 * @name: an event name
 *
 * Gives the time of all the events called @name, on any queue.
 *
 * Returns: (transfer none) (nullable): the aggregate, valid as long as @prof, or %NULL if no event
 *   has that name
 */
const CCLProfAgg *
ccl_prof_get_agg (CCLProf *prof, const char *name)
{
  CCLResults *results = peek_results (prof, G_STRFUNC);
  if (results == NULL)
    return NULL;
  g_return_val_if_fail (name != NULL, NULL);

  return ccl_results_get_agg (results, name);
}

/**
 * ccl_prof_get_duration:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 *
 * Gives the sum of the times of all events.
 *
 * Returns: the time in nanoseconds
 */
cl_ulong
ccl_prof_get_duration (CCLProf *prof)
{
  CCLResults *results = peek_results (prof, G_STRFUNC);

  return results != NULL ? results->duration : 0;
}

/**
 * ccl_prof_get_num_unfinished:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 *
 * Counts the events that ccl_prof_calc() left out because their commands were still waiting or
 * running, or had failed. Unless this is 0, the results lack some of the work: call
 * ccl_queue_finish() on each queue first.
 *
 * Returns: their number
 *
 * Since: 3.1
 */
guint
ccl_prof_get_num_unfinished (CCLProf *prof)
{
  CCLResults *results = peek_results (prof, G_STRFUNC);

  return results != NULL ? results->n_unfinished : 0;
}

/**
 * ccl_prof_get_eff_duration:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 *
 * Gives the time during which at least one event was running.
 *
 * Returns: the time in nanoseconds
 */
cl_ulong
ccl_prof_get_eff_duration (CCLProf *prof)
{
  CCLResults *results = peek_results (prof, G_STRFUNC);

  return results != NULL ? results->eff_duration : 0;
}

static void
restart_cursor (CCLProf *self, CCLResultKind kind, int sort, const char *caller)
{
  CCLResults *results = peek_results (self, caller);
  if (results == NULL)
    return;

  GPtrArray *list = ccl_results_list (results, kind, sort);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_clear_pointer (&self->cursors[kind].list, g_ptr_array_unref);
  self->cursors[kind] = (Cursor){ list, 0 };
}

static gconstpointer
advance_cursor (CCLProf *self, CCLResultKind kind, const char *caller)
{
  if (peek_results (self, caller) == NULL)
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Cursor *cursor = &self->cursors[kind];

  return cursor->list != NULL && cursor->position < cursor->list->len
             ? cursor->list->pdata[cursor->position++]
             : NULL;
}

/**
 * ccl_prof_iter_agg_init:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 * @sort: a #CCLProfAggSort combined with a #CCLProfSortOrder
 *
 * Restarts the cursor over the aggregates: one for each event name.
 */
void
ccl_prof_iter_agg_init (CCLProf *prof, int sort)
{
  restart_cursor (prof, CCL_RESULT_AGG, sort, G_STRFUNC);
}

/**
 * ccl_prof_iter_agg_next:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 *
 * Moves the cursor to the next aggregate.
 *
 * Returns: (transfer none) (nullable): the next, valid as long as @prof, or %NULL after the last
 */
const CCLProfAgg *
ccl_prof_iter_agg_next (CCLProf *prof)
{
  return advance_cursor (prof, CCL_RESULT_AGG, G_STRFUNC);
}

/**
 * ccl_prof_iter_info_init:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 * @sort: a #CCLProfInfoSort combined with a #CCLProfSortOrder
 *
 * Restarts the cursor over the infos: one for each event.
 */
void
ccl_prof_iter_info_init (CCLProf *prof, int sort)
{
  restart_cursor (prof, CCL_RESULT_INFO, sort, G_STRFUNC);
}

/**
 * ccl_prof_iter_info_next:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 *
 * Moves the cursor to the next info.
 *
 * Returns: (transfer none) (nullable): the next, valid as long as @prof, or %NULL after the last
 */
const CCLProfInfo *
ccl_prof_iter_info_next (CCLProf *prof)
{
  return advance_cursor (prof, CCL_RESULT_INFO, G_STRFUNC);
}

/**
 * ccl_prof_iter_inst_init:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 * @sort: a #CCLProfInstSort combined with a #CCLProfSortOrder
 *
 * Restarts the cursor over the instants: a start and an end for each event that took time.
 */
void
ccl_prof_iter_inst_init (CCLProf *prof, int sort)
{
  restart_cursor (prof, CCL_RESULT_INST, sort, G_STRFUNC);
}

/**
 * ccl_prof_iter_inst_next:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 *
 * Moves the cursor to the next instant.
 *
 * Returns: (transfer none) (nullable): the next, valid as long as @prof, or %NULL after the last
 */
const CCLProfInst *
ccl_prof_iter_inst_next (CCLProf *prof)
{
  return advance_cursor (prof, CCL_RESULT_INST, G_STRFUNC);
}

/**
 * ccl_prof_iter_overlap_init:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 * @sort: a #CCLProfOverlapSort combined with a #CCLProfSortOrder
 *
 * Restarts the cursor over the overlaps: one for each pair of names whose events ran at once.
 */
void
ccl_prof_iter_overlap_init (CCLProf *prof, int sort)
{
  restart_cursor (prof, CCL_RESULT_OVERLAP, sort, G_STRFUNC);
}

/**
 * ccl_prof_iter_overlap_next:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 *
 * Moves the cursor to the next overlap.
 *
 * Returns: (transfer none) (nullable): the next, valid as long as @prof, or %NULL after the last
 */
const CCLProfOverlap *
ccl_prof_iter_overlap_next (CCLProf *prof)
{
  return advance_cursor (prof, CCL_RESULT_OVERLAP, G_STRFUNC);
}

/**
 * ccl_prof_get_summary:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 * @agg_sort: a #CCLProfAggSort combined with a #CCLProfSortOrder
 * @overlap_sort: a #CCLProfOverlapSort combined with a #CCLProfSortOrder
 *
 * Lays out the aggregates and overlaps as tables, with the totals, the timer's reading and, if there
 * were any, the number of unfinished events. The text is the same in every locale.
 *
 * Returns: (transfer none) (nullable): the text, valid until this is called again, or %NULL if
 *   there are no results
 */
const char *
ccl_prof_get_summary (CCLProf *prof, int agg_sort, int overlap_sort)
{
  CCLResults *results = peek_results (prof, G_STRFUNC);
  if (results == NULL)
    return NULL;

  char *summary = ccl_results_summarize (results, agg_sort, overlap_sort, read_timer (prof));
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&prof->lock);

  g_free (prof->summary);
  prof->summary = summary;
  return summary;
}

/**
 * ccl_prof_print_summary:
 * @prof: (nullable): a profiler, after ccl_prof_calc()
 *
 * Prints the summary on standard output, with the longest times first.
 */
void
ccl_prof_print_summary (CCLProf *prof)
{
  CCLResults *results = peek_results (prof, G_STRFUNC);
  if (results == NULL)
    return;

  g_autofree char *summary = ccl_results_summarize (
      results, CCL_PROF_AGG_SORT_TIME | CCL_PROF_SORT_DESC,
      CCL_PROF_OVERLAP_SORT_DURATION | CCL_PROF_SORT_DESC, read_timer (prof));

  fputs (summary, stdout);
}
