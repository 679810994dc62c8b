/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-wrapper.h"

G_BEGIN_DECLS

/**
 * CCLArg: (skip)
 *
 * A value or an amount of local memory, for one use as a kernel argument. Passing it to a kernel
 * gives it away. It shares its C type with #CCLWrapper so that argument lists can mix both, but it
 * is not a `GObject`.
 *
 * In new code, prefer ccl_launch(), which takes numbers and wrappers as they are.
 */
typedef CCLWrapper CCLArg;

/**
 * ccl_arg_skip:
 *
 * Takes a place in an argument list, and leaves that argument as it was.
 *
 * In new code, prefer ccl_launch(), which takes numbers and wrappers as they are.
 */
CCL_EXPORT extern const CCLArg *ccl_arg_skip;

CCL_EXPORT CCLArg *ccl_arg_new (void *value, size_t size);
CCL_EXPORT void ccl_arg_destroy (CCLArg *arg);
CCL_EXPORT size_t ccl_arg_size (CCLArg *arg);
CCL_EXPORT void *ccl_arg_value (CCLArg *arg);

/**
 * ccl_arg_priv:
 * @variable: an lvalue
 * @T: the parameter's type
 *
 * Copies `sizeof (T)` bytes from @variable, with no conversion.
 *
 * In new code, prefer to pass the number itself to ccl_launch(), or CCL_VALUE() for a struct.
 *
 * Returns: (transfer full): an argument, to give to a kernel once
 */
#define ccl_arg_priv(variable, T) ccl_arg_new ((void *) &(variable), sizeof (T))

/**
 * ccl_arg_local:
 * @count: the number of elements
 * @T: the type of an element
 *
 * Reserves local memory.
 *
 * In new code, prefer CCL_LOCAL() with ccl_launch().
 *
 * Returns: (transfer full): an argument, to give to a kernel once
 */
#define ccl_arg_local(count, T) ccl_arg_new (NULL, (size_t) (count) * sizeof (T))

/**
 * ccl_arg_full:
 * @value: (nullable): the bytes to copy
 * @size: the size in bytes
 *
 * The same as ccl_arg_new().
 *
 * In new code, prefer ccl_launch(), which takes numbers and wrappers as they are.
 *
 * Returns: (transfer full): an argument, to give to a kernel once
 */
#define ccl_arg_full(value, size) ccl_arg_new ((value), (size))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLArg, ccl_arg_destroy)

G_END_DECLS
