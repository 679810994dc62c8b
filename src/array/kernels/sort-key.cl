/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the radix sorts share. Each pass orders the keys by one digit, the lowest first, and keeps
 * the order of equal digits.
 *
 *   CCL_KEY             the unsigned integer of a key's size
 *   CCL_KEY_INFINITY    the bits of infinity, for a floating key; else 0
 *   CCL_DIGIT_BITS      the size of a digit
 *   CCL_HAS_VALUES      1 if values of the type CCL_VALUE move with the keys
 *   CCL_VALUE_IS_SMALL  1 if that is an integer, and 0 if it is a struct
 *   CCL_T               uint, for counts
 *
 * @flip has the bits to invert in a key so that its order is the one wanted. */

#define CCL_RADIX (1 << CCL_DIGIT_BITS)
#define CCL_KEY_SIGN ((CCL_KEY) 1 << (8 * sizeof (CCL_KEY) - 1))

/* The parameters of a pass. Without values, the keys' buffers stand in for theirs. */
#define CCL_PASS_PARAMS                                                                            \
  uint n, CCL_KEY flip, uint shift, global const CCL_KEY *keys_in, ulong keys_in_first,            \
      global CCL_KEY *keys_out, ulong keys_out_first, global const CCL_VALUE *values_in,           \
      ulong values_in_first, global CCL_VALUE *values_out, ulong values_out_first

/* An unsigned integer that orders as @key should. The two zeros are equal, and so are all NaNs,
 * which come last. */
CCL_INLINE CCL_KEY
ccl_order (CCL_KEY key, CCL_KEY flip)
{
  key ^= flip;
#if CCL_KEY_INFINITY
  CCL_KEY magnitude = key & ~CCL_KEY_SIGN;

  if (magnitude > CCL_KEY_INFINITY)
    return ~(CCL_KEY) 0;
  return key & CCL_KEY_SIGN ? CCL_KEY_SIGN - magnitude : CCL_KEY_SIGN + magnitude;
#else
  return key;
#endif
}

CCL_INLINE uint
ccl_digit (CCL_KEY key, CCL_KEY flip, uint shift)
{
  return (uint) (ccl_order (key, flip) >> shift) % CCL_RADIX;
}

/* A key that comes after all others, to fill the last tile. */
#define CCL_LAST_KEY(flip) ((CCL_KEY) ~(flip))

/* A small value follows its key through local memory. For a large one, its index in the tile does. */
#if CCL_VALUE_IS_SMALL
#define CCL_CARRIED CCL_VALUE
#define CCL_PICK_UP(values, index) (values)[index]
#define CCL_PUT_DOWN(values, carried) (carried)
#else
#define CCL_CARRIED ushort
#define CCL_PICK_UP(values, index) (ushort) (index)
#define CCL_PUT_DOWN(values, carried) (values)[carried]
#endif
