/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Sums. Each work-group adds a run of values, and then one adds those partial sums. The order
 * depends only on the length and the device, so a floating sum is the same each time. Only a few
 * dozen values are ever added in a row without ccl_accumulate(), which keeps it accurate. */

CCL_INLINE CCL_T ccl_text (CCL_TEXT_PARAMS, const long i);

#if CCL_CPU

/* A block is a table of values with this many columns, which a compiler adds with vector
 * instructions. It would not reorder a single floating sum. */
#define CCL_COLUMNS 256
#define CCL_BLOCK (32 * CCL_COLUMNS)

CCL_INLINE CCL_T
ccl_sum_block (CCL_TEXT_PARAMS, long start, long end)
{
  CCL_T columns[CCL_COLUMNS];

  for (uint k = 0; k < CCL_COLUMNS; k++)
    columns[k] = (CCL_T) 0;

  for (long at = 0; at < CCL_BLOCK / CCL_STREAMS; at += CCL_STEP)
    for (long first = start + at; first < end; first += CCL_BLOCK / CCL_STREAMS)
      for (long k = 0, width = min (end - first, (long) CCL_STEP); k < width; k++)
        columns[at % CCL_COLUMNS + k] += ccl_text (CCL_ARGS, first + k);

  for (uint width = CCL_COLUMNS / 2; width > 0; width /= 2)
    for (uint k = 0; k < width; k++)
      columns[k] += columns[width + k];
  return columns[0];
}

#else

#define CCL_BLOCK CCL_TILE

/* The sum of this work-item's share of a tile. */
CCL_INLINE CCL_T
ccl_sum_block (CCL_TEXT_PARAMS, long start, long end)
{
  CCL_T sum = (CCL_T) 0;

  if (end - start == CCL_TILE)
    {
      CCL_FOR_ITEMS (k)
        sum += ccl_text (CCL_ARGS, start + CCL_LOCAL_ID + k * CCL_GROUP);
      return sum;
    }

#pragma unroll 1
  for (long i = start + CCL_LOCAL_ID; i < end; i += CCL_GROUP)
    sum += ccl_text (CCL_ARGS, i);
  return sum;
}

#endif

CCL_INLINE void
ccl_add_partials (volatile global CCL_T *partials, uint n_partials, global CCL_T *result,
                  local CCL_T *room)
{
  CCL_T sum = (CCL_T) 0, error = (CCL_T) 0;

  /* Eight loads are under way at once. */
  for (uint first = CCL_LOCAL_ID; first < n_partials; first += 8 * CCL_GROUP)
    {
      CCL_T some = (CCL_T) 0;

#pragma unroll
      for (uint k = 0; k < 8; k++)
        if (first + k * CCL_GROUP < n_partials)
          some += partials[first + k * CCL_GROUP];
      ccl_accumulate (&sum, &error, some);
    }

  ccl_scan_group (sum, room, &sum);
  if (CCL_LOCAL_ID == 0)
    *result = sum;
}

/* A work-item takes @run elements. On NVIDIA the last group to end also adds the partial sums,
 * which saves a launch; @n_done is 0 before and after. */
CCL_KERNEL
ccl_sum_runs (CCL_PARAMS, uint run, global CCL_T *partials
#if CCL_NVIDIA
         , global CCL_T *result, ulong result_first, volatile global uint *n_done
#endif
)
{
  local CCL_T room[CCL_GROUP_ROOM];
  long start = (long) CCL_GROUP_ID * CCL_GROUP * run;
  long end = min (start + CCL_GROUP * run, (long) ccl_n);
  CCL_T sum = (CCL_T) 0, error = (CCL_T) 0;

#pragma unroll 1
  for (; start < end; start += CCL_BLOCK)
    ccl_accumulate (&sum, &error, ccl_sum_block (CCL_ARGS, start, min (start + CCL_BLOCK, end)));

  ccl_scan_group (sum, room, &sum);
  if (CCL_LOCAL_ID == 0)
    partials[CCL_GROUP_ID] = sum;

#if CCL_NVIDIA
  local uint is_last;

  if (CCL_LOCAL_ID == 0)
    {
      /* OpenCL's fences order memory only within a group. */
      __asm__ volatile ("membar.gl;" ::: "memory");
      is_last = atomic_inc (n_done) == CCL_N_GROUPS - 1;
      if (is_last)
        {
          *n_done = 0;
          __asm__ volatile ("membar.gl;" ::: "memory");
        }
    }
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (is_last)
    ccl_add_partials (partials, CCL_N_GROUPS, result + result_first, room);
#endif
}

#if !CCL_NVIDIA
CCL_KERNEL
ccl_sum_partials (global CCL_T *partials, uint n_partials, global CCL_T *result, ulong result_first)
{
  local CCL_T room[CCL_GROUP_ROOM];

  ccl_add_partials (partials, n_partials, result + result_first, room);
}
#endif
