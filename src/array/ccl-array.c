/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Making, slicing, reading and writing arrays. */

#include "array/ccl-array-private.h"

#include "memory/ccl-transfer-private.h"

/**
 * CCLArray:
 *
 * A buffer with an element type, a length and a queue.
 *
 * Use arrays to map, sum, scan, select, count and sort without writing kernels: see ccl_each(). An
 * array is also an argument of ccl_launch(), which checks its type against the pointer's.
 *
 * An element is one of OpenCL's numbers or vectors, other than `half`, or else a struct of which
 * only the size is known. An array holds its buffer and its queue.
 *
 * Since: 3.1
 */

typedef GObjectClass CCLArrayClass;

G_DEFINE_FINAL_TYPE (CCLArray, ccl_array, G_TYPE_OBJECT)

static void
ccl_array_finalize (GObject *object)
{
  CCLArray *self = (CCLArray *) object;

  g_clear_object (&self->view.region);
  g_clear_object (&self->view.buffer);
  g_clear_object (&self->queue);

  G_OBJECT_CLASS (ccl_array_parent_class)->finalize (object);
}

static void
ccl_array_class_init (CCLArrayClass *klass)
{
  klass->finalize = ccl_array_finalize;
}

static void
ccl_array_init (CCLArray *self G_GNUC_UNUSED)
{
}

gboolean
ccl_array_check_queue (CCLQueue *queue, GError **err)
{
  if (!ccl_queue_check (queue, err) || !ccl_queue_prepare (queue, err)
      || !ccl_require_version (queue, 120, N_ ("arrays"), err))
    return FALSE;

  const CCLWrapperInfo *props = ccl_queue_get_info (queue, CL_QUEUE_PROPERTIES, err);
  if (props == NULL)
    return FALSE;

  if (*(cl_command_queue_properties *) props->value & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot use arrays on an out-of-order queue: each operation must follow "
                        "the one before"));
      return FALSE;
    }
  return TRUE;
}

/* An array of all the elements of @buffer. */
static CCLArray *
array_new (CCLQueue *queue, const CCLElementType *type, CCLBuffer *buffer, size_t length)
{
  CCLArray *self = g_object_new (CCL_TYPE_ARRAY, NULL);

  self->view.buffer = g_object_ref (buffer);
  self->view.region = g_object_ref (buffer);
  self->view.type = *type;
  self->view.length = length;
  self->queue = g_object_ref (queue);
  self->outermost = ccl_handle (buffer);
  return self;
}

/* An array whose contents are undefined. */
static CCLArray *
allocate (CCLQueue *queue, const CCLElementType *type, size_t length, GError **err)
{
  CCLContext *ctx = ccl_queue_get_context (queue, err);
  const CCLWrapperInfo *limit =
      ctx != NULL ? ccl_device_get_info (queue->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, err) : NULL;
  if (limit == NULL)
    return NULL;

  size_t max_size = (size_t) MIN (*(cl_ulong *) limit->value, G_MAXSSIZE);
  if (length > max_size / type->size)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot make an array of %zu elements of %zu bytes: the device's largest "
                        "buffer has %zu bytes"),
                     length, type->size, max_size);
      return NULL;
    }

  /* OpenCL has no empty buffers. */
  g_autoptr (CCLBuffer) buffer =
      ccl_buffer_new (ctx, CL_MEM_READ_WRITE, MAX (length, 1) * type->size, NULL, err);
  return buffer != NULL ? array_new (queue, type, buffer, length) : NULL;
}

/* Fails unless @size bytes are a whole number of elements. */
static gboolean
check_size (const CCLElementType *type, size_t size, GError **err)
{
  /* The macros give G_MAXSIZE for a size that overflows, which is refused as too large. */
  if (size % type->size == 0 || size == G_MAXSIZE)
    return TRUE;

  ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot divide %zu bytes into elements of %zu"), size,
                 type->size);
  return FALSE;
}

static gboolean
transfer (CCLArray *self, CCLDirection direction, void *data, size_t size, GError **err)
{
  const CCLView *view = &self->view;
  size_t offset = view->first * view->type.size;

  return direction == CCL_TO_HOST
             ? ccl_buffer_read_at (view->buffer, self->queue, offset, data, size, err)
             : ccl_buffer_write_at (view->buffer, self->queue, offset, data, size, err);
}

/**
 * ccl_array_new_typed:
 * @queue: an in-order queue
 * @type: (nullable): OpenCL C's name for the type of an element, such as `uint` or `float4`; any
 *   other name, or %NULL, stands for a struct
 * @element_size: the size of an element in bytes; it may be 0 unless that is a struct
 * @n: the number of elements
 * @err: return location for an error
 *
 * Makes an array of @n zeros: the function under ccl_array_new(). Needs OpenCL 1.2.
 *
 * Returns: (transfer full): the array, or %NULL on error
 *
 * Since: 3.1
 */
CCLArray *
ccl_array_new_typed (CCLQueue *queue, const char *type, size_t element_size, size_t n, GError **err)
{
  CCLElementType element;

  if (!ccl_array_check_queue (queue, err)
      || !ccl_element_type_init (&element, type, element_size, err))
    return NULL;

  g_autoptr (CCLArray) self = allocate (queue, &element, n, err);
  return self != NULL && ccl_submit_zeros (queue, self->view.buffer, 0, n * element.size, err)
             ? g_steal_pointer (&self)
             : NULL;
}

/**
 * ccl_array_new_copy_typed:
 * @queue: an in-order queue
 * @type: (nullable): the type of an element, as for ccl_array_new_typed()
 * @element_size: the size of an element, likewise
 * @data: (array length=size) (element-type guint8): the elements
 * @size: the size of @data in bytes
 * @err: return location for an error
 *
 * Makes an array that holds a copy of @data: the function under ccl_array_new_copy().
 *
 * Returns: (transfer full): the array, or %NULL on error
 *
 * Since: 3.1
 */
CCLArray *
ccl_array_new_copy_typed (CCLQueue *queue, const char *type, size_t element_size, const void *data,
                          size_t size, GError **err)
{
  CCLElementType element;

  if (!ccl_array_check_queue (queue, err)
      || !ccl_element_type_init (&element, type, element_size, err)
      || !check_size (&element, size, err))
    return NULL;
  g_return_val_if_fail (data != NULL || size == 0, NULL);

  g_autoptr (CCLArray) self = allocate (queue, &element, size / element.size, err);
  return self != NULL && transfer (self, CCL_TO_DEVICE, (void *) data, size, err)
             ? g_steal_pointer (&self)
             : NULL;
}

/**
 * ccl_array_new_for_buffer_typed:
 * @queue: an in-order queue
 * @type: (nullable): the type of an element, as for ccl_array_new_typed()
 * @element_size: the size of an element, likewise
 * @buffer: a buffer of the queue's context, whose size is a multiple of that of an element
 * @err: return location for an error
 *
 * Makes an array that shares the memory of @buffer: the function under ccl_array_new_for_buffer().
 *
 * Returns: (transfer full): the array, or %NULL on error
 *
 * Since: 3.1
 */
CCLArray *
ccl_array_new_for_buffer_typed (CCLQueue *queue, const char *type, size_t element_size,
                                CCLBuffer *buffer, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  CCLElementType element;

  if (!ccl_array_check_queue (queue, err)
      || !ccl_element_type_init (&element, type, element_size, err))
    return NULL;
  g_return_val_if_fail (CCL_IS_BUFFER (buffer), NULL);

  g_autoptr (GError) error = NULL;
  cl_context context = ccl_wrapper_get_context (buffer, &error);
  size_t size = ccl_memobj_get_info_scalar (buffer, CL_MEM_SIZE, size_t, &error);
  size_t origin = ccl_memobj_get_info_scalar (buffer, CL_MEM_OFFSET, size_t, &error);
  cl_mem outer = ccl_memobj_get_info_scalar (buffer, CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, &error);
  cl_mem_flags flags = ccl_memobj_get_info_scalar (buffer, CL_MEM_FLAGS, cl_mem_flags, &error);

  if (context != queue->parent.context)
    ccl_set_error (&error, CCL_ERROR_ARGS,
                   _ ("Cannot make an array for a buffer: the queue belongs to another context"));
  if (error != NULL || !check_size (&element, size, &error))
    {
      g_propagate_error (err, g_steal_pointer (&error));
      return NULL;
    }

  CCLArray *self = array_new (queue, &element, buffer, size / element.size);

  if (outer != NULL)
    self->outermost = outer;
  self->origin = origin;
  self->is_read_only = (flags & CL_MEM_READ_ONLY) != 0;
  return self;
}

/**
 * ccl_array_slice:
 * @array: an array
 * @first: the index of the first element
 * @n: the number of elements
 * @err: return location for an error
 *
 * Makes an array that shares a part of @array, at any offset. It makes no OpenCL call.
 *
 * Returns: (transfer full): the slice, or %NULL on error
 *
 * Since: 3.1
 */
CCLArray *
ccl_array_slice (CCLArray *array, size_t first, size_t n, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (ccl_array_is_valid (array), NULL);

  const CCLView *view = &array->view;
  if (first > view->length || n > view->length - first)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot slice %zu elements at index %zu of an array of %zu"), n, first,
                     view->length);
      return NULL;
    }
  if (n == view->length)
    return g_object_ref (array);

  CCLArray *self = array_new (array->queue, &view->type, view->buffer, n);

  g_clear_object (&self->view.region);
  self->view.first = view->first + first;
  self->outermost = array->outermost;
  self->origin = array->origin;
  self->is_read_only = array->is_read_only;
  return self;
}

/**
 * ccl_array_get_length:
 * @array: (nullable): an array
 *
 * Gives the number of elements.
 *
 * Returns: the length; 0 if @array is %NULL
 *
 * Since: 3.1
 */
size_t
ccl_array_get_length (CCLArray *array)
{
  return array != NULL ? array->view.length : 0;
}

/**
 * ccl_array_get_element_type:
 * @array: (nullable): an array
 *
 * Gives OpenCL C's name for the type of an element, such as `uint` or `float4`.
 *
 * Returns: (nullable): the name; %NULL for a struct that was given none
 *
 * Since: 3.1
 */
const char *
ccl_array_get_element_type (CCLArray *array)
{
  return array != NULL ? array->view.type.name : NULL;
}

/**
 * ccl_array_get_element_size:
 * @array: (nullable): an array
 *
 * Gives the size of an element.
 *
 * Returns: the size in bytes; 0 if @array is %NULL
 *
 * Since: 3.1
 */
size_t
ccl_array_get_element_size (CCLArray *array)
{
  return array != NULL ? array->view.type.size : 0;
}

/**
 * ccl_array_get_queue:
 * @array: (nullable): an array
 *
 * Gives the queue on which the operations of @array run.
 *
 * Returns: (transfer none) (nullable): the queue, or %NULL if @array is
 *
 * Since: 3.1
 */
CCLQueue *
ccl_array_get_queue (CCLArray *array)
{
  return array != NULL ? array->queue : NULL;
}

/**
 * ccl_array_get_buffer:
 * @array: an array
 * @err: return location for an error
 *
 * Gives a buffer that shares the elements of @array.
 *
 * That of a slice is a sub-buffer, so it fails with %CCL_ERROR_ARGS unless the slice starts at a
 * multiple of `CL_DEVICE_MEM_BASE_ADDR_ALIGN`. OpenCL has no empty buffers: that of an empty array
 * is not empty, and its contents are not the array's.
 *
 * Returns: (transfer none): the buffer, valid as long as @array; or %NULL on error
 *
 * Since: 3.1
 */
CCLBuffer *
ccl_array_get_buffer (CCLArray *array, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (ccl_array_is_valid (array), NULL);

  return ccl_view_get_buffer (&array->view, err);
}

static gboolean
transfer_typed (CCLArray *array, CCLDirection direction, const char *type, size_t element_size,
                void *data, size_t size, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (ccl_array_is_valid (array), FALSE);
  g_return_val_if_fail (data != NULL || size == 0, FALSE);

  const CCLView *view = &array->view;
  gboolean reading = direction == CCL_TO_HOST;
  CCLElementType given;

  if (!ccl_element_type_init (&given, type, element_size, err))
    return FALSE;

  if (!ccl_element_types_equal (&given, &view->type))
    {
      g_autofree char *ours = ccl_element_type_describe (&view->type);
      g_autofree char *theirs = ccl_element_type_describe (&given);

      ccl_set_error (err, CCL_ERROR_ARGS,
                     reading ? _ ("Cannot read an array of %s through a pointer to %s")
                             : _ ("Cannot write an array of %s through a pointer to %s"),
                     ours, theirs);
      return FALSE;
    }

  if (size / given.size > view->length)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     reading ? _ ("Cannot read %zu elements of an array of %zu")
                             : _ ("Cannot write %zu elements of an array of %zu"),
                     size / given.size, view->length);
      return FALSE;
    }
  return check_size (&given, size, err) && transfer (array, direction, data, size, err);
}

/**
 * ccl_array_read_typed: (skip)
 * @array: an array
 * @type: (nullable): the type of an element of @data, as for ccl_array_new_typed()
 * @element_size: the size of such an element, likewise
 * @data: where to put the elements
 * @size: the number of bytes to read
 * @err: return location for an error
 *
 * Reads the start of @array, whose type must be the one given: the function under
 * ccl_array_read().
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_array_read_typed (CCLArray *array, const char *type, size_t element_size, void *data,
                      size_t size, GError **err)
{
  return transfer_typed (array, CCL_TO_HOST, type, element_size, data, size, err);
}

/**
 * ccl_array_read_bytes:
 * @array: an array
 * @err: return location for an error
 *
 * Reads all of @array into new memory.
 *
 * Returns: (transfer full): the elements, or %NULL on error
 *
 * Since: 3.1
 */
GBytes *
ccl_array_read_bytes (CCLArray *array, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (ccl_array_is_valid (array), NULL);

  size_t size = array->view.length * array->view.type.size;
  g_autofree void *data = g_try_malloc (size);

  if (data == NULL && size > 0)
    {
      ccl_set_error (err, CCL_ERROR_OTHER,
                     _ ("Cannot read an array of %zu bytes: there is not enough memory"), size);
      return NULL;
    }
  return transfer (array, CCL_TO_HOST, data, size, err)
             ? g_bytes_new_take (g_steal_pointer (&data), size)
             : NULL;
}

/**
 * ccl_array_write_typed:
 * @array: an array
 * @type: (nullable): the type of an element of @data, as for ccl_array_new_typed()
 * @element_size: the size of such an element, likewise
 * @data: (array length=size) (element-type guint8): the elements
 * @size: the size of @data in bytes
 * @err: return location for an error
 *
 * Writes the start of @array, whose type must be the one given: the function under
 * ccl_array_write().
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_array_write_typed (CCLArray *array, const char *type, size_t element_size, const void *data,
                       size_t size, GError **err)
{
  return transfer_typed (array, CCL_TO_DEVICE, type, element_size, (void *) data, size, err);
}

/* The offset in the outermost buffer of the element at @index. */
static size_t
locate (const CCLArray *self, size_t index)
{
  return self->origin + (self->view.first + index) * self->view.type.size;
}

gboolean
ccl_arrays_overlap (const CCLArray *a, const CCLArray *b)
{
  return a->outermost == b->outermost
         && MAX (locate (a, 0), locate (b, 0))
                < MIN (locate (a, a->view.length), locate (b, b->view.length));
}

gboolean
ccl_arrays_coincide (const CCLArray *a, const CCLArray *b)
{
  return a->outermost == b->outermost && locate (a, 0) == locate (b, 0)
         && a->view.type.size == b->view.type.size && a->view.length == b->view.length;
}
