/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test.h"

#define N 250 /* its bytes are no size class */
#define SIZE (N * sizeof (cl_int))
#define CAPACITY (is_debugging () || is_new_pocl (f) ? SIZE : 1024)

/* Under CCL_DEBUG=all the pool does not round sizes, and reuses only memory that is idle. */
#define is_debugging() (g_getenv ("CCL_DEBUG") != NULL)

static const char source[] = "kernel void set (global int *x, int value)\n"
                             "{ x[get_global_id (0)] = value; }\n";

/* From PoCL 7 on, the pool does not round sizes either. */
static gboolean
is_new_pocl (Fixture *f)
{
  const char *version = ccl_device_get_info_array (f->device, CL_DRIVER_VERSION, char, NULL);

  return test_driver_is (f, "Portable") && g_ascii_strtoull (version, NULL, 10) >= 7;
}

static CCLBufferPool *
pool_new (Fixture *f)
{
  return ccl_buffer_pool_new (f->ctx, G_MAXSIZE, &f->err);
}

static void
assert_holds (Fixture *f, CCLQueue *queue, CCLBuffer *buffer, cl_int value)
{
  cl_int data[N];

  ccl_buffer_read (buffer, queue, data, SIZE, &f->err);
  g_assert_no_error (f->err);
  for (int i = 0; i < N; i++)
    g_assert_cmpint (data[i], ==, value);
}

/* Holds back what @queue is given from now on. */
static CCLEvent *
close_gate (Fixture *f, CCLQueue *queue)
{
  CCLEvent *gate = ccl_user_event_new (f->ctx, &f->err);
  CCLEventWaitList wait = NULL;

  ccl_enqueue_barrier (queue, ccl_ewl (&wait, gate, NULL), &f->err);
  return gate;
}

/* Whether a request is served from what the pool keeps. @kept takes the buffer. */
static gboolean
reuses (Fixture *f, CCLBufferPool *pool, CCLQueue *queue, GPtrArray *kept)
{
  size_t before = ccl_buffer_pool_get_size (pool);

  g_ptr_array_add (kept, ccl_buffer_pool_acquire (pool, queue, SIZE, &f->err));
  g_assert_no_error (f->err);
  return ccl_buffer_pool_get_size (pool) < before;
}

static void
test_sizes (Fixture *f)
{
  g_autoptr (CCLBufferPool) pool = pool_new (f);
  static char data[1 << 17];

  for (size_t size = 1; size < sizeof data; size += size / 3 + 1)
    {
      CCLBuffer *buffer = ccl_buffer_pool_acquire (pool, f->queue, size, &f->err);

      g_assert_cmpuint (ccl_memobj_get_info_scalar (buffer, CL_MEM_SIZE, size_t, &f->err), ==,
                        size);
      /* CCL_DEBUG fills the buffer, and that command may still hold it. */
      if (!is_debugging ())
        g_assert_cmpuint (
            ccl_memobj_get_info_scalar (buffer, CL_MEM_REFERENCE_COUNT, cl_uint, &f->err), ==, 1);
      g_assert_cmpint (ccl_wrapper_ref_count (CCL_WRAPPER (buffer)), ==, 1);
      g_assert_true (ccl_buffer_write (buffer, f->queue, data, size, &f->err));
      ccl_buffer_write (buffer, f->queue, data, size + 1, &f->err);
      assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "Cannot write");
      g_assert_null (ccl_buffer_new_from_region (buffer, 0, 0, size + 1, NULL));

      ccl_buffer_destroy (buffer);
      g_assert_cmpuint (ccl_buffer_pool_get_size (pool), >=, size);
      g_assert_cmpuint (ccl_buffer_pool_get_size (pool), <, size + MAX (size / 4, 256));
      ccl_buffer_pool_trim (pool, 0);
    }
}

static void
test_loop (Fixture *f)
{
  if (test_skip_unless (!is_debugging (), "reuse of busy memory under CCL_DEBUG"))
    return;

  g_autoptr (CCLBufferPool) pool = pool_new (f);
  g_autoptr (CCLKernel) set = ccl_kernel_new_from_source (f->ctx, source, "set", &f->err);
  g_autoptr (CCLEvent) gate = close_gate (f, f->queue);

  /* Nothing runs, so this neither waits nor relies on an event. */
  for (int i = 0; i < 20; i++)
    {
      g_autoptr (CCLBuffer) buffer = ccl_buffer_pool_acquire (
          pool, f->queue, SIZE + (is_new_pocl (f) ? 0 : i % 3 * 12), &f->err);

      g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, 0);
      ccl_launch (set, f->queue, CCL_RANGE (N), &f->err, buffer, i);
    }
  g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, CAPACITY);

  g_autoptr (CCLBuffer) last = ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err);
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  assert_holds (f, f->queue, last, 19);
}

typedef enum
{
  BY_LAUNCH,
  BY_ENQUEUE,
  BY_PENDING_ARG,
  BY_ARG_OF_EARLIER_LAUNCH,
  BY_ARG_OF_CLONE,
  BY_FILL,
  BY_COPY,
  BY_MIGRATION,
  BY_SUB_BUFFER,
  BY_IMAGE,
  N_WAYS
} Way;

/* Gives @queue a command that uses @buffer, which it takes. */
static void
use (Fixture *f, Way way, CCLKernel *set, CCLBuffer *buffer, CCLQueue *queue)
{
  g_autoptr (CCLBuffer) other = NULL;
  g_autoptr (CCLImage) image = NULL;
  g_autoptr (CCLKernel) clone = NULL;
  const size_t n = N;
  cl_int value = 7;

  switch (way)
    {
    case BY_LAUNCH:
      ccl_launch (set, queue, CCL_RANGE (N), &f->err, buffer, value);
      break;
    case BY_ENQUEUE:
      ccl_kernel_set_args_and_enqueue_ndrange (set, queue, 1, NULL, &n, NULL, NULL, &f->err, buffer,
                                               ccl_arg_priv (value, cl_int), NULL);
      break;
    case BY_PENDING_ARG:
      ccl_kernel_set_args (set, buffer, ccl_arg_priv (value, cl_int), NULL);
      g_clear_object (&buffer);
      ccl_kernel_enqueue_ndrange (set, queue, 1, NULL, &n, NULL, NULL, &f->err);
      break;
    case BY_ARG_OF_EARLIER_LAUNCH:
    case BY_ARG_OF_CLONE:
      ccl_launch (set, f->queue, CCL_RANGE (N), &f->err, buffer, 0);
      ccl_queue_finish (f->queue, &f->err);
      if (way == BY_ARG_OF_CLONE && test_has_version (f, 210))
        set = clone = ccl_kernel_clone (set, &f->err);
      ccl_kernel_enqueue_ndrange (set, queue, 1, NULL, &n, NULL, NULL, &f->err);
      break;
    case BY_FILL:
      ccl_buffer_enqueue_fill (buffer, queue, &value, sizeof value, 0, SIZE, NULL, &f->err);
      break;
    case BY_COPY:
      other = ccl_buffer_new_copy (f->ctx, (cl_int[N]){ 0 }, SIZE, &f->err);
      ccl_buffer_enqueue_copy (other, buffer, queue, 0, 0, SIZE, NULL, &f->err);
      break;
    case BY_MIGRATION:
      ccl_memobj_enqueue_migrate ((CCLMemObj **) &buffer, 1, queue, 0, NULL, &f->err);
      break;
    case BY_SUB_BUFFER:
      other = ccl_buffer_new_from_region (buffer, 0, 0, SIZE, &f->err);
      g_clear_object (&buffer);
      ccl_launch (set, queue, CCL_RANGE (N), &f->err, other, value);
      break;
    default:
      image = ccl_image_new (f->ctx, 0, &(cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 }, NULL,
                             &f->err, "image_type", CL_MEM_OBJECT_IMAGE1D_BUFFER, "image_width", n,
                             "memobj", buffer, NULL);
      g_clear_object (&buffer);

      /* PoCL 3.1 crashes on filling such an image. */
      if (test_driver_is (f, "NVIDIA"))
        ccl_image_enqueue_fill (image, queue, (cl_uint[4]){ 0 }, (size_t[]){ 0, 0, 0 },
                                (size_t[]){ 4, 1, 1 }, NULL, &f->err);
      else
        ccl_image_enqueue_write (image, queue, CL_FALSE, (size_t[]){ 0, 0, 0 },
                                 (size_t[]){ 4, 1, 1 }, 0, 0, (void *) source, NULL, &f->err);
    }
  g_assert_no_error (f->err);
  g_clear_object (&buffer);
}

static void
test_other_queue (Fixture *f)
{
  g_autoptr (CCLProgram) program = test_build (f, source, "-cl-kernel-arg-info");
  g_autoptr (CCLQueue) other = ccl_queue_new (f->ctx, f->device, 0, &f->err);

  for (Way way = 0; way < N_WAYS; way++)
    {
#ifdef __SANITIZE_ADDRESS__
      /* PoCL 3.1 never frees such an image's context. */
      if (way == BY_IMAGE && test_driver_is (f, "Portable"))
        continue;
#endif
      /* It makes no image from a buffer in host memory, which a guarded one is. */
      if (way == BY_IMAGE && is_debugging () && test_driver_is (f, "rusticl"))
        continue;

      g_autoptr (CCLBufferPool) pool = pool_new (f);
      g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func (g_object_unref);
      g_autoptr (CCLEvent) gate = close_gate (f, other);
      CCLKernel *set = ccl_kernel_new (program, "set", &f->err);

      g_test_message ("Way %d", way);
      use (f, way, set, ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err), other);
      if (way == BY_PENDING_ARG)
        g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, 0);
      ccl_kernel_destroy (set);

      g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, CAPACITY);
      for (int i = 0; i < 2; i++)
        {
          g_assert_false (reuses (f, pool, f->queue, kept));
          g_assert_false (reuses (f, pool, NULL, kept));
          ccl_queue_finish (f->queue, &f->err);
        }

      ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
      ccl_queue_finish (other, &f->err);
      g_assert_true (reuses (f, pool, NULL, kept));
    }
}

static void
test_out_of_order (Fixture *f)
{
  g_autoptr (CCLQueue) queue =
      ccl_queue_new (f->ctx, f->device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  if (test_skip_unless (queue != NULL, "out-of-order queues"))
    return;

  g_autoptr (CCLBufferPool) pool = pool_new (f);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (CCLEvent) gate = close_gate (f, queue);

  use (f, BY_FILL, NULL, ccl_buffer_pool_acquire (pool, queue, SIZE, &f->err), queue);
  g_assert_false (reuses (f, pool, queue, kept));
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  ccl_queue_finish (queue, &f->err);
  g_assert_true (reuses (f, pool, queue, kept));
}

/* A buffer that was taken for one queue goes to another, while the first still has work for it. */
static void
test_change_of_queue (Fixture *f)
{
  if (test_skip_unless (!is_debugging (), "reuse of busy memory under CCL_DEBUG"))
    return;

  g_autoptr (CCLBufferPool) pool = pool_new (f);
  g_autoptr (CCLQueue) other = ccl_queue_new (f->ctx, f->device, 0, &f->err);
  g_autoptr (CCLEvent) gate = close_gate (f, f->queue);

  use (f, BY_FILL, NULL, ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err), f->queue);

  g_autoptr (CCLBuffer) buffer = ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err);
  g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, 0);
  ccl_buffer_enqueue_fill (buffer, other, &(cl_int){ 9 }, sizeof (cl_int), 0, SIZE, NULL, &f->err);

  g_usleep (20000);
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  ccl_queue_finish (other, &f->err);
  ccl_queue_finish (f->queue, &f->err);
  assert_holds (f, other, buffer, 9);
}

static void
test_raw_handles (Fixture *f)
{
  if (test_skip_unless (!is_debugging (), "reuse of busy memory under CCL_DEBUG"))
    return;

  g_autoptr (CCLBufferPool) pool = pool_new (f);
  g_autoptr (CCLKernel) set = ccl_kernel_new_from_source (f->ctx, source, "set", &f->err);
  CCLEvent *fill;
  size_t size;

  /* Whoever gets the handle finds the earlier owner's commands done. */
  CCLBuffer *buffer = ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err);
  fill = ccl_buffer_enqueue_fill (buffer, f->queue, "", 1, 0, SIZE, NULL, &f->err);
  ccl_buffer_destroy (buffer);
  buffer = ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err);

  cl_mem handle = ccl_buffer_unwrap (buffer);
  g_assert_cmpint (
      ccl_event_get_info_scalar (fill, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, &f->err), ==,
      CL_COMPLETE);
  clGetMemObjectInfo (handle, CL_MEM_SIZE, sizeof size, &size, NULL);
  g_assert_cmpuint (size, ==, SIZE);
  g_assert_true (ccl_buffer_new_wrap (handle) == buffer);
  ccl_buffer_destroy (buffer);
  ccl_buffer_destroy (buffer);
  g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, 0);

  buffer = ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err);
  g_assert_nonnull (ccl_arg_value ((CCLArg *) buffer));
  ccl_buffer_destroy (buffer);
  g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, 0);

  /* A kernel's handle carries its arguments, whether they were set before or after. */
  for (int i = 0; i < 2; i++)
    {
      buffer = ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err);
      ccl_launch (set, f->queue, CCL_RANGE (N), &f->err, buffer, 1);
      if (i == 0)
        g_assert_nonnull (ccl_kernel_unwrap (set));
      ccl_buffer_destroy (buffer);
      g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, 0);
    }
}

static gpointer
unwrap (gpointer buffer)
{
  return ccl_buffer_unwrap (buffer);
}

/* A thread waits for an earlier owner's command, which is held back. The buffer must stay usable,
 * or the thread that is to let the command go would hang too. */
static void
test_unwrap_does_not_block_buffer (Fixture *f)
{
  if (test_skip_unless (!test_driver_is (f, "Oclgrind") && !test_driver_is (f, "rusticl"),
                        "queues that take a command while another thread finishes them"))
    return;

  g_autoptr (CCLBufferPool) pool = pool_new (f);
  g_autoptr (CCLQueue) other = ccl_queue_new (f->ctx, f->device, 0, &f->err);
  g_autoptr (CCLEvent) gate = close_gate (f, f->queue);

  use (f, BY_FILL, NULL, ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err), f->queue);

  g_autoptr (CCLBuffer) buffer = ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err);
  GThread *thread = g_thread_new ("unwrap", unwrap, buffer);

  g_usleep (20000);
  ccl_buffer_enqueue_fill (buffer, other, &(cl_int){ 9 }, sizeof (cl_int), 0, SIZE, NULL, &f->err);
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  g_assert_nonnull (g_thread_join (thread));
  assert_holds (f, other, buffer, 9);
}

static void
test_limit (Fixture *f)
{
  g_autoptr (CCLBufferPool) pool = ccl_buffer_pool_new (f->ctx, 4096, &f->err);
  const size_t sizes[] = { 2048, 1024, 512, 8192, 1024 }, kept[] = { 2048, 3072, 3584, 3584, 2560 };
  CCLBuffer *buffers[G_N_ELEMENTS (sizes)];

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    buffers[i] = ccl_buffer_pool_acquire (pool, NULL, sizes[i], &f->err);
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      ccl_buffer_destroy (buffers[i]);
      g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, kept[i]);
    }

  ccl_buffer_pool_trim (pool, 2000);
  g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, 1536);
  ccl_buffer_pool_trim (pool, 0);
  g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, 0);
}

static void
test_lifetimes (Fixture *f)
{
  int n_context_refs = ccl_wrapper_ref_count (CCL_WRAPPER (f->ctx));
  CCLBufferPool *pool = pool_new (f);
  CCLQueue *queue = ccl_queue_new (f->ctx, f->device, 0, &f->err);
  g_autoptr (CCLBuffer) survivor = ccl_buffer_pool_acquire (pool, queue, SIZE, &f->err);

  use (f, BY_FILL, NULL, g_object_ref (survivor), queue);
  use (f, BY_FILL, NULL, ccl_buffer_pool_acquire (pool, queue, SIZE, &f->err), queue);
  g_assert_cmpint (ccl_wrapper_ref_count (CCL_WRAPPER (queue)), ==, 1);
  ccl_queue_finish (queue, &f->err);
  ccl_queue_destroy (queue);
  ccl_buffer_destroy (ccl_buffer_pool_acquire (pool, f->queue, SIZE, &f->err));

  ccl_buffer_pool_destroy (pool);
  g_assert_cmpint (ccl_wrapper_ref_count (CCL_WRAPPER (f->ctx)), ==, n_context_refs);
  assert_holds (f, f->queue, survivor, 7);
}

static void
test_errors (Fixture *f)
{
  g_autoptr (CCLBufferPool) pool = pool_new (f);
  g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (1, &f->device, &f->err);
  g_autoptr (CCLQueue) foreign = ccl_queue_new (ctx, NULL, 0, &f->err);

  g_assert_null (ccl_buffer_pool_acquire (pool, foreign, SIZE, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "another context");
  g_assert_null (ccl_buffer_pool_acquire (pool, f->queue, 0, &f->err));

  g_assert_null (ccl_buffer_pool_new (NULL, 0, &f->err));
  g_assert_null (ccl_buffer_pool_acquire (NULL, NULL, SIZE, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_BUFFER_SIZE, "pooled buffer of 0 bytes");

  ccl_buffer_pool_trim (NULL, 0);
  ccl_buffer_pool_destroy (NULL);
  g_assert_cmpuint (ccl_buffer_pool_get_size (NULL), ==, 0);
}

typedef struct
{
  Fixture own;
  CCLBufferPool *pool;
  cl_int value;
} Worker;

static gpointer
work (gpointer data)
{
  Worker *worker = data;
  Fixture *f = &worker->own;

  for (int i = 0; i < 200; i++)
    {
      g_autoptr (CCLBuffer) buffer =
          ccl_buffer_pool_acquire (worker->pool, f->queue, SIZE, &f->err);

      ccl_buffer_enqueue_fill (buffer, f->queue, &worker->value, sizeof (cl_int), 0, SIZE, NULL,
                               &f->err);
      if (i % 3 == 0)
        assert_holds (f, f->queue, buffer, worker->value);
    }
  ccl_queue_finish (f->queue, &f->err);
  g_assert_no_error (f->err);
  return NULL;
}

static void
test_threads (Fixture *f)
{
  if (test_skip_unless (!test_driver_is (f, "Oclgrind"), "a driver that threads can share"))
    return;

  g_autoptr (CCLBufferPool) pool = ccl_buffer_pool_new (f->ctx, 3 * CAPACITY, &f->err);
  Worker workers[4];
  GThread *threads[4];

  for (int i = 0; i < 4; i++)
    {
      workers[i] = (Worker){ { .queue = ccl_queue_new (f->ctx, NULL, 0, &f->err) }, pool, i };
      threads[i] = g_thread_new (NULL, work, &workers[i]);
    }
  for (int i = 0; i < 4; i++)
    {
      g_thread_join (threads[i]);
      ccl_queue_destroy (workers[i].own.queue);
    }
}

/* Sub-buffers that come and go while their buffer is in use crash PoCL 7.1. */
static void
test_changing_sizes (Fixture *f)
{
  g_autoptr (CCLBufferPool) pool = pool_new (f);
  g_autoptr (CCLKernel) count = ccl_kernel_new_from_source (
      f->ctx, "kernel void count (global int *temp, global int *n) { *temp = 1; *n += *temp; }",
      "count", &f->err);
  cl_int total = 0, n_launches = test_driver_is (f, "Oclgrind") || is_debugging () ? 100 : 8000;
  g_autoptr (CCLBuffer) n = ccl_buffer_new_copy (f->ctx, &total, sizeof total, &f->err);

  for (int i = 0; i < n_launches; i++)
    {
      g_autoptr (CCLBuffer) temp =
          ccl_buffer_pool_acquire (pool, f->queue, i % 2 == 1 ? 512 : 300 + 4 * (i % 50), &f->err);

      ccl_launch (count, f->queue, CCL_RANGE (1), &f->err, temp, n);
      if (i % 64 == 0)
        ccl_queue_finish (f->queue, &f->err);
    }
  ccl_buffer_read (n, f->queue, &total, sizeof total, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpint (total, ==, n_launches);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/pool/sizes", test_sizes);
  test_add ("/pool/loop", test_loop);
  test_add ("/pool/changing-sizes", test_changing_sizes);
  test_add ("/pool/other-queue", test_other_queue);
  test_add ("/pool/out-of-order", test_out_of_order);
  test_add ("/pool/change-of-queue", test_change_of_queue);
  test_add ("/pool/raw-handles", test_raw_handles);
  test_add ("/pool/unwrap-does-not-block-buffer", test_unwrap_does_not_block_buffer);
  test_add ("/pool/limit", test_limit);
  test_add ("/pool/lifetimes", test_lifetimes);
  test_add ("/pool/errors", test_errors);
  test_add ("/pool/threads", test_threads);
  return g_test_run ();
}
