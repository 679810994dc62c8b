/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-kernel.h"

G_BEGIN_DECLS

/**
 * CCLRange:
 * @dims: the number of dimensions, from 1 to 3
 * @padded: whether the kernel checks its own bounds, so that @global may be rounded up
 * @global: the number of work-items
 * @local: the size of a work-group, or zeros to leave it open
 * @offset: the first global id
 *
 * The work-items of a launch. Make one with CCL_RANGE() or CCL_RANGE_PADDED().
 */
typedef struct
{
  guint dims;
  gboolean padded;
  size_t global[3];
  size_t local[3];
  size_t offset[3];
} CCLRange;

/**
 * CCLValueKind:
 * @CCL_VALUE_INT: a signed integer, in `data.v_int`
 * @CCL_VALUE_UINT: an unsigned integer, in `data.v_uint`
 * @CCL_VALUE_FLOAT: a floating number, in `data.v_float`
 * @CCL_VALUE_OBJECT: a wrapper or %NULL, in `data.v_object`
 * @CCL_VALUE_LOCAL: `size` bytes of local memory
 * @CCL_VALUE_BYTES: `size` bytes at `data.v_bytes`, of any type
 * @CCL_VALUE_VECTOR: the same, of the OpenCL vector type in `type_name`
 * @CCL_VALUE_HOST: an array for a team, from CCL_HOST()
 * @CCL_VALUE_ARRAY: a #CCLArray or %NULL, in `data.v_object`. Since: 3.1
 * @CCL_VALUE_NAMED: an argument of an array operation, from CCL_AS(). Since: 3.1
 * @CCL_VALUE_COUNT: the range of an array operation, from CCL_COUNT(). Since: 3.1
 * @CCL_VALUE_PRELUDE: source for an array operation, from CCL_PRELUDE(). Since: 3.1
 *
 * What a #CCLValue holds.
 */
typedef enum
{
  CCL_VALUE_INT,
  CCL_VALUE_UINT,
  CCL_VALUE_FLOAT,
  CCL_VALUE_OBJECT,
  CCL_VALUE_LOCAL,
  CCL_VALUE_BYTES,
  CCL_VALUE_VECTOR,
  CCL_VALUE_HOST,
  CCL_VALUE_ARRAY,
  CCL_VALUE_NAMED,
  CCL_VALUE_COUNT,
  CCL_VALUE_PRELUDE
} CCLValueKind;

/**
 * CCLValue: (skip)
 * @kind: what it holds
 * @detail: 0, unless @kind gives it a meaning
 * @size: a number of bytes, where @kind needs one
 * @type_name: (nullable): the host's name for its type, such as `cl_float4`
 *
 * One argument of a checked launch. It owns nothing. Make one with CCL_ARG(), CCL_VALUE() or
 * CCL_LOCAL().
 */
typedef struct
{
  CCLValueKind kind;
  guint detail;
  size_t size;
  const char *type_name;
  union
  {
    gint64 v_int;
    guint64 v_uint;
    double v_float;
    gconstpointer v_object;
    gconstpointer v_bytes;
  } data;
} CCLValue;

CCL_EXPORT gboolean ccl_launch_v (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range,
                                  const CCLValue *args, guint n_args, CCLEventWaitList *wait,
                                  CCLEvent **event_out, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_launch_at (CCLKernel *kernel, CCLQueue *queue,
                                             const CCLRange *range, const CCLValue *args,
                                             guint n_args, CCLEventWaitList *wait,
                                             CCLEvent **event_out, const char *location,
                                             GError **err);

/**
 * CCL_RANGE:
 * @...: the number of work-items in one to three dimensions
 *
 * Exactly these work-items.
 *
 * Returns: a #CCLRange
 */
#define CCL_RANGE(...)                                                                             \
  ccl_range_make_ (FALSE, CCL_DIMS_ (__VA_ARGS__), CCL_XYZ_ (__VA_ARGS__, 1, 1, 1))

/**
 * CCL_RANGE_PADDED:
 * @...: the least number of work-items in one to three dimensions
 *
 * At least these work-items, for a kernel that checks its own bounds. Coracle chooses a good local
 * size, unless one is given, and rounds the range up to it.
 *
 * Returns: a #CCLRange
 */
#define CCL_RANGE_PADDED(...)                                                                      \
  ccl_range_make_ (TRUE, CCL_DIMS_ (__VA_ARGS__), CCL_XYZ_ (__VA_ARGS__, 1, 1, 1))

/**
 * CCL_WITH_LOCAL:
 * @range: a #CCLRange
 * @...: the size of a work-group in one to three dimensions; the rest are 1
 *
 * Gives @range a local size.
 *
 * Returns: a #CCLRange
 */
#define CCL_WITH_LOCAL(range, ...) ccl_range_with_local_ ((range), CCL_XYZ_ (__VA_ARGS__, 1, 1, 1))

/**
 * CCL_WITH_OFFSET:
 * @range: a #CCLRange
 * @...: the first global id in one to three dimensions; the rest are 0
 *
 * Gives @range an offset.
 *
 * Returns: a #CCLRange
 */
#define CCL_WITH_OFFSET(range, ...)                                                                \
  ccl_range_with_offset_ ((range), CCL_XYZ_ (__VA_ARGS__, 0, 0, 0))

/**
 * CCL_LOCAL:
 * @count: the number of elements
 * @T: the type of an element
 *
 * Local memory, as an argument of ccl_launch().
 *
 * Returns: a #CCLValue
 */
#define CCL_LOCAL(count, T) ccl_value_local_ ((size_t) (count), sizeof (T))

/**
 * CCL_VALUE:
 * @...: a value of any type, arrays and structs included
 *
 * The bytes of a value, as an argument of ccl_launch() for a struct or a union. Only their number
 * can be checked.
 *
 * Returns: a #CCLValue, valid to the end of the block in C and of the statement in C++
 */
#define CCL_VALUE(...) CCL_VALUE_ ((__VA_ARGS__))

/**
 * CCL_ARG:
 * @...: anything that ccl_launch() takes as an argument
 *
 * Makes an element of the array for ccl_launch_v().
 *
 * Returns: a #CCLValue; that of a vector is valid as long as one from CCL_VALUE()
 */
#define CCL_ARG(...) CCL_ARG_ ((__VA_ARGS__))

/**
 * ccl_launch:
 * @kernel: a kernel
 * @queue: a queue
 * @range: the work-items, from CCL_RANGE() or CCL_RANGE_PADDED()
 * @...: the return location for an error, then 0 to 64 arguments
 *
 * Checks the arguments against the kernel's parameters and launches it, as ccl_launch_v() does. An
 * error starts with the caller's file, line and function.
 *
 * An argument is a buffer, an array, an image, a sampler, shared virtual memory, a pipe, an
 * on-device queue, %NULL (`nullptr` in C++) for a null buffer, a number, an OpenCL vector,
 * CCL_LOCAL() or CCL_VALUE(). Anything else, a host pointer above all, does not compile.
 * Put parentheses around a compound literal, as its commas would split it.
 *
 * Returns: whether the kernel was enqueued
 */
#define ccl_launch(kernel, queue, range, ...)                                                      \
  ccl_launch_full (kernel, queue, range, NULL, NULL, __VA_ARGS__)

/**
 * ccl_launch_full:
 * @kernel: a kernel
 * @queue: a queue
 * @range: the work-items, from CCL_RANGE() or CCL_RANGE_PADDED()
 * @wait: (nullable): a wait list, which the call consumes
 * @event_out: (out) (optional) (transfer full): the launch's event
 * @...: the return location for an error, then 0 to 64 arguments
 *
 * Like ccl_launch(), with a wait list and an event.
 *
 * Returns: whether the kernel was enqueued
 */
#define ccl_launch_full(kernel, queue, range, wait, event_out, ...)                                \
  CCL_CALL_WITH_ARGS_ (ccl_launch_at_, ((kernel), (queue), (range), (wait), (event_out)),          \
                       __VA_ARGS__)

G_END_DECLS

#ifndef __GI_SCANNER__
#include "ccl-launch-macros.h"
#endif
