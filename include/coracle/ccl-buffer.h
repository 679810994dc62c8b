/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-mapping.h"
#include "ccl-memobj.h"

G_BEGIN_DECLS

#define CCL_TYPE_BUFFER (ccl_buffer_get_type ())
#define CCL_BUFFER(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_BUFFER, CCLBuffer))
#define CCL_IS_BUFFER(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_BUFFER))

CCL_EXPORT GType ccl_buffer_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLBuffer *ccl_buffer_new_wrap (cl_mem handle);
CCL_EXPORT CCLBuffer *ccl_buffer_new (CCLContext *ctx, cl_mem_flags flags, size_t size,
                                      void *host_ptr, GError **err);
CCL_EXPORT CCLBuffer *ccl_buffer_new_with_properties (CCLContext *ctx,
                                                      const cl_mem_properties *props,
                                                      cl_mem_flags flags, size_t size,
                                                      void *host_ptr, GError **err);
CCL_EXPORT CCLBuffer *ccl_buffer_new_copy (CCLContext *ctx, const void *data, size_t size,
                                           GError **err);
CCL_EXPORT void ccl_buffer_destroy (CCLBuffer *buffer);
CCL_EXPORT gboolean ccl_buffer_read (CCLBuffer *buffer, CCLQueue *queue, void *data, size_t size,
                                     GError **err);
CCL_EXPORT gboolean ccl_buffer_write (CCLBuffer *buffer, CCLQueue *queue, const void *data,
                                      size_t size, GError **err);
CCL_AVAILABLE_IN_3_1 size_t ccl_buffer_get_size (CCLBuffer *buffer);
CCL_AVAILABLE_IN_3_1 gboolean ccl_buffer_read_at (CCLBuffer *buffer, CCLQueue *queue, size_t offset,
                                                  void *data, size_t size, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_buffer_write_at (CCLBuffer *buffer, CCLQueue *queue,
                                                   size_t offset, const void *data, size_t size,
                                                   GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_buffer_fill (CCLBuffer *buffer, CCLQueue *queue,
                                               const void *pattern, size_t pattern_size,
                                               GError **err);
CCL_AVAILABLE_IN_3_1 CCLMapping *ccl_buffer_map (CCLBuffer *buffer, CCLQueue *queue,
                                                 cl_map_flags flags, GError **err);
CCL_EXPORT GBytes *ccl_buffer_read_bytes (CCLBuffer *buffer, CCLQueue *queue, GError **err);
CCL_EXPORT gboolean ccl_buffer_write_bytes (CCLBuffer *buffer, CCLQueue *queue, GBytes *bytes,
                                            GError **err);
CCL_EXPORT CCLEvent *ccl_buffer_enqueue_read (CCLBuffer *buffer, CCLQueue *queue, cl_bool blocking,
                                              size_t offset, size_t size, void *ptr,
                                              CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_buffer_enqueue_write (CCLBuffer *buffer, CCLQueue *queue, cl_bool blocking,
                                               size_t offset, size_t size, void *ptr,
                                               CCLEventWaitList *wait, GError **err);
CCL_EXPORT void *ccl_buffer_enqueue_map (CCLBuffer *buffer, CCLQueue *queue, cl_bool blocking,
                                         cl_map_flags map_flags, size_t offset, size_t size,
                                         CCLEventWaitList *wait, CCLEvent **event_out,
                                         GError **err);
CCL_EXPORT CCLEvent *ccl_buffer_enqueue_copy (CCLBuffer *src, CCLBuffer *dst, CCLQueue *queue,
                                              size_t src_offset, size_t dst_offset, size_t size,
                                              CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_buffer_enqueue_copy_to_image (CCLBuffer *src, CCLImage *dst,
                                                       CCLQueue *queue, size_t src_offset,
                                                       const size_t *dst_origin,
                                                       const size_t *region, CCLEventWaitList *wait,
                                                       GError **err);
CCL_EXPORT CCLBuffer *ccl_buffer_new_from_region (CCLBuffer *buffer, cl_mem_flags flags,
                                                  size_t origin, size_t size, GError **err);
CCL_EXPORT CCLEvent *ccl_buffer_enqueue_read_rect (CCLBuffer *buffer, CCLQueue *queue,
                                                   cl_bool blocking, const size_t *buffer_origin,
                                                   const size_t *host_origin, const size_t *region,
                                                   size_t buffer_row_pitch,
                                                   size_t buffer_slice_pitch, size_t host_row_pitch,
                                                   size_t host_slice_pitch, void *ptr,
                                                   CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_buffer_enqueue_write_rect (
    CCLBuffer *buffer, CCLQueue *queue, cl_bool blocking, const size_t *buffer_origin,
    const size_t *host_origin, const size_t *region, size_t buffer_row_pitch,
    size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, void *ptr,
    CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_buffer_enqueue_copy_rect (CCLBuffer *src, CCLBuffer *dst, CCLQueue *queue,
                                                   const size_t *src_origin,
                                                   const size_t *dst_origin, const size_t *region,
                                                   size_t src_row_pitch, size_t src_slice_pitch,
                                                   size_t dst_row_pitch, size_t dst_slice_pitch,
                                                   CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_buffer_enqueue_fill (CCLBuffer *buffer, CCLQueue *queue,
                                              const void *pattern, size_t pattern_size,
                                              size_t offset, size_t size, CCLEventWaitList *wait,
                                              GError **err);

/**
 * ccl_buffer_enqueue_unmap:
 * @buffer: a buffer
 * @queue: a queue
 * @ptr: what mapping gave
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Calls ccl_memobj_enqueue_unmap() on @buffer.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
#define ccl_buffer_enqueue_unmap(buffer, queue, ptr, wait, err)                                    \
  ccl_memobj_enqueue_unmap ((CCLMemObj *) (buffer), (queue), (ptr), (wait), (err))

/**
 * ccl_buffer_ref:
 * @buffer: a buffer
 *
 * Adds a reference to @buffer.
 *
 * In new code, prefer g_object_ref().
 */
#define ccl_buffer_ref(buffer) ccl_wrapper_ref ((CCLWrapper *) (buffer))

/**
 * ccl_buffer_unref:
 * @buffer: a buffer
 *
 * The same as ccl_buffer_destroy().
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
#define ccl_buffer_unref(buffer) ccl_buffer_destroy (buffer)

/**
 * ccl_buffer_unwrap:
 * @buffer: a buffer
 *
 * Lends the `cl_mem`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @buffer
 */
#define ccl_buffer_unwrap(buffer) ((cl_mem) ccl_wrapper_unwrap ((CCLWrapper *) (buffer)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLBuffer, ccl_buffer_destroy)

G_END_DECLS
