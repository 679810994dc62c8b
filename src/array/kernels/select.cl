/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Selection. CCL_VALUE is the type of the output, and CCL_T is uint, for counts.
 *
 * ccl_select_tiles() packs each tile's values into its own part of @packed and notes their number,
 * ccl_scan_totals() scans those, and ccl_select_gather() moves the values to their places. With
 * CCL_ONE_PASS, on NVIDIA, ccl_select_tiles() finds the places by looking back.
 *
 * Values beyond @capacity are counted, and not written. */

/* Whether the condition holds. Only then does it evaluate the value, and set @value. */
CCL_INLINE bool ccl_text (CCL_TEXT_PARAMS, const long i, CCL_VALUE *value);

#if CCL_ONE_PASS

CCL_KERNEL
ccl_select_tiles (CCL_PARAMS, global CCL_VALUE *out, ulong out_first, uint capacity, global uint *count,
            volatile global ulong *states, uint epoch)
{
  local CCL_VALUE tile[CCL_TILE];
  local uint counts[CCL_N_WARPS], shared_before;
  CCL_VALUE values[CCL_ITEMS];
  uint kept = 0; /* a bit for each of them */

  /* A warp takes consecutive elements, 32 at a time, and packs them into its own part of the tile. */
  uint warp_start = CCL_WARP * 32 * CCL_ITEMS;
  long first = CCL_TILE_START + warp_start + CCL_LANE;

  if (CCL_TILE_LENGTH (ccl_n) == CCL_TILE)
    CCL_FOR_ITEMS (k)
      kept |= (uint) ccl_text (CCL_ARGS, first + k * 32, &values[k]) << k;
  else
    CCL_FOR_ITEMS (k)
      if (first + k * 32 < ccl_n)
        kept |= (uint) ccl_text (CCL_ARGS, first + k * 32, &values[k]) << k;

  uint n_kept = 0;
  CCL_FOR_ITEMS (k)
    {
      uint lanes = ccl_ballot (kept & 1u << k);

      if (kept & 1u << k)
        tile[warp_start + n_kept + popcount (lanes & CCL_EARLIER_LANES)] = values[k];
      n_kept += popcount (lanes);
    }

  if (CCL_LANE == 0)
    counts[CCL_WARP] = n_kept;
  barrier (CLK_LOCAL_MEM_FENCE);

  uint running = ccl_scan_warp (counts[CCL_LANE % CCL_N_WARPS], CCL_N_WARPS);
  if (CCL_WARP == 0)
    {
      uint total = ccl_shuffle (running, CCL_N_WARPS - 1);
      uint before = ccl_look_back (states, epoch, total);

      if (CCL_LANE == 0)
        shared_before = before;
      if (CCL_LANE == 0 && CCL_GROUP_ID == CCL_N_GROUPS - 1)
        *count = before + total;
    }
  barrier (CLK_LOCAL_MEM_FENCE);

  uint place = shared_before + ccl_shuffle (running, CCL_WARP) - n_kept;
  uint n_written = min (n_kept, sub_sat (capacity, place));

  out += out_first + place;
  for (uint at = CCL_LANE; at < n_written; at += 32)
    out[at] = tile[warp_start + at];
}

#else

CCL_KERNEL
ccl_select_tiles (CCL_PARAMS, global CCL_VALUE *restrict packed, global uint *totals)
{
  uint length = CCL_TILE_LENGTH (ccl_n), total = 0;

  packed += CCL_TILE_START;

#if CCL_CPU
  /* Every value is stored, and the next replaces one that is not kept. A branch would be hard to
   * predict. */
  for (long i = CCL_TILE_START; i < CCL_TILE_START + length; i++)
    {
      CCL_VALUE value = CCL_VALUE_ZERO;
      bool is_kept = ccl_text (CCL_ARGS, i, &value);

      packed[total] = value;
      total += is_kept;
    }
#else
  local uint ranks[CCL_TILE], room[CCL_GROUP_ROOM];
  CCL_VALUE values[CCL_ITEMS];
  uint kept = 0; /* a bit for each of them */
  long first = CCL_TILE_START + CCL_LOCAL_ID;

  if (length == CCL_TILE)
    CCL_FOR_ITEMS (k)
      kept |= (uint) ccl_text (CCL_ARGS, first + k * CCL_GROUP, &values[k]) << k;
  else
    CCL_FOR_ITEMS (k)
      if (first + k * CCL_GROUP < ccl_n)
        kept |= (uint) ccl_text (CCL_ARGS, first + k * CCL_GROUP, &values[k]) << k;

  CCL_FOR_ITEMS (k)
    ranks[CCL_LOCAL_ID + k * CCL_GROUP] = kept >> k & 1;
  ccl_finish_tile (ranks, ccl_total_tile (ranks, room, &total), false, 0);

  CCL_FOR_ITEMS (k)
    if (kept >> k & 1)
      packed[ranks[CCL_LOCAL_ID + k * CCL_GROUP] - 1] = values[k];
#endif

  if (CCL_LOCAL_ID == 0)
    totals[CCL_GROUP_ID] = total;
}

CCL_KERNEL
ccl_select_gather (global const CCL_VALUE *restrict packed, global const uint *totals,
                   global CCL_VALUE *restrict out, ulong out_first, uint capacity)
{
  uint place = CCL_GROUP_ID > 0 ? totals[CCL_GROUP_ID - 1] : 0;
  uint end = min (totals[CCL_GROUP_ID], capacity);

  packed += CCL_TILE_START;
  out += out_first + place;
  for (size_t at = CCL_LOCAL_ID; place + at < end; at += CCL_GROUP)
    out[at] = packed[at];
}

#endif
