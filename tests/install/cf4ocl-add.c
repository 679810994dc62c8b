/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The vector addition as cf4ocl's users write it. It links without naming GObject or GIO. */

#include <cf4ocl2.h>
#include <cf4ocl2/ccl_buffer_wrapper.h>

int
main (void)
{
  const char *source = "kernel void add (global float *x, global const float *y)"
                       "{ size_t i = get_global_id (0); x[i] += y[i]; }";
  float x[] = { 1, 2, 3, 4 }, y[] = { 10, 20, 30, 40 };
  size_t size = 4;

  CCLErr *err = NULL;
  CCLContext *ctx = ccl_context_new_any (&err);
  CCLQueue *queue = ccl_queue_new (ctx, NULL, 0, &err);
  CCLProgram *prg = ccl_program_new_from_source (ctx, source, &err);
  CCLBuffer *dx = ccl_buffer_new (ctx, CL_MEM_COPY_HOST_PTR, sizeof x, x, &err);
  CCLBuffer *dy = ccl_buffer_new (ctx, CL_MEM_COPY_HOST_PTR, sizeof y, y, &err);

  ccl_program_build (prg, NULL, &err);
  ccl_program_enqueue_kernel (prg, "add", queue, 1, NULL, &size, NULL, NULL, &err, dx, dy, NULL);
  if (ccl_buffer_enqueue_read (dx, queue, CL_TRUE, 0, sizeof x, x, NULL, &err))
    g_printf ("%g %g %g %g\n", x[0], x[1], x[2], x[3]);
  else
    g_fprintf (stderr, "%s\n", err->message);

  ccl_buffer_destroy (dy);
  ccl_buffer_destroy (dx);
  ccl_program_destroy (prg);
  ccl_queue_destroy (queue);
  ccl_context_destroy (ctx);
  return err != NULL;
}
