/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Solves A x = 1 by conjugate gradients. A is in compressed sparse rows, and is the matrix of
 * Poisson's equation on a square grid. The argument is the side of that grid. */

#include <coracle.h>

int
main (int argc, char **argv)
{
  gint64 wanted = argc > 1 ? g_ascii_strtoll (argv[1], NULL, 10) : 256;
  int side = (int) CLAMP (wanted, 1, 4096), n = side * side, steps = 0;
  float rr, pq, peak = 0;

  g_autoptr (GError) err = NULL;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&err);
  g_autoptr (CCLArray) row = ccl_array_new (queue, int, n + 1, &err);
  g_autoptr (CCLArray) col = ccl_array_new (queue, int, 5 * n, &err);
  g_autoptr (CCLArray) a = ccl_array_new (queue, float, 5 * n, &err);
  g_autoptr (CCLArray) x = ccl_array_new (queue, float, n, &err);
  g_autoptr (CCLArray) r = ccl_array_new (queue, float, n, &err);
  g_autoptr (CCLArray) p = ccl_array_new (queue, float, n, &err);
  g_autoptr (CCLArray) q = ccl_array_new (queue, float, n, &err);

  /* A row has five entries: a point and its neighbours. One beyond the edge has the value 0. */
  ccl_each ("row[i] = 5 * i", &err, row);
  ccl_each ("int k = i % 5, point = i / 5;"
            "int u = point % side + (k == 1) - (k == 2), v = point / side + (k == 3) - (k == 4);"
            "if (min (u, v) >= 0 && max (u, v) < side) col[i] = v * side + u, a[i] = k ? -1 : 4",
            &err, col, a, side);

  /* After an error a sum is 0, which ends the loop. */
  ccl_sum (&rr, "r[i] = p[i] = 1; r[i] * r[i]", &err, r, p);
  for (; rr > 1e-10 * n; steps++)
    {
      ccl_sum (&pq,
               "float s = 0; for (int k = row[i]; k < row[i + 1]; k++) s += a[k] * p[col[k]];"
               "q[i] = s; p[i] * q[i]",
               &err, CCL_WHOLE (row), CCL_WHOLE (col), CCL_WHOLE (a), p, q);

      float old = rr, t = rr / pq;
      ccl_sum (&rr, "x[i] += t * p[i]; r[i] -= t * q[i]; r[i] * r[i]", &err, x, r, p, q, t);
      ccl_each ("p[i] = r[i] + rr / old * p[i]", &err, p, r, rr, old);
    }

  if (ccl_reduce (&peak, "fmax (a, b)", "x[i]", &err, x))
    g_print ("%d unknowns, %d iterations, peak %.5g\n", n, steps, peak);
  else
    g_printerr ("%s\n", err->message);
  return err != NULL;
}
