/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle.h>

int
main (void)
{
  const char *source = "kernel void add (global float *a, global const float *b)"
                       "{ size_t i = get_global_id (0); a[i] += b[i]; }";
  float x[] = { 1, 2, 3, 4 }, y[] = { 10, 20, 30, 40 };

  g_autoptr (GError) err = NULL;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&err);
  g_autoptr (CCLArray) a = ccl_array_new_copy (queue, x, 4, &err);
  g_autoptr (CCLArray) b = ccl_array_new_copy (queue, y, 4, &err);

  CCLContext *ctx = ccl_queue_get_context (queue, &err);
  g_autoptr (CCLKernel) add = ccl_kernel_new_from_source (ctx, source, "add", &err);
  ccl_launch (add, queue, CCL_RANGE (4), &err, a, b);

  if (ccl_array_read (a, x, 4, &err))
    g_print ("%g %g %g %g\n", x[0], x[1], x[2], x[3]);
  else
    g_printerr ("%s\n", err->message);
  return err != NULL;
}
