/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A usage follows which queues may still have commands that use a piece of memory. OpenCL does that
 * by itself for an ordinary buffer. The pool needs to know it before it reuses one, and shared
 * virtual memory before it is freed. On one driver a kernel needs the same.
 *
 * A command on the same queue as the one before costs one comparison, and no event. */

#pragma once

#include "queue/ccl-queue-private.h"

typedef struct
{
  cl_command_queue latest; /* atomic; a queue that is noted and has no marker, or NULL */

  /* The rest is under the lock, which is never held during a call to the driver. */
  GMutex lock;
  GArray *users;
  CCLHandleRef *predecessor; /* the user that may still run an earlier owner's commands, or NULL */
  gboolean unknown;          /* the memory may be in use in ways that are not noted */
  gboolean closed;
} CCLUsage;

/* How every wrapper of memory starts: buffers, images, pipes and shared virtual memory. */
typedef struct
{
  CCLWrapper wrapper;
  CCLUsage *usage; /* a reference; NULL if nobody needs to know */
} CCLMemory;

typedef enum
{
  CCL_USAGE_READY,
  CCL_USAGE_BUSY,
  CCL_USAGE_UNKNOWN
} CCLUsageState;

CCLUsage *ccl_usage_new (void);

/* Both take NULL. Whoever made @self closes it before the last reference goes. */
CCLUsage *ccl_usage_ref (CCLUsage *self);
void ccl_usage_unref (CCLUsage *self);

/* Whether the next command on @queue has nothing to note. */
static inline gboolean
ccl_usage_is_on (CCLUsage *self, CCLQueue *queue)
{
  return g_atomic_pointer_get (&self->latest) == ccl_handle (queue);
}

gboolean ccl_usage_add_queue (CCLUsage *self, CCLQueue *queue, GError **err);

/* Notes that @queue is about to get a command that uses the memory. If another queue still has
 * commands of an earlier owner, @queue is made to follow them. It never waits. @self may be NULL. */
static inline gboolean
ccl_usage_add (CCLUsage *self, CCLQueue *queue, GError **err)
{
  return self == NULL || ccl_usage_is_on (self, queue) || ccl_usage_add_queue (self, queue, err);
}

/* The rest may wait, so no lock may be held. */

/* For memory whose handle the user gets: waits for the commands of earlier owners. From now on its
 * state is unknown. */
void ccl_usage_expose (CCLUsage *self);

/* The owner is done: no more commands come until ccl_usage_change_owner(). It gives FALSE if the
 * state is unknown. */
gboolean ccl_usage_end (CCLUsage *self);

/* Whether, after ccl_usage_end(), a new owner could start on @queue, which may be NULL. That is so
 * when all commands are done, but for those on @queue if it is in order. */
CCLUsageState ccl_usage_poll (CCLUsage *self, CCLQueue *queue);

/* For memory that is new, or that was found ready. */
void ccl_usage_change_owner (CCLUsage *self);

/* Lets go of the queues for good. With @wait, it first finishes each. */
void ccl_usage_close (CCLUsage *self, gboolean wait);

/* Keeps the handle of @wrapper alive until every queue is done, and lets go of the queues. If they
 * are idle, it keeps nothing, so that the caller's release takes effect at once. */
void ccl_usage_keep_until_done (CCLUsage *self, CCLWrapper *wrapper);
