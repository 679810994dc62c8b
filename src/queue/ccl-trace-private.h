/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The hooks through which CCL_TRACE sees a program's work. */

#pragma once

#include "trace/ccl-trace-writer-private.h"

/* Atomic. TRUE until the variable is found to be unset, or the file fails. */
G_GNUC_INTERNAL extern gboolean ccl_trace_may_be_on;

gint64 ccl_trace_read_clock (void);

/* The host's time, or 0 if nothing is being traced. */
static inline gint64
ccl_trace_now (void)
{
  return G_UNLIKELY (g_atomic_int_get (&ccl_trace_may_be_on)) ? ccl_trace_read_clock () : 0;
}

/* NULL if @props will do; otherwise a new list that also asks for profiling. */
cl_queue_properties *ccl_trace_amend_properties (const cl_queue_properties *props);

/* Gives a new queue its track. */
void ccl_trace_add_queue (CCLQueue *queue);

/* Writes out the finished commands of @queue. */
void ccl_trace_flush_queue (CCLQueue *queue);

/* The same, for a queue that is being finalized. */
void ccl_trace_remove_queue (CCLQueue *queue);

/* Records the command of @event, which is a new wrapper. @began is ccl_trace_now() from before the
 * driver's call, and not 0. @kernel and @launch may be NULL. */
void ccl_trace_add_command (CCLQueue *queue, CCLEvent *event, gint64 began, const char *kernel,
                            size_t n_bytes, const CCLTraceLaunch *launch);

/* For the event of a call that the program made itself. */
void ccl_trace_add_foreign_command (CCLQueue *queue, CCLEvent *event);

/* What an event keeps, so that its span can get a name that the program gives it later. */
typedef struct CCLTraceLabel CCLTraceLabel;

/* With NULL, the span gets its usual name back. */
void ccl_trace_label_set (CCLTraceLabel *label, const char *name);
void ccl_trace_label_unref (CCLTraceLabel *label);

/* Records that the host has just waited for @what, unless @began is 0. */
void ccl_trace_add_wait (gint64 began, const char *what);

/* Records a build that has just ended, unless @began is 0. @path and @options may be NULL. */
void ccl_trace_add_build (gint64 began, const char *action, const char *path, const char *options);
