/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-buffer.h>

#include "memory/ccl-allocation-private.h"
#include "memory/ccl-limits-private.h"
#include "memory/ccl-poison-private.h"
#include "memory/ccl-transfer-private.h"

/**
 * CCLBuffer:
 *
 * A `cl_mem` that is a run of bytes.
 *
 * Start with ccl_buffer_new_copy(), or with ccl_buffer_new() if a kernel is to fill it. Pass it to
 * ccl_launch(), and move data with ccl_buffer_read() and ccl_buffer_write(), or their `_at` forms
 * for a part. ccl_buffer_fill() and ccl_buffer_map() take the whole buffer. The `enqueue` calls are
 * for transfers that do not block, or that need events.
 */

struct ccl_buffer
{
  CCLMemObj parent;
};

typedef CCLMemObjClass CCLBufferClass;

G_DEFINE_FINAL_TYPE (CCLBuffer, ccl_buffer, CCL_TYPE_MEMOBJ)

static void
ccl_buffer_class_init (CCLBufferClass *klass)
{
  klass->kind = CCL_BUFFER;
  klass->name = "Buffer";
}

static void
ccl_buffer_init (CCLBuffer *self G_GNUC_UNUSED)
{
}

/**
 * ccl_buffer_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the buffer
 */
CCLBuffer *
ccl_buffer_new_wrap (cl_mem handle)
{
  return ccl_wrapper_adopt (CCL_TYPE_BUFFER, handle);
}

/**
 * ccl_buffer_destroy: (skip)
 * @buffer: (transfer full) (nullable): a buffer
 *
 * Drops a reference to @buffer. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_buffer_destroy (CCLBuffer *buffer)
{
  ccl_wrapper_drop (buffer);
}

/**
 * ccl_buffer_new:
 * @ctx: a context
 * @flags: `CL_MEM_*` flags
 * @size: the size in bytes
 * @host_ptr: (nullable): the host memory that @flags refers to
 * @err: return location for an error
 *
 * Makes a buffer, as `clCreateBuffer()` does.
 *
 * To fill it from host memory, prefer ccl_buffer_new_copy().
 *
 * Returns: (transfer full): the buffer, or %NULL on error
 */
CCLBuffer *
ccl_buffer_new (CCLContext *ctx, cl_mem_flags flags, size_t size, void *host_ptr, GError **err)
{
  return ccl_buffer_new_with_properties (ctx, NULL, flags, size, host_ptr, err);
}

/* Gives NULL unless CCL_DEBUG=bounds is on and the request allows guards. */
static CCLWrapper *
new_guarded (CCLContext *ctx, cl_mem_flags flags, size_t size, const void *host_ptr)
{
  if ((flags & CL_MEM_USE_HOST_PTR) || (host_ptr != NULL) != ((flags & CL_MEM_COPY_HOST_PTR) != 0))
    return NULL;

  CCLAllocation *allocation = ccl_allocation_new_guarded (NULL, ctx, flags, size, host_ptr);
  cl_int status;

  return allocation != NULL ? (CCLWrapper *) ccl_allocation_make_buffer (allocation, size, &status)
                            : NULL;
}

static CCLWrapper *
new_plain (CCLContext *ctx, const cl_mem_properties *props, cl_mem_flags flags, size_t size,
           void *host_ptr, GError **err)
{
  gboolean is_on_host = (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) != 0;
  cl_int status = CL_INVALID_BUFFER_SIZE;
  cl_mem handle = NULL;

  if (is_on_host || !ccl_exceeds_device_memory (ctx, size))
    handle = props != NULL
                 ? CCL_CREATE (&status, clCreateBufferWithProperties, ccl_handle (ctx), props,
                               flags, size, host_ptr)
                 : CCL_CREATE (&status, clCreateBuffer, ccl_handle (ctx), flags, size, host_ptr);

  if (status == CL_SUCCESS)
    return ccl_wrapper_adopt (CCL_TYPE_BUFFER, handle);

  g_autofree char *cause = ccl_explain_size (ctx, size);

  ccl_set_status_error (err, status, _ ("Cannot create a buffer of %zu bytes with flags 0x%X%s"),
                        size, (guint) flags, cause);
  return NULL;
}

/**
 * ccl_buffer_new_with_properties: (skip)
 * @ctx: a context
 * @props: (nullable): keys and values, ended by 0
 * @flags: `CL_MEM_*` flags
 * @size: the size in bytes
 * @host_ptr: (nullable): the host memory that @flags refers to
 * @err: return location for an error
 *
 * Makes a buffer, as `clCreateBufferWithProperties()` does. Needs OpenCL 3.0, unless @props is
 * %NULL.
 *
 * Returns: (transfer full): the buffer, or %NULL on error
 */
CCLBuffer *
ccl_buffer_new_with_properties (CCLContext *ctx, const cl_mem_properties *props, cl_mem_flags flags,
                                size_t size, void *host_ptr, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);

  if (props != NULL && !ccl_require_version (ctx, 300, N_ ("memory properties"), err))
    return NULL;

  CCLWrapper *self = props == NULL ? new_guarded (ctx, flags, size, host_ptr) : NULL;

  if (self == NULL && (self = new_plain (ctx, props, flags, size, host_ptr, err)) == NULL)
    return NULL;
  self->context = ccl_handle (ctx);

  /* A property may bring in memory that has contents. */
  return host_ptr == NULL && (props == NULL || props[0] == 0) ? ccl_poison (ctx, self)
                                                              : (gpointer) self;
}

/**
 * ccl_buffer_get_size:
 * @buffer: (nullable): a buffer
 *
 * Tells the size of @buffer.
 *
 * Returns: the size in bytes; 0 for %NULL
 *
 * Since: 3.1
 */
size_t
ccl_buffer_get_size (CCLBuffer *buffer)
{
  return buffer != NULL ? ccl_memobj_size (buffer) : 0;
}

/**
 * ccl_buffer_new_from_region:
 * @buffer: a buffer
 * @flags: `CL_MEM_*` flags, or 0 for those of @buffer
 * @origin: where the part starts, in bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Makes a sub-buffer that shares a part of @buffer. Needs OpenCL 1.1.
 *
 * Returns: (transfer full): the buffer, or %NULL on error
 */
CCLBuffer *
ccl_buffer_new_from_region (CCLBuffer *buffer, cl_mem_flags flags, size_t origin, size_t size,
                            GError **err)
{
  if (!ccl_require_version (buffer, 110, N_ ("sub-buffers"), err))
    return NULL;

  const cl_buffer_region region = { origin, size };
  size_t whole = ccl_memobj_get_info_scalar (buffer, CL_MEM_SIZE, size_t, err);
  if (whole == 0)
    return NULL;

  /* NVIDIA would make one that reaches past the end. */
  cl_int status = CL_INVALID_VALUE;
  CCLBuffer *part = origin <= whole && size <= whole - origin
                        ? ccl_allocation_make_part (buffer, flags, region, &status)
                        : NULL;
  g_autofree char *cause =
      status == CL_MISALIGNED_SUB_BUFFER_OFFSET ? ccl_explain_alignment (buffer) : NULL;

  if (!ccl_check_status (
          status, err,
          _ ("Cannot create a sub-buffer of %zu bytes at offset %zu of a buffer of %zu%s"), size,
          origin, whole, cause != NULL ? cause : ""))
    return NULL;

  return part;
}

void *
ccl_buffer_submit_map (CCLBuffer *buffer, CCLCommand *command, cl_bool blocking, cl_map_flags flags,
                       size_t offset, size_t size, GError **err)
{
  if (!ccl_command_begin_with (command, err, CCL_TYPE_MEMOBJ, buffer))
    return NULL;

  cl_int status;
  void *ptr =
      CCL_CREATE (&status, clEnqueueMapBuffer, ccl_handle (command->queue), ccl_handle (buffer),
                  blocking, flags, offset, size, CCL_COMMAND_EVENTS (command));
  command->n_bytes = size;
  command->blocks = blocking;
  return ccl_command_end (command, status, err,
                          _ ("Cannot map %zu bytes at offset %zu of a buffer of %zu"), size, offset,
                          ccl_memobj_size (buffer))
             ? ptr
             : NULL;
}

/**
 * ccl_buffer_enqueue_map:
 * @buffer: a buffer
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @map_flags: `CL_MAP_*` flags
 * @offset: where to start, in bytes
 * @size: the size in bytes
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @event_out: (out) (optional) (transfer none): the event, owned by @queue
 * @err: return location for an error
 *
 * Maps a part of @buffer into host memory, as `clEnqueueMapBuffer()` does.
 *
 * To map all of it and wait, prefer ccl_buffer_map(), which cannot be left mapped.
 *
 * Returns: (type guintptr) (transfer none): the address, to give to ccl_buffer_enqueue_unmap(), or
 *   %NULL on error
 */
void *
ccl_buffer_enqueue_map (CCLBuffer *buffer, CCLQueue *queue, cl_bool blocking,
                        cl_map_flags map_flags, size_t offset, size_t size, CCLEventWaitList *wait,
                        CCLEvent **event_out, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  void *ptr = ccl_buffer_submit_map (buffer, &command, blocking, map_flags, offset, size, err);

  return ccl_map_result (&command, ptr, event_out);
}

/**
 * ccl_buffer_enqueue_copy:
 * @src: the source
 * @dst: the destination
 * @queue: a queue
 * @src_offset: where to start in @src, in bytes
 * @dst_offset: where to start in @dst, in bytes
 * @size: the size in bytes
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Copies between buffers, as `clEnqueueCopyBuffer()` does.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_buffer_enqueue_copy (CCLBuffer *src, CCLBuffer *dst, CCLQueue *queue, size_t src_offset,
                         size_t dst_offset, size_t size, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, src, dst))
    return NULL;

  cl_int status = clEnqueueCopyBuffer (ccl_handle (queue), ccl_handle (src), ccl_handle (dst),
                                       src_offset, dst_offset, size, CCL_COMMAND_EVENTS (&command));
  command.n_bytes = size;
  ccl_command_end (
      &command, status, err,
      _ ("Cannot copy %zu bytes from offset %zu of a buffer of %zu to offset %zu of one of %zu"),
      size, src_offset, ccl_memobj_size (src), dst_offset, ccl_memobj_size (dst));
  return command.event;
}

/**
 * ccl_buffer_enqueue_read_rect:
 * @buffer: a buffer
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @buffer_origin: (array fixed-size=3): where to start in @buffer
 * @host_origin: (array fixed-size=3): where to start in @ptr
 * @region: (array fixed-size=3): the width, height and depth
 * @buffer_row_pitch: bytes per row in @buffer, or 0 if rows are packed
 * @buffer_slice_pitch: bytes per slice in @buffer, or 0 if slices are packed
 * @host_row_pitch: bytes per row in @ptr, or 0 if rows are packed
 * @host_slice_pitch: bytes per slice in @ptr, or 0 if slices are packed
 * @ptr: host memory
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Reads a box of @buffer, as `clEnqueueReadBufferRect()` does. Needs OpenCL 1.1.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_buffer_enqueue_read_rect (CCLBuffer *buffer, CCLQueue *queue, cl_bool blocking,
                              const size_t *buffer_origin, const size_t *host_origin,
                              const size_t *region, size_t buffer_row_pitch,
                              size_t buffer_slice_pitch, size_t host_row_pitch,
                              size_t host_slice_pitch, void *ptr, CCLEventWaitList *wait,
                              GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, buffer)
      || !ccl_require_version (buffer, 110, N_ ("rectangle transfers"), err)
      || !ccl_check_pitches (region, buffer_row_pitch, buffer_slice_pitch, CL_INVALID_VALUE, err)
      || !ccl_check_pitches (region, host_row_pitch, host_slice_pitch, CL_INVALID_VALUE, err))
    return NULL;

  cl_int status = clEnqueueReadBufferRect (ccl_handle (queue), ccl_handle (buffer), blocking,
                                           buffer_origin, host_origin, region, buffer_row_pitch,
                                           buffer_slice_pitch, host_row_pitch, host_slice_pitch,
                                           ptr, CCL_COMMAND_EVENTS (&command));
  command.n_bytes = ccl_region_size (region);
  command.blocks = blocking;
  ccl_command_end (&command, status, err,
                   _ ("Cannot read %zu x %zu x %zu bytes of a buffer of %zu"),
                   CCL_REGION_ARGS (region), ccl_memobj_size (buffer));
  return command.event;
}

/**
 * ccl_buffer_enqueue_write_rect:
 * @buffer: a buffer
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @buffer_origin: (array fixed-size=3): where to start in @buffer
 * @host_origin: (array fixed-size=3): where to start in @ptr
 * @region: (array fixed-size=3): the width, height and depth
 * @buffer_row_pitch: bytes per row in @buffer, or 0 if rows are packed
 * @buffer_slice_pitch: bytes per slice in @buffer, or 0 if slices are packed
 * @host_row_pitch: bytes per row in @ptr, or 0 if rows are packed
 * @host_slice_pitch: bytes per slice in @ptr, or 0 if slices are packed
 * @ptr: host memory
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Writes a box of @buffer, as `clEnqueueWriteBufferRect()` does. Needs OpenCL 1.1.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_buffer_enqueue_write_rect (CCLBuffer *buffer, CCLQueue *queue, cl_bool blocking,
                               const size_t *buffer_origin, const size_t *host_origin,
                               const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, CCLEventWaitList *wait,
                               GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, buffer)
      || !ccl_require_version (buffer, 110, N_ ("rectangle transfers"), err)
      || !ccl_check_pitches (region, buffer_row_pitch, buffer_slice_pitch, CL_INVALID_VALUE, err)
      || !ccl_check_pitches (region, host_row_pitch, host_slice_pitch, CL_INVALID_VALUE, err))
    return NULL;

  cl_int status = clEnqueueWriteBufferRect (ccl_handle (queue), ccl_handle (buffer), blocking,
                                            buffer_origin, host_origin, region, buffer_row_pitch,
                                            buffer_slice_pitch, host_row_pitch, host_slice_pitch,
                                            ptr, CCL_COMMAND_EVENTS (&command));
  command.n_bytes = ccl_region_size (region);
  command.blocks = blocking;
  ccl_command_end (&command, status, err,
                   _ ("Cannot write %zu x %zu x %zu bytes of a buffer of %zu"),
                   CCL_REGION_ARGS (region), ccl_memobj_size (buffer));
  return command.event;
}

/**
 * ccl_buffer_enqueue_copy_rect:
 * @src: the source
 * @dst: the destination
 * @queue: a queue
 * @src_origin: (array fixed-size=3): where to start in @src
 * @dst_origin: (array fixed-size=3): where to start in @dst
 * @region: (array fixed-size=3): the width, height and depth
 * @src_row_pitch: bytes per row in @src, or 0 if rows are packed
 * @src_slice_pitch: bytes per slice in @src, or 0 if slices are packed
 * @dst_row_pitch: bytes per row in @dst, or 0 if rows are packed
 * @dst_slice_pitch: bytes per slice in @dst, or 0 if slices are packed
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Copies a box between buffers, as `clEnqueueCopyBufferRect()` does. Needs OpenCL 1.1.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_buffer_enqueue_copy_rect (CCLBuffer *src, CCLBuffer *dst, CCLQueue *queue,
                              const size_t *src_origin, const size_t *dst_origin,
                              const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                              size_t dst_row_pitch, size_t dst_slice_pitch, CCLEventWaitList *wait,
                              GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, src, dst)
      || !ccl_require_version (src, 110, N_ ("rectangle transfers"), err)
      || !ccl_check_pitches (region, src_row_pitch, src_slice_pitch, CL_INVALID_VALUE, err)
      || !ccl_check_pitches (region, dst_row_pitch, dst_slice_pitch, CL_INVALID_VALUE, err))
    return NULL;

  cl_int status =
      clEnqueueCopyBufferRect (ccl_handle (queue), ccl_handle (src), ccl_handle (dst), src_origin,
                               dst_origin, region, src_row_pitch, src_slice_pitch, dst_row_pitch,
                               dst_slice_pitch, CCL_COMMAND_EVENTS (&command));
  command.n_bytes = ccl_region_size (region);
  ccl_command_end (&command, status, err,
                   _ ("Cannot copy %zu x %zu x %zu bytes from a buffer of %zu to one of %zu"),
                   CCL_REGION_ARGS (region), ccl_memobj_size (src), ccl_memobj_size (dst));
  return command.event;
}
