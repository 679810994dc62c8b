/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The functions that are there for bindings, from C, where the sanitizers can watch them. */

#include "ccl-test.h"

static CCLProgram *
load (Fixture *f)
{
  CCLProgram *program = ccl_program_load (
      f->ctx, g_test_get_filename (G_TEST_DIST, "bindings", "kernels.cl", NULL), NULL, &f->err);

  g_assert_no_error (f->err);
  return program;
}

typedef GValue Arg;

static void
free_arg (Arg *arg)
{
  g_boxed_free (G_TYPE_VALUE, arg);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Arg, free_arg)

static GList *
new_args (guint n_args)
{
  GList *args = NULL;

  for (guint i = 0; i < n_args; i++)
    args = g_list_prepend (args, g_new0 (GValue, 1));
  return args;
}

static GValue *
reset (GList *args, guint index, GType type)
{
  GValue *value = g_list_nth_data (args, index);

  g_value_unset (value);
  return g_value_init (value, type);
}

static void
assert_bytes (GBytes *bytes, const void *expected, size_t size)
{
  g_assert_nonnull (bytes);
  g_assert_cmpmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), expected, size);
  g_bytes_unref (bytes);
}

static void
test_ranges (void)
{
  g_autoptr (GError) err = NULL;
  const size_t sizes[] = { 5, 6, 7, 8 };
  g_autoptr (CCLRange) exact = ccl_range_new (sizes, 1, &err);
  g_autoptr (CCLRange) padded = ccl_range_new_padded (sizes, 2, &err);
  g_autoptr (CCLRange) local = ccl_range_with_local (padded, sizes + 1, 1, &err);
  g_autoptr (CCLRange) offset = ccl_range_with_offset (local, sizes + 2, 2, &err);
  g_autoptr (CCLRange) copy = g_boxed_copy (CCL_TYPE_RANGE, offset);
  const CCLRange expected[] = {
    CCL_RANGE (5),
    CCL_WITH_OFFSET (CCL_WITH_LOCAL (CCL_RANGE_PADDED (5, 6), 6), 7, 8),
  };

  g_assert_no_error (err);
  g_assert_cmpmem (exact, sizeof *exact, &expected[0], sizeof *exact);
  g_assert_cmpmem (copy, sizeof *copy, &expected[1], sizeof *copy);

  g_assert_null (ccl_range_with_local (ccl_range_new (sizes, 4, &err), sizes, 1, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_ARGS, "not 4");
  g_assert_null (ccl_range_new_padded (NULL, 0, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_ARGS, "not 0");
  g_assert_null (ccl_range_with_offset (exact, sizes, 2, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_ARGS, "2 numbers");
}

static void
test_values (Fixture *f)
{
  const struct
  {
    cl_int count;
    cl_float scale;
  } params = { 6, 7 };
  const cl_int4 vector = { { 1, 2, 3, 4 } };
  const cl_ulong expected[] = { G_MAXUINT32, (cl_ulong) G_MININT64, G_MAXUINT64, 200, 1, 42, 4 };
  const CCLRange one = CCL_RANGE (1);
  g_autoptr (CCLProgram) program = load (f);
  CCLKernel *echo = ccl_program_get_kernel (program, "echo", &f->err);
  g_autoptr (CCLBuffer) out = ccl_buffer_new (f->ctx, 0, sizeof expected, NULL, &f->err);
  g_autoptr (CCLLocalMemory) local = ccl_local_memory_new (16);
  g_autolist (Arg) args = new_args (9);

  g_value_set_object (reset (args, 0, G_TYPE_OBJECT), out);
  g_value_set_uint (reset (args, 1, G_TYPE_UINT), G_MAXUINT32);
  g_value_set_int64 (reset (args, 2, G_TYPE_INT64), G_MININT64);
  g_value_set_uint64 (reset (args, 3, G_TYPE_UINT64), G_MAXUINT64);
  g_value_set_float (reset (args, 4, G_TYPE_FLOAT), 200);
  g_value_take_boxed (reset (args, 6, G_TYPE_BYTES), g_bytes_new (&params, sizeof params));
  g_value_take_boxed (reset (args, 7, G_TYPE_BYTES), g_bytes_new (&vector, sizeof vector));
  g_value_set_boxed (reset (args, 8, CCL_TYPE_LOCAL_MEMORY), local);
  g_assert_true (ccl_kernel_launch (echo, f->queue, &one, args, &f->err));
  assert_bytes (ccl_buffer_read_bytes (out, f->queue, &f->err), expected, sizeof expected);

  g_value_take_boxed (reset (args, 7, CCL_TYPE_VECTOR),
                      ccl_vector_new ("float4", &vector, sizeof vector));
  g_assert_false (ccl_kernel_launch (echo, f->queue, &one, args, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "argument 7", "float4");

  g_autoptr (CCLVector) typed = ccl_vector_new ("int4", &vector, sizeof vector);
  g_value_set_boxed (reset (args, 7, CCL_TYPE_VECTOR), typed);
  g_assert_true (ccl_kernel_launch (echo, f->queue, &one, args, &f->err));
  assert_bytes (ccl_buffer_read_bytes (out, f->queue, &f->err), expected, sizeof expected);

  g_value_set_int (reset (args, 1, G_TYPE_INT), -1);
  g_assert_false (ccl_kernel_launch (echo, f->queue, &one, args, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "argument 1", "int -1");

  g_value_set_pointer (reset (args, 0, G_TYPE_POINTER), &f);
  g_assert_null (ccl_kernel_launch_full (echo, f->queue, &one, args, NULL, 0, &f->err));
  g_assert_false (ccl_kernel_launch (NULL, NULL, NULL, NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "'echo'", "argument 0", "gpointer");
}

static cl_int
get_status (CCLEvent *event)
{
  return ccl_event_get_info_scalar (event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, NULL);
}

static void
test_events (Fixture *f)
{
  const float three = 3, nine = 9;
  const CCLRange one = CCL_RANGE (1);
  g_autoptr (CCLProgram) program = load (f);
  CCLKernel *saxpy = ccl_program_get_kernel (program, "saxpy", &f->err);
  g_autoptr (CCLBuffer) x = ccl_buffer_new_copy (f->ctx, &three, sizeof three, &f->err);
  g_autoptr (CCLQueue) other = ccl_queue_new (f->ctx, NULL, 0, &f->err);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  g_autolist (Arg) args = new_args (3);

  g_value_set_int (reset (args, 0, G_TYPE_INT), 2);
  g_value_set_object (reset (args, 1, CCL_TYPE_BUFFER), x);
  g_value_set_object (reset (args, 2, CCL_TYPE_BUFFER), x);

  g_autoptr (CCLEvent) launch =
      ccl_kernel_launch_full (saxpy, f->queue, &one, args, &gate, 1, &f->err);
  CCLEvent *barrier = ccl_queue_enqueue_wait (other, &launch, 1, &f->err);

  g_assert_no_error (f->err);
  g_assert_cmpint (get_status (launch), >, CL_RUNNING);
  g_assert_cmpint (get_status (barrier), >, CL_COMPLETE);
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  g_assert_true (ccl_event_wait_sync (launch, &f->err));
  g_assert_cmpint (get_status (launch), ==, CL_COMPLETE);
  assert_bytes (ccl_buffer_read_bytes (x, other, &f->err), &nine, sizeof nine);

  g_assert_null (ccl_queue_enqueue_wait (other, (CCLEvent *[]){ launch, NULL }, 2, &f->err));
  g_assert_false (ccl_event_wait_sync (NULL, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "item 1");
}

static void
test_team (Fixture *f)
{
  const float ones[] = { 1, 1 }, threes[] = { 3, 3 };
  const CCLRange two = CCL_RANGE (2);
  g_autoptr (CCLProgram) program = load (f);
  CCLKernel *saxpy = ccl_program_get_kernel (program, "saxpy", &f->err);
  g_autoptr (CCLTeam) team = ccl_team_new (f->ctx, 0, &f->err);
  g_autoptr (CCLBuffer) x = ccl_buffer_new_copy (f->ctx, ones, sizeof ones, &f->err);
  g_autoptr (CCLBuffer) y = ccl_buffer_new_copy (f->ctx, ones, sizeof ones, &f->err);
  g_autoptr (CCLPart) whole = ccl_part_new (CCL_MEMOBJ (x), CCL_PART_WHOLE, 0, 0);
  g_autoptr (CCLPart) split = ccl_part_new (CCL_MEMOBJ (y), CCL_PART_SPLIT, sizeof (float), 0);
  g_autolist (Arg) args = new_args (3);

  g_clear_object (&x);
  g_value_set_int (reset (args, 0, G_TYPE_INT), 2);
  g_value_set_boxed (reset (args, 1, CCL_TYPE_PART), whole);
  g_value_set_boxed (reset (args, 2, CCL_TYPE_PART), split);
  g_assert_true (ccl_kernel_launch_on_team (saxpy, team, &two, args, &f->err));
  assert_bytes (ccl_buffer_read_bytes (y, f->queue, &f->err), threes, sizeof threes);
}

static void
test_buffer (Fixture *f)
{
  const size_t size = 4;
  g_autoptr (CCLContext) ctx = ccl_context_new_for_devices (&f->device, 1, &f->err);
  g_autoptr (CCLQueue) queue = ccl_queue_new (ctx, f->device, 0, &f->err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (ctx, "abcd", size, &f->err);
  g_autoptr (GBytes) two = g_bytes_new ("xy", 2), five = g_bytes_new ("12345", 5);

  g_assert_true (ccl_buffer_write_bytes (buffer, queue, two, &f->err));
  assert_bytes (ccl_buffer_read_bytes (buffer, queue, &f->err), "xycd", size);
  assert_bytes (ccl_wrapper_get_info_bytes (CCL_WRAPPER (buffer), NULL, CL_MEM_SIZE,
                                            CCL_INFO_MEMOBJ, &f->err),
                &size, sizeof size);

  g_assert_false (ccl_buffer_write_bytes (buffer, queue, five, &f->err));
  g_assert_null (ccl_buffer_read_bytes (NULL, NULL, &f->err));
  g_assert_null (ccl_context_new_for_devices (NULL, 0, &f->err));
  g_assert_null (ccl_wrapper_get_info_bytes (NULL, NULL, CL_MEM_SIZE, CCL_INFO_MEMOBJ, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "5 bytes");
}

static void
test_addresses (Fixture *f)
{
  char host[5] = "";
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (f->ctx, "abcd", 4, &f->err);
  g_autoptr (CCLArray) array = ccl_array_new_for_buffer (f->queue, cl_short, buffer, &f->err);

  g_assert_true (ccl_write_from_address (G_OBJECT (buffer), f->queue, 3, "z", 1, &f->err));
  g_assert_true (ccl_write_from_address (G_OBJECT (array), f->queue, 0, "xy", 2, &f->err));
  g_assert_true (ccl_read_to_address (G_OBJECT (array), f->queue, 0, host, 4, &f->err));
  g_assert_cmpstr (host, ==, "xycz");
  g_assert_true (ccl_read_to_address (G_OBJECT (buffer), f->queue, 2, host, 2, &f->err));
  g_assert_cmpstr (host, ==, "czcz");

  g_assert_false (ccl_read_to_address (G_OBJECT (buffer), f->queue, 1, host, 4, &f->err));
  g_assert_false (ccl_write_from_address (NULL, NULL, 0, NULL, 1, &f->err));
  g_assert_null (ccl_memobj_watch_release (NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "4 bytes at offset 1");
}

static void
test_release (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, 0, 4, NULL, &f->err);
  g_autoptr (GCancellable) released = ccl_memobj_watch_release (CCL_MEMOBJ (buffer), &f->err);

  g_assert_no_error (f->err);
  g_assert_false (g_cancellable_is_cancelled (released));
  g_clear_object (&buffer);

  /* A driver may release it in a thread of its own. */
  for (int i = 0; i < 10000 && !g_cancellable_is_cancelled (released); i++)
    g_usleep (1000);
  g_assert_true (g_cancellable_is_cancelled (released));
}

static void
test_reduce_to_bytes (Fixture *f)
{
  const char *const names[] = { "x", NULL };
  const cl_int numbers[] = { 2, 3, 4 };
  const cl_long five = 5, sum = 9, product = 120;
  g_autoptr (CCLArray) x = ccl_array_new_copy (f->queue, numbers, 3, &f->err);
  g_autoptr (CCLVector) first = ccl_vector_new ("long", &five, sizeof five);
  g_autoptr (CCLVector) too_short = ccl_vector_new ("long", &five, 4);
  g_autolist (Arg) args = new_args (1);

  g_value_set_object (reset (args, 0, CCL_TYPE_ARRAY), x);
  assert_bytes (ccl_array_reduce_to_bytes (first, NULL, "x[i]", names, args, &f->err), &sum,
                sizeof sum);
  assert_bytes (ccl_array_reduce_to_bytes (first, "a * b", "x[i]", names, args, &f->err), &product,
                sizeof product);

  g_assert_null (ccl_array_reduce_to_bytes (too_short, NULL, "x[i]", names, args, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "long", "4 bytes");
}

static void
test_svm (Fixture *f)
{
  if (test_skip_unless (test_has_version (f, 200)
                            && ccl_device_get_info_scalar (f->device, CL_DEVICE_SVM_CAPABILITIES,
                                                           cl_bitfield, NULL)
                                   != 0,
                        "shared virtual memory"))
    return;

  g_autoptr (CCLSvm) svm = ccl_svm_new (f->ctx, 0, 4, 0, &f->err);
  g_autoptr (GBytes) four = g_bytes_new ("abcd", 4), five = g_bytes_new ("12345", 5);

  g_assert_true (ccl_svm_write_bytes (svm, f->queue, four, &f->err));
  g_assert_false (ccl_svm_write_bytes (svm, f->queue, five, NULL));
  assert_bytes (ccl_svm_read_bytes (svm, f->queue, &f->err), "abcd", 4);
}

static void
test_images (Fixture *f)
{
  const CCLImageDesc shapes[] = {
    { .image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 12 },
    { .image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 4, .image_array_size = 3 },
    { .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 3 },
    { .image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY,
      .image_width = 2,
      .image_height = 3,
      .image_array_size = 2 },
    { .image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = 2, .image_height = 3, .image_depth = 2 },
  };
  const char pixels[48] = "Twelve pixels, each of them with four channels.";
  g_autoptr (GBytes) all = g_bytes_new (pixels, 48), few = g_bytes_new (pixels, 47);

  if (test_skip_without_images (f))
    return;

  for (size_t i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autoptr (CCLImage) image =
          ccl_image_new_with_format (f->ctx, 0, CL_RGBA, CL_UNSIGNED_INT8, &shapes[i], &f->err);

      ccl_image_write_bytes (image, f->queue, all, &f->err);
      g_assert_no_error (f->err);
      assert_bytes (ccl_image_read_bytes (image, f->queue, &f->err), pixels, sizeof pixels);

      g_assert_false (ccl_image_write_bytes (image, f->queue, few, &f->err));
      g_assert_null (ccl_image_read_bytes (NULL, NULL, &f->err));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "47 bytes", "of 48");
    }
}

static void
test_error_codes (void)
{
  g_autoptr (GEnumClass) codes = g_type_class_ref (CCL_TYPE_ERROR_CODE);

  g_assert_cmpstr (g_enum_get_value (codes, CCL_ERROR_INVALID_DATA)->value_nick, ==,
                   "invalid-data");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/bindings/ranges", test_ranges);
  test_add ("/bindings/values", test_values);
  test_add ("/bindings/events", test_events);
  test_add ("/bindings/team", test_team);
  test_add ("/bindings/buffer", test_buffer);
  test_add ("/bindings/addresses", test_addresses);
  test_add ("/bindings/release", test_release);
  test_add ("/bindings/reduce-to-bytes", test_reduce_to_bytes);
  test_add ("/bindings/svm", test_svm);
  test_add ("/bindings/images", test_images);
  test_add_bare ("/bindings/error-codes", test_error_codes);
  return g_test_run ();
}
