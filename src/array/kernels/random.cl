/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Random numbers for texts: Philox4x32-10, from Salmon and others, "Parallel Random Numbers: As
 * Easy as 1, 2, 3" (2011). The same seed and counter give the same number on every device. */

CCL_INLINE uint4
random_philox (uint2 key, uint4 counter)
{
#pragma unroll
  for (int step = 0; step < 10; step++)
    {
      ulong first = (ulong) counter.x * 0xD2511F53u, second = (ulong) counter.z * 0xCD9E8D57u;

      counter = (uint4) ((uint) (second >> 32) ^ counter.y ^ key.x, (uint) second,
                         (uint) (first >> 32) ^ counter.w ^ key.y, (uint) first);
      key += (uint2) (0x9E3779B9u, 0xBB67AE85u);
    }
  return counter;
}

CCL_INLINE uint
random_uint (ulong seed, ulong counter)
{
  return random_philox ((uint2) ((uint) seed, (uint) (seed >> 32)),
                        (uint4) ((uint) counter, (uint) (counter >> 32), 0, 0))
      .x;
}

/* At least 0, and less than 1. */
CCL_INLINE float
random_float (ulong seed, ulong counter)
{
  return (float) (random_uint (seed, counter) >> 8) * 0x1p-24f;
}
