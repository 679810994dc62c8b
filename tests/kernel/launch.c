/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The checked launch: what passes, what is refused, and what it leaves behind. */

#include <math.h>
#include <string.h>

#include "ccl-test.h"

typedef struct
{
  cl_int x, y;
} Point;

static CCLKernel *
new_kernel (Fixture *f, const char *name)
{
  CCLKernel *kernel = ccl_kernel_new_from_source (
      f->ctx, test_read_kernels ("kernel/kernels/launch.cl"), name, &f->err);

  g_assert_no_error (f->err);
  return kernel;
}

static CCLBuffer *
new_zeros (Fixture *f)
{
  return ccl_buffer_new_copy (f->ctx, (cl_long[8]){ 0 }, sizeof (cl_long[8]), &f->err);
}

#define assert_holds(f, buffer, T, ...)                                                            \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const T expected[] = { __VA_ARGS__ };                                                          \
    T actual[G_N_ELEMENTS (expected)];                                                             \
    ccl_buffer_read ((buffer), (f)->queue, actual, sizeof actual, &(f)->err);                      \
    g_assert_no_error ((f)->err);                                                                  \
    g_assert_cmpmem (actual, sizeof actual, expected, sizeof expected);                            \
  }                                                                                                \
  G_STMT_END

#define assert_refused(f, launched, ...)                                                           \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_false (launched);                                                                     \
    assert_fails (&(f)->err, CCL_ERROR, CCL_ERROR_ARGS, "launch.c:", __func__, __VA_ARGS__);       \
  }                                                                                                \
  G_STMT_END

static void
test_floats (Fixture *f)
{
  g_autoptr (CCLKernel) saxpy = new_kernel (f, "saxpy");
  g_autoptr (CCLBuffer) x = ccl_buffer_new_copy (f->ctx, (float[]){ 1, 2 }, 8, &f->err);
  g_autoptr (CCLBuffer) y = new_zeros (f);

  g_assert_true (ccl_launch (saxpy, f->queue, CCL_RANGE (2), &f->err, 2.5, x, y));
  ccl_launch (saxpy, f->queue, CCL_RANGE (2), &f->err, 3, x, y);
  ccl_launch (saxpy, f->queue, CCL_RANGE (1), &f->err, CCL_VALUE (0.5F), (CCLMemObj *) x, y);
  assert_holds (f, y, float, 6, 11);

  ccl_buffer_write (y, f->queue, (float[]){ 0, 7 }, 8, &f->err);
  ccl_launch (saxpy, f->queue, CCL_RANGE (1), &f->err, -HUGE_VAL, x, y);
  assert_holds (f, y, float, -INFINITY, 7);

  assert_refused (f, ccl_launch (saxpy, f->queue, CCL_RANGE (2), &f->err, 1e39, x, y), "'saxpy'",
                  "argument 0", "float alpha", "double 1e+39", "overflows");
}

static void
test_integers (Fixture *f)
{
  g_autoptr (CCLKernel) ints = new_kernel (f, "ints");
  g_autoptr (CCLBuffer) out = new_zeros (f);
  const CCLRange one = CCL_RANGE (1);

  ccl_launch (ints, f->queue, one, &f->err, out, -128, 255, -32768, 65535U, 3.0,
              (size_t) G_MAXUINT32, G_MININT64, G_MAXUINT64);
  assert_holds (f, out, cl_long, -128, 255, -32768, 65535, 3, G_MAXUINT32, G_MININT64, -1);

  const struct
  {
    guint index;
    CCLValue value;
    const char *param, *given;
  } cases[] = {
    { 1, CCL_ARG (128), "char c", "int 128" },
    { 1, CCL_ARG (-129), "char c", "int -129" },
    { 2, CCL_ARG (256), "char uc", "int 256" },
    { 3, CCL_ARG (32768), "short s", "int 32768" },
    { 4, CCL_ARG (-1), "short us", "int -1" },
    { 5, CCL_ARG (2.5), "int i", "double 2.5" },
    { 5, CCL_ARG (NAN), "int i", "float nan" },
    { 5, CCL_ARG (0x80000000U), "int i", "unsigned int 2147483648" },
    { 6, CCL_ARG (-1), "int count", "int -1" },
    { 6, CCL_ARG (1ULL << 32), "int count", "4294967296" },
    { 7, CCL_ARG (1ULL << 63), "long l", "9223372036854775808" },
    { 7, CCL_ARG (0x1p63), "long l", "double" },
    { 8, CCL_ARG (0x1p64), "long ul", "double" },
    { 8, CCL_ARG (-1.0), "long ul", "double -1" },
    { 8, CCL_ARG (out), "long ul", "a buffer" },
    { 8, CCL_ARG (NULL), "long ul", "a null buffer" },
    { 5, CCL_VALUE ((cl_long) 1), "int i", "8 bytes" },
    { 0, CCL_ARG (1UL), "global long* out", "unsigned long 1" },
    { 0, CCL_VALUE ((cl_long) 1), "global long* out", "8 bytes" },
    { 0, CCL_LOCAL (2, cl_int), "global long* out", "8 bytes of local memory" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      CCLValue args[9] = { CCL_ARG (out) };
      g_autofree char *position = g_strdup_printf ("argument %u", cases[i].index);

      args[cases[i].index] = cases[i].value;
      g_assert_false (ccl_launch_v (ints, f->queue, &one, args, 9, NULL, NULL, &f->err));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "'ints'", position, cases[i].param,
                    cases[i].given);
    }
  assert_holds (f, out, cl_long, -128, 255);
}

static void
test_count (Fixture *f)
{
  g_autoptr (CCLKernel) none = new_kernel (f, "none");
  g_autoptr (CCLKernel) add = new_kernel (f, "add");
  g_autoptr (CCLKernel) many = new_kernel (f, "many");
  g_autoptr (CCLBuffer) out = new_zeros (f);
  int n = 5;

  g_assert_true (ccl_launch (none, f->queue, CCL_RANGE (1), &f->err));
  g_assert_true (ccl_launch (add, f->queue, CCL_RANGE (1), &f->err, out, n++));
  g_assert_cmpint (n, ==, 6);
  assert_refused (f, ccl_launch (add, f->queue, CCL_RANGE (1), &f->err, out), "'add'", "takes 2",
                  "not 1", "int n");
  assert_refused (f, ccl_launch (add, f->queue, CCL_RANGE (1), &f->err, out, 1, 2.5), "'add'",
                  "takes 2", "not 3", "double 2.5");
  assert_holds (f, out, cl_int, 5);

  ccl_launch (many, f->queue, CCL_RANGE (1), &f->err, out, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
              13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31);
  assert_holds (f, out, cl_int, 496, 31);
}

static void
test_composite (Fixture *f)
{
  g_autoptr (CCLKernel) mixed = new_kernel (f, "mixed");
  g_autoptr (CCLBuffer) out = new_zeros (f);
  g_autoptr (CCLBuffer) points =
      ccl_buffer_new_copy (f->ctx, &(Point){ 7, 8 }, sizeof (Point), &f->err);
  const cl_float3 v = { { 1, 2, 3 } };
  const cl_int4 wrong = { { 0 } };
  const cl_float2 narrow = { { 0 } };
  const float r = 0.25F, array[4] = { 4, 5, 6 };
  CCLBuffer *absent = NULL;

#define LAUNCH(...) ccl_launch (mixed, f->queue, CCL_RANGE (1), &f->err, out, __VA_ARGS__)
  LAUNCH (v, CCL_VALUE ((Point){ 4, 5 }), points, CCL_VALUE (r), NULL, CCL_LOCAL (1 + 1, cl_int));
  assert_holds (f, out, float, 3, 5, 7, 0.25F, 1);

  const CCLValue p = CCL_VALUE ((Point){ 1, 2 }), real = CCL_VALUE (r),
                 scratch = CCL_LOCAL (2, cl_int);
  LAUNCH (CCL_VALUE (array), p, points, real, absent, scratch);
  assert_holds (f, out, float, 6, 2, 7, 0.25F, 1);

  assert_refused (f, LAUNCH (wrong, p, points, real, NULL, scratch), "float3 v", "cl_int4");
  assert_refused (f, LAUNCH (narrow, p, points, real, NULL, scratch), "float3 v", "cl_float2");
  assert_refused (f, LAUNCH (1, p, points, real, NULL, scratch), "float3 v", "int 1");
  assert_refused (f, LAUNCH (v, 1, points, real, NULL, scratch), "Point p", "CCL_VALUE");
  assert_refused (f, LAUNCH (v, points, points, real, NULL, scratch), "Point p", "a buffer");
  assert_refused (f, LAUNCH (v, p, points, p, NULL, scratch), "real (float) r", "has 4 bytes");
  assert_refused (f, LAUNCH (v, p, points, real, NULL, points), "argument 6", "local int* scratch",
                  "a buffer", "CCL_LOCAL");
  assert_refused (f, LAUNCH (v, p, points, real, NULL, CCL_LOCAL (-1, cl_int)), "scratch",
                  "the device has");
#undef LAUNCH
}

static void
test_images (Fixture *f)
{
  g_autoptr (CCLKernel) pixel = new_kernel (f, "pixel");
  g_autoptr (CCLBuffer) out = new_zeros (f);
  g_autoptr (CCLSampler) sampler =
      ccl_sampler_new (f->ctx, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, &f->err);
  g_autoptr (CCLImage) image =
      ccl_image_new (f->ctx, CL_MEM_COPY_HOST_PTR, &(cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 },
                     (guint8[8]){ [4] = 42 }, &f->err, "image_type", CL_MEM_OBJECT_IMAGE2D,
                     "image_width", (size_t) 2, "image_height", (size_t) 1, NULL);

  ccl_launch (pixel, f->queue, CCL_RANGE (1), &f->err, image, sampler, out);
  assert_holds (f, out, cl_uint, 42);

  assert_refused (f, ccl_launch (pixel, f->queue, CCL_RANGE (1), &f->err, out, sampler, out),
                  "image2d_t picture", "a buffer");
  assert_refused (f, ccl_launch (pixel, f->queue, CCL_RANGE (1), &f->err, NULL, sampler, out),
                  "image2d_t picture", "null");
  assert_refused (f, ccl_launch (pixel, f->queue, CCL_RANGE (1), &f->err, image, 0, out),
                  "sampler_t how", "int 0");
  assert_refused (f, ccl_launch (pixel, f->queue, CCL_RANGE (1), &f->err, image, sampler, image),
                  "uint* out", "an image");
}

static void
test_other_context (Fixture *f)
{
  g_autoptr (CCLKernel) add = new_kernel (f, "add");
  g_autoptr (CCLContext) other = ccl_context_new_from_devices (1, &f->device, &f->err);
  g_autoptr (CCLQueue) other_queue = ccl_queue_new (other, NULL, 0, &f->err);
  g_autoptr (CCLBuffer) foreign = ccl_buffer_new (other, 0, 4, NULL, &f->err);
  g_autoptr (CCLBuffer) own = new_zeros (f);

  g_assert_true (ccl_launch (add, f->queue, CCL_RANGE (1), &f->err, own, 1));
  assert_refused (f, ccl_launch (add, f->queue, CCL_RANGE (1), &f->err, foreign, 1), "argument 0",
                  "total", "another context");
  assert_refused (f, ccl_launch (add, other_queue, CCL_RANGE (1), &f->err, foreign, 1), "queue",
                  "another context");
}

static void
test_no_signature (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      test_build (f, "kernel void set (global int *x, int n) { *x = n; }", NULL);
  CCLKernel *set = ccl_program_get_kernel (program, "set", &f->err);
  g_autoptr (CCLBuffer) out = new_zeros (f);

  ccl_kernel_set_arg (set, 1, ccl_arg_priv ((cl_int){ 3 }, cl_int));
  ccl_launch (set, f->queue, CCL_RANGE (1), &f->err, out, CCL_VALUE (9));
  ccl_kernel_enqueue_ndrange (set, f->queue, 1, NULL, &(size_t){ 1 }, NULL, NULL, &f->err);
  assert_holds (f, out, cl_int, 9);
  assert_refused (f, ccl_launch (set, f->queue, CCL_RANGE (1), &f->err, out), "takes 2");

  /* Some drivers tell the types without being asked to keep them. */
  gboolean told = ccl_kernel_get_arg_info (set, 1, CL_KERNEL_ARG_TYPE_NAME, NULL) != NULL;
  assert_refused (f, ccl_launch (set, f->queue, CCL_RANGE (1), &f->err, out, 2.5),
                  told ? "int n" : "CCL_VALUE");
}

static void
test_ranges (Fixture *f)
{
  g_autoptr (CCLKernel) shape = new_kernel (f, "shape");
  g_autoptr (CCLKernel) fixed = new_kernel (f, "fixed");
  g_autoptr (CCLBuffer) out = new_zeros (f);
  cl_uint seen[4];

  ccl_launch (shape, f->queue, CCL_WITH_OFFSET (CCL_WITH_LOCAL (CCL_RANGE (6, 4), 3, 2), 10, 20),
              &f->err, out);
  assert_holds (f, out, cl_uint, 6, 4, 3, 2, 10, 20);
  ccl_launch (shape, f->queue, CCL_WITH_LOCAL (CCL_RANGE_PADDED (7, 3), 3, 2), &f->err, out);
  assert_holds (f, out, cl_uint, 9, 4, 3, 2, 0, 0);

  ccl_launch (shape, f->queue, CCL_RANGE_PADDED (67, 31), &f->err, out);
  ccl_buffer_read (out, f->queue, seen, sizeof seen, &f->err);
  g_assert_cmpuint (seen[2] * seen[3], >=, 32);
  g_assert_cmpuint (seen[0], ==, (67 + seen[2] - 1) / seen[2] * seen[2]);
  g_assert_cmpuint (seen[1], ==, (31 + seen[3] - 1) / seen[3] * seen[3]);

  ccl_launch (fixed, f->queue, CCL_RANGE (8), &f->err, out);
  assert_holds (f, out, cl_uint, 8);
  ccl_launch (fixed, f->queue, CCL_RANGE_PADDED (9), &f->err, out);
  assert_holds (f, out, cl_uint, 12);
  g_assert_true (ccl_launch (fixed, f->queue, CCL_RANGE (0), &f->err, out));
  assert_holds (f, out, cl_uint, 12);

  ccl_launch (shape, f->queue, CCL_RANGE (-1), &f->err, out);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_GLOBAL_WORK_SIZE, "'shape'");
  ccl_launch (shape, f->queue, CCL_WITH_LOCAL (CCL_RANGE (1, 1), 1, 0), &f->err, out);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_WORK_GROUP_SIZE, "0 is not a divisor");
  ccl_launch (fixed, f->queue, CCL_WITH_LOCAL (CCL_RANGE (8), 2), &f->err, out);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_WORK_GROUP_SIZE, "launch.c:", "required");
}

static guint
count_events (CCLQueue *queue)
{
  guint count = 0;

  for (ccl_queue_iter_event_init (queue); ccl_queue_iter_event_next (queue) != NULL;)
    count++;
  return count;
}

static void
test_events (Fixture *f)
{
  g_autoptr (CCLKernel) add = new_kernel (f, "add");
  g_autoptr (CCLBuffer) total = new_zeros (f);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  g_autoptr (CCLEvent) event = NULL;
  g_autoptr (CCLEvent) empty = NULL;
  CCLEventWaitList wait = NULL;

  ccl_launch_full (add, f->queue, CCL_RANGE (1), ccl_ewl (&wait, gate, NULL), &event, &f->err,
                   total, 2);
  g_assert_null (wait);
  g_assert_cmpint (ccl_wrapper_ref_count (CCL_WRAPPER (event)), ==, 1);
  g_assert_cmpint (
      ccl_event_get_info_scalar (event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, &f->err), >,
      CL_RUNNING);

  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  ccl_launch_full (add, f->queue, CCL_RANGE (0), ccl_ewl (&wait, event, NULL), &empty, &f->err,
                   total, 2);
  ccl_event_wait (ccl_ewl (&wait, empty, NULL), &f->err);
  assert_holds (f, total, cl_int, 2);
  g_assert_cmpuint (count_events (f->queue), ==, 0);
}

static void
test_profiling (Fixture *f)
{
  g_autoptr (CCLKernel) add = new_kernel (f, "add");
  g_autoptr (CCLBuffer) total = new_zeros (f);
  g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, CL_QUEUE_PROFILING_ENABLE, &f->err);
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  cl_int result;

  ccl_launch (add, queue, CCL_RANGE (1), &f->err, total, 2);
  ccl_buffer_read (total, queue, &result, sizeof result, &f->err);
  g_assert_cmpuint (count_events (queue), ==, 2);

  ccl_queue_finish (queue, &f->err);
  ccl_prof_add_queue (prof, "queue", queue);
  ccl_prof_calc (prof, &f->err);
  g_assert_nonnull (ccl_prof_get_agg (prof, "add"));
  g_assert_nonnull (ccl_prof_get_agg (prof, "READ_BUFFER"));
}

static void
test_sticky (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      ccl_program_load (f->ctx, test_path ("absent.cl"), NULL, &f->err);
  g_autoptr (CCLBuffer) buffer = new_zeros (f);
  g_autofree char *first = g_strdup (f->err->message);
  int x;

  g_assert_false (ccl_launch (ccl_program_get_kernel (program, "k", &f->err), f->queue,
                              CCL_RANGE (1), &f->err, buffer));
  g_assert_false (ccl_buffer_read (buffer, f->queue, &x, sizeof x, &f->err));
  g_assert_cmpstr (f->err->message, ==, first);

  g_autofree char *expected =
      g_strdup_printf ("%s:%d: test_sticky(): %s", __FILE__, __LINE__ + 1, first);
  g_assert_false (CCL_CHECK (&f->err));
  g_assert_false (CCL_CHECK (&f->err));
  g_assert_true (g_str_has_suffix (f->err->message, strstr (expected, ": test_sticky")));
  g_assert_true (g_str_has_prefix (f->err->message, __FILE__ ":"));
  g_assert_null (strstr (f->err->message + 1, __FILE__));
  assert_fails (&f->err, G_FILE_ERROR, G_FILE_ERROR_NOENT, "absent.cl");

  g_assert_true (CCL_CHECK (&f->err));
  g_assert_true (CCL_CHECK (NULL));
}

static void
test_transfer_errors (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = new_zeros (f);
  char bytes[65] = { 0 };

  g_assert_true (ccl_buffer_read (buffer, f->queue, NULL, 0, &f->err));
  g_assert_false (ccl_buffer_read (buffer, f->queue, bytes, sizeof bytes, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "read 65 bytes", "of 64");
  g_assert_false (ccl_buffer_write (buffer, f->queue, bytes, sizeof bytes, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "write 65 bytes", "of 64");
}

enum
{
  N_THREADS = 4,
  N_LAUNCHES = 200
};

typedef struct
{
  CCLKernel *kernel;
  CCLQueue *queue;
  CCLBuffer *total;
  int step;
} Worker;

static gpointer
work (gpointer data)
{
  Worker *worker = data;

  for (int i = 0; i < N_LAUNCHES; i++)
    g_assert_true (ccl_launch (worker->kernel, worker->queue, CCL_RANGE (1), NULL, worker->total,
                               worker->step));
  return NULL;
}

static void
test_threads (Fixture *f)
{
  g_autoptr (CCLKernel) add = new_kernel (f, "add");
  Worker workers[N_THREADS];
  GThread *threads[N_THREADS];

  for (int i = 0; i < N_THREADS; i++)
    workers[i] = (Worker){ add, f->queue, new_zeros (f), i + 1 };
  for (int i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("worker", work, &workers[i]);
  for (int i = 0; i < N_THREADS; i++)
    g_thread_join (threads[i]);
  for (int i = 0; i < N_THREADS; i++)
    {
      assert_holds (f, workers[i].total, cl_int, N_LAUNCHES * (i + 1));
      ccl_buffer_destroy (workers[i].total);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/launch/floats", test_floats);
  test_add ("/launch/integers", test_integers);
  test_add ("/launch/count", test_count);
  test_add ("/launch/composite", test_composite);
  test_add ("/launch/images", test_images);
  test_add ("/launch/other-context", test_other_context);
  test_add ("/launch/no-signature", test_no_signature);
  test_add ("/launch/ranges", test_ranges);
  test_add ("/launch/events", test_events);
  test_add ("/launch/profiling", test_profiling);
  test_add ("/launch/sticky", test_sticky);
  test_add ("/launch/transfer-errors", test_transfer_errors);
  test_add ("/launch/threads", test_threads);
  return g_test_run ();
}
