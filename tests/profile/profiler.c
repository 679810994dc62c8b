/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test.h"

#include <glib/gstdio.h>
#include <string.h>

#define SIZE 65536

static CCLQueue *
new_queue (Fixture *f)
{
  return ccl_queue_new (f->ctx, f->device, CL_QUEUE_PROFILING_ENABLE, &f->err);
}

/* Runs one write to its end. */
static CCLEvent *
run_write (Fixture *f, CCLQueue *queue, const char *name)
{
  static char data[SIZE];
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, CL_MEM_READ_WRITE, SIZE, NULL, &f->err);
  CCLEvent *event =
      ccl_buffer_enqueue_write (buffer, queue, CL_FALSE, 0, SIZE, data, NULL, &f->err);

  ccl_event_set_name (event, name);
  ccl_queue_finish (queue, &f->err);
  g_assert_no_error (f->err);
  return event;
}

/* A profile of queue "q", with the events "first" and "second". */
static CCLProf *
new_profile (Fixture *f)
{
  g_autoptr (CCLQueue) queue = new_queue (f);
  CCLProf *prof = ccl_prof_new ();

  run_write (f, queue, "first");
  run_write (f, queue, "second");
  ccl_prof_add_queue (prof, "q", queue);
  g_assert_true (ccl_prof_calc (prof, &f->err));
  return prof;
}

static guint
count_events (CCLQueue *queue)
{
  guint count = 0;

  ccl_queue_iter_event_init (queue);
  while (ccl_queue_iter_event_next (queue) != NULL)
    count++;
  return count;
}

static guint
count_infos (CCLProf *prof)
{
  guint count = 0;

  ccl_prof_iter_info_init (prof, CCL_PROF_INFO_SORT_T_START);
  while (ccl_prof_iter_info_next (prof) != NULL)
    count++;
  return count;
}

static void
test_timer (void)
{
  g_autoptr (CCLProf) prof = ccl_prof_new ();

  g_assert_true (ccl_wrapper_memcheck ());
  g_assert_cmpfloat (ccl_prof_time_elapsed (prof), ==, 0);
  ccl_prof_start (prof);
  g_usleep (2000);
  g_assert_cmpfloat (ccl_prof_time_elapsed (prof), >, 0.001);
  ccl_prof_stop (prof);

  double elapsed = ccl_prof_time_elapsed (prof);
  g_usleep (2000);
  ccl_prof_stop (prof);
  g_assert_cmpfloat (ccl_prof_time_elapsed (prof), ==, elapsed);
}

static void
test_results (Fixture *f)
{
  g_autoptr (CCLQueue) one = new_queue (f);
  g_autoptr (CCLQueue) two = new_queue (f);
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  char name[] = "one";

  ccl_prof_add_queue (prof, name, one);
  memcpy (name, "two", sizeof name);
  run_write (f, one, "copy");
  run_write (f, two, "copy");

  CCLEvent *last = run_write (f, two, NULL);
  cl_ulong times[4];

  for (cl_uint i = 0; i < 4; i++)
    times[i] = ccl_event_get_profiling_info_scalar (last, CL_PROFILING_COMMAND_QUEUED + i, cl_ulong,
                                                    &f->err);
  ccl_prof_add_queue (prof, name, two);
  g_assert_true (ccl_prof_calc (prof, &f->err));
  g_assert_cmpuint (count_events (one) + count_events (two), ==, 0);
  g_assert_cmpint (ccl_wrapper_ref_count ((CCLWrapper *) one), ==, 2);

  ccl_prof_iter_info_init (prof, CCL_PROF_INFO_SORT_NAME_EVENT);
  const CCLProfInfo *info = ccl_prof_iter_info_next (prof);
  g_assert_cmpuint (count_infos (prof), ==, 3);
  g_assert_cmpuint (ccl_prof_get_num_unfinished (prof), ==, 0);
  g_assert_cmpstr (info->event_name, ==, "WRITE_BUFFER");
  g_assert_cmpstr (info->queue_name, ==, "two");
  g_assert_cmpuint (info->command_type, ==, CL_COMMAND_WRITE_BUFFER);
  g_assert_cmpmem (((cl_ulong[]){ info->t_queued, info->t_submit, info->t_start, info->t_end }),
                   sizeof times, times, sizeof times);

  ccl_prof_iter_agg_init (prof, CCL_PROF_AGG_SORT_NAME | CCL_PROF_SORT_DESC);
  const CCLProfAgg *copy = ccl_prof_iter_agg_next (prof);
  g_assert_true (copy == ccl_prof_get_agg (prof, "copy"));
  g_assert_cmpuint (ccl_prof_iter_agg_next (prof)->absolute_time, ==, times[3] - times[2]);
  g_assert_null (ccl_prof_iter_agg_next (prof));
  g_assert_cmpuint (ccl_prof_get_duration (prof), ==, copy->absolute_time + times[3] - times[2]);

  /* The ends minus the starts add up to the total duration. */
  cl_ulong sum = 0;
  ccl_prof_iter_inst_init (prof, CCL_PROF_INST_SORT_ID);
  for (const CCLProfInst *inst; (inst = ccl_prof_iter_inst_next (prof)) != NULL;)
    sum += inst->type == CCL_PROF_INST_TYPE_END ? inst->instant : -inst->instant;
  g_assert_cmpuint (sum, ==, ccl_prof_get_duration (prof));

  ccl_prof_iter_overlap_init (prof, CCL_PROF_OVERLAP_SORT_NAME);
  g_assert_cmpint (ccl_prof_iter_overlap_next (prof) == NULL, ==,
                   ccl_prof_get_eff_duration (prof) == ccl_prof_get_duration (prof));
}

static void
test_empty_queue (Fixture *f)
{
  g_autoptr (CCLQueue) queue = new_queue (f);
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  g_autofree char *text = NULL;
  const char *path = test_write ("profile.tsv", "old");

  ccl_prof_add_queue (prof, "idle", queue);
  g_assert_true (ccl_prof_calc (prof, &f->err));
  g_assert_cmpuint (count_infos (prof), ==, 0);
  g_assert_cmpuint (ccl_prof_get_eff_duration (prof), ==, 0);
  g_assert_true (ccl_prof_export_info_file (prof, path, &f->err));
  g_file_get_contents (path, &text, NULL, &f->err);
  g_assert_cmpstr (text, ==, "");
}

static void
test_events_without_times (Fixture *f)
{
  g_autoptr (CCLQueue) queue = new_queue (f);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  CCLEventWaitList wait = NULL;

  run_write (f, queue, "done");
  ccl_queue_produce_event (queue, ccl_event_unwrap (gate));

  g_autoptr (CCLEvent) waiting =
      g_object_ref (ccl_enqueue_marker (queue, ccl_ewl (&wait, gate, NULL), &f->err));

  ccl_prof_add_queue (prof, "q", queue);
  g_assert_true (ccl_prof_calc (prof, &f->err));
  g_assert_cmpuint (count_infos (prof), ==, 1);
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  ccl_queue_finish (queue, &f->err);

  /* The marker counts, and the user event does not. */
  g_assert_cmpuint (ccl_prof_get_num_unfinished (prof), ==, 1);
  g_assert_nonnull (
      strstr (ccl_prof_get_summary (prof, CCL_PROF_AGG_SORT_NAME, CCL_PROF_OVERLAP_SORT_NAME),
              "\n Unfinished events         : 1 (not counted)\n"));
}

static void
test_repeats (Fixture *f)
{
  g_autoptr (CCLQueue) queue = new_queue (f);
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  char name[] = "main";

  ccl_prof_add_queue (prof, "main", f->queue);
  g_test_expect_message ("cf4ocl2", G_LOG_LEVEL_WARNING, "*'main'*");
  ccl_prof_add_queue (prof, name, queue);
  g_test_assert_expected_messages ();
  g_assert_cmpint (ccl_wrapper_ref_count ((CCLWrapper *) f->queue), ==, 1);

  ccl_prof_add_queue (prof, "alias", queue);
  run_write (f, queue, NULL);
  g_assert_true (ccl_prof_calc (prof, &f->err));
  g_assert_cmpuint (count_infos (prof), ==, 1);
}

static void
test_failure_changes_nothing (Fixture *f)
{
  g_autoptr (CCLQueue) before = new_queue (f);
  g_autoptr (CCLQueue) after = new_queue (f);
  g_autoptr (CCLProf) prof = ccl_prof_new ();

  run_write (f, before, NULL);
  run_write (f, after, NULL);
  ccl_prof_add_queue (prof, "before", before);
  ccl_prof_add_queue (prof, "plain", f->queue);
  ccl_prof_add_queue (prof, "after", after);
  g_assert_false (ccl_prof_calc (prof, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_OTHER, "'plain'", "CL_QUEUE_PROFILING_ENABLE");
  g_assert_cmpuint (count_events (before) + count_events (after), ==, 2);
}

static void
test_sticky_error (Fixture *f)
{
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  const char *path = test_path ("profile.tsv");

  g_set_error_literal (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "earlier");
  ccl_prof_add_queue (prof, "q", NULL);
  g_assert_false (ccl_prof_calc (NULL, &f->err));
  g_assert_false (ccl_prof_calc (prof, &f->err));
  ccl_prof_print_summary (prof);
  g_assert_cmpuint (count_infos (prof) + count_infos (NULL), ==, 0);
  g_assert_false (ccl_prof_export_info (prof, NULL, &f->err));
  g_assert_false (ccl_prof_export_info_file (prof, path, &f->err));
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "earlier");
}

static void
test_misuse (Fixture *f)
{
  g_autoptr (CCLProf) fresh = ccl_prof_new ();
  g_autoptr (CCLProf) done = new_profile (f);

  for (int i = 0; i < 4; i++)
    g_test_expect_message ("cf4ocl2", G_LOG_LEVEL_CRITICAL, "*");
  g_assert_null (ccl_prof_get_agg (fresh, "first"));
  g_assert_false (ccl_prof_calc (fresh, &f->err));
  g_assert_false (ccl_prof_calc (done, &f->err));
  ccl_prof_add_queue (done, "late", f->queue);
  g_test_assert_expected_messages ();
  g_assert_cmpuint (count_infos (done), ==, 2);
}

static void
test_summary (Fixture *f)
{
  g_autoptr (CCLProf) prof = new_profile (f);
  const char *text = ccl_prof_get_summary (prof, CCL_PROF_AGG_SORT_NAME | CCL_PROF_SORT_DESC,
                                           CCL_PROF_OVERLAP_SORT_NAME);

  g_assert_true (g_pattern_match_simple ("\n Aggregate*| second *| first *\n\n", text));
  g_assert_null (strstr (text, "elapsed"));
  if (g_test_subprocess ())
    {
      ccl_prof_start (prof);
      ccl_prof_print_summary (prof);
      return;
    }
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_passed ();
  g_test_trap_assert_stdout ("*\n Aggregate times*| first *Total elapsed time*%\n\n*");
}

static void
test_export (Fixture *f)
{
  g_autoptr (CCLProf) prof = new_profile (f);
  const char *path = test_path ("a profile é.tsv");
  g_autofree char *plain = NULL, *custom = NULL;

  ccl_prof_iter_info_init (prof, CCL_PROF_INFO_SORT_T_START);
  const CCLProfInfo *a = ccl_prof_iter_info_next (prof), *b = ccl_prof_iter_info_next (prof);

  ccl_prof_export_info_file (prof, path, &f->err);
  g_file_get_contents (path, &plain, NULL, &f->err);
  g_autofree char *expected_plain =
      g_strdup_printf ("q\t0\t%u\tfirst\nq\t%u\t%u\tsecond\n", (guint) (a->t_end - a->t_start),
                       (guint) (b->t_start - a->t_start), (guint) (b->t_end - a->t_start));
  g_assert_cmpstr (plain, ==, expected_plain);

  CCLProfExportOptions defaults = ccl_prof_get_export_opts ();
  FILE *stream = g_fopen (path, "wb");

  ccl_prof_set_export_opts ((CCLProfExportOptions){ ", ", ";", "'", "%", CL_FALSE });
  g_assert_true (ccl_prof_export_info (prof, stream, &f->err));
  ccl_prof_set_export_opts (defaults);
  fclose (stream);
  g_file_get_contents (path, &custom, NULL, &f->err);
  g_autofree char *expected_first =
      g_strdup_printf ("'q', %" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT ", %%first%%;'q', ",
                       (guint64) a->t_start, (guint64) a->t_end);
  g_assert_true (g_str_has_prefix (custom, expected_first));
}

static void
test_export_errors (Fixture *f)
{
  g_autoptr (CCLProf) prof = new_profile (f);
  g_autofree char *missing = g_build_filename (test_path ("missing"), "out.tsv", NULL);

  g_assert_false (ccl_prof_export_info_file (prof, missing, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_OPENFILE, "out.tsv");

  FILE *full = g_fopen ("/dev/full", "r+b");
  if (full == NULL)
    {
      g_test_skip ("The system has no /dev/full");
      return;
    }
  g_assert_false (ccl_prof_export_info (prof, full, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_STREAM_WRITE, "Cannot export");
  fclose (full);
  g_assert_false (ccl_prof_export_info_file (prof, "/dev/full", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_STREAM_WRITE, "/dev/full");
}

static gpointer
read_results (gpointer prof)
{
  for (int i = 0; i < 200; i++)
    {
      ccl_prof_iter_inst_init (prof, CCL_PROF_INST_SORT_INSTANT);
      ccl_prof_iter_inst_next (prof);
      ccl_prof_start (prof);
      g_assert_nonnull (ccl_prof_get_summary (prof, 0, CCL_PROF_OVERLAP_SORT_NAME));
      g_assert_cmpstr (ccl_prof_get_agg (prof, "first")->event_name, ==, "first");
    }
  return NULL;
}

static void
test_threads (Fixture *f)
{
  g_autoptr (CCLProf) prof = new_profile (f);
  GThread *other = g_thread_new ("reader", read_results, prof);

  read_results (prof);
  g_thread_join (other);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/profiler/timer", test_timer);
  test_add ("/profiler/results", test_results);
  test_add ("/profiler/empty-queue", test_empty_queue);
  test_add ("/profiler/events-without-times", test_events_without_times);
  test_add ("/profiler/repeats", test_repeats);
  test_add ("/profiler/failure-changes-nothing", test_failure_changes_nothing);
  test_add ("/profiler/sticky-error", test_sticky_error);
  test_add ("/profiler/misuse", test_misuse);
  test_add ("/profiler/summary", test_summary);
  test_add ("/profiler/export", test_export);
  test_add ("/profiler/export-errors", test_export_errors);
  test_add ("/profiler/threads", test_threads);
  return g_test_run ();
}
