/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A view is a run of typed elements in a buffer. Every CCLArray starts with one, which is all that
 * a launch needs to know of arrays. */

#pragma once

#include <coracle/ccl-buffer.h>

#include "binary/ccl-signature-private.h"

typedef struct
{
  const char *name; /* as OpenCL C spells it; lasts for good; NULL for a struct with no name */
  size_t size;
  guint width;      /* 1 for a number, that of a vector, or 0 for a struct */
  CCLScalar scalar; /* unless it is a struct */
} CCLElementType;

typedef struct
{
  GObject parent;

  CCLBuffer *buffer; /* a reference */
  CCLElementType type;
  size_t first, length; /* in elements */
  CCLBuffer *region;    /* atomic; a reference to what ccl_view_get_buffer() gave, or NULL */
} CCLView;

/* A buffer that starts at the first element, valid as long as @self. It fails for a view that
 * starts where OpenCL allows no sub-buffer. */
CCLBuffer *ccl_view_get_buffer (CCLView *self, GError **err);

/* Whether a kernel may reach such elements through @pointer. It may if either type is not known. */
gboolean ccl_element_type_fits (const CCLElementType *self, const CCLParam *pointer);

/* "float", or "a struct of 24 bytes", for a message. */
char *ccl_element_type_describe (const CCLElementType *self);
