/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-buffer.h>
#include <coracle/ccl-team.h>

#include "kernel/ccl-kernel-private.h"

/* Rows are the ids of a range's last dimension. */
typedef struct
{
  size_t first, count;
} CCLRows;

/* Cutting the range: ccl-team-split.c */

typedef struct
{
  CCLRange range;  /* with the local size that every device uses */
  gboolean ragged; /* Coracle chose that size, and it need not divide the last part */
  guint n_parts;   /* one for each device */
  CCLRows *parts;  /* in the order of the range; some may be empty */
  double *seconds; /* how long each took */
} CCLSplit;

/* @limits are those that all the devices meet. @shares add up to 1. */
void ccl_split_init (CCLSplit *self, const CCLRange *range, const CCLGroupLimits *limits,
                     const double *shares, guint n_parts);
void ccl_split_clear (CCLSplit *self);

/* The one or two launches that make up a part. */
guint ccl_split_get_ranges (const CCLSplit *self, guint part, CCLRange ranges[2]);

/* Moves @shares towards those with which all parts would have taken equally long. */
void ccl_split_learn (const CCLSplit *self, double *shares);

/* Arguments: ccl-team-args.c */

typedef struct
{
  size_t start, size;
} CCLByteRange;

/* An argument whose memory is sent to the devices in parts. A thread that hangs may outlive the
 * caller's arrays, so threads see only @copy. */
typedef struct
{
  CCLBuffer *buffer; /* the caller's buffer, or NULL */
  guint8 *host;      /* the caller's host memory, or NULL */
  size_t size;
  size_t row_size; /* 0 if every device reads it whole */
  size_t halo;
  gboolean sent, fetched;
  guint position; /* of the first argument that names it */

  CCLByteRange needed; /* by the whole range of work-items */
  guint8 *copy;        /* of the needed bytes */
} CCLTeamArray;

typedef struct
{
  guint n_values, n_arrays;
  CCLValue *values; /* these own what they point to */
  int *array_of;    /* for each value, the array that takes its place, or -1 */
  CCLTeamArray *arrays;
} CCLTeamArgs;

/* Checks the marks, and copies what is in host memory. Clear @self even if it fails. */
gboolean ccl_team_args_init (CCLTeamArgs *self, const CCLTeam *team, CCLKernel *kernel,
                             CCLRows rows, const CCLValue *args, guint n_args, GError **err);
void ccl_team_args_clear (CCLTeamArgs *self);

/* Copies the results to the caller's host memory. */
void ccl_team_args_commit (const CCLTeamArgs *self);

/* The bytes that a device needs to run @rows. */
CCLByteRange ccl_team_array_get_bytes (const CCLTeamArray *self, CCLRows rows);

/* The team: ccl-team.c */

typedef struct
{
  CCLQueue *queue;
  GPtrArray *buffers; /* the device's own, one for each array of the last launches */
  gboolean remote;
} CCLTeamMember;

/* What a team keeps for a kernel. Each device has a copy of it, where OpenCL can make one: a
 * driver may compile, or even run, inside the enqueue call, while a kernel's lock is held. */
typedef struct
{
  GWeakRef kernel;
  gconstpointer address; /* of the kernel, only to compare */
  GPtrArray *copies;     /* NULL until a device needs its own */
  double *shares;
} CCLTeamKernel;

struct ccl_team
{
  GObject parent;

  CCLContext *context;
  guint n_members;
  CCLTeamMember *members;
  guint n_at_once; /* the members run in batches of this many, each after the last has ended */
  gboolean has_remote;
  guint home;    /* the member through which the caller's buffers are read and written */
  guint timeout; /* atomic; milliseconds, or 0 */

  GAsyncQueue *idle; /* one token, which a launch takes while it runs; it guards @loss */
  GError *loss;      /* once set, the members belong to threads that were given up on */

  GMutex lock;        /* guards the next, and the shares in it */
  GPtrArray *kernels; /* of CCLTeamKernel */
};

/* Running: ccl-team-run.c */

/* The caller has the team's token. This takes @stale, the records of kernels that are gone, and frees
 * it within the time-out, since a release may hang too. */
gboolean ccl_team_run (CCLTeam *self, CCLKernel *kernel, CCLTeamKernel *record, GPtrArray *stale,
                       const CCLRange *range, const CCLValue *args, guint n_args, GError **err);
