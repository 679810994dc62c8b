/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-buffer.h"
#include "ccl-team.h"

G_BEGIN_DECLS

#define CCL_TYPE_ARRAY (ccl_array_get_type ())
#define CCL_ARRAY(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_ARRAY, CCLArray))
#define CCL_IS_ARRAY(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_ARRAY))

CCL_AVAILABLE_IN_3_1 GType ccl_array_get_type (void) G_GNUC_CONST;

CCL_AVAILABLE_IN_3_1 CCLArray *ccl_array_new_typed (CCLQueue *queue, const char *type,
                                                    size_t element_size, size_t n, GError **err);
CCL_AVAILABLE_IN_3_1 CCLArray *ccl_array_new_copy_typed (CCLQueue *queue, const char *type,
                                                         size_t element_size, const void *data,
                                                         size_t size, GError **err);
CCL_AVAILABLE_IN_3_1 CCLArray *ccl_array_new_for_buffer_typed (CCLQueue *queue, const char *type,
                                                               size_t element_size,
                                                               CCLBuffer *buffer, GError **err);
CCL_AVAILABLE_IN_3_1 CCLArray *ccl_array_slice (CCLArray *array, size_t first, size_t n,
                                                GError **err);

CCL_AVAILABLE_IN_3_1 size_t ccl_array_get_length (CCLArray *array);
CCL_AVAILABLE_IN_3_1 const char *ccl_array_get_element_type (CCLArray *array);
CCL_AVAILABLE_IN_3_1 size_t ccl_array_get_element_size (CCLArray *array);
CCL_AVAILABLE_IN_3_1 CCLQueue *ccl_array_get_queue (CCLArray *array);
CCL_AVAILABLE_IN_3_1 CCLBuffer *ccl_array_get_buffer (CCLArray *array, GError **err);

CCL_AVAILABLE_IN_3_1 gboolean ccl_array_read_typed (CCLArray *array, const char *type,
                                                    size_t element_size, void *data, size_t size,
                                                    GError **err);
CCL_AVAILABLE_IN_3_1 GBytes *ccl_array_read_bytes (CCLArray *array, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_array_write_typed (CCLArray *array, const char *type,
                                                     size_t element_size, const void *data,
                                                     size_t size, GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLArray, g_object_unref)

/**
 * ccl_array_new:
 * @queue: an in-order queue
 * @T: the C type of an element, such as `float`, `cl_uint4` or a struct
 * @n: the number of elements
 * @err: return location for an error
 *
 * Makes an array of @n zeros. Bindings use ccl_array_new_typed().
 *
 * Returns: (transfer full): the array, or %NULL on error
 *
 * Since: 3.1
 */
#define ccl_array_new(queue, T, n, err)                                                            \
  ccl_array_new_at_ ((queue), CCL_ELEMENT_NAME_ ((T *) 0, #T), sizeof (T), (size_t) (n), (err),    \
                     G_STRLOC, __func__)

/**
 * ccl_array_new_copy:
 * @queue: an in-order queue
 * @data: a pointer to the elements, which gives their type
 * @n: their number
 * @err: return location for an error
 *
 * Makes an array that holds a copy of @data. Bindings use ccl_array_new_copy_typed().
 *
 * Returns: (transfer full): the array, or %NULL on error
 *
 * Since: 3.1
 */
#define ccl_array_new_copy(queue, data, n, err)                                                    \
  ccl_array_new_copy_at_ ((queue), CCL_ELEMENTS_ (data), (size_t) (n), (err), G_STRLOC, __func__)

/**
 * ccl_array_new_for_buffer:
 * @queue: an in-order queue
 * @T: the C type of an element
 * @buffer: a buffer whose size is a multiple of that of @T
 * @err: return location for an error
 *
 * Makes an array that shares the memory of @buffer. Bindings use ccl_array_new_for_buffer_typed().
 *
 * Returns: (transfer full): the array, or %NULL on error
 *
 * Since: 3.1
 */
#define ccl_array_new_for_buffer(queue, T, buffer, err)                                            \
  ccl_array_new_for_buffer_at_ ((queue), CCL_ELEMENT_NAME_ ((T *) 0, #T), sizeof (T), (buffer),    \
                                (err), G_STRLOC, __func__)

/**
 * ccl_array_read:
 * @array: an array
 * @data: a pointer to room for the elements, of the array's type
 * @n: their number
 * @err: return location for an error
 *
 * Reads the first @n elements, and returns when they have arrived. Bindings use
 * ccl_array_read_bytes().
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
#define ccl_array_read(array, data, n, err)                                                        \
  ccl_array_read_at_ ((array), CCL_ELEMENTS_ (data), (size_t) (n), (err), G_STRLOC, __func__)

/**
 * ccl_array_write:
 * @array: an array
 * @data: a pointer to the elements, of the array's type
 * @n: their number
 * @err: return location for an error
 *
 * Writes the first @n elements, and returns when @data may be used again. Bindings use
 * ccl_array_write_typed().
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
#define ccl_array_write(array, data, n, err)                                                       \
  ccl_array_write_at_ ((array), CCL_ELEMENTS_ (data), (size_t) (n), (err), G_STRLOC, __func__)

G_END_DECLS

#ifndef __GI_SCANNER__
#include "ccl-array-macros.h"
#endif
