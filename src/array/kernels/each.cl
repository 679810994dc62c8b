/* SPDX-License-Identifier: LGPL-3.0-or-later */

CCL_INLINE void ccl_text (CCL_TEXT_PARAMS, const long i);

/* Runs the text for each i. A work-item takes @run elements, which on a GPU is at most CCL_ITEMS. */
CCL_KERNEL
ccl_each (CCL_PARAMS, uint run)
{
  long start = (long) CCL_GROUP_ID * CCL_GROUP * run;
  long end = min (start + CCL_GROUP * run, (long) ccl_n);

#if CCL_CPU
  long part = (run + CCL_STREAMS * CCL_STEP - 1) / (CCL_STREAMS * CCL_STEP) * CCL_STEP;

  for (long at = start; at < start + part; at += CCL_STEP)
    for (long first = at; first < end; first += part)
      for (long i = first, step_end = min (first + CCL_STEP, end); i < step_end; i++)
        ccl_text (CCL_ARGS, i);
#else
  if (end - start == CCL_TILE)
    {
      CCL_FOR_ITEMS (k)
        ccl_text (CCL_ARGS, start + CCL_LOCAL_ID + k * CCL_GROUP);
      return;
    }

#pragma unroll 1
  for (long i = start + CCL_LOCAL_ID; i < end; i += CCL_GROUP)
    ccl_text (CCL_ARGS, i);
#endif
}
