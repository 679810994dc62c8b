/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Particles drift in a unit square, and die when they leave it. Each step moves them, drops the
 * dead, and counts and sorts the others by the cell of a grid. The argument is their number. */

#include <coracle.h>

int
main (int argc, char **argv)
{
  size_t n = argc > 1 ? g_ascii_strtoull (argv[1], NULL, 10) : 1000000;
  const int side = 16, n_cells = side * side;
  const float dt = 0.05f;

  /* A particle is a position, xy, and a velocity, zw. */
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&err);
  g_autoptr (CCLArray) p = ccl_array_new (queue, cl_float4, n, &err);
  g_autoptr (CCLArray) spare = ccl_array_new (queue, cl_float4, n, &err);
  g_autoptr (CCLArray) all_cells = ccl_array_new (queue, cl_uchar, n, &err);
  g_autoptr (CCLArray) counts = ccl_array_new (queue, int, n_cells, &err);
  ccl_each ("p[i] = (float4) (random_float (1, i), random_float (2, i),"
            "                 random_float (3, i) - 0.5f, random_float (4, i) - 0.5f)",
            &err, p);

  for (int step = 1; step <= 10 && err == NULL; step++)
    {
      g_autoptr (CCLArray) old = p;
      ccl_select (spare, &n, "q", "float4 q = p[i]; q.xy += dt * q.zw; all (q.xy >= 0 && q.xy < 1)",
                  &err, p, dt);
      p = ccl_array_slice (spare, 0, n, &err);
      g_set_object (&spare, old);

      g_autoptr (CCLArray) cell = ccl_array_slice (all_cells, 0, n, &err);
      ccl_histogram (counts, "int2 c = convert_int2 (p[i].xy * side); cell[i] = c.y * side + c.x",
                     &err, p, cell, side);
      ccl_array_sort (cell, p, CCL_SORT_ASCENDING, &err);

      int most = 0;
      if (ccl_reduce (&most, "max (a, b)", "counts[i]", &err, counts))
        g_print ("step %d: %zu alive, at most %d in a cell\n", step, n, most);
    }

  if (err != NULL)
    g_printerr ("%s\n", err->message);
  return err != NULL;
}
