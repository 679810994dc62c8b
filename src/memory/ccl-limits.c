/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "memory/ccl-limits-private.h"

#include <coracle/ccl-device.h>
#include <string.h>

#include "core/ccl-info-private.h"
#include "core/ccl-strings-private.h"
#include "device/ccl-traits-private.h"
#include "memory/ccl-memobj-private.h"

typedef struct
{
  cl_uint value;
  const char *name;
  guint size;         /* the channels of an order, or the bytes of a type */
  gboolean is_packed; /* a type whose size is that of a whole pixel */
} Constant;

#define CONSTANT(name, ...)                                                                        \
  {                                                                                                \
    name, #name, .size = __VA_ARGS__                                                               \
  }

static const Constant orders[] = {
  CONSTANT (CL_R, 1),
  CONSTANT (CL_A, 1),
  CONSTANT (CL_RG, 2),
  CONSTANT (CL_RA, 2),
  CONSTANT (CL_RGB, 3),
  CONSTANT (CL_RGBA, 4),
  CONSTANT (CL_BGRA, 4),
  CONSTANT (CL_ARGB, 4),
  CONSTANT (CL_ABGR, 4),
  CONSTANT (CL_INTENSITY, 1),
  CONSTANT (CL_LUMINANCE, 1),
  CONSTANT (CL_DEPTH, 1),
  CONSTANT (CL_sRGBA, 4),
  CONSTANT (CL_sBGRA, 4),
  /* Drivers differ on whether these have room for one more channel. */
  CONSTANT (CL_Rx, 1),
  CONSTANT (CL_RGx, 2),
  CONSTANT (CL_RGBx, 3),
  CONSTANT (CL_sRGB, 3),
  CONSTANT (CL_sRGBx, 3),
  { 0 },
};

static const Constant types[] = {
  CONSTANT (CL_SNORM_INT8, 1),
  CONSTANT (CL_SNORM_INT16, 2),
  CONSTANT (CL_UNORM_INT8, 1),
  CONSTANT (CL_UNORM_INT16, 2),
  CONSTANT (CL_SIGNED_INT8, 1),
  CONSTANT (CL_SIGNED_INT16, 2),
  CONSTANT (CL_SIGNED_INT32, 4),
  CONSTANT (CL_UNSIGNED_INT8, 1),
  CONSTANT (CL_UNSIGNED_INT16, 2),
  CONSTANT (CL_UNSIGNED_INT32, 4),
  CONSTANT (CL_HALF_FLOAT, 2),
  CONSTANT (CL_FLOAT, 4),
  CONSTANT (CL_UNORM_SHORT_565, 2, TRUE),
  CONSTANT (CL_UNORM_SHORT_555, 2, TRUE),
  CONSTANT (CL_UNORM_INT_101010, 4, TRUE),
  CONSTANT (CL_UNORM_INT_101010_2, 4, TRUE),
  { 0 },
};

/* Gives the last row, of zeros, if there is no other. */
static const Constant *
find (const Constant *table, cl_uint value)
{
  while (table->name != NULL && table->value != value)
    table++;
  return table;
}

static char *
dup_name (const Constant *table, cl_uint value)
{
  const char *name = find (table, value)->name;

  return name != NULL ? g_strdup (name) : g_strdup_printf ("0x%X", value);
}

size_t
ccl_image_format_get_size (const cl_image_format *format)
{
  if (format == NULL)
    return 0;

  const Constant *type = find (types, format->image_channel_data_type);

  return (size_t) type->size
         * (type->is_packed ? 1 : find (orders, format->image_channel_order)->size);
}

/* The largest answer to @param among the devices of @ctx or, without @largest, the smallest. A
 * request is valid if one device can meet it. Gives 0 if none answers. */
static guint64
find_limit (CCLContext *ctx, cl_device_info param, gboolean largest)
{
  cl_uint n_devices = ctx != NULL ? ccl_context_get_num_devices (ctx, NULL) : 0;
  guint64 limit = 0;

  for (cl_uint i = 0; i < n_devices; i++)
    {
      CCLDevice *device = ccl_context_get_device (ctx, i, NULL);
      guint64 value =
          device != NULL
              ? ccl_info_probe_number (device, (CCLQuery){ CCL_INFO_DEVICE, param, 0 }, NULL)
              : 0;

      if (value != 0 && (limit == 0 || (value > limit) == largest))
        limit = value;
    }
  return limit;
}

gboolean
ccl_exceeds_device_memory (CCLContext *ctx, size_t size)
{
  /* Ordinary sizes are spared the questions. */
  if (size < (size_t) 1 << 30)
    return FALSE;

  guint64 total = find_limit (ctx, CL_DEVICE_GLOBAL_MEM_SIZE, TRUE);

  return total != 0 && size > MAX (total, find_limit (ctx, CL_DEVICE_MAX_MEM_ALLOC_SIZE, TRUE));
}

char *
ccl_explain_size (CCLContext *ctx, size_t size)
{
  guint64 limit = find_limit (ctx, CL_DEVICE_MAX_MEM_ALLOC_SIZE, TRUE);

  if (size == 0)
    return g_strdup (_ (": the size must be at least 1"));
  if (limit == 0 || size <= limit)
    return g_strdup ("");
  return g_strdup_printf (
      _ (": the device's limit for one allocation is %llu bytes (CL_DEVICE_MAX_MEM_ALLOC_SIZE)"),
      (unsigned long long) limit);
}

char *
ccl_explain_alignment (CCLBuffer *buffer)
{
  cl_context handle = ccl_wrapper_get_context (buffer, NULL);
  g_autoptr (CCLContext) ctx =
      handle != NULL ? ccl_wrapper_obtain (CCL_TYPE_CONTEXT, handle) : NULL;
  guint bits = (guint) find_limit (ctx, CL_DEVICE_MEM_BASE_ADDR_ALIGN, FALSE);

  return bits > 0 ? g_strdup_printf (
             _ (": the offset must be a multiple of the device's alignment, %u bytes"), bits / 8)
                  : g_strdup ("");
}

/* The size of an image in each of its dimensions, with the query for the limit on it. */
typedef struct
{
  guint n_dims;
  size_t sizes[3];
  cl_device_info limits[3];
} Shape;

static Shape
get_shape (const CCLImageDesc *desc)
{
  const size_t width = desc->image_width, height = desc->image_height, n = desc->image_array_size;
  const cl_device_info wide = CL_DEVICE_IMAGE2D_MAX_WIDTH, high = CL_DEVICE_IMAGE2D_MAX_HEIGHT;

  switch (desc->image_type)
    {
    case CL_MEM_OBJECT_IMAGE1D:
      return (Shape){ 1, { width }, { wide } };
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
      return (Shape){ 1, { width }, { CL_DEVICE_IMAGE_MAX_BUFFER_SIZE } };
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return (Shape){ 2, { width, n }, { wide, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE } };
    case CL_MEM_OBJECT_IMAGE2D:
      return (Shape){ 2, { width, height }, { wide, high } };
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return (Shape){ 3, { width, height, n }, { wide, high, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE } };
    default:
      return (Shape){ 3,
                      { width, height, desc->image_depth },
                      { CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                        CL_DEVICE_IMAGE3D_MAX_DEPTH } };
    }
}

/* Gives NULL if @shape is within the limits. */
static char *
explain_shape (CCLContext *ctx, const Shape *shape)
{
  g_autoptr (GString) limits = g_string_new (NULL);
  gboolean too_large = FALSE;

  for (guint i = 0; i < shape->n_dims; i++)
    {
      guint64 limit = find_limit (ctx, shape->limits[i], TRUE);

      if (shape->sizes[i] == 0)
        return g_strdup (_ (": each size must be at least 1"));
      too_large |= limit > 0 && shape->sizes[i] > limit;
      g_string_append_printf (limits, "%s%" G_GUINT64_FORMAT, i > 0 ? " x " : "", limit);
    }
  return too_large ? g_strdup_printf (_ (": the device's limit is %s"), limits->str) : NULL;
}

/* A line for each channel order, with its types. Gives NULL if @format is among them. */
static char *
list_other_formats (CCLContext *ctx, cl_mem_flags flags, cl_mem_object_type type,
                    const cl_image_format *format)
{
  const cl_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
  cl_uint n_formats = 0;
  const cl_image_format *formats = ccl_context_get_supported_image_formats (
      ctx, flags & access ? flags & access : CL_MEM_READ_WRITE, type, &n_formats, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (const Constant *order = orders; order->name != NULL; order++)
    for (cl_uint i = 0, n_listed = 0; i < n_formats; i++)
      {
        const char *name = find (types, formats[i].image_channel_data_type)->name;

        if (memcmp (&formats[i], format, sizeof *format) == 0)
          return NULL;
        if (formats[i].image_channel_order != order->value || name == NULL)
          continue;
        if (n_listed++ == 0)
          g_string_append_printf (text, "\n  %s: %s", order->name, name);
        else
          g_string_append_printf (text, ", %s", name);
      }
  return n_formats > 0 ? g_string_free (g_steal_pointer (&text), FALSE) : NULL;
}

gboolean
ccl_image_fails_late (CCLContext *ctx, const cl_image_format *format)
{
  if (format == NULL || format->image_channel_order != CL_RGB
      || find (types, format->image_channel_data_type)->is_packed)
    return FALSE;

  CCLDevice *device = ccl_context_get_device (ctx, 0, NULL);

  return device != NULL && (ccl_traits_get (device)->flags & CCL_TRAIT_LAZY_ALLOCATION);
}

void
ccl_explain_image (CCLContext *ctx, cl_mem_flags flags, const cl_image_format *format,
                   const CCLImageDesc *desc, cl_int status, GError **err)
{
  const Shape shape = get_shape (desc);
  const cl_image_format given = format != NULL ? *format : (cl_image_format){ 0, 0 };
  g_autofree char *order = dup_name (orders, given.image_channel_order);
  g_autofree char *type = dup_name (types, given.image_channel_data_type);
  g_autofree char *others = list_other_formats (ctx, flags, desc->image_type, &given);
  g_autofree char *cause =
      others != NULL ? g_strdup (_ (": the device does not support that format"))
      : find_limit (ctx, CL_DEVICE_IMAGE_SUPPORT, TRUE) == 0 && status == CL_INVALID_OPERATION
          ? g_strdup (_ (": the device has no images"))
          : explain_shape (ctx, &shape);
  g_autofree char *sizes = ccl_format_sizes (shape.n_dims, shape.sizes);

  ccl_set_status_error (err, status,
                        _ ("Cannot create an image of type 0x%X and %s pixels of %s and %s%s"),
                        desc->image_type, sizes, order, type, cause != NULL ? cause : "");
  if (others != NULL)
    ccl_error_append (err, _ ("It supports these orders and types for such an image:%s"), others);
}

gboolean
ccl_check_pitches (const size_t *box, size_t row_pitch, size_t slice_pitch, cl_int status,
                   GError **err)
{
  if (box == NULL)
    return TRUE;

  size_t row = row_pitch != 0 ? row_pitch : box[0];

  if (row < box[0] && (box[1] > 1 || box[2] > 1))
    ccl_set_status_error (err, status,
                          _ ("Cannot use a row pitch of %zu bytes: a row has %zu bytes"), row_pitch,
                          box[0]);
  else if (slice_pitch != 0 && box[2] > 1 && row != 0 && slice_pitch / row < box[1])
    ccl_set_status_error (
        err, status, _ ("Cannot use a slice pitch of %zu bytes: a slice has %zu rows of %zu bytes"),
        slice_pitch, box[1], row);
  else
    return TRUE;
  return FALSE;
}

gboolean
ccl_check_image_pitches (cl_mem_object_type type, size_t pixel_size, const size_t region[3],
                         size_t row_pitch, size_t slice_pitch, cl_int status, GError **err)
{
  gboolean rows_are_slices = type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const size_t box[] = { region[0] * pixel_size, rows_are_slices ? 1 : region[1],
                         region[rows_are_slices ? 1 : 2] };

  return ccl_check_pitches (box, row_pitch, slice_pitch, status, err);
}
