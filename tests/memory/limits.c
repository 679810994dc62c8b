/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Requests for memory that break a limit: the message has the limit. */

#include "ccl-test.h"

static const cl_image_format rgba = { CL_RGBA, CL_UNSIGNED_INT8 };
static const size_t zero[3];

/* Drivers differ in their statuses, so this takes any. */
#define assert_says(f, ...)                                                                        \
  assert_fails (&(f)->err, CCL_OCL_ERROR, (f)->err != NULL ? (f)->err->code : 0, __VA_ARGS__)

static void
test_size (Fixture *f)
{
  cl_ulong limit =
      ccl_device_get_info_scalar (f->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, &f->err);
  g_autofree char *text = g_strdup_printf ("is %" G_GUINT64_FORMAT " bytes", (guint64) limit);
  g_autoptr (CCLBufferPool) pool = ccl_buffer_pool_new (f->ctx, 0, &f->err);
  const size_t huge = G_MAXSIZE / 4 * 3;

  g_assert_null (ccl_buffer_new (f->ctx, CL_MEM_READ_WRITE, 0, NULL, &f->err));
  assert_says (f, "at least 1");
  if (test_skip_unless (limit < huge, "a limit that a size_t can pass"))
    return;

  g_assert_null (ccl_buffer_new (f->ctx, CL_MEM_READ_WRITE, huge, NULL, &f->err));
  assert_says (f, "limit", text);
  g_assert_null (ccl_buffer_pool_acquire (pool, f->queue, huge, &f->err));
  assert_says (f, "limit", text);
  g_assert_null (ccl_pinned_new (f->ctx, huge, &f->err));
  assert_says (f, "limit", text);
}

static void
test_alignment (Fixture *f)
{
  guint step =
      ccl_device_get_info_scalar (f->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, &f->err) / 8;
  g_autofree char *text = g_strdup_printf ("alignment, %u bytes", step);
  g_autoptr (CCLBuffer) whole =
      ccl_buffer_new (f->ctx, CL_MEM_READ_WRITE, (size_t) 2 * step, NULL, &f->err);
  g_autoptr (CCLBuffer) part = ccl_buffer_new_from_region (whole, 0, 4, 4, &f->err);

  if (!test_skip_unless (part == NULL, "a rule for the offsets of sub-buffers"))
    assert_fails (&f->err, CCL_OCL_ERROR, CL_MISALIGNED_SUB_BUFFER_OFFSET, "offset 4", text);
}

static void
test_image (Fixture *f)
{
  if (test_skip_without_images (f)
      || test_skip_unless (!test_driver_is (f, "Oclgrind"), "limits on images"))
    return;

  size_t widest =
      ccl_device_get_info_scalar (f->device, CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, &f->err);
  g_autofree char *limit = g_strdup_printf ("limit is %zu x ", widest);
  CCLImageDesc desc = { .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 3 };

  g_assert_null (
      ccl_image_new_v (f->ctx, 0, &(cl_image_format){ CL_RGB, CL_FLOAT }, &desc, NULL, &f->err));
  assert_says (f, "4 x 3 pixels of CL_RGB and CL_FLOAT", "does not support",
               "\n  CL_RGBA: ", "CL_UNORM_INT8");
  g_assert_null (
      ccl_image_new_v (f->ctx, 0, &(cl_image_format){ 7, CL_FLOAT }, &desc, NULL, &f->err));
  assert_says (f, "of 0x7 and CL_FLOAT");

  desc.image_width = widest + 1;

  /* NVIDIA's driver allows more than it reports. */
  g_autoptr (CCLImage) wide = ccl_image_new_v (f->ctx, 0, &rgba, &desc, NULL, &f->err);
  if (!test_skip_unless (wide == NULL, "a width limit that it enforces"))
    assert_says (f, limit);
}

static void
test_image_pitches (Fixture *f)
{
  if (test_skip_without_images (f))
    return;

  CCLImageDesc desc = { .image_type = CL_MEM_OBJECT_IMAGE3D,
                        .image_width = 4,
                        .image_height = 3,
                        .image_depth = 2,
                        .image_row_pitch = 4 };
  const size_t region[] = { 4, 3, 2 };
  cl_int pixels[4 * 3 * 2] = { [23] = 5 }, got[5 * 3 * 2] = { 0 };

  g_assert_null (ccl_image_new_v (f->ctx, CL_MEM_COPY_HOST_PTR, &rgba, &desc, pixels, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_IMAGE_DESCRIPTOR, "row pitch of 4", "16 bytes");
  desc.image_row_pitch = 16;
  desc.image_slice_pitch = 32;
  g_assert_null (ccl_image_new_v (f->ctx, CL_MEM_COPY_HOST_PTR, &rgba, &desc, pixels, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_IMAGE_DESCRIPTOR, "slice pitch of 32",
                "3 rows of 16");
  desc.image_slice_pitch = 48;

  g_autoptr (CCLImage) image =
      ccl_image_new_v (f->ctx, CL_MEM_COPY_HOST_PTR, &rgba, &desc, pixels, &f->err);

  ccl_image_enqueue_read (image, f->queue, CL_TRUE, zero, region, 12, 0, got, NULL, &f->err);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "row pitch of 12", "16 bytes");
  ccl_image_enqueue_write (image, f->queue, CL_TRUE, zero, region, 20, 48, got, NULL, &f->err);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "slice pitch of 48", "3 rows of 20");
  ccl_image_enqueue_read (image, f->queue, CL_TRUE, zero, region, 20, 60, got, NULL, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpint (got[28], ==, 5);
}

static void
test_buffer_pitches (Fixture *f)
{
  const size_t region[] = { 8, 2, 1 };
  char host[32] = { 0 };
  g_autoptr (CCLBuffer) a = ccl_buffer_new_copy (f->ctx, host, sizeof host, &f->err);
  g_autoptr (CCLBuffer) b = ccl_buffer_new_copy (f->ctx, host, sizeof host, &f->err);

  ccl_buffer_enqueue_read_rect (a, f->queue, CL_TRUE, zero, zero, region, 0, 0, 7, 0, host, NULL,
                                &f->err);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "row pitch of 7", "8 bytes");
  ccl_buffer_enqueue_write_rect (a, f->queue, CL_TRUE, zero, zero, region, 2, 0, 0, 0, host, NULL,
                                 &f->err);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "row pitch of 2");
  ccl_buffer_enqueue_copy_rect (a, b, f->queue, zero, zero, region, 8, 0, 4, 0, NULL, &f->err);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "row pitch of 4");
}

/* Only a GPU fails by itself after a faulty kernel, so a user event takes the kernel's place. */
static void
test_blame (Fixture *f)
{
  static const cl_int statuses[] = { CL_OUT_OF_RESOURCES, CL_INVALID_VALUE };

  for (gsize i = 0; i < G_N_ELEMENTS (statuses); i++)
    {
      g_autoptr (CCLEvent) event = ccl_user_event_new (f->ctx, &f->err);

      ccl_user_event_set_status (event, statuses[i], &f->err);
      g_assert_false (ccl_event_wait_sync (event, &f->err));
      g_assert_cmpint (g_pattern_match_simple ("*earlier kernel*CCL_DEBUG=sync*", f->err->message),
                       ==, i == 0);
      assert_says (f, "Cannot wait");
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/limits/size", test_size);
  test_add ("/limits/alignment", test_alignment);
  test_add ("/limits/image", test_image);
  test_add ("/limits/image-pitches", test_image_pitches);
  test_add ("/limits/buffer-pitches", test_buffer_pitches);
  test_add ("/limits/blame", test_blame);
  return g_test_run ();
}
