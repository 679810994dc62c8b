/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A block is one allocation of a buffer pool, with the queues whose commands may still use it.
 *
 * A wrapper over pooled memory points to its block. Whatever gives such a wrapper to the driver
 * must first call ccl_wrapper_note_use(), or ccl_wrapper_unwrap() if it cannot name the queue. */

#pragma once

#include "device/ccl-traits-private.h"
#include "queue/ccl-queue-private.h"

struct CCLBlock
{
  /* These never change. */
  size_t capacity;
  CCLTraitFlags traits;
  GWeakRef pool;
  void (*give_back) (gpointer pool, CCLBlock *block); /* takes a reference to @block */

  GList by_class, by_age; /* the pool's links, under its lock */

  int n_owners;            /* atomic; wrappers and pending kernel arguments */
  cl_command_queue latest; /* atomic; a queue whose next use needs no work, or NULL */

  /* The rest is under the lock. */
  GMutex lock;
  cl_mem memory; /* NULL once the block is discarded */
  cl_mem view;   /* a sub-buffer of the start of @memory, or NULL */
  size_t view_size;
  cl_mem lent; /* one of the two, while a wrapper has the block's reference to it */
  GArray *users;
  cl_command_queue inherited; /* the user that may still run commands of an earlier owner */
  gboolean lost;              /* it may be used in ways that cannot be seen */
};

typedef enum
{
  CCL_BLOCK_READY,
  CCL_BLOCK_BUSY,
  CCL_BLOCK_LOST
} CCLBlockState;

/* For the pool */

/* Takes @memory. */
CCLBlock *ccl_block_new (cl_mem memory, size_t capacity);

/* Whether a block with no owner can be handed out for @queue, which may be NULL. It never waits. */
CCLBlockState ccl_block_poll (CCLBlock *self, CCLQueue *queue);

/* A buffer of @size bytes over a block that is new or ready. It takes the reference to @self, unless
 * it fails. */
CCLBuffer *ccl_block_lend (CCLBlock *self, size_t size, cl_int *status);

/* Leaves the memory to the driver, which frees it when its commands are done, and drops @self. */
void ccl_block_discard (CCLBlock *self);

/* For whatever uses pooled memory */

/* A plain reference keeps only the structure. Both take NULL. */
CCLBlock *ccl_block_ref (CCLBlock *self);
void ccl_block_unref (CCLBlock *self);

/* An owner also keeps the block from going back to its pool. Both take NULL. */
CCLBlock *ccl_block_own (CCLBlock *self);
void ccl_block_disown (CCLBlock *self);

/* Disowns the block of a wrapper that is about to release its handle. */
void ccl_block_leave (CCLWrapper *wrapper);

/* The handle from which a sub-buffer or image can be made of @size bytes at @origin of @buffer.
 * It is NULL if they are out of bounds and the driver could not tell. */
cl_mem ccl_block_get_base (gpointer buffer, size_t origin, size_t size);

/* Makes @child an owner of the block of @parent, which may be NULL or have none. Gives @child. */
gpointer ccl_block_share (gpointer parent, gpointer child);

/* Gives up following the block: it waits for earlier owners' commands, and is never reused. */
void ccl_block_lose (CCLBlock *self);

void ccl_block_add_user (CCLBlock *self, CCLQueue *queue);

/* To be called before a command that uses the block is given to @queue. */
static inline void
ccl_block_note_use (CCLBlock *self, CCLQueue *queue)
{
  if (g_atomic_pointer_get (&self->latest) != ccl_handle (queue))
    ccl_block_add_user (self, queue);
}

/* The same for any wrapper, or NULL. */
static inline void
ccl_wrapper_note_use (gconstpointer object, CCLQueue *queue)
{
  const CCLWrapper *wrapper = object;

  if (wrapper != NULL && G_UNLIKELY (wrapper->block != NULL))
    ccl_block_note_use (wrapper->block, queue);
}
