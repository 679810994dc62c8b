/* Images and samplers under other names. */

typedef sampler_t Sampler;
typedef image2d_t Picture;
typedef read_only image3d_t Volume;
typedef write_only image2d_t Canvas;

kernel void sample (global float *out, Picture picture, Volume volume, Sampler sampler)
{
  out[0] = read_imagef (picture, sampler, (float2) (1.75f, 0.5f)).x;
  out[1] = read_imagef (volume, sampler, (float4) (1.25f, 0.5f, 0.75f, 0)).x;
}

kernel void paint (Canvas canvas)
{
#ifndef CANNOT_PAINT
  write_imagef (canvas, (int2) (1, 0), (float4) (9));
#endif
}
