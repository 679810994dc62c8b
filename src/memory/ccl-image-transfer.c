/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Moving the pixels of an image. */

#include <coracle/ccl-buffer.h>
#include <coracle/ccl-image.h>

#include "device/ccl-traits-private.h"
#include "memory/ccl-limits-private.h"
#include "memory/ccl-transfer-private.h"

static size_t
count_bytes (CCLImage *image, const size_t *region)
{
  return ccl_region_size (region)
         * ccl_image_get_info_scalar (image, CL_IMAGE_ELEMENT_SIZE, size_t, NULL);
}

static gboolean
submit_transfer (CCLImage *image, CCLCommand *command, CCLDirection direction, cl_bool blocking,
                 const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch,
                 void *host, GError **err)
{
  if (!ccl_command_begin_with (command, err, CCL_TYPE_MEMOBJ, image))
    return FALSE;
  if ((row_pitch != 0 || slice_pitch != 0) && region != NULL
      && !ccl_check_image_pitches (
          ccl_memobj_get_info_scalar (image, CL_MEM_TYPE, cl_mem_object_type, NULL),
          ccl_image_get_info_scalar (image, CL_IMAGE_ELEMENT_SIZE, size_t, NULL), region, row_pitch,
          slice_pitch, CL_INVALID_VALUE, err))
    return FALSE;

  cl_command_queue queue = ccl_handle (command->queue);
  gboolean reading = direction == CCL_TO_HOST;
  cl_int status =
      reading ? clEnqueueReadImage (queue, ccl_handle (image), blocking, origin, region, row_pitch,
                                    slice_pitch, host, CCL_COMMAND_EVENTS (command))
              : clEnqueueWriteImage (queue, ccl_handle (image), blocking, origin, region, row_pitch,
                                     slice_pitch, host, CCL_COMMAND_EVENTS (command));

  command->n_bytes = count_bytes (image, region);
  command->blocks = blocking;
  return ccl_command_end (command, status, err,
                          reading ? _ ("Cannot read %zu x %zu x %zu pixels of an image")
                                  : _ ("Cannot write %zu x %zu x %zu pixels of an image"),
                          CCL_REGION_ARGS (region));
}

static gboolean
transfer_all (CCLImage *image, CCLQueue *queue, CCLDirection direction, void *data, size_t size,
              GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new (queue, NULL, NULL);
  size_t region[3];
  size_t whole = ccl_image_measure (image, region, err);

  if (whole == 0)
    return FALSE;
  if (size != whole)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     direction == CCL_TO_HOST ? _ ("Cannot read %zu bytes from an image of %zu: it "
                                                   "has %zu x %zu x %zu pixels of %zu bytes")
                                              : _ ("Cannot write %zu bytes to an image of %zu: it "
                                                   "has %zu x %zu x %zu pixels of %zu bytes"),
                     size, whole, region[0], region[1], region[2],
                     whole / ccl_region_size (region));
      return FALSE;
    }
  return submit_transfer (image, &command, direction, CL_TRUE, (size_t[3]){ 0 }, region, 0, 0, data,
                          err);
}

/**
 * ccl_image_read: (skip)
 * @image: an image
 * @queue: a queue
 * @data: where to put the pixels
 * @size: the size of @data in bytes
 * @err: return location for an error
 *
 * Reads all the pixels of @image, with no gaps between the rows, and returns when they have
 * arrived. It leaves an event only if @queue profiles.
 *
 * @size must be exactly that of the pixels, or the call fails with %CCL_ERROR_ARGS: any other size
 * means that the host expects another format or shape.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_image_read (CCLImage *image, CCLQueue *queue, void *data, size_t size, GError **err)
{
  return transfer_all (image, queue, CCL_TO_HOST, data, size, err);
}

/**
 * ccl_image_write:
 * @image: an image
 * @queue: a queue
 * @data: (array length=size) (element-type guint8): the pixels
 * @size: the size of @data in bytes
 * @err: return location for an error
 *
 * Writes all the pixels of @image, with no gaps between the rows, and returns when @data may be
 * used again. It leaves an event only if @queue profiles.
 *
 * @size must be exactly that of the pixels, or the call fails with %CCL_ERROR_ARGS: any other size
 * means that the host expects another format or shape.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_image_write (CCLImage *image, CCLQueue *queue, const void *data, size_t size, GError **err)
{
  return transfer_all (image, queue, CCL_TO_DEVICE, (void *) data, size, err);
}

/**
 * ccl_image_enqueue_read:
 * @image: an image
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @origin: (array fixed-size=3): the first pixel
 * @region: (array fixed-size=3): the width, height and depth
 * @row_pitch: bytes per row in @ptr, or 0 if rows are packed
 * @slice_pitch: bytes per slice in @ptr, or 0 if slices are packed
 * @ptr: host memory
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Reads pixels into host memory, as `clEnqueueReadImage()` does.
 *
 * To read all of them and wait, prefer ccl_image_read().
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_image_enqueue_read (CCLImage *image, CCLQueue *queue, cl_bool blocking, const size_t *origin,
                        const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr,
                        CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);

  submit_transfer (image, &command, CCL_TO_HOST, blocking, origin, region, row_pitch, slice_pitch,
                   ptr, err);
  return command.event;
}

/**
 * ccl_image_enqueue_write:
 * @image: an image
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @origin: (array fixed-size=3): the first pixel
 * @region: (array fixed-size=3): the width, height and depth
 * @row_pitch: bytes per row in @ptr, or 0 if rows are packed
 * @slice_pitch: bytes per slice in @ptr, or 0 if slices are packed
 * @ptr: host memory
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Writes pixels from host memory, as `clEnqueueWriteImage()` does.
 *
 * To write all of them and wait, prefer ccl_image_write().
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_image_enqueue_write (CCLImage *image, CCLQueue *queue, cl_bool blocking, const size_t *origin,
                         const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr,
                         CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);

  submit_transfer (image, &command, CCL_TO_DEVICE, blocking, origin, region, row_pitch, slice_pitch,
                   ptr, err);
  return command.event;
}

/**
 * ccl_image_enqueue_copy:
 * @src: the source
 * @dst: the destination
 * @queue: a queue
 * @src_origin: (array fixed-size=3): where to start in @src
 * @dst_origin: (array fixed-size=3): where to start in @dst
 * @region: (array fixed-size=3): the width, height and depth
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Copies pixels between images, as `clEnqueueCopyImage()` does.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_image_enqueue_copy (CCLImage *src, CCLImage *dst, CCLQueue *queue, const size_t *src_origin,
                        const size_t *dst_origin, const size_t *region, CCLEventWaitList *wait,
                        GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, src, dst))
    return NULL;

  cl_int status =
      clEnqueueCopyImage (ccl_handle (queue), ccl_handle (src), ccl_handle (dst), src_origin,
                          dst_origin, region, CCL_COMMAND_EVENTS (&command));
  command.n_bytes = count_bytes (src, region);
  ccl_command_end (&command, status, err, _ ("Cannot copy %zu x %zu x %zu pixels between images"),
                   CCL_REGION_ARGS (region));
  return command.event;
}

/* For CCL_TRAIT_SCALES_COPY_OFFSET: goes through the start of another buffer. */
static cl_int
copy_to_buffer_in_two_steps (CCLCommand *command, CCLImage *src, CCLBuffer *dst,
                             const size_t *origin, const size_t *region, size_t offset)
{
  cl_command_queue queue = ccl_handle (command->queue);
  size_t size = count_bytes (src, region);

  if (size == 0 || size > ccl_memobj_size (dst))
    return CL_INVALID_VALUE;

  cl_int status;
  cl_event first;
  cl_mem between = CCL_CREATE (&status, clCreateBuffer, ccl_wrapper_get_context (src, NULL),
                               CL_MEM_READ_WRITE, size, NULL);
  if (between == NULL)
    return status;

  status = clEnqueueCopyImageToBuffer (queue, ccl_handle (src), between, origin, region, 0,
                                       command->n_wait, command->wait_events, &first);
  if (status == CL_SUCCESS)
    {
      status = clEnqueueCopyBuffer (queue, between, ccl_handle (dst), 0, offset, size, 1, &first,
                                    &command->handle);
      clReleaseEvent (first);
    }
  clReleaseMemObject (between);
  return status;
}

/**
 * ccl_image_enqueue_copy_to_buffer:
 * @src: the source
 * @dst: the destination
 * @queue: a queue
 * @src_origin: (array fixed-size=3): where to start in @src
 * @region: (array fixed-size=3): the width, height and depth
 * @dst_offset: where to start in @dst, in bytes
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Copies pixels into a buffer, as `clEnqueueCopyImageToBuffer()` does.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_image_enqueue_copy_to_buffer (CCLImage *src, CCLBuffer *dst, CCLQueue *queue,
                                  const size_t *src_origin, const size_t *region, size_t dst_offset,
                                  CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, src, dst))
    return NULL;

  cl_int status =
      dst_offset > 0 && region != NULL
              && (ccl_queue_get_traits (queue) & CCL_TRAIT_SCALES_COPY_OFFSET)
          ? copy_to_buffer_in_two_steps (&command, src, dst, src_origin, region, dst_offset)
          : clEnqueueCopyImageToBuffer (ccl_handle (queue), ccl_handle (src), ccl_handle (dst),
                                        src_origin, region, dst_offset,
                                        CCL_COMMAND_EVENTS (&command));
  command.n_bytes = count_bytes (src, region);
  ccl_command_end (&command, status, err,
                   _ ("Cannot copy %zu x %zu x %zu pixels to offset %zu of a buffer of %zu"),
                   CCL_REGION_ARGS (region), dst_offset, ccl_memobj_size (dst));
  return command.event;
}

/**
 * ccl_buffer_enqueue_copy_to_image:
 * @src: the source
 * @dst: the destination
 * @queue: a queue
 * @src_offset: where to start in @src, in bytes
 * @dst_origin: (array fixed-size=3): where to start in @dst
 * @region: (array fixed-size=3): the width, height and depth
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Copies from a buffer into an image, as `clEnqueueCopyBufferToImage()` does.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_buffer_enqueue_copy_to_image (CCLBuffer *src, CCLImage *dst, CCLQueue *queue, size_t src_offset,
                                  const size_t *dst_origin, const size_t *region,
                                  CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, src, dst))
    return NULL;

  cl_int status =
      clEnqueueCopyBufferToImage (ccl_handle (queue), ccl_handle (src), ccl_handle (dst),
                                  src_offset, dst_origin, region, CCL_COMMAND_EVENTS (&command));
  command.n_bytes = count_bytes (dst, region);
  ccl_command_end (&command, status, err,
                   _ ("Cannot copy %zu x %zu x %zu pixels from offset %zu of a buffer of %zu"),
                   CCL_REGION_ARGS (region), src_offset, ccl_memobj_size (src));
  return command.event;
}

/**
 * ccl_image_enqueue_map:
 * @image: an image
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @map_flags: `CL_MAP_*` flags
 * @origin: (array fixed-size=3): the first pixel
 * @region: (array fixed-size=3): the width, height and depth
 * @row_pitch_out: (out): bytes per row of the mapping
 * @slice_pitch_out: (out) (optional): bytes per slice of the mapping
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @event_out: (out) (optional) (transfer none): the event, owned by @queue
 * @err: return location for an error
 *
 * Maps pixels into host memory, as `clEnqueueMapImage()` does.
 *
 * Returns: (type guintptr) (transfer none): the address, to give to ccl_image_enqueue_unmap(), or
 *   %NULL on error
 */
void *
ccl_image_enqueue_map (CCLImage *image, CCLQueue *queue, cl_bool blocking, cl_map_flags map_flags,
                       const size_t *origin, const size_t *region, size_t *row_pitch_out,
                       size_t *slice_pitch_out, CCLEventWaitList *wait, CCLEvent **event_out,
                       GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, image))
    return ccl_map_result (&command, NULL, event_out);

  cl_int status;
  void *ptr = CCL_CREATE (&status, clEnqueueMapImage, ccl_handle (queue), ccl_handle (image),
                          blocking, map_flags, origin, region, row_pitch_out, slice_pitch_out,
                          CCL_COMMAND_EVENTS (&command));
  command.n_bytes = count_bytes (image, region);
  command.blocks = blocking;
  ccl_command_end (&command, status, err, _ ("Cannot map %zu x %zu x %zu pixels of an image"),
                   CCL_REGION_ARGS (region));
  return ccl_map_result (&command, ptr, event_out);
}

/**
 * ccl_image_enqueue_fill:
 * @image: an image
 * @queue: a queue
 * @color: (array fixed-size=16) (element-type guint8): four channels, of `float`, `int` or `uint`
 *   as the format asks
 * @origin: (array fixed-size=3): the first pixel
 * @region: (array fixed-size=3): the width, height and depth
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Fills pixels with a colour, as `clEnqueueFillImage()` does. Needs OpenCL 1.2.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_image_enqueue_fill (CCLImage *image, CCLQueue *queue, const void *color, const size_t *origin,
                        const size_t *region, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, image)
      || !ccl_require_version (image, 120, N_ ("fills"), err))
    return NULL;

  cl_int status = clEnqueueFillImage (ccl_handle (queue), ccl_handle (image), color, origin, region,
                                      CCL_COMMAND_EVENTS (&command));
  command.n_bytes = count_bytes (image, region);
  ccl_command_end (&command, status, err, _ ("Cannot fill %zu x %zu x %zu pixels of an image"),
                   CCL_REGION_ARGS (region));
  return command.event;
}
