/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle.h>

int
main (void)
{
  const char *source = "kernel void add (global float *x, global const float *y)"
                       "{ size_t i = get_global_id (0); x[i] += y[i]; }";
  float x[] = { 1, 2, 3, 4 }, y[] = { 10, 20, 30, 40 };

  g_autoptr (GError) err = NULL;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&err);
  CCLContext *ctx = ccl_queue_get_context (queue, &err);
  g_autoptr (CCLKernel) add = ccl_kernel_new_from_source (ctx, source, "add", &err);
  g_autoptr (CCLBuffer) dx = ccl_buffer_new_copy (ctx, x, sizeof x, &err);
  g_autoptr (CCLBuffer) dy = ccl_buffer_new_copy (ctx, y, sizeof y, &err);
  ccl_launch (add, queue, CCL_RANGE (4), &err, dx, dy);

  /* After an error, later calls do nothing and fail. So one check is enough. */
  if (ccl_buffer_read (dx, queue, x, sizeof x, &err))
    g_print ("%g %g %g %g\n", x[0], x[1], x[2], x[3]);
  else
    g_printerr ("%s\n", err->message);
  return err != NULL;
}
