/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The calls for everyday jobs, which check their bounds and leave no event. */

#include <string.h>

#include "ccl-test-objects.h"

static void
assert_no_events (Fixture *f)
{
  g_assert_no_error (f->err);
  g_assert_cmpuint (count_held_events (f->queue), ==, 0);
}

static void
test_offsets (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (f->ctx, "0123456789", 10, &f->err);
  char got[8] = { 0 };

  g_assert_cmpuint (ccl_buffer_get_size (buffer), ==, 10);
  g_assert_cmpuint (ccl_buffer_get_size (NULL), ==, 0);
  g_assert_true (ccl_buffer_write_at (buffer, f->queue, 7, "abc", 3, &f->err));
  g_assert_true (ccl_buffer_write_at (buffer, f->queue, 10, NULL, 0, &f->err));

  g_assert_false (ccl_buffer_write_at (buffer, f->queue, 8, "xyz", 3, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "write 3 bytes at offset 8", "of 10");
  g_assert_false (ccl_buffer_read_at (buffer, f->queue, G_MAXSIZE, got, 2, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "read 2 bytes");
  g_assert_false (ccl_buffer_read_at (buffer, f->queue, 11, got, 0, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "offset 11");

  g_assert_true (ccl_buffer_read_at (buffer, f->queue, 5, got, 5, &f->err));
  g_assert_cmpstr (got, ==, "56abc");
  assert_no_events (f);
}

static void
test_fill (Fixture *f)
{
  /* Above a mebibyte, so that an odd pattern goes in more than one piece. */
  const size_t size = (size_t) 3 * 256 * 1400, pattern_sizes[] = { 1, 4, 12, 128, 3, 256, size };
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, CL_MEM_READ_WRITE, size, NULL, &f->err);
  g_autofree guint8 *pattern = g_malloc (size);
  g_autofree guint8 *got = g_malloc (size);

  for (gsize i = 0; i < G_N_ELEMENTS (pattern_sizes); i++)
    {
      size_t n = pattern_sizes[i];

      for (size_t j = 0; j < n; j++)
        pattern[j] = (guint8) (i + 7 * j + j / 256);
      g_assert_true (ccl_buffer_fill (buffer, f->queue, pattern, n, &f->err));
      g_assert_true (ccl_buffer_read (buffer, f->queue, got, size, &f->err));
      g_assert_cmpmem (got, n, pattern, n);
      g_assert_cmpmem (got, size - n, got + n, size - n);
    }

  g_assert_false (ccl_buffer_fill (buffer, f->queue, pattern, 11, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "1075200 bytes", "pattern of 11");
  g_assert_false (ccl_buffer_fill (buffer, f->queue, pattern, 0, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "pattern of 0");
  assert_no_events (f);
}

static void
test_map (Fixture *f)
{
  CCLBuffer *buffer = ccl_buffer_new_copy (f->ctx, "before", 7, &f->err);
  g_autoptr (CCLQueue) other = ccl_queue_new (f->ctx, f->device, 0, &f->err);
  CCLMapping *mapping = ccl_buffer_map (buffer, f->queue, CL_MAP_READ | CL_MAP_WRITE, &f->err);
  size_t size;
  char *data = ccl_mapping_get_data (mapping, &size), got[7];

  g_assert_cmpmem (data, size, "before", 7);
  memcpy (data, "after!", 7);
  g_object_unref (mapping);
  ccl_buffer_read (buffer, other, got, sizeof got, &f->err);
  g_assert_cmpstr (got, ==, "after!");

  /* A mapping outlives the caller's reference to the buffer. */
  g_autoptr (CCLMapping) last = ccl_buffer_map (buffer, f->queue, CL_MAP_READ, &f->err);

  ccl_buffer_destroy (buffer);
  g_assert_cmpstr (ccl_mapping_get_data (last, NULL), ==, "after!");
  g_assert_null (ccl_mapping_get_data (NULL, &size));
  g_assert_cmpuint (size, ==, 0);
  assert_no_events (f);
}

static void
assert_shape (CCLImage *image, size_t width, size_t height, size_t depth)
{
  g_assert_cmpuint (ccl_image_get_width (image), ==, width);
  g_assert_cmpuint (ccl_image_get_height (image), ==, height);
  g_assert_cmpuint (ccl_image_get_depth (image), ==, depth);
}

static void
test_images (Fixture *f)
{
  if (test_skip_without_images (f))
    return;

  float pixels[3 * 5 * 2 * 4], got[G_N_ELEMENTS (pixels)];

  for (gsize i = 0; i < G_N_ELEMENTS (pixels); i++)
    pixels[i] = (float) i;

  g_autoptr (CCLImage) flat = ccl_image_new_2d (f->ctx, CL_RGBA, CL_FLOAT, 3, 10, pixels, &f->err);
  g_autoptr (CCLImage) deep = ccl_image_new_3d (f->ctx, CL_RGBA, CL_FLOAT, 3, 5, 2, NULL, &f->err);

  assert_shape (flat, 3, 10, 1);
  assert_shape (deep, 3, 5, 2);
  assert_shape (NULL, 0, 0, 0);
  g_assert_true (ccl_image_read (flat, f->queue, got, sizeof got, &f->err));
  g_assert_true (ccl_image_write (deep, f->queue, got, sizeof got, &f->err));
  memset (got, 0, sizeof got);
  g_assert_true (ccl_image_read (deep, f->queue, got, sizeof got, &f->err));
  g_assert_cmpmem (got, sizeof got, pixels, sizeof pixels);

  g_assert_false (ccl_image_read (flat, f->queue, got, 120, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "120 bytes", "of 480",
                "3 x 10 x 1 pixels of 16");
  g_assert_false (ccl_image_write (deep, f->queue, got, 481, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "481 bytes");
  assert_no_events (f);
}

/* OpenCL ignores the sizes in a description that its type has no use for. */
static void
test_unused_sizes (Fixture *f)
{
  if (test_skip_without_images (f))
    return;

  static const struct
  {
    cl_mem_object_type type;
    size_t height, n_pixels;
  } cases[] = {
    { CL_MEM_OBJECT_IMAGE1D, 1, 5 },
    { CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, 10 },
    { CL_MEM_OBJECT_IMAGE2D, 3, 15 },
    { CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, 30 },
  };
  guint32 pixels[30];

  for (guint i = 0; i < G_N_ELEMENTS (pixels); i++)
    pixels[i] = i + 1;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const CCLImageDesc desc = { .image_type = cases[i].type,
                                  .image_width = 5,
                                  .image_height = 3,
                                  .image_depth = 7,
                                  .image_array_size = 2 };
      g_autoptr (CCLImage) image =
          ccl_image_new_v (f->ctx, CL_MEM_READ_WRITE,
                           &(cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 }, &desc, NULL, &f->err);
      size_t size = cases[i].n_pixels * sizeof *pixels;
      guint32 got[30] = { 0 };

      ccl_image_write (image, f->queue, pixels, size, &f->err);
      ccl_image_read (image, f->queue, got, size, &f->err);
      g_assert_no_error (f->err);
      g_assert_cmpmem (got, size, pixels, size);
      assert_shape (image, 5, cases[i].height, 1);
    }
}

static void
test_default_queue_and_options (void)
{
  const char *source = "kernel void put (global int *out) { out[0] = VALUE; }";
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default_full (CL_QUEUE_PROFILING_ENABLE, &err);
  CCLContext *ctx = ccl_queue_get_context (queue, &err);
  g_autoptr (CCLKernel) kernel =
      ccl_kernel_new_from_source_full (ctx, source, "-D VALUE=42", "put", &err);
  g_autoptr (CCLProgram) program = ccl_program_load_source (ctx, source, "-D VALUE=43", &err);
  g_autoptr (CCLBuffer) out = ccl_buffer_new (ctx, CL_MEM_READ_WRITE, sizeof (int), NULL, &err);
  int got[2];

  ccl_launch (kernel, queue, CCL_RANGE (1), &err, out);
  ccl_buffer_read (out, queue, &got[0], sizeof (int), &err);
  ccl_launch (ccl_program_get_kernel (program, "put", &err), queue, CCL_RANGE (1), &err, out);
  ccl_buffer_read (out, queue, &got[1], sizeof (int), &err);
  g_assert_no_error (err);
  g_assert_cmpint (got[0], ==, 42);
  g_assert_cmpint (got[1], ==, 43);

  ccl_queue_iter_event_init (queue);
  g_assert_cmpstr (ccl_event_get_name (ccl_queue_iter_event_next (queue)), ==, "put");
}

/* After an error, each call does nothing, and takes the NULL that an earlier one gave. */
static void
test_sticky (void)
{
  g_autoptr (GError) err = g_error_new_literal (G_IO_ERROR, G_IO_ERROR_FAILED, "first");

  g_assert_null (ccl_queue_new_default_full (0, &err));
  g_assert_null (ccl_program_load_source (NULL, NULL, NULL, &err));
  g_assert_null (ccl_kernel_new_from_source_full (NULL, NULL, NULL, NULL, &err));
  g_assert_false (ccl_buffer_read_at (NULL, NULL, 0, NULL, 1, &err));
  g_assert_false (ccl_buffer_write_at (NULL, NULL, 0, NULL, 1, &err));
  g_assert_false (ccl_buffer_fill (NULL, NULL, NULL, 1, &err));
  g_assert_null (ccl_buffer_map (NULL, NULL, CL_MAP_READ, &err));
  g_assert_null (ccl_image_new_2d (NULL, CL_RGBA, CL_FLOAT, 1, 1, NULL, &err));
  g_assert_null (ccl_image_new_3d (NULL, CL_RGBA, CL_FLOAT, 1, 1, 2, NULL, &err));
  g_assert_false (ccl_image_read (NULL, NULL, NULL, 1, &err));
  g_assert_false (ccl_image_write (NULL, NULL, NULL, 1, &err));
  g_assert_cmpstr (err->message, ==, "first");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/short-calls/offsets", test_offsets);
  test_add ("/short-calls/fill", test_fill);
  test_add ("/short-calls/map", test_map);
  test_add ("/short-calls/images", test_images);
  test_add ("/short-calls/unused-sizes", test_unused_sizes);
  test_add_bare ("/short-calls/default-queue-and-options", test_default_queue_and_options);
  test_add_bare ("/short-calls/sticky", test_sticky);
  return g_test_run ();
}
