/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-context.h"
#include "ccl-memobj.h"

G_BEGIN_DECLS

/**
 * CCLImageDesc:
 * @image_type: a `CL_MEM_OBJECT_IMAGE*` constant
 * @image_width: the width in pixels
 * @image_height: the height in pixels
 * @image_depth: the depth in pixels
 * @image_array_size: the number of images in an array
 * @image_row_pitch: bytes per row of the host memory, or 0
 * @image_slice_pitch: bytes per slice of the host memory, or 0
 * @num_mip_levels: the number of mipmap levels
 * @num_samples: the number of samples
 * @memobj: (nullable): the object whose storage the image uses
 *
 * The shape of an image: `cl_image_desc`, with a wrapper in place of the handle. Start from
 * %CCL_IMAGE_DESC_BLANK.
 */
typedef struct ccl_image_desc
{
  cl_mem_object_type image_type;
  size_t image_width;
  size_t image_height;
  size_t image_depth;
  size_t image_array_size;
  size_t image_row_pitch;
  size_t image_slice_pitch;
  cl_uint num_mip_levels;
  cl_uint num_samples;
  CCLMemObj *memobj;
} CCLImageDesc;

/**
 * CCL_IMAGE_DESC_BLANK: (skip)
 *
 * Initialises a #CCLImageDesc to zeros.
 */
#define CCL_IMAGE_DESC_BLANK                                                                       \
  {                                                                                                \
    0, 0, 0, 0, 0, 0, 0, 0, 0, NULL                                                                \
  }

#define CCL_TYPE_IMAGE (ccl_image_get_type ())
#define CCL_IMAGE(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_IMAGE, CCLImage))
#define CCL_IS_IMAGE(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_IMAGE))

CCL_EXPORT GType ccl_image_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLImage *ccl_image_new_wrap (cl_mem handle);
CCL_EXPORT void ccl_image_destroy (CCLImage *image);
CCL_EXPORT CCLImage *ccl_image_new_v (CCLContext *ctx, cl_mem_flags flags,
                                      const cl_image_format *format, const CCLImageDesc *desc,
                                      void *host_ptr, GError **err);
CCL_EXPORT CCLImage *ccl_image_new_with_properties (CCLContext *ctx, const cl_mem_properties *props,
                                                    cl_mem_flags flags,
                                                    const cl_image_format *format,
                                                    const CCLImageDesc *desc, void *host_ptr,
                                                    GError **err);
CCL_EXPORT CCLImage *ccl_image_new (CCLContext *ctx, cl_mem_flags flags,
                                    const cl_image_format *format, void *host_ptr, GError **err,
                                    ...);
CCL_AVAILABLE_IN_3_1 CCLImage *ccl_image_new_2d (CCLContext *ctx, cl_channel_order order,
                                                 cl_channel_type type, size_t width, size_t height,
                                                 const void *pixels, GError **err);
CCL_AVAILABLE_IN_3_1 CCLImage *ccl_image_new_3d (CCLContext *ctx, cl_channel_order order,
                                                 cl_channel_type type, size_t width, size_t height,
                                                 size_t depth, const void *pixels, GError **err);
CCL_AVAILABLE_IN_3_1 size_t ccl_image_get_width (CCLImage *image);
CCL_AVAILABLE_IN_3_1 size_t ccl_image_get_height (CCLImage *image);
CCL_AVAILABLE_IN_3_1 size_t ccl_image_get_depth (CCLImage *image);
CCL_AVAILABLE_IN_3_1 gboolean ccl_image_read (CCLImage *image, CCLQueue *queue, void *data,
                                              size_t size, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_image_write (CCLImage *image, CCLQueue *queue, const void *data,
                                               size_t size, GError **err);
CCL_EXPORT CCLEvent *ccl_image_enqueue_read (CCLImage *image, CCLQueue *queue, cl_bool blocking,
                                             const size_t *origin, const size_t *region,
                                             size_t row_pitch, size_t slice_pitch, void *ptr,
                                             CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_image_enqueue_write (CCLImage *image, CCLQueue *queue, cl_bool blocking,
                                              const size_t *origin, const size_t *region,
                                              size_t row_pitch, size_t slice_pitch, void *ptr,
                                              CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_image_enqueue_copy (CCLImage *src, CCLImage *dst, CCLQueue *queue,
                                             const size_t *src_origin, const size_t *dst_origin,
                                             const size_t *region, CCLEventWaitList *wait,
                                             GError **err);
CCL_EXPORT CCLEvent *ccl_image_enqueue_copy_to_buffer (CCLImage *src, CCLBuffer *dst,
                                                       CCLQueue *queue, const size_t *src_origin,
                                                       const size_t *region, size_t dst_offset,
                                                       CCLEventWaitList *wait, GError **err);
CCL_EXPORT void *ccl_image_enqueue_map (CCLImage *image, CCLQueue *queue, cl_bool blocking,
                                        cl_map_flags map_flags, const size_t *origin,
                                        const size_t *region, size_t *row_pitch_out,
                                        size_t *slice_pitch_out, CCLEventWaitList *wait,
                                        CCLEvent **event_out, GError **err);
CCL_EXPORT CCLEvent *ccl_image_enqueue_fill (CCLImage *image, CCLQueue *queue, const void *color,
                                             const size_t *origin, const size_t *region,
                                             CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLImage *ccl_image_new_with_format (CCLContext *ctx, cl_mem_flags flags,
                                                cl_channel_order order, cl_channel_type type,
                                                const CCLImageDesc *desc, GError **err);
CCL_EXPORT GBytes *ccl_image_read_bytes (CCLImage *image, CCLQueue *queue, GError **err);
CCL_EXPORT gboolean ccl_image_write_bytes (CCLImage *image, CCLQueue *queue, GBytes *bytes,
                                           GError **err);

/**
 * ccl_image_enqueue_unmap:
 * @image: an image
 * @queue: a queue
 * @ptr: what mapping gave
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Calls ccl_memobj_enqueue_unmap() on @image.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
#define ccl_image_enqueue_unmap(image, queue, ptr, wait, err)                                      \
  ccl_memobj_enqueue_unmap ((CCLMemObj *) (image), (queue), (ptr), (wait), (err))

/**
 * ccl_image_get_supported_formats:
 * @ctx: a context
 * @flags: `CL_MEM_*` flags
 * @image_type: a `CL_MEM_OBJECT_IMAGE*` constant
 * @n_out: (out): the number of elements
 * @err: return location for an error
 *
 * The same as ccl_context_get_supported_image_formats().
 *
 * Returns: (transfer none): the formats, or %NULL on error
 */
#define ccl_image_get_supported_formats(ctx, flags, image_type, n_out, err)                        \
  ccl_context_get_supported_image_formats ((ctx), (flags), (image_type), (n_out), (err))

/**
 * ccl_image_get_info:
 * @image: an image
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetImageInfo()`.
 *
 * In new code, prefer ccl_image_get_info_scalar() or ccl_image_get_info_array(), which give a typed
 * value.
 *
 * Returns: (transfer none): the answer, valid as long as @image, or %NULL on error
 */
#define ccl_image_get_info(image, param, err)                                                      \
  ccl_wrapper_get_info ((CCLWrapper *) (image), NULL, (param), 0, CCL_INFO_IMAGE, CL_FALSE, (err))

/**
 * ccl_image_get_info_scalar:
 * @image: an image
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetImageInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_image_get_info_scalar(image, param, T, err)                                            \
  (*(T *) CCL_INFO_VALUE_ (image, NULL, param, T, CCL_INFO_IMAGE, err))

/**
 * ccl_image_get_info_array:
 * @image: an image
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetImageInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @image; zeroed on error
 */
#define ccl_image_get_info_array(image, param, T, err)                                             \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (image, NULL, param, T, CCL_INFO_IMAGE, err))

/**
 * ccl_image_ref:
 * @image: an image
 *
 * Adds a reference to @image.
 *
 * In new code, prefer g_object_ref().
 */
#define ccl_image_ref(image) ccl_wrapper_ref ((CCLWrapper *) (image))

/**
 * ccl_image_unref:
 * @image: an image
 *
 * The same as ccl_image_destroy().
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
#define ccl_image_unref(image) ccl_image_destroy (image)

/**
 * ccl_image_unwrap:
 * @image: an image
 *
 * Lends the `cl_mem`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @image
 */
#define ccl_image_unwrap(image) ((cl_mem) ccl_wrapper_unwrap ((CCLWrapper *) (image)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLImage, ccl_image_destroy)

G_END_DECLS
