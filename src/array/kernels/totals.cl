/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Running totals of a tile, and of the totals of tiles. Values are always combined in order, since
 * ccl_combine() need not commute, and no value is taken to be neutral. */

#if CCL_CPU

/* Each work-group replaces a row of @length values by their inclusive running totals. The rows start
 * at index @first. */
CCL_KERNEL
ccl_scan_totals (global CCL_T *rows, uint first, uint length)
{
  global CCL_T *row = rows + first + (size_t) CCL_GROUP_ID * length;
  CCL_T total = row[0], error = (CCL_T) 0;

  for (uint k = 1; k < length; k++)
    {
      ccl_accumulate (&total, &error, row[k]);
      row[k] = total;
    }
}

#else

/* A tile passes through local memory. Neighbouring work-items move neighbouring elements to and from
 * global memory, which is fast, and in between each works on CCL_ITEMS consecutive ones. An odd
 * CCL_ITEMS spreads those over the banks of local memory. */

/* Gives what ccl_scan_group() does for each work-item's consecutive elements. */
CCL_INLINE CCL_T
ccl_total_tile (local const CCL_T *tile, local CCL_T *room, CCL_T *total)
{
  local const CCL_T *own = tile + CCL_LOCAL_ID * CCL_ITEMS;

  barrier (CLK_LOCAL_MEM_FENCE);

  CCL_T value = own[0];
  CCL_FOR_ITEMS (k)
    if (k > 0)
      value = ccl_combine (value, own[k]);
  return ccl_scan_group (value, room, total);
}

/* Replaces @tile by its inclusive running totals. @earlier is from ccl_total_tile(). With
 * @has_before, they go on from @before. */
CCL_INLINE void
ccl_finish_tile (local CCL_T *tile, CCL_T earlier, bool has_before, CCL_T before)
{
  local CCL_T *own = tile + CCL_LOCAL_ID * CCL_ITEMS;

  if (CCL_LOCAL_ID > 0)
    before = has_before ? ccl_combine (before, earlier) : earlier;
  has_before |= CCL_LOCAL_ID > 0;

  CCL_FOR_ITEMS (k)
    own[k] = before = k > 0 || has_before ? ccl_combine (before, own[k]) : own[k];
  barrier (CLK_LOCAL_MEM_FENCE);
}

/* Each work-group replaces a row of @length values by their inclusive running totals. The rows start
 * at index @first. */
CCL_KERNEL
ccl_scan_totals (global CCL_T *rows, uint first, uint length)
{
  local CCL_T tile[CCL_TILE], room[CCL_GROUP_ROOM];
  global CCL_T *row = rows + first + (size_t) CCL_GROUP_ID * length;
  CCL_T before = (CCL_T) 0, total;

  for (uint start = 0; start < length; start += CCL_TILE)
    {
      CCL_FOR_ITEMS (k)
        {
          uint at = CCL_LOCAL_ID + k * CCL_GROUP;

          tile[at] = start + at < length ? row[start + at] : (CCL_T) 0;
        }

      ccl_finish_tile (tile, ccl_total_tile (tile, room, &total), start > 0, before);
      before = start > 0 ? ccl_combine (before, total) : total;

      CCL_FOR_ITEMS (k)
        {
          uint at = CCL_LOCAL_ID + k * CCL_GROUP;

          if (start + at < length)
            row[start + at] = tile[at];
        }
    }
}

#endif
