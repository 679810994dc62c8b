/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The profiler's arithmetic: times and names in, totals out. It makes no OpenCL call. */

#pragma once

#include <coracle/ccl-profiler.h>

typedef enum
{
  CCL_RESULT_AGG,
  CCL_RESULT_INFO,
  CCL_RESULT_INST,
  CCL_RESULT_OVERLAP,
  CCL_N_RESULT_KINDS
} CCLResultKind;

/* The start or end of an event that took time. */
typedef struct
{
  cl_ulong time;
  guint agg; /* the index of its name's aggregate */
} CCLEdge;

/* After ccl_results_finish(), no record moves or changes, and any thread may read them. */
typedef struct
{
  GArray *records[CCL_N_RESULT_KINDS]; /* of CCLProfAgg, and so on; instants are made on demand */
  cl_ulong duration;
  cl_ulong eff_duration;
  guint n_unfinished; /* the events that were left out */

  GStringChunk *names;
  GHashTable *agg_by_name; /* to the index plus 1 */
  GArray *starts, *ends;   /* of CCLEdge, until finished */
} CCLResults;

CCLResults *ccl_results_new (void);
void ccl_results_free (CCLResults *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLResults, ccl_results_free)

/* Adds an event. Its name is copied, but its queue's name is not, and must outlive @self. */
void ccl_results_add (CCLResults *self, const CCLProfInfo *info);

/* Works out the totals. Nothing may be added afterwards. */
void ccl_results_finish (CCLResults *self);

const CCLProfAgg *ccl_results_get_agg (CCLResults *self, const char *name);

/* A new array that points to each record of @kind, in the order that @sort asks for. */
GPtrArray *ccl_results_list (CCLResults *self, CCLResultKind kind, int sort);

/* Fills in the overlaps and the effective duration from the edges, which must be sorted. */
void ccl_results_find_overlaps (CCLResults *self);

/* @elapsed is in seconds, and negative if there was no timer. */
char *ccl_results_summarize (CCLResults *self, int agg_sort, int overlap_sort, double elapsed);

/* The text of an export, in the form that ccl_prof_set_export_opts() has set. */
GString *ccl_results_format_records (CCLResults *self);
