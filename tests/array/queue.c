/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What a queue keeps for its arrays. */

#include <string.h>

#include "array/ccl-workspace-private.h"
#include "ccl-test-objects.h"

#define N 50
#define N_THREADS 3

static CCLWorkspace
peek (CCLQueue *queue)
{
  g_autoptr (CCLWorkspace) workspace = ccl_workspace_lock (queue, NULL);

  return *workspace;
}

static guint
count_programs (CCLQueue *queue)
{
  return g_hash_table_size (peek (queue).kernel_sets);
}

/* Every test here makes this call, so that a driver compiles only one program. */
static int
add_up (CCLArray *x, int k, GError **err)
{
  int sum;

  ccl_sum (&sum, "x[i] += k; x[i]", err, x, k);
  return sum;
}

static void
test_repeated_call (Fixture *f)
{
  g_autoptr (CCLArray) x = ccl_array_new (f->queue, int, N, &f->err);
  g_autoptr (CCLArray) part = ccl_array_slice (x, 3, 7, &f->err);

  g_assert_cmpint (add_up (x, 1, &f->err), ==, N);

  CCLWorkspace before = peek (f->queue);
  g_assert_cmpint (add_up (x, 2, &f->err), ==, 3 * N);
  g_assert_cmpint (add_up (part, 1, &f->err), ==, 4 * 7);

  CCLWorkspace after = peek (f->queue);
  g_assert_cmpuint (count_programs (f->queue), ==, 1);
  g_assert_cmpmem (before.scratch, sizeof before.scratch, after.scratch, sizeof after.scratch);

  g_assert_cmpuint (count_held_events (f->queue), ==, 0);
}

/* A text is known by what it says, and not by where it is. */
static void
test_changed_text (Fixture *f)
{
  g_autoptr (CCLArray) x = ccl_array_new (f->queue, int, N, &f->err);
  char text[] = "x[i] += k; x[i]";
  int k = 1, sum;

  ccl_sum (&sum, text, &f->err, x, k);
  g_assert_cmpint (sum, ==, N);
  *strchr (text, '+') = '-';
  ccl_sum (&sum, text, &f->err, x, k);
  g_assert_cmpint (sum, ==, 0);
}

static void
test_counts (Fixture *f)
{
  CCLQueue *queue = ccl_queue_new (f->ctx, NULL, 0, &f->err);
  int context_count = ccl_wrapper_ref_count ((CCLWrapper *) f->ctx);
  int device_count = ccl_wrapper_ref_count ((CCLWrapper *) f->device);
  CCLArray *x = ccl_array_new (queue, int, N, &f->err);

  add_up (x, 1, &f->err);
  assert_count (queue, 2);
  g_object_unref (x);
  assert_count (queue, 1);
  assert_count (f->ctx, context_count);
  assert_count (f->device, device_count);

  gpointer scratch = peek (queue).scratch[CCL_SCRATCH_TOTALS];
  g_object_add_weak_pointer (scratch, &scratch);
  ccl_queue_destroy (queue);
  g_assert_null (scratch);
}

/* The program used longest ago makes way. One program stands in for all the others. */
static void
test_program_limit (Fixture *f)
{
  g_autoptr (CCLArray) x = ccl_array_new (f->queue, int, N, &f->err);

  add_up (x, 1, &f->err);

  g_autoptr (CCLWorkspace) workspace = ccl_workspace_lock (f->queue, &f->err);
  g_autoptr (GString) first = g_string_new_len (workspace->key->str, (gssize) workspace->key->len);
  CCLProgram *program = ccl_workspace_find_kernels (workspace)->program;

  for (guint k = 0; k < CCL_MAX_PROGRAMS; k++)
    {
      g_string_printf (workspace->key, "%u", k);
      ccl_workspace_add_kernels (workspace, program, (const char *[CCL_MAX_KERNELS]){ NULL },
                                 &f->err);
      g_string_append_len (g_string_truncate (workspace->key, 0), first->str, (gssize) first->len);
      g_assert_nonnull (ccl_workspace_find_kernels (workspace));
    }

  g_assert_cmpuint (g_hash_table_size (workspace->kernel_sets), ==, CCL_MAX_PROGRAMS);
  g_string_assign (workspace->key, "0");
  g_assert_null (ccl_workspace_find_kernels (workspace));
}

/* When the epochs run out, states with old ones must not come back to life. */
static void
test_epochs (Fixture *f)
{
  g_autoptr (CCLWorkspace) workspace = ccl_workspace_lock (f->queue, &f->err);
  cl_ulong state = G_MAXUINT64;
  cl_uint epoch;

  workspace->epoch = G_MAXINT32 - 1;
  ccl_buffer_write (ccl_workspace_get_states (workspace, 1, &epoch, &f->err), f->queue, &state,
                    sizeof state, &f->err);
  g_assert_cmpuint (epoch, ==, G_MAXINT32);
  ccl_buffer_read (ccl_workspace_get_states (workspace, 1, &epoch, &f->err), f->queue, &state,
                   sizeof state, &f->err);
  g_assert_cmpuint (epoch, ==, 1);
  g_assert_cmpuint (state, ==, 0);
}

static gpointer
add_in_thread (gpointer x)
{
  GError *err = NULL;
  int n = (int) ccl_array_get_length (x);

  for (int round = 1; round <= 10; round++)
    g_assert_cmpint (add_up (x, n, &err), ==, round * n * n);
  g_assert_no_error (err);
  g_object_unref (x);
  return NULL;
}

static void
test_threads (Fixture *f)
{
  CCLArray *arrays[N_THREADS];
  GThread *threads[N_THREADS];

  if (test_skip_unless (!test_driver_is (f, "Oclgrind"), "a thread-safe runtime"))
    return;

  for (int k = 0; k < N_THREADS; k++)
    arrays[k] = ccl_array_new (f->queue, int, N + k, &f->err);
  for (int k = 0; k < N_THREADS; k++)
    threads[k] = g_thread_new (NULL, add_in_thread, arrays[k]);
  for (int k = 0; k < N_THREADS; k++)
    g_thread_join (threads[k]);
  g_assert_cmpuint (count_programs (f->queue), ==, 1);
}

typedef struct
{
  CCLArray *x, *out;
  int operation, result;
} Waiter;

static gpointer
run_waiter (gpointer data)
{
  Waiter *self = data;
  GError *err = NULL;
  size_t count;

  self->result = 0;
  if (self->operation == 0)
    self->result = add_up (self->x, 0, &err);
  else if (self->operation == 1)
    ccl_reduce (&self->result, "a + b", "x[i]", &err, self->x);
  else if (ccl_select (self->out, &count, "x[i]", "x[i]", &err, self->x))
    self->result = (int) count;
  g_assert_no_error (err);
  return NULL;
}

/* One thread waits for its result behind a user event. Another runs an operation that uses the same
 * scratch memory, and only then sets the event. */
static void
test_waits_unlocked (Fixture *f)
{
  if (test_skip_unless (!test_driver_is (f, "Oclgrind") && !test_driver_is (f, "rusticl"),
                        "a queue that takes commands while another thread waits for it"))
    return;

  g_autoptr (CCLArray) x = ccl_array_new (f->queue, int, N, &f->err);
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, int, N, &f->err);
  g_autoptr (CCLArray) y = ccl_array_new (f->queue, int, N, &f->err);

  add_up (x, 1, &f->err);
  ccl_scan (y, CCL_SCAN_INCLUSIVE, "7", &f->err, y);

  for (int operation = 0; operation < 3; operation++)
    {
      Waiter waiter = { x, out, operation, 0 };
      g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
      CCLEventWaitList wait = NULL;

      run_waiter (&waiter);
      ccl_enqueue_barrier (f->queue, ccl_ewl (&wait, gate, NULL), &f->err);

      guint64 n_uses = peek (f->queue).n_uses;
      GThread *thread = g_thread_new (NULL, run_waiter, &waiter);

      while (peek (f->queue).n_uses == n_uses)
        g_usleep (100);
      ccl_scan (y, CCL_SCAN_INCLUSIVE, "7", &f->err, y);
      ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
      g_thread_join (thread);

      g_assert_cmpint (waiter.result, ==, N);
      g_assert_cmpint (add_up (y, 0, &f->err), ==, 7 * N * (N + 1) / 2);
    }
}

static void
assert_unlocked (gpointer data, GObject *buffer G_GNUC_UNUSED)
{
  CCLWorkspace *workspace = data;

  g_assert_true (g_mutex_trylock (&workspace->lock));
  g_mutex_unlock (&workspace->lock);
}

/* Releasing memory can wait too. */
static void
test_releases_unlocked (Fixture *f)
{
  CCLWorkspace *workspace = ccl_workspace_lock (f->queue, &f->err);
  gpointer small = ccl_workspace_get_scratch (workspace, CCL_SCRATCH_KEYS, 1, &f->err);

  g_object_weak_ref (small, assert_unlocked, workspace);
  g_object_add_weak_pointer (small, &small);
  ccl_workspace_get_scratch (workspace, CCL_SCRATCH_KEYS, 4096, &f->err);
  ccl_workspace_unlock (workspace);
  g_assert_null (small);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/queue/repeated-call", test_repeated_call);
  test_add ("/queue/changed-text", test_changed_text);
  test_add ("/queue/counts", test_counts);
  test_add ("/queue/program-limit", test_program_limit);
  test_add ("/queue/epochs", test_epochs);
  test_add ("/queue/threads", test_threads);
  test_add ("/queue/waits-unlocked", test_waits_unlocked);
  test_add ("/queue/releases-unlocked", test_releases_unlocked);
  return g_test_run ();
}
