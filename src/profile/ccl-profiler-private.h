/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "profile/ccl-results-private.h"

typedef struct
{
  char *name; /* the results point to this string, and do not copy it */
  CCLQueue *queue;
} CCLProfQueue;

/* NULL until ccl_prof_calc() succeeds, and from then on the same. */
CCLResults *ccl_prof_get_results (CCLProf *self);

/* An array of CCLProfQueue. Only for a profiler that has results: it then no longer changes. */
const GArray *ccl_prof_get_queues (CCLProf *self);
