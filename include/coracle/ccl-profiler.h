/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <stdio.h>

#include "ccl-error.h"

G_BEGIN_DECLS

typedef struct ccl_prof CCLProf;

/**
 * CCLProfSortOrder:
 * @CCL_PROF_SORT_ASC: ascending
 * @CCL_PROF_SORT_DESC: descending
 *
 * An order, to combine by `|` with a sort key.
 */
typedef enum
{
  CCL_PROF_SORT_ASC = 0x00,
  CCL_PROF_SORT_DESC = 0x01
} CCLProfSortOrder;

/**
 * CCLProfAgg:
 * @event_name: the name
 * @absolute_time: their total time in nanoseconds
 * @relative_time: their share of ccl_prof_get_duration(), from 0 to 1
 *
 * The time of all the events of one name.
 */
typedef struct ccl_prof_agg
{
  const char *event_name;
  cl_ulong absolute_time;
  double relative_time;
} CCLProfAgg;

/**
 * CCLProfAggSort:
 * @CCL_PROF_AGG_SORT_NAME: by name
 * @CCL_PROF_AGG_SORT_TIME: by time
 *
 * Sort keys for aggregates.
 */
typedef enum
{
  CCL_PROF_AGG_SORT_NAME = 0x00,
  CCL_PROF_AGG_SORT_TIME = 0x10
} CCLProfAggSort;

/**
 * CCLProfInfo:
 * @event_name: its name
 * @command_type: its `CL_COMMAND_*` type
 * @queue_name: its queue's name
 * @t_queued: when it was enqueued
 * @t_submit: when it was sent to the device
 * @t_start: when it started
 * @t_end: when it ended
 *
 * One event, with the device's times in nanoseconds.
 */
typedef struct ccl_prof_info
{
  const char *event_name;
  cl_command_type command_type;
  const char *queue_name;
  cl_ulong t_queued;
  cl_ulong t_submit;
  cl_ulong t_start;
  cl_ulong t_end;
} CCLProfInfo;

/**
 * CCLProfInfoSort:
 * @CCL_PROF_INFO_SORT_NAME_EVENT: by event name
 * @CCL_PROF_INFO_SORT_NAME_QUEUE: by queue name
 * @CCL_PROF_INFO_SORT_T_QUEUED: by when it was enqueued
 * @CCL_PROF_INFO_SORT_T_SUBMIT: by when it was sent
 * @CCL_PROF_INFO_SORT_T_START: by start
 * @CCL_PROF_INFO_SORT_T_END: by end
 *
 * Sort keys for infos.
 */
typedef enum
{
  CCL_PROF_INFO_SORT_NAME_EVENT = 0x20,
  CCL_PROF_INFO_SORT_NAME_QUEUE = 0x30,
  CCL_PROF_INFO_SORT_T_QUEUED = 0x40,
  CCL_PROF_INFO_SORT_T_SUBMIT = 0x50,
  CCL_PROF_INFO_SORT_T_START = 0x60,
  CCL_PROF_INFO_SORT_T_END = 0x70
} CCLProfInfoSort;

/**
 * CCLProfInstType:
 * @CCL_PROF_INST_TYPE_START: its start
 * @CCL_PROF_INST_TYPE_END: its end
 *
 * Which end of an event an instant is.
 */
typedef enum
{
  CCL_PROF_INST_TYPE_START = 0,
  CCL_PROF_INST_TYPE_END = 1
} CCLProfInstType;

/**
 * CCLProfInst:
 * @event_name: the event's name
 * @queue_name: its queue's name
 * @id: a number from 1 up, shared by the event's two instants
 * @instant: the device's time in nanoseconds
 * @type: start or end
 *
 * The start or end of an event that took time.
 */
typedef struct ccl_prof_inst
{
  const char *event_name;
  const char *queue_name;
  cl_uint id;
  cl_ulong instant;
  CCLProfInstType type;
} CCLProfInst;

/**
 * CCLProfInstSort:
 * @CCL_PROF_INST_SORT_INSTANT: by time
 * @CCL_PROF_INST_SORT_ID: by event, then start before end
 *
 * Sort keys for instants.
 */
typedef enum
{
  CCL_PROF_INST_SORT_INSTANT = 0x80,
  CCL_PROF_INST_SORT_ID = 0x90
} CCLProfInstSort;

/**
 * CCLProfOverlap:
 * @event1_name: one name
 * @event2_name: the other, which may be the same
 * @duration: nanoseconds, summed over all pairs of such events
 *
 * For how long events of two names ran at once.
 */
typedef struct ccl_prof_overlap
{
  const char *event1_name;
  const char *event2_name;
  cl_ulong duration;
} CCLProfOverlap;

/**
 * CCLProfOverlapSort:
 * @CCL_PROF_OVERLAP_SORT_NAME: by first name, then second
 * @CCL_PROF_OVERLAP_SORT_DURATION: by duration
 *
 * Sort keys for overlaps.
 */
typedef enum
{
  CCL_PROF_OVERLAP_SORT_NAME = 0xa0,
  CCL_PROF_OVERLAP_SORT_DURATION = 0xb0
} CCLProfOverlapSort;

/**
 * CCLProfExportOptions:
 * @separator: what separates fields
 * @newline: what ends a record
 * @queue_delim: what encloses a queue name
 * @evname_delim: what encloses an event name
 * @zero_start: whether times count from the earliest start
 *
 * The form of exported records.
 *
 * For a timeline, prefer ccl_prof_export_trace_file(), whose format other viewers read too.
 */
typedef struct ccl_prof_export_options
{
  const char *separator;
  const char *newline;
  const char *queue_delim;
  const char *evname_delim;
  cl_bool zero_start;
} CCLProfExportOptions;

#define CCL_TYPE_PROF (ccl_prof_get_type ())
#define CCL_PROF(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_PROF, CCLProf))
#define CCL_IS_PROF(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_PROF))

CCL_EXPORT GType ccl_prof_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLProf *ccl_prof_new (void);
CCL_EXPORT void ccl_prof_destroy (CCLProf *prof);
CCL_EXPORT void ccl_prof_start (CCLProf *prof);
CCL_EXPORT void ccl_prof_stop (CCLProf *prof);
CCL_EXPORT double ccl_prof_time_elapsed (CCLProf *prof);
CCL_EXPORT void ccl_prof_add_queue (CCLProf *prof, const char *name, CCLQueue *queue);
CCL_EXPORT cl_bool ccl_prof_calc (CCLProf *prof, GError **err);
CCL_EXPORT const CCLProfAgg *ccl_prof_get_agg (CCLProf *prof, const char *name);
CCL_EXPORT void ccl_prof_iter_agg_init (CCLProf *prof, int sort);
CCL_EXPORT const CCLProfAgg *ccl_prof_iter_agg_next (CCLProf *prof);
CCL_EXPORT void ccl_prof_iter_info_init (CCLProf *prof, int sort);
CCL_EXPORT const CCLProfInfo *ccl_prof_iter_info_next (CCLProf *prof);
CCL_EXPORT void ccl_prof_iter_inst_init (CCLProf *prof, int sort);
CCL_EXPORT const CCLProfInst *ccl_prof_iter_inst_next (CCLProf *prof);
CCL_EXPORT void ccl_prof_iter_overlap_init (CCLProf *prof, int sort);
CCL_EXPORT const CCLProfOverlap *ccl_prof_iter_overlap_next (CCLProf *prof);
CCL_EXPORT cl_ulong ccl_prof_get_duration (CCLProf *prof);
CCL_EXPORT cl_ulong ccl_prof_get_eff_duration (CCLProf *prof);
CCL_AVAILABLE_IN_3_1 guint ccl_prof_get_num_unfinished (CCLProf *prof);
CCL_EXPORT void ccl_prof_print_summary (CCLProf *prof);
CCL_EXPORT const char *ccl_prof_get_summary (CCLProf *prof, int agg_sort, int overlap_sort);
CCL_EXPORT cl_bool ccl_prof_export_info (CCLProf *prof, FILE *stream, GError **err);
CCL_EXPORT cl_bool ccl_prof_export_info_file (CCLProf *prof, const char *path, GError **err);
CCL_EXPORT cl_bool ccl_prof_export_trace_file (CCLProf *prof, const char *path, GError **err);
CCL_EXPORT void ccl_prof_set_export_opts (CCLProfExportOptions opts);
CCL_EXPORT CCLProfExportOptions ccl_prof_get_export_opts (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLProf, ccl_prof_destroy)

G_END_DECLS
