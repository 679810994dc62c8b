/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Draws over a picture's edges in ink. A pixel is 3 bytes of colour, then perhaps one of alpha. */

/* From 0 to 255. Colour that transparency hides does not count. */
int
brightness (global const uchar *pixel, int channels)
{
  int alpha = channels == 4 ? pixel[3] : 255;

  return (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) / 256 * alpha / 255;
}

kernel void
ink (global const uchar *in, global uchar *out, int width, int height, int stride, int channels)
{
  int x = get_global_id (0), y = get_global_id (1);

  if (x >= width || y >= height)
    return;

  /* Sobel's operator, with the border pixels repeated outward. */
  int2 slope = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      {
        size_t row = clamp (y + dy, 0, height - 1), column = clamp (x + dx, 0, width - 1);

        slope += (int2) (dx * (2 - dy * dy), dy * (2 - dx * dx))
                 * brightness (in + row * stride + column * channels, channels);
      }

  int light = 255 - (int) min (abs (slope.x) + abs (slope.y), 255u);
  size_t at = (size_t) y * stride + (size_t) x * channels;

  for (int c = 0; c < channels; c++)
    out[at + c] = c < 3 ? in[at + c] * light / 255 : in[at + c];
}
