/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-buffer.h"
#include "ccl-team.h"

G_BEGIN_DECLS

#define CCL_TYPE_ARRAY (ccl_array_get_type ())
#define CCL_ARRAY(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_ARRAY, CCLArray))
#define CCL_IS_ARRAY(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_ARRAY))

/**
 * CCLScanFlags:
 * @CCL_SCAN_INCLUSIVE: element `i` is the total of the values up to that of `i`
 * @CCL_SCAN_EXCLUSIVE: it is the total of those before `i`
 *
 * Options of ccl_scan().
 *
 * Since: 3.1
 */
typedef enum
{
  CCL_SCAN_INCLUSIVE = 0,
  CCL_SCAN_EXCLUSIVE = 1 << 0
} CCLScanFlags;

/**
 * CCLSortFlags:
 * @CCL_SORT_ASCENDING: the smallest key comes first
 * @CCL_SORT_DESCENDING: the largest does
 *
 * Options of ccl_array_sort().
 *
 * Since: 3.1
 */
typedef enum
{
  CCL_SORT_ASCENDING = 0,
  CCL_SORT_DESCENDING = 1 << 0
} CCLSortFlags;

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

CCL_AVAILABLE_IN_3_1 gboolean ccl_each_v (const char *text, const char *names, const CCLValue *args,
                                          guint n_args, const char *location, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_reduce_v (void *result, const char *result_type,
                                            const char *combine, const char *text,
                                            const char *names, const CCLValue *args, guint n_args,
                                            const char *location, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_scan_v (CCLArray *out, CCLScanFlags flags, const char *combine,
                                          const char *initial, const char *text, const char *names,
                                          const CCLValue *args, guint n_args, const char *location,
                                          GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_select_v (CCLArray *out, size_t *count, const char *value,
                                            const char *condition, const char *names,
                                            const CCLValue *args, guint n_args,
                                            const char *location, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_histogram_v (CCLArray *counts, const char *text,
                                               const char *names, const CCLValue *args,
                                               guint n_args, const char *location, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_array_sort (CCLArray *keys, CCLArray *values, CCLSortFlags flags,
                                              GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_array_sort_at (CCLArray *keys, CCLArray *values,
                                                 CCLSortFlags flags, const char *location,
                                                 GError **err);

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

/**
 * ccl_each:
 * @text: statements of OpenCL C
 * @err: return location for an error
 * @...: one or more arguments, up to the limit of ccl_launch()
 *
 * Runs @text for each index `i`, in no particular order. It does not wait for the device.
 *
 * |[<!-- language="C" -->
 * ccl_each ("y[i] += a * x[i]", &err, y, a, x);
 * ]|
 *
 * An argument is a #CCLArray, a number or an OpenCL vector, and keeps its C type. The text calls it
 * by the last identifier in its spelling, so `s->x` is `x`; CCL_AS() gives any other name.
 *
 * The arrays must have one queue and one length, which is the range of `i`, a `long`. CCL_WHOLE()
 * marks an array that may have another length. Where no array gives the range, CCL_COUNT() does;
 * where none gives the queue, pass the #CCLQueue. CCL_PRELUDE() adds types and functions.
 *
 * The first call with a text builds its kernels, which the queue then keeps. An error starts with
 * the caller's file, line and function; one in the text is `CL_BUILD_PROGRAM_FAILURE`.
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
#define ccl_each(text, err, ...)                                                                   \
  CCL_CALL_WITH_ARGS_ (ccl_each_at_, ((text), #__VA_ARGS__), (err), __VA_ARGS__)

/**
 * ccl_sum:
 * @result: a pointer to a number or a vector, or a #CCLArray of one
 * @text: the value for each `i`: an expression, after any statements
 * @err: return location for an error
 * @...: the arguments, as for ccl_each()
 *
 * Adds the values of @text in the type of @result. The sum of none is 0. A floating sum has the
 * same bits each time on one device.
 *
 * With a pointer it waits for the device, and stores 0 on error. With an array it does not wait.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
#define ccl_sum(result, text, err, ...)                                                            \
  CCL_CALL_WITH_ARGS_ (ccl_reduce_at_,                                                             \
                       ((result), CCL_ELEMENT_NAME_ (result, NULL), NULL, (text), #__VA_ARGS__),   \
                       (err), __VA_ARGS__)

/**
 * ccl_reduce:
 * @result: a pointer to a number or a vector, or a #CCLArray of one
 * @combine: an associative expression in `a` and `b`, such as `fmax (a, b)`
 * @text: the value for each `i`: an expression, after any statements
 * @err: return location for an error
 * @...: the arguments, as for ccl_each()
 *
 * Combines what @result holds with the values of @text, in order, so @combine need not commute.
 * With a pointer it waits for the device. With an array it does not.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
#define ccl_reduce(result, combine, text, err, ...)                                                \
  CCL_CALL_WITH_ARGS_ (                                                                            \
      ccl_reduce_at_,                                                                              \
      ((result), CCL_ELEMENT_NAME_ (result, NULL), (combine), (text), #__VA_ARGS__), (err),        \
      __VA_ARGS__)

/**
 * ccl_scan:
 * @out: an array of numbers or vectors, with an element for each `i`
 * @flags: %CCL_SCAN_INCLUSIVE or %CCL_SCAN_EXCLUSIVE
 * @text: the value for each `i`: an expression, after any statements
 * @err: return location for an error
 * @...: the arguments, as for ccl_each()
 *
 * Sets @out to the running sums of @text, in its own type. It does not wait for the device. A
 * floating scan has the same bits each time on one device.
 *
 * @out may also be an argument, of which the text then uses only element `i`.
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
#define ccl_scan(out, flags, text, err, ...)                                                       \
  CCL_CALL_WITH_ARGS_ (ccl_scan_at_, ((out), (flags), NULL, NULL, (text), #__VA_ARGS__), (err),    \
                       __VA_ARGS__)

/**
 * ccl_scan_full:
 * @out: an array of numbers or vectors, with an element for each `i`
 * @flags: %CCL_SCAN_INCLUSIVE or %CCL_SCAN_EXCLUSIVE
 * @combine: (nullable): an associative expression in `a` and `b`, or %NULL for a sum
 * @initial: (nullable): an expression for the value that precedes all others, which may use the
 *   arguments; an exclusive scan with @combine needs one
 * @text: the value for each `i`: an expression, after any statements
 * @err: return location for an error
 * @...: the arguments, as for ccl_each()
 *
 * Like ccl_scan(), with any associative operation.
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
#define ccl_scan_full(out, flags, combine, initial, text, err, ...)                                \
  CCL_CALL_WITH_ARGS_ (ccl_scan_at_, ((out), (flags), (combine), (initial), (text), #__VA_ARGS__), \
                       (err), __VA_ARGS__)

/**
 * ccl_select:
 * @out: the array for the values, which overlaps no argument
 * @count: (out) (optional): a `size_t` for the number of values; 0 on error
 * @value: the value for an `i`: an expression, after any statements
 * @condition: whether to keep it, in the same form
 * @err: return location for an error
 * @...: the arguments, as for ccl_each()
 *
 * Puts at the start of @out, in order, the values for which @condition holds, and waits for the
 * device. @value runs only where @condition holds, and sees the variables that it declares.
 *
 * If @out is too short for them, it gets those that fit, and the call fails.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
#define ccl_select(out, count, value, condition, err, ...)                                         \
  CCL_CALL_WITH_ARGS_ (ccl_select_at_, ((out), (count), (value), (condition), #__VA_ARGS__),       \
                       (err), __VA_ARGS__)

/**
 * ccl_histogram:
 * @counts: an array of integers of 32 or 64 bits, which overlaps no argument
 * @text: the bin for each `i`: an expression, after any statements
 * @err: return location for an error
 * @...: the arguments, as for ccl_each()
 *
 * Sets element `b` of @counts to the number of `i` whose text is `b`. A floating value is rounded
 * down. Values that have no bin, NaN among them, are left out. It does not wait for the device.
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
#define ccl_histogram(counts, text, err, ...)                                                      \
  CCL_CALL_WITH_ARGS_ (ccl_histogram_at_, ((counts), (text), #__VA_ARGS__), (err), __VA_ARGS__)

/**
 * CCL_AS:
 * @name: an identifier; for a struct, it may follow the type, as in `"Body first"`
 * @...: an argument of ccl_each(), or a struct in CCL_VALUE()
 *
 * Gives an argument the name by which a text knows it.
 *
 * Returns: a #CCLValue, valid as long as one from CCL_VALUE()
 *
 * Since: 3.1
 */
#define CCL_AS(name, ...) ccl_value_named_ ((name), CCL_ADDRESS_ (CCL_ARG (__VA_ARGS__)))

/**
 * CCL_COUNT:
 * @n: a number of elements
 *
 * The range of `i`, as an argument of ccl_each() and its like.
 *
 * Returns: a #CCLValue
 *
 * Since: 3.1
 */
#define CCL_COUNT(n) ccl_value_count_ ((guint64) (n))

/**
 * CCL_PRELUDE:
 * @source: OpenCL C
 *
 * Types, functions and macros for a text, as an argument of ccl_each() and its like. An array of
 * structs has in the text the type that ccl_array_new() was given, if @source defines it.
 *
 * Returns: a #CCLValue
 *
 * Since: 3.1
 */
#define CCL_PRELUDE(source) ccl_value_prelude_ (source)

G_END_DECLS

#ifndef __GI_SCANNER__
#include "ccl-array-macros.h"
#endif
