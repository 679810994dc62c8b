/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <string.h>

#include "ccl-test-tool.h"

/* 5 by 3 in 8-bit grey: three columns of 200, then two of 180. */
static const char grey_png[] = "iVBORw0KGgoAAAANSUhEUgAAAAUAAAADCAAAAAB+"
                               "XZokAAAAFUlEQVR42mM8wcDwhoGJgYGBAUoCABp4AbovW0mdAAAAAElFTkSuQmCC";

/* gdk-pixbuf tells formats apart by the system's MIME database, which GTest's isolation hides. */
static const char *data_dirs;

static ToolRun *
run_filter (const char *input, const char *output)
{
  ToolSetup setup = { .env = (const char *[]){ data_dirs, NULL } };

  return tool_run_with (&setup, "../examples/image_filter", "-o", output, input);
}

static GdkPixbuf *
read_png (const char *path)
{
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type ("png", NULL);
  g_autofree char *data = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &data, &size, NULL));
  g_assert_true (gdk_pixbuf_loader_write (loader, (guchar *) data, size, NULL));
  g_assert_true (gdk_pixbuf_loader_close (loader, NULL));
  return g_object_ref (gdk_pixbuf_loader_get_pixbuf (loader));
}

static const char *
write_bytes (const char *name, const void *data, gsize size)
{
  const char *path = test_path (name);

  g_assert_true (g_file_set_contents (path, data, size, NULL));
  return path;
}

/* A picture whose left half has one colour, as 0xRRGGBBAA, and whose right half has another. */
static GString *
encode_halves (const char *type, int width, int height, guint32 left, guint32 right)
{
  g_autoptr (GdkPixbuf) whole =
      gdk_pixbuf_new (GDK_COLORSPACE_RGB, g_str_equal (type, "png"), 8, width, height);
  g_autoptr (GdkPixbuf) half = gdk_pixbuf_new_subpixbuf (whole, 0, 0, width / 2, height);
  g_autofree char *data = NULL;
  gsize size;

  gdk_pixbuf_fill (whole, right);
  gdk_pixbuf_fill (half, left);
  g_assert_true (gdk_pixbuf_save_to_buffer (whole, &data, &size, type, NULL, NULL));
  return g_string_new_len (data, size);
}

static GdkPixbuf *
filter (const char *input, int width, int height)
{
  const char *output = test_path ("out.png");
  g_autoptr (ToolRun) run = run_filter (input, output);

  g_assert_cmpint (run->status, ==, 0);
  assert_contains (run->out, "match the same filter in C");
  assert_contains (run->out, "READ_IMAGE");

  GdkPixbuf *picture = read_png (output);
  g_assert_cmpint (gdk_pixbuf_get_width (picture), ==, width);
  g_assert_cmpint (gdk_pixbuf_get_height (picture), ==, height);
  return picture;
}

static const guchar *
pixel (GdkPixbuf *picture, int x, int y)
{
  return gdk_pixbuf_read_pixels (picture) + y * gdk_pixbuf_get_rowstride (picture)
         + x * gdk_pixbuf_get_n_channels (picture);
}

static void
test_drawn (Fixture *f)
{
  if (test_skip_unless (!test_driver_is (f, "Oclgrind"), "the speed for a whole picture"))
    return;

  g_autoptr (GdkPixbuf) out = filter (NULL, 640, 480);
  g_assert_cmpmem (pixel (out, 512, 104), 3, "\xff\xb8\x1f", 3); /* the middle of the sun */
}

/* Its rows of 15 bytes are padded to 16. */
static void
test_grey (void)
{
  gsize size;
  g_autofree guchar *png = g_base64_decode (grey_png, &size);
  g_autoptr (GdkPixbuf) out = filter (write_bytes ("névé gris.png", png, size), 5, 3);

  /* Beside the step of 20, the slope is 80. */
  const int expected[] = { 200, 200, 200 * 175 / 255, 180 * 175 / 255, 180 };
  for (int y = 0; y < 3; y++)
    for (int x = 0; x < 5; x++)
      for (int c = 0; c < 3; c++)
        g_assert_cmpint (pixel (out, x, y)[c], ==, expected[x]);
}

static void
test_alpha (void)
{
  g_autoptr (GString) png = encode_halves ("png", 5, 3, 0xffffff00, 0x00004080);
  g_autoptr (GdkPixbuf) out = filter (write_bytes ("alpha.png", png->str, png->len), 5, 3);

  /* The hidden white makes no strong edge: the brightness goes from 0 to 3. */
  g_assert_cmpint (pixel (out, 0, 1)[3], ==, 0);
  g_assert_cmpmem (pixel (out, 2, 1), 4, ((guchar[]){ 0, 0, 0x40 * 243 / 255, 0x80 }), 4);
  g_assert_cmpmem (pixel (out, 4, 1), 4, ((guchar[]){ 0, 0, 0x40, 0x80 }), 4);
}

static void
test_orientation (void)
{
  /* An EXIF segment with one tag, 0x0112, whose value 6 asks for a quarter turn clockwise. */
  static const char exif[] = "\xff\xe1\0\x22"
                             "Exif\0\0"
                             "MM\0\x2a\0\0\0\x08"
                             "\0\x01"
                             "\x01\x12\0\x03\0\0\0\x01\0\x06\0\0"
                             "\0\0\0\0";
  g_autoptr (GString) jpeg = encode_halves ("jpeg", 32, 7, 0xffffffff, 0x000000ff);

  g_string_insert_len (jpeg, 2, exif, sizeof exif - 1);
  g_autoptr (GdkPixbuf) out = filter (write_bytes ("turned.jpg", jpeg->str, jpeg->len), 7, 32);
  g_assert_cmpint (*pixel (out, 3, 2), >, 230);
  g_assert_cmpint (*pixel (out, 3, 29), <, 25);
}

static void
assert_refused (const char *input, const char *cause)
{
  const char *output = test_path ("out.png");
  g_autoptr (ToolRun) run = run_filter (input, output);

  g_assert_cmpint (run->status, ==, 1);
  assert_contains (run->err, input);
  assert_contains (run->err, cause);
  g_assert_false (g_file_test (output, G_FILE_TEST_EXISTS));
}

static void
test_bad_files (void)
{
  g_autoptr (GString) png = encode_halves ("png", 256, 256, 0xff0000ff, 0x0000ffff);
  g_autoptr (GString) jpeg = encode_halves ("jpeg", 1024, 1024, 0xff0000ff, 0x0000ffff);

  assert_refused (test_path ("missing.png"), "No such file");
  assert_refused (g_get_user_data_dir (), "directory");
  assert_refused (test_write ("empty.png", ""), "Cannot read");
  assert_refused (test_write ("text.jpg", "Not a picture\n"), "Cannot read");
  assert_refused (write_bytes ("cut.png", png->str, png->len / 2), "cut short");
  assert_refused (write_bytes ("cut.jpg", jpeg->str, jpeg->len / 2), "cut short");

  /* The height and width follow the frame's marker, its length and its precision. */
  char *frame = memmem (jpeg->str, jpeg->len, "\xff\xc0", 2);
  g_assert_nonnull (frame);
  memset (frame + 5, 0xee, 4);
  assert_refused (write_bytes ("huge.jpg", jpeg->str, jpeg->len), "megapixels");
}

int
main (int argc, char **argv)
{
  const char *dirs = g_getenv ("XDG_DATA_DIRS");
  g_autofree char *setting = g_strconcat ("XDG_DATA_DIRS=", dirs, NULL);

  data_dirs = dirs != NULL ? setting : "XDG_DATA_DIRS";
  test_init (&argc, &argv);
  test_add ("/image-filter/drawn", test_drawn);
  test_add_bare ("/image-filter/grey", test_grey);
  test_add_bare ("/image-filter/alpha", test_alpha);
  test_add_bare ("/image-filter/orientation", test_orientation);
  test_add_bare ("/image-filter/bad-files", test_bad_files);
  return g_test_run ();
}
