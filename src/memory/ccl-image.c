/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-buffer.h>
#include <coracle/ccl-image.h>
#include <string.h>

#include "memory/ccl-allocation-private.h"
#include "memory/ccl-transfer-private.h"
#include "memory/ccl-limits-private.h"

/**
 * CCLImage:
 *
 * A `cl_mem` that is a grid of pixels.
 *
 * Start with ccl_image_new_v(), or from bindings with ccl_image_new_with_format(). Pass it to
 * ccl_launch(), and move pixels with ccl_image_enqueue_read() and ccl_image_enqueue_write().
 */

struct ccl_image
{
  CCLMemObj parent;
};

typedef CCLMemObjClass CCLImageClass;

G_DEFINE_FINAL_TYPE (CCLImage, ccl_image, CCL_TYPE_MEMOBJ)

static void
ccl_image_class_init (CCLImageClass *klass)
{
  klass->kind = CCL_IMAGE;
  klass->name = "Image";
}

static void
ccl_image_init (CCLImage *self G_GNUC_UNUSED)
{
}

/**
 * ccl_image_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the image
 */
CCLImage *
ccl_image_new_wrap (cl_mem handle)
{
  return ccl_wrapper_adopt (CCL_TYPE_IMAGE, handle);
}

/**
 * ccl_image_destroy: (skip)
 * @image: (transfer full) (nullable): an image
 *
 * Drops a reference to @image. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_image_destroy (CCLImage *image)
{
  ccl_wrapper_drop (image);
}

/* Checks the pitches of @region, which is in pixels of @pixel_size bytes. */
static gboolean
check_pitches (cl_mem_object_type type, size_t pixel_size, const size_t region[3], size_t row_pitch,
               size_t slice_pitch, cl_int status, GError **err)
{
  gboolean rows_are_slices = type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const size_t box[] = { region[0] * pixel_size, rows_are_slices ? 1 : region[1],
                         region[rows_are_slices ? 1 : 2] };

  return ccl_check_pitches (box, row_pitch, slice_pitch, status, err);
}

static gboolean
check_desc (const cl_image_format *format, const CCLImageDesc *desc, GError **err)
{
  cl_mem_object_type type = desc->image_type;
  const size_t region[] = {
    desc->image_width,
    type == CL_MEM_OBJECT_IMAGE1D_ARRAY                                     ? desc->image_array_size
    : type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 1
                                                                            : desc->image_height,
    type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? desc->image_array_size
    : type == CL_MEM_OBJECT_IMAGE3D     ? desc->image_depth
                                        : 1,
  };

  return check_pitches (type, ccl_image_format_get_size (format), region, desc->image_row_pitch,
                        desc->image_slice_pitch, CL_INVALID_IMAGE_DESCRIPTOR, err);
}

static cl_mem
create (cl_context context, cl_uint version, const cl_mem_properties *props, cl_mem_flags flags,
        const cl_image_format *format, const CCLImageDesc *desc, void *host_ptr, cl_int *status)
{
  if (version < 120 && desc->image_type == CL_MEM_OBJECT_IMAGE2D)
    return clCreateImage2D (context, flags, format, desc->image_width, desc->image_height,
                            desc->image_row_pitch, host_ptr, status);
  if (version < 120)
    return clCreateImage3D (context, flags, format, desc->image_width, desc->image_height,
                            desc->image_depth, desc->image_row_pitch, desc->image_slice_pitch,
                            host_ptr, status);

  const cl_image_desc raw = {
    .image_type = desc->image_type,
    .image_width = desc->image_width,
    .image_height = desc->image_height,
    .image_depth = desc->image_depth,
    .image_array_size = desc->image_array_size,
    .image_row_pitch = desc->image_row_pitch,
    .image_slice_pitch = desc->image_slice_pitch,
    .num_mip_levels = desc->num_mip_levels,
    .num_samples = desc->num_samples,
    .buffer = desc->memobj != NULL ? ccl_allocation_get_base (desc->memobj) : NULL,
  };
  return props != NULL
             ? clCreateImageWithProperties (context, props, flags, format, &raw, host_ptr, status)
             : clCreateImage (context, flags, format, &raw, host_ptr, status);
}

/**
 * ccl_image_new_v: (skip)
 * @ctx: a context
 * @flags: `CL_MEM_*` flags
 * @format: the channel order and type
 * @desc: its shape
 * @host_ptr: (nullable): the host memory that @flags refers to
 * @err: return location for an error
 *
 * Makes an image, as `clCreateImage()` does. Types other than 2D and 3D need OpenCL 1.2.
 *
 * Returns: (transfer full): the image, or %NULL on error
 */
CCLImage *
ccl_image_new_v (CCLContext *ctx, cl_mem_flags flags, const cl_image_format *format,
                 const CCLImageDesc *desc, void *host_ptr, GError **err)
{
  return ccl_image_new_with_properties (ctx, NULL, flags, format, desc, host_ptr, err);
}

/**
 * ccl_image_new_with_properties: (skip)
 * @ctx: a context
 * @props: (nullable): keys and values, ended by 0
 * @flags: `CL_MEM_*` flags
 * @format: the channel order and type
 * @desc: its shape
 * @host_ptr: (nullable): the host memory that @flags refers to
 * @err: return location for an error
 *
 * Makes an image, as `clCreateImageWithProperties()` does. Needs OpenCL 3.0, unless @props is %NULL.
 *
 * Returns: (transfer full): the image, or %NULL on error
 */
CCLImage *
ccl_image_new_with_properties (CCLContext *ctx, const cl_mem_properties *props, cl_mem_flags flags,
                               const cl_image_format *format, const CCLImageDesc *desc,
                               void *host_ptr, GError **err)
{
  cl_uint version = ccl_context_get_opencl_version (ctx, err);
  if (version == 0)
    return NULL;
  g_return_val_if_fail (desc != NULL, NULL);

  if (props != NULL && !ccl_check_version (version, 300, N_ ("memory properties"), err))
    return NULL;
  if (desc->image_type != CL_MEM_OBJECT_IMAGE2D && desc->image_type != CL_MEM_OBJECT_IMAGE3D
      && !ccl_check_version (version, 120, N_ ("images other than 2D and 3D"), err))
    return NULL;
  if (!check_desc (format, desc, err))
    return NULL;

  cl_int status;
  cl_mem handle = create (ccl_handle (ctx), version, props, flags, format, desc, host_ptr, &status);

  if (status != CL_SUCCESS)
    {
      ccl_explain_image (ctx, flags, format, desc, status, err);
      return NULL;
    }
  return ccl_allocation_share (desc->memobj, ccl_image_new_wrap (handle));
}

static gboolean
set_field (CCLImageDesc *desc, const char *key, va_list *args)
{
#define FIELD(name, type)                                                                          \
  if (strcmp (key, #name) == 0)                                                                    \
    {                                                                                              \
      desc->name = va_arg (*args, type);                                                           \
      return TRUE;                                                                                 \
    }

  FIELD (image_type, cl_mem_object_type);
  FIELD (image_width, size_t);
  FIELD (image_height, size_t);
  FIELD (image_depth, size_t);
  FIELD (image_array_size, size_t);
  FIELD (image_row_pitch, size_t);
  FIELD (image_slice_pitch, size_t);
  FIELD (num_mip_levels, cl_uint);
  FIELD (num_samples, cl_uint);
  FIELD (memobj, CCLMemObj *);
  return FALSE;

#undef FIELD
}

/**
 * ccl_image_new: (skip)
 * @ctx: a context
 * @flags: `CL_MEM_*` flags
 * @format: the channel order and type
 * @host_ptr: (nullable): the host memory that @flags refers to
 * @err: return location for an error
 * @...: names of #CCLImageDesc fields, each followed by a value of exactly that field's type, then
 *   %NULL
 *
 * Like ccl_image_new_v(), with the shape as keys and values. An unknown key fails with
 * %CCL_ERROR_ARGS.
 *
 * In new code, prefer ccl_image_new_v(), whose fields the compiler checks.
 *
 * Returns: (transfer full): the image, or %NULL on error
 */
CCLImage *
ccl_image_new (CCLContext *ctx, cl_mem_flags flags, const cl_image_format *format, void *host_ptr,
               GError **err, ...)
{
  if (ccl_failed (err))
    return NULL;

  CCLImageDesc desc = CCL_IMAGE_DESC_BLANK;
  const char *key;
  va_list args;

  va_start (args, err);
  do
    key = va_arg (args, const char *);
  while (key != NULL && set_field (&desc, key, &args));
  va_end (args);

  if (key != NULL)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot create an image: '%s' is not a field of CCLImageDesc"), key);
      return NULL;
    }
  return ccl_image_new_v (ctx, flags, format, &desc, host_ptr, err);
}

static size_t
count_bytes (CCLImage *image, const size_t *region)
{
  return ccl_region_size (region)
         * ccl_image_get_info_scalar (image, CL_IMAGE_ELEMENT_SIZE, size_t, NULL);
}

size_t
ccl_image_measure (CCLImage *image, size_t region[3], GError **err)
{
  if (ccl_failed (err))
    return 0;
  g_return_val_if_fail (CCL_IS_MEMOBJ (image), 0);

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

gboolean
ccl_image_submit_transfer (CCLImage *image, CCLCommand *command, CCLDirection direction,
                           cl_bool blocking, const size_t *origin, const size_t *region,
                           size_t row_pitch, size_t slice_pitch, void *host, GError **err)
{
  if (!ccl_command_begin_with (command, err, CCL_TYPE_MEMOBJ, image))
    return FALSE;
  if ((row_pitch != 0 || slice_pitch != 0) && region != NULL
      && !check_pitches (ccl_memobj_get_info_scalar (image, CL_MEM_TYPE, cl_mem_object_type, NULL),
                         ccl_image_get_info_scalar (image, CL_IMAGE_ELEMENT_SIZE, size_t, NULL),
                         region, row_pitch, slice_pitch, CL_INVALID_VALUE, err))
    return FALSE;

  cl_command_queue queue = ccl_handle (command->queue);
  gboolean reading = direction == CCL_TO_HOST;
  cl_int status =
      reading ? clEnqueueReadImage (queue, ccl_handle (image), blocking, origin, region, row_pitch,
                                    slice_pitch, host, CCL_COMMAND_EVENTS (command))
              : clEnqueueWriteImage (queue, ccl_handle (image), blocking, origin, region, row_pitch,
                                     slice_pitch, host, CCL_COMMAND_EVENTS (command));

  command->n_bytes = count_bytes (image, region);
  return ccl_command_end (command, status, err,
                          reading ? _ ("Cannot read %zu x %zu x %zu pixels of an image")
                                  : _ ("Cannot write %zu x %zu x %zu pixels of an image"),
                          CCL_REGION_ARGS (region));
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
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_image_enqueue_read (CCLImage *image, CCLQueue *queue, cl_bool blocking, const size_t *origin,
                        const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr,
                        CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);

  ccl_image_submit_transfer (image, &command, CCL_TO_HOST, blocking, origin, region, row_pitch,
                             slice_pitch, ptr, err);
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
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_image_enqueue_write (CCLImage *image, CCLQueue *queue, cl_bool blocking, const size_t *origin,
                         const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr,
                         CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);

  ccl_image_submit_transfer (image, &command, CCL_TO_DEVICE, blocking, origin, region, row_pitch,
                             slice_pitch, ptr, err);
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
      clEnqueueCopyImageToBuffer (ccl_handle (queue), ccl_handle (src), ccl_handle (dst),
                                  src_origin, region, dst_offset, CCL_COMMAND_EVENTS (&command));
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
 * Returns: (transfer none): the address, to give to ccl_image_enqueue_unmap(), or %NULL on error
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
  void *ptr = clEnqueueMapImage (ccl_handle (queue), ccl_handle (image), blocking, map_flags,
                                 origin, region, row_pitch_out, slice_pitch_out,
                                 CCL_COMMAND_EVENTS (&command), &status);
  command.n_bytes = count_bytes (image, region);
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
