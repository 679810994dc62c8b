/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the work-items of a group do together, on any device. warp.cl has it for NVIDIA. */

#define CCL_GROUP_ROOM CCL_GROUP

/* Gives the combination of the values of all earlier work-items, which means nothing for the first,
 * and in @total that of all. @room has CCL_GROUP_ROOM elements. It starts with a barrier. */
CCL_INLINE CCL_T
ccl_scan_group (CCL_T value, local CCL_T *room, CCL_T *total)
{
  uint id = CCL_LOCAL_ID;

#pragma unroll
  for (uint distance = 1; distance < CCL_GROUP; distance *= 2)
    {
      barrier (CLK_LOCAL_MEM_FENCE);
      room[id] = value;
      barrier (CLK_LOCAL_MEM_FENCE);
      if (id >= distance)
        value = ccl_combine (room[id - distance], value);
    }

  barrier (CLK_LOCAL_MEM_FENCE);
  room[id] = value;
  barrier (CLK_LOCAL_MEM_FENCE);
  *total = room[CCL_GROUP - 1];
  return room[id > 0 ? id - 1 : 0];
}
