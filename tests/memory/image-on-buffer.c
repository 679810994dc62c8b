/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test-objects.h"

static const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };

static void
test_storage (Fixture *f)
{
  if (test_skip_unless (g_getenv ("CCL_DEBUG") == NULL || !test_driver_is (f, "rusticl"),
                        "images on guarded buffers"))
    return;

  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1, 2, 3, 4);
  g_autoptr (CCLImage) image = ccl_image_new (f->ctx, 0, &format, NULL, &f->err, "image_type",
                                              (cl_mem_object_type) CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                              "image_width", (size_t) 4, "memobj", buffer, NULL);

  g_assert_no_error (f->err);
  assert_same (ccl_image_get_info_scalar (image, CL_IMAGE_BUFFER, cl_mem, &f->err),
               ccl_buffer_unwrap (buffer));
  assert_count (buffer, 1);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/image-on-buffer/storage", test_storage);
  return g_test_run ();
}
