/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* How the operations explain what is wrong with a call. */

#include <string.h>

#include "array/ccl-workspace-private.h"
#include "ccl-test.h"

typedef struct
{
  int id;
  float mass[2];
} Body;

#define assert_refused(call, ...)                                                                  \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_false (call);                                                                         \
    assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "mistakes.c:", __VA_ARGS__);                 \
  }                                                                                                \
  G_STMT_END

#define assert_not_compiled(call, ...)                                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_false (call);                                                                         \
    g_assert_null (strstr (f->err->message, "ccl_"));                                              \
    assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "mistakes.c:", __VA_ARGS__);   \
  }                                                                                                \
  G_STMT_END

#define ARRAY(name, T, n) g_autoptr (CCLArray) name = ccl_array_new (f->queue, T, n, &f->err)

/* A build that fails is never cached, so other drivers get only some of them in a quick run. */
static gboolean
builds_all (Fixture *f)
{
  return test_driver_is (f, "Oclgrind") || g_test_thorough ();
}

static void
test_text (Fixture *f)
{
  ARRAY (x, int, 4);
  ARRAY (y, int, 4);
  int sum = 1;

  g_autofree char *place = g_strdup_printf ("mistakes.c:%d: test_text(): ", __LINE__ + 1);
  ccl_each ("y[i] += z * x[i]", &f->err, x, y);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, place,
                "Cannot compile the text: ", "'z'", "\n  y[i] += z * x[i]\n          ^");

  assert_not_compiled (ccl_each ("y[i] = (x[i] + 1", &f->err, x, y), "never closed",
                       "\n  y[i] = (x[i] + 1\n         ^");
  assert_not_compiled (ccl_each ("y[get_global_id (0)] = 1", &f->err, y), "no work-items",
                       "\n  y[get_global_id (0)] = 1\n    ^");
  assert_not_compiled (ccl_each ("} y[i]", &f->err, x, y), "closes nothing");
  assert_not_compiled (ccl_sum (&sum, "if (x[i]) { y[i] = 1; }", &f->err, x, y), "with a value");
  g_assert_cmpint (sum, ==, 0);
  assert_not_compiled (ccl_select (y, NULL, "x[i]", "return 1;", &f->err, x), "the condition",
                       "no 'return'");
  assert_not_compiled (ccl_select (y, NULL, "x[i]", "0 < x", &f->err, x), "the condition",
                       "'x' is an array; write x[i]", "\n  0 < x\n      ^");
  assert_not_compiled (ccl_each ("y[i] = x - y", &f->err, x, y), "'y' is an array");
  if (!builds_all (f))
    return;

  assert_not_compiled (ccl_sum (&sum, "int k = 1;\r\n/* \xC3\xA9 */ k++; k + w", &f->err, x),
                       "line 2 of the text", "\n  /* \xC3\xA9 */ k++; k + w\n                   ^");
  assert_not_compiled (ccl_sum (&sum, "x[i] +", &f->err, x), "\n  x[i] +\n        ^");
  assert_not_compiled (ccl_each ("y[i] = x", &f->err, x, y), "\n  y[i] = x\n");
  assert_not_compiled (ccl_each ("y[i] == x[i]", &f->err, x, y), "\n  y[i] == x[i]\n");
  assert_not_compiled (ccl_each ("global float *p = x; p[i] = 1", &f->err, x), "pointer types");
  assert_not_compiled (ccl_each ("i++", &f->err, x), "\n  i++\n");
  assert_not_compiled (ccl_sum (&sum, "(int2) x[i]", &f->err, x), "\n  (int2) x[i]\n  ^");
  assert_not_compiled (ccl_reduce (&sum, "a + c", "x[i]", &f->err, x), "combination", "'c'");
  assert_not_compiled (ccl_select (y, NULL, "q", "x[i]", &f->err, x), "the value", "'q'");
  assert_not_compiled (ccl_scan_full (y, 0, NULL, "q", "x[i]", &f->err, x), "the initial value");
  assert_not_compiled (ccl_each ("", &f->err, x, CCL_PRELUDE ("\xEF\xBB\xBF\rint f (void) { q; }")),
                       "line 2 of the prelude", "\n  int f (void) { q; }\n                 ^");
  assert_not_compiled (ccl_each ("", &f->err, x, CCL_PRELUDE ("struct s { int a; }")), "prelude");
}

static void
test_names (Fixture *f)
{
  ARRAY (x, int, 4);
  struct
  {
    CCLArray *x;
  } s = { x };
  int i = 0, global = 0, ccl_n = 0;

#define BOTH x, i
  assert_refused (ccl_each ("", &f->err, x, s.x), "ccl_each: two arguments are called 'x'");
  assert_refused (ccl_each ("", &f->err, x, i), "the name 'i' is reserved");
  assert_refused (ccl_each ("", &f->err, x, global), "'global' is reserved");
  assert_refused (ccl_each ("", &f->err, x, ccl_n), "'ccl_n' is reserved");
  assert_refused (ccl_each ("", &f->err, CCL_AS ("float4", x)), "'float4' is reserved");
  assert_refused (ccl_each ("", &f->err, x, 2.5e-1f), "'2.5e-1f' has no name");
  assert_refused (ccl_each ("", &f->err, CCL_AS ("a; b", x)), "'a; b' is not a name");
  assert_refused (ccl_each ("", &f->err, CCL_AS ("uint x", x)), "has the type int");
  assert_refused (ccl_each ("", &f->err, x, CCL_VALUE (s)), "'s' needs a type");

  ccl_each ("", &f->err, BOTH);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "argument 0 has no name");
  if (!builds_all (f))
    return;

  ARRAY (bodies, Body, 4);
  assert_refused (ccl_each ("", &f->err, CCL_AS ("INT_MAX", x)), "'INT_MAX' is taken by a macro");
  assert_refused (ccl_each ("", &f->err, CCL_AS ("Star s", bodies)), "defines the type 'Star'");
  assert_refused (ccl_each ("", &f->err, bodies, CCL_PRELUDE ("typedef float4 Body;")),
                  "'Body' has 12 bytes on the host");
}

static void
test_arguments (Fixture *f)
{
  ARRAY (x, int, 4);
  ARRAY (y, int, 5);
  g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, 0, &f->err);
  g_autoptr (CCLArray) far = ccl_array_new (queue, int, 4, &f->err);
  CCLBuffer *buffer = ccl_array_get_buffer (x, &f->err);
  CCLArray *none = NULL;

  assert_refused (ccl_each ("", &f->err, x, y), "'x' has 4 elements, but 'y' has 5", "CCL_WHOLE");
  assert_refused (ccl_each ("", &f->err, x, CCL_COUNT (3)), "but 'CCL_COUNT (3)' has 3");
  assert_refused (ccl_each ("", &f->err, x, far), "'x' and 'far' belong to different queues");
  assert_refused (ccl_each ("", &f->err, x, queue), "different queues");
  assert_refused (ccl_each ("", &f->err, CCL_WHOLE (x)), "add CCL_COUNT");
  assert_refused (ccl_each ("", &f->err, CCL_COUNT (1)), "no array gives the queue");
  assert_refused (ccl_each ("", &f->err, x, none), "'none' is NULL");
  assert_refused (ccl_each ("", &f->err, buffer), "'buffer' is a buffer");
  assert_refused (ccl_each ("", &f->err, x, CCL_LOCAL (1, int)), "is not an array, a number");
  assert_refused (ccl_each ("", &f->err, x, CCL_PRELUDE (""), CCL_PRELUDE ("")), "second prelude");
  assert_refused (ccl_each ("", &f->err, queue, CCL_COUNT (-1)), "has -1 elements");
  assert_refused (ccl_each ("", &f->err, queue, CCL_COUNT (CCL_MAX_RANGE + 1)),
                  "the limit is 2147483648");

  const CCLValue many[65] = { 0 };
  ccl_each_v ("", NULL, many, G_N_ELEMENTS (many), NULL, &f->err);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "65 arguments, and the limit is 64");
}

static void
test_outputs (Fixture *f)
{
  ARRAY (x, int, 4);
  ARRAY (y, int, 5);
  ARRAY (reals, float, 4);
  ARRAY (bodies, Body, 4);
  g_autoptr (CCLArray) head = ccl_array_slice (y, 0, 4, &f->err);
  g_autoptr (CCLArray) tail = ccl_array_slice (y, 1, 4, &f->err);
  g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, 0, &f->err);
  g_autoptr (CCLArray) far = ccl_array_new (queue, int, 4, &f->err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, CL_MEM_READ_ONLY, 16, NULL, &f->err);
  g_autoptr (CCLArray) fixed = ccl_array_new_for_buffer (f->queue, int, buffer, &f->err);
  Body body;
  size_t count = 1;

  assert_refused (ccl_sum (x, "1", &f->err, y), "the result has 4 elements");
  assert_refused (ccl_sum (&body, "1", &f->err, y), "a pointer to a number or a vector");
  assert_refused (ccl_scan (y, 0, "1", &f->err, x), "'x' has 4 elements, but the output has 5");
  assert_refused (ccl_scan (far, 0, "1", &f->err, x), "'x' and the output belong to different");
  assert_refused (ccl_scan (bodies, 0, "1", &f->err, x), "the output holds structs");
  assert_refused (ccl_scan (fixed, 0, "1", &f->err, x), "the output is read-only");
  assert_refused (ccl_scan (head, 0, "tail[i]", &f->err, tail), "'tail' overlaps the output");
  assert_refused (ccl_scan (x, 0, "x[i] + x[i / 2]", &f->err, x), "only x[i] can be used",
                  "\n  x[i] + x[i / 2]\n         ^");
  assert_refused (ccl_scan_full (x, 0, NULL, "x[0] + x[3]", "x[i]", &f->err, x),
                  "only x[0] can be used", "\n  x[0] + x[3]\n         ^");
  assert_refused (ccl_scan_full (x, CCL_SCAN_EXCLUSIVE, "a * b", NULL, "1", &f->err, x),
                  "needs an initial value");
  assert_refused (ccl_select (x, &count, "x[i]", "1", &f->err, x), "'x' overlaps the output");
  g_assert_cmpuint (count, ==, 0);
  assert_refused (ccl_histogram (head, "1", &f->err, tail), "overlaps the output");
  assert_refused (ccl_histogram (reals, "1", &f->err, x), "32 or 64 bits, not float");

  assert_refused (ccl_array_sort (x, y, 0, &f->err), "4 keys, but 5 values");
  assert_refused (ccl_array_sort (x, far, 0, &f->err), "different queues");
  assert_refused (ccl_array_sort (head, tail, 0, &f->err), "overlap");
  assert_refused (ccl_array_sort (bodies, x, 0, &f->err), "a key must be a number, not Body");
  assert_refused (ccl_array_sort (x, fixed, 0, &f->err), "read-only");
  if (builds_all (f))
    assert_not_compiled (ccl_each ("fixed[i] = 1", &f->err, fixed), "\n  fixed[i] = 1\n");
}

static void
test_overlap_through_sub_buffer (Fixture *f)
{
  ARRAY (all, int, 8192);
  g_autoptr (CCLArray) half = ccl_array_slice (all, 4096, 4096, &f->err);
  g_autoptr (CCLArray) last = ccl_array_slice (all, 8191, 1, &f->err);
  g_autoptr (CCLArray) alias =
      ccl_array_new_for_buffer (f->queue, char, ccl_array_get_buffer (half, &f->err), &f->err);

  assert_refused (ccl_select (last, NULL, "1", "1", &f->err, alias), "'alias' overlaps");
}

static void
test_no_doubles (Fixture *f)
{
  ARRAY (x, float, 4);
  ARRAY (wide, cl_double2, 4);
  CCLWorkspace *workspace = ccl_workspace_lock (f->queue, &f->err);
  double a = 2;

  workspace->has_double = FALSE;
  ccl_workspace_unlock (workspace);

  ccl_each ("x[i] *= a", &f->err, x, a);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL,
                "mistakes.c:", "'a' has the type double, and device", "no doubles");
  ccl_each ("", &f->err, wide);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "'wide' has the type double2");
  ccl_sum (&a, "x[i]", &f->err, x);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "the result has the type double");
  ccl_select (wide, NULL, "0", "1", &f->err, x);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "the output has the type double2");
}

static void
test_errors_stick (void)
{
  GError *err = g_error_new_literal (CCL_ERROR, CCL_ERROR_OTHER, "The first");
  int host[1] = { 0 }, sum = 1, largest = 1;
  size_t count = 1;
  CCLArray *x = ccl_array_new (NULL, int, 1, &err);

  g_assert_null (x);
  g_assert_null (ccl_array_new_copy (NULL, host, 1, &err));
  g_assert_null (ccl_array_new_for_buffer (NULL, int, ccl_array_get_buffer (x, &err), &err));
  g_assert_null (ccl_array_slice (x, 0, 1, &err));
  g_assert_null (ccl_array_read_bytes (x, &err));
  g_assert_false (ccl_array_read (x, host, 1, &err) || ccl_array_write (x, host, 1, &err));
  g_assert_false (ccl_each ("", &err, x) || ccl_scan (x, 0, "1", &err, x));
  g_assert_false (ccl_sum (&sum, "1", &err, x) || ccl_sum (x, "1", &err, x));
  g_assert_false (ccl_reduce (&largest, "a", "1", &err, x) || ccl_histogram (x, "1", &err, x));
  g_assert_false (ccl_select (x, &count, "1", "1", &err, x) || ccl_array_sort (x, x, 0, &err));
  g_assert_false (ccl_array_each ("", NULL, NULL, &err));

  g_assert_cmpint (sum, ==, 0);
  g_assert_cmpint (largest, ==, 1);
  g_assert_cmpuint (count, ==, 0);
  g_assert_cmpstr (err->message, ==, "The first");
  g_error_free (err);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/mistakes/text", test_text);
  test_add ("/mistakes/names", test_names);
  test_add ("/mistakes/arguments", test_arguments);
  test_add ("/mistakes/outputs", test_outputs);
  test_add ("/mistakes/overlap-through-sub-buffer", test_overlap_through_sub_buffer);
  test_add ("/mistakes/no-doubles", test_no_doubles);
  test_add_bare ("/mistakes/errors-stick", test_errors_stick);
  return g_test_run ();
}
