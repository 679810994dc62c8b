/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The radix sort that never waits for another work-group. In each pass, ccl_sort_count() fills a
 * table with a row for each digit and a column for each tile, ccl_scan_totals() scans the rows, and
 * ccl_sort_scatter() moves each tile's keys to the places that the table then gives. */

/* Where the keys of this work-group's tile that have @digit go, among all keys that have it. */
CCL_INLINE uint
ccl_place_in_digit (global const uint *table, uint digit)
{
  return CCL_GROUP_ID > 0 ? table[digit * CCL_N_GROUPS + CCL_GROUP_ID - 1] : 0;
}

CCL_INLINE uint
ccl_count_of_digit (global const uint *table, uint digit)
{
  return table[(digit + 1) * CCL_N_GROUPS - 1];
}

#if CCL_CPU

CCL_KERNEL
ccl_sort_count (uint n, CCL_KEY flip, uint shift, global const CCL_KEY *keys, ulong keys_first,
                global uint *table)
{
  uint counts[CCL_RADIX];

  for (uint digit = 0; digit < CCL_RADIX; digit++)
    counts[digit] = 0;

  keys += keys_first + CCL_TILE_START;
  for (size_t at = 0, length = CCL_TILE_LENGTH (n); at < length; at++)
    counts[ccl_digit (keys[at], flip, shift)]++;

  for (uint digit = 0; digit < CCL_RADIX; digit++)
    table[digit * CCL_N_GROUPS + CCL_GROUP_ID] = counts[digit];
}

/* The tile is ordered in local memory first, which stays in the cache. Writing to all the digits'
 * places by turns would take twice as long. */
CCL_KERNEL
ccl_sort_scatter (CCL_PASS_PARAMS, global const uint *table)
{
  local CCL_KEY keys[CCL_TILE];
  local CCL_CARRIED carried[CCL_HAS_VALUES ? CCL_TILE : 1];
  uint next[CCL_RADIX]; /* where in the tile the next key with each digit goes */

  for (uint digit = 0, start = 0; digit < CCL_RADIX; digit++)
    {
      next[digit] = start;
      start += table[digit * CCL_N_GROUPS + CCL_GROUP_ID] - ccl_place_in_digit (table, digit);
    }

  keys_in += keys_in_first + CCL_TILE_START;
  values_in += values_in_first + CCL_TILE_START;
  for (size_t at = 0, length = CCL_TILE_LENGTH (n); at < length; at++)
    {
      CCL_KEY key = keys_in[at];
      uint place = next[ccl_digit (key, flip, shift)]++;

      keys[place] = key;
      if (CCL_HAS_VALUES)
        carried[place] = CCL_PICK_UP (values_in, at);
    }

  for (uint digit = 0, n_smaller = 0; digit < CCL_RADIX; digit++)
    {
      size_t start = digit > 0 ? next[digit - 1] : 0, count = next[digit] - start;
      size_t place = n_smaller + ccl_place_in_digit (table, digit);

      for (size_t k = 0; k < count; k++)
        keys_out[keys_out_first + place + k] = keys[start + k];
      for (size_t k = 0; CCL_HAS_VALUES && k < count; k++)
        values_out[values_out_first + place + k] = CCL_PUT_DOWN (values_in, carried[start + k]);
      n_smaller += ccl_count_of_digit (table, digit);
    }
}

#else

/* On a GPU a digit has 4 bits, and a work-item takes at most 15 keys. */

/* Work-items count in this many copies of the counts, so that few wait for the same one. */
#define CCL_COPIES 32

CCL_KERNEL
ccl_sort_count (uint n, CCL_KEY flip, uint shift, global const CCL_KEY *keys, ulong keys_first,
                global uint *table)
{
  local uint counts[CCL_RADIX * CCL_COPIES];
  uint id = CCL_LOCAL_ID, length = CCL_TILE_LENGTH (n);
  CCL_KEY own[CCL_ITEMS];

  for (uint at = id; at < CCL_RADIX * CCL_COPIES; at += CCL_GROUP)
    counts[at] = 0;

  keys += keys_first + CCL_TILE_START + id;
  CCL_FOR_ITEMS (k)
    own[k] = id + k * CCL_GROUP < length ? keys[k * CCL_GROUP] : 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  CCL_FOR_ITEMS (k)
    if (id + k * CCL_GROUP < length)
      atomic_inc (counts + ccl_digit (own[k], flip, shift) * CCL_COPIES + id % CCL_COPIES);
  barrier (CLK_LOCAL_MEM_FENCE);

  for (uint digit = id; digit < CCL_RADIX; digit += CCL_GROUP)
    {
      uint count = 0;

      for (uint copy = 0; copy < CCL_COPIES; copy++)
        count += counts[digit * CCL_COPIES + (digit + copy) % CCL_COPIES];
      table[digit * CCL_N_GROUPS + CCL_GROUP_ID] = count;
    }
}

/* Gaps spread the rows of CCL_RADIX counts over the banks of local memory. */
#define CCL_SPREAD(index) ((index) + (index) / CCL_RADIX * 2)

/* The tile is ordered in local memory first, so that keys are written in runs. */
CCL_KERNEL
ccl_sort_scatter (CCL_PASS_PARAMS, global const uint *table)
{
  local CCL_KEY tile[CCL_TILE];
  local ushort origins[CCL_HAS_VALUES ? CCL_TILE : 1];
  local ushort starts[CCL_SPREAD (CCL_RADIX * CCL_GROUP)]; /* by digit, then by work-item */
  local uint places[CCL_RADIX], digit_counts[CCL_RADIX], room[CCL_GROUP_ROOM];
  uint id = CCL_LOCAL_ID, length = CCL_TILE_LENGTH (n);

  for (uint digit = id; digit < CCL_RADIX; digit += CCL_GROUP)
    {
      places[digit] = ccl_place_in_digit (table, digit);
      digit_counts[digit] = ccl_count_of_digit (table, digit);
    }

  keys_in += keys_in_first + CCL_TILE_START + id;
  CCL_FOR_ITEMS (k)
    tile[id + k * CCL_GROUP]
        = id + k * CCL_GROUP < length ? keys_in[k * CCL_GROUP] : CCL_LAST_KEY (flip);
  barrier (CLK_LOCAL_MEM_FENCE);

  /* Each work-item counts its consecutive keys, in 4 bits for each digit. */
  CCL_KEY own[CCL_ITEMS];
  uint ranks[CCL_ITEMS];
  ulong counts = 0;

  CCL_FOR_ITEMS (k)
    {
      /* Unless it is volatile, PoCL 7.1 repeats this read later, while the tile is overwritten. */
      own[k] = ((local volatile CCL_KEY *) tile)[id * CCL_ITEMS + k];

      uint field = 4 * ccl_digit (own[k], flip, shift);
      ranks[k] = (uint) (counts >> field) & 15;
      counts += (ulong) 1 << field;
    }

#pragma unroll
  for (uint digit = 0; digit < CCL_RADIX; digit++)
    starts[CCL_SPREAD (digit * CCL_GROUP + id)] = (ushort) (counts >> 4 * digit) & 15;
  barrier (CLK_LOCAL_MEM_FENCE);

  /* An exclusive scan turns those counts into places in the tile. */
  local ushort *row = starts + CCL_SPREAD (id * CCL_RADIX);
  uint row_total = 0, total;

#pragma unroll
  for (uint k = 0; k < CCL_RADIX; k++)
    row_total += row[k];

  uint start = ccl_scan_group (row_total, room, &total);
  if (id == 0)
    start = 0;

#pragma unroll
  for (uint k = 0; k < CCL_RADIX; k++)
    {
      uint count = row[k];

      row[k] = (ushort) start;
      start += count;
    }
  barrier (CLK_LOCAL_MEM_FENCE);

  CCL_FOR_ITEMS (k)
    {
      uint at = starts[CCL_SPREAD (ccl_digit (own[k], flip, shift) * CCL_GROUP + id)] + ranks[k];

      tile[at] = own[k];
      if (CCL_HAS_VALUES)
        origins[at] = (ushort) (id * CCL_ITEMS + k);
    }

  /* From here on, a key goes to its place in the tile plus that of its digit in @places. */
  for (uint digit = id; digit < CCL_RADIX; digit += CCL_GROUP)
    {
      uint place = places[digit] - starts[CCL_SPREAD (digit * CCL_GROUP)];

      for (uint smaller = 0; smaller < digit; smaller++)
        place += digit_counts[smaller];
      places[digit] = place;
    }
  barrier (CLK_LOCAL_MEM_FENCE);

  values_in += values_in_first + CCL_TILE_START;
  CCL_FOR_ITEMS (k)
    {
      uint at = id + k * CCL_GROUP;

      if (at < length)
        {
          uint place = places[ccl_digit (tile[at], flip, shift)] + at;

          keys_out[keys_out_first + place] = tile[at];
          if (CCL_HAS_VALUES)
            values_out[values_out_first + place] = values_in[origins[at]];
        }
    }
}

#endif
