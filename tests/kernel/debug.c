/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* CCL_DEBUG is read once, so this program runs with "all", and starts itself for other words. */

#include <math.h>
#include <string.h>

#include "ccl-test.h"

#define N 100

static CCLKernel *
new_kernel (Fixture *f, const char *name)
{
  return ccl_kernel_new_from_source (f->ctx, test_read_kernels ("kernel/kernels/debug.cl"), name,
                                     &f->err);
}

static CCLBuffer *
new_buffer (Fixture *f, size_t size)
{
  return ccl_buffer_new (f->ctx, CL_MEM_READ_WRITE, size, NULL, &f->err);
}

static gboolean
lacks_guards (Fixture *f)
{
  return test_skip_unless (!test_driver_is (f, "Oclgrind"),
                           "guards, since it finds such writes itself");
}

static void
test_bounds (Fixture *f)
{
  if (lacks_guards (f))
    return;

  static const struct
  {
    int at;
    const char *text;
  } cases[] = {
    { N, ": 0 bytes past the end of a buffer of 400, at offsets 400 to 403" },
    { N + 10, ": 40 bytes past the end" },
    { N + 4095, ": 16380 bytes past the end" },
    { -1, ": 4 bytes before the start of a buffer of 400, at offsets -4 to -1" },
    { -4096, ": 16384 bytes before the start" },
  };
  g_autoptr (CCLKernel) put = new_kernel (f, "put");
  g_autoptr (CCLBufferPool) pool = ccl_buffer_pool_new (f->ctx, G_MAXSIZE, &f->err);
  g_autoptr (CCLBuffer) fine = new_buffer (f, 4);
  g_autoptr (CCLBuffer) plain = new_buffer (f, N * sizeof (int));
  g_autoptr (CCLBuffer) pooled =
      ccl_buffer_pool_acquire (pool, f->queue, N * sizeof (int), &f->err);
  g_autoptr (CCLBuffer) part = ccl_buffer_new_from_region (plain, 0, 0, N * sizeof (int), &f->err);
  CCLBuffer *const buffers[] = { plain, pooled, part };

  for (gsize i = 0; i < G_N_ELEMENTS (buffers); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (cases); j++)
      {
        g_autoptr (CCLEvent) event = NULL;

        g_assert_false (ccl_launch_full (put, f->queue, CCL_RANGE (1), NULL, &event, &f->err, fine,
                                         buffers[i], cases[j].at));
        g_assert_null (event);
        assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "debug.c:", "'put'",
                      "argument 1 (global int* x)", cases[j].text);

        /* The next launch is not blamed. */
        g_assert_true (
            ccl_launch (put, f->queue, CCL_RANGE (1), &f->err, fine, buffers[i], j % 2 * (N - 1)));
      }
}

/* Writes that could leave a poorer pattern as it was. */
static void
test_subtle_writes (Fixture *f)
{
  if (lacks_guards (f))
    return;

  g_autoptr (CCLKernel) add_half = new_kernel (f, "add_half");
  g_autoptr (CCLKernel) copy_bytes = new_kernel (f, "copy_bytes");
  g_autoptr (CCLBuffer) floats = new_buffer (f, 8);
  g_autoptr (CCLBuffer) from = new_buffer (f, 7);
  g_autoptr (CCLBuffer) to = new_buffer (f, 7);

  ccl_launch (add_half, f->queue, CCL_RANGE (1), &f->err, floats, 2);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "0 bytes past the end");
  ccl_launch (copy_bytes, f->queue, CCL_RANGE (8), &f->err, from, to);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "argument 1", "offsets 7 to 7");
}

static void
test_cf4ocl (Fixture *f)
{
  if (lacks_guards (f))
    return;

  g_autoptr (CCLKernel) put = new_kernel (f, "put");
  g_autoptr (CCLBuffer) fine = new_buffer (f, 4);
  g_autoptr (CCLBuffer) x = ccl_buffer_new_copy (f->ctx, (int[N]){ 0 }, sizeof (int[N]), &f->err);
  const size_t one = 1;
  int at = 0;

  /* The driver keeps the buffer from this launch for the next. */
  g_assert_nonnull (ccl_kernel_set_args_and_enqueue_ndrange (
      put, f->queue, 1, NULL, &one, NULL, NULL, &f->err, fine, x, ccl_arg_priv (at, int), NULL));
  at = N + 1;
  ccl_kernel_set_arg (put, 2, ccl_arg_priv (at, int));
  g_assert_null (ccl_kernel_enqueue_ndrange (put, f->queue, 1, NULL, &one, NULL, NULL, &f->err));
#if defined __GLIBC__ && !defined CCL_STATIC
  g_assert_true (g_regex_match_simple ("^(.*debug\\.c:\\d+|kernel_debug\\+0x\\w+): Kernel",
                                       f->err->message, 0, 0));
#endif
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "'put'", "argument 1", "4 bytes past the end");

  g_test_expect_message ("cf4ocl2", G_LOG_LEVEL_WARNING, "*'put' wrote outside argument 1*");
  g_assert_null (ccl_kernel_enqueue_ndrange (put, f->queue, 1, NULL, &one, NULL, NULL, NULL));
  g_test_assert_expected_messages ();
}

/* The place is the program's, not that of a function in one of Coracle's headers. */
static void
test_place_of_tuning (Fixture *f)
{
  if (lacks_guards (f))
    return;

  g_autoptr (CCLKernel) put = new_kernel (f, "put");
  g_autoptr (CCLBuffer) x = new_buffer (f, 4);

  g_assert_false (ccl_tune (put, f->queue, CCL_RANGE (1), &f->err, x, x, 1));
  g_assert_null (strstr (f->err->message, ".h:"));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "debug.c:", "0 bytes past the end");
}

typedef struct
{
  Fixture *f;
  CCLKernel *put;
  CCLBuffer *out;
  int is_done; /* atomic */
} Chain;

static void CL_CALLBACK
launch_next (cl_event event G_GNUC_UNUSED, cl_int status G_GNUC_UNUSED, void *data)
{
  Chain *chain = data;
  Fixture *f = chain->f;

  chain->out = new_buffer (f, sizeof (int[2]));
  ccl_launch (chain->put, f->queue, CCL_RANGE (1), &f->err, chain->out, chain->out, 1);
  g_atomic_int_set (&chain->is_done, TRUE);
}

/* OpenCL lets a callback enqueue, but not wait. */
static void
test_launch_in_callback (Fixture *f)
{
  if (test_skip_unless (!test_driver_is (f, "rusticl"), "commands from a callback"))
    return;

  g_autoptr (CCLKernel) put = new_kernel (f, "put");
  g_autoptr (CCLBuffer) first = new_buffer (f, sizeof (int));
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  g_autoptr (CCLEvent) event = NULL;
  CCLEventWaitList wait = NULL;
  Chain chain = { .f = f, .put = put };
  const int expected[2] = { 1, 0 };
  int got[2];

  ccl_launch_full (put, f->queue, CCL_RANGE (1), ccl_ewl (&wait, gate, NULL), &event, &f->err,
                   first, first, 0);
  ccl_event_set_callback (event, CL_COMPLETE, launch_next, &chain, &f->err);
  g_assert_no_error (f->err);
  g_assert_true (ccl_user_event_set_status (gate, CL_COMPLETE, NULL));
  g_assert_true (ccl_queue_finish (f->queue, NULL));
  while (!g_atomic_int_get (&chain.is_done))
    g_usleep (1000);

  g_autoptr (CCLBuffer) out = chain.out;

  ccl_buffer_read (out, f->queue, got, sizeof got, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpmem (got, sizeof got, expected, sizeof expected);
}

static void
test_arrays (Fixture *f)
{
  if (lacks_guards (f))
    return;

  g_autoptr (CCLArray) x = ccl_array_new (f->queue, int, N, &f->err);
  g_autofree char *start = g_strdup_printf ("%s:%d: test_arrays(): Kernel", __FILE__, __LINE__ + 1);
  ccl_each ("x[i + 1] = 0", &f->err, x);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, start, "ccl_arg_x)", "0 bytes past the end");

  g_autofree char *warning = g_strdup_printf ("%s:%d: Kernel*", __FILE__, __LINE__ + 2);
  g_test_expect_message ("cf4ocl2", G_LOG_LEVEL_WARNING, warning);
  g_assert_false (ccl_each ("x[i + 1] = 0", NULL, x));
  g_test_assert_expected_messages ();
}

#define MEM(buffer, param, T) ccl_memobj_get_info_scalar (buffer, CL_MEM_##param, T, &f->err)

static void
test_guards_are_hidden (Fixture *f)
{
  const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
  size_t step =
      ccl_device_get_info_scalar (f->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, &f->err) / 8;
  g_autofree char *bytes = g_strnfill (step + 1, 'a');

  bytes[step] = 'b';

  g_autoptr (CCLBuffer) whole = ccl_buffer_new (f->ctx, flags, step + 2, bytes, &f->err);
  g_autoptr (CCLBuffer) part = ccl_buffer_new_from_region (whole, 0, step, 2, &f->err);
  char got[2];

  g_assert_cmpuint (MEM (whole, FLAGS, cl_mem_flags), ==, flags);
  g_assert_cmpuint (MEM (whole, SIZE, size_t), ==, step + 2);
  g_assert_cmpuint (MEM (whole, OFFSET, size_t), ==, 0);
  g_assert_null (MEM (whole, ASSOCIATED_MEMOBJECT, cl_mem));
  g_assert_true (MEM (part, FLAGS, cl_mem_flags) & CL_MEM_READ_ONLY
                 || test_driver_is (f, "Oclgrind"));
  g_assert_cmpuint (MEM (part, OFFSET, size_t), ==, step);
  g_assert_true (MEM (part, ASSOCIATED_MEMOBJECT, cl_mem) == ccl_buffer_unwrap (whole));
  ccl_buffer_read (part, f->queue, got, 2, &f->err);
  g_assert_cmpstr (got, ==, "b");
}

static cl_int
get_state (Fixture *f, CCLEvent *event)
{
  return ccl_event_get_info_scalar (event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, &f->err);
}

static void
test_sync (Fixture *f)
{
  g_autoptr (CCLKernel) put = new_kernel (f, "put");
  g_autoptr (CCLBuffer) x = new_buffer (f, 4);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  g_autoptr (CCLEvent) gated = NULL;
  g_autoptr (CCLEvent) free_running = NULL;
  CCLEventWaitList wait = NULL;

  /* Waiting for either of these would hang. */
  ccl_launch_full (put, f->queue, CCL_RANGE (1), ccl_ewl (&wait, gate, NULL), &gated, &f->err, x, x,
                   0);
  ccl_launch (put, f->queue, CCL_RANGE (1), &f->err, x, x, 0);
  g_assert_cmpint (get_state (f, gated), >, CL_COMPLETE);

  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  ccl_launch_full (put, f->queue, CCL_RANGE (1), NULL, &free_running, &f->err, x, x, 0);
  g_assert_cmpint (get_state (f, free_running), ==, CL_COMPLETE);
}

static void
assert_poisoned (Fixture *f, const float values[4])
{
  g_assert_no_error (f->err);
  for (int i = 0; i < 4; i++)
    g_assert_true (isnan (values[i]));
}

static void
test_poison (Fixture *f)
{
  g_autoptr (CCLBufferPool) pool = ccl_buffer_pool_new (f->ctx, G_MAXSIZE, &f->err);
  g_autoptr (CCLPinned) pinned = ccl_pinned_new (f->ctx, 16, &f->err);
  float got[4];

  assert_poisoned (f, ccl_pinned_get_data (pinned, NULL));
  for (int i = 0; i < 4; i++)
    {
      g_autoptr (CCLBuffer) buffer =
          i == 0 ? new_buffer (f, 16) : ccl_buffer_pool_acquire (pool, f->queue, 16, &f->err);

      ccl_buffer_read (buffer, f->queue, got, sizeof got, &f->err);
      assert_poisoned (f, got);
      ccl_buffer_write (buffer, f->queue, (float[4]){ 0 }, sizeof got, &f->err);
    }

  if (ccl_device_get_info_scalar (f->device, CL_DEVICE_IMAGE_SUPPORT, cl_bool, NULL))
    {
      g_autoptr (CCLImage) image =
          ccl_image_new_2d (f->ctx, CL_RGBA, CL_FLOAT, 1, 1, NULL, &f->err);

      ccl_image_read (image, f->queue, memset (got, 0, sizeof got), sizeof got, &f->err);
      assert_poisoned (f, got);

      const CCLImageDesc desc = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                  .image_width = 1,
                                  .image_height = 1 };
      g_autoptr (CCLImage) output =
          ccl_image_new_v (f->ctx, CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY,
                           &(cl_image_format){ CL_RGBA, CL_FLOAT }, &desc, NULL, &f->err);

      ccl_image_read (output, f->queue, memset (got, 0, sizeof got), sizeof got, &f->err);
      assert_poisoned (f, got);
    }

  g_autoptr (CCLSvm) svm = ccl_svm_new (f->ctx, CL_MEM_READ_WRITE, sizeof got, 0, NULL);

  if (svm != NULL)
    {
      ccl_svm_enqueue_read (svm, f->queue, CL_TRUE, 0, sizeof got, memset (got, 0, sizeof got),
                            NULL, &f->err);
      assert_poisoned (f, got);
    }
}

/* Runs the current test again, in a process with these words. */
static void
run_with (const char *words)
{
  g_setenv ("TEST_CCL_DEBUG", words, TRUE);
  g_test_trap_subprocess (NULL, 0, 0);
}

static void
test_fatal_errors (Fixture *f)
{
  if (g_test_subprocess ())
    {
      g_autoptr (CCLKernel) put = new_kernel (f, "put");
      g_autoptr (CCLBuffer) x = new_buffer (f, 4);

      ccl_launch (put, f->queue, CCL_RANGE (1), &f->err, x, x, 0);
      ccl_queue_finish (f->queue, &f->err);
      g_printerr ("All was well\n");
      ccl_launch (put, f->queue, CCL_RANGE (1), g_getenv ("IGNORE_ERRORS") != NULL ? NULL : &f->err,
                  x, x, 0.5);
      g_clear_error (&f->err);
      return;
    }

  run_with ("all");
  g_test_trap_assert_passed ();
  run_with ("all,fatal-errors");
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("*All was well*argument 2*CCL_DEBUG=fatal-errors*");

  g_setenv ("IGNORE_ERRORS", "1", TRUE);
  run_with ("fatal_errors");
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("*All was well*argument 2*CCL_DEBUG=fatal-errors*");
}

/* The context is lost afterwards, so each run has a process of its own. */
static void
test_wild_write (Fixture *f)
{
  if (test_skip_unless (test_driver_is (f, "NVIDIA"), "a way to survive a write to no memory"))
    return;

  if (g_test_subprocess ())
    {
      g_autoptr (CCLKernel) put = new_kernel (f, "put");
      g_autoptr (CCLBuffer) x = new_buffer (f, 4);

      ccl_launch (put, f->queue, CCL_RANGE (1), &f->err, x, x, G_MAXINT);
      ccl_buffer_read (x, f->queue, &(int){ 0 }, sizeof (int), &f->err);
      g_printerr ("%s\n", f->err->message);
      g_clear_error (&f->err);
      ccl_queue_finish (f->queue, &f->err);
      g_printerr ("%s\n", f->err->message);
      g_clear_error (&f->err);
      return;
    }

  run_with ("");
  g_test_trap_assert_stderr (
      "Cannot read*earlier kernel*CCL_DEBUG=sync*Cannot finish*CCL_DEBUG=sync*");
  run_with ("sync");
  g_test_trap_assert_stderr ("*debug.c:*Kernel 'put' failed while it ran*");
}

static void
test_words (Fixture *f)
{
  if (g_test_subprocess ())
    return;

  run_with ("help");
  g_test_trap_assert_passed ();
  g_test_trap_assert_stderr ("*sync*bounds*poison*fatal-errors*all*");
  run_with ("sync, bound");
  g_test_trap_assert_passed ();
  g_test_trap_assert_stderr ("*no word 'bound'*");
  g_assert_no_error (f->err);
}

static void
test_shared_buffer (Fixture *f)
{
  if (lacks_guards (f))
    return;

  g_autoptr (CCLKernel) put = new_kernel (f, "put");
  g_autoptr (CCLKernel) shift = new_kernel (f, "shift");
  g_autoptr (CCLBuffer) x = new_buffer (f, 4);

  ccl_launch (shift, f->queue, CCL_RANGE (1), &f->err, x, x);
  assert_bad_args (f, "outside argument 1 (global int* to)");
  ccl_launch (put, f->queue, CCL_RANGE (1), &f->err, x, x, 1);
  assert_bad_args (f, "outside argument 0", "Argument 1 lies in the same buffer");
}

static void CL_CALLBACK
launch_at_end (cl_mem buffer G_GNUC_UNUSED, void *chain)
{
  launch_next (NULL, CL_COMPLETE, chain);
}

/* The driver's own thread frees a buffer that a command was the last to use. */
static void
test_launch_in_destructor (Fixture *f)
{
  if (test_skip_unless (!test_driver_is (f, "rusticl"), "commands from a callback"))
    return;

  g_autoptr (CCLKernel) put = new_kernel (f, "put");
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  CCLBuffer *doomed = new_buffer (f, sizeof (int));
  CCLEventWaitList wait = NULL;
  Chain chain = { .f = f, .put = put };
  int got[2];

  ccl_memobj_set_destructor_callback ((CCLMemObj *) doomed, launch_at_end, &chain, &f->err);
  ccl_buffer_enqueue_fill (doomed, f->queue, &(int){ 0 }, sizeof (int), 0, sizeof (int),
                           ccl_ewl (&wait, gate, NULL), &f->err);
  g_assert_no_error (f->err);
  g_object_unref (doomed);
  g_assert_true (ccl_user_event_set_status (gate, CL_COMPLETE, NULL));
  g_assert_true (ccl_queue_finish (f->queue, NULL));
  ccl_queue_gc (f->queue);
  while (!g_atomic_int_get (&chain.is_done))
    g_usleep (1000);

  g_autoptr (CCLBuffer) out = chain.out;

  ccl_buffer_read (out, f->queue, got, sizeof got, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpint (got[0], ==, 1);
}

int
main (int argc, char **argv)
{
  const char *words = g_getenv ("TEST_CCL_DEBUG");

  g_setenv ("CCL_DEBUG", words != NULL ? words : "all", TRUE);
  test_init (&argc, &argv);
  test_add ("/debug/bounds", test_bounds);
  test_add ("/debug/subtle-writes", test_subtle_writes);
  test_add ("/debug/shared-buffer", test_shared_buffer);
  test_add ("/debug/cf4ocl", test_cf4ocl);
  test_add ("/debug/place-of-tuning", test_place_of_tuning);
  test_add ("/debug/launch-in-callback", test_launch_in_callback);
  test_add ("/debug/launch-in-destructor", test_launch_in_destructor);
  test_add ("/debug/arrays", test_arrays);
  test_add ("/debug/guards-are-hidden", test_guards_are_hidden);
  test_add ("/debug/sync", test_sync);
  test_add ("/debug/poison", test_poison);
  test_add ("/debug/fatal-errors", test_fatal_errors);
  test_add ("/debug/wild-write", test_wild_write);
  test_add ("/debug/words", test_words);
  return g_test_run ();
}
