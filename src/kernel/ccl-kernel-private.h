/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-kernel.h>

#include "binary/ccl-signature-private.h"
#include "kernel/ccl-arg-private.h"
#include "kernel/ccl-tuned-sizes-private.h"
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
  gboolean is_ordinary; /* it is valid, and not empty */
  CCLWorkSizes sizes;   /* points to these fields */
  size_t global[3], local[3];
} CCLResolvedRange;

/* The wrapper's lock is held from a launch's first argument to its enqueue. Whoever changes the
 * arguments ends with ccl_kernel_unlock(). */
struct ccl_kernel
{
  CCLWrapper parent;

  char *program_id;        /* as ccl_program_dup_id() gave it, or NULL */
  CCLSignature *signature; /* atomic; NULL until needed */
  GArray *slots;           /* under the lock; the arguments that it keeps, or NULL */
  CCLLaunchPlan plan;      /* under the lock; for the device last launched on */
  CCLResolvedRange last;   /* under the lock; that of the last checked launch */
  GHashTable *tuned;       /* under the lock; from a cl_device_id to its tuned sizes, or NULL */
  GPtrArray *indirect;     /* under the lock; each CCLSvm that it reaches by pointers, or NULL */
  GPtrArray *usages;       /* under the lock; that of each argument that the driver has, or NULL */
  GArray *deferred;        /* under the lock; what ccl_kernel_unlock() has to do, or NULL */
  gboolean has_exec_info;  /* under the lock; clSetKernelExecInfo() was called */
  gboolean exposed;        /* under the lock; the user has the handle */
  CCLUsage *launches;      /* under the lock; on queues with CCL_QUEUE_KEEP_KERNELS, or NULL */

  GArray *local_sizes;     /* under the lock; the size_t of each `local` argument, or NULL */
  cl_device_id local_fits; /* under the lock; a device that has room for them, or NULL */

  /* Under the lock. A launch on this queue needs nothing but the call to the driver; or NULL. */
  cl_command_queue ready_for;
};

/* The function's name, valid as long as @self; empty if the driver does not say. */
const char *ccl_kernel_get_name (CCLKernel *self);

const CCLSignature *ccl_kernel_get_signature (CCLKernel *self, GError **err);

/* Sends the driver @args, which it takes, and the arguments that are pending. */
gboolean ccl_kernel_send_args_locked (CCLKernel *self, CCLQueue *queue, CCLArgList *args,
                                      GError **err);

/* Another kernel like @self, with its signature and tuned sizes. Unlike clCloneKernel(), this does
 * not touch the arguments of the last launch, which may be gone. */
CCLKernel *ccl_kernel_copy_without_args (CCLKernel *self, GError **err);

/* Whether the driver may know something of @self, besides arguments, that such a copy would lack. */
gboolean ccl_kernel_has_hidden_state (CCLKernel *self);

/* Gives @clone all that @self keeps and knows about its arguments. */
void ccl_kernel_copy_args_locked (CCLKernel *self, CCLKernel *clone);

/* Forgets the arguments that @self keeps, since the driver has been given others. */
void ccl_kernel_clear_args_locked (CCLKernel *self);

/* Launches with @args, which it takes. Takes care of sticky errors and of NULL. */
CCLEvent *ccl_kernel_enqueue (CCLKernel *self, CCLQueue *queue, const CCLWorkSizes *sizes,
                              CCLEventWaitList *wait, CCLArgList *args, GError **err);

/* Sets @err for a launch that the driver refused, with the rule that it broke. */
void ccl_kernel_explain_launch (CCLKernel *self, CCLQueue *queue, const CCLWorkSizes *sizes,
                                cl_int status, GError **err);

/* Drivers would take an invalid range for another. It has sizes in dimensions that it lacks, or more
 * work-items than can be counted. */
gboolean ccl_range_is_valid (const CCLRange *range);
gboolean ccl_kernel_check_range (CCLKernel *self, const CCLRange *range, GError **err);

/* Has @func called once the lock is released. That is for whatever may wait, as dropping memory
 * does. */
void ccl_kernel_defer_locked (CCLKernel *self, GDestroyNotify func, gpointer data);

void ccl_kernel_unlock_and_run_deferred (CCLKernel *self);

static inline void
ccl_kernel_unlock (CCLKernel *self)
{
  if (G_UNLIKELY (self->deferred != NULL))
    ccl_kernel_unlock_and_run_deferred (self);
  else
    g_mutex_unlock (&self->parent.lock);
}

/* The user has the handle, and may launch it without our knowledge. */
void ccl_kernel_expose (CCLWrapper *wrapper);

void ccl_kernel_set_usage_locked (CCLKernel *self, guint index, CCLUsage *usage);

/* To be called for each object that the driver is given as an argument. @usage may be NULL. */
static inline void
ccl_kernel_note_arg_locked (CCLKernel *self, guint index, CCLUsage *usage)
{
  if (G_UNLIKELY (usage != NULL || self->usages != NULL))
    ccl_kernel_set_usage_locked (self, index, usage);
}

/* To be called when the driver is given @size bytes of local memory as an argument. */
void ccl_kernel_note_local_locked (CCLKernel *self, guint index, size_t size);

/* Refuses a launch that needs more local memory than the device has. Some drivers abort on it. */
gboolean ccl_kernel_check_local_locked (CCLKernel *self, const CCLCommand *command, GError **err);

/* The usage of any wrapper that can be an argument, or NULL. */
static inline CCLUsage *
ccl_arg_get_usage (const CCLWrapper *object)
{
  return object->kind == CCL_BUFFER || object->kind == CCL_IMAGE || object->kind == CCL_SVM
             ? ((const CCLMemory *) object)->usage
             : NULL;
}

gboolean ccl_kernel_use_memory_locked (CCLKernel *self, CCLCommand *command, GError **err);

/* Makes the call to the driver. Only the two functions below use it. */
static inline gboolean
ccl_kernel_enqueue_locked (CCLKernel *self, CCLCommand *command, const CCLWorkSizes *sizes,
                           GError **err)
{
  cl_int status = clEnqueueNDRangeKernel (ccl_handle (command->queue), ccl_handle (self),
                                          sizes->dims, sizes->offset, sizes->global, sizes->local,
                                          CCL_COMMAND_EVENTS (command));

  if (G_UNLIKELY (status != CL_SUCCESS))
    ccl_kernel_explain_launch (self, command->queue, sizes, status, err);
  return status == CL_SUCCESS;
}

gboolean ccl_kernel_submit_special (CCLKernel *self, CCLCommand *command, const CCLWorkSizes *sizes,
                                    GError **err);

/* Submits @command, which has begun, as a launch with the arguments that the driver has. It unlocks
 * @self and ends the command. Every launch goes through here. */
G_ALWAYS_INLINE static inline gboolean
ccl_kernel_submit_and_unlock (CCLKernel *self, CCLCommand *command, const CCLWorkSizes *sizes,
                              GError **err)
{
  if (G_UNLIKELY (command->is_special || self->ready_for != ccl_handle (command->queue)))
    return ccl_kernel_submit_special (self, command, sizes, err);

  gboolean launched = ccl_kernel_enqueue_locked (self, command, sizes, err);

  ccl_kernel_unlock (self);
  if (G_LIKELY (launched))
    ccl_command_submitted (command);
  return launched;
}
