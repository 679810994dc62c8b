/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A trace that grows on disk. A regular file is a whole document after every write, however the
 * program ends; a pipe gets its tail when it is ended. After a failure, which logs a warning,
 * nothing more is written. */

#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct
{
  char *path;
  FILE *stream;     /* NULL once ended */
  gboolean regular; /* the stream then stands before the tail */
  goffset length;   /* what has been appended so far */
} CCLTraceFile;

/* These two empty @text. */
gboolean ccl_trace_file_open (CCLTraceFile *self, const char *path, GString *text);
gboolean ccl_trace_file_append (CCLTraceFile *self, GString *text);

/* Replaces bytes that were appended with spaces, and gives what they were, for g_free(). Gives NULL
 * if that cannot be done, as in a pipe. */
char *ccl_trace_file_take_back (CCLTraceFile *self, goffset start, gsize length);

/* A regular file needs no ending, and stays open. */
void ccl_trace_file_end (CCLTraceFile *self);
