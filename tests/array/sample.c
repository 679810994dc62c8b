/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "sample.h"

#include <string.h>

#define MARGIN 3

/* Runs a statement in which T is the C type of a component, and U one that wraps around. */
#define CASE(SCALAR, type, wrapping, ...)                                                          \
  case CCL_SCALAR_##SCALAR:                                                                        \
    {                                                                                              \
      typedef type T G_GNUC_UNUSED;                                                                \
      typedef wrapping U G_GNUC_UNUSED;                                                            \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    break;

/* clang-format off */
#define WITH_TYPE(type, ...) \
  switch ((type)->scalar) \
    { \
    CASE (CHAR, gint8, guint8, __VA_ARGS__) CASE (UCHAR, guint8, guint8, __VA_ARGS__) \
    CASE (SHORT, gint16, guint16, __VA_ARGS__) CASE (USHORT, guint16, guint16, __VA_ARGS__) \
    CASE (INT, gint32, guint32, __VA_ARGS__) CASE (UINT, guint32, guint32, __VA_ARGS__) \
    CASE (LONG, gint64, guint64, __VA_ARGS__) CASE (ULONG, guint64, guint64, __VA_ARGS__) \
    CASE (FLOAT, float, float, __VA_ARGS__) CASE (DOUBLE, double, double, __VA_ARGS__) \
    default: g_assert_not_reached (); \
    }
/* clang-format on */

void
element_add (const CCLElementType *type, void *total, const void *value)
{
  for (guint k = 0; k < type->width; k++)
    WITH_TYPE (type, ((U *) total)[k] += ((const U *) value)[k])
}

void
element_max (const CCLElementType *type, void *total, const void *value)
{
  for (guint k = 0; k < type->width; k++)
    WITH_TYPE (type, ((T *) total)[k] = MAX (((T *) total)[k], ((const T *) value)[k]))
}

int
element_compare (const CCLElementType *type, const void *a, const void *b)
{
  WITH_TYPE (type, return (*(const T *) a > *(const T *) b) - (*(const T *) a < *(const T *) b))
  return 0;
}

double
element_get (const CCLElementType *type, const void *element)
{
  WITH_TYPE (type, return (double) *(const T *) element)
  return 0;
}

void
element_set (const CCLElementType *type, void *element, double value)
{
  WITH_TYPE (type,
             *(T *) element = ccl_element_type_is_floating (type) ? (T) value : (T) (gint64) value)
}

static size_t
get_whole_size (const Sample *self)
{
  return (self->length + 2 * MARGIN) * self->type->size;
}

Sample
sample_new (CCLQueue *queue, const CCLElementType *type, size_t length)
{
  Sample self = { type, length, NULL, NULL, NULL, NULL };
  size_t size = get_whole_size (&self);
  size_t step = ccl_element_type_is_floating (type) ? type->size / type->width : 1;
  guint64 state = (guint64) g_test_rand_int ();
  GError *err = NULL;

  self.whole_host = g_malloc (size);
  self.host = self.whole_host + MARGIN * type->size;
  for (size_t at = 0; at < size; at += step)
    {
      /* GLib's generator would take most of a long test's time. */
      state = state * G_GUINT64_CONSTANT (6364136223846793005) + 1;
      if (step == 1)
        self.whole_host[at] = (guint8) (state >> 56);
      else
        element_set (type, self.whole_host + at, (double) ((state >> 32) % 7) - 3);
    }

  self.whole =
      ccl_array_new_copy_typed (queue, type->name, type->size, self.whole_host, size, &err);
  self.array = ccl_array_slice (self.whole, MARGIN, length, &err);
  g_assert_no_error (err);
  return self;
}

void
sample_clear (Sample *self)
{
  g_clear_object (&self->array);
  g_clear_object (&self->whole);
  g_free (self->whole_host);
}

void
sample_upload (const Sample *self)
{
  GError *err = NULL;

  ccl_array_write_typed (self->array, self->type->name, self->type->size, self->host,
                         self->length * self->type->size, &err);
  g_assert_no_error (err);
}

void
sample_check (const Sample *self)
{
  GError *err = NULL;
  g_autoptr (GBytes) bytes = ccl_array_read_bytes (self->whole, &err);
  size_t size = get_whole_size (self), at = 0;

  g_assert_no_error (err);

  const guint8 *got = g_bytes_get_data (bytes, NULL);
  if (memcmp (got, self->whole_host, size) == 0)
    return;

  while (got[at] == self->whole_host[at])
    at++;
  g_error ("Element %" G_GSSIZE_FORMAT " of %zu has the byte %u, and not %u",
           (gssize) (at / self->type->size) - MARGIN, self->length, got[at], self->whole_host[at]);
}
