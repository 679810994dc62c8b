/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A sample is an array of random elements, with a copy on the host that a test keeps as the array
 * should be. The array is a slice at an odd offset, so that a stray write on either side shows. */

#pragma once

#include "array/ccl-array-private.h"

typedef struct
{
  const CCLElementType *type;
  size_t length;
  CCLArray *array;
  guint8 *host; /* the first element */

  CCLArray *whole;
  guint8 *whole_host;
} Sample;

/* Integers and structs have any bits. Floating numbers are small and whole, so their sums are exact
 * in any order. */
Sample sample_new (CCLQueue *queue, const CCLElementType *type, size_t length);
void sample_clear (Sample *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sample, sample_clear)

static inline guint8 *
sample_at (const Sample *self, size_t index)
{
  return self->host + index * self->type->size;
}

/* Makes the array like the host's copy. */
void sample_upload (const Sample *self);

/* Asserts that the array, and what surrounds it, is like the host's copy. */
void sample_check (const Sample *self);

/* Arithmetic in plain C, on elements of any type. Integers wrap around. */
void element_add (const CCLElementType *type, void *total, const void *value);
void element_max (const CCLElementType *type, void *total, const void *value);
int element_compare (const CCLElementType *type, const void *a, const void *b);

/* Of a number, or of the first component of a vector. */
double element_get (const CCLElementType *type, const void *element);
void element_set (const CCLElementType *type, void *element, double value);
