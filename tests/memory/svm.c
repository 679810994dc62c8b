/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Shared virtual memory. A device that lacks a feature must give the error for that. */

#include "ccl-test.h"

#define N 64
#define SIZE (N * sizeof (cl_int))

static gboolean
has (Fixture *f, cl_device_svm_capabilities bits)
{
  return test_has_version (f, 200)
         && (ccl_device_get_info_scalar (f->device, CL_DEVICE_SVM_CAPABILITIES, cl_bitfield, NULL)
             & bits)
                == bits;
}

static gboolean
skipped (Fixture *f)
{
  return test_skip_unless (has (f, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER), "shared virtual memory");
}

static CCLKernel *
build (Fixture *f, const char *name)
{
  g_autoptr (CCLProgram) program =
      test_build (f, test_read_kernels ("memory/kernels/svm.cl"), "-cl-kernel-arg-info");

  return ccl_kernel_new (program, name, &f->err);
}

/* Holds 0, 1, 2 and so on. */
static CCLSvm *
new_ramp (Fixture *f)
{
  CCLSvm *svm = ccl_svm_new (f->ctx, 0, SIZE, 0, &f->err);
  cl_int ramp[N];

  for (int i = 0; i < N; i++)
    ramp[i] = i;
  ccl_svm_enqueue_write (svm, f->queue, CL_TRUE, 0, SIZE, ramp, NULL, &f->err);
  g_assert_no_error (f->err);
  return svm;
}

static cl_int
at (Fixture *f, CCLSvm *svm, size_t index)
{
  cl_int value = -1;

  ccl_svm_enqueue_read (svm, f->queue, CL_TRUE, index * sizeof value, sizeof value, &value, NULL,
                        &f->err);
  g_assert_no_error (f->err);
  return value;
}

static void
test_capabilities (Fixture *f)
{
  static const struct
  {
    cl_mem_flags flags;
    cl_device_svm_capabilities needs;
  } kinds[] = {
    { CL_MEM_READ_WRITE, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER },
    { CL_MEM_SVM_FINE_GRAIN_BUFFER, CL_DEVICE_SVM_FINE_GRAIN_BUFFER },
    { CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, CL_DEVICE_SVM_ATOMICS },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (CCLSvm) svm = ccl_svm_new (f->ctx, kinds[i].flags, SIZE, 64, &f->err);

      if (!has (f, kinds[i].needs))
        {
          assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "shared virtual memory");
          continue;
        }
      g_assert_no_error (f->err);
      g_assert_cmpuint (ccl_svm_get_size (svm), ==, SIZE);
      g_assert_nonnull (ccl_svm_get_pointer (svm));
      g_assert_cmpuint ((guintptr) ccl_svm_get_pointer (svm) % 64, ==, 0);
    }
}

static void
test_transfers (Fixture *f)
{
  if (skipped (f))
    return;

  g_autoptr (CCLSvm) from = new_ramp (f);
  g_autoptr (CCLSvm) to = new_ramp (f);
  g_autoptr (CCLSvm) part = ccl_svm_new_from_region (to, 16, 32, &f->err);
  CCLEvent *event;

  ccl_svm_enqueue_fill (to, f->queue, &(cl_int){ 77 }, 4, 4, 8, NULL, &f->err);
  ccl_svm_enqueue_copy (from, part, f->queue, 40, 4, 4, NULL, &f->err);
  ccl_svm_enqueue_migrate ((CCLSvm *[]){ from, part }, 2, f->queue, 0, NULL, &f->err);
  cl_int *mapped = ccl_svm_enqueue_map (to, f->queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 28,
                                        NULL, &event, &f->err);
  g_assert_no_error (f->err);

  const cl_int expected[] = { 0, 77, 77, 3, 4, 10, 6 };
  g_assert_true (mapped == ccl_svm_get_pointer (to));
  g_assert_cmpmem (mapped, 28, expected, sizeof expected);
  g_assert_cmphex (ccl_event_get_command_type (event, &f->err), ==, CL_COMMAND_SVM_MAP);

  mapped[0] = 5;
  g_assert_nonnull (ccl_svm_enqueue_unmap (to, f->queue, mapped, NULL, &f->err));
  g_assert_cmpint (at (f, to, 0), ==, 5);
}

static void
test_unmap_after_failure (Fixture *f)
{
  if (skipped (f))
    return;

  g_autoptr (CCLSvm) svm = new_ramp (f);
  g_autoptr (CCLEvent) failed = ccl_user_event_new (f->ctx, &f->err);
  cl_int *mapped =
      ccl_svm_enqueue_map (svm, f->queue, CL_TRUE, CL_MAP_WRITE, 0, 4, NULL, NULL, &f->err);
  CCLEventWaitList wait = NULL;

  ccl_user_event_set_status (failed, -77, &f->err);
  g_assert_no_error (f->err);
  *mapped = 5;
  ccl_queue_gc (f->queue);
  g_assert_null (
      ccl_svm_enqueue_unmap (svm, f->queue, mapped, ccl_ewl (&wait, failed, NULL), &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "-77");

  ccl_queue_iter_event_init (f->queue);

  CCLEvent *last = ccl_queue_iter_event_next (f->queue);
  g_assert_nonnull (last);
  g_assert_cmphex (ccl_event_get_command_type (last, &f->err), ==, CL_COMMAND_SVM_UNMAP);
  g_assert_cmpint (at (f, svm, 0), ==, 5);
}

static void
test_refused (Fixture *f)
{
  if (skipped (f))
    return;

  g_autoptr (CCLSvm) svm = new_ramp (f);
  g_autoptr (CCLContext) other = ccl_context_new_from_devices (1, &f->device, &f->err);
  g_autoptr (CCLQueue) foreign = ccl_queue_new (other, NULL, 0, &f->err);
  cl_int room[N];

  g_assert_null (ccl_svm_new (f->ctx, 0, 0, 0, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_BUFFER_SIZE, "0 bytes");
  g_assert_null (ccl_svm_new (f->ctx, 0, G_MAXSIZE, 0, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_BUFFER_SIZE, "Cannot allocate");
  g_assert_null (ccl_svm_new (f->ctx, 0, 8, 3, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "alignment 3");
  g_assert_null (ccl_svm_new (f->ctx, CL_MEM_USE_HOST_PTR, 8, 0, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "flags 0x8");

  ccl_svm_enqueue_read (svm, f->queue, CL_TRUE, 1, SIZE, room, NULL, &f->err);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "256 bytes at offset 1 of 256");
  g_assert_null (ccl_svm_new_from_region (svm, 8, G_MAXSIZE - 3, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "offset 8");
  ccl_svm_enqueue_unmap (svm, f->queue, room, NULL, &f->err);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "offset");
  ccl_svm_enqueue_copy (svm, svm, f->queue, 0, 4, 8, NULL, &f->err);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_MEM_COPY_OVERLAP, "8 bytes");
  ccl_svm_enqueue_fill (svm, f->queue, room, 3, 0, 6, NULL, &f->err);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "pattern of 3");
  ccl_svm_enqueue_read (svm, foreign, CL_TRUE, 0, SIZE, room, NULL, &f->err);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "another context");
}

static void
test_sticky (Fixture *f)
{
  g_set_error_literal (&f->err, CCL_ERROR, CCL_ERROR_OTHER, "first");
  g_assert_null (ccl_svm_new (NULL, 0, SIZE, 0, &f->err));
  g_assert_null (ccl_svm_new_from_host (NULL, NULL, 4, &f->err));
  g_assert_null (ccl_svm_new_from_region (NULL, 0, 4, &f->err));
  g_assert_null (ccl_svm_get_pointer (NULL));
  g_assert_null (ccl_svm_enqueue_map (NULL, NULL, CL_TRUE, 0, 0, 4, NULL, NULL, &f->err));
  g_assert_null (ccl_svm_enqueue_unmap (NULL, NULL, NULL, NULL, &f->err));
  g_assert_null (ccl_svm_enqueue_copy (NULL, NULL, NULL, 0, 0, 4, NULL, &f->err));
  g_assert_null (ccl_svm_enqueue_migrate (NULL, 0, NULL, 0, NULL, &f->err));
  g_assert_null (ccl_svm_enqueue_free (NULL, NULL, NULL, &f->err));
  g_assert_false (ccl_kernel_set_indirect_svm (NULL, NULL, 0, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_OTHER, "first");
}

static void
test_argument (Fixture *f)
{
  if (skipped (f))
    return;

  g_autoptr (CCLKernel) kernel = build (f, "add");
  g_autoptr (CCLSvm) svm = new_ramp (f);
  g_autoptr (CCLSvm) tail = ccl_svm_new_from_region (svm, 12, 4, &f->err);
  const size_t one = 1;
  cl_int amount = 1000;

  ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, svm, 10);
  ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, tail, 100);
  g_assert_cmpint (at (f, svm, 0), ==, 10);
  g_assert_cmpint (at (f, svm, 3), ==, 103);

  /* In an argument list it stays set, even when the caller lets go. */
  ccl_kernel_set_args_and_enqueue_ndrange (kernel, f->queue, 1, NULL, &one, NULL, NULL, &f->err,
                                           tail, ccl_arg_priv (amount, cl_int), NULL);
  g_clear_object (&tail);
  ccl_kernel_enqueue_ndrange (kernel, f->queue, 1, NULL, &one, NULL, NULL, &f->err);
  g_assert_cmpint (at (f, svm, 3), ==, 2103);

  ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, svm, svm);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "int n", "shared virtual memory");
}

static void
test_indirect (Fixture *f)
{
  g_autoptr (CCLKernel) kernel = build (f, "follow");

  if (!has (f, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
    {
      ccl_kernel_set_exec_info (kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, &kernel, sizeof (void *),
                                &f->err);
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "shared virtual memory");
      return;
    }

  g_autoptr (CCLSvm) data = new_ramp (f);
  g_autoptr (CCLSvm) link = ccl_svm_new (f->ctx, 0, sizeof (cl_ulong), 0, &f->err);
  cl_ulong address = (guintptr) ccl_svm_get_pointer (data);

  ccl_svm_enqueue_write (link, f->queue, CL_TRUE, 0, sizeof address, &address, NULL, &f->err);
  ccl_kernel_set_indirect_svm (kernel, &data, 1, &f->err);
  ccl_launch (kernel, f->queue, CCL_RANGE (N), &f->err, link);
  g_assert_cmpint (at (f, data, N - 1), ==, 2L * (N - 1));

  ccl_svm_enqueue_free (data, f->queue, NULL, &f->err);
  g_assert_no_error (f->err);
  ccl_launch (kernel, f->queue, CCL_RANGE (N), &f->err, link);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "'follow'", "freed");
}

static void
test_system (Fixture *f)
{
  g_autoptr (CCLKernel) kernel = build (f, "add");
  cl_int plain = 4;
  g_autoptr (CCLSvm) svm = ccl_svm_new_from_host (f->ctx, &plain, sizeof plain, &f->err);
  gboolean present = has (f, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);

  if (!present)
    assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "ordinary memory");
  ccl_kernel_set_exec_info (kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                            &(cl_bool){ CL_TRUE }, sizeof (cl_bool), &f->err);
  if (!present)
    {
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "ordinary memory");
      return;
    }

  ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, svm, 3);
  ccl_queue_finish (f->queue, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpint (plain, ==, 7);
}

static void
test_enqueued_free (Fixture *f)
{
  if (skipped (f))
    return;

  g_autoptr (CCLSvm) svm = new_ramp (f);
  g_autoptr (CCLSvm) part = ccl_svm_new_from_region (svm, 4, 4, &f->err);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  CCLEventWaitList wait = NULL;
  cl_int value = 0;

  ccl_svm_enqueue_free (part, f->queue, NULL, &f->err);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "whole allocation");

  ccl_svm_enqueue_read (part, f->queue, CL_FALSE, 0, 4, &value, ccl_ewl (&wait, gate, NULL),
                        &f->err);
  g_assert_nonnull (ccl_svm_enqueue_free (svm, f->queue, NULL, &f->err));
  g_assert_null (ccl_svm_get_pointer (part));
  ccl_svm_enqueue_free (svm, f->queue, NULL, &f->err);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "freed");

  /* Blocking here would never end. */
  g_clear_object (&part);
  g_clear_object (&svm);
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  ccl_queue_finish (f->queue, &f->err);
  g_assert_cmpint (value, ==, 1);
}

static void
test_outlives_commands (Fixture *f)
{
  if (skipped (f))
    return;

  g_autoptr (CCLKernel) kernel = build (f, "slow");
  g_autoptr (CCLSvm) out = new_ramp (f);
  g_autoptr (CCLEvent) event = NULL;
  CCLSvm *svm = new_ramp (f);

  /* Many queues come and go first. */
  for (int i = 0; i < 40; i++)
    {
      g_autoptr (CCLQueue) passing = ccl_queue_new (f->ctx, NULL, 0, &f->err);

      ccl_svm_enqueue_write (svm, passing, CL_TRUE, 0, sizeof i, &i, NULL, &f->err);
    }

  g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, 0, &f->err);
  ccl_launch_full (kernel, queue, CCL_RANGE (1), NULL, &event, &f->err, svm, out);
  g_assert_no_error (f->err);
  ccl_svm_destroy (svm);
  g_assert_cmpint (
      ccl_event_get_info_scalar (event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, &f->err), ==,
      CL_COMPLETE);
  g_assert_cmpint (at (f, out, 0), ==, 1000039);
}

/* The driver keeps an argument, so a launch on another queue uses it without naming it. */
static void
test_outlives_launch_with_old_argument (Fixture *f)
{
  if (skipped (f))
    return;

  g_autoptr (CCLKernel) kernel = build (f, "slow");
  g_autoptr (CCLSvm) out = new_ramp (f);
  g_autoptr (CCLQueue) other = ccl_queue_new (f->ctx, NULL, 0, &f->err);
  CCLSvm *svm = new_ramp (f);

  ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, svm, out);
  ccl_queue_finish (f->queue, &f->err);

  CCLEvent *event =
      ccl_kernel_enqueue_ndrange (kernel, other, 1, NULL, &(size_t){ 1 }, NULL, NULL, &f->err);
  ccl_svm_destroy (svm);
  g_assert_cmpint (
      ccl_event_get_info_scalar (event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, &f->err), ==,
      CL_COMPLETE);
  g_assert_cmpint (at (f, out, 0), ==, 2000000);
}

typedef struct
{
  CCLKernel *kernel;
  CCLSvm *svm;
} Replacement;

static gpointer
replace_argument (gpointer data)
{
  const Replacement *replacement = data;

  ccl_kernel_set_arg (replacement->kernel, 0, replacement->svm);
  return NULL;
}

/* A thread drops a kernel's last reference to memory, and so waits for a launch that is held back.
 * The kernel must stay usable, or the thread that is to let the launch go would hang too. */
static void
test_drop_does_not_block_kernel (Fixture *f)
{
  if (skipped (f))
    return;

  g_autoptr (CCLKernel) kernel = build (f, "add");
  g_autoptr (CCLSvm) next = new_ramp (f);
  g_autoptr (CCLQueue) other = ccl_queue_new (f->ctx, NULL, 0, &f->err);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  CCLSvm *old = new_ramp (f);
  CCLEventWaitList wait = NULL;
  cl_int amount = 5;

  ccl_kernel_set_args_and_enqueue_ndrange (kernel, other, 1, NULL, &(size_t){ 1 }, NULL,
                                           ccl_ewl (&wait, gate, NULL), &f->err, old,
                                           ccl_arg_priv (amount, cl_int), NULL);
  ccl_svm_destroy (old);

  Replacement replacement = { kernel, next };
  GThread *thread = g_thread_new ("replace", replace_argument, &replacement);

  while (ccl_wrapper_ref_count (CCL_WRAPPER (next)) == 1)
    g_usleep (1000);
  ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, next, 7);
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  g_thread_join (thread);
  g_assert_cmpint (at (f, next, 0), ==, 7);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/svm/capabilities", test_capabilities);
  test_add ("/svm/transfers", test_transfers);
  test_add ("/svm/unmap-after-failure", test_unmap_after_failure);
  test_add ("/svm/refused", test_refused);
  test_add ("/svm/sticky", test_sticky);
  test_add ("/svm/argument", test_argument);
  test_add ("/svm/indirect", test_indirect);
  test_add ("/svm/system", test_system);
  test_add ("/svm/enqueued-free", test_enqueued_free);
  test_add ("/svm/outlives-commands", test_outlives_commands);
  test_add ("/svm/outlives-launch-with-old-argument", test_outlives_launch_with_old_argument);
  test_add ("/svm/drop-does-not-block-kernel", test_drop_does_not_block_kernel);
  return g_test_run ();
}
