/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The workings of the macros in ccl-launch.h. Nothing here is for direct use. */

#pragma once

#include "ccl-launch.h"

/* clang-format off */

/* Ranges */

#define CCL_FIFTH_(a, b, c, d, e, ...) e
#define CCL_DIMS_(...) CCL_FIFTH_ (__VA_ARGS__, ccl_range_has_at_most_3_dimensions, 3, 2, 1, 0)
#define CCL_XYZ_(x, y, z, ...) (size_t) (x), (size_t) (y), (size_t) (z)

static inline CCLRange
ccl_range_make_ (gboolean padded, guint dims, size_t x, size_t y, size_t z)
{
  CCLRange range = { dims, padded, { x, y, z }, { 0, 0, 0 }, { 0, 0, 0 } };
  return range;
}

static inline CCLRange
ccl_range_with_local_ (CCLRange range, size_t x, size_t y, size_t z)
{
  range.local[0] = x;
  range.local[1] = y;
  range.local[2] = z;
  return range;
}

static inline CCLRange
ccl_range_with_offset_ (CCLRange range, size_t x, size_t y, size_t z)
{
  range.offset[0] = x;
  range.offset[1] = y;
  range.offset[2] = z;
  return range;
}

/* Values */

static inline CCLValue
ccl_value_make_ (CCLValueKind kind, size_t size, const char *type_name, gconstpointer bytes)
{
  CCLValue value = { kind, 0, size, type_name, { 0 } };
  value.data.v_bytes = bytes;
  return value;
}

static inline CCLValue
ccl_value_local_ (size_t count, size_t size)
{
  return ccl_value_make_ (CCL_VALUE_LOCAL, count <= G_MAXSIZE / size ? count * size : G_MAXSIZE,
                          NULL, NULL);
}

/* The detail of a floating value that a double does not hold exactly. */
#define CCL_ROUNDED_ 1u
#define CCL_OVERFLOWED_ 2u

/* Mends @value, which has @x as a double, if that is another number. */
static inline void
ccl_value_note_rounding_ (CCLValue *value, long double x)
{
  const long double near = (long double) value->data.v_float, two_63 = 9223372036854775808.0L;

  if (!(near < x || near > x))
    return;

  value->detail = near > (long double) G_MAXDOUBLE || near < (long double) -G_MAXDOUBLE
                    ? CCL_OVERFLOWED_ : CCL_ROUNDED_;
  if (x >= -two_63 && x < 2 * two_63)
    {
      const guint64 bits = x < 0 ? (guint64) (gint64) x : (guint64) x;
      const long double whole = x < 0 ? (long double) (gint64) bits : (long double) bits;

      if (!(whole < x || whole > x))
        {
          value->kind = x < 0 ? CCL_VALUE_INT : CCL_VALUE_UINT;
          value->detail = 0;
          value->data.v_uint = bits;
        }
    }
}

/* Each type that an argument may have: X (type, name, kind, the field or the address to store) */
#define CCL_VECTOR_TYPE_(X, T) X (T, T, VECTOR, v_bytes = x)
#define CCL_VECTOR_TYPES_(X, T) \
  CCL_VECTOR_TYPE_ (X, cl_##T##2) CCL_VECTOR_TYPE_ (X, cl_##T##4) \
  CCL_VECTOR_TYPE_ (X, cl_##T##8) CCL_VECTOR_TYPE_ (X, cl_##T##16)
#define CCL_OBJECT_TYPE_(X, T) X (T *, T, OBJECT, v_object = *x)
#define CCL_ARG_TYPES_(X) \
  X (CCL_BOOL_, boolean, UINT, v_uint = *x) \
  X (char, char, INT, v_int = (gint64) *x) \
  X (signed char, schar, INT, v_int = (gint64) *x) \
  X (unsigned char, uchar, UINT, v_uint = *x) \
  X (short, short, INT, v_int = *x) \
  X (unsigned short, ushort, UINT, v_uint = *x) \
  X (int, int, INT, v_int = *x) \
  X (unsigned int, uint, UINT, v_uint = *x) \
  X (long, long, INT, v_int = *x) \
  X (unsigned long, ulong, UINT, v_uint = *x) \
  X (long long, llong, INT, v_int = *x) \
  X (unsigned long long, ullong, UINT, v_uint = *x) \
  X (float, float, FLOAT, v_float = (double) *x) \
  X (double, double, FLOAT, v_float = *x) \
  X (long double, ldouble, FLOAT, v_float = (double) *x; ccl_value_note_rounding_ (&value, *x)) \
  CCL_VECTOR_TYPES_ (X, char) CCL_VECTOR_TYPES_ (X, uchar) \
  CCL_VECTOR_TYPES_ (X, short) CCL_VECTOR_TYPES_ (X, ushort) \
  CCL_VECTOR_TYPES_ (X, int) CCL_VECTOR_TYPES_ (X, uint) \
  CCL_VECTOR_TYPES_ (X, long) CCL_VECTOR_TYPES_ (X, ulong) \
  CCL_VECTOR_TYPES_ (X, float) CCL_VECTOR_TYPES_ (X, double) \
  X (CCLArray *, CCLArray, ARRAY, v_object = *x) \
  CCL_OBJECT_TYPE_ (X, CCLBuffer) \
  CCL_OBJECT_TYPE_ (X, CCLImage) \
  CCL_OBJECT_TYPE_ (X, CCLMemObj) \
  CCL_OBJECT_TYPE_ (X, CCLPipe) \
  CCL_OBJECT_TYPE_ (X, CCLQueue) \
  CCL_OBJECT_TYPE_ (X, CCLSampler) \
  CCL_OBJECT_TYPE_ (X, CCLSvm)

#ifdef __cplusplus
#define CCL_BOOL_ bool
#else
#define CCL_BOOL_ _Bool
#endif

#define CCL_DEFINE_VALUE_FROM_(T, name, kind, store) \
  static inline CCLValue \
  ccl_value_from_##name##_ (T const *x) \
  { \
    CCLValue value = { CCL_VALUE_##kind, 0, sizeof (T), #T, { 0 } }; \
    value.data.store; \
    return value; \
  }
CCL_ARG_TYPES_ (CCL_DEFINE_VALUE_FROM_)

/* Launches. CCL_CALL_WITH_ARGS_ (func, (a, b), err, args...) calls
 * func (a, b, location, function, err, values, n_values). */

static inline gboolean
ccl_launch_at_ (CCLKernel *kernel, CCLQueue *queue, CCLRange range, CCLEventWaitList *wait,
                CCLEvent **event_out, const char *location, const char *function, GError **err,
                const CCLValue *args, guint n_args)
{
  gboolean was_clear = err == NULL || *err == NULL;

#if defined CCL_VERSION_MAX_ALLOWED && CCL_VERSION_MAX_ALLOWED < G_ENCODE_VERSION (3, 1)
  if (ccl_launch_v (kernel, queue, &range, args, n_args, wait, event_out, err))
#else
  if (ccl_launch_at (kernel, queue, &range, args, n_args, wait, event_out, location, err))
#endif
    return TRUE;
  if (was_clear)
    ccl_check_at (err, location, function);
  return FALSE;
}

#define CCL_SPREAD_(...) __VA_ARGS__
#define CCL_FIRST_(x, ...) x
#define CCL_66TH_(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, \
  a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, \
  a37, a38, a39, a40, a41, a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, \
  a56, a57, a58, a59, a60, a61, a62, a63, a64, a65, n, ...) n

/* The number of arguments after the first. With too many, the 66th is one of them, which lacks the
 * comma of CCL_N_(); the result is then an undeclared name, which the compiler's complaint shows. */
#define CCL_N_(n) ~, n
#define CCL_SECOND_(a, b, ...) b
#define CCL_SECOND_OF_(...) CCL_SECOND_ (__VA_ARGS__)
#define CCL_N_ARGS_(...) CCL_SECOND_OF_ (CCL_66TH_ (__VA_ARGS__, CCL_N_ (64), CCL_N_ (63), \
  CCL_N_ (62), CCL_N_ (61), CCL_N_ (60), CCL_N_ (59), CCL_N_ (58), CCL_N_ (57), CCL_N_ (56), \
  CCL_N_ (55), CCL_N_ (54), CCL_N_ (53), CCL_N_ (52), CCL_N_ (51), CCL_N_ (50), CCL_N_ (49), \
  CCL_N_ (48), CCL_N_ (47), CCL_N_ (46), CCL_N_ (45), CCL_N_ (44), CCL_N_ (43), CCL_N_ (42), \
  CCL_N_ (41), CCL_N_ (40), CCL_N_ (39), CCL_N_ (38), CCL_N_ (37), CCL_N_ (36), CCL_N_ (35), \
  CCL_N_ (34), CCL_N_ (33), CCL_N_ (32), CCL_N_ (31), CCL_N_ (30), CCL_N_ (29), CCL_N_ (28), \
  CCL_N_ (27), CCL_N_ (26), CCL_N_ (25), CCL_N_ (24), CCL_N_ (23), CCL_N_ (22), CCL_N_ (21), \
  CCL_N_ (20), CCL_N_ (19), CCL_N_ (18), CCL_N_ (17), CCL_N_ (16), CCL_N_ (15), CCL_N_ (14), \
  CCL_N_ (13), CCL_N_ (12), CCL_N_ (11), CCL_N_ (10), CCL_N_ (9), CCL_N_ (8), CCL_N_ (7), \
  CCL_N_ (6), CCL_N_ (5), CCL_N_ (4), CCL_N_ (3), CCL_N_ (2), CCL_N_ (1), CCL_N_ (0), ~), \
  ccl_launch_takes_at_most_64_arguments_use_ccl_launch_v_for_more, ~)

#define CCL_EACH_AFTER_FIRST_(n, ...) CCL_EACH_AFTER_FIRST_2_ (n, __VA_ARGS__, ~, ~)
#define CCL_EACH_AFTER_FIRST_2_(n, first, ...) CCL_EACH_##n##_ (__VA_ARGS__)
#define CCL_EACH_ccl_launch_takes_at_most_64_arguments_use_ccl_launch_v_for_more_(...)
#define CCL_EACH_0_(...)
#define CCL_EACH_1_(x, ...) CCL_ARG (x), CCL_EACH_0_ (__VA_ARGS__)
#define CCL_EACH_2_(x, ...) CCL_ARG (x), CCL_EACH_1_ (__VA_ARGS__)
#define CCL_EACH_3_(x, ...) CCL_ARG (x), CCL_EACH_2_ (__VA_ARGS__)
#define CCL_EACH_4_(x, ...) CCL_ARG (x), CCL_EACH_3_ (__VA_ARGS__)
#define CCL_EACH_5_(x, ...) CCL_ARG (x), CCL_EACH_4_ (__VA_ARGS__)
#define CCL_EACH_6_(x, ...) CCL_ARG (x), CCL_EACH_5_ (__VA_ARGS__)
#define CCL_EACH_7_(x, ...) CCL_ARG (x), CCL_EACH_6_ (__VA_ARGS__)
#define CCL_EACH_8_(x, ...) CCL_ARG (x), CCL_EACH_7_ (__VA_ARGS__)
#define CCL_EACH_9_(x, ...) CCL_ARG (x), CCL_EACH_8_ (__VA_ARGS__)
#define CCL_EACH_10_(x, ...) CCL_ARG (x), CCL_EACH_9_ (__VA_ARGS__)
#define CCL_EACH_11_(x, ...) CCL_ARG (x), CCL_EACH_10_ (__VA_ARGS__)
#define CCL_EACH_12_(x, ...) CCL_ARG (x), CCL_EACH_11_ (__VA_ARGS__)
#define CCL_EACH_13_(x, ...) CCL_ARG (x), CCL_EACH_12_ (__VA_ARGS__)
#define CCL_EACH_14_(x, ...) CCL_ARG (x), CCL_EACH_13_ (__VA_ARGS__)
#define CCL_EACH_15_(x, ...) CCL_ARG (x), CCL_EACH_14_ (__VA_ARGS__)
#define CCL_EACH_16_(x, ...) CCL_ARG (x), CCL_EACH_15_ (__VA_ARGS__)
#define CCL_EACH_17_(x, ...) CCL_ARG (x), CCL_EACH_16_ (__VA_ARGS__)
#define CCL_EACH_18_(x, ...) CCL_ARG (x), CCL_EACH_17_ (__VA_ARGS__)
#define CCL_EACH_19_(x, ...) CCL_ARG (x), CCL_EACH_18_ (__VA_ARGS__)
#define CCL_EACH_20_(x, ...) CCL_ARG (x), CCL_EACH_19_ (__VA_ARGS__)
#define CCL_EACH_21_(x, ...) CCL_ARG (x), CCL_EACH_20_ (__VA_ARGS__)
#define CCL_EACH_22_(x, ...) CCL_ARG (x), CCL_EACH_21_ (__VA_ARGS__)
#define CCL_EACH_23_(x, ...) CCL_ARG (x), CCL_EACH_22_ (__VA_ARGS__)
#define CCL_EACH_24_(x, ...) CCL_ARG (x), CCL_EACH_23_ (__VA_ARGS__)
#define CCL_EACH_25_(x, ...) CCL_ARG (x), CCL_EACH_24_ (__VA_ARGS__)
#define CCL_EACH_26_(x, ...) CCL_ARG (x), CCL_EACH_25_ (__VA_ARGS__)
#define CCL_EACH_27_(x, ...) CCL_ARG (x), CCL_EACH_26_ (__VA_ARGS__)
#define CCL_EACH_28_(x, ...) CCL_ARG (x), CCL_EACH_27_ (__VA_ARGS__)
#define CCL_EACH_29_(x, ...) CCL_ARG (x), CCL_EACH_28_ (__VA_ARGS__)
#define CCL_EACH_30_(x, ...) CCL_ARG (x), CCL_EACH_29_ (__VA_ARGS__)
#define CCL_EACH_31_(x, ...) CCL_ARG (x), CCL_EACH_30_ (__VA_ARGS__)
#define CCL_EACH_32_(x, ...) CCL_ARG (x), CCL_EACH_31_ (__VA_ARGS__)
#define CCL_EACH_33_(x, ...) CCL_ARG (x), CCL_EACH_32_ (__VA_ARGS__)
#define CCL_EACH_34_(x, ...) CCL_ARG (x), CCL_EACH_33_ (__VA_ARGS__)
#define CCL_EACH_35_(x, ...) CCL_ARG (x), CCL_EACH_34_ (__VA_ARGS__)
#define CCL_EACH_36_(x, ...) CCL_ARG (x), CCL_EACH_35_ (__VA_ARGS__)
#define CCL_EACH_37_(x, ...) CCL_ARG (x), CCL_EACH_36_ (__VA_ARGS__)
#define CCL_EACH_38_(x, ...) CCL_ARG (x), CCL_EACH_37_ (__VA_ARGS__)
#define CCL_EACH_39_(x, ...) CCL_ARG (x), CCL_EACH_38_ (__VA_ARGS__)
#define CCL_EACH_40_(x, ...) CCL_ARG (x), CCL_EACH_39_ (__VA_ARGS__)
#define CCL_EACH_41_(x, ...) CCL_ARG (x), CCL_EACH_40_ (__VA_ARGS__)
#define CCL_EACH_42_(x, ...) CCL_ARG (x), CCL_EACH_41_ (__VA_ARGS__)
#define CCL_EACH_43_(x, ...) CCL_ARG (x), CCL_EACH_42_ (__VA_ARGS__)
#define CCL_EACH_44_(x, ...) CCL_ARG (x), CCL_EACH_43_ (__VA_ARGS__)
#define CCL_EACH_45_(x, ...) CCL_ARG (x), CCL_EACH_44_ (__VA_ARGS__)
#define CCL_EACH_46_(x, ...) CCL_ARG (x), CCL_EACH_45_ (__VA_ARGS__)
#define CCL_EACH_47_(x, ...) CCL_ARG (x), CCL_EACH_46_ (__VA_ARGS__)
#define CCL_EACH_48_(x, ...) CCL_ARG (x), CCL_EACH_47_ (__VA_ARGS__)
#define CCL_EACH_49_(x, ...) CCL_ARG (x), CCL_EACH_48_ (__VA_ARGS__)
#define CCL_EACH_50_(x, ...) CCL_ARG (x), CCL_EACH_49_ (__VA_ARGS__)
#define CCL_EACH_51_(x, ...) CCL_ARG (x), CCL_EACH_50_ (__VA_ARGS__)
#define CCL_EACH_52_(x, ...) CCL_ARG (x), CCL_EACH_51_ (__VA_ARGS__)
#define CCL_EACH_53_(x, ...) CCL_ARG (x), CCL_EACH_52_ (__VA_ARGS__)
#define CCL_EACH_54_(x, ...) CCL_ARG (x), CCL_EACH_53_ (__VA_ARGS__)
#define CCL_EACH_55_(x, ...) CCL_ARG (x), CCL_EACH_54_ (__VA_ARGS__)
#define CCL_EACH_56_(x, ...) CCL_ARG (x), CCL_EACH_55_ (__VA_ARGS__)
#define CCL_EACH_57_(x, ...) CCL_ARG (x), CCL_EACH_56_ (__VA_ARGS__)
#define CCL_EACH_58_(x, ...) CCL_ARG (x), CCL_EACH_57_ (__VA_ARGS__)
#define CCL_EACH_59_(x, ...) CCL_ARG (x), CCL_EACH_58_ (__VA_ARGS__)
#define CCL_EACH_60_(x, ...) CCL_ARG (x), CCL_EACH_59_ (__VA_ARGS__)
#define CCL_EACH_61_(x, ...) CCL_ARG (x), CCL_EACH_60_ (__VA_ARGS__)
#define CCL_EACH_62_(x, ...) CCL_ARG (x), CCL_EACH_61_ (__VA_ARGS__)
#define CCL_EACH_63_(x, ...) CCL_ARG (x), CCL_EACH_62_ (__VA_ARGS__)
#define CCL_EACH_64_(x, ...) CCL_ARG (x), CCL_EACH_63_ (__VA_ARGS__)

#ifndef __cplusplus

static inline CCLValue
ccl_value_from_value_ (const CCLValue *x)
{
  return *x;
}

static inline CCLValue
ccl_value_from_null_ (void *const *x)
{
  return ccl_value_make_ (CCL_VALUE_OBJECT, sizeof *x, "NULL", *x);
}

/* Not a function, so that the compiler's complaint shows its name. */
extern const int ccl_arg_cannot_be_a_host_pointer_and_a_struct_needs_CCL_VALUE;

/* Only a null pointer constant gives a conditional the type of its other branch. */
#define CCL_IF_NULL_(x, yes, no) \
  _Generic (1 ? _Generic (x, void *: x, default: (void *) 1) : (CCLValue *) 0, \
            CCLValue *: yes, default: no)

/* The address of a copy, which lasts to the end of the block. */
#define CCL_DECAY_(x) __typeof__ ((void) 0, x)
#define CCL_COPY_(x) ((CCL_DECAY_ (x)[]){ x })

#define CCL_ASSOCIATE_(T, name, kind, store) T: ccl_value_from_##name##_,
#define CCL_ARG_(x) \
  (G_GNUC_EXTENSION _Generic (x, CCL_ARG_TYPES_ (CCL_ASSOCIATE_) \
    CCLValue: ccl_value_from_value_, \
    default: CCL_IF_NULL_ (x, ccl_value_from_null_, \
                           ccl_arg_cannot_be_a_host_pointer_and_a_struct_needs_CCL_VALUE)) \
   (CCL_COPY_ (x)))

/* An array does not decay under __typeof__, and needs no copy. */
#define CCL_VALUE_(x) \
  ccl_value_make_ (CCL_VALUE_BYTES, sizeof (__typeof__ (x)), NULL, \
                   G_GNUC_EXTENSION _Generic ((const volatile __typeof__ (x) *) 0, \
                     const volatile CCL_DECAY_ (x) *: CCL_COPY_ (x), default: x))

#define CCL_CALL_WITH_ARGS_(func, head, ...) \
  func (CCL_SPREAD_ head, G_STRLOC, __func__, (CCL_FIRST_ (__VA_ARGS__, ~)), \
        (const CCLValue[]){ CCL_EACH_AFTER_FIRST_ (CCL_N_ARGS_ (__VA_ARGS__), __VA_ARGS__) \
                            { CCL_VALUE_INT, 0, 0, NULL, { 0 } } }, \
        CCL_N_ARGS_ (__VA_ARGS__))

#elif __cplusplus >= 201103L

extern "C++" {

#define CCL_OVERLOAD_(T, name, kind, store) \
  static inline CCLValue ccl_value_of_ (T const &x) { return ccl_value_from_##name##_ (&x); }
CCL_ARG_TYPES_ (CCL_OVERLOAD_)

static inline CCLValue ccl_value_of_ (const CCLValue &x) { return x; }

static inline CCLValue
ccl_value_of_ (decltype (nullptr))
{
  return ccl_value_make_ (CCL_VALUE_OBJECT, sizeof (void *), "NULL", nullptr);
}

/* A host pointer would otherwise pass for a bool. */
template <typename T> CCLValue ccl_value_of_ (T *) = delete;

template <typename T> static inline CCLValue
ccl_value_bytes_ (const T &x)
{
  return ccl_value_make_ (CCL_VALUE_BYTES, sizeof (T), nullptr, &x);
}

template <guint N> struct CCLValues_ { CCLValue values[N + 1]; };

}

#define CCL_ARG_(x) ccl_value_of_ (x)
#define CCL_VALUE_(x) ccl_value_bytes_ (x)
#define CCL_CALL_WITH_ARGS_(func, head, ...) \
  func (CCL_SPREAD_ head, G_STRLOC, __func__, (CCL_FIRST_ (__VA_ARGS__, ~)), \
        static_cast<const CCLValues_<CCL_N_ARGS_ (__VA_ARGS__)> &> ( \
          CCLValues_<CCL_N_ARGS_ (__VA_ARGS__)>{ { \
            CCL_EACH_AFTER_FIRST_ (CCL_N_ARGS_ (__VA_ARGS__), __VA_ARGS__) CCLValue () } }).values, \
        CCL_N_ARGS_ (__VA_ARGS__))

#endif

/* clang-format on */
