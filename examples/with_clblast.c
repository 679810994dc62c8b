/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Multiplies a matrix by a vector with CLBlast, a library that takes raw OpenCL handles. */

#include <coracle.h>

#include <clblast_c.h>

/* Sets y = a x. Like Coracle's own calls, it does nothing after an error. */
static void
multiply (CCLArray *a, CCLArray *x, CCLArray *y, GError **err)
{
  CCLBuffer *matrix = ccl_array_get_buffer (a, err);
  CCLBuffer *in = ccl_array_get_buffer (x, err), *out = ccl_array_get_buffer (y, err);
  if (*err != NULL)
    return;

  /* These handles are lent, and are not released here. */
  size_t n_rows = ccl_array_get_length (y), n_columns = ccl_array_get_length (x);
  cl_command_queue queue = ccl_queue_unwrap (ccl_array_get_queue (y));
  cl_event event = NULL;
  CLBlastStatusCode status = CLBlastSgemv (
      CLBlastLayoutRowMajor, CLBlastTransposeNo, n_rows, n_columns, 1, ccl_buffer_unwrap (matrix),
      0, n_columns, ccl_buffer_unwrap (in), 0, 1, 0, ccl_buffer_unwrap (out), 0, 1, &queue, &event);

  /* The event is ours. The queue takes it over, so that profiles and traces show it. */
  if (status == CLBlastSuccess)
    ccl_event_set_name (ccl_queue_produce_event (ccl_array_get_queue (y), event), "Sgemv");
  else
    g_set_error (err, CCL_OCL_ERROR, status, "CLBlast failed with status %d", status);
}

int
main (void)
{
  float matrix[] = { 1, 2, 3, 4, 5, 6 }, result[2];

  g_autoptr (GError) err = NULL;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&err);
  g_autoptr (CCLArray) a = ccl_array_new_copy (queue, matrix, 6, &err);
  g_autoptr (CCLArray) x = ccl_array_new (queue, float, 3, &err);
  g_autoptr (CCLArray) y = ccl_array_new (queue, float, 2, &err);

  /* One in-order queue orders the commands of both libraries. */
  ccl_each ("x[i] = i + 1", &err, x);
  multiply (a, x, y, &err);

  if (ccl_array_read (y, result, 2, &err))
    g_print ("%g %g\n", result[0], result[1]);
  else
    g_printerr ("%s\n", err->message);

  /* CLBlast keeps its programs, and with them the context. */
  CLBlastClearCache ();
  return err != NULL;
}
