/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Launches at the limits of a device and of a type: the last that is valid runs, and the next is
 * refused before the driver sees it. */

#include <float.h>
#include <math.h>

#include "ccl-test.h"

static CCLKernel *
new_kernel (Fixture *f, const char *name, size_t own_size)
{
  g_autofree char *options = g_strdup_printf ("-cl-kernel-arg-info -D OWN=%zu", own_size / 4);
  g_autoptr (CCLProgram) program =
      test_build (f, test_read_kernels ("kernel/kernels/limits.cl"), options);

  return ccl_kernel_new (program, name, &f->err);
}

static CCLBuffer *
new_zeros (Fixture *f)
{
  return ccl_buffer_new_copy (f->ctx, (cl_long[4]){ 0 }, sizeof (cl_long[4]), &f->err);
}

/* Reads the first int of @buffer, and clears it. */
static int
take_int (Fixture *f, CCLBuffer *buffer)
{
  int value = -1;

  ccl_buffer_read (buffer, f->queue, &value, sizeof value, &f->err);
  ccl_buffer_write (buffer, f->queue, &(int){ 0 }, sizeof value, &f->err);
  g_assert_no_error (f->err);
  return value;
}

#define assert_refused(f, launched, ...)                                                           \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_false (launched);                                                                     \
    assert_fails (&(f)->err, CCL_ERROR, CCL_ERROR_ARGS, __VA_ARGS__);                              \
  }                                                                                                \
  G_STMT_END

static size_t
get_local_limit (Fixture *f)
{
  return (size_t) ccl_device_get_info_scalar (f->device, CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong,
                                              &f->err);
}

/* PoCL 6.0 reports 0 for every kernel. */
static gboolean
skip_unless_reported (Fixture *f)
{
  g_autoptr (CCLKernel) kernel = new_kernel (f, "own_array", 1024);
  cl_ulong size = ccl_kernel_get_workgroup_info_scalar (kernel, f->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                                        cl_ulong, &f->err);

  g_assert_no_error (f->err);
  return test_skip_unless (size > 0, "a report of a kernel's local memory");
}

static void
test_own_array (Fixture *f)
{
  if (skip_unless_reported (f))
    return;

  size_t limit = get_local_limit (f), one = 1;
  g_autofree char *twice = g_strdup_printf ("%zu bytes of local memory", 2 * limit);
  g_autofree char *has = g_strdup_printf ("device has %zu", limit);
  g_autoptr (CCLKernel) full = new_kernel (f, "own_array", limit);
  g_autoptr (CCLKernel) over = new_kernel (f, "own_array", 2 * limit);
  g_autoptr (CCLBuffer) out = new_zeros (f);

  ccl_launch (full, f->queue, CCL_RANGE (1), &f->err, out);
  g_assert_cmpint (take_int (f, out), ==, 7);

  for (int i = 0; i < 2; i++)
    assert_refused (f, ccl_launch (over, f->queue, CCL_RANGE (1), &f->err, out), "'own_array'",
                    twice, has);

  ccl_kernel_set_args_and_enqueue_ndrange (over, f->queue, 1, NULL, &one, NULL, NULL, &f->err, out,
                                           NULL);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_OUT_OF_RESOURCES, twice, has);
  g_assert_cmpint (take_int (f, out), ==, 0);
}

static void
test_own_and_given (Fixture *f)
{
  if (skip_unless_reported (f))
    return;

  size_t limit = get_local_limit (f), n_left = limit / 4 / sizeof (int), one = 1;
  g_autofree char *own = g_strdup_printf ("%zu for its own arrays", limit / 4 * 3);
  g_autoptr (CCLKernel) kernel = new_kernel (f, "own_and_given", limit / 4 * 3);
  g_autoptr (CCLBuffer) out = new_zeros (f);

  /* NVIDIA keeps a few bytes for itself, and refuses the launch that leaves it none. */
  size_t n_given = n_left;
  if (test_driver_is (f, "NVIDIA"))
    {
      ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, out, CCL_LOCAL (n_left, int), 0);
      assert_fails (&f->err, CCL_OCL_ERROR, CL_OUT_OF_RESOURCES, "the driver needs");
      n_given -= 4;
    }

  int last = (int) n_given - 1;

  /* Twice, since a kernel remembers the last verdict. */
  for (int i = 0; i < 2; i++)
    {
      ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, out, CCL_LOCAL (n_given, int), last);
      g_assert_cmpint (take_int (f, out), ==, 12);
      assert_refused (f,
                      ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, out,
                                  CCL_LOCAL (n_left + 1, int), last),
                      "local memory", own);
    }

  for (int i = 0; i < 2; i++)
    {
      ccl_kernel_set_args_and_enqueue_ndrange (kernel, f->queue, 1, NULL, &one, NULL, NULL, &f->err,
                                               out, ccl_arg_local (n_given, int),
                                               ccl_arg_priv (last, int), NULL);
      g_assert_cmpint (take_int (f, out), ==, 12);
      ccl_kernel_set_arg (kernel, 1, ccl_arg_local (2 * n_left, int));
      ccl_kernel_enqueue_ndrange (kernel, f->queue, 1, NULL, &one, NULL, NULL, &f->err);
      assert_fails (&f->err, CCL_OCL_ERROR, CL_OUT_OF_RESOURCES, "local memory", own);
    }
}

static void
test_ranges (Fixture *f)
{
  g_autoptr (CCLKernel) count = new_kernel (f, "count", 4);
  g_autoptr (CCLBuffer) out = new_zeros (f);
  g_autoptr (CCLTeam) team = ccl_team_new (f->ctx, 0, &f->err);
  const size_t root = (size_t) 1 << 30;
  const struct
  {
    CCLRange range;
    const char *text;
  } cases[] = {
    { CCL_WITH_LOCAL (CCL_RANGE (64), 8, 8),
      "local size 8 x 8 has 2 dimensions, and the range 64 has 1" },
    { CCL_WITH_LOCAL (CCL_RANGE_PADDED (8, 8), 2, 1, 2), "2 x 1 x 2 has 3 dimensions" },
    { CCL_WITH_LOCAL (CCL_RANGE (0), 1, 2), "has 2 dimensions" },
    { CCL_WITH_OFFSET (CCL_RANGE (4), 0, 5), "offset 0 x 5 has 2 dimensions" },
    { CCL_WITH_LOCAL (CCL_RANGE_PADDED (G_MAXSSIZE), 2), "overflows" },
    { CCL_WITH_LOCAL (CCL_RANGE (1, 1, 1), root, root, root), "overflows" },
    { CCL_RANGE (root, root, root), "overflows with global size 1073741824 x" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      assert_refused (f, ccl_launch (count, f->queue, cases[i].range, &f->err, out), cases[i].text);
      assert_refused (f, ccl_tune (count, f->queue, cases[i].range, &f->err, out), cases[i].text);
      assert_refused (f, ccl_team_launch (team, count, cases[i].range, &f->err, CCL_WHOLE (out)),
                      cases[i].text);
    }
  assert_refused (
      f, ccl_launch (count, f->queue, CCL_WITH_LOCAL (CCL_RANGE_PADDED (100), -1), &f->err, out),
      "overflows");
  g_assert_cmpint (take_int (f, out), ==, 0);

  ccl_launch (count, f->queue, CCL_WITH_LOCAL (CCL_RANGE_PADDED (5), 4, 1, 1), &f->err, out);
  ccl_launch (count, f->queue, CCL_WITH_OFFSET (CCL_RANGE (3), 7, 0, 0), &f->err, out);
  ccl_launch (count, f->queue, ((CCLRange){ .dims = 1, .global = { 4 }, .local = { 4 } }), &f->err,
              out);
  g_assert_cmpint (take_int (f, out), ==, 8 + 3 + 4);
}

static void
test_long_double (Fixture *f)
{
  if (test_skip_unless (LDBL_MANT_DIG >= 64, "a long double wider than a double"))
    return;

  g_autoptr (CCLKernel) numbers = new_kernel (f, "numbers", 4);
  g_autoptr (CCLBuffer) out = new_zeros (f);
  const CCLRange one = CCL_RANGE (1);
  cl_long got[3];

  ccl_launch (numbers, f->queue, one, &f->err, out, -0x1p62L - 1, 0x1p64L - 1, 0.1L);
  ccl_buffer_read (out, f->queue, got, sizeof got, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpint (got[0], ==, -((cl_long) 1 << 62) - 1);
  g_assert_cmpint (got[1], ==, -1);
  g_assert_cmphex (got[2], ==, 0x3DCCCCCD);

  ccl_launch (numbers, f->queue, one, &f->err, out, 3.0L, 0.0L, HUGE_VALL);
  g_assert_no_error (f->err);
  assert_refused (f, ccl_launch (numbers, f->queue, one, &f->err, out, 1 + LDBL_EPSILON, 0, 0),
                  "long double near 1", "exactly");
  assert_refused (f, ccl_launch (numbers, f->queue, one, &f->err, out, -0x1p63L - 1, 0, 0),
                  "exactly");
  assert_refused (f, ccl_launch (numbers, f->queue, one, &f->err, out, 0, 0, LDBL_MAX),
                  "long double beyond", "overflows");

  if (ccl_device_get_info_scalar (f->device, CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config, NULL)
      != 0)
    {
      g_autoptr (CCLKernel) wide = new_kernel (f, "wide", 4);

      g_assert_true (ccl_launch (wide, f->queue, one, &f->err, out, (long double) DBL_MAX));
      assert_refused (f, ccl_launch (wide, f->queue, one, &f->err, out, -LDBL_MAX), "double d",
                      "overflows");
    }
  ccl_queue_finish (f->queue, &f->err);
}

static CCLImage *
new_image (Fixture *f, cl_mem_flags flags, cl_mem_object_type type)
{
  const CCLImageDesc desc = { .image_type = type,
                              .image_width = 2,
                              .image_height = 2,
                              .image_depth = type == CL_MEM_OBJECT_IMAGE3D ? 2 : 0 };

  return ccl_image_new_v (f->ctx, flags | CL_MEM_COPY_HOST_PTR,
                          &(cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 }, &desc, (guint8[32]){ 9 },
                          &f->err);
}

static void
test_images (Fixture *f)
{
  if (test_skip_without_images (f))
    return;

  g_autoptr (CCLKernel) copy = new_kernel (f, "copy_pixel", 4);
  g_autoptr (CCLKernel) read_volume = new_kernel (f, "read_volume", 4);
  g_autoptr (CCLImage) source = new_image (f, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D);
  g_autoptr (CCLImage) sink = new_image (f, CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE2D);
  g_autoptr (CCLImage) volume = new_image (f, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D);
  g_autoptr (CCLBuffer) out = new_zeros (f);
  const CCLRange one = CCL_RANGE (1);

  ccl_launch (copy, f->queue, one, &f->err, source, sink);
  ccl_launch (read_volume, f->queue, one, &f->err, volume, out);
  g_assert_cmpint (take_int (f, out), ==, 9);

  assert_refused (f, ccl_launch (read_volume, f->queue, one, &f->err, source, out), "argument 0",
                  "those of image2d_t, not of image3d_t");
  assert_refused (f, ccl_launch (copy, f->queue, one, &f->err, volume, sink),
                  "those of image3d_t, not of image2d_t");
  assert_refused (f, ccl_launch (copy, f->queue, one, &f->err, sink, sink), "argument 0",
                  "CL_MEM_WRITE_ONLY");
  assert_refused (f, ccl_launch (copy, f->queue, one, &f->err, source, source), "argument 1",
                  "CL_MEM_READ_ONLY");
}

#define SEVEN(n) n, n, n, n, n, n, n

static void
test_most_arguments (Fixture *f)
{
  g_autoptr (CCLKernel) most = new_kernel (f, "most", 4);
  g_autoptr (CCLBuffer) out = new_zeros (f);
  int got[2];

  ccl_launch (most, f->queue, CCL_RANGE (1), &f->err, out, SEVEN (1), SEVEN (2), SEVEN (3),
              SEVEN (4), SEVEN (5), SEVEN (6), SEVEN (7), SEVEN (8), SEVEN (9));
  ccl_buffer_read (out, f->queue, got, sizeof got, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpint (got[0], ==, 315);
  g_assert_cmpint (got[1], ==, 9);
}

/* A team's devices write to copies, so the first argument would be read as it was before. */
static void
test_team_overlap (Fixture *f)
{
  const char *source = "kernel void twice (global const int *in, global int *out)"
                       "{ out[get_global_id (0)] = 2 * in[0]; }";
  size_t step =
      ccl_device_get_info_scalar (f->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, &f->err) / 8;
  g_autofree int *host = g_malloc0 (2 * step);
  g_autoptr (CCLKernel) twice = ccl_kernel_new_from_source (f->ctx, source, "twice", &f->err);
  g_autoptr (CCLTeam) team = ccl_team_new (f->ctx, 0, &f->err);

  host[step / sizeof (int)] = 21;

  g_autoptr (CCLBuffer) whole = ccl_buffer_new_copy (f->ctx, host, 2 * step, &f->err);
  g_autoptr (CCLBuffer) head =
      ccl_buffer_new_from_region (whole, CL_MEM_READ_ONLY, 0, step, &f->err);
  g_autoptr (CCLBuffer) tail =
      ccl_buffer_new_from_region (whole, CL_MEM_READ_ONLY, step, step, &f->err);
  g_autoptr (CCLBuffer) on_host =
      ccl_buffer_new (f->ctx, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, step, host, &f->err);

  assert_refused (f,
                  ccl_team_launch (team, twice, CCL_RANGE (4), &f->err, CCL_WHOLE (head),
                                   CCL_SPLIT (whole, sizeof (int))),
                  "argument 0", "overlaps argument 1");
  assert_refused (f,
                  ccl_team_launch (team, twice, CCL_RANGE (4), &f->err, CCL_WHOLE (on_host),
                                   CCL_SPLIT (CCL_HOST (host, step), sizeof (int))),
                  "overlaps argument 1");

  ccl_team_launch (team, twice, CCL_RANGE (4), &f->err, CCL_WHOLE (tail),
                   CCL_SPLIT (whole, sizeof (int)));
  g_assert_cmpint (take_int (f, whole), ==, 42);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/limits/own-array", test_own_array);
  test_add ("/limits/own-and-given", test_own_and_given);
  test_add ("/limits/ranges", test_ranges);
  test_add ("/limits/long-double", test_long_double);
  test_add ("/limits/images", test_images);
  test_add ("/limits/most-arguments", test_most_arguments);
  test_add ("/limits/team-overlap", test_team_overlap);
  return g_test_run ();
}
