/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A fault in each call that an operation makes to create memory or to enqueue. The fake driver
 * cannot run these kernels, so this program puts itself between the library and a real one. */

#include <dlfcn.h>

#include "array/ccl-workspace-private.h"
#include "ccl-test.h"

#define N 40
#define N_BINS 3
#define FAULT CL_OUT_OF_HOST_MEMORY

/* The number of calls up to the one that fails, or 0 for no fault. */
static guint countdown;

static gboolean
fails_now (void)
{
  return countdown > 0 && --countdown == 0;
}

#define REAL(name) ((__typeof__ (name) *) dlsym (RTLD_NEXT, #name))
#define EVENT_PARAMS cl_uint n_wait, const cl_event *wait, cl_event *event
#define ENQUEUE(name, ...) (fails_now () ? FAULT : REAL (name) (__VA_ARGS__, n_wait, wait, event))

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *status)
{
  if (!fails_now ())
    return REAL (clCreateBuffer) (context, flags, size, host_ptr, status);

  *status = FAULT;
  return NULL;
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                        const size_t *offset, const size_t *global, const size_t *local,
                        EVENT_PARAMS)
{
  return ENQUEUE (clEnqueueNDRangeKernel, queue, kernel, dims, offset, global, local);
}

cl_int
clEnqueueFillBuffer (cl_command_queue queue, cl_mem buffer, const void *pattern,
                     size_t pattern_size, size_t offset, size_t size, EVENT_PARAMS)
{
  return ENQUEUE (clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size);
}

cl_int
clEnqueueCopyBuffer (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                     size_t to_offset, size_t size, EVENT_PARAMS)
{
  return ENQUEUE (clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, size);
}

cl_int
clEnqueueReadBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                     size_t size, void *data, EVENT_PARAMS)
{
  return ENQUEUE (clEnqueueReadBuffer, queue, buffer, blocking, offset, size, data);
}

/* Each takes the numbers from N - 1 down to 0, and tells whether its result is right. */
typedef gboolean (*Operation) (CCLArray *x, CCLArray *out, GError **err);

static gboolean
counts_up (CCLArray *array, int first, int step, int n, GError **err)
{
  int host[N];
  gboolean is_right = ccl_array_read (array, host, n, err);

  for (int i = 0; is_right && i < n; i++)
    is_right = host[i] == first + i * step;
  return is_right;
}

static gboolean
run_each (CCLArray *x, CCLArray *out, GError **err)
{
  ccl_each ("out[i] = x[i] + 2 * i", err, out, x);
  return counts_up (out, N - 1, 1, N, err);
}

static gboolean
run_sum (CCLArray *x, CCLArray *out G_GNUC_UNUSED, GError **err)
{
  int sum;

  return ccl_sum (&sum, "x[i]", err, x) && sum == N * (N - 1) / 2;
}

static gboolean
run_reduce (CCLArray *x, CCLArray *out, GError **err)
{
  g_autoptr (CCLArray) one = ccl_array_slice (out, 3, 1, err);

  ccl_reduce (one, "max (a, b)", "x[i]", err, x);
  return counts_up (one, N - 1, 0, 1, err);
}

static gboolean
run_scan (CCLArray *x, CCLArray *out, GError **err)
{
  ccl_scan (out, CCL_SCAN_EXCLUSIVE, "x[i] + i", err, x);
  return counts_up (out, 0, N - 1, N, err);
}

static gboolean
run_select (CCLArray *x, CCLArray *out, GError **err)
{
  size_t count;

  ccl_select (out, &count, "x[i]", "x[i] % 2", err, x);
  return counts_up (out, N - 1, -2, N / 2, err) && count == N / 2;
}

static gboolean
run_histogram (CCLArray *x, CCLArray *out, GError **err)
{
  g_autoptr (CCLArray) counts = ccl_array_slice (out, 0, N_BINS, err);

  ccl_histogram (counts, "x[i] / 10", err, x);
  return counts_up (counts, 10, 0, N_BINS, err);
}

static gboolean
run_sort (CCLArray *x, CCLArray *out G_GNUC_UNUSED, GError **err)
{
  ccl_array_sort (x, NULL, CCL_SORT_ASCENDING, err);
  return counts_up (x, 0, 1, N, err);
}

static gboolean
run (CCLQueue *queue, Operation operation, GError **err)
{
  int host[N];

  for (int i = 0; i < N; i++)
    host[i] = N - 1 - i;

  g_autoptr (CCLArray) x = ccl_array_new_copy (queue, host, N, err);
  g_autoptr (CCLArray) out = ccl_array_new (queue, int, N, err);

  return operation (x, out, err);
}

/* Makes the next operation create its scratch memory again, but not its kernels. */
static void
drop_scratch (CCLQueue *queue)
{
  g_autoptr (CCLWorkspace) workspace = ccl_workspace_lock (queue, NULL);

  for (guint kind = 0; kind < CCL_N_SCRATCH; kind++)
    g_clear_object (&workspace->scratch[kind]);
}

/* A fault must be reported, and must leave the queue fit for the same operation. */
static void
test_faults (Fixture *f)
{
  const Operation operations[] = { run_each,   run_sum,       run_reduce, run_scan,
                                   run_select, run_histogram, run_sort };

  /* Small tiles are quick in a simulator, and take every step that a long array does. */
  ccl_workspace_force (f->queue, CCL_FAMILY_GPU, (CCLTileShape){ 4, 3 });

  for (gsize k = 0; k < G_N_ELEMENTS (operations); k++)
    for (guint nth = 1;; nth++)
      {
        drop_scratch (f->queue);
        countdown = nth;

        gboolean is_right = run (f->queue, operations[k], &f->err);
        if (countdown > 0)
          {
            countdown = 0;
            g_assert_true (is_right);
            g_assert_cmpuint (nth, >, 4);
            break;
          }

        g_assert_false (is_right);
        assert_fails (&f->err, CCL_OCL_ERROR, FAULT, "Cannot");
        g_assert_true (run (f->queue, operations[k], &f->err));
      }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/faults/each-call", test_faults);
  return g_test_run ();
}
