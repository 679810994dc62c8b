/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Runs a kernel that meson.build compiled with ccl_c and linked into this program. */

#include <coracle.h>

int
main (void)
{
  float x[] = { 1, 2, 3, 4 };

  g_autoptr (GError) err = NULL;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&err);
  CCLContext *ctx = ccl_queue_get_context (queue, &err);
  g_autoptr (CCLProgram) prg =
      ccl_program_load (ctx, "resource:///org/example/embedded/polynomial.cclb", NULL, &err);
  g_autoptr (CCLBuffer) dx = ccl_buffer_new_copy (ctx, x, sizeof x, &err);
  ccl_launch (ccl_program_get_kernel (prg, "polynomial", &err), queue, CCL_RANGE (4), &err, dx);

  if (ccl_buffer_read (dx, queue, x, sizeof x, &err))
    g_print ("%g %g %g %g\n", x[0], x[1], x[2], x[3]);
  else
    g_printerr ("%s\n", err->message);
  return err != NULL;
}
