/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "picture.h"

#include <math.h>
#include <string.h>

#define MAX_MEGAPIXELS 250

/* A small file can describe a huge picture. A size of 0 stops the loader before it allocates. */
static void
check_size (GdkPixbufLoader *loader, int width, int height, gboolean *too_large)
{
  *too_large = (double) width * height > MAX_MEGAPIXELS * 1e6;
  if (*too_large)
    gdk_pixbuf_loader_set_size (loader, 0, 0);
}

static void
count_rows (G_GNUC_UNUSED GdkPixbufLoader *loader, G_GNUC_UNUSED int x, int y,
            G_GNUC_UNUSED int width, int height, int *n_rows)
{
  *n_rows = MAX (*n_rows, y + height);
}

static GdkPixbuf *
decode (GInputStream *stream, GError **err)
{
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new ();
  gboolean too_large = FALSE;
  int n_rows = 0;
  guchar block[65536];
  gssize size;

  g_signal_connect (loader, "size-prepared", G_CALLBACK (check_size), &too_large);
  g_signal_connect (loader, "area-updated", G_CALLBACK (count_rows), &n_rows);
  do
    size = g_input_stream_read (stream, block, sizeof block, NULL, err);
  while (size > 0 && gdk_pixbuf_loader_write (loader, block, size, err) && !too_large);

  /* Closing the loader invents the missing rows of a truncated JPEG, so stop counting rows first.
   * The exception is a very small file, which is decoded only when it is closed. */
  if (n_rows > 0)
    g_signal_handlers_disconnect_by_data (loader, &n_rows);
  gdk_pixbuf_loader_close (loader, *err == NULL ? err : NULL);

  GdkPixbuf *picture = gdk_pixbuf_loader_get_pixbuf (loader);
  if (too_large)
    {
      g_clear_error (err);
      g_set_error (err, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "It has more than %d megapixels",
                   MAX_MEGAPIXELS);
    }
  else if (*err == NULL && (picture == NULL || n_rows < gdk_pixbuf_get_height (picture)))
    g_set_error (err, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, "It is cut short");

  return *err == NULL ? gdk_pixbuf_apply_embedded_orientation (picture) : NULL;
}

GdkPixbuf *
picture_load (const char *path, GError **err)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, err);
  if (stream == NULL)
    return NULL;

  GdkPixbuf *picture = decode (G_INPUT_STREAM (stream), err);
  g_autofree char *name = g_filename_display_name (path);

  g_prefix_error (err, "Cannot read '%s': ", name);
  return picture;
}

/* The colour, as 0xRRGGBB, at a point of a scene that is 4 wide and 3 high. */
static guint32
scene (double x, double y)
{
  double wave = y + 0.035 * sin (x * 9 + y * 7);

  if (y > 1.75 && hypot ((x - 1.7) / 0.8, (y - 1.75) / 0.5) < 1 && wave < 2.15)
    return (int) (x * 9 + 0.5 * y) % 2 == (int) (y * 10) % 2 ? 0xc98d4b : 0xa5682f;
  if (wave > 1.95)
    return (int) (wave * 5) % 2 ? 0x2f7fb5 : 0x4fa3d1;
  if (y > 0.85 && y < 1.76 && fabs (x - 1.9 - 0.45 * (1.75 - y)) < (y < 1.2 ? 0.09 : 0.025))
    return 0x8c3b2a;
  if (hypot (x - 3.2, y - 0.65) < 0.35)
    return 0xffb81f;
  if (y > 1.6 + 0.18 * sin (x * 2.2) + 0.06 * sin (x * 5))
    return 0x5f9e62;
  return 0x96d2ff + 0x030100 * (guint32) (y * 16);
}

GdkPixbuf *
picture_draw (void)
{
  const int width = 640, height = 480;
  GdkPixbuf *picture = gdk_pixbuf_new (GDK_COLORSPACE_RGB, FALSE, 8, width, height);

  for (int y = 0; y < height; y++)
    {
      guchar *byte = gdk_pixbuf_get_pixels (picture) + y * gdk_pixbuf_get_rowstride (picture);

      for (int x = 0; x < width; x++)
        {
          guint32 colour = scene (4.0 * x / width, 3.0 * y / height);

          *byte++ = colour >> 16;
          *byte++ = colour >> 8;
          *byte++ = colour;
        }
    }
  return picture;
}

gboolean
picture_save (GdkPixbuf *picture, GdkPixbuf *original, const char *path, GError **err)
{
  const char *profile = gdk_pixbuf_get_option (original, "icc-profile");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *png = NULL;
  gsize size;

  /* The PNG writer refuses a profile that is not for RGB, such as that of a grey picture. */
  if (profile != NULL)
    gdk_pixbuf_save_to_buffer (picture, &png, &size, "png", NULL, "icc-profile", profile, NULL);
  if (png == NULL && !gdk_pixbuf_save_to_buffer (picture, &png, &size, "png", err, NULL))
    return FALSE;
  return g_file_replace_contents (file, png, size, NULL, FALSE, G_FILE_CREATE_NONE, NULL, NULL,
                                  err);
}

guchar *
picture_to_rgba (GdkPixbuf *picture)
{
  size_t width = gdk_pixbuf_get_width (picture), height = gdk_pixbuf_get_height (picture);
  size_t stride = gdk_pixbuf_get_rowstride (picture),
         channels = gdk_pixbuf_get_n_channels (picture);
  const guchar *pixels = gdk_pixbuf_read_pixels (picture);
  guchar *rgba = memset (g_malloc (width * height * 4), 255, width * height * 4);

  for (size_t y = 0; y < height; y++)
    for (size_t x = 0; x < width; x++)
      memcpy (rgba + (y * width + x) * 4, pixels + y * stride + x * channels, channels);
  return rgba;
}

GdkPixbuf *
picture_from_rgba (const guchar *rgba, GdkPixbuf *like)
{
  int width = gdk_pixbuf_get_width (like), height = gdk_pixbuf_get_height (like);
  size_t channels = gdk_pixbuf_get_n_channels (like), n_pixels = (size_t) width * height;
  guchar *pixels = g_malloc (n_pixels * channels);
  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, n_pixels * channels);

  for (size_t i = 0; i < n_pixels; i++)
    memcpy (pixels + i * channels, rgba + i * 4, channels);
  return gdk_pixbuf_new_from_bytes (bytes, GDK_COLORSPACE_RGB, channels == 4, 8, width, height,
                                    width * (int) channels);
}
