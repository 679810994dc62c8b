/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Zooms into the Mandelbrot set on all the devices of a platform, on this machine or on others.
 * Given a file name, it saves the last frame there as a PGM picture. */

#include <coracle.h>

enum
{
  WIDTH = 640,
  HEIGHT = 480,
  FRAMES = 8
};

/* Nothing in the kernel knows that the picture is shared out. */
static const char source[] =
    "#pragma OPENCL FP_CONTRACT OFF\n"
    "kernel void draw (global uchar *picture, int width, int height, float2 centre, float step)\n"
    "{\n"
    "  int x = get_global_id (0), y = get_global_id (1), n = 0;\n"
    "  float2 c = centre + step * (float2) (x - width / 2, y - height / 2), z = 0;\n"
    "  for (; n < 255 && z.x * z.x + z.y * z.y < 4; n++)\n"
    "    z = (float2) (z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;\n"
    "  picture[y * width + x] = 255 - n;\n"
    "}\n";

static guint8 picture[HEIGHT][WIDTH];

static void
save (const char *path, GError **err)
{
  g_autoptr (GString) file = g_string_new (NULL);

  g_string_printf (file, "P5 %d %d 255\n", WIDTH, HEIGHT);
  g_string_append_len (file, (const char *) picture, sizeof picture);
  g_file_set_contents (path, file->str, (gssize) file->len, err);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLTeam) team = ccl_team_new_default (&err);
  g_autoptr (CCLKernel) draw =
      ccl_kernel_new_from_source (ccl_team_get_context (team), source, "draw", &err);
  cl_float2 centre = { { -0.7436f, 0.1318f } };
  double step = 0.004;

  ccl_team_set_timeout (team, 60 * 1000);
  for (int frame = 0; frame < FRAMES; frame++)
    {
      gint64 start = g_get_monotonic_time ();

      if (!ccl_team_launch (team, draw, CCL_RANGE (WIDTH, HEIGHT), &err,
                            CCL_SPLIT_OUT (CCL_HOST (picture, sizeof picture), WIDTH), WIDTH,
                            HEIGHT, centre, step))
        break;

      g_print ("Frame %d took %4.0f ms; shares are now", frame,
               (double) (g_get_monotonic_time () - start) / 1000);
      for (guint i = 0; i < ccl_team_get_size (team); i++)
        g_print (" %3.0f%%", 100 * ccl_team_get_share (team, draw, i));
      g_print ("\n");
      step *= 0.7;
    }

  if (err == NULL && argc > 1)
    save (argv[1], &err);
  if (err != NULL)
    g_printerr ("%s\n", err->message);
  return err != NULL;
}
