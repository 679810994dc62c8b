/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the tests of ccl_c share. */

#pragma once

#include <sys/wait.h>

#include "ccl-test-tool.h"

#define KERNEL(value) "kernel void k (global int *out, uint n) { *out = " value "; }\n"

/* Runs the tool in the test's own folder. */
#define cc_with(input_, env_, ...)                                                                 \
  tool_run_with ((&(ToolSetup){ .input = (input_), .env = (env_), .cwd = test_path (".") }),       \
                 "ccl_c", __VA_ARGS__)
#define cc(...) cc_with (NULL, NULL, __VA_ARGS__)

/* Takes @run. Checks its status, and that each text is in its output or its errors. */
#define assert_ends(run, code, ...)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr (ToolRun) ended = (run);                                                             \
    g_autofree char *said = g_strconcat (ended->out, ended->err, NULL);                            \
    const char *parts[] = { __VA_ARGS__ };                                                         \
    for (gsize part = 0; part < G_N_ELEMENTS (parts); part++)                                      \
      assert_contains (said, parts[part]);                                                         \
    g_assert_cmpint (ended->status, ==, (code));                                                   \
  }                                                                                                \
  G_STMT_END

#define assert_builds(run) assert_ends (run, 0, "* Build status           : Success\n")
#define assert_refuses(run, ...) assert_ends (run, 1, "* Error                  : ", __VA_ARGS__)

#define assert_file(name, expected)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *contents = NULL;                                                              \
    g_file_get_contents (test_path (name), &contents, NULL, NULL);                                 \
    g_assert_cmpstr (contents, ==, (expected));                                                    \
  }                                                                                                \
  G_STMT_END

static inline guint
count_devices (void)
{
  g_autoptr (GPtrArray) devices = ccl_devsel_devices_new (NULL);

  return devices->len;
}

/* Runs a shell script in the test's own folder, with the tool as $CCL_C. */
static inline ToolRun *
shell (const char *script)
{
  g_autofree char *tool = tool_path ("ccl_c");
  g_auto (GStrv) env = g_environ_setenv (g_get_environ (), "CCL_C", tool, TRUE);
  ToolRun *run = g_new0 (ToolRun, 1);

  env = g_environ_setenv (env, "LC_ALL", "C", TRUE);
  env = g_environ_setenv (env, "XDG_CACHE_HOME", g_get_user_cache_dir (), TRUE);
  g_assert_true (g_spawn_sync (test_path ("."), (char *[]){ "bash", "-c", (char *) script, NULL },
                               env, G_SPAWN_SEARCH_PATH, NULL, NULL, &run->out, &run->err,
                               &run->status, NULL));
  run->status = WIFEXITED (run->status) ? WEXITSTATUS (run->status) : -1;
  return run;
}
