/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The local sizes that tuning has found for one kernel function on one device. All the kernel
 * objects of that function share them, and other processes do through the cache. */

#pragma once

#include "kernel/ccl-local-size-private.h"

typedef struct
{
  int n_changes; /* atomic */

  char *name;    /* of the file; NULL if the program is not known, and nothing is shared */
  guint n_users; /* under the lock of the table that shares them */

  GMutex lock;
  GArray *results; /* oldest first */
} CCLTunings;

/* A new reference. @program_id may be NULL. */
CCLTunings *ccl_tunings_obtain (const char *program_id, const char *kernel_name, CCLDevice *device);
void ccl_tunings_unref (CCLTunings *self);

/* Whether a result applies to @range. It is within @limits, or zeros for the driver's choice. */
gboolean ccl_tunings_find (CCLTunings *self, const CCLRange *range, const CCLGroupLimits *limits,
                           size_t local[3]);

void ccl_tunings_add (CCLTunings *self, const CCLRange *range, const size_t local[3]);
