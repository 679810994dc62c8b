/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Assertions about wrappers, buffers and what a call prints. */

#pragma once

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "ccl-test.h"

#define assert_count(object, count)                                                                \
  g_assert_cmpint (ccl_wrapper_ref_count ((CCLWrapper *) (object)), ==, (count))
#define assert_same(a, b) g_assert_true ((gconstpointer) (a) == (gconstpointer) (b))
#define assert_named(event, name) g_assert_cmpstr (ccl_event_get_final_name (event), ==, (name))

/* Checks that @call trips a guard, and gives its failure value. */
#define assert_misuse(call)                                                                        \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_test_expect_message ("cf4ocl2", G_LOG_LEVEL_CRITICAL, "*assertion*failed*");                 \
    g_assert_false (call);                                                                         \
    g_test_assert_expected_messages ();                                                            \
  }                                                                                                \
  G_STMT_END

/* A new buffer that holds the integers given. */
#define buffer_of(f, ...)                                                                          \
  ccl_buffer_new ((f)->ctx, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,                              \
                  sizeof ((cl_int[]){ __VA_ARGS__ }), (cl_int[]){ __VA_ARGS__ }, &(f)->err)

/* Checks that @buffer starts with the integers given. */
#define assert_holds(f, buffer, ...)                                                               \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const cl_int wanted_[] = { __VA_ARGS__ };                                                      \
    cl_int found_[G_N_ELEMENTS (wanted_)] = { 0 };                                                 \
    ccl_buffer_enqueue_read ((buffer), (f)->queue, CL_TRUE, 0, sizeof found_, found_, NULL,        \
                             &(f)->err);                                                           \
    g_assert_no_error ((f)->err);                                                                  \
    g_assert_cmpmem (found_, sizeof found_, wanted_, sizeof wanted_);                              \
  }                                                                                                \
  G_STMT_END

/* Checks that *@err is the OpenCL error @status, and that its message has the phrase for that. */
#define assert_verdict(err, status) assert_fails ((err), CCL_OCL_ERROR, (status), ccl_err (status))

static inline guint
count_held_events (CCLQueue *queue)
{
  guint count = 0;

  ccl_queue_iter_event_init (queue);
  while (ccl_queue_iter_event_next (queue) != NULL)
    count++;
  return count;
}

/* Runs @func in several threads that start together, and stores what each gives. */
#define N_RACERS 4

typedef struct
{
  GThreadFunc func;
  gpointer data;
  int n_waiting;
} Race;

static inline gpointer
run_racer (gpointer data)
{
  Race *race = data;

  g_atomic_int_add (&race->n_waiting, -1);
  while (g_atomic_int_get (&race->n_waiting) > 0)
    g_thread_yield ();
  return race->func (race->data);
}

static inline void
run_race (GThreadFunc func, gpointer data, gpointer results[N_RACERS])
{
  Race race = { func, data, N_RACERS };
  GThread *threads[N_RACERS];

  for (int i = 0; i < N_RACERS; i++)
    threads[i] = g_thread_new ("racer", run_racer, &race);
  for (int i = 0; i < N_RACERS; i++)
    results[i] = g_thread_join (threads[i]);
}

/* Sends standard output to a file, until end_capture() is given the result. */
static inline int
begin_capture (void)
{
  int file = g_creat (test_path ("stdout"), 0600);
  int saved = dup (STDOUT_FILENO);

  fflush (stdout);
  g_assert_cmpint (dup2 (file, STDOUT_FILENO), !=, -1);
  g_close (file, NULL);
  return saved;
}

static inline char *
end_capture (int saved)
{
  char *text = NULL;

  fflush (stdout);
  g_assert_cmpint (dup2 (saved, STDOUT_FILENO), !=, -1);
  g_close (saved, NULL);
  g_assert_true (g_file_get_contents (test_path ("stdout"), &text, NULL, NULL));

#ifdef G_OS_WIN32
  /* A thread of GIO logs as it starts, and GTest prints that as comments. */
  g_autoptr (GRegex) noise = g_regex_new (
      "^# .*\n|\r(?=\n)", G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
  g_autofree char *all = text;

  text = g_regex_replace_literal (noise, all, -1, 0, "", 0, NULL);
#endif
  return text;
}
