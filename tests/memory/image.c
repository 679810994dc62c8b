/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Images and samplers. */

#include "ccl-test-objects.h"

#define SIZE(image, param) ccl_image_get_info_scalar (image, CL_IMAGE_##param, size_t, NULL)

/* A pixel is as large as a cl_int. */
static const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
static const size_t zero[] = { 0, 0, 0 }, whole[] = { 3, 2, 1 }, column[] = { 1, 2, 1 },
                    right[] = { 2, 0, 0 };

static CCLImage *
new_image (Fixture *f, cl_int pixels[6])
{
  CCLImageDesc desc = CCL_IMAGE_DESC_BLANK;

  desc.image_type = CL_MEM_OBJECT_IMAGE2D;
  desc.image_width = 3;
  desc.image_height = 2;
  return ccl_image_new_v (f->ctx, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format, &desc, pixels,
                          &f->err);
}

static void
assert_pixels (Fixture *f, CCLImage *image, const cl_int wanted[6])
{
  cl_int found[6] = { 0 };

  assert_named (
      ccl_image_enqueue_read (image, f->queue, CL_TRUE, zero, whole, 0, 0, found, NULL, &f->err),
      "READ_IMAGE");
  g_assert_cmpmem (found, sizeof found, wanted, sizeof found);
}

static void
test_keys (Fixture *f)
{
  cl_int pixels[] = { 1, 2, 3, 0, 4, 5, 6, 0 };
  g_autoptr (CCLImage) flat = ccl_image_new (
      f->ctx, CL_MEM_COPY_HOST_PTR, &format, pixels, &f->err, "image_width", (size_t) 9,
      "image_height", (size_t) 2, "num_samples", (cl_uint) 0, "num_mip_levels", (cl_uint) 0,
      "memobj", NULL, "image_slice_pitch", (size_t) 0, "image_row_pitch", (size_t) 0, "image_type",
      (cl_mem_object_type) CL_MEM_OBJECT_IMAGE2D, "image_width", (size_t) 4, NULL);
  g_autoptr (CCLImage) deep = ccl_image_new (
      f->ctx, 0, &format, NULL, &f->err, "image_type", (cl_mem_object_type) CL_MEM_OBJECT_IMAGE3D,
      "image_width", (size_t) 2, "image_height", (size_t) 3, "image_depth", (size_t) 4, NULL);
  g_autoptr (CCLImage) array =
      ccl_image_new (f->ctx, 0, &format, NULL, &f->err, "image_type",
                     (cl_mem_object_type) CL_MEM_OBJECT_IMAGE1D_ARRAY, "image_width", (size_t) 2,
                     "image_array_size", (size_t) 5, NULL);

  g_assert_no_error (f->err);
  g_assert_cmpuint (SIZE (flat, WIDTH), ==, 4);
  assert_pixels (f, flat, (cl_int[]){ 1, 2, 3, 4, 5, 6 });
  g_assert_cmpuint (SIZE (deep, HEIGHT), ==, 3);
  g_assert_cmpuint (SIZE (deep, DEPTH), ==, 4);
  g_assert_cmpuint (SIZE (array, ARRAY_SIZE), ==, 5);
}

static void
test_refusals (Fixture *f)
{
  g_autoptr (CCLImage) image = new_image (f, (cl_int[6]){ 0 });
  cl_int host[6];

  g_assert_null (ccl_image_new (f->ctx, 0, &format, NULL, &f->err, "width", (size_t) 1, NULL));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "'width'");
  g_assert_null (ccl_image_new (f->ctx, 0, NULL, NULL, &f->err, "image_type",
                                (cl_mem_object_type) CL_MEM_OBJECT_IMAGE2D, "image_width",
                                (size_t) 1, "image_height", (size_t) 1, NULL));
  assert_verdict (&f->err, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  g_assert_null (
      ccl_image_enqueue_read (image, f->queue, CL_TRUE, right, whole, 0, 0, host, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "3 x 2 x 1");
}

static void
test_no_keys (Fixture *f)
{
  g_autoptr (CCLImage) image = ccl_image_new (f->ctx, 0, NULL, NULL, &f->err, NULL);

  g_assert_null (image);
  g_assert_cmpuint (f->err->domain, ==, CCL_OCL_ERROR);
  g_clear_error (&f->err);
}

/* Such a queue has no wrapper for its device yet. */
static void
test_wrapped_queue (Fixture *f)
{
  g_autoptr (CCLImage) image = new_image (f, (cl_int[]){ 1, 2, 3, 4, 5, 6 });
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 0, 0, 0);
  g_autoptr (CCLQueue) queue = ccl_queue_new_wrap (
      clCreateCommandQueue (ccl_context_unwrap (f->ctx), ccl_device_unwrap (f->device), 0, NULL));

  ccl_image_enqueue_copy_to_buffer (image, buffer, queue, zero, column, 4, NULL, &f->err);
  ccl_queue_finish (queue, &f->err);
  assert_holds (f, buffer, 0, 1, 4);
}

/* On Rusticl, some of an image's commands have the type of a buffer's. */
static void
assert_image_command (Fixture *f, CCLEvent *event, const char *name)
{
  g_assert_nonnull (event);
  if (!test_driver_is (f, "rusticl"))
    assert_named (event, name);
}

static void
test_transfers (Fixture *f)
{
  g_autoptr (CCLImage) a = new_image (f, (cl_int[]){ 1, 2, 3, 4, 5, 6 });
  g_autoptr (CCLImage) b = new_image (f, (cl_int[6]){ 0 });
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 0, 0, 0);

  assert_image_command (f,
                        ccl_image_enqueue_write (a, f->queue, CL_TRUE, right, column, 8, 0,
                                                 (cl_int[]){ 7, 0, 8, 0 }, NULL, &f->err),
                        "WRITE_IMAGE");
  assert_pixels (f, a, (cl_int[]){ 1, 2, 7, 4, 5, 8 });
  assert_named (ccl_image_enqueue_copy (a, b, f->queue, right, zero, column, NULL, &f->err),
                "COPY_IMAGE");
  assert_pixels (f, b, (cl_int[]){ 7, 0, 0, 8, 0, 0 });
  assert_image_command (
      f, ccl_image_enqueue_copy_to_buffer (a, buffer, f->queue, zero, column, 4, NULL, &f->err),
      "COPY_IMAGE_TO_BUFFER");
  assert_holds (f, buffer, 0, 1, 4);
  assert_named (
      ccl_buffer_enqueue_copy_to_image (buffer, b, f->queue, 4, right, column, NULL, &f->err),
      "COPY_BUFFER_TO_IMAGE");
  assert_pixels (f, b, (cl_int[]){ 7, 0, 1, 8, 0, 4 });
  assert_image_command (
      f,
      ccl_image_enqueue_fill (b, f->queue, (cl_uint[]){ 1, 1, 1, 1 }, zero, column, NULL, &f->err),
      "FILL_IMAGE");
  assert_pixels (f, b, (cl_int[]){ 0x01010101, 0, 1, 0x01010101, 0, 4 });
}

static void
test_map (Fixture *f)
{
  g_autoptr (CCLImage) image = new_image (f, (cl_int[]){ 1, 2, 3, 4, 5, 6 });
  CCLEvent *event = NULL;
  size_t pitch = 0;
  cl_int *mapped = ccl_image_enqueue_map (image, f->queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                          zero, whole, &pitch, NULL, NULL, &event, &f->err);

  assert_named (event, "MAP_IMAGE");
  g_assert_cmpint (mapped[pitch / 4], ==, 4);
  mapped[pitch / 4 + 1] = 9;
  assert_named (ccl_image_enqueue_unmap (image, f->queue, mapped, NULL, &f->err),
                "UNMAP_MEM_OBJECT");
  assert_pixels (f, image, (cl_int[]){ 1, 2, 3, 4, 9, 6 });
}

/* Takes @sampler. */
static void
assert_sampler (CCLSampler *sampler, cl_bool normalized, cl_addressing_mode addressing,
                cl_filter_mode filter)
{
  assert_count (sampler, 1);
  g_assert_cmpuint (
      ccl_sampler_get_info_scalar (sampler, CL_SAMPLER_NORMALIZED_COORDS, cl_bool, NULL), ==,
      normalized);
  g_assert_cmphex (
      ccl_sampler_get_info_scalar (sampler, CL_SAMPLER_ADDRESSING_MODE, cl_addressing_mode, NULL),
      ==, addressing);
  g_assert_cmphex (
      ccl_sampler_get_info_scalar (sampler, CL_SAMPLER_FILTER_MODE, cl_filter_mode, NULL), ==,
      filter);
  ccl_sampler_destroy (sampler);
}

static void
test_samplers (Fixture *f)
{
  const cl_sampler_properties linear[] = { CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0 };

  assert_sampler (ccl_sampler_new (f->ctx, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, &f->err),
                  CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR);
  assert_sampler (ccl_sampler_new_full (f->ctx, NULL, &f->err), CL_TRUE, CL_ADDRESS_CLAMP,
                  CL_FILTER_NEAREST);
  assert_sampler (ccl_sampler_new_full (f->ctx, linear + 2, &f->err), CL_TRUE, CL_ADDRESS_CLAMP,
                  CL_FILTER_NEAREST);
  assert_sampler (ccl_sampler_new_full (f->ctx, linear, &f->err), CL_TRUE, CL_ADDRESS_CLAMP,
                  CL_FILTER_LINEAR);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/image/keys", test_keys);
  test_add ("/image/refusals", test_refusals);
  test_add ("/image/no-keys", test_no_keys);
  test_add ("/image/transfers", test_transfers);
  test_add ("/image/wrapped-queue", test_wrapped_queue);
  test_add ("/image/map", test_map);
  test_add ("/image/samplers", test_samplers);
  return g_test_run ();
}
