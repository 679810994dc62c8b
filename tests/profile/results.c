/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The profiler's arithmetic and summary, on times that no driver could be made to give. */

#include "ccl-test.h"

#include <string.h>

#include "profile/ccl-results-private.h"

#define MAX_NAMES 6
#define MAX_EVENTS 24
#define TICKS 40

#define AGGS_BY_TIME (CCL_PROF_AGG_SORT_TIME | CCL_PROF_SORT_DESC)
#define OVERLAPS_BY_TIME (CCL_PROF_OVERLAP_SORT_DURATION | CCL_PROF_SORT_DESC)

static void
add (CCLResults *results, const char *name, cl_ulong start, cl_ulong end)
{
  ccl_results_add (results, &(CCLProfInfo){ name, CL_COMMAND_MARKER, "q", 0, 0, start, end });
}

static void
test_example (void)
{
  g_autoptr (CCLResults) results = ccl_results_new ();

  add (results, "A", 0, 10);
  add (results, "A", 6, 8);
  add (results, "B", 4, 12);
  ccl_results_finish (results);

  g_assert_cmpuint (ccl_results_get_agg (results, "A")->absolute_time, ==, 12);
  g_assert_cmpfloat (ccl_results_get_agg (results, "B")->relative_time, ==, (double) 0.4);
  g_assert_null (ccl_results_get_agg (results, "C"));
  g_assert_cmpuint (results->duration, ==, 20);
  g_assert_cmpuint (results->eff_duration, ==, 12);

  g_autoptr (GPtrArray) list = ccl_results_list (results, CCL_RESULT_OVERLAP, OVERLAPS_BY_TIME);
  g_assert_cmpuint (list->len, ==, 2);
  g_assert_cmpuint (((CCLProfOverlap *) list->pdata[0])->duration, ==, 8);
  g_assert_cmpuint (((CCLProfOverlap *) list->pdata[1])->duration, ==, 2);
}

/* A slow reference implementation, which adds up the running events at each moment. Each event's
 * name is one letter. */
typedef struct
{
  cl_ulong time[MAX_NAMES], overlap[MAX_NAMES][MAX_NAMES], duration, eff_duration;
} Model;

static void
model_tick (Model *model, const int *running, int n_running, cl_ulong length)
{
  model->eff_duration += n_running > 0 ? length : 0;
  for (int i = 0; i < n_running; i++)
    {
      model->time[running[i]] += length;
      model->duration += length;
      for (int j = 0; j < i; j++)
        model->overlap[MIN (running[i], running[j])][MAX (running[i], running[j])] += length;
    }
}

static void
check_random_case (GRand *rand)
{
  g_autoptr (CCLResults) results = ccl_results_new ();
  int n_names = g_rand_int_range (rand, 1, MAX_NAMES + 1);
  int n_events = g_rand_int_range (rand, 0, MAX_EVENTS + 1);
  int longest = g_rand_int_range (rand, 1, TICKS);
  cl_ulong tick = g_rand_boolean (rand) ? 1 : 1000000007;
  cl_ulong zero = g_rand_boolean (rand) ? 0 : G_MAXUINT64 - tick * 3 * TICKS;
  int running[2 * TICKS][MAX_EVENTS] = { 0 }, n_running[2 * TICKS] = { 0 };
  gboolean used[MAX_NAMES] = { 0 };
  Model model = { 0 };

  for (int i = 0; i < n_events; i++)
    {
      int name = g_rand_int_range (rand, 0, n_names), start = g_rand_int_range (rand, 1, TICKS);
      int end = start + g_rand_int_range (rand, -1, longest + 1);

      add (results, (char[]){ (char) ('a' + name), 0 }, zero + start * tick, zero + end * tick);
      used[name] = TRUE;
      for (int t = start; t < end; t++)
        running[t][n_running[t]++] = name;
    }
  ccl_results_finish (results);
  for (int t = 0; t < 2 * TICKS; t++)
    model_tick (&model, running[t], n_running[t], tick);

  g_assert_cmpuint (results->duration, ==, model.duration);
  g_assert_cmpuint (results->eff_duration, ==, model.eff_duration);
  for (int i = 0; i < MAX_NAMES; i++)
    {
      const CCLProfAgg *agg = ccl_results_get_agg (results, (char[]){ (char) ('a' + i), 0 });

      g_assert_cmpint (agg != NULL, ==, used[i]);
      g_assert_cmpuint (agg != NULL ? agg->absolute_time : 0, ==, model.time[i]);
    }

  g_autoptr (GPtrArray) list = ccl_results_list (results, CCL_RESULT_OVERLAP, OVERLAPS_BY_TIME);
  cl_ulong found[MAX_NAMES][MAX_NAMES] = { 0 };

  for (guint i = 0; i < list->len; i++)
    {
      const CCLProfOverlap *overlap = list->pdata[i];
      int a = overlap->event1_name[0] - 'a', b = overlap->event2_name[0] - 'a';

      g_assert_cmpuint (overlap->duration, >, 0);
      g_assert_cmpuint (found[MIN (a, b)][MAX (a, b)], ==, 0);
      found[MIN (a, b)][MAX (a, b)] = overlap->duration;
    }
  g_assert_cmpmem (found, sizeof found, model.overlap, sizeof model.overlap);
}

static void
test_model (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < 5000; i++)
    check_random_case (rand);
}

/* Inputs on which comparing each pair of events would take too long, or a table of all pairs of
 * names would not fit in memory. */
static void
test_crowds (void)
{
  const cl_ulong n = 200000;
  g_autoptr (CCLResults) same = ccl_results_new ();
  g_autoptr (CCLResults) distinct = ccl_results_new ();

  for (cl_ulong i = 0; i < n; i++)
    {
      g_autofree char *name = g_strdup_printf ("%u", (guint) i);

      add (same, "x", 5, 15);
      add (distinct, name, 2 * i, 2 * i + 3);
    }
  ccl_results_finish (same);
  ccl_results_finish (distinct);

  g_assert_cmpuint (same->eff_duration, ==, 10);
  g_assert_cmpuint (g_array_index (same->records[CCL_RESULT_OVERLAP], CCLProfOverlap, 0).duration,
                    ==, n * (n - 1) / 2 * 10);
  g_assert_cmpuint (distinct->eff_duration, ==, 2 * n + 1);
  g_assert_cmpuint (distinct->records[CCL_RESULT_OVERLAP]->len, ==, n - 1);
}

static char *
describe (CCLResultKind kind, gconstpointer record)
{
  const CCLProfInst *inst = record;
  const CCLProfOverlap *overlap = record;

  if (kind == CCL_RESULT_INST)
    return g_strconcat (inst->type == CCL_PROF_INST_TYPE_START ? "+" : "-", inst->event_name, NULL);
  if (kind == CCL_RESULT_OVERLAP)
    return g_strconcat (overlap->event1_name, overlap->event2_name, NULL);
  return g_strdup (*(const char *const *) record);
}

static void
test_sorting (void)
{
  const CCLProfInfo infos[] = {
    { "b", 0, "1", 3, 2, 10, 30 },
    { "a", 0, "3", 2, 3, 12, 21 },
    { "C", 0, "2", 1, 1, 15, 25 },
  };
  const struct
  {
    CCLResultKind kind;
    int key;
    const char *ascending;
  } cases[] = {
    { CCL_RESULT_AGG, CCL_PROF_AGG_SORT_NAME, "C a b" },
    { CCL_RESULT_AGG, CCL_PROF_AGG_SORT_TIME, "a C b" },
    { CCL_RESULT_INFO, CCL_PROF_INFO_SORT_NAME_EVENT, "C a b" },
    { CCL_RESULT_INFO, CCL_PROF_INFO_SORT_NAME_QUEUE, "b C a" },
    { CCL_RESULT_INFO, CCL_PROF_INFO_SORT_T_QUEUED, "C a b" },
    { CCL_RESULT_INFO, CCL_PROF_INFO_SORT_T_SUBMIT, "C b a" },
    { CCL_RESULT_INFO, CCL_PROF_INFO_SORT_T_START, "b a C" },
    { CCL_RESULT_INFO, CCL_PROF_INFO_SORT_T_END, "a C b" },
    { CCL_RESULT_INST, CCL_PROF_INST_SORT_INSTANT, "+b +a +C -a -C -b" },
    { CCL_RESULT_INST, CCL_PROF_INST_SORT_ID, "+b -b +a -a +C -C" },
    { CCL_RESULT_OVERLAP, CCL_PROF_OVERLAP_SORT_NAME, "aC bC ba" },
    { CCL_RESULT_OVERLAP, CCL_PROF_OVERLAP_SORT_DURATION, "aC ba bC" },
  };
  g_autoptr (CCLResults) results = ccl_results_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (infos); i++)
    ccl_results_add (results, &infos[i]);
  ccl_results_finish (results);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) expected = g_strsplit (cases[i].ascending, " ", -1);
      g_autoptr (GPtrArray) up = ccl_results_list (results, cases[i].kind, cases[i].key);
      g_autoptr (GPtrArray) down =
          ccl_results_list (results, cases[i].kind, cases[i].key | CCL_PROF_SORT_DESC);

      g_assert_cmpuint (up->len, ==, g_strv_length (expected));
      for (guint j = 0; j < up->len; j++)
        {
          g_autofree char *text = describe (cases[i].kind, up->pdata[j]);

          g_assert_cmpstr (text, ==, expected[j]);
          g_assert_true (up->pdata[j] == down->pdata[up->len - 1 - j]);
        }
    }
}

#define RULE "   ------------------------------------------------------------------\n"
#define AGG_HEADING                                                                                \
  "\n Aggregate times by event  :\n" RULE                                                          \
  "   | Event name                     | Rel. time (%) | Abs. time (s) |\n" RULE

static void
test_summary (void)
{
  g_autoptr (CCLResults) results = ccl_results_new ();

  add (results, "blur", 0, 3000000);
  add (results, "READ_BUFFER", 2500000, 3500000);
  ccl_results_finish (results);

  g_autofree char *text = ccl_results_summarize (results, AGGS_BY_TIME, OVERLAPS_BY_TIME, 0.01);
  /* clang-format off */
  g_assert_cmpstr (text, ==, AGG_HEADING
    "   | blur                           |       75.0000 |    3.0000e-03 |\n"
    "   | READ_BUFFER                    |       25.0000 |    1.0000e-03 |\n" RULE
    "                                    |         Total |    4.0000e-03 |\n"
    "                                    ---------------------------------\n"
    " Event overlaps            :\n" RULE
    "   | Event 1                | Event2                 | Overlap (s)  |\n" RULE
    "   | blur                   | READ_BUFFER            |   5.0000e-04 |\n" RULE
    "                            |                  Total |   5.0000e-04 |\n"
    "                            -----------------------------------------\n"
    " Tot. of all events (eff.) : 3.500000e-03s\n"
    " Total elapsed time        : 1.000000e-02s\n"
    " Time spent in device      : 35.00%\n"
    " Time spent in host        : 65.00%\n\n");
  /* clang-format on */
}

static void
test_no_time (void)
{
  g_autoptr (CCLResults) results = ccl_results_new ();

  add (results, "0123456789012345678901234567890123456789", 7, 7);
  add (results, "12345678901234567890123456789é", 9, 8);
  ccl_results_finish (results);

  g_autoptr (GPtrArray) instants =
      ccl_results_list (results, CCL_RESULT_INST, CCL_PROF_INST_SORT_ID);
  g_assert_cmpuint (instants->len, ==, 0);

  g_autofree char *text = ccl_results_summarize (results, 0, OVERLAPS_BY_TIME, -1);
  /* clang-format off */
  g_assert_cmpstr (text, ==, AGG_HEADING
    "   | 012345678901234567890123456789 |        0.0000 |    0.0000e+00 |\n"
    "   | 12345678901234567890123456789  |        0.0000 |    0.0000e+00 |\n" RULE
    " Event overlaps            : None\n\n");
  /* clang-format on */
}

static void
test_export_from_zero (void)
{
  g_autoptr (CCLResults) results = ccl_results_new ();

  add (results, "long", 1000, 1500);
  add (results, "instant", 900, 900);
  add (results, "backward", 2000, 0);
  ccl_results_finish (results);

  g_autoptr (GString) text = ccl_results_format_records (results);
  g_assert_cmpstr (text->str, ==, "q\t0\t0\tinstant\nq\t100\t600\tlong\nq\t1100\t0\tbackward\n");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/results/example", test_example);
  test_add_bare ("/results/model", test_model);
  test_add_bare ("/results/crowds", test_crowds);
  test_add_bare ("/results/sorting", test_sorting);
  test_add_bare ("/results/summary", test_summary);
  test_add_bare ("/results/no-time", test_no_time);
  test_add_bare ("/results/export-from-zero", test_export_from_zero);
  return g_test_run ();
}
