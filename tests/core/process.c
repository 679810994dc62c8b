/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Forking, and ending with objects alive. */

#include "ccl-test.h"

#ifdef G_OS_UNIX
#include <sys/wait.h>
#include <unistd.h>
#endif

/* A time limit that only a hang would reach. */
#define PATIENCE_SECONDS 120

#define SOURCE "kernel void add (global int *x, int n) { x[get_global_id (0)] += n; }"

/* An object of each type, all of which have been used. */
static struct
{
  CCLQueue *queue;
  CCLContext *ctx;
  CCLProgram *program;
  CCLKernel *kernel;
  CCLBufferPool *pool;
  CCLBuffer *buffer;
  CCLPinned *pinned;
  CCLEvent *event;
  CCLEventWaitList wait;
  void *mapped;
} all;

static void
compute (void)
{
  g_autoptr (GError) err = NULL;
  cl_int x = 40;

  ccl_buffer_write (all.buffer, all.queue, &x, sizeof x, &err);
  ccl_launch (all.kernel, all.queue, CCL_RANGE (1), &err, all.buffer, 2);
  ccl_buffer_read (all.buffer, all.queue, &x, sizeof x, &err);
  g_assert_no_error (err);
  g_assert_cmpint (x, ==, 42);
}

static void
create_all (void)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (GBytes) source = g_bytes_new_static (SOURCE, sizeof SOURCE - 1);

  all.queue = ccl_queue_new_default (&err);
  all.ctx = ccl_queue_get_context (all.queue, &err);
  all.program = ccl_program_load_bytes (all.ctx, source, NULL, &err);
  all.kernel = ccl_kernel_new (all.program, "add", &err);
  all.pool = ccl_buffer_pool_new (all.ctx, 1 << 20, &err);
  all.buffer = ccl_buffer_pool_acquire (all.pool, all.queue, 4, &err);
  all.pinned = ccl_pinned_new (all.ctx, 4, &err);
  all.event = ccl_enqueue_marker (all.queue, NULL, &err);
  g_assert_no_error (err);
  ccl_ewl (&all.wait, all.event, NULL);
  compute ();
}

#ifdef G_OS_UNIX

static void
drop_all (void)
{
  ccl_event_wait_list_clear (&all.wait);
  ccl_queue_gc (all.queue);
  ccl_pinned_destroy (all.pinned);
  ccl_buffer_destroy (all.buffer);
  ccl_buffer_pool_trim (all.pool, 0);
  g_object_unref (all.pool);
  g_object_unref (all.kernel);
  ccl_program_destroy (all.program);
  ccl_queue_destroy (all.queue);
}

static void
in_child (void (*func) (void))
{
  int status;
  pid_t child = fork ();

  if (child == 0)
    {
      alarm (PATIENCE_SECONDS);
      func ();
      _exit (0);
    }
  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_cmpint (status, ==, 0);
}

static void
work (void)
{
  create_all ();
  drop_all ();
  g_assert_true (ccl_wrapper_memcheck ());
}

/* This must be the first test, before the process has used a driver. Loading the classes, as
 * bindings do, must not count as using one. */
static void
test_fork_first (void)
{
  g_type_class_unref (g_type_class_ref (CCL_TYPE_QUEUE));
  in_child (work);
}

static void
on_ready (GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer err)
{
  g_assert_true (g_task_had_error (G_TASK (result)));
  g_task_propagate_boolean (G_TASK (result), err);
}

static void
use_inherited (void)
{
  GError *err = NULL;
  cl_int x;

#define REFUSED(call)                                                                              \
  g_assert_true (!(call));                                                                         \
  assert_fails (&err, CCL_ERROR, CCL_ERROR_OTHER, "after fork()")
  REFUSED (ccl_launch (all.kernel, all.queue, CCL_RANGE (1), &err, all.buffer, 2));
  REFUSED (ccl_kernel_enqueue_ndrange (all.kernel, all.queue, 1, NULL, &(size_t){ 1 }, NULL, NULL,
                                       &err));
  REFUSED (ccl_buffer_read (all.buffer, all.queue, &x, sizeof x, &err));
  REFUSED (ccl_buffer_enqueue_unmap (all.buffer, all.queue, &x, NULL, &err));
  REFUSED (ccl_queue_finish (all.queue, &err));
  REFUSED (ccl_event_wait (ccl_ewl (&all.wait, all.event, NULL), &err));
  REFUSED (ccl_program_build (all.program, NULL, &err));
  REFUSED (ccl_buffer_new (all.ctx, 0, 4, NULL, &err));
  REFUSED (ccl_buffer_pool_acquire (all.pool, all.queue, 4, &err));
  REFUSED (ccl_context_get_info (all.ctx, CL_CONTEXT_DEVICES, &err));
  REFUSED (ccl_queue_new_default (&err));
#undef REFUSED
  g_assert_false (ccl_queue_finish (all.queue, NULL));

  for (int i = 0; i < 3; i++)
    {
      if (i == 0)
        ccl_event_wait_async (all.event, NULL, on_ready, &err);
      else if (i == 1)
        ccl_program_build_async (all.program, NULL, NULL, on_ready, &err);
      else
        ccl_program_load_async (all.ctx, "any.cl", NULL, NULL, on_ready, &err);
      while (err == NULL)
        g_main_context_iteration (NULL, TRUE);
      assert_fails (&err, CCL_ERROR, CCL_ERROR_OTHER, "after fork()");
    }
}

static void
test_fork_later (void)
{
  create_all ();
  in_child (use_inherited);
  in_child (drop_all);
  compute ();
  drop_all ();
}

#endif

static const char *self;

static void
test_exit (void)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (GSubprocess) child =
      g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, &err, self, "leave", NULL);

  g_assert_no_error (err);
  g_subprocess_wait_check (child, NULL, &err);
  g_assert_no_error (err);
}

int
main (int argc, char **argv)
{
  if (g_strcmp0 (argv[1], "leave") == 0)
    {
      create_all ();
      all.mapped = ccl_buffer_enqueue_map (all.buffer, all.queue, CL_TRUE, CL_MAP_READ, 0, 4, NULL,
                                           NULL, NULL);
      return all.mapped == NULL;
    }

  self = argv[0];
  test_init (&argc, &argv);
#ifdef G_OS_UNIX
  test_add_bare ("/process/fork-first", test_fork_first);
  test_add_bare ("/process/fork-later", test_fork_later);
#endif
  test_add_bare ("/process/exit", test_exit);
  return g_test_run ();
}
