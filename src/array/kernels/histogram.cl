/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Histograms. CCL_VALUE is the type of a count, of 32 or 64 bits. With at most CCL_LOCAL_BINS bins, a
 * work-group counts in local memory first. */

/* The bin for a text's value of any type. That of a negative one or of a NaN does not exist. */
#define CCL_DEFINE_BIN(T, expression)                                                              \
  CCL_INLINE __attribute__ ((overloadable)) ulong ccl_bin (T value) { return expression; }

CCL_DEFINE_BIN (int, (ulong) value)
CCL_DEFINE_BIN (uint, value)
CCL_DEFINE_BIN (long, (ulong) value)
CCL_DEFINE_BIN (ulong, value)
CCL_DEFINE_BIN (float, value >= 0 && value < 0x1p62f ? (ulong) value : ULONG_MAX)
#if CCL_HAS_DOUBLE && defined cl_khr_fp64
CCL_DEFINE_BIN (double, value >= 0 && value < 0x1p62 ? (ulong) value : ULONG_MAX)
#endif

CCL_INLINE ulong ccl_text (CCL_TEXT_PARAMS, const long i);

/* A count is at most 2^31, so only the low word of a long one changes. */
CCL_INLINE void
ccl_add_count (global CCL_VALUE *counts, ulong bin, uint count)
{
#ifdef __ENDIAN_LITTLE__
  atomic_add ((volatile global uint *) (counts + bin), count);
#else
  atomic_add ((volatile global uint *) (counts + bin + 1) - 1, count);
#endif
}

CCL_INLINE void
ccl_count (ulong bin, local uint *bins, global CCL_VALUE *counts, ulong n_bins)
{
  if (bin >= n_bins)
    return;

  if (n_bins > CCL_LOCAL_BINS)
    ccl_add_count (counts, bin, 1);
  else if (CCL_GROUP > 1)
    atomic_inc (bins + bin);
  else
    bins[bin]++;
}

/* A work-item takes @run elements. The counts must be zeros at first. */
CCL_KERNEL
ccl_histogram (CCL_PARAMS, uint run, global CCL_VALUE *counts, ulong counts_first, ulong n_bins)
{
  local uint bins[CCL_LOCAL_BINS];
  uint n_local_bins = n_bins <= CCL_LOCAL_BINS ? (uint) n_bins : 0;
  long start = (long) CCL_GROUP_ID * CCL_GROUP * run;
  long end = min (start + CCL_GROUP * run, (long) ccl_n);

  counts += counts_first;
  for (uint bin = CCL_LOCAL_ID; bin < n_local_bins; bin += CCL_GROUP)
    bins[bin] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

#if !CCL_CPU
  for (; start + CCL_TILE <= end; start += CCL_TILE)
    {
      ulong found[CCL_ITEMS];

      CCL_FOR_ITEMS (k)
        found[k] = ccl_text (CCL_ARGS, start + CCL_LOCAL_ID + k * CCL_GROUP);
      CCL_FOR_ITEMS (k)
        ccl_count (found[k], bins, counts, n_bins);
    }
#pragma unroll 1
#endif
  for (long i = start + CCL_LOCAL_ID; i < end; i += CCL_GROUP)
    ccl_count (ccl_text (CCL_ARGS, i), bins, counts, n_bins);

  barrier (CLK_LOCAL_MEM_FENCE);
  for (uint bin = CCL_LOCAL_ID; bin < n_local_bins; bin += CCL_GROUP)
    if (bins[bin] != 0)
      ccl_add_count (counts, bin, bins[bin]);
}
