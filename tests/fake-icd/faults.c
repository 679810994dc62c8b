/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Fails each driver call of each scenario in turn: that call alone, and then it and all later ones. */

#include "scenarios.h"

#include "core/ccl-entry-points-private.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const cl_uint versions[] = { 100, 110, 120, 200, 210, 220, 300 };

static guint n_survived, n_errors;

/* The function that failed in the latest run, or NULL. */
static const char *last_failed;

/* What is being tried, for whoever reads the log of a failure. */
static char attempt[128];

static void
on_abort (int signal_number G_GNUC_UNUSED)
{
  G_GNUC_UNUSED ssize_t written = write (STDERR_FILENO, attempt, strlen (attempt));
}

/* Thousands of files are saved, and none needs to reach the disk. */
int
fsync (int fd G_GNUC_UNUSED)
{
  return 0;
}

static void
empty_cache (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "coracle", NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_assert_cmpint (g_unlink (path), ==, 0);
    }
}

static void
check_clear (const Scenario *scenario, const GError *error)
{
  g_assert_true (g_utf8_validate (error->message, -1, NULL));
  g_assert_null (strstr (error->message, "(null)"));
  if (!(scenario->flags & SCENARIO_SILENT_FAULTS))
    g_assert_error (error, CCL_OCL_ERROR, FAKE_FAULT);
}

/* Gives the number of calls that it made. */
static guint
run (const Scenario *scenario, cl_uint version, guint first, guint last)
{
  g_auto (Rig) rig = rig_new (version);
  g_autoptr (GError) error = NULL;

  g_snprintf (attempt, sizeof attempt, "While failing calls %u to %u on version %u\n", first, last,
              version);
  empty_cache ();
  fake_fail (NULL, first, last);
  scenario->run (&rig, &error);

  guint count = fake_count ();

  /* The count varies by a call or two where another thread lets go of the last reference. */
  last_failed = fake_get_failed ();
  if (last_failed == NULL)
    {
      g_assert_no_error (error);
      return count;
    }

  if (error != NULL)
    check_clear (scenario, error);
  n_errors += error != NULL;
  n_survived++;

  /* A fault that has passed must leave no trace, in the objects or in the disk cache. */
  if (first == last)
    {
      fake_fail (NULL, 0, 0);
      scenario->run (&rig, &rig.err);
    }
  return count;
}

/* The driver aborts if it is later given the NULL, and the scenario if a result is missing. */
static void
run_silently (const Scenario *scenario, cl_uint version, guint call)
{
  g_auto (Rig) rig = rig_new (version);
  g_autoptr (GError) error = NULL;

  g_snprintf (attempt, sizeof attempt, "While failing call %u with no status\n", call);
  empty_cache ();
  fake_fail (NULL, call, call);
  fake_fail_silently ();
  scenario->run (&rig, &error);
}

static gboolean
returns_handle (const char *function)
{
  return function != NULL
         && g_regex_match_simple ("^cl(Create|Link|Clone|EnqueueMap)", function, 0, 0);
}

static void
sweep (const Scenario *scenario, cl_uint version)
{
  guint count = run (scenario, version, 0, 0);

  for (guint n = 1; n <= count; n++)
    {
      run (scenario, version, n, n);
      if (returns_handle (last_failed))
        run_silently (scenario, version, n);
      run (scenario, version, n, G_MAXUINT);
    }
}

/* Older versions must refuse it; the oldest and the newest that take it get the faults. */
static void
test_scenario (gconstpointer data)
{
  const Scenario *scenario = data;

  g_setenv ("CCL_CACHE", scenario->flags & SCENARIO_CACHED ? "1" : "0", TRUE);

  for (gsize i = 0; i < G_N_ELEMENTS (versions); i++)
    if (versions[i] < scenario->since)
      {
        if (scenario->flags & SCENARIO_NOT_REFUSED)
          continue;

        g_auto (Rig) rig = rig_new (versions[i]);

        g_snprintf (attempt, sizeof attempt, "While trying version %u\n", versions[i]);
        scenario->run (&rig, &rig.err);
        assert_fails (&rig.err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "Cannot ");
      }
    else if (versions[i] == scenario->since || i + 1 == G_N_ELEMENTS (versions))
      sweep (scenario, versions[i]);
    else
      run (scenario, versions[i], 0, 0);
}

/* A process decides only once whether it is traced. */
static void
test_traced (gconstpointer self)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_autoptr (GError) err = NULL;

  g_subprocess_launcher_setenv (launcher, "TEST_TRACE", test_path ("trace.json"), TRUE);
  g_autoptr (GSubprocess) child = g_subprocess_launcher_spawn (
      launcher, &err, self, "-p", "/faults/ordering", "-p", "/faults/foreign-queue", "-p",
      "/faults/profile", "-p", "/faults/buffers", "-p", "/faults/launch", "-p", "/faults/linking",
      NULL);
  g_assert_no_error (err);
  g_subprocess_wait_check (child, NULL, &err);
  g_assert_no_error (err);
  g_assert_true (g_file_test (test_path ("trace.json"), G_FILE_TEST_EXISTS));
}

static void
test_every_call_reached (void)
{
  const char *argv[] = { g_getenv ("NM"), "-u", g_getenv ("LIBRARY"), NULL };
  g_autofree char *symbols = NULL;
  g_autoptr (GError) err = NULL;

  if (n_survived == 0 || argv[0] == NULL)
    {
      g_test_skip ("It needs nm, and the scenarios to have run");
      return;
    }
  g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &symbols, NULL, NULL,
                &err);
  g_assert_no_error (err);

#define NAME(since, Result, name, ...) " " #name
  g_autofree char *all = g_strconcat (symbols, CCL_ENTRY_POINTS (NAME), NULL);
  g_auto (GStrv) words = g_strsplit_set (all, " @\n", -1);
  g_autoptr (GString) unreached = g_string_new (NULL);
  guint n_calls = 0;

  for (GStrv word = words; *word != NULL; word++)
    if (g_str_has_prefix (*word, "cl") && g_ascii_isupper ((*word)[2]))
      {
        n_calls++;
        if (!fake_was_reached (*word))
          g_string_append_printf (unreached, " %s", *word);
      }
  g_assert_cmpstr (unreached->str, ==, "");
  g_assert_cmpuint (n_calls, >, 100);
  g_test_message ("Survived %u faults in %u OpenCL functions: %u errors and %u right results",
                  n_survived, n_calls, n_errors, n_survived - n_errors);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  if (g_getenv ("TEST_TRACE") != NULL)
    g_setenv ("CCL_TRACE", g_getenv ("TEST_TRACE"), TRUE);
  signal (SIGABRT, on_abort);
  add_scenarios ("/faults/", test_scenario);
  test_add_data ("/faults/traced", test_traced, argv[0]);
  test_add_bare ("/faults/every-call-reached", test_every_call_reached);
  return g_test_run ();
}
