/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Text in Chrome's trace event format. Times are nanoseconds from the start of the trace. */

#pragma once

#include <coracle/ccl-types.h>

/* What makes the text so far a whole document. */
#define CCL_TRACE_TAIL "\n]}\n"

#define CCL_TRACE_MAX_ROWS 16

typedef struct
{
  GString *text; /* the caller may drain it */
  guint n_rows;
} CCLTraceWriter;

/* A queue. Viewers drop spans that overlap within a row, so a track gets more rows as needed. */
typedef struct
{
  char *name;
  gboolean in_order; /* it keeps to one row */
  guint n_rows;
  struct
  {
    guint id;
    guint64 end;
  } rows[CCL_TRACE_MAX_ROWS];
} CCLTraceTrack;

/* What a launch's span carries. */
typedef struct
{
  cl_uint dims;               /* 0 for any other command */
  size_t global[3], local[3]; /* @local has zeros if it was left to the driver */
  const char *site;           /* where the program launched it, or NULL */
} CCLTraceLaunch;

/* The types of the host's spans. No command has these. */
#define CCL_SPAN_BUILD 0
#define CCL_SPAN_WAIT 1

typedef struct
{
  const char *name;
  cl_command_type type;
  guint64 start, end;
  size_t n_bytes;      /* or 0 */
  const char *options; /* of a build, or NULL */
  CCLTraceLaunch launch;
} CCLTraceSpan;

/* Starts the text. @program may be NULL. */
void ccl_trace_writer_init (CCLTraceWriter *self, const char *program);

/* Declares a track. Only one that is not @in_order may have spans that overlap. The caller frees the
 * track's name. */
void ccl_trace_writer_add_track (CCLTraceWriter *self, CCLTraceTrack *track, const char *name,
                                 gboolean in_order);

/* Spans that come by ascending start need the fewest rows. Gives where in the text the span starts. It
 * reaches to the end, and the document is still valid if spaces replace it. */
gsize ccl_trace_writer_add_span (CCLTraceWriter *self, CCLTraceTrack *track,
                                 const CCLTraceSpan *span);

/* Adds a span again, with another name. @old is the text that it had. */
gsize ccl_trace_writer_add_renamed (CCLTraceWriter *self, const char *old, const char *name);
