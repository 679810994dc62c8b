/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-queue.h>

#include "device/ccl-traits-private.h"
#include "queue/ccl-event-private.h"

/* Each is a reason why a command needs more than the call to the driver. */
typedef enum
{
  CCL_QUEUE_UNPREPARED = 1 << 0,  /* its device, context and next two flags are not known yet */
  CCL_QUEUE_PROFILES = 1 << 1,    /* the program profiles it, so it keeps every command's event */
  CCL_QUEUE_OBSERVED = 1 << 2,    /* CCL_TRACE is on, or CCL_DEBUG makes launches wait */
  CCL_QUEUE_FOR_KERNELS = 1 << 3, /* ccl_queue_new_full() made it as an on-device queue */
  /* Its commands may wait for a user event, and its driver has CCL_TRAIT_FREES_WAITING_KERNEL. */
  CCL_QUEUE_KEEP_KERNELS = 1 << 4,
} CCLQueueFlags;

typedef struct CCLQueueTrace CCLQueueTrace;

struct ccl_queue
{
  CCLWrapper parent;

  CCLContext *context;  /* atomic */
  CCLDevice *device;    /* atomic */
  guint flags;          /* atomic; CCLQueueFlags */
  CCLQueueTrace *trace; /* atomic; NULL unless the trace has a track for it */

  /* Atomic. None of its commands can be waiting for a user event, directly or not. */
  gboolean never_waits;

  /* The rest is under the wrapper's lock. */
  GPtrArray *events; /* owned, oldest first */
  GPtrArray *spares; /* owned wrappers with no handle */
  guint event_limit;
  guint cursor;
};

static inline gboolean
ccl_queue_has_flag (CCLQueue *self, CCLQueueFlags flag)
{
  return (g_atomic_int_get (&self->flags) & flag) != 0;
}

/* A new reference to the device. Unlike ccl_queue_get_device(), it does not make a queue that was
 * wrapped hold its device, which would move a count that the program can see. */
CCLDevice *ccl_queue_ref_device (CCLQueue *self, GError **err);

/* Those of its device; 0 if the driver does not name that. */
CCLTraitFlags ccl_queue_get_traits (CCLQueue *self);

/* FALSE if it may run commands out of order, or the driver does not say. */
gboolean ccl_queue_is_in_order (CCLQueue *self);

/* To be called when @self is made to wait for an event. */
void ccl_queue_note_wait (CCLQueue *self);

/* An in-order queue for the library's own commands, which wait for none of the user's. It holds no
 * other wrapper, and no trace shows it. */
CCLQueue *ccl_queue_new_internal (cl_context context, cl_device_id device, cl_int *status);

/* The same, on the first device of @ctx; or NULL. */
CCLQueue *ccl_queue_new_internal_for (CCLContext *ctx);

/* Wraps a handle that the driver has just made, and gives the reference to @self. */
CCLEvent *ccl_queue_add_event (CCLQueue *self, cl_event handle);

/* Takes over the caller's reference to @event. */
void ccl_queue_keep_event (CCLQueue *self, CCLEvent *event);

/* A new array with a new reference to each event that @self holds, oldest first. */
GPtrArray *ccl_queue_dup_events (CCLQueue *self);

gboolean ccl_queue_props_are_on_device (const cl_queue_properties *props);
gboolean ccl_queue_is_on_device (CCLQueue *self, GError **err);

/* Looks for a sticky error, guards @self, and refuses an on-device queue: a driver may crash when
 * the host uses one. */
static inline gboolean
ccl_queue_check (CCLQueue *self, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (ccl_is_kind (self, CCL_QUEUE), FALSE);

  return ccl_check_status (
      ccl_queue_has_flag (self, CCL_QUEUE_FOR_KERNELS) ? CL_INVALID_COMMAND_QUEUE : CL_SUCCESS, err,
      _ ("Cannot use an on-device queue from the host"));
}

gboolean ccl_queue_query_flags (CCLQueue *self, GError **err);

/* Makes sure that the device, the flags and the wrapper's context are known. */
static inline gboolean
ccl_queue_prepare (CCLQueue *self, GError **err)
{
  return G_LIKELY (!ccl_queue_has_flag (self, CCL_QUEUE_UNPREPARED))
         || ccl_queue_query_flags (self, err);
}
