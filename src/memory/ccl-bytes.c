/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The contents of device memory as GBytes, for languages without raw pointers. */

#include <coracle/ccl-buffer.h>
#include <coracle/ccl-image.h>
#include <coracle/ccl-svm.h>

#include "memory/ccl-bytes-private.h"
#include "memory/ccl-transfer-private.h"

gpointer
ccl_allocate_to_read (size_t size, GError **err)
{
  if (ccl_failed (err))
    return NULL;

  gpointer data = g_try_malloc (MAX (size, 1));
  if (data == NULL)
    ccl_set_error (err, CCL_ERROR_OTHER, _ ("Cannot read %zu bytes: the host is out of memory"),
                   size);
  return data;
}

/**
 * ccl_buffer_read_bytes:
 * @buffer: a buffer
 * @queue: a queue
 * @err: return location for an error
 *
 * Reads all of @buffer, as ccl_buffer_read() does. For a part of it, see
 * ccl_buffer_new_from_region().
 *
 * This is for bindings. In C, use ccl_buffer_read(), which allocates nothing.
 *
 * Returns: (transfer full): the contents, or %NULL on error
 */
GBytes *
ccl_buffer_read_bytes (CCLBuffer *buffer, CCLQueue *queue, GError **err)
{
  size_t size = ccl_buffer_measure (buffer, queue, err);
  g_autofree gpointer data = size > 0 ? ccl_allocate_to_read (size, err) : NULL;

  if (data == NULL || !ccl_buffer_read (buffer, queue, data, size, err))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

/**
 * ccl_buffer_write_bytes:
 * @buffer: a buffer
 * @queue: a queue
 * @bytes: the bytes
 * @err: return location for an error
 *
 * Writes the start of @buffer, as ccl_buffer_write() does.
 *
 * This is for bindings. In C, use ccl_buffer_write().
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_buffer_write_bytes (CCLBuffer *buffer, CCLQueue *queue, GBytes *bytes, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (bytes != NULL, FALSE);

  return ccl_buffer_write (buffer, queue, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                           err);
}

/**
 * ccl_svm_read_bytes:
 * @svm: shared virtual memory
 * @queue: a queue
 * @err: return location for an error
 *
 * Reads all of @svm, with a blocking ccl_svm_enqueue_read().
 *
 * This is for bindings. In C, use ccl_svm_enqueue_read().
 *
 * Returns: (transfer full): the contents, or %NULL on error
 */
GBytes *
ccl_svm_read_bytes (CCLSvm *svm, CCLQueue *queue, GError **err)
{
  size_t size = ccl_svm_get_size (svm);
  g_autofree gpointer data = ccl_allocate_to_read (size, err);

  if (data == NULL || ccl_svm_enqueue_read (svm, queue, CL_TRUE, 0, size, data, NULL, err) == NULL)
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

/**
 * ccl_svm_write_bytes:
 * @svm: shared virtual memory
 * @queue: a queue
 * @bytes: the bytes
 * @err: return location for an error
 *
 * Writes the start of @svm, with a blocking ccl_svm_enqueue_write().
 *
 * This is for bindings. In C, use ccl_svm_enqueue_write().
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_svm_write_bytes (CCLSvm *svm, CCLQueue *queue, GBytes *bytes, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (bytes != NULL, FALSE);

  size_t size;
  const void *data = g_bytes_get_data (bytes, &size);

  return size == 0 || ccl_svm_enqueue_write (svm, queue, CL_TRUE, 0, size, data, NULL, err) != NULL;
}

/**
 * ccl_image_new_with_format:
 * @ctx: a context
 * @flags: `CL_MEM_*` flags, other than those for host memory
 * @order: the channels, such as `CL_RGBA`
 * @type: the type of each, such as `CL_UNORM_INT8`
 * @desc: its shape
 * @err: return location for an error
 *
 * Makes an image, as ccl_image_new_v() does, for ccl_image_write_bytes() or a kernel to fill.
 *
 * This is for bindings. In C, use ccl_image_new_2d() or ccl_image_new_v().
 *
 * Returns: (transfer full): the image, or %NULL on error
 */
CCLImage *
ccl_image_new_with_format (CCLContext *ctx, cl_mem_flags flags, cl_channel_order order,
                           cl_channel_type type, const CCLImageDesc *desc, GError **err)
{
  return ccl_image_new_v (ctx, flags, &(cl_image_format){ order, type }, desc, NULL, err);
}

/**
 * ccl_image_read_bytes:
 * @image: an image
 * @queue: a queue
 * @err: return location for an error
 *
 * Reads all the pixels of @image, and returns when they have arrived. It leaves an event only if
 * @queue profiles.
 *
 * This is for bindings. In C, use ccl_image_read().
 *
 * Returns: (transfer full): the rows, with no gaps between them, or %NULL on error
 */
GBytes *
ccl_image_read_bytes (CCLImage *image, CCLQueue *queue, GError **err)
{
  size_t region[3];
  size_t size = ccl_image_measure (image, region, err);
  g_autofree gpointer data = size > 0 ? ccl_allocate_to_read (size, err) : NULL;

  if (data == NULL || !ccl_image_read (image, queue, data, size, err))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

/**
 * ccl_image_write_bytes:
 * @image: an image
 * @queue: a queue
 * @bytes: the rows, with no gaps between them
 * @err: return location for an error
 *
 * Writes all the pixels of @image. It leaves an event only if @queue profiles. Too few bytes, or too
 * many, fail with %CCL_ERROR_ARGS.
 *
 * This is for bindings. In C, use ccl_image_write().
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_image_write_bytes (CCLImage *image, CCLQueue *queue, GBytes *bytes, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (bytes != NULL, FALSE);

  return ccl_image_write (image, queue, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                          err);
}
