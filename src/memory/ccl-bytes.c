/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The contents of device memory as GBytes, for languages without raw pointers. */

#include <coracle/ccl-buffer.h>
#include <coracle/ccl-image.h>
#include <coracle/ccl-svm.h>

#include "memory/ccl-bytes-private.h"
#include "memory/ccl-memobj-private.h"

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
 * Returns: (transfer full): the contents, or %NULL on error
 */
GBytes *
ccl_buffer_read_bytes (CCLBuffer *buffer, CCLQueue *queue, GError **err)
{
  if (!ccl_memobj_check (buffer, queue, err))
    return NULL;

  const CCLWrapperInfo *info = ccl_memobj_get_info (buffer, CL_MEM_SIZE, err);
  if (info == NULL)
    return NULL;

  size_t size = *(size_t *) info->value;
  g_autofree gpointer data = ccl_allocate_to_read (size, err);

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
 * Returns: (transfer full): the image, or %NULL on error
 */
CCLImage *
ccl_image_new_with_format (CCLContext *ctx, cl_mem_flags flags, cl_channel_order order,
                           cl_channel_type type, const CCLImageDesc *desc, GError **err)
{
  return ccl_image_new_v (ctx, flags, &(cl_image_format){ order, type }, desc, NULL, err);
}

/* The region that is all of @image, and the bytes of its pixels; 0 on error. */
static size_t
measure_image (CCLImage *image, CCLQueue *queue, size_t region[3], GError **err)
{
  if (!ccl_memobj_check (image, queue, err))
    return 0;

  g_autoptr (GError) error = NULL;
  cl_mem_object_type type =
      ccl_memobj_get_info_scalar (image, CL_MEM_TYPE, cl_mem_object_type, &error);
  size_t size = ccl_image_get_info_scalar (image, CL_IMAGE_ELEMENT_SIZE, size_t, &error);
  const cl_image_info queries[] = {
    CL_IMAGE_WIDTH,
    type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT,
    type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH,
  };

  for (guint i = 0; i < 3; i++)
    {
      size_t extent = ccl_image_get_info_scalar (image, queries[i], size_t, &error);

      region[i] = MAX (extent, 1);
    }

  if (error == NULL)
    return size * ccl_region_size (region);
  g_propagate_error (err, g_steal_pointer (&error));
  return 0;
}

static gboolean
transfer_image (CCLImage *image, CCLQueue *queue, gboolean reading, const size_t region[3],
                void *data, size_t size, GError **err)
{
  if (!ccl_queue_prepare (queue, err))
    return FALSE;

  const size_t origin[3] = { 0 };
  CCLCommand command = { .n_bytes = size, .began = ccl_trace_now () };
  cl_event *event = ccl_command_event_if_needed (&command, queue, NULL);
  cl_int status = reading ? clEnqueueReadImage (ccl_handle (queue), ccl_handle (image), CL_TRUE,
                                                origin, region, 0, 0, data, 0, NULL, event)
                          : clEnqueueWriteImage (ccl_handle (queue), ccl_handle (image), CL_TRUE,
                                                 origin, region, 0, 0, data, 0, NULL, event);

  if (!ccl_check_status (status, err,
                         reading ? _ ("Cannot read an image of %zu x %zu x %zu pixels")
                                 : _ ("Cannot write an image of %zu x %zu x %zu pixels"),
                         region[0], region[1], region[2]))
    return FALSE;

  ccl_command_deliver (&command, queue, NULL, NULL);
  return TRUE;
}

/**
 * ccl_image_read_bytes:
 * @image: an image
 * @queue: a queue
 * @err: return location for an error
 *
 * Reads all the pixels of @image, and returns when they have arrived. It makes an event only if
 * @queue profiles.
 *
 * Returns: (transfer full): the rows, with no gaps between them, or %NULL on error
 */
GBytes *
ccl_image_read_bytes (CCLImage *image, CCLQueue *queue, GError **err)
{
  size_t region[3];
  size_t size = measure_image (image, queue, region, err);
  g_autofree gpointer data = size > 0 ? ccl_allocate_to_read (size, err) : NULL;

  if (data == NULL || !transfer_image (image, queue, TRUE, region, data, size, err))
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
 * Writes all the pixels of @image. It makes an event only if @queue profiles. Too few bytes, or too
 * many, fail with %CCL_ERROR_ARGS.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_image_write_bytes (CCLImage *image, CCLQueue *queue, GBytes *bytes, GError **err)
{
  size_t region[3];
  size_t size = measure_image (image, queue, region, err);
  if (size == 0)
    return FALSE;
  g_return_val_if_fail (bytes != NULL, FALSE);

  if (g_bytes_get_size (bytes) != size)
    {
      ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot write %zu bytes to an image of %zu"),
                     g_bytes_get_size (bytes), size);
      return FALSE;
    }
  return transfer_image (image, queue, FALSE, region, (void *) g_bytes_get_data (bytes, NULL), size,
                         err);
}
