/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Runs the real executable of a tool. In meson.build, give the test `'deps': test_tool_dep` and
 * `'depends': tools[NAME]`. */

#pragma once

#include <json-glib/json-glib.h>

#include "ccl-test.h"

typedef enum
{
  TOOL_OUTPUT_CAPTURED,
  TOOL_OUTPUT_FULL_DISK,
  TOOL_OUTPUT_CLOSED_PIPE, /* with SIGPIPE ignored, so the tool itself has to notice */
} ToolOutput;

/* How to run; every field may be left out. */
typedef struct
{
  const char *input;      /* standard input, empty by default */
  const char *cwd;        /* the working folder */
  const char *const *env; /* NAME=VALUE to set or NAME to unset, then NULL */
  ToolOutput output;
} ToolSetup;

typedef struct
{
  int status; /* the exit status, or 128 plus a signal */
  char *out, *err;
} ToolRun;

/* The executable, for g_free(). */
char *tool_path (const char *name);

/* Runs the tool that @argv names, with English messages and the test's own folders. */
ToolRun *tool_runv (const ToolSetup *setup, const char *const *argv);
#define tool_run(...) tool_runv (NULL, (const char *[]){ __VA_ARGS__, NULL })
#define tool_run_with(setup, ...) tool_runv ((setup), (const char *[]){ __VA_ARGS__, NULL })

void tool_run_free (ToolRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ToolRun, tool_run_free)

/* The output of a run that must have succeeded, for json_node_unref(). */
JsonNode *tool_run_parse_json (const ToolRun *run);

#define assert_contains(text, part)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (strstr ((text), (part)) == NULL)                                                           \
      g_assertion_message_cmpstr (G_LOG_DOMAIN, __FILE__, __LINE__, G_STRFUNC,                     \
                                  #text " contains " #part, (text), "contains", (part));           \
  }                                                                                                \
  G_STMT_END
