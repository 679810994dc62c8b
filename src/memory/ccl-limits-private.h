/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Checking requests for memory against a device's limits, and saying which one was broken. */

#pragma once

#include <coracle/ccl-image.h>

/* Whether no device of @ctx has room for @size bytes. NVIDIA's driver would make such a buffer, and
 * fail at its first use. It also allows more than CL_DEVICE_MAX_MEM_ALLOC_SIZE, which programs use. */
gboolean ccl_exceeds_device_memory (CCLContext *ctx, size_t size);

/* These give the cause of a failed request for a message, as ": ...", or "" if they find none. The
 * result is for g_free(). */
char *ccl_explain_size (CCLContext *ctx, size_t size);
char *ccl_explain_alignment (CCLBuffer *buffer);

/* Whether the driver would make an image of @format, and fail at its first use. NVIDIA's does with
 * three whole channels. Some other formats work there though it does not list them. */
gboolean ccl_image_fails_late (CCLContext *ctx, const cl_image_format *format);

/* Sets @err for an image that the driver refused with @status. */
void ccl_explain_image (CCLContext *ctx, cl_mem_flags flags, const cl_image_format *format,
                        const CCLImageDesc *desc, cl_int status, GError **err);

/* The bytes of a pixel; 0 if @format is NULL or not known. */
size_t ccl_image_format_get_size (const cl_image_format *format);

/* Fails with @status if a pitch would make rows or slices overlap, which some drivers let pass. @box
 * has the bytes of a row, the rows of a slice and the number of slices. It may be NULL. */
gboolean ccl_check_pitches (const size_t *box, size_t row_pitch, size_t slice_pitch, cl_int status,
                            GError **err);

/* The same for @region of an image of @type, in pixels of @pixel_size bytes. */
gboolean ccl_check_image_pitches (cl_mem_object_type type, size_t pixel_size,
                                  const size_t region[3], size_t row_pitch, size_t slice_pitch,
                                  cl_int status, GError **err);
