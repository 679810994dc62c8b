/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-array.h>

#include "core/ccl-error-private.h"
#include "memory/ccl-view-private.h"

/* It never changes once it is made. */
struct ccl_array
{
  CCLView view;
  CCLQueue *queue;

  /* Where the view's buffer lies, if it is a sub-buffer; otherwise its own handle and 0. */
  cl_mem outermost;
  size_t origin;

  gboolean is_read_only; /* for kernels */
};

/* Whether @array is one that a constructor made. */
#define ccl_array_is_valid(array) (CCL_IS_ARRAY (array) && (array)->queue != NULL)

gboolean ccl_arrays_overlap (const CCLArray *a, const CCLArray *b);

/* Whether both have the same elements at the same places. */
gboolean ccl_arrays_coincide (const CCLArray *a, const CCLArray *b);

/* Fails unless arrays can work on @queue. It takes care of sticky errors and of NULL. */
gboolean ccl_array_check_queue (CCLQueue *queue, GError **err);

/* One of OpenCL's numbers or vectors, or NULL if @name is not one. */
const CCLElementType *ccl_element_type_find (const char *name);

/* @width is 1, 2, 4, 8 or 16. */
const CCLElementType *ccl_element_type_get (CCLScalar scalar, guint width);

/* The integer of @size bytes, or NULL if there is none. */
const CCLElementType *ccl_element_type_get_integer (size_t size, gboolean is_signed);

/* Takes a type as the public functions do. */
gboolean ccl_element_type_init (CCLElementType *self, const char *name, size_t size, GError **err);

/* Structs are the same if their sizes are, as one made from a pointer has no name. */
gboolean ccl_element_types_equal (const CCLElementType *a, const CCLElementType *b);

static inline gboolean
ccl_element_type_is_floating (const CCLElementType *self)
{
  return self->width > 0 && self->scalar >= CCL_SCALAR_HALF;
}

/* Commands with no event of their own. Offsets and sizes are in bytes, and a size may be 0. */
gboolean ccl_submit_zeros (CCLQueue *queue, CCLBuffer *buffer, size_t offset, size_t size,
                           GError **err);
gboolean ccl_submit_copy (CCLQueue *queue, CCLBuffer *from, size_t from_offset, CCLBuffer *to,
                          size_t to_offset, size_t size, GError **err);
