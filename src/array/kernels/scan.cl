/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Scans, and reductions that keep the order.
 *
 * ccl_scan_tiles() scans each tile apart and notes its total, ccl_scan_totals() scans those, and
 * ccl_scan_carry() puts before each tile what precedes it. A reduction needs only the totals. With
 * CCL_ONE_PASS, on NVIDIA, ccl_scan_tiles() does it all by looking back. The order of that depends
 * on timing, so it is only for integers.
 *
 * CCL_REDUCES is 1 for a reduction. CCL_HAS_INITIAL is 1 if a scan starts from ccl_initial(). */

CCL_INLINE CCL_T ccl_text (CCL_TEXT_PARAMS, const long i);

#if CCL_HAS_INITIAL
CCL_INLINE CCL_T ccl_initial (CCL_TEXT_PARAMS);
#define CCL_INITIAL(is_first) ((is_first) ? ccl_initial (CCL_ARGS) : (CCL_T) 0)
#else
#define CCL_INITIAL(is_first) ((CCL_T) 0)
#endif

#if !CCL_CPU
/* Puts the text's values in @tile, and zeros after the last. */
CCL_INLINE void
ccl_fill_tile (CCL_TEXT_PARAMS, local CCL_T *tile)
{
  uint length = CCL_TILE_LENGTH (ccl_n);

  if (length == CCL_TILE)
    {
      CCL_FOR_ITEMS (k)
        tile[CCL_LOCAL_ID + k * CCL_GROUP]
            = ccl_text (CCL_ARGS, CCL_TILE_START + CCL_LOCAL_ID + k * CCL_GROUP);
      return;
    }

#pragma unroll 1
  for (uint at = CCL_LOCAL_ID; at < CCL_TILE; at += CCL_GROUP)
    tile[at] = at < length ? ccl_text (CCL_ARGS, CCL_TILE_START + at) : (CCL_T) 0;
}
#endif

#if CCL_REDUCES

/* The first tile starts from @initial, or else, if @from_result, from the element at @result. */
CCL_KERNEL
ccl_reduce (CCL_PARAMS, global CCL_T *totals, CCL_T initial, uint from_result,
            global const CCL_T *result, ulong result_first)
{
  uint length = CCL_TILE_LENGTH (ccl_n);
  CCL_T total;

#if CCL_CPU
  total = ccl_text (CCL_ARGS, CCL_TILE_START);
  for (long i = CCL_TILE_START + 1; i < CCL_TILE_START + length; i++)
    total = ccl_combine (total, ccl_text (CCL_ARGS, i));
#else
  local CCL_T tile[CCL_TILE], room[CCL_GROUP_ROOM];

  ccl_fill_tile (CCL_ARGS, tile);
  ccl_finish_tile (tile, ccl_total_tile (tile, room, &total), false, (CCL_T) 0);
  total = tile[length - 1];
#endif

  if (CCL_LOCAL_ID == 0)
    totals[CCL_GROUP_ID] = CCL_GROUP_ID > 0
                               ? total
                               : ccl_combine (from_result ? result[result_first] : initial, total);
}

#elif CCL_CPU

/* An exclusive scan leaves the first element of each tile but the first to ccl_scan_carry(). */
CCL_KERNEL
ccl_scan_tiles (CCL_PARAMS, global CCL_T *out, ulong out_first, uint is_exclusive,
                global CCL_T *totals, uint first_tile)
{
  long start = (long) (first_tile + CCL_GROUP_ID) * CCL_TILE;
  long end = min (start + CCL_TILE, (long) ccl_n);
  CCL_T initial = CCL_INITIAL (start == 0), total = ccl_text (CCL_ARGS, start);

  if (CCL_HAS_INITIAL && start == 0)
    total = ccl_combine (initial, total);

  out += out_first;
  out[start] = is_exclusive ? initial : total;
  if (is_exclusive)
    for (long i = start + 1; i < end; i++)
      {
        CCL_T value = ccl_text (CCL_ARGS, i);

        out[i] = total;
        total = ccl_combine (total, value);
      }
  else
    for (long i = start + 1; i < end; i++)
      out[i] = total = ccl_combine (total, ccl_text (CCL_ARGS, i));
  totals[first_tile + CCL_GROUP_ID] = total;
}

#else

CCL_KERNEL
ccl_scan_tiles (CCL_PARAMS, global CCL_T *out, ulong out_first, uint is_exclusive,
#if CCL_ONE_PASS
                volatile global ulong *states, uint epoch
#else
                global CCL_T *totals, uint first_tile /* always 0 */
#endif
)
{
  local CCL_T tile[CCL_TILE], room[CCL_GROUP_ROOM], shared_before;
  bool has_before = CCL_HAS_INITIAL && CCL_GROUP_ID == 0;
  uint length = CCL_TILE_LENGTH (ccl_n);
  CCL_T total;

  if (CCL_LOCAL_ID == 0)
    shared_before = CCL_INITIAL (CCL_GROUP_ID == 0);
  ccl_fill_tile (CCL_ARGS, tile);

  CCL_T earlier = ccl_total_tile (tile, room, &total);

#if CCL_ONE_PASS
  if (CCL_WARP == 0)
    {
      CCL_T found = ccl_look_back (states, epoch,
                                   has_before ? ccl_combine (shared_before, total) : total);

      if (CCL_LANE == 0 && CCL_GROUP_ID > 0)
        shared_before = found;
    }
  has_before |= CCL_GROUP_ID > 0;
  barrier (CLK_LOCAL_MEM_FENCE);
#else
  if (CCL_LOCAL_ID == 0)
    totals[CCL_GROUP_ID] = has_before ? ccl_combine (shared_before, total) : total;
#endif

  CCL_T before = shared_before;
  ccl_finish_tile (tile, earlier, has_before, before);

  out += out_first + CCL_TILE_START + CCL_LOCAL_ID;
  CCL_FOR_ITEMS (k)
    {
      uint at = CCL_LOCAL_ID + k * CCL_GROUP;

      if (at < length)
        out[k * CCL_GROUP] = at < is_exclusive ? before : tile[at - is_exclusive];
    }
}

#endif

#if !CCL_REDUCES && !CCL_ONE_PASS
/* Finishes the tiles from @first_tile on, which is not 0. */
CCL_KERNEL
ccl_scan_carry (uint n, global CCL_T *out, ulong out_first, uint is_exclusive,
                global const CCL_T *totals, uint first_tile)
{
  CCL_T before = totals[first_tile + CCL_GROUP_ID - 1];
  uint length = CCL_TILE_LENGTH (n - first_tile * CCL_TILE);

  out += out_first + first_tile * CCL_TILE + CCL_TILE_START;
  if (CCL_LOCAL_ID == 0 && is_exclusive)
    out[0] = before;

#if CCL_CPU
  for (size_t at = is_exclusive; at < length; at++)
    out[at] = ccl_combine (before, out[at]);
#else
  CCL_T values[CCL_ITEMS];

  CCL_FOR_ITEMS (k)
    values[k] = CCL_LOCAL_ID + k * CCL_GROUP < length ? out[CCL_LOCAL_ID + k * CCL_GROUP] : before;

  CCL_FOR_ITEMS (k)
    {
      uint at = CCL_LOCAL_ID + k * CCL_GROUP;

      if (at >= is_exclusive && at < length)
        out[at] = ccl_combine (before, values[k]);
    }
#endif
}
#endif
