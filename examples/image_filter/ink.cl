/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Draws over a picture's edges in ink. Each channel of a pixel is from 0 to 255. */

/* Colour that transparency hides does not count. */
int
brightness (uint4 pixel)
{
  return (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) / 256 * pixel.w / 255;
}

/* The sampler says what lies beyond the border. */
kernel void
ink (read_only image2d_t in, sampler_t border, write_only image2d_t out)
{
  int2 at = (int2) (get_global_id (0), get_global_id (1));

  if (any (at >= get_image_dim (in)))
    return;

  /* Sobel's operator. */
  int2 slope = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      slope += (int2) (dx * (2 - dy * dy), dy * (2 - dx * dx))
               * brightness (read_imageui (in, border, at + (int2) (dx, dy)));

  uint light = 255 - min (abs (slope.x) + abs (slope.y), 255u);
  uint4 pixel = read_imageui (in, border, at);

  write_imageui (out, at, (uint4) (pixel.xyz * light / 255, pixel.w));
}
