/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The workings of the macros in ccl-array.h. Nothing here is for direct use. */

#pragma once

#include <limits.h>

#include "ccl-array.h"

/* clang-format off */

/* Each C type that a pointer may lead to, with the library's name for it: X (type, name) */
#define CCL_VECTOR_ELEMENTS_(X, T) \
  X (cl_##T##2, #T "2") X (cl_##T##4, #T "4") X (cl_##T##8, #T "8") X (cl_##T##16, #T "16")
#define CCL_ELEMENT_TYPES_(X) \
  X (CCL_BOOL_, "uchar") \
  X (char, CHAR_MIN < 0 ? "char" : "uchar") \
  X (signed char, "char") \
  X (unsigned char, "uchar") \
  X (short, "short") \
  X (unsigned short, "ushort") \
  X (int, "int") \
  X (unsigned int, "uint") \
  X (long, sizeof (long) == 8 ? "long" : "int") \
  X (unsigned long, sizeof (long) == 8 ? "ulong" : "uint") \
  X (long long, "long") \
  X (unsigned long long, "ulong") \
  X (float, "float") \
  X (double, "double") \
  CCL_VECTOR_ELEMENTS_ (X, char) CCL_VECTOR_ELEMENTS_ (X, uchar) \
  CCL_VECTOR_ELEMENTS_ (X, short) CCL_VECTOR_ELEMENTS_ (X, ushort) \
  CCL_VECTOR_ELEMENTS_ (X, int) CCL_VECTOR_ELEMENTS_ (X, uint) \
  CCL_VECTOR_ELEMENTS_ (X, long) CCL_VECTOR_ELEMENTS_ (X, ulong) \
  CCL_VECTOR_ELEMENTS_ (X, float) CCL_VECTOR_ELEMENTS_ (X, double) \
  X (void, "void") \
  X (CCLArray, "CCLArray")

/* CCL_ELEMENT_NAME_ (pointer, otherwise) does not evaluate @pointer. */
#ifndef __cplusplus

#define CCL_ASSOCIATE_ELEMENT_(T, name) T *: (name), const T *: (name),
#define CCL_ELEMENT_NAME_(pointer, otherwise) \
  (G_GNUC_EXTENSION _Generic ((pointer), CCL_ELEMENT_TYPES_ (CCL_ASSOCIATE_ELEMENT_) \
                              default: (otherwise)))

#define CCL_ADDRESS_(value) ((const CCLValue[]){ value })

#elif __cplusplus >= 201103L

extern "C++" {

#include <type_traits>

#define CCL_OVERLOAD_ELEMENT_(T, name) \
  static inline const char *ccl_element_name_ (const T *, const char *) { return name; }
CCL_ELEMENT_TYPES_ (CCL_OVERLOAD_ELEMENT_)

template <typename T> static inline
typename std::enable_if<!std::is_enum<T>::value, const char *>::type
ccl_element_name_ (const T *, const char *otherwise)
{
  return otherwise;
}

/* An enum is an integer, as in C. */
template <typename T> static inline
typename std::enable_if<std::is_enum<T>::value, const char *>::type
ccl_element_name_ (const T *, const char *otherwise)
{
  const typename std::underlying_type<T>::type *integer = nullptr;

  return ccl_element_name_ (integer, otherwise);
}

}

#define CCL_ELEMENT_NAME_(pointer, otherwise) \
  ccl_element_name_ (true ? nullptr : +(pointer), (otherwise))

#define CCL_ADDRESS_(value) (&static_cast<const CCLValue &> (value))

#endif

#define CCL_ELEMENTS_(data) CCL_ELEMENT_NAME_ (data, NULL), sizeof *(data), (data)

/* clang-format on */

static inline CCLValue
ccl_value_named_ (const char *name, const CCLValue *value)
{
  return ccl_value_make_ (CCL_VALUE_NAMED, 0, name, value);
}

static inline CCLValue
ccl_value_count_ (guint64 n)
{
  CCLValue value = ccl_value_make_ (CCL_VALUE_COUNT, 0, NULL, NULL);

  value.data.v_uint = n;
  return value;
}

static inline CCLValue
ccl_value_prelude_ (const char *source)
{
  return ccl_value_make_ (CCL_VALUE_PRELUDE, 0, NULL, source);
}

/* These inline functions put the caller's place before an error. A program that allows only
 * version 3.0 must not be warned about them unless it calls one. */
G_GNUC_BEGIN_IGNORE_DEPRECATIONS

#define CCL_RETURN_AT_(T, call)                                                                    \
  gboolean was_clear = err == NULL || *err == NULL;                                                \
  T returned = call;                                                                               \
                                                                                                   \
  if (!returned && was_clear)                                                                      \
    ccl_check_at (err, location, function);                                                        \
  return returned

static inline size_t
ccl_array_size_ (size_t element_size, size_t n)
{
  return n <= G_MAXSIZE / element_size ? n * element_size : G_MAXSIZE;
}

static inline CCLArray *
ccl_array_new_at_ (CCLQueue *queue, const char *type, size_t element_size, size_t n, GError **err,
                   const char *location, const char *function)
{
  CCL_RETURN_AT_ (CCLArray *, ccl_array_new_typed (queue, type, element_size, n, err));
}

static inline CCLArray *
ccl_array_new_copy_at_ (CCLQueue *queue, const char *type, size_t element_size, const void *data,
                        size_t n, GError **err, const char *location, const char *function)
{
  CCL_RETURN_AT_ (CCLArray *, ccl_array_new_copy_typed (queue, type, element_size, data,
                                                        ccl_array_size_ (element_size, n), err));
}

static inline CCLArray *
ccl_array_new_for_buffer_at_ (CCLQueue *queue, const char *type, size_t element_size,
                              CCLBuffer *buffer, GError **err, const char *location,
                              const char *function)
{
  CCL_RETURN_AT_ (CCLArray *,
                  ccl_array_new_for_buffer_typed (queue, type, element_size, buffer, err));
}

static inline CCLArray *
ccl_array_slice_at_ (CCLArray *array, size_t first, size_t n, GError **err, const char *location,
                     const char *function)
{
  CCL_RETURN_AT_ (CCLArray *, ccl_array_slice (array, first, n, err));
}

static inline gboolean
ccl_array_read_at_ (CCLArray *array, const char *type, size_t element_size, void *data, size_t n,
                    GError **err, const char *location, const char *function)
{
  CCL_RETURN_AT_ (gboolean, ccl_array_read_typed (array, type, element_size, data,
                                                  ccl_array_size_ (element_size, n), err));
}

static inline gboolean
ccl_array_write_at_ (CCLArray *array, const char *type, size_t element_size, const void *data,
                     size_t n, GError **err, const char *location, const char *function)
{
  CCL_RETURN_AT_ (gboolean, ccl_array_write_typed (array, type, element_size, data,
                                                   ccl_array_size_ (element_size, n), err));
}

static inline gboolean
ccl_each_at_ (const char *text, const char *names, const char *location, const char *function,
              GError **err, const CCLValue *args, guint n_args)
{
  CCL_RETURN_AT_ (gboolean, ccl_each_v (text, names, args, n_args, location, err));
}

static inline gboolean
ccl_reduce_at_ (void *result, const char *result_type, const char *combine, const char *text,
                const char *names, const char *location, const char *function, GError **err,
                const CCLValue *args, guint n_args)
{
  CCL_RETURN_AT_ (gboolean, ccl_reduce_v (result, result_type, combine, text, names, args, n_args,
                                          location, err));
}

static inline gboolean
ccl_scan_at_ (CCLArray *out, CCLScanFlags flags, const char *combine, const char *initial,
              const char *text, const char *names, const char *location, const char *function,
              GError **err, const CCLValue *args, guint n_args)
{
  CCL_RETURN_AT_ (gboolean, ccl_scan_v (out, flags, combine, initial, text, names, args, n_args,
                                        location, err));
}

static inline gboolean
ccl_select_at_ (CCLArray *out, size_t *count, const char *value, const char *condition,
                const char *names, const char *location, const char *function, GError **err,
                const CCLValue *args, guint n_args)
{
  CCL_RETURN_AT_ (gboolean,
                  ccl_select_v (out, count, value, condition, names, args, n_args, location, err));
}

static inline gboolean
ccl_histogram_at_ (CCLArray *counts, const char *text, const char *names, const char *location,
                   const char *function, GError **err, const CCLValue *args, guint n_args)
{
  CCL_RETURN_AT_ (gboolean, ccl_histogram_v (counts, text, names, args, n_args, location, err));
}

static inline gboolean
ccl_array_sort_at_ (CCLArray *keys, CCLArray *values, CCLSortFlags flags, GError **err,
                    const char *location, const char *function)
{
  CCL_RETURN_AT_ (gboolean, ccl_array_sort_at (keys, values, flags, location, err));
}

G_GNUC_END_IGNORE_DEPRECATIONS

/* Calls of these functions get the caller's place too. */
#ifndef CCL_COMPILATION
#define ccl_array_slice(array, first, n, err)                                                      \
  ccl_array_slice_at_ ((array), (first), (n), (err), G_STRLOC, __func__)
#define ccl_array_sort(keys, values, flags, err)                                                   \
  ccl_array_sort_at_ ((keys), (values), (flags), (err), G_STRLOC, __func__)
#endif
