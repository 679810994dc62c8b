/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* CCL_TRACE is read once and acts at exit, so each test runs this program again, as a scenario. */

#include "ccl-test-tool.h"

#include <sys/resource.h>
#include <sys/wait.h>

#define SOURCE "kernel void twice (global int *x) { x[get_global_id (0)] *= 2; }"
#define N_THREADS 3
#define N_ROUNDS 1000

static const char *program_path;

/* The scenarios. */

static void
print_state (CCLContext *ctx, CCLQueue *queue)
{
  g_print ("counts %d %d %d, events", ccl_wrapper_ref_count ((CCLWrapper *) ctx),
           ccl_wrapper_ref_count ((CCLWrapper *) ccl_context_get_device (ctx, 0, NULL)),
           ccl_wrapper_ref_count ((CCLWrapper *) queue));
  ccl_queue_iter_event_init (queue);
  for (CCLEvent *event; (event = ccl_queue_iter_event_next (queue)) != NULL;)
    g_print (" %s:%d", ccl_event_get_final_name (event),
             ccl_wrapper_ref_count ((CCLWrapper *) event));
  g_print ("\n");
}

/* Each way to enqueue. It prints what a program could notice of a trace. */
static void
run_job (CCLContext *ctx, CCLQueue *queue, GError **err)
{
  g_autoptr (CCLQueue) second = ccl_queue_new_full (ctx, NULL, NULL, err);
  g_autoptr (CCLProgram) program = ccl_program_load (ctx, g_getenv ("KERNEL_FILE"), "-D N=1", err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (ctx, CL_MEM_READ_WRITE, 64, NULL, err);
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  cl_int x[16] = { 3 };
  cl_event raw;

  ccl_buffer_enqueue_write (buffer, queue, CL_FALSE, 0, sizeof x, x, NULL, err);
  ccl_program_enqueue_kernel (program, "twice", queue, 1, NULL, &(size_t){ 16 }, NULL, NULL, err,
                              buffer, NULL);
  ccl_queue_finish (queue, err);
  ccl_launch (ccl_program_get_kernel (program, "twice", err), second,
              CCL_WITH_LOCAL (CCL_RANGE (16, 1), 4), err, buffer);
  ccl_buffer_read (buffer, second, x, 8, err);
  g_assert_no_error (*err);
  g_assert_cmpint (x[0], ==, 12);

  clEnqueueReadBuffer (ccl_queue_unwrap (queue), ccl_buffer_unwrap (buffer), CL_TRUE, 0, 4, x, 0,
                       NULL, &raw);
  ccl_queue_produce_event (queue, raw);
  print_state (ctx, queue);
  print_state (ctx, second);

  ccl_prof_add_queue (prof, "plain", queue);
  g_assert_false (ccl_prof_calc (prof, NULL));
}

/* It prints the place of each operation. */
static void
run_arrays (CCLContext *ctx G_GNUC_UNUSED, CCLQueue *queue, GError **err)
{
  g_autoptr (CCLArray) x = ccl_array_new (queue, guint8, 3, err);
  g_autoptr (CCLArray) y = ccl_array_new (queue, int, 3, err);

#define PLACE_OF(call) ((call), G_STRLOC)
  g_print ("%s\n", PLACE_OF (ccl_each ("x[i] = i", err, x)));
  g_print ("%s\n", PLACE_OF (ccl_sum (&(int){ 0 }, "x[i]", err, x)));
  g_print ("%s\n", PLACE_OF (ccl_scan (y, CCL_SCAN_INCLUSIVE, "x[i]", err, x)));
  g_print ("%s\n", PLACE_OF (ccl_select (y, NULL, "x[i]", "true", err, x)));
  g_print ("%s\n", PLACE_OF (ccl_histogram (y, "x[i]", err, x)));
  g_print ("%s\n", PLACE_OF (ccl_array_sort (x, NULL, CCL_SORT_ASCENDING, err)));
  ccl_queue_finish (queue, err);
}

static void
read_bytes (CCLQueue *queue, int count, GError **err)
{
  g_autoptr (CCLBuffer) buffer =
      ccl_buffer_new (ccl_queue_get_context (queue, err), CL_MEM_READ_WRITE, 4, NULL, err);

  /* Unlike a write, a blocking read has surely ended when it returns. */
  for (int i = 0; i < count; i++)
    ccl_buffer_read (buffer, queue, (char[4]){ 0 }, 4, err);
}

/* Leaves all alive, with a command that can never run. */
static void
run_untidy (CCLContext *ctx, CCLQueue *queue, GError **err)
{
  static CCLEvent *gate;
  CCLEventWaitList wait = NULL;

  gate = ccl_user_event_new (ctx, err);
  read_bytes (queue, 3, err);
  ccl_enqueue_marker (queue, ccl_ewl (&wait, gate, NULL), err);
  g_assert_no_error (*err);
  exit (0);
}

/* Names one command at once, and others when they are already in the file. */
static void
run_names (CCLContext *ctx, CCLQueue *queue, GError **err)
{
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (ctx, CL_MEM_READ_WRITE, 4, NULL, err);
  CCLEvent *events[3];

  for (size_t i = 0; i < 3; i++)
    events[i] =
        ccl_buffer_enqueue_read (buffer, queue, CL_TRUE, 0, i + 1, (char[4]){ 0 }, NULL, err);
  ccl_event_set_name (events[0], "early");
  ccl_event_wait_sync (events[2], err);
  ccl_queue_finish (queue, err);

  ccl_event_set_name (events[1], "a \",\"cat\":\"b");
  ccl_event_set_name (events[1], "late \"é\"");
  ccl_event_set_name (events[2], "for a while");
  ccl_event_set_name (events[2], NULL);
}

static void
run_killed (CCLContext *ctx G_GNUC_UNUSED, CCLQueue *queue, GError **err)
{
  read_bytes (queue, N_ROUNDS, err);
  raise (SIGKILL);
}

static gpointer
read_in_thread (gpointer ctx)
{
  g_autoptr (CCLQueue) queue = ccl_queue_new (ctx, NULL, 0, NULL);

  read_bytes (queue, N_ROUNDS, NULL);
  return NULL;
}

static void
run_threads (CCLContext *ctx, CCLQueue *queue G_GNUC_UNUSED, GError **err G_GNUC_UNUSED)
{
  GThread *threads[N_THREADS];

  for (int i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new (NULL, read_in_thread, ctx);
  for (int i = 0; i < N_THREADS; i++)
    g_thread_join (threads[i]);
}

static void
run_out_of_room (CCLContext *ctx G_GNUC_UNUSED, CCLQueue *queue, GError **err)
{
  signal (SIGXFSZ, SIG_IGN);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 100000, 100000 });
  read_bytes (queue, N_ROUNDS, err);
}

static int
run_scenario (const char *name)
{
  static const struct
  {
    const char *name;
    void (*run) (CCLContext *ctx, CCLQueue *queue, GError **err);
  } scenarios[] = { { "job", run_job },
                    { "untidy", run_untidy },
                    { "names", run_names },
                    { "killed", run_killed },
                    { "arrays", run_arrays },
                    { "threads", run_threads },
                    { "out-of-room", run_out_of_room } };
  GError *err = NULL;
  CCLContext *ctx = ccl_context_new_from_device_index (&(cl_uint){ 0 }, &err);
  CCLQueue *queue = ccl_queue_new (ctx, NULL, 0, &err);

  for (gsize i = 0; i < G_N_ELEMENTS (scenarios); i++)
    if (g_str_equal (scenarios[i].name, name))
      scenarios[i].run (ctx, queue, &err);
  g_assert_no_error (err);
  ccl_queue_destroy (queue);
  ccl_context_destroy (ctx);
  g_assert_true (ccl_wrapper_memcheck ());
  return 0;
}

/* The tests. */

static ToolRun *
spawn (const char *scenario, const char *path)
{
  g_auto (GStrv) env = g_environ_setenv (g_get_environ (), "CCL_TRACE", path, TRUE);
  ToolRun *run = g_new (ToolRun, 1);
  g_autoptr (GError) err = NULL;

  env = g_environ_setenv (env, "KERNEL_FILE", test_write ("my é.cl", SOURCE), TRUE);
  env = g_environ_setenv (env, "CCL_CACHE", "0", TRUE);
  env = g_environ_unsetenv (env, "G_DEBUG");
  g_spawn_sync (NULL, (char *[]){ (char *) program_path, "--scenario", (char *) scenario, NULL },
                env, G_SPAWN_DEFAULT, NULL, NULL, &run->out, &run->err, &run->status, &err);
  g_assert_no_error (err);
  g_test_message ("%s", run->err);
  return run;
}

typedef struct
{
  GString *text;  /* a line for each track and span, less the times */
  GString *waits; /* the names of the host's waits, which are not in @text or @n_spans */
  guint n_spans;
  double first, last;
} Summary;

static void
summary_clear (Summary *summary)
{
  g_string_free (summary->text, TRUE);
  g_string_free (summary->waits, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Summary, summary_clear)

/* It also checks that no two spans of a track overlap. */
static Summary
summarize (const char *json)
{
  g_autoptr (JsonNode) root = tool_run_parse_json (&(ToolRun){ .out = (char *) json });
  JsonArray *events = json_object_get_array_member (json_node_get_object (root), "traceEvents");
  Summary summary = { g_string_new (NULL), g_string_new (NULL), 0, G_MAXDOUBLE, 0 };
  double ends[16] = { 0 };

  for (guint i = 1; i < json_array_get_length (events); i++)
    {
      JsonObject *event = json_array_get_object_element (events, i);
      gint64 track = json_object_get_int_member (event, "tid");
      JsonNode *args = json_object_get_member (event, "args");
      g_autofree char *details = args != NULL ? json_to_string (args, FALSE) : g_strdup ("");

      if (g_str_equal (json_object_get_string_member_with_default (event, "cat", ""), "wait"))
        {
          g_string_append_printf (summary.waits, "%s\n",
                                  json_object_get_string_member (event, "name"));
          continue;
        }

      g_string_append_printf (summary.text, "%d %s %s%s\n", (int) track,
                              json_object_get_string_member_with_default (event, "cat", "-"),
                              json_object_get_string_member (event, "name"), details);
      if (!g_str_equal (json_object_get_string_member (event, "ph"), "X"))
        continue;

      double start = json_object_get_double_member (event, "ts");

      g_assert_cmpint (track, <, G_N_ELEMENTS (ends));
      g_assert_cmpfloat (start, >=, ends[track] - 0.0005);
      ends[track] = start + json_object_get_double_member (event, "dur");
      summary.first = MIN (summary.first, start);
      summary.last = MAX (summary.last, ends[track]);
      summary.n_spans++;
    }
  return summary;
}

static Summary
summarize_file (const char *path)
{
  g_autofree char *json = NULL;

  g_assert_true (g_file_get_contents (path, &json, NULL, NULL));
  return summarize (json);
}

static void
test_job (void)
{
  g_autofree char *longer = g_strnfill (10000, 'x');
  const char *path = test_write ("a trace.json", longer);
  g_autoptr (ToolRun) plain = spawn ("job", "");
  gint64 before = g_get_monotonic_time ();
  g_autoptr (ToolRun) traced = spawn ("job", path);
  gint64 elapsed = g_get_monotonic_time () - before;
  g_auto (Summary) summary = summarize_file (path);

  g_assert_cmpint (traced->status, ==, 0);
  g_assert_cmpstr (traced->out, ==, plain->out);
  g_assert_cmpstr (traced->err, ==, plain->err);
  g_test_message ("%s", summary.text->str);
  g_assert_true (g_pattern_match_simple (
      "1 - thread_name{\"name\":\"Queue 1: *\"}\n"
      "2 - thread_name{\"name\":\"Queue 2: *\"}\n"
      "3 - thread_name{\"name\":\"Builds\"}\n"
      "3 build Build my é.cl{\"options\":\"-D N=1\"}\n"
      "4 - thread_name{\"name\":\"Host waits\"}\n"
      "1 memory WRITE_BUFFER{\"bytes\":64}\n"
      "1 kernel twice{\"global\":[16],\"local\":null*}\n"
      "2 kernel twice{\"global\":[16,1],\"local\":[4,1],\"site\":\"*trace.c:*\"}\n"
      "2 memory READ_BUFFER{\"bytes\":8}\n"
      "1 memory READ_BUFFER\n",
      summary.text->str));

  g_assert_cmpstr (summary.waits->str, ==, "Wait for a queue\nWait for READ_BUFFER\n");
#ifdef __GLIBC__
  assert_contains (summary.text->str, "\"site\":\"queue_trace+0x");
#endif

  /* Whatever the device counts from, all is on the host's clock. */
  g_assert_cmpfloat (summary.last, <, elapsed);

  g_autoptr (ToolRun) plot = tool_run ("ccl_plot_events", path);
  assert_contains (plot->out, "<title>twice\n");
}

static void
test_arrays (void)
{
  const char *path = test_path ("trace.json");
  g_autoptr (ToolRun) run = spawn ("arrays", path);
  g_auto (Summary) summary = summarize_file (path);
  g_auto (GStrv) places = g_strsplit (g_strchomp (run->out), "\n", -1);

  g_assert_cmpint (run->status, ==, 0);
  g_assert_cmpuint (g_strv_length (places), ==, 6);
  for (GStrv place = places; *place != NULL; place++)
    {
      g_autofree char *site = g_strdup_printf ("\"site\":\"%s\"", *place);

      assert_contains (summary.text->str, site);
    }
  g_assert_null (strstr (summary.text->str, "+0x"));
}

static void
test_names (void)
{
  const char *path = test_path ("trace.json");
  g_autoptr (ToolRun) run = spawn ("names", path);
  g_auto (Summary) summary = summarize_file (path);

  g_assert_cmpint (run->status, ==, 0);
  g_assert_cmpuint (summary.n_spans, ==, 3);
  assert_contains (summary.text->str, "1 memory early{\"bytes\":1}\n1 memory late "
                                      "\"é\"{\"bytes\":2}\n1 memory READ_BUFFER{\"bytes\":3}\n");
  assert_contains (summary.waits->str, "Wait for events\n");
}

static void
test_untidy (void)
{
  const char *path = test_path ("trace.json");
  g_autoptr (ToolRun) run = spawn ("untidy", path);
  g_auto (Summary) summary = summarize_file (path);

  g_assert_cmpint (run->status, ==, 0);
  g_assert_cmpuint (summary.n_spans, ==, 3);
}

static void
test_pipe (void)
{
  g_autoptr (ToolRun) run = spawn ("untidy", "/dev/stdout");
  g_auto (Summary) summary = summarize (run->out);

  g_assert_cmpuint (summary.n_spans, ==, 3);
}

/* This also shows that commands are written out as the program goes, and do not pile up. */
static void
test_killed (void)
{
  const char *path = test_path ("trace.json");
  g_autoptr (ToolRun) run = spawn ("killed", path);
  g_auto (Summary) summary = summarize_file (path);

  g_assert_true (WIFSIGNALED (run->status));
  g_assert_cmpuint (summary.n_spans, >, N_ROUNDS - 256);
}

static void
test_threads (Fixture *f)
{
  if (test_skip_unless (!test_driver_is (f, "Oclgrind"), "a thread-safe runtime"))
    return;

  const char *path = test_path ("trace.json");
  g_autoptr (ToolRun) run = spawn ("threads", path);
  g_auto (Summary) summary = summarize_file (path);

  g_assert_cmpint (run->status, ==, 0);
  g_assert_cmpuint (summary.n_spans, ==, N_THREADS * N_ROUNDS);
}

static void
test_unwritable (void)
{
  const char *path = test_path ("trace.json");
  g_autofree char *missing = g_build_filename (test_path ("missing"), "trace.json", NULL);
  g_autoptr (ToolRun) unopened = spawn ("out-of-room", missing);
  g_autoptr (ToolRun) full = spawn ("out-of-room", path);
  g_auto (Summary) summary = summarize_file (path);

  g_assert_cmpint (unopened->status + full->status, ==, 0);
  assert_contains (unopened->err, "Cannot write the trace");
  assert_contains (full->err, "Cannot write the trace");
  g_assert_cmpuint (summary.n_spans, >, 0);
}

static void
test_profiler_export (Fixture *f)
{
  g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, CL_QUEUE_PROFILING_ENABLE, &f->err);
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  const char *path = test_path ("trace.json");

  read_bytes (queue, 2, &f->err);
  ccl_queue_iter_event_init (queue);
  ccl_event_set_name (ccl_queue_iter_event_next (queue), "\"a\\\n\xff");
  ccl_prof_add_queue (prof, "<q>", queue);
  ccl_prof_calc (prof, &f->err);
  g_assert_true (ccl_prof_export_trace_file (prof, path, &f->err));

  g_auto (Summary) summary = summarize_file (path);
  g_assert_cmpstr (summary.text->str, ==,
                   "1 - thread_name{\"name\":\"<q>\"}\n1 memory \"a\\\n�\n1 memory READ_BUFFER\n");
  g_assert_cmpfloat (summary.first, ==, 0);
  g_assert_cmpfloat (summary.last * 1000 + 0.5, >=, ccl_prof_get_eff_duration (prof));
}

int
main (int argc, char **argv)
{
  if (argc == 3 && g_str_equal (argv[1], "--scenario"))
    return run_scenario (argv[2]);

  program_path = argv[0];
  test_init (&argc, &argv);
  test_add_bare ("/trace/job", test_job);
  test_add_bare ("/trace/arrays", test_arrays);
  test_add_bare ("/trace/names", test_names);
  test_add_bare ("/trace/untidy", test_untidy);
  test_add_bare ("/trace/pipe", test_pipe);
  test_add_bare ("/trace/killed", test_killed);
  test_add ("/trace/threads", test_threads);
  test_add_bare ("/trace/unwritable", test_unwritable);
  test_add ("/trace/profiler-export", test_profiler_export);
  return g_test_run ();
}
