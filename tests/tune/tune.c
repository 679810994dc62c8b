/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

#include "ccl-test.h"

#define PLENTY_MS 600000
#define N_PROCESSES 4

static const char *self_path;

static CCLKernel *
kernel_new (Fixture *f, const char *name)
{
  return ccl_kernel_new_from_source (f->ctx, test_read_kernels ("tune/kernels/tune.cl"), name,
                                     &f->err);
}

static CCLBuffer *
buffer_new (Fixture *f)
{
  return ccl_buffer_new_copy (f->ctx, (cl_uint[4]){ 0 }, sizeof (cl_uint[4]), &f->err);
}

/* The local size that a launch gets, as 100 * x + 10 * y + z. */
static guint
launch (Fixture *f, CCLKernel *probe, CCLRange range)
{
  g_autoptr (CCLBuffer) out = buffer_new (f);
  cl_uint local[3];

  ccl_launch (probe, f->queue, range, &f->err, out, 0, 0);
  ccl_buffer_read (out, f->queue, local, sizeof local, &f->err);
  g_assert_no_error (f->err);
  return 100 * local[0] + 10 * local[1] + local[2];
}

static size_t
tune (Fixture *f, CCLKernel *probe, CCLRange range, CCLTuneFlags flags, guint budget_ms, guint fast)
{
  g_autoptr (CCLBuffer) out = buffer_new (f);
  size_t local[3];

  ccl_tune_full (probe, f->queue, range, flags, budget_ms, local, &f->err, out, fast,
                 test_driver_is (f, "Oclgrind") ? 2000 : 2000000);
  g_assert_no_error (f->err);
  return local[0];
}

/* A new kernel with what is on the disk. One work-item leaves nothing to measure but itself. */
static CCLKernel *
probe_new_with_results (Fixture *f)
{
  CCLKernel *probe = kernel_new (f, "probe");

  tune (f, probe, CCL_RANGE_PADDED (1), CCL_TUNE_NONE, PLENTY_MS, 1);
  return probe;
}

static gboolean
skip_without_clock (Fixture *f)
{
  return test_skip_unless (!test_driver_is (f, "rusticl"), "a profiling clock");
}

/* The path of the one file of results, or NULL. */
static char *
find_file (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "coracle", NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    if (g_str_has_suffix (name, ".tuning"))
      return g_build_filename (folder, name, NULL);
  return NULL;
}

static char *
read_file (const char *path)
{
  char *text;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

/* Has the library make the file, to learn its name. */
static char *
make_file (Fixture *f)
{
  ccl_kernel_destroy (probe_new_with_results (f));
  return find_file ();
}

static void
test_finds_and_remembers (Fixture *f)
{
  if (skip_without_clock (f))
    return;

  CCLKernel *probe = kernel_new (f, "probe"), *twin = kernel_new (f, "probe");

  g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (7)), ==, 811);
  g_assert_cmpuint (launch (f, twin, CCL_RANGE_PADDED (7)), ==, 811);
  g_assert_cmpuint (tune (f, probe, CCL_RANGE_PADDED (7), CCL_TUNE_NONE, PLENTY_MS, 2), ==, 2);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (7)), ==, 211);
  if (test_has_version (f, 210))
    {
      g_autoptr (CCLKernel) clone = ccl_kernel_clone (probe, &f->err);

      g_assert_cmpuint (launch (f, clone, CCL_RANGE_PADDED (7)), ==, 211);
    }

  /* Whoever has not asked for tuning may have sized their local memory for the usual group. */
  g_assert_cmpuint (launch (f, twin, CCL_RANGE_PADDED (7)), ==, 811);
  g_assert_cmpuint (tune (f, twin, CCL_RANGE_PADDED (7), CCL_TUNE_NONE, PLENTY_MS, 4), ==, 2);
  g_assert_cmpuint (launch (f, twin, CCL_RANGE_PADDED (7)), ==, 211);
  g_assert_cmpuint (tune (f, twin, CCL_RANGE_PADDED (7), CCL_TUNE_AGAIN, PLENTY_MS, 4), ==, 4);
  ccl_kernel_destroy (probe);
  ccl_kernel_destroy (twin);

  g_autofree char *path = find_file (), *text = read_file (path);
  g_assert_cmpstr (text, ==, "coracle-tuning 1\npadded 7 4\n");

  g_autoptr (CCLKernel) untuned = kernel_new (f, "probe");
  g_autoptr (CCLKernel) tuned = probe_new_with_results (f);
  g_assert_cmpuint (launch (f, untuned, CCL_RANGE_PADDED (5)), ==, 811);
  g_assert_cmpuint (launch (f, tuned, CCL_RANGE_PADDED (5)), ==, 411);

  /* Other options make another program. */
  g_autoptr (CCLProgram) other =
      test_build (f, test_read_kernels ("tune/kernels/tune.cl"), "-cl-kernel-arg-info -DOTHER");
  probe = ccl_program_get_kernel (other, "probe", &f->err);
  tune (f, probe, CCL_RANGE_PADDED (1), CCL_TUNE_NONE, PLENTY_MS, 1);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (7)), ==, 811);
}

static void
test_exact (Fixture *f)
{
  if (skip_without_clock (f))
    return;

  g_autoptr (CCLKernel) probe = kernel_new (f, "probe");

  g_assert_cmpuint (tune (f, probe, CCL_RANGE (15), CCL_TUNE_NONE, PLENTY_MS, 3), ==, 3);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE (15)), ==, 311);
}

static void
test_where_it_applies (Fixture *f)
{
  g_autoptr (CCLKernel) untuned = kernel_new (f, "probe");
  guint padded_100 = launch (f, untuned, CCL_RANGE_PADDED (100));
  guint exact_61 = launch (f, untuned, CCL_RANGE (61)),
        exact_100 = launch (f, untuned, CCL_RANGE (100));
  g_autofree char *path = make_file (f);
  g_autofree char *sample =
      read_file (g_test_get_filename (G_TEST_DIST, "tune", "data", "version-1.tuning", NULL));

  g_assert_true (g_file_set_contents (path, sample, -1, NULL));

  g_autoptr (CCLKernel) probe = probe_new_with_results (f);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (33)), ==, 411);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (64)), ==, 411);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (32)), ==, 3211);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE (60)), ==, 411);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE (61)), ==, exact_61);
  g_assert_cmpuint (launch (f, probe, CCL_WITH_LOCAL (CCL_RANGE (60), 2)), ==, 211);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE (24, 6)), ==, 831);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE (100)), ==, exact_100);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (100)), ==, padded_100);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (3, 3, 3)), ==, 212);

  /* 202 has hardly any other divisor, so its winner says nothing of its neighbours. */
  g_assert_cmpuint (launch (f, probe, CCL_RANGE (202)), ==, 211);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (202)), >, 211);
}

static void
test_damage (Fixture *f)
{
#define GOOD "coracle-tuning 1\npadded 7 2\n"
  static const struct
  {
    const char *text;
    guint local;
  } cases[] = {
    { "", 811 },
    { "\xff\xfe", 811 },
    { "coracle-tuning 2\npadded 7 2\n", 811 },
    { "coracle-tuning 1\r\npadded 7 2\r\n", 211 },
    { "coracle-tuning 1\n\n?\npadded\npadded 7 \npadded 7 2\n", 211 },
    { GOOD "padded 7 4", 211 },
    { GOOD "padded 7 0\npadded 7 -4\npadded 7 4x1\npadded 7 4 4\npadded 7 driver\nodd 7 4\n", 211 },
    { GOOD "padded 7x1x1x1 4x1x1x1\npadded 7 99999999999999999999\n", 211 },
    { GOOD "padded 8 1000000\n", 211 },
  };
  g_autofree char *path = make_file (f);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_true (g_file_set_contents (path, cases[i].text, -1, NULL));

      g_autoptr (CCLKernel) probe = probe_new_with_results (f);
      g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (7)), ==, cases[i].local);
    }

  g_assert_true (g_file_set_contents (path, GOOD "damaged\n", -1, NULL));
  g_free (make_file (f));

  g_autofree char *text = read_file (path);
  g_assert_cmpstr (text, ==, GOOD "padded 1 1\n");
}

static void
test_no_cache (Fixture *f)
{
  if (skip_without_clock (f))
    return;

  g_setenv ("CCL_CACHE", "0", TRUE);

  g_autoptr (CCLKernel) probe = kernel_new (f, "probe");
  tune (f, probe, CCL_RANGE_PADDED (4), CCL_TUNE_NONE, PLENTY_MS, 2);
  g_assert_cmpuint (launch (f, probe, CCL_RANGE_PADDED (4)), ==, 211);
  g_assert_null (find_file ());
  g_unsetenv ("CCL_CACHE");
}

/* The first run alone takes longer than the budget. */
static void
test_budget (Fixture *f)
{
  g_autoptr (CCLKernel) probe = kernel_new (f, "probe");

  g_assert_cmpuint (tune (f, probe, CCL_RANGE_PADDED (7), CCL_TUNE_NONE, 1, 2), ==, 8);
  g_assert_null (find_file ());
}

static void
test_keeps_memory (Fixture *f)
{
  static const size_t origin[3], region[3] = { 4, 2, 1 };
  cl_uint pixels[8] = { 1, 2, 3, 4, 5, 6, 7, 8 }, got[8];
  g_autoptr (CCLKernel) append = kernel_new (f, "append");
  g_autoptr (CCLBufferPool) pool = ccl_buffer_pool_new (f->ctx, G_MAXSIZE, &f->err);
  g_autoptr (CCLBuffer) count = buffer_new (f);
  g_autoptr (CCLBuffer) list =
      ccl_buffer_pool_acquire (pool, f->queue, sizeof (cl_uint[4]), &f->err);
  g_autoptr (CCLImage) image = ccl_image_new (
      f->ctx, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR,
      &(cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 }, pixels, &f->err, "image_type",
      CL_MEM_OBJECT_IMAGE2D, "image_width", region[0], "image_height", region[1], NULL);

  /* Unless the count is put back after each run, the list overflows. */
  ccl_buffer_enqueue_write (list, f->queue, CL_FALSE, 0, sizeof (cl_uint[4]), pixels, NULL,
                            &f->err);
  g_assert_true (ccl_tune (append, f->queue, CCL_RANGE (4), &f->err, count, list, image));

  ccl_buffer_read (count, f->queue, got, sizeof (cl_uint), &f->err);
  g_assert_cmpuint (got[0], ==, 0);
  ccl_buffer_read (list, f->queue, got, sizeof (cl_uint[4]), &f->err);
  g_assert_cmpmem (got, sizeof (cl_uint[4]), pixels, sizeof (cl_uint[4]));
  ccl_image_enqueue_read (image, f->queue, CL_TRUE, origin, region, 0, 0, got, NULL, &f->err);
  g_assert_cmpmem (got, sizeof got, pixels, sizeof pixels);
}

static void
test_keeps_svm (Fixture *f)
{
  cl_uint data[4] = { 5, 6, 7, 8 }, got[4];
  g_autoptr (CCLSvm) svm = ccl_svm_new (f->ctx, CL_MEM_READ_WRITE, sizeof data, 0, NULL);
  if (test_skip_unless (svm != NULL, "shared virtual memory"))
    return;

  g_autoptr (CCLKernel) probe = kernel_new (f, "probe");
  ccl_svm_enqueue_write (svm, f->queue, CL_FALSE, 0, sizeof data, data, NULL, &f->err);
  ccl_tune (probe, f->queue, CCL_RANGE (2), &f->err, svm, 0, 0);
  ccl_svm_enqueue_read (svm, f->queue, CL_TRUE, 0, sizeof got, got, NULL, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpmem (got, sizeof got, data, sizeof data);
}

static void
test_nothing_to_tune (Fixture *f)
{
  g_autoptr (CCLKernel) probe = kernel_new (f, "probe");
  g_autoptr (CCLKernel) fixed = kernel_new (f, "fixed");
  g_autoptr (CCLBuffer) out = buffer_new (f);
  size_t local[3];

  g_assert_cmpuint (tune (f, probe, CCL_WITH_LOCAL (CCL_RANGE (8), 4), CCL_TUNE_AGAIN, 0, 2), ==,
                    4);
  g_assert_cmpuint (tune (f, probe, CCL_RANGE_PADDED (8, 0), CCL_TUNE_AGAIN, 0, 2), ==, 0);
  g_assert_true (ccl_tune_v (fixed, f->queue, (CCLRange[]){ CCL_RANGE (8) },
                             (CCLValue[]){ CCL_ARG (out) }, 1, CCL_TUNE_NONE, 0, local, &f->err));
  g_assert_cmpuint (local[0], ==, 2);
  g_assert_null (find_file ());
}

static void
test_from_values (Fixture *f)
{
  g_autoptr (CCLKernel) probe = kernel_new (f, "probe");
  g_auto (GValue) out = G_VALUE_INIT;
  g_auto (GValue) zero = G_VALUE_INIT;

  g_value_take_object (g_value_init (&out, CCL_TYPE_BUFFER), buffer_new (f));
  g_value_init (&zero, G_TYPE_INT);

  g_autoptr (GList) args = g_list_append (g_list_append (g_list_append (NULL, &out), &zero), &zero);
  CCLRange range = CCL_RANGE_PADDED (4);
  g_autoptr (CCLRange) tuned =
      ccl_kernel_tune (probe, f->queue, &range, args, CCL_TUNE_NONE, PLENTY_MS, &f->err);

  g_assert_cmpuint (launch (f, probe, range), ==, 100 * tuned->local[0] + 11);
  g_assert_null (ccl_kernel_tune (probe, f->queue, &range, args->next, CCL_TUNE_NONE, 0, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "3 arguments");
}

static void
test_errors (Fixture *f)
{
  g_autoptr (CCLKernel) probe = kernel_new (f, "probe");
  g_autoptr (CCLBuffer) out = buffer_new (f);

  g_assert_false (ccl_tune (probe, f->queue, CCL_RANGE (8), &f->err, out, -1, 0));
  g_assert_false (ccl_tune (NULL, NULL, CCL_RANGE (8), &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "tune.c:", "argument 1");

  g_assert_false (ccl_tune (probe, f->queue, CCL_RANGE_PADDED (-8), &f->err, out, 0, 0));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_GLOBAL_WORK_SIZE, "Cannot tune kernel 'probe'");
  g_assert_false (ccl_tune (probe, f->queue, CCL_RANGE (-8), NULL, out, 0, 0));
}

/* Process @number tunes a range of its own in each number of dimensions. */
static int
run_child (guint number)
{
  Fixture f = { .ctx = ccl_context_new_from_device_index (&(cl_uint){ 0 }, NULL) };

  f.queue = ccl_queue_new (f.ctx, NULL, 0, &f.err);

  CCLKernel *probe = kernel_new (&f, "probe");
  CCLBuffer *out = buffer_new (&f);

  for (CCLRange range = CCL_RANGE_PADDED (number); range.dims <= 3; range.dims++)
    ccl_tune_full (probe, f.queue, range, CCL_TUNE_AGAIN, PLENTY_MS, NULL, &f.err, out, 0, 0);
  g_assert_no_error (f.err);

  ccl_buffer_destroy (out);
  ccl_kernel_destroy (probe);
  ccl_queue_destroy (f.queue);
  ccl_context_destroy (f.ctx);
  return 0;
}

static void
test_processes (void)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "coracle", NULL);
  GSubprocess *children[N_PROCESSES];

  g_subprocess_launcher_setenv (launcher, "CCL_CACHE_DIR", folder, TRUE);
  for (int i = 0; i < N_PROCESSES; i++)
    children[i] = g_subprocess_launcher_spawn (launcher, NULL, self_path, "--child",
                                               (char[]){ (char) ('1' + i), '\0' }, NULL);
  for (int i = 0; i < N_PROCESSES; i++)
    {
      g_assert_true (g_subprocess_wait_check (children[i], NULL, NULL));
      g_object_unref (children[i]);
    }

  g_autofree char *path = find_file (), *text = read_file (path);
  g_auto (GStrv) results = g_strsplit (text, "padded", -1);
  g_assert_cmpuint (g_strv_length (results), ==, 1 + 3 * N_PROCESSES);
}

int
main (int argc, char **argv)
{
  /* Or PoCL compiles each kernel again for each local size. */
  g_setenv ("POCL_WORK_GROUP_SPECIALIZATION", "0", TRUE);
  if (argc == 3 && strcmp (argv[1], "--child") == 0)
    return run_child (g_ascii_digit_value (argv[2][0]));

  self_path = argv[0];
  test_init (&argc, &argv);
  test_add ("/tune/finds-and-remembers", test_finds_and_remembers);
  test_add ("/tune/exact", test_exact);
  test_add ("/tune/where-it-applies", test_where_it_applies);
  test_add ("/tune/damage", test_damage);
  test_add ("/tune/no-cache", test_no_cache);
  test_add ("/tune/budget", test_budget);
  test_add ("/tune/keeps-memory", test_keeps_memory);
  test_add ("/tune/keeps-svm", test_keeps_svm);
  test_add ("/tune/nothing-to-tune", test_nothing_to_tune);
  test_add ("/tune/from-values", test_from_values);
  test_add ("/tune/errors", test_errors);
  test_add_bare ("/tune/processes", test_processes);
  return g_test_run ();
}
