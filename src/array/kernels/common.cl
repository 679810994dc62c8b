/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What every kernel of the arrays uses. Before it, ccl-generate.c defines these:
 *
 *   CCL_CPU, CCL_NVIDIA  1 for the family of kernels that is wanted; with both 0, that for any GPU
 *   CCL_GROUP            the size of a work-group, which is 1 on a CPU
 *   CCL_ITEMS            the elements of a tile that each work-item takes
 *   CCL_T                the type in which values are added or combined
 *   CCL_FLOATING         1 if that is a floating number or vector
 *   CCL_IS_SUM           1 if ccl_combine() is an addition
 *   CCL_PARAMS           a kernel's parameters for the user's arguments; the first is ccl_n, the
 *                        range of i, which is at most 2^31
 *   CCL_TEXT_PARAMS      the same without `restrict`, for a function
 *   CCL_ARGS             their names
 *
 * The user's prelude and texts come last, so that their macros cannot change the kernels. Every
 * name at file scope starts with ccl_ or CCL_, which users must leave alone.
 *
 * An array is passed as a buffer and the index of its first element there. */

/* Nobody sees the warnings, so those that mean a mistake in a text are errors. A pointer that is used
 * as a number is a forgotten index, and an unused value is a forgotten assignment. */
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic error "-Wint-conversion"
#pragma clang diagnostic error "-Wpointer-integer-compare"
#pragma clang diagnostic error "-Wunused-value"

#define CCL_KERNEL kernel __attribute__ ((reqd_work_group_size (CCL_GROUP, 1, 1))) void
#define CCL_INLINE static inline __attribute__ ((always_inline))

/* A work-group takes one tile of consecutive elements at a time. */
#define CCL_TILE (CCL_GROUP * CCL_ITEMS)

#define CCL_LOCAL_ID (CCL_GROUP > 1 ? (uint) get_local_id (0) : 0)
#define CCL_GROUP_ID ((uint) get_group_id (0))
#define CCL_N_GROUPS ((uint) get_num_groups (0))

/* Counts @k through a work-item's share of a tile. On a GPU the loop is unrolled, so that its loads
 * are all under way at once, and arrays indexed by @k stay in registers. */
#if CCL_CPU
#define CCL_FOR_ITEMS(k) for (uint k = 0; k < CCL_ITEMS; k++)
#else
#define CCL_FOR_ITEMS(k) _Pragma ("unroll") for (uint k = 0; k < CCL_ITEMS; k++)
#endif

/* Where the order is free, a CPU takes so many parts of a run by turns, a step at a time. A core
 * fetches several streams from memory faster than one. */
#define CCL_STREAMS 4
#define CCL_STEP 64

/* The index of the first element of this work-group's tile. */
#define CCL_TILE_START ((long) CCL_GROUP_ID * CCL_TILE)

/* How many of @n elements lie in this work-group's tile. */
#define CCL_TILE_LENGTH(n) min ((uint) CCL_TILE, (n) - CCL_GROUP_ID * CCL_TILE)

#if CCL_IS_SUM
CCL_INLINE CCL_T
ccl_combine (CCL_T a, CCL_T b)
{
  return a + b;
}
#else
CCL_INLINE CCL_T ccl_combine (CCL_T a, CCL_T b);
#endif

/* Combines @value into a long run. A floating sum keeps in @error what rounding has lost, and adds
 * that with the next value (Kahan's method). */
CCL_INLINE void
ccl_accumulate (CCL_T *total, CCL_T *error, CCL_T value)
{
#if CCL_IS_SUM && CCL_FLOATING
  CCL_T addend = value + *error;
  CCL_T sum = *total + addend;

  *error = isfinite (sum) ? addend - (sum - *total) : (CCL_T) 0;
  *total = sum;
#else
  *total = ccl_combine (*total, value);
#endif
}
