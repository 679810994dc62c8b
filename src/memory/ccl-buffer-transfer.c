/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reading and writing a run of a buffer's bytes. */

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

/* A format and its arguments, for a transfer that has failed. */
#define MESSAGE(transfer)                                                                          \
  (transfer)->direction == CCL_TO_HOST                                                             \
      ? _ ("Cannot read %zu bytes at offset %zu of a buffer of %zu")                               \
      : _ ("Cannot write %zu bytes at offset %zu of a buffer of %zu"),                             \
      (transfer)->size, (transfer)->offset, ccl_memobj_size ((transfer)->buffer)

gboolean
ccl_transfer_submit (const CCLTransfer *transfer, CCLCommand *command, cl_bool blocking,
                     size_t start, size_t size, void *host, GError **err)
{
  if (!ccl_command_begin_with (command, err, CCL_TYPE_MEMOBJ, transfer->buffer))
    return FALSE;

  cl_command_queue queue = ccl_handle (command->queue);
  cl_mem buffer = ccl_handle (transfer->buffer);
  size_t offset = transfer->offset + start;
  gboolean reading = transfer->direction == CCL_TO_HOST;
  cl_int status = reading ? clEnqueueReadBuffer (queue, buffer, blocking, offset, size, host,
                                                 CCL_COMMAND_EVENTS (command))
                          : clEnqueueWriteBuffer (queue, buffer, blocking, offset, size, host,
                                                  CCL_COMMAND_EVENTS (command));

  command->n_bytes = size;
  command->blocks = blocking;
  return ccl_command_end (command, status, err, MESSAGE (transfer));
}

gboolean
ccl_transfer_part (const CCLTransfer *transfer, size_t start, size_t size, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new (transfer->queue, NULL, NULL);

  return ccl_transfer_submit (transfer, &command, CL_TRUE, start, size,
                              start > 0 ? transfer->data + start : transfer->data, err);
}

static gboolean
transfer_and_wait (const CCLTransfer *transfer, GError **err)
{
  if (!ccl_queue_check (transfer->queue, err))
    return FALSE;
  g_return_val_if_fail (CCL_IS_MEMOBJ (transfer->buffer), FALSE);

  if (transfer->size < CCL_STAGING_MIN_SIZE)
    return transfer->size == 0 || ccl_transfer_part (transfer, 0, transfer->size, err);
  return ccl_queue_prepare (transfer->queue, err) && ccl_transfer_large (transfer, err);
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
 * is after all earlier commands. It leaves an event only if @queue profiles.
 *
 * Where that is faster, a large read goes through pinned memory on several threads, in pieces. A
 * queue that profiles gets an event for each.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_buffer_read (CCLBuffer *buffer, CCLQueue *queue, void *data, size_t size, GError **err)
{
  return transfer_and_wait (&(CCLTransfer){ buffer, queue, CCL_TO_HOST, 0, size, data }, err);
}

/**
 * ccl_buffer_write:
 * @buffer: a buffer
 * @queue: a queue
 * @data: (array length=size) (element-type guint8): the bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Writes the start of @buffer, and returns when @data may be used again. It leaves an event only if
 * @queue profiles. A large write may go in pieces, as with ccl_buffer_read().
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_buffer_write (CCLBuffer *buffer, CCLQueue *queue, const void *data, size_t size, GError **err)
{
  return transfer_and_wait (&(CCLTransfer){ buffer, queue, CCL_TO_DEVICE, 0, size, (void *) data },
                            err);
}

size_t
ccl_buffer_measure (CCLBuffer *buffer, CCLQueue *queue, GError **err)
{
  if (!ccl_queue_check (queue, err))
    return 0;
  g_return_val_if_fail (CCL_IS_MEMOBJ (buffer), 0);

  return ccl_memobj_get_info_scalar (buffer, CL_MEM_SIZE, size_t, err);
}

/* The end of a transfer may wrap around, which a driver's own check would miss. */
static gboolean
check_and_transfer (const CCLTransfer *transfer, GError **err)
{
  size_t whole = ccl_buffer_measure (transfer->buffer, transfer->queue, err);
  if (whole == 0)
    return FALSE;

  if (transfer->offset > whole || transfer->size > whole - transfer->offset)
    return ccl_check_status (CL_INVALID_VALUE, err, MESSAGE (transfer));
  return transfer_and_wait (transfer, err);
}

/**
 * ccl_buffer_read_at: (skip)
 * @buffer: a buffer
 * @queue: a queue
 * @offset: where to start in @buffer, in bytes
 * @data: where to put the bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Like ccl_buffer_read(), from @offset on. Bytes past the end fail with `CL_INVALID_VALUE`, and
 * nothing is read.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_buffer_read_at (CCLBuffer *buffer, CCLQueue *queue, size_t offset, void *data, size_t size,
                    GError **err)
{
  return check_and_transfer (&(CCLTransfer){ buffer, queue, CCL_TO_HOST, offset, size, data }, err);
}

/**
 * ccl_buffer_write_at:
 * @buffer: a buffer
 * @queue: a queue
 * @offset: where to start in @buffer, in bytes
 * @data: (array length=size) (element-type guint8): the bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Like ccl_buffer_write(), from @offset on. Bytes past the end fail with `CL_INVALID_VALUE`, and
 * nothing is written.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_buffer_write_at (CCLBuffer *buffer, CCLQueue *queue, size_t offset, const void *data,
                     size_t size, GError **err)
{
  return check_and_transfer (
      &(CCLTransfer){ buffer, queue, CCL_TO_DEVICE, offset, size, (void *) data }, err);
}

/**
 * ccl_buffer_enqueue_read:
 * @buffer: a buffer
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @offset: where to start, in bytes
 * @size: the size in bytes
 * @ptr: host memory
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Reads from @buffer into host memory, as `clEnqueueReadBuffer()` does.
 *
 * To read and wait for it, prefer ccl_buffer_read_at(), which leaves no event in @queue.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_buffer_enqueue_read (CCLBuffer *buffer, CCLQueue *queue, cl_bool blocking, size_t offset,
                         size_t size, void *ptr, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  const CCLTransfer transfer = { buffer, queue, CCL_TO_HOST, offset, size, ptr };

  ccl_transfer_submit (&transfer, &command, blocking, 0, size, ptr, err);
  return command.event;
}

/**
 * ccl_buffer_enqueue_write:
 * @buffer: a buffer
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @offset: where to start, in bytes
 * @size: the size in bytes
 * @ptr: host memory
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Writes host memory into @buffer, as `clEnqueueWriteBuffer()` does.
 *
 * To write and wait for it, prefer ccl_buffer_write_at(), which leaves no event in @queue.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_buffer_enqueue_write (CCLBuffer *buffer, CCLQueue *queue, cl_bool blocking, size_t offset,
                          size_t size, void *ptr, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  const CCLTransfer transfer = { buffer, queue, CCL_TO_DEVICE, offset, size, ptr };

  ccl_transfer_submit (&transfer, &command, blocking, 0, size, ptr, err);
  return command.event;
}
