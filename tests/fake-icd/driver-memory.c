/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The fake driver's buffers, images, pipes, samplers and shared virtual memory. Bounds are left to
 * AddressSanitizer. */

#include "driver.h"

#define PIXEL 4

static void
allocate (Object *self, size_t size)
{
  self->bytes = g_aligned_alloc0 (1, (size + 127) / 128 * 128, 128);
  self->owns_bytes = TRUE;
}

static gpointer
memory_new (Object *parent, cl_mem_object_type type, cl_mem_flags flags, size_t size, void *host)
{
  Object *self = object_new (MEMORY, parent);

  self->size = size;
  if (flags & CL_MEM_USE_HOST_PTR)
    self->bytes = host;
  else
    allocate (self, size);
  if ((flags & CL_MEM_COPY_HOST_PTR) && host != NULL)
    memcpy (self->bytes, host, size);

  fake_answer_value (self, CL_MEM_CONTEXT, gpointer,
                     parent->kind == CONTEXT ? parent : parent->parent);
  fake_answer_value (self, CL_MEM_TYPE, cl_mem_object_type, type);
  fake_answer_value (self, CL_MEM_FLAGS, cl_mem_flags, flags);
  fake_answer_value (self, CL_MEM_SIZE, size_t, size);
  return self;
}

static guchar *
bytes_of (cl_mem memory)
{
  return object_check (memory, MEMORY)->bytes;
}

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status_out)
{
  CREATE (100, context, CONTEXT);
  return size > 0 ? memory_new (self, CL_MEM_OBJECT_BUFFER, flags, size, host)
                  : conclude (status_out, CL_INVALID_BUFFER_SIZE);
}

cl_mem
clCreateBufferWithProperties (cl_context context, const cl_mem_properties *props,
                              cl_mem_flags flags, size_t size, void *host, cl_int *status_out)
{
  CREATE (300, context, CONTEXT);
  return memory_new (self, CL_MEM_OBJECT_BUFFER, flags, size, host);
}

cl_mem
clCreateSubBuffer (cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                   cl_int *status_out)
{
  CREATE (110, buffer, MEMORY);
  const cl_buffer_region *region = info;

  return memory_new (self, CL_MEM_OBJECT_BUFFER, CL_MEM_USE_HOST_PTR, region->size,
                     self->bytes + region->origin);
}

cl_mem
clCreatePipe (cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
              const cl_pipe_properties *props, cl_int *status_out)
{
  CREATE (200, context, CONTEXT);
  cl_mem pipe = memory_new (self, CL_MEM_OBJECT_PIPE, flags, packet_size * max_packets, NULL);

  fake_answer_value (pipe, CL_PIPE_PACKET_SIZE, cl_uint, packet_size);
  return pipe;
}

cl_int
clSetMemObjectDestructorCallback (cl_mem memory, ccl_memobj_destructor_callback func, void *data)
{
  CALL (110, memory, MEMORY);
  g_array_append_vals (self->callbacks, &(Callback){ .on_destroy = (void *) func, .data = data },
                       1);
  return CL_SUCCESS;
}

static cl_mem
image_new (Object *context, cl_mem_object_type type, cl_mem_flags flags, size_t width,
           size_t height, size_t depth, void *host)
{
  size_t row = width * PIXEL, slice = row * MAX (height, 1);
  Object *self = memory_new (context, type, flags, slice * MAX (depth, 1), host);

  self->pitch[0] = row;
  self->pitch[1] = slice;
  fake_answer_value (self, CL_IMAGE_ELEMENT_SIZE, size_t, PIXEL);
  fake_answer_value (self, CL_IMAGE_WIDTH, size_t, width);
  fake_answer_value (self, CL_IMAGE_HEIGHT, size_t, height);
  fake_answer_value (self, CL_IMAGE_DEPTH, size_t, depth);
  return (cl_mem) self;
}

cl_mem
clCreateImage2D (cl_context context, cl_mem_flags flags, const cl_image_format *format,
                 size_t width, size_t height, size_t row_pitch, void *host, cl_int *status_out)
{
  CREATE (100, context, CONTEXT);
  return image_new (self, CL_MEM_OBJECT_IMAGE2D, flags, width, height, 0, host);
}

cl_mem
clCreateImage3D (cl_context context, cl_mem_flags flags, const cl_image_format *format,
                 size_t width, size_t height, size_t depth, size_t row_pitch, size_t slice_pitch,
                 void *host, cl_int *status_out)
{
  CREATE (100, context, CONTEXT);
  return image_new (self, CL_MEM_OBJECT_IMAGE3D, flags, width, height, depth, host);
}

cl_mem
clCreateImage (cl_context context, cl_mem_flags flags, const cl_image_format *format,
               const cl_image_desc *desc, void *host, cl_int *status_out)
{
  CREATE (120, context, CONTEXT);
  return image_new (self, desc->image_type, flags, desc->image_width, desc->image_height,
                    desc->image_depth, host);
}

cl_mem
clCreateImageWithProperties (cl_context context, const cl_mem_properties *props, cl_mem_flags flags,
                             const cl_image_format *format, const cl_image_desc *desc, void *host,
                             cl_int *status_out)
{
  CREATE (300, context, CONTEXT);
  return image_new (self, desc->image_type, flags, desc->image_width, desc->image_height,
                    desc->image_depth, host);
}

cl_int
clGetSupportedImageFormats (cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                            cl_uint room, cl_image_format *out, cl_uint *n_out)
{
  CALL (100, context, CONTEXT);
  return reply_list (&(cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 }, 1, sizeof *out, room, out,
                     n_out);
}

static cl_sampler
sampler_new (Object *context, const cl_sampler_properties *props)
{
  gpointer self = object_new (SAMPLER, context);

  fake_answer_value (self, CL_SAMPLER_CONTEXT, gpointer, context);
  for (; props[0] != 0; props += 2)
    fake_answer_value (self, props[0], cl_uint, props[1]);
  return self;
}

cl_sampler
clCreateSampler (cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                 cl_filter_mode filter, cl_int *status_out)
{
  CREATE (100, context, CONTEXT);
  const cl_sampler_properties props[] = { CL_SAMPLER_NORMALIZED_COORDS,
                                          normalized,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          addressing,
                                          CL_SAMPLER_FILTER_MODE,
                                          filter,
                                          0 };

  return sampler_new (self, props);
}

cl_sampler
clCreateSamplerWithProperties (cl_context context, const cl_sampler_properties *props,
                               cl_int *status_out)
{
  CREATE (200, context, CONTEXT);
  return sampler_new (self, props);
}

/* The corner of a box of bytes, and the steps to its next row and slice. */
typedef struct
{
  guchar *start;
  size_t row, slice;
} Box;

/* Pitches of 0 are those of a packed @region, whose items have @unit bytes. */
static Box
box_at (const void *bytes, const size_t *origin, size_t unit, const size_t *region, size_t row,
        size_t slice)
{
  Box box = { (guchar *) bytes, row != 0 ? row : region[0] * unit, slice };

  if (slice == 0)
    box.slice = box.row * region[1];
  if (origin != NULL)
    box.start += origin[0] * unit + origin[1] * box.row + origin[2] * box.slice;
  return box;
}

static Box
box_of_image (cl_mem image, const size_t *origin, const size_t *region)
{
  const Object *self = object_check (image, MEMORY);

  return box_at (self->bytes, origin, PIXEL, region, self->pitch[0], self->pitch[1]);
}

static void
copy_box (Box to, Box from, size_t unit, const size_t *region)
{
  for (size_t z = 0; z < region[2]; z++)
    for (size_t y = 0; y < region[1]; y++)
      memmove (to.start + z * to.slice + y * to.row, from.start + z * from.slice + y * from.row,
               region[0] * unit);
}

static void
fill (guchar *to, size_t size, const void *pattern, size_t pattern_size)
{
  for (size_t i = 0; i < size; i += pattern_size)
    memcpy (to + i, pattern, pattern_size);
}

cl_int
clEnqueueReadBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                     size_t size, void *host, EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  memmove (host, bytes_of (buffer) + offset, size);
  return DONE (READ_BUFFER);
}

cl_int
clEnqueueWriteBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                      size_t size, const void *host, EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  memmove (bytes_of (buffer) + offset, host, size);
  return DONE (WRITE_BUFFER);
}

cl_int
clEnqueueCopyBuffer (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                     size_t to_offset, size_t size, EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  memcpy (bytes_of (to) + to_offset, bytes_of (from) + from_offset, size);
  return DONE (COPY_BUFFER);
}

cl_int
clEnqueueFillBuffer (cl_command_queue queue, cl_mem buffer, const void *pattern,
                     size_t pattern_size, size_t offset, size_t size, EVENT_PARAMS)
{
  CALL (120, queue, QUEUE);
  fill (bytes_of (buffer) + offset, size, pattern, pattern_size);
  return DONE (FILL_BUFFER);
}

cl_int
clEnqueueReadBufferRect (cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         const size_t *origin, const size_t *host_origin, const size_t *region,
                         size_t row, size_t slice, size_t host_row, size_t host_slice, void *host,
                         EVENT_PARAMS)
{
  CALL (110, queue, QUEUE);
  copy_box (box_at (host, host_origin, 1, region, host_row, host_slice),
            box_at (bytes_of (buffer), origin, 1, region, row, slice), 1, region);
  return DONE (READ_BUFFER_RECT);
}

cl_int
clEnqueueWriteBufferRect (cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                          const size_t *origin, const size_t *host_origin, const size_t *region,
                          size_t row, size_t slice, size_t host_row, size_t host_slice,
                          const void *host, EVENT_PARAMS)
{
  CALL (110, queue, QUEUE);
  copy_box (box_at (bytes_of (buffer), origin, 1, region, row, slice),
            box_at (host, host_origin, 1, region, host_row, host_slice), 1, region);
  return DONE (WRITE_BUFFER_RECT);
}

cl_int
clEnqueueCopyBufferRect (cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                         const size_t *to_origin, const size_t *region, size_t from_row,
                         size_t from_slice, size_t to_row, size_t to_slice, EVENT_PARAMS)
{
  CALL (110, queue, QUEUE);
  copy_box (box_at (bytes_of (to), to_origin, 1, region, to_row, to_slice),
            box_at (bytes_of (from), from_origin, 1, region, from_row, from_slice), 1, region);
  return DONE (COPY_BUFFER_RECT);
}

cl_int
clEnqueueReadImage (cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                    const size_t *region, size_t row, size_t slice, void *host, EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  copy_box (box_at (host, NULL, PIXEL, region, row, slice), box_of_image (image, origin, region),
            PIXEL, region);
  return DONE (READ_IMAGE);
}

cl_int
clEnqueueWriteImage (cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                     const size_t *region, size_t row, size_t slice, const void *host, EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  copy_box (box_of_image (image, origin, region), box_at (host, NULL, PIXEL, region, row, slice),
            PIXEL, region);
  return DONE (WRITE_IMAGE);
}

cl_int
clEnqueueCopyImage (cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                    const size_t *to_origin, const size_t *region, EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  copy_box (box_of_image (to, to_origin, region), box_of_image (from, from_origin, region), PIXEL,
            region);
  return DONE (COPY_IMAGE);
}

cl_int
clEnqueueCopyImageToBuffer (cl_command_queue queue, cl_mem image, cl_mem buffer,
                            const size_t *origin, const size_t *region, size_t offset, EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  copy_box (box_at (bytes_of (buffer) + offset, NULL, PIXEL, region, 0, 0),
            box_of_image (image, origin, region), PIXEL, region);
  return DONE (COPY_IMAGE_TO_BUFFER);
}

cl_int
clEnqueueCopyBufferToImage (cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                            const size_t *origin, const size_t *region, EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  copy_box (box_of_image (image, origin, region),
            box_at (bytes_of (buffer) + offset, NULL, PIXEL, region, 0, 0), PIXEL, region);
  return DONE (COPY_BUFFER_TO_IMAGE);
}

cl_int
clEnqueueFillImage (cl_command_queue queue, cl_mem image, const void *color, const size_t *origin,
                    const size_t *region, EVENT_PARAMS)
{
  CALL (120, queue, QUEUE);
  const cl_uint *channels = color;
  const guchar pixel[PIXEL] = { channels[0], channels[1], channels[2], channels[3] };
  g_autofree guchar *row = g_malloc (region[0] * PIXEL);

  fill (row, region[0] * PIXEL, pixel, PIXEL);
  copy_box (box_of_image (image, origin, region), (Box){ row, 0, 0 }, PIXEL, region);
  return DONE (FILL_IMAGE);
}

void *
clEnqueueMapBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                    size_t offset, size_t size, EVENT_PARAMS, cl_int *status_out)
{
  CREATE (100, queue, QUEUE);
  DONE (MAP_BUFFER);
  return bytes_of (buffer) + offset;
}

void *
clEnqueueMapImage (cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                   const size_t *origin, const size_t *region, size_t *row_out, size_t *slice_out,
                   EVENT_PARAMS, cl_int *status_out)
{
  CREATE (100, queue, QUEUE);
  Box box = box_of_image (image, origin, region);

  *row_out = box.row;
  if (slice_out != NULL)
    *slice_out = box.slice;
  DONE (MAP_IMAGE);
  return box.start;
}

cl_int
clEnqueueUnmapMemObject (cl_command_queue queue, cl_mem memory, void *mapped, EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  return (size_t) ((guchar *) mapped - bytes_of (memory)) < ((Object *) memory)->size
             ? DONE (UNMAP_MEM_OBJECT)
             : CL_INVALID_VALUE;
}

cl_int
clEnqueueMigrateMemObjects (cl_command_queue queue, cl_uint n_memories, const cl_mem *memories,
                            cl_mem_migration_flags flags, EVENT_PARAMS)
{
  CALL (120, queue, QUEUE);
  for (cl_uint i = 0; i < n_memories; i++)
    object_check (memories[i], MEMORY);
  return DONE (MIGRATE_MEM_OBJECTS);
}

void *
clSVMAlloc (cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
  BEGIN (200, context, CONTEXT);
  if (faulty)
    return NULL;

  Object *svm = object_new (SVM, self);
  allocate (svm, size);
  return svm->bytes;
}

static void
svm_free (void *address)
{
  for (guint i = 0; i < all_objects ()->len; i++)
    {
      Object *object = all_objects ()->pdata[i];

      if (object->kind == SVM && object->bytes == address)
        {
          object_release (object);
          return;
        }
    }
  g_error ("%p is not a live SVM allocation", address);
}

void
clSVMFree (cl_context context, void *address)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&driver_lock);

  enter (__func__, 200, object_check (context, CONTEXT));
  svm_free (address);
}

cl_int
clEnqueueSVMFree (cl_command_queue queue, cl_uint n_addresses, void *addresses[],
                  void (CL_CALLBACK *func) (cl_command_queue, cl_uint, void *[], void *),
                  void *data, EVENT_PARAMS)
{
  CALL (200, queue, QUEUE);
  for (cl_uint i = 0; i < n_addresses; i++)
    svm_free (addresses[i]);
  return DONE (SVM_FREE);
}

cl_int
clEnqueueSVMMemcpy (cl_command_queue queue, cl_bool blocking, void *to, const void *from,
                    size_t size, EVENT_PARAMS)
{
  CALL (200, queue, QUEUE);
  memcpy (to, from, size);
  return DONE (SVM_MEMCPY);
}

cl_int
clEnqueueSVMMemFill (cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                     size_t size, EVENT_PARAMS)
{
  CALL (200, queue, QUEUE);
  fill (to, size, pattern, pattern_size);
  return DONE (SVM_MEMFILL);
}

cl_int
clEnqueueSVMMap (cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *address,
                 size_t size, EVENT_PARAMS)
{
  CALL (200, queue, QUEUE);
  return DONE (SVM_MAP);
}

cl_int
clEnqueueSVMUnmap (cl_command_queue queue, void *address, EVENT_PARAMS)
{
  CALL (200, queue, QUEUE);
  return DONE (SVM_UNMAP);
}

cl_int
clEnqueueSVMMigrateMem (cl_command_queue queue, cl_uint n_addresses, const void **addresses,
                        const size_t *sizes, cl_mem_migration_flags flags, EVENT_PARAMS)
{
  CALL (210, queue, QUEUE);
  return DONE (SVM_MIGRATE_MEM);
}
