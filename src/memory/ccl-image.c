/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-image.h>
#include <string.h>

#include "memory/ccl-allocation-private.h"
#include "memory/ccl-limits-private.h"
#include "memory/ccl-poison-private.h"
#include "memory/ccl-transfer-private.h"

/**
 * CCLImage:
 *
 * A `cl_mem` that is a grid of pixels.
 *
 * Start with ccl_image_new_2d() or ccl_image_new_3d(), or from bindings with
 * ccl_image_new_with_format(). Pass it to ccl_launch(), and move pixels with ccl_image_read() and
 * ccl_image_write(). ccl_image_new_v() makes the other kinds of image, and the `enqueue` calls are
 * for a part of one, or for events.
 */

struct ccl_image
{
  CCLMemObj parent;
};

typedef CCLMemObjClass CCLImageClass;

G_DEFINE_FINAL_TYPE (CCLImage, ccl_image, CCL_TYPE_MEMOBJ)

static void
ccl_image_class_init (CCLImageClass *klass)
{
  klass->kind = CCL_IMAGE;
  klass->name = "Image";
}

static void
ccl_image_init (CCLImage *self G_GNUC_UNUSED)
{
}

/**
 * ccl_image_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the image
 */
CCLImage *
ccl_image_new_wrap (cl_mem handle)
{
  return ccl_wrapper_adopt (CCL_TYPE_IMAGE, handle);
}

/**
 * ccl_image_destroy: (skip)
 * @image: (transfer full) (nullable): an image
 *
 * Drops a reference to @image. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_image_destroy (CCLImage *image)
{
  ccl_wrapper_drop (image);
}

static gboolean
check_desc (const cl_image_format *format, const CCLImageDesc *desc, GError **err)
{
  cl_mem_object_type type = desc->image_type;
  const size_t region[] = {
    desc->image_width,
    type == CL_MEM_OBJECT_IMAGE1D_ARRAY                                     ? desc->image_array_size
    : type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 1
                                                                            : desc->image_height,
    type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? desc->image_array_size
    : type == CL_MEM_OBJECT_IMAGE3D     ? desc->image_depth
                                        : 1,
  };

  return ccl_check_image_pitches (type, ccl_image_format_get_size (format), region,
                                  desc->image_row_pitch, desc->image_slice_pitch,
                                  CL_INVALID_IMAGE_DESCRIPTOR, err);
}

static cl_mem
create (cl_context context, cl_uint version, const cl_mem_properties *props, cl_mem_flags flags,
        const cl_image_format *format, const CCLImageDesc *desc, void *host_ptr, cl_int *status)
{
  if (version < 120 && desc->image_type == CL_MEM_OBJECT_IMAGE2D)
    return CCL_CREATE (status, clCreateImage2D, context, flags, format, desc->image_width,
                       desc->image_height, desc->image_row_pitch, host_ptr);
  if (version < 120)
    return CCL_CREATE (status, clCreateImage3D, context, flags, format, desc->image_width,
                       desc->image_height, desc->image_depth, desc->image_row_pitch,
                       desc->image_slice_pitch, host_ptr);

  const cl_image_desc raw = {
    .image_type = desc->image_type,
    .image_width = desc->image_width,
    .image_height = desc->image_height,
    .image_depth = desc->image_depth,
    .image_array_size = desc->image_array_size,
    .image_row_pitch = desc->image_row_pitch,
    .image_slice_pitch = desc->image_slice_pitch,
    .num_mip_levels = desc->num_mip_levels,
    .num_samples = desc->num_samples,
    .buffer = desc->memobj != NULL ? ccl_allocation_get_base (desc->memobj) : NULL,
  };
  return props != NULL ? CCL_CREATE (status, clCreateImageWithProperties, context, props, flags,
                                     format, &raw, host_ptr)
                       : CCL_CREATE (status, clCreateImage, context, flags, format, &raw, host_ptr);
}

/**
 * ccl_image_new_v: (skip)
 * @ctx: a context
 * @flags: `CL_MEM_*` flags
 * @format: the channel order and type
 * @desc: its shape
 * @host_ptr: (nullable): the host memory that @flags refers to
 * @err: return location for an error
 *
 * Makes an image, as `clCreateImage()` does. Types other than 2D and 3D need OpenCL 1.2.
 *
 * For a plain 2D or 3D image, prefer ccl_image_new_2d() or ccl_image_new_3d().
 *
 * Returns: (transfer full): the image, or %NULL on error
 */
CCLImage *
ccl_image_new_v (CCLContext *ctx, cl_mem_flags flags, const cl_image_format *format,
                 const CCLImageDesc *desc, void *host_ptr, GError **err)
{
  return ccl_image_new_with_properties (ctx, NULL, flags, format, desc, host_ptr, err);
}

/**
 * ccl_image_new_with_properties: (skip)
 * @ctx: a context
 * @props: (nullable): keys and values, ended by 0
 * @flags: `CL_MEM_*` flags
 * @format: the channel order and type
 * @desc: its shape
 * @host_ptr: (nullable): the host memory that @flags refers to
 * @err: return location for an error
 *
 * Makes an image, as `clCreateImageWithProperties()` does. Needs OpenCL 3.0, unless @props is %NULL.
 *
 * Returns: (transfer full): the image, or %NULL on error
 */
CCLImage *
ccl_image_new_with_properties (CCLContext *ctx, const cl_mem_properties *props, cl_mem_flags flags,
                               const cl_image_format *format, const CCLImageDesc *desc,
                               void *host_ptr, GError **err)
{
  cl_uint version = ccl_context_get_opencl_version (ctx, err);
  if (version == 0)
    return NULL;
  g_return_val_if_fail (desc != NULL, NULL);

  if (props != NULL && !ccl_check_version (version, 300, N_ ("memory properties"), err))
    return NULL;
  if (desc->image_type != CL_MEM_OBJECT_IMAGE2D && desc->image_type != CL_MEM_OBJECT_IMAGE3D
      && !ccl_check_version (version, 120, N_ ("images other than 2D and 3D"), err))
    return NULL;
  if (!check_desc (format, desc, err))
    return NULL;

  cl_int status = CL_IMAGE_FORMAT_NOT_SUPPORTED;
  cl_mem handle =
      ccl_image_fails_late (ctx, format)
          ? NULL
          : create (ccl_handle (ctx), version, props, flags, format, desc, host_ptr, &status);

  if (status != CL_SUCCESS)
    {
      ccl_explain_image (ctx, flags, format, desc, status, err);
      return NULL;
    }

  CCLImage *self = ccl_allocation_share (desc->memobj, ccl_image_new_wrap (handle));

  return host_ptr == NULL && desc->memobj == NULL && (props == NULL || props[0] == 0)
             ? ccl_poison (ctx, self)
             : self;
}

static CCLImage *
new_plain (CCLContext *ctx, cl_image_format format, const CCLImageDesc *desc, const void *pixels,
           GError **err)
{
  cl_mem_flags flags = CL_MEM_READ_WRITE | (pixels != NULL ? CL_MEM_COPY_HOST_PTR : 0);

  return ccl_image_new_v (ctx, flags, &format, desc, (void *) pixels, err);
}

/**
 * ccl_image_new_2d: (skip)
 * @ctx: a context
 * @order: the channels, such as `CL_RGBA`
 * @type: the type of each, such as `CL_UNORM_INT8`
 * @width: the pixels in a row
 * @height: the rows
 * @pixels: (nullable): what to copy into it, with no gaps; %NULL leaves the contents undefined
 * @err: return location for an error
 *
 * Makes a 2D image that kernels can read and write. If the device lacks the format, the message
 * lists those that it has.
 *
 * Returns: (transfer full): the image, or %NULL on error
 *
 * Since: 3.1
 */
CCLImage *
ccl_image_new_2d (CCLContext *ctx, cl_channel_order order, cl_channel_type type, size_t width,
                  size_t height, const void *pixels, GError **err)
{
  const CCLImageDesc desc = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                              .image_width = width,
                              .image_height = height };

  return new_plain (ctx, (cl_image_format){ order, type }, &desc, pixels, err);
}

/**
 * ccl_image_new_3d: (skip)
 * @ctx: a context
 * @order: the channels, such as `CL_RGBA`
 * @type: the type of each, such as `CL_UNORM_INT8`
 * @width: the pixels in a row
 * @height: the rows in a slice
 * @depth: the slices
 * @pixels: (nullable): what to copy into it, with no gaps; %NULL leaves the contents undefined
 * @err: return location for an error
 *
 * Makes a 3D image that kernels can read and write. If the device lacks the format, the message
 * lists those that it has.
 *
 * Returns: (transfer full): the image, or %NULL on error
 *
 * Since: 3.1
 */
CCLImage *
ccl_image_new_3d (CCLContext *ctx, cl_channel_order order, cl_channel_type type, size_t width,
                  size_t height, size_t depth, const void *pixels, GError **err)
{
  const CCLImageDesc desc = { .image_type = CL_MEM_OBJECT_IMAGE3D,
                              .image_width = width,
                              .image_height = height,
                              .image_depth = depth };

  return new_plain (ctx, (cl_image_format){ order, type }, &desc, pixels, err);
}

static gboolean
set_field (CCLImageDesc *desc, const char *key, va_list *args)
{
#define FIELD(name, type)                                                                          \
  if (strcmp (key, #name) == 0)                                                                    \
    {                                                                                              \
      desc->name = va_arg (*args, type);                                                           \
      return TRUE;                                                                                 \
    }

  FIELD (image_type, cl_mem_object_type);
  FIELD (image_width, size_t);
  FIELD (image_height, size_t);
  FIELD (image_depth, size_t);
  FIELD (image_array_size, size_t);
  FIELD (image_row_pitch, size_t);
  FIELD (image_slice_pitch, size_t);
  FIELD (num_mip_levels, cl_uint);
  FIELD (num_samples, cl_uint);
  FIELD (memobj, CCLMemObj *);
  return FALSE;

#undef FIELD
}

/**
 * ccl_image_new: (skip)
 * @ctx: a context
 * @flags: `CL_MEM_*` flags
 * @format: the channel order and type
 * @host_ptr: (nullable): the host memory that @flags refers to
 * @err: return location for an error
 * @...: names of #CCLImageDesc fields, each followed by a value of exactly that field's type, then
 *   %NULL
 *
 * Like ccl_image_new_v(), with the shape as keys and values. An unknown key fails with
 * %CCL_ERROR_ARGS.
 *
 * In new code, prefer ccl_image_new_2d(), or ccl_image_new_v(), whose fields the compiler checks.
 *
 * Returns: (transfer full): the image, or %NULL on error
 */
CCLImage *
ccl_image_new (CCLContext *ctx, cl_mem_flags flags, const cl_image_format *format, void *host_ptr,
               GError **err, ...)
{
  if (ccl_failed (err))
    return NULL;

  CCLImageDesc desc = CCL_IMAGE_DESC_BLANK;
  const char *key;
  va_list args;

  va_start (args, err);
  do
    key = va_arg (args, const char *);
  while (key != NULL && set_field (&desc, key, &args));
  va_end (args);

  if (key != NULL)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot create an image: '%s' is not a field of CCLImageDesc"), key);
      return NULL;
    }
  return ccl_image_new_v (ctx, flags, format, &desc, host_ptr, err);
}

/* The answer to @param, or 1 if an image of @type has no such dimension. Rusticl would give whatever
 * was in that field of the description, which OpenCL says to ignore. */
static size_t
ask_extent (CCLImage *image, cl_mem_object_type type, cl_image_info param, GError **err)
{
  gboolean has_slices = type == CL_MEM_OBJECT_IMAGE3D;
  gboolean has_rows =
      has_slices || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;

  if ((param == CL_IMAGE_HEIGHT && !has_rows) || (param == CL_IMAGE_DEPTH && !has_slices))
    return 1;

  size_t extent = ccl_image_get_info_scalar (image, param, size_t, err);

  return MAX (extent, 1);
}

size_t
ccl_image_measure (CCLImage *image, size_t region[3], GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (ccl_failed (err))
    return 0;
  g_return_val_if_fail (CCL_IS_MEMOBJ (image), 0);

  g_autoptr (GError) error = NULL;
  cl_mem_object_type type =
      ccl_memobj_get_info_scalar (image, CL_MEM_TYPE, cl_mem_object_type, &error);
  size_t size = ccl_image_get_info_scalar (image, CL_IMAGE_ELEMENT_SIZE, size_t, &error);
  const cl_image_info queries[] = {
    CL_IMAGE_WIDTH,
    type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT,
    type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH,
  };

  for (guint i = 0; i < 3; i++)
    region[i] = ask_extent (image, type, queries[i], &error);

  if (error == NULL)
    return size * ccl_region_size (region);
  g_propagate_error (err, g_steal_pointer (&error));
  return 0;
}

static size_t
get_extent (CCLImage *image, cl_image_info param)
{
  if (image == NULL)
    return 0;

  return ask_extent (image,
                     ccl_memobj_get_info_scalar (image, CL_MEM_TYPE, cl_mem_object_type, NULL),
                     param, NULL);
}

/**
 * ccl_image_get_width:
 * @image: (nullable): an image
 *
 * Tells how many pixels a row of @image has.
 *
 * Returns: the width; 0 for %NULL
 *
 * Since: 3.1
 */
size_t
ccl_image_get_width (CCLImage *image)
{
  return get_extent (image, CL_IMAGE_WIDTH);
}

/**
 * ccl_image_get_height:
 * @image: (nullable): an image
 *
 * Tells how many rows @image has.
 *
 * Returns: the height, which is 1 for a 1D image; 0 for %NULL
 *
 * Since: 3.1
 */
size_t
ccl_image_get_height (CCLImage *image)
{
  return get_extent (image, CL_IMAGE_HEIGHT);
}

/**
 * ccl_image_get_depth:
 * @image: (nullable): an image
 *
 * Tells how many slices @image has.
 *
 * Returns: the depth, which is 1 unless it is 3D; 0 for %NULL
 *
 * Since: 3.1
 */
size_t
ccl_image_get_depth (CCLImage *image)
{
  return get_extent (image, CL_IMAGE_DEPTH);
}
