/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Moving bytes between host memory and a buffer or an image. */

#pragma once

#include "memory/ccl-memobj-private.h"

typedef enum
{
  CCL_TO_DEVICE,
  CCL_TO_HOST
} CCLDirection;

typedef struct
{
  CCLBuffer *buffer;
  CCLQueue *queue;
  CCLDirection direction;
  size_t offset; /* in @buffer */
  size_t size;
  char *data;
} CCLTransfer;

/* Submits @size bytes of @transfer, from its byte @start on, as @command. The host's side of those
 * bytes is at @host. A message describes the whole transfer. */
gboolean ccl_transfer_submit (const CCLTransfer *transfer, CCLCommand *command, cl_bool blocking,
                              size_t start, size_t size, void *host, GError **err);

/* Moves those bytes to or from the transfer's own data in one command, and waits for it. */
gboolean ccl_transfer_part (const CCLTransfer *transfer, size_t start, size_t size, GError **err);

/* Submits a fill as @command. */
gboolean ccl_buffer_submit_fill (CCLBuffer *buffer, CCLCommand *command, const void *pattern,
                                 size_t pattern_size, size_t offset, size_t size, GError **err);

/* Submits a map as @command, and gives the address; NULL on error. */
void *ccl_buffer_submit_map (CCLBuffer *buffer, CCLCommand *command, cl_bool blocking,
                             cl_map_flags flags, size_t offset, size_t size, GError **err);

/* Looks for a sticky error, guards both objects, and gives the size of @buffer; 0 on error. */
size_t ccl_buffer_measure (CCLBuffer *buffer, CCLQueue *queue, GError **err);

/* Gives the region that is all of @image, and the bytes of its pixels; 0 on error. */
size_t ccl_image_measure (CCLImage *image, size_t region[3], GError **err);
