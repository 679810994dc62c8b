/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-kernel.h>

#include "kernel/ccl-arg-private.h"
#include "kernel/ccl-tuned-sizes-private.h"
#include "memory/ccl-block-private.h"
#include "binary/ccl-signature-private.h"
#include "queue/ccl-command-private.h"

typedef struct
{
  cl_uint dims;
  const size_t *offset, *global, *local;
} CCLWorkSizes;

/* What a checked launch needs to know of a kernel on one device. */
typedef struct
{
  cl_device_id device; /* NULL until the first launch */
  const char *name;    /* interned */
  cl_ulong local_memory;
  CCLGroupLimits limits;
} CCLLaunchPlan;

/* A range, with what it left open filled in by the plan. */
typedef struct
{
  CCLRange range;       /* has 0 dimensions if there is none */
  gboolean is_ordinary; /* every size is at least 1, and is no negative number that was converted */
  CCLWorkSizes sizes;   /* points to these fields */
  size_t global[3], local[3];
} CCLResolvedRange;

/* The wrapper's lock is held from a launch's first argument to its enqueue. */
struct ccl_kernel
{
  CCLWrapper parent;

  char *program_id;        /* as ccl_program_dup_id() gave it, or NULL */
  CCLSignature *signature; /* atomic; NULL until needed */
  GArray *slots;           /* under the lock; the arguments that the kernel keeps, or NULL */
  CCLLaunchPlan plan;      /* under the lock; for the device last launched on */
  CCLResolvedRange last;   /* under the lock; that of the last checked launch */
  GHashTable *tuned;       /* under the lock; from a cl_device_id to its tuned sizes, or NULL */
  GPtrArray *indirect;     /* under the lock; each CCLSvm that it reaches by pointers, or NULL */
  GPtrArray *blocks;       /* under the lock; the pooled memory of each argument, or NULL */
  gboolean exposed;        /* under the lock; the user has the handle */
};

/* The function's name, valid as long as @self; empty if the driver does not say. */
const char *ccl_kernel_get_name (CCLKernel *self);

const CCLSignature *ccl_kernel_get_signature (CCLKernel *self, GError **err);

/* Sends the driver @args, which it takes, and the arguments that are pending. */
gboolean ccl_kernel_send_args_locked (CCLKernel *self, CCLQueue *queue, CCLArgList *args,
                                      GError **err);

/* Gives @clone the arguments that @self keeps. */
void ccl_kernel_share_args_locked (CCLKernel *self, CCLKernel *clone);

/* Readies the memory in @indirect, which is not NULL, for a launch on @queue. */
gboolean ccl_kernel_use_indirect_locked (CCLKernel *self, CCLQueue *queue, GError **err);

/* Launches with @args, which it takes. Takes care of sticky errors and of NULL. */
CCLEvent *ccl_kernel_enqueue (CCLKernel *self, CCLQueue *queue, const CCLWorkSizes *sizes,
                              CCLEventWaitList *wait, CCLArgList *args, GError **err);

/* Sets @err for a launch that the driver refused, with the rule that it broke. */
void ccl_kernel_explain_launch (CCLKernel *self, CCLQueue *queue, const CCLWorkSizes *sizes,
                                cl_int status, GError **err);

/* "64 x 64", for a message. */
char *ccl_format_sizes (cl_uint dims, const size_t *sizes);

void ccl_kernel_set_block_locked (CCLKernel *self, guint index, CCLBlock *block);
void ccl_kernel_use_blocks_locked (CCLKernel *self, CCLQueue *queue);

/* From now on, the kernel's arguments may be used in ways that cannot be seen. */
void ccl_kernel_expose (CCLWrapper *wrapper);

/* To be called when the driver has taken a wrapper, whose block is @block, as an argument. */
static inline void
ccl_kernel_note_arg_locked (CCLKernel *self, guint index, CCLBlock *block)
{
  if (G_UNLIKELY (block != NULL || self->blocks != NULL))
    ccl_kernel_set_block_locked (self, index, block);
}

/* To be called between a launch's arguments and its enqueue. */
static inline void
ccl_kernel_note_launch_locked (CCLKernel *self, CCLQueue *queue)
{
  if (G_UNLIKELY (self->blocks != NULL))
    ccl_kernel_use_blocks_locked (self, queue);
}
