/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Text in Chrome's trace event format. Times are nanoseconds from the start of the trace. */

#pragma once

#include <coracle/ccl-types.h>

/* What makes the text so far a whole document. */
#define CCL_TRACE_TAIL "\n]}\n"

#define CCL_TRACE_MAX_LANES 16

typedef struct
{
  GString *text; /* the caller may drain it */
  guint n_lanes;
} CCLTraceWriter;

/* A queue. Viewers drop spans that overlap within a lane, so a track gets more lanes as needed. */
typedef struct
{
  char *name;
  gboolean in_order; /* it keeps to one lane */
  guint n_lanes;
  struct
  {
    guint id;
    guint64 end;
  } lanes[CCL_TRACE_MAX_LANES];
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

/* Spans that come by ascending start need the fewest lanes. */
void ccl_trace_writer_add_span (CCLTraceWriter *self, CCLTraceTrack *track,
                                const CCLTraceSpan *span);
