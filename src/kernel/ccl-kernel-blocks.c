/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The pooled memory among a kernel's arguments. The driver keeps an argument until it is replaced,
 * so a later launch on any queue may use it without naming it. */

#include "kernel/ccl-kernel-private.h"

void
ccl_kernel_set_block_locked (CCLKernel *self, guint index, CCLBlock *block)
{
  /* The user can launch the handle unseen. */
  if (block != NULL && self->exposed)
    ccl_block_lose (block);

  if (self->blocks == NULL)
    self->blocks = g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_block_unref);
  if (index >= self->blocks->len)
    g_ptr_array_set_size (self->blocks, (int) index + 1);

  if (self->blocks->pdata[index] != block)
    {
      ccl_block_unref (self->blocks->pdata[index]);
      self->blocks->pdata[index] = ccl_block_ref (block);
    }
}

void
ccl_kernel_use_blocks_locked (CCLKernel *self, CCLQueue *queue)
{
  for (guint i = 0; i < self->blocks->len; i++)
    if (self->blocks->pdata[i] != NULL)
      ccl_block_note_use (self->blocks->pdata[i], queue);
}

void
ccl_kernel_expose (CCLWrapper *wrapper)
{
  CCLKernel *self = (CCLKernel *) wrapper;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&wrapper->lock);

  self->exposed = TRUE;
  for (guint i = 0; self->blocks != NULL && i < self->blocks->len; i++)
    if (self->blocks->pdata[i] != NULL)
      ccl_block_lose (self->blocks->pdata[i]);
}
