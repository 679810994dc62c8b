/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Buffers and images made with a property list. */

#include "ccl-test.h"

static const cl_mem_properties empty[] = { 0 }, unknown[] = { 0x7FFF, 1, 0 };
static cl_uchar bytes[] = { 1, 2, 3, 4, 5, 6, 7, 8 };

static gboolean
refused_as_old (Fixture *f)
{
  if (test_has_version (f, 300))
    return FALSE;

  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "memory properties", "3.0");
  return TRUE;
}

static gboolean
ignores_unknown (Fixture *f)
{
  return test_driver_is (f, "Intel");
}

static void
test_buffer (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_with_properties (
      f->ctx, empty, CL_MEM_COPY_HOST_PTR, sizeof bytes, bytes, &f->err);
  cl_uchar found[sizeof bytes] = { 0 };

  if (refused_as_old (f))
    return;

  ccl_buffer_read (buffer, f->queue, found, sizeof found, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpmem (found, sizeof found, bytes, sizeof bytes);

  if (ignores_unknown (f))
    return;
  g_assert_null (ccl_buffer_new_with_properties (f->ctx, unknown, 0, 8, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_PROPERTY, "8 bytes");
}

static void
test_image (Fixture *f)
{
  const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
  const CCLImageDesc desc = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                              .image_width = 2,
                              .image_height = 1 };
  cl_uchar found[sizeof bytes] = { 0 };

  if (test_skip_without_images (f))
    return;

  g_autoptr (CCLImage) image = ccl_image_new_with_properties (f->ctx, empty, CL_MEM_COPY_HOST_PTR,
                                                              &format, &desc, bytes, &f->err);
  if (refused_as_old (f))
    return;

  ccl_image_enqueue_read (image, f->queue, CL_TRUE, (size_t[]){ 0, 0, 0 }, (size_t[]){ 2, 1, 1 }, 0,
                          0, found, NULL, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpmem (found, sizeof found, bytes, sizeof bytes);

  if (ignores_unknown (f))
    return;
  g_assert_null (ccl_image_new_with_properties (f->ctx, unknown, 0, &format, &desc, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_PROPERTY, "image");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/properties/buffer", test_buffer);
  test_add ("/properties/image", test_image);
  return g_test_run ();
}
