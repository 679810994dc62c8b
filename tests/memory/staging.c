/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Pinned memory, and staging through it. Most tests impose a policy, so that any driver stages. */

#include <math.h>
#include <string.h>

#include "ccl-test.h"
#include "memory/ccl-pinned-private.h"
#include "memory/ccl-staging-private.h"

#define SIZE (CCL_STAGING_MIN_SIZE + 12345)
#define N_STAGED_PIECES 34 /* two to start with, and one for each further MiB */

static guint8 *
pattern_new (guint seed)
{
  guint32 *words = g_malloc (SIZE + sizeof (guint32));

  for (guint32 i = 0; i <= SIZE / sizeof (guint32); i++)
    words[i] = i * 2654435761u + seed;
  return (guint8 *) words;
}

static CCLQueue *
queue_new (Fixture *f, cl_command_queue_properties props, CCLStagingPolicy policy)
{
  CCLQueue *queue = ccl_queue_new (f->ctx, f->device, props, &f->err);

  /* Threads cannot share a queue there. */
  policy.n_workers = test_driver_is (f, "Oclgrind") ? 1 : 3;
  ccl_staging_set_policy (queue, &policy);
  return queue;
}

static guint
count_pieces (Fixture *f, CCLQueue *queue, CCLBuffer *buffer, const void *data)
{
  ccl_queue_gc (queue);
  ccl_buffer_write (buffer, queue, data, SIZE, &f->err);
  g_assert_no_error (f->err);

  g_autoptr (GPtrArray) events = ccl_queue_dup_events (queue);
  return events->len;
}

static void
test_pinned (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, 0, 1000, NULL, &f->err);
  CCLPinned *pinned = ccl_pinned_new (f->ctx, 2000, &f->err);
  size_t size;
  guint8 *data = ccl_pinned_get_data (pinned, &size);

  g_assert_cmpuint (size, ==, 2000);
  g_assert_true (ccl_is_pinned (data + 1999));
  g_assert_false (ccl_is_pinned (data + 2000));
  for (int round = 1; round <= 2; round++)
    {
      memset (data, round, 1000);
      ccl_buffer_enqueue_write (buffer, f->queue, CL_FALSE, 0, 1000, data, NULL, &f->err);
      ccl_buffer_read (buffer, f->queue, data + 1000, 1000, &f->err);
      g_assert_cmpmem (data, 1000, data + 1000, 1000);
    }
  ccl_pinned_destroy (pinned);
  g_assert_false (ccl_is_pinned (data));

  g_assert_null (ccl_pinned_new (f->ctx, 0, &f->err));
  g_assert_null (ccl_pinned_new (NULL, 1, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_BUFFER_SIZE, "Cannot pin 0 bytes");
  g_assert_null (ccl_pinned_get_data (NULL, &size));
  g_assert_cmpuint (size, ==, 0);
}

static void
test_contents_and_order (Fixture *f)
{
  g_autoptr (CCLQueue) queue = queue_new (f, 0, (CCLStagingPolicy){ .pinned_rate = INFINITY });
  g_autofree guint8 *first = pattern_new (1), *second = pattern_new (2),
                    *got = g_malloc0 (SIZE + 2);
  g_autoptr (CCLBuffer) a = ccl_buffer_new_copy (f->ctx, first, SIZE, &f->err);
  g_autoptr (CCLBuffer) b = ccl_buffer_new (f->ctx, 0, SIZE, NULL, &f->err);

  ccl_buffer_enqueue_copy (a, b, queue, 0, 0, SIZE, NULL, &f->err);
  ccl_buffer_write (a, queue, second + 1, SIZE, &f->err);
  ccl_buffer_enqueue_read (a, f->queue, CL_TRUE, 0, SIZE, got + 1, NULL, &f->err);
  g_assert_cmpmem (got + 1, SIZE, second + 1, SIZE);

  ccl_buffer_enqueue_copy (b, a, queue, 0, 0, SIZE, NULL, &f->err);
  ccl_buffer_read (a, queue, got + 1, SIZE, &f->err);
  g_assert_cmpmem (got + 1, SIZE, first, SIZE);
  g_assert_cmpint (got[0] | got[SIZE + 1], ==, 0);

  g_autoptr (GPtrArray) events = ccl_queue_dup_events (queue);
  g_assert_cmpuint (events->len, ==, 2);
}

static void
test_when (Fixture *f)
{
  const cl_command_queue_properties props = CL_QUEUE_PROFILING_ENABLE;
  g_autofree guint8 *data = pattern_new (1);
  g_autoptr (CCLPinned) pinned = ccl_pinned_new (f->ctx, SIZE, &f->err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, 0, SIZE, NULL, &f->err);
  g_autoptr (CCLBuffer) on_host =
      ccl_buffer_new (f->ctx, CL_MEM_ALLOC_HOST_PTR, SIZE, NULL, &f->err);
  g_autoptr (CCLQueue) plain = ccl_queue_new (f->ctx, f->device, props, &f->err);
  g_autoptr (CCLQueue) at_once =
      queue_new (f, props, (CCLStagingPolicy){ 0, SIZE, G_MAXUINT64, INFINITY });
  g_autoptr (CCLQueue) later =
      queue_new (f, props, (CCLStagingPolicy){ 0, G_MAXSIZE, 2 * SIZE, INFINITY });
  g_autoptr (CCLQueue) fast = queue_new (f, props, (CCLStagingPolicy){ .pinned_rate = 0 });

  g_assert_cmpuint (count_pieces (f, plain, buffer, data), ==,
                    test_driver_is (f, "NVIDIA") ? 3 : 1);
  g_assert_cmpuint (count_pieces (f, at_once, buffer, data), ==, N_STAGED_PIECES);
  g_assert_cmpuint (count_pieces (f, at_once, on_host, data), ==, 1);
  g_assert_cmpuint (count_pieces (f, at_once, buffer, ccl_pinned_get_data (pinned, NULL)), ==, 1);
  g_assert_cmpuint (count_pieces (f, later, buffer, data), ==, 3);
  g_assert_cmpuint (count_pieces (f, later, buffer, data), ==, N_STAGED_PIECES);
  g_assert_cmpuint (count_pieces (f, fast, buffer, data), ==, 3);
}

static void
test_errors (Fixture *f)
{
  g_autoptr (CCLQueue) queue = queue_new (f, 0, (CCLStagingPolicy){ .pinned_rate = INFINITY });
  g_autofree guint8 *data = pattern_new (1);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (f->ctx, data, SIZE - 1, &f->err);
  g_autoptr (CCLBuffer) closed =
      ccl_buffer_new (f->ctx, CL_MEM_HOST_NO_ACCESS, SIZE, NULL, &f->err);
  guint8 first;

  /* A refused write leaves the buffer whole. */
  data[0]++;
  g_assert_false (ccl_buffer_write (buffer, queue, data, SIZE, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "Cannot write 33566777 bytes",
                "33566776");
  ccl_buffer_read (buffer, queue, &first, 1, &f->err);
  g_assert_cmpint (first, ==, data[0] - 1);

  g_assert_false (ccl_buffer_read (buffer, queue, NULL, SIZE - 1, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "Cannot read");
  g_assert_false (ccl_buffer_read (closed, queue, data, SIZE, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_OPERATION, "Cannot read 33566777 bytes");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/staging/pinned", test_pinned);
  test_add ("/staging/contents-and-order", test_contents_and_order);
  test_add ("/staging/when", test_when);
  test_add ("/staging/errors", test_errors);
  return g_test_run ();
}
