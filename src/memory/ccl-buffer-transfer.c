/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Moving whole arrays in and out of buffers, with no events to look after. */

#include <coracle/ccl-buffer.h>

#include "memory/ccl-staging-private.h"

/**
 * ccl_buffer_new_copy:
 * @ctx: a context
 * @data: (array length=size) (element-type guint8): the bytes to copy
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Makes a buffer that kernels can read and write, holding a copy of @data.
 *
 * Returns: (transfer full): the buffer, or %NULL on error
 */
CCLBuffer *
ccl_buffer_new_copy (CCLContext *ctx, const void *data, size_t size, GError **err)
{
  return ccl_buffer_new (ctx, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, (void *) data, err);
}

static gboolean
transfer (CCLBuffer *buffer, CCLQueue *queue, gboolean reading, void *data, size_t size,
          GError **err)
{
  if (!ccl_memobj_check (buffer, queue, err) || !ccl_queue_prepare (queue, err))
    return FALSE;
  if (size == 0)
    return TRUE;

  const CCLTransfer job = { buffer, queue, reading, data, size };
  cl_int status = size >= CCL_STAGING_MIN_SIZE ? ccl_transfer_large (&job)
                                               : ccl_transfer_directly (&job, 0, size);

  return ccl_check_status (status, err,
                           reading ? _ ("Cannot read %zu bytes from a buffer of %zu")
                                   : _ ("Cannot write %zu bytes to a buffer of %zu"),
                           size, ccl_memobj_size (buffer));
}

/**
 * ccl_buffer_read: (skip)
 * @buffer: a buffer
 * @queue: a queue
 * @data: where to put the bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Reads the start of @buffer, and returns when the bytes have arrived. On an in-order queue, that
 * is after all earlier commands. It makes an event only if @queue profiles.
 *
 * Where that is faster, a large read goes through pinned memory on several threads, in pieces. A
 * queue that profiles gets an event for each.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_buffer_read (CCLBuffer *buffer, CCLQueue *queue, void *data, size_t size, GError **err)
{
  return transfer (buffer, queue, TRUE, data, size, err);
}

/**
 * ccl_buffer_write:
 * @buffer: a buffer
 * @queue: a queue
 * @data: (array length=size) (element-type guint8): the bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Writes the start of @buffer, and returns when @data may be used again. It makes an event only if
 * @queue profiles. A large write may go in pieces, as with ccl_buffer_read().
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_buffer_write (CCLBuffer *buffer, CCLQueue *queue, const void *data, size_t size, GError **err)
{
  return transfer (buffer, queue, FALSE, (void *) data, size, err);
}
