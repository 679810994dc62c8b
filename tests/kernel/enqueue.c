/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test.h"

static void
test_result (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      test_build (f, "kernel void add (global int *x, int n) { x[get_global_id (0)] += n; }", NULL);
  cl_int x[] = { 1, 2, 3, 4 }, n = 10;
  g_autoptr (CCLBuffer) buffer =
      ccl_buffer_new (f->ctx, CL_MEM_COPY_HOST_PTR, sizeof x, x, &f->err);

  ccl_program_enqueue_kernel (program, "add", f->queue, 1, NULL, &(size_t){ 4 }, NULL, NULL,
                              &f->err, buffer, ccl_arg_priv (n, cl_int), NULL);
  ccl_buffer_enqueue_read (buffer, f->queue, CL_TRUE, 0, sizeof x, x, NULL, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpmem (x, sizeof x, ((cl_int[]){ 11, 12, 13, 14 }), sizeof x);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/enqueue/result", test_result);
  return g_test_run ();
}
