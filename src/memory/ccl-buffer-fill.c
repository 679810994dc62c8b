/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Filling a buffer with a pattern. */

#include <coracle/ccl-buffer.h>
#include <string.h>

#include "memory/ccl-transfer-private.h"

/* OpenCL takes patterns of a power of two bytes, up to this. */
#define LARGEST_PATTERN 128

/* Any other pattern is repeated on the host, in a piece of about this size. */
#define PIECE_SIZE ((size_t) 1 << 20)

gboolean
ccl_buffer_submit_fill (CCLBuffer *buffer, CCLCommand *command, const void *pattern,
                        size_t pattern_size, size_t offset, size_t size, GError **err)
{
  if (!ccl_command_begin_with (command, err, CCL_TYPE_MEMOBJ, buffer)
      || !ccl_require_version (buffer, 120, N_ ("fills"), err))
    return FALSE;

  cl_int status = clEnqueueFillBuffer (ccl_handle (command->queue), ccl_handle (buffer), pattern,
                                       pattern_size, offset, size, CCL_COMMAND_EVENTS (command));
  command->n_bytes = size;
  return ccl_command_end (
      command, status, err,
      _ ("Cannot fill %zu bytes at offset %zu of a buffer of %zu with a pattern of %zu"), size,
      offset, ccl_memobj_size (buffer), pattern_size);
}

/**
 * ccl_buffer_enqueue_fill:
 * @buffer: a buffer
 * @queue: a queue
 * @pattern: (array length=pattern_size) (element-type guint8): the bytes to repeat
 * @pattern_size: their number
 * @offset: where to start, in bytes
 * @size: the size in bytes
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Fills a part of @buffer with a pattern, as `clEnqueueFillBuffer()` does. Needs OpenCL 1.2.
 *
 * To fill all of it, prefer ccl_buffer_fill(), which leaves no event in @queue.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_buffer_enqueue_fill (CCLBuffer *buffer, CCLQueue *queue, const void *pattern,
                         size_t pattern_size, size_t offset, size_t size, CCLEventWaitList *wait,
                         GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);

  ccl_buffer_submit_fill (buffer, &command, pattern, pattern_size, offset, size, err);
  return command.event;
}

static gboolean
fill_from_host (CCLBuffer *buffer, CCLQueue *queue, const void *pattern, size_t pattern_size,
                size_t size, GError **err)
{
  size_t piece_size = MIN (size, MAX (PIECE_SIZE / pattern_size, 1) * pattern_size);
  g_autofree char *piece = piece_size > pattern_size ? g_malloc (piece_size) : NULL;

  for (size_t at = 0; piece != NULL && at < piece_size; at += pattern_size)
    memcpy (piece + at, pattern, pattern_size);
  for (size_t at = 0; at < size; at += piece_size)
    if (!ccl_buffer_write_at (buffer, queue, at, piece != NULL ? piece : pattern,
                              MIN (piece_size, size - at), err))
      return FALSE;
  return TRUE;
}

/**
 * ccl_buffer_fill:
 * @buffer: a buffer
 * @queue: a queue
 * @pattern: (array length=pattern_size) (element-type guint8): the bytes to repeat
 * @pattern_size: their number, which must divide the size of @buffer
 * @err: return location for an error
 *
 * Fills all of @buffer with copies of @pattern, which may be used again at once. It makes an event
 * only if @queue profiles.
 *
 * The device does the work, and the call need not wait for it, if the pattern has a power of two
 * bytes up to 128. Any other pattern is written from the host.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_buffer_fill (CCLBuffer *buffer, CCLQueue *queue, const void *pattern, size_t pattern_size,
                 GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new (queue, NULL, NULL);
  size_t size = ccl_buffer_measure (buffer, queue, err);
  cl_uint version = size > 0 ? ccl_get_opencl_version (buffer, err) : 0;

  if (version == 0)
    return FALSE;
  if (pattern == NULL || pattern_size == 0 || size % pattern_size != 0)
    return ccl_check_status (CL_INVALID_VALUE, err,
                             _ ("Cannot fill a buffer of %zu bytes with a pattern of %zu: the "
                                "pattern's size must divide the buffer's"),
                             size, pattern != NULL ? pattern_size : 0);

  if (version < 120 || pattern_size > LARGEST_PATTERN || (pattern_size & (pattern_size - 1)) != 0)
    return fill_from_host (buffer, queue, pattern, pattern_size, size, err);
  return ccl_buffer_submit_fill (buffer, &command, pattern, pattern_size, 0, size, err);
}
