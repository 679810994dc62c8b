/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test-tool.h"

#include <glib-unix.h>

char *
tool_path (const char *name)
{
  return g_build_filename (TOOLS_DIR, name, NULL);
}

static void
set_environment (GSubprocessLauncher *launcher, const char *const *env)
{
  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C.UTF-8", TRUE);
  g_subprocess_launcher_unsetenv (launcher, "LANGUAGE");
  g_subprocess_launcher_unsetenv (launcher, "G_MESSAGES_DEBUG");
  g_subprocess_launcher_setenv (launcher, "XDG_CACHE_HOME", g_get_user_cache_dir (), TRUE);

  for (; env != NULL && *env != NULL; env++)
    {
      g_auto (GStrv) parts = g_strsplit (*env, "=", 2);

      if (parts[1] != NULL)
        g_subprocess_launcher_setenv (launcher, parts[0], parts[1], TRUE);
      else
        g_subprocess_launcher_unsetenv (launcher, parts[0]);
    }
}

static void
ignore_sigpipe (gpointer unused G_GNUC_UNUSED)
{
  signal (SIGPIPE, SIG_IGN);
}

static void
set_output (GSubprocessLauncher *launcher, ToolOutput output)
{
  int fds[2];

  if (output == TOOL_OUTPUT_FULL_DISK)
    g_subprocess_launcher_take_stdout_fd (launcher, open ("/dev/full", O_WRONLY | O_CLOEXEC));
  else if (output == TOOL_OUTPUT_CLOSED_PIPE)
    {
      g_assert_true (g_unix_open_pipe (fds, FD_CLOEXEC, NULL));
      close (fds[0]);
      g_subprocess_launcher_take_stdout_fd (launcher, fds[1]);
      g_subprocess_launcher_set_child_setup (launcher, ignore_sigpipe, NULL, NULL);
    }
}

static char *
take_text (GBytes *bytes)
{
  g_autoptr (GBytes) owned = bytes;
  gsize size = bytes != NULL ? g_bytes_get_size (bytes) : 0;

  return g_strndup (size > 0 ? g_bytes_get_data (bytes, NULL) : "", size);
}

ToolRun *
tool_runv (const ToolSetup *setup, const char *const *argv)
{
  ToolSetup how = setup != NULL ? *setup : (ToolSetup){ 0 };
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDERR_PIPE
      | (how.output == TOOL_OUTPUT_CAPTURED ? G_SUBPROCESS_FLAGS_STDOUT_PIPE : 0));
  g_auto (GStrv) command = g_strdupv ((char **) argv);
  g_autoptr (GError) err = NULL;
  GBytes *out = NULL, *errors = NULL;

  g_free (command[0]);
  command[0] = tool_path (argv[0]);
  set_environment (launcher, how.env);
  set_output (launcher, how.output);
  g_subprocess_launcher_set_cwd (launcher, how.cwd);
  if (how.input != NULL)
    g_subprocess_launcher_set_stdin_file_path (launcher, test_write (".stdin", how.input));

  g_autoptr (GSubprocess) child =
      g_subprocess_launcher_spawnv (launcher, (const char *const *) command, &err);
  g_assert_no_error (err);
  g_subprocess_communicate (child, NULL, NULL, &out, &errors, &err);
  g_assert_no_error (err);

  ToolRun *run = g_new (ToolRun, 1);
  run->status = g_subprocess_get_if_exited (child) ? g_subprocess_get_exit_status (child)
                                                   : 128 + g_subprocess_get_term_sig (child);
  run->out = take_text (out);
  run->err = take_text (errors);
  if (*run->err != '\0')
    g_test_message ("%s: %s", argv[0], run->err);
  return run;
}

void
tool_run_free (ToolRun *run)
{
  g_free (run->out);
  g_free (run->err);
  g_free (run);
}

JsonNode *
tool_run_parse_json (const ToolRun *run)
{
  g_autoptr (GError) err = NULL;

  g_assert_cmpint (run->status, ==, 0);

  /* JSON-GLib's parser would let a bare control character through. */
  for (const char *p = run->out; *p != '\0'; p++)
    g_assert_true ((guchar) *p >= ' ' || *p == '\n');

  JsonNode *root = json_from_string (run->out, &err);
  g_assert_no_error (err);
  g_assert_nonnull (root);
  return root;
}
