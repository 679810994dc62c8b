/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A whole job: builds a filter, saves its binary, loads that again, runs it on a picture, checks the
 * result against the same filter in C, and prints where the device's time went. */

#include <coracle.h>
#include <glib/gstdio.h>
#include <locale.h>
#include <stdlib.h>

#include "picture.h"

/* Builds the program, saves its binary and loads that again, as a product that ships binaries
 * would. */
static CCLProgram *
build_and_reload (CCLContext *ctx, GError **err)
{
  g_autoptr (CCLProgram) built =
      ccl_program_load (ctx, EXAMPLES_DIR "/image_filter/ink.cl", NULL, err);
  g_autofree char *folder = built != NULL ? g_dir_make_tmp ("coracle-XXXXXX", err) : NULL;

  if (folder == NULL)
    return NULL;

  g_autofree char *path = g_build_filename (folder, "ink.bin", NULL);
  CCLDevice *device = ccl_context_get_device (ctx, 0, err);
  ccl_program_save_binary (built, device, path, err);
  CCLProgram *reloaded = ccl_program_new_from_binary_file (ctx, device, path, NULL, err);

  GStatBuf file;
  if (ccl_program_build (reloaded, NULL, err) && g_stat (path, &file) == 0)
    g_print ("Built ink.cl, saved its binary (%ld bytes) and loaded that again\n",
             (long) file.st_size);
  g_remove (path);
  g_rmdir (folder);
  return reloaded;
}

static GdkPixbuf *
filter_on_device (GdkPixbuf *in, CCLProf *prof, GError **err)
{
  g_autoptr (CCLQueue) queue = ccl_queue_new_default_full (CL_QUEUE_PROFILING_ENABLE, err);
  CCLContext *ctx = ccl_queue_get_context (queue, err);
  CCLDevice *device = ccl_queue_get_device (queue, err);

  if (!CCL_CHECK (err))
    return NULL;
  g_print ("Device: %s\n", ccl_device_get_info_array (device, CL_DEVICE_NAME, char, err));

  size_t width = gdk_pixbuf_get_width (in), height = gdk_pixbuf_get_height (in);
  size_t size = width * height * 4;
  g_autofree guchar *pixels = picture_to_rgba (in);

  g_autoptr (CCLProgram) program = build_and_reload (ctx, err);
  g_autoptr (CCLImage) from =
      ccl_image_new_2d (ctx, CL_RGBA, CL_UNSIGNED_INT8, width, height, NULL, err);
  g_autoptr (CCLImage) to =
      ccl_image_new_2d (ctx, CL_RGBA, CL_UNSIGNED_INT8, width, height, NULL, err);
  g_autoptr (CCLSampler) border =
      ccl_sampler_new (ctx, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, err);

  ccl_prof_add_queue (prof, "main", queue);
  ccl_prof_start (prof);
  ccl_image_write (from, queue, pixels, size, err);
  ccl_launch (ccl_program_get_kernel (program, "ink", err), queue, CCL_RANGE_PADDED (width, height),
              err, from, border, to);
  ccl_image_read (to, queue, pixels, size, err);
  ccl_queue_finish (queue, err);
  ccl_prof_stop (prof);
  ccl_prof_calc (prof, err);

  return CCL_CHECK (err) ? picture_from_rgba (pixels, in) : NULL;
}

/* A picture's layout, fetched once: gdk-pixbuf's accessors are too slow to call for each pixel. */
typedef struct
{
  const guchar *pixels;
  int width, height, stride, channels;
} View;

static View
view (GdkPixbuf *picture)
{
  return (View){ gdk_pixbuf_read_pixels (picture), gdk_pixbuf_get_width (picture),
                 gdk_pixbuf_get_height (picture), gdk_pixbuf_get_rowstride (picture),
                 gdk_pixbuf_get_n_channels (picture) };
}

static const guchar *
pixel (const View *v, int x, int y)
{
  return v->pixels + (size_t) CLAMP (y, 0, v->height - 1) * v->stride
         + (size_t) CLAMP (x, 0, v->width - 1) * v->channels;
}

static int
brightness (const View *v, int x, int y)
{
  const guchar *p = pixel (v, x, y);

  return (77 * p[0] + 150 * p[1] + 29 * p[2]) / 256 * (v->channels == 4 ? p[3] : 255) / 255;
}

/* The filter in C: how much of a pixel's colour the ink leaves, from 0 to 255. */
static int
light_at (const View *v, int x, int y)
{
  int across = 0, down = 0;

  for (int d = -1; d <= 1; d++)
    {
      int weight = d == 0 ? 2 : 1;

      across += weight * (brightness (v, x + 1, y + d) - brightness (v, x - 1, y + d));
      down += weight * (brightness (v, x + d, y + 1) - brightness (v, x + d, y - 1));
    }
  return 255 - MIN (abs (across) + abs (down), 255);
}

static gboolean
check_against_c (GdkPixbuf *original, GdkPixbuf *result, GError **err)
{
  View in = view (original), out = view (result);

  for (int y = 0; y < in.height; y++)
    for (int x = 0; x < in.width; x++)
      {
        const guchar *before = pixel (&in, x, y), *after = pixel (&out, x, y);
        int light = light_at (&in, x, y);

        for (int c = 0; c < in.channels; c++)
          if (after[c] != (c < 3 ? before[c] * light / 255 : before[c]))
            {
              g_set_error (err, G_IO_ERROR, G_IO_ERROR_FAILED,
                           "The device and C disagree about the pixel at %d, %d", x, y);
              return FALSE;
            }
      }

  g_print ("All %d x %d pixels match the same filter in C\n", in.width, in.height);
  return TRUE;
}

static void
run (const char *input, const char *output, GError **err)
{
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  g_autoptr (GdkPixbuf) in = input != NULL ? picture_load (input, err) : picture_draw ();
  g_autoptr (GdkPixbuf) out = in != NULL ? filter_on_device (in, prof, err) : NULL;

  if (out == NULL || !check_against_c (in, out, err) || !picture_save (out, in, output, err))
    return;

  g_autofree char *name = g_filename_display_name (output);
  g_print ("Wrote %s\n", name);
  ccl_prof_print_summary (prof);
}

int
main (int argc, char **argv)
{
  g_autofree char *output = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      "Where to write, instead of demo-output.png", "PNG" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) options = g_option_context_new ("[IMAGE]");
  g_autoptr (GError) err = NULL;

  setlocale (LC_ALL, "");
  g_option_context_set_summary (options,
                                "Inks the edges of a PNG or JPEG, or of a picture of its own.");
  g_option_context_add_main_entries (options, entries, NULL);
  if (g_option_context_parse (options, &argc, &argv, &err) && argc > 2)
    g_set_error (&err, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "Give one image at most");

  if (err == NULL)
    run (argv[1], output != NULL ? output : "demo-output.png", &err);
  if (err != NULL)
    g_printerr ("%s\n", err->message);
  return err != NULL ? EXIT_FAILURE : EXIT_SUCCESS;
}
