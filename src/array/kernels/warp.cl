/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the work-items of a group do together on NVIDIA. They run in warps of 32 lanes, which
 * exchange values through PTX instructions. All the lanes of a warp must call each function. */

#define CCL_N_WARPS (CCL_GROUP / 32)
#define CCL_LANE (CCL_LOCAL_ID % 32)
#define CCL_WARP (CCL_LOCAL_ID / 32)

/* The bits of the lanes before this one. */
#define CCL_EARLIER_LANES ((1u << CCL_LANE) - 1)

#define CCL_N_WORDS ((sizeof (CCL_T) + 3) / 4)

typedef union
{
  uint words[CCL_N_WORDS];
  CCL_T value;
} ccl_bits;

/* A bit for each lane whose @condition is not 0. */
CCL_INLINE uint
ccl_ballot (uint condition)
{
  uint lanes;

  __asm__ volatile ("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                    : "=r"(lanes)
                    : "r"(condition));
  return lanes;
}

/* The @value of lane @from, which counts modulo 32. */
CCL_INLINE CCL_T
ccl_shuffle (CCL_T value, uint from)
{
  ccl_bits bits = { { 0 } };

  bits.value = value;
#pragma unroll
  for (uint k = 0; k < CCL_N_WORDS; k++)
    __asm__ volatile ("shfl.sync.idx.b32 %0, %1, %2, 31, -1;"
                      : "=r"(bits.words[k])
                      : "r"(bits.words[k]), "r"(from));
  return bits.value;
}

/* The combination of the values up to this lane's own, for the first @n_lanes. */
CCL_INLINE CCL_T
ccl_scan_warp (CCL_T value, uint n_lanes)
{
#pragma unroll
  for (uint distance = 1; distance < 32; distance *= 2)
    if (distance < n_lanes)
      {
        CCL_T earlier = ccl_shuffle (value, CCL_LANE - distance);

        if (CCL_LANE >= distance)
          value = ccl_combine (earlier, value);
      }
  return value;
}

#define CCL_GROUP_ROOM CCL_N_WARPS

/* As in group.cl. */
CCL_INLINE CCL_T
ccl_scan_group (CCL_T value, local CCL_T *room, CCL_T *total)
{
  barrier (CLK_LOCAL_MEM_FENCE);
  value = ccl_scan_warp (value, 32);
  if (CCL_LANE == 31)
    room[CCL_WARP] = value;
  barrier (CLK_LOCAL_MEM_FENCE);

  CCL_T warps = ccl_scan_warp (room[CCL_LANE % CCL_N_WARPS], CCL_N_WARPS);
  CCL_T earlier_warps = ccl_shuffle (warps, CCL_WARP - 1);
  CCL_T earlier_lanes = ccl_shuffle (value, CCL_LANE - 1);

  *total = ccl_shuffle (warps, CCL_N_WARPS - 1);
  if (CCL_LANE == 0)
    return earlier_warps;
  return CCL_WARP == 0 ? earlier_lanes : ccl_combine (earlier_warps, earlier_lanes);
}

/* Decoupled look-back, from Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled
 * Look-back" (2016). Each tile publishes its own total at once, and later the total of all tiles up
 * to itself. A tile goes back over those before it until it meets one of the second kind. It waits
 * for other work-groups, which is safe because NVIDIA starts them in order, and lets each one run.
 *
 * A state is one word, so that it is written whole: a launch's epoch, a bit for the second kind, and
 * 32 bits of total. States of earlier launches have other epochs, so none needs clearing. */

#define CCL_STATE(epoch, is_inclusive, bits) upsample ((epoch) << 1 | (is_inclusive), (uint) (bits))
#define CCL_STATE_EPOCH(state) ((uint) ((state) >> 33))
#define CCL_STATE_IS_INCLUSIVE(state) ((uint) ((state) >> 32) & 1)

CCL_INLINE void
ccl_publish (volatile global ulong *states, uint epoch, uint is_inclusive, CCL_T total)
{
  ccl_bits bits = { { 0 } };

  bits.value = total;
  if (CCL_LANE == 0)
    states[CCL_GROUP_ID] = CCL_STATE (epoch, is_inclusive, bits.words[0]);
}

/* One warp of each group calls it with the @total of its tile, which has at most 32 bits. Gives the
 * combination of all earlier tiles; for the first tile, 0. */
CCL_INLINE CCL_T
ccl_look_back (volatile global ulong *states, uint epoch, CCL_T total)
{
  CCL_T before = (CCL_T) 0;
  uint inclusive_lanes = CCL_GROUP_ID == 0;

  ccl_publish (states, epoch, CCL_GROUP_ID == 0, total);

  /* The lanes read 32 tiles at a time, the nearest in lane 0. */
  for (int nearest = (int) CCL_GROUP_ID - 1; inclusive_lanes == 0; nearest -= 32)
    {
      ulong state;

      do
        state = states[max (nearest - (int) CCL_LANE, 0)];
      while (ccl_ballot (CCL_STATE_EPOCH (state) != epoch) != 0);

      inclusive_lanes = ccl_ballot (CCL_STATE_IS_INCLUSIVE (state));

      uint n_lanes = inclusive_lanes != 0 ? 32 - clz (inclusive_lanes & -inclusive_lanes) : 32;
      ccl_bits bits = { { (uint) state } };
      CCL_T window = bits.value;

#pragma unroll
      for (uint distance = 1; distance < 32; distance *= 2)
        {
          CCL_T earlier = ccl_shuffle (window, CCL_LANE + distance);

          if (CCL_LANE + distance < n_lanes)
            window = ccl_combine (earlier, window);
        }
      window = ccl_shuffle (window, 0);
      before = nearest == (int) CCL_GROUP_ID - 1 ? window : ccl_combine (window, before);
    }

  if (CCL_GROUP_ID > 0)
    ccl_publish (states, epoch, 1, ccl_combine (before, total));
  return before;
}
