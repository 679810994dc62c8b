/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Making arrays, moving their elements, and giving them to kernels. */

#include "ccl-test.h"

typedef struct
{
  int id;
  float mass[2];
} Body;

#define assert_type(T, name)                                                                       \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr (CCLArray) made = ccl_array_new (f->queue, T, 3, &f->err);                           \
    T got[3];                                                                                      \
    static const T zeros[3];                                                                       \
                                                                                                   \
    g_assert_cmpstr (ccl_array_get_element_type (made), ==, name);                                 \
    g_assert_cmpuint (ccl_array_get_element_size (made), ==, sizeof (T));                          \
    g_assert_true (ccl_array_read (made, got, 3, &f->err));                                        \
    g_assert_cmpmem (got, sizeof got, zeros, sizeof zeros);                                        \
  }                                                                                                \
  G_STMT_END

static void
test_types (Fixture *f)
{
  assert_type (signed char, "char");
  assert_type (guint8, "uchar");
  assert_type (_Bool, "uchar");
  assert_type (cl_short, "short");
  assert_type (guint16, "ushort");
  assert_type (int, "int");
  assert_type (unsigned, "uint");
  assert_type (long long, "long");
  assert_type (cl_ulong, "ulong");
  assert_type (size_t, sizeof (size_t) == 8 ? "ulong" : "uint");
  assert_type (float, "float");
  assert_type (double, "double");
  assert_type (cl_float3, "float4");
  assert_type (cl_uchar16, "uchar16");
  assert_type (Body, "Body");

  g_assert_null (ccl_array_new_typed (f->queue, "flaot", 0, 1, &f->err));
  assert_bad_args (f, "'flaot'", "without their size");
  g_assert_null (ccl_array_new_typed (f->queue, "float", 8, 1, &f->err));
  assert_bad_args (f, "float has 4");
  g_assert_null (ccl_array_new_copy_typed (f->queue, "int", 0, "12345", 5, &f->err));
  assert_bad_args (f, "5 bytes into elements of 4");
}

static void
test_transfers (Fixture *f)
{
  const int numbers[] = { 0, 1, 2, 3, 4, 5, 6 };
  int got[7];
  float wrong[7] = { 0 };
  g_autoptr (CCLArray) all = ccl_array_new_copy (f->queue, numbers, 7, &f->err);
  g_autoptr (CCLArray) tail = ccl_array_slice (all, 1, 6, &f->err);
  g_autoptr (CCLArray) middle = ccl_array_slice (tail, 2, 3, &f->err);

  g_assert_true (ccl_array_get_queue (middle) == f->queue);
  g_assert_cmpuint (ccl_array_get_length (middle), ==, 3);
  ccl_array_write (middle, numbers, 2, &f->err);
  ccl_array_read (all, got, 7, &f->err);
  g_assert_cmpmem (got, sizeof got, ((int[]){ 0, 1, 2, 0, 1, 5, 6 }), sizeof got);

  g_autoptr (GBytes) bytes = ccl_array_read_bytes (middle, &f->err);
  g_assert_cmpmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), got + 3, 12);

  ccl_array_read (middle, got, 4, &f->err);
  assert_bad_args (f, "array.c:", "test_transfers(): Cannot read 4 elements of an array of 3");
  ccl_array_write (middle, got, -1, &f->err);
  assert_bad_args (f, "Cannot write", "of an array of 3");
  ccl_array_read (middle, wrong, 1, &f->err);
  assert_bad_args (f, "array of int through a pointer to float");
  ccl_array_write (middle, (void *) got, 1, &f->err);
  assert_bad_args (f, "void pointer");
  g_assert_null (ccl_array_slice (middle, 2, 2, &f->err));
  assert_bad_args (f, "array.c:", "2 elements at index 2 of an array of 3");
  g_assert_null (ccl_array_slice (middle, 2, G_MAXSIZE, &f->err));
  assert_bad_args (f, "at index 2");
  g_assert_null (ccl_array_new (f->queue, int, -1, &f->err));
  assert_bad_args (f, "array.c:", "largest buffer");
}

static void
test_empty (Fixture *f)
{
  int *none = NULL;
  g_autoptr (CCLArray) empty = ccl_array_new_copy (f->queue, none, 0, &f->err);
  g_autoptr (CCLArray) some = ccl_array_new (f->queue, int, 3, &f->err);
  g_autoptr (CCLArray) end = ccl_array_slice (some, 3, 0, &f->err);
  g_autoptr (GBytes) bytes = ccl_array_read_bytes (end, &f->err);

  g_assert_true (ccl_array_read (empty, none, 0, &f->err));
  g_assert_nonnull (ccl_array_get_buffer (end, &f->err));
  g_assert_cmpuint (g_bytes_get_size (bytes), ==, 0);

  g_assert_cmpuint (ccl_array_get_length (NULL), ==, 0);
  g_assert_cmpuint (ccl_array_get_element_size (NULL), ==, 0);
  g_assert_null (ccl_array_get_element_type (NULL));
  g_assert_null (ccl_array_get_queue (NULL));
}

static void
test_buffers (Fixture *f)
{
  short got[3] = { 1, 2, 3 };
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (f->ctx, got, sizeof got, &f->err);
  g_autoptr (CCLArray) array = ccl_array_new_for_buffer (f->queue, short, buffer, &f->err);

  g_assert_true (ccl_array_get_buffer (array, &f->err) == buffer);
  ccl_array_write (array, &(short){ 9 }, 1, &f->err);
  ccl_buffer_read (buffer, f->queue, got, sizeof got, &f->err);
  g_assert_cmpmem (got, sizeof got, ((short[]){ 9, 2, 3 }), sizeof got);

  g_assert_null (ccl_array_new_for_buffer (f->queue, int, buffer, &f->err));
  assert_bad_args (f, "6 bytes into elements of 4");

  g_autoptr (CCLContext) other = ccl_context_new_from_devices (1, &f->device, &f->err);
  g_autoptr (CCLQueue) queue = ccl_queue_new (other, NULL, 0, &f->err);
  g_assert_null (ccl_array_new_for_buffer (queue, short, buffer, &f->err));
  assert_bad_args (f, "another context");
}

static void
test_out_of_order (Fixture *f)
{
  cl_command_queue_properties offered = ccl_device_get_info_scalar (
      f->device, CL_DEVICE_QUEUE_PROPERTIES, cl_command_queue_properties, &f->err);

  if (test_skip_unless ((offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
                        "out-of-order queues"))
    return;

  g_autoptr (CCLQueue) queue =
      ccl_queue_new (f->ctx, NULL, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &f->err);
  g_assert_null (ccl_array_new (queue, int, 1, &f->err));
  assert_bad_args (f, "out-of-order");
}

static CCLProgram *
build (Fixture *f)
{
  return test_build (f, test_read_kernels ("array/kernels/array.cl"), "-cl-kernel-arg-info");
}

static void
test_launch (Fixture *f)
{
  g_autoptr (CCLProgram) program = build (f);
  CCLKernel *increment = ccl_program_get_kernel (program, "increment", &f->err);
  size_t step = ccl_device_get_info_scalar (f->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, NULL)
                / (8 * sizeof (int));
  g_autoptr (CCLArray) all = ccl_array_new (f->queue, int, step + 3, &f->err);
  g_autoptr (CCLArray) aligned = ccl_array_slice (all, step, 2, &f->err);
  g_autoptr (CCLArray) odd = ccl_array_slice (all, step - 1, 4, &f->err);
  int got[4];

  ccl_launch (increment, f->queue, CCL_RANGE (step + 3), &f->err, all);
  ccl_launch (increment, f->queue, CCL_RANGE (2), &f->err, aligned);
  ccl_array_read (odd, got, 4, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpmem (got, sizeof got, ((int[]){ 1, 2, 2, 1 }), sizeof got);

  ccl_launch (increment, f->queue, CCL_RANGE (4), &f->err, odd);
  assert_bad_args (f, "kernel 'increment': argument 0", "slice that starts at byte");

  /* Tuning leaves an array as it found it. */
  ccl_tune (increment, f->queue, CCL_RANGE (2), &f->err, aligned);
  ccl_array_read (odd, got, 4, &f->err);
  g_assert_cmpmem (got, sizeof got, ((int[]){ 1, 2, 2, 1 }), sizeof got);

  g_autoptr (CCLTeam) team = ccl_team_new (f->ctx, 0, &f->err);
  ccl_team_launch (team, increment, CCL_RANGE (2), &f->err, CCL_WHOLE (all));
  assert_bad_args (f, "is an array");
}

static void
test_launch_types (Fixture *f)
{
  g_autoptr (CCLProgram) program = build (f);
  CCLKernel *weigh = ccl_program_get_kernel (program, "weigh", &f->err);
  CCLKernel *increment = ccl_program_get_kernel (program, "increment", &f->err);
  CCLKernel *take_others = ccl_program_get_kernel (program, "take_others", &f->err);
  const Body host[] = { { 1, { 1, 2 } }, { 2, { 3, 4 } } };
  g_autoptr (CCLArray) bodies = ccl_array_new_copy (f->queue, host, 2, &f->err);
  g_autoptr (CCLArray) masses = ccl_array_new (f->queue, float, 2, &f->err);
  g_autoptr (CCLArray) points = ccl_array_new (f->queue, cl_float3, 2, &f->err);
  g_autoptr (CCLArray) counts = ccl_array_new (f->queue, cl_uint, 2, &f->err);
  float got[2];

  ccl_launch (weigh, f->queue, CCL_RANGE (2), &f->err, bodies, masses);
  ccl_launch (take_others, f->queue, CCL_RANGE (1), &f->err, points, counts, 0);
  ccl_array_read (masses, got, 2, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpmem (got, sizeof got, ((float[]){ 3, 7 }), sizeof got);

  ccl_launch (increment, f->queue, CCL_RANGE (2), &f->err, masses);
  assert_bad_args (f, "(global int* x) cannot be an array of float");
  ccl_launch (increment, f->queue, CCL_RANGE (2), &f->err, counts);
  assert_bad_args (f, "an array of uint");
  ccl_launch (weigh, f->queue, CCL_RANGE (2), &f->err, bodies, bodies);
  assert_bad_args (f, "argument 1", "a struct of 12 bytes");
  ccl_launch (weigh, f->queue, CCL_RANGE (2), &f->err, bodies, points);
  assert_bad_args (f, "an array of float4");
  ccl_launch (take_others, f->queue, CCL_RANGE (1), &f->err, points, counts, counts);
  assert_bad_args (f, "(int number) cannot be an array of uint");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/array/types", test_types);
  test_add ("/array/transfers", test_transfers);
  test_add ("/array/empty", test_empty);
  test_add ("/array/buffers", test_buffers);
  test_add ("/array/out-of-order", test_out_of_order);
  test_add ("/array/launch", test_launch);
  test_add ("/array/launch-types", test_launch_types);
  return g_test_run ();
}
