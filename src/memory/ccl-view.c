/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "memory/ccl-view-private.h"

#include "memory/ccl-memobj-private.h"

/* A sub-buffer must be aligned for one device of its context. Gives the least number of bytes that
 * will do, or 0 on error. */
static size_t
get_alignment (CCLBuffer *buffer, GError **err)
{
  cl_context handle = ccl_wrapper_get_context (buffer, err);
  g_autoptr (CCLContext) ctx =
      handle != NULL ? ccl_wrapper_obtain (CCL_TYPE_CONTEXT, handle) : NULL;
  cl_uint n_devices = ctx != NULL ? ccl_context_get_num_devices (ctx, err) : 0;
  cl_uint bits = 0;

  for (cl_uint i = 0; i < n_devices; i++)
    {
      CCLDevice *device = ccl_context_get_device (ctx, i, err);
      const CCLWrapperInfo *answer =
          device != NULL ? ccl_device_get_info (device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, err) : NULL;

      if (answer == NULL)
        return 0;
      bits = i == 0 ? *(cl_uint *) answer->value : MIN (bits, *(cl_uint *) answer->value);
    }
  return n_devices > 0 ? MAX (bits / 8, 1) : 0;
}

CCLBuffer *
ccl_view_get_buffer (CCLView *self, GError **err)
{
  CCLBuffer *region = g_atomic_pointer_get (&self->region);
  if (G_LIKELY (region != NULL))
    return region;

  /* OpenCL has no empty buffers. */
  if (self->length == 0)
    return self->buffer;

  size_t origin = self->first * self->type.size;
  size_t alignment = get_alignment (self->buffer, err);
  if (alignment == 0)
    return NULL;

  /* Some drivers do not check it, and then read the wrong bytes. */
  if (origin % alignment != 0)
    {
      ccl_set_error (
          err, CCL_ERROR_ARGS,
          _ ("Cannot use a slice that starts at byte %zu as a buffer: the device needs "
             "a multiple of %zu. Pass the whole array and the index of the first element"),
          origin, alignment);
      return NULL;
    }

  region =
      ccl_buffer_new_from_region (self->buffer, 0, origin, self->length * self->type.size, err);
  return region != NULL ? ccl_publish (&self->region, region, g_object_unref) : NULL;
}

gboolean
ccl_element_type_fits (const CCLElementType *self, const CCLParam *pointer)
{
  const CCLPointee *pointee = &pointer->pointee;

  if (pointee->size == 0)
    return TRUE;
  if (pointee->is_struct)
    return pointee->size == self->size;
  if (pointee->size != self->size || self->width == 0)
    return FALSE;

  /* The host's cl_half is a ushort. Each unsigned integer follows its signed one. */
  return self->scalar == pointee->scalar
         || (pointee->scalar == CCL_SCALAR_HALF && self->scalar == CCL_SCALAR_USHORT)
         || (pointee->signless && self->scalar == pointee->scalar + 1);
}

char *
ccl_element_type_describe (const CCLElementType *self)
{
  if (self->width > 0)
    return g_strdup (self->name);
  return self->name != NULL ? g_strdup_printf (_ ("%s (%zu bytes)"), self->name, self->size)
                            : g_strdup_printf (_ ("a struct of %zu bytes"), self->size);
}
