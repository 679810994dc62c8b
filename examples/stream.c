/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Streams frames through a device, turning each by half a circle in two steps. It uses the three
 * things that make such a loop fast: pinned memory, a buffer pool and a tuned local size. */

#include <coracle.h>
#include <locale.h>

static const char source[] =
    "kernel void turn (global const uint *in, global uint *out, int width, int height)\n"
    "{\n"
    "  int x = get_global_id (0), y = get_global_id (1);\n"
    "  if (x < width && y < height)\n"
    "    out[x * height + height - 1 - y] = in[y * width + x];\n"
    "}\n";

static int width = 3840, height = 2160, n_frames = 20;

static const GOptionEntry options[] = {
  { "width", 0, 0, G_OPTION_ARG_INT, &width, "A frame's width", "PIXELS" },
  { "height", 0, 0, G_OPTION_ARG_INT, &height, "A frame's height", "PIXELS" },
  { "frames", 0, 0, G_OPTION_ARG_INT, &n_frames, "The number of frames", "N" },
  G_OPTION_ENTRY_NULL
};

static gboolean
parse_options (int *argc, char ***argv, GError **err)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, argc, argv, err))
    return FALSE;
  if (width > 0 && height > 0 && width <= G_MAXINT / height && n_frames > 0)
    return TRUE;

  g_set_error_literal (err, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                       "There must be at least one frame, of 1 to 2147483647 pixels");
  return FALSE;
}

/* A new buffer with the @w x @h pixels of @in, turned by a quarter. */
static CCLBuffer *
turn (CCLKernel *kernel, CCLQueue *queue, CCLBufferPool *pool, CCLBuffer *in, int w, int h,
      GError **err)
{
  CCLBuffer *out = ccl_buffer_pool_acquire (pool, queue, sizeof (cl_uint) * w * h, err);

  /* This measures once for each shape. After that, in later runs too, it returns at once. */
  ccl_tune (kernel, queue, CCL_RANGE_PADDED (w, h), err, in, out, w, h);
  ccl_launch (kernel, queue, CCL_RANGE_PADDED (w, h), err, in, out, w, h);
  return out;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) err = NULL;

  setlocale (LC_ALL, "");
  parse_options (&argc, &argv, &err);

  size_t n_pixels = (size_t) width * height, size = n_pixels * sizeof (cl_uint), n_wrong = 0;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&err);
  CCLContext *ctx = ccl_queue_get_context (queue, &err);
  g_autoptr (CCLKernel) kernel = ccl_kernel_new_from_source (ctx, source, "turn", &err);
  g_autoptr (CCLBufferPool) pool = ccl_buffer_pool_new (ctx, G_MAXSIZE, &err);
  g_autoptr (CCLPinned) pinned = ccl_pinned_new (ctx, size, &err);
  cl_uint *pixels = ccl_pinned_get_data (pinned, NULL);
  gint64 first = 0, fastest = G_MAXINT64;

  for (int frame = 0; frame < n_frames && err == NULL; frame++)
    {
      for (size_t i = 0; i < n_pixels; i++)
        pixels[i] = frame + i;

      /* The buffers go back to the pool at the end of the block. Only the first frame allocates. */
      gint64 start = g_get_monotonic_time ();
      g_autoptr (CCLBuffer) in = ccl_buffer_pool_acquire (pool, queue, size, &err);
      ccl_buffer_write (in, queue, pixels, size, &err);
      g_autoptr (CCLBuffer) sideways = turn (kernel, queue, pool, in, width, height, &err);
      g_autoptr (CCLBuffer) out = turn (kernel, queue, pool, sideways, height, width, &err);
      ccl_buffer_read (out, queue, pixels, size, &err);

      gint64 time = g_get_monotonic_time () - start;
      first = frame == 0 ? time : first;
      fastest = MIN (fastest, time);
      for (size_t i = 0; i < n_pixels; i++)
        n_wrong += pixels[n_pixels - 1 - i] != frame + i;
    }

  if (err != NULL)
    {
      g_printerr ("%s\n", err->message);
      return 1;
    }
  g_print ("%d frames of %d x %d, with %zu wrong pixels\n", n_frames, width, height, n_wrong);
  g_print ("The first took %.2f ms, and the fastest %.2f ms\n", first / 1e3, fastest / 1e3);
  return n_wrong > 0;
}
