/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The radix sort for NVIDIA, after Adinets and Merrill, "Onesweep: A Faster Least Significant Digit
 * Radix Sort for GPUs" (2022). ccl_sort_histogram() counts all the digits at once. Then each pass
 * reads and writes the keys only once, as a tile finds its places by looking back: see warp.cl.
 *
 * A digit has 8 bits, and a work-group has at least 256 work-items, one for each. */

#define CCL_N_PASSES ((uint) sizeof (CCL_KEY))

/* Each work-group takes every so many tiles. @histogram has a row for each pass, of zeros at first. */
CCL_KERNEL
ccl_sort_histogram (uint n, CCL_KEY flip, global const CCL_KEY *keys, ulong keys_first,
                    global uint *histogram)
{
  local uint counts[CCL_N_PASSES * CCL_RADIX];
  uint id = CCL_LOCAL_ID;

  for (uint at = id; at < CCL_N_PASSES * CCL_RADIX; at += CCL_GROUP)
    counts[at] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  for (uint start = CCL_GROUP_ID * CCL_TILE; start < n; start += CCL_N_GROUPS * CCL_TILE)
    {
      global const CCL_KEY *first = keys + keys_first + start + id;
      CCL_KEY own[CCL_ITEMS];

      CCL_FOR_ITEMS (k)
        own[k] = id + k * CCL_GROUP < n - start ? first[k * CCL_GROUP] : CCL_LAST_KEY (flip);

      /* The keys that fill the last tile add to the last digit, whose count nobody needs. */
      CCL_FOR_ITEMS (k)
        {
#pragma unroll
          for (uint pass = 0; pass < CCL_N_PASSES; pass++)
            atomic_inc (counts + pass * CCL_RADIX + ccl_digit (own[k], flip, 8 * pass));
        }
    }
  barrier (CLK_LOCAL_MEM_FENCE);

  for (uint at = id; at < CCL_N_PASSES * CCL_RADIX; at += CCL_GROUP)
    if (counts[at] != 0)
      atomic_add (histogram + at, counts[at]);
}

/* A bit for each lane that has the same @digit. */
CCL_INLINE uint
ccl_match_digit (uint digit)
{
  uint lanes = ~0u;

#pragma unroll
  for (uint bit = 1; bit < CCL_RADIX; bit *= 2)
    {
      uint agreeing;

      __asm__ volatile ("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1;"
                        "  @!p not.b32 %0, %0; }"
                        : "=r"(agreeing)
                        : "r"(digit & bit));
      lanes &= agreeing;
    }
  return lanes;
}

/* The sum of the values of all earlier work-items. */
CCL_INLINE uint
ccl_sum_earlier (uint value, local uint *room)
{
  uint total, earlier = ccl_scan_group (value, room, &total);

  return CCL_LOCAL_ID > 0 ? earlier : 0;
}

/* @states has one for each digit of each tile. */
CCL_KERNEL
ccl_sort_pass (CCL_PASS_PARAMS, global const uint *histogram, volatile global ulong *states,
               uint epoch)
{
  local union
  {
    CCL_KEY keys[CCL_TILE];
    CCL_CARRIED values[CCL_HAS_VALUES ? CCL_TILE : 1];
  } tile;
  local uint counts[CCL_N_WARPS][CCL_RADIX], places[CCL_RADIX], room[CCL_GROUP_ROOM];
  uint id = CCL_LOCAL_ID, length = CCL_TILE_LENGTH (n);
  bool has_digit = CCL_GROUP == CCL_RADIX || id < CCL_RADIX;

  /* A warp takes consecutive keys, 32 at a time. */
  uint first = CCL_WARP * 32 * CCL_ITEMS + CCL_LANE;
  CCL_KEY own[CCL_ITEMS];
  uint ranks[CCL_ITEMS];

  keys_in += keys_in_first + CCL_TILE_START + first;
  if (length == CCL_TILE)
    CCL_FOR_ITEMS (k)
      own[k] = keys_in[k * 32];
  else
    CCL_FOR_ITEMS (k)
      own[k] = first + k * 32 < length ? keys_in[k * 32] : CCL_LAST_KEY (flip);

#pragma unroll
  for (uint digit = 0; digit < CCL_RADIX; digit += 32)
    counts[CCL_WARP][digit + CCL_LANE] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  /* Counting comes before ranking, so that later tiles get the counts as soon as can be. */
  CCL_FOR_ITEMS (k)
    atomic_inc (&counts[CCL_WARP][ccl_digit (own[k], flip, shift)]);
  barrier (CLK_LOCAL_MEM_FENCE);

  uint count = 0, before = 0;

  states += CCL_GROUP_ID * CCL_RADIX + id;
  if (has_digit)
    {
#pragma unroll
      for (uint warp = 0; warp < CCL_N_WARPS; warp++)
        count += counts[warp][id];
    }

  /* The first tile starts each digit after all the smaller ones. */
  if (CCL_GROUP_ID == 0)
    before = ccl_sum_earlier (has_digit ? histogram[shift / 8 * CCL_RADIX + id] : 0, room);
  if (has_digit)
    *states = CCL_STATE (epoch, CCL_GROUP_ID == 0, before + count);

  /* Each count becomes the place in the tile of the warp's first key with that digit. */
  uint start = ccl_sum_earlier (count, room);
  if (has_digit)
    {
      uint place = start;

#pragma unroll
      for (uint warp = 0; warp < CCL_N_WARPS; warp++)
        {
          uint of_warp = counts[warp][id];

          counts[warp][id] = place;
          place += of_warp;
        }
    }
  barrier (CLK_LOCAL_MEM_FENCE);

  /* The last lane with a digit takes places for all that have it. */
  CCL_FOR_ITEMS (k)
    {
      uint digit = ccl_digit (own[k], flip, shift), lanes = ccl_match_digit (digit);
      uint n_earlier = popcount (lanes & CCL_EARLIER_LANES), last = 31 - clz (lanes), place = 0;

      if (CCL_LANE == last)
        place = atomic_add (&counts[CCL_WARP][digit], n_earlier + 1);
      ranks[k] = ccl_shuffle (place, last) + n_earlier;
      tile.keys[ranks[k]] = own[k];
    }

#if CCL_HAS_VALUES
  CCL_CARRIED carried[CCL_ITEMS];

  values_in += values_in_first + CCL_TILE_START;
  CCL_FOR_ITEMS (k)
    if (first + k * 32 < length)
      carried[k] = CCL_PICK_UP (values_in, (size_t) first + k * 32);
#endif

  if (has_digit)
    {
      volatile global ulong *earlier = states;

      for (bool is_done = CCL_GROUP_ID == 0; !is_done;)
        {
          ulong state;

          earlier -= CCL_RADIX;
          do
            state = *earlier;
          while (CCL_STATE_EPOCH (state) != epoch);
          before += (uint) state;
          is_done = CCL_STATE_IS_INCLUSIVE (state);
        }
      *states = CCL_STATE (epoch, 1, before + count);

      /* A key goes to its place in the tile plus this. */
      places[id] = before - start;
    }
  barrier (CLK_LOCAL_MEM_FENCE);

  uint targets[CCL_ITEMS];

  keys_out += keys_out_first;
  CCL_FOR_ITEMS (k)
    {
      uint at = id + k * CCL_GROUP;
      CCL_KEY key = tile.keys[at];

      targets[k] = places[ccl_digit (key, flip, shift)] + at;
      if (at < length)
        keys_out[targets[k]] = key;
    }

#if CCL_HAS_VALUES
  barrier (CLK_LOCAL_MEM_FENCE);
  CCL_FOR_ITEMS (k)
    tile.values[ranks[k]] = carried[k];
  barrier (CLK_LOCAL_MEM_FENCE);

  values_out += values_out_first;
  CCL_FOR_ITEMS (k)
    if (id + k * CCL_GROUP < length)
      values_out[targets[k]] = CCL_PUT_DOWN (values_in, tile.values[id + k * CCL_GROUP]);
#endif
}
