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

typedef struct
{
  const char *name;
  cl_command_type type; /* 0 for a build */
  guint64 start, end;
  size_t n_bytes;      /* or 0 */
  const char *options; /* of a build, or NULL */
} CCLTraceSpan;

/* Starts the text. @program may be NULL. */
void ccl_trace_writer_init (CCLTraceWriter *self, const char *program);

/* Declares a track. @queue is NULL for the host. The caller frees the track's name. */
void ccl_trace_writer_add_track (CCLTraceWriter *self, CCLTraceTrack *track, const char *name,
                                 cl_command_queue queue);

/* Spans that come by ascending start need the fewest rows. */
void ccl_trace_writer_add_span (CCLTraceWriter *self, CCLTraceTrack *track,
                                const CCLTraceSpan *span);
