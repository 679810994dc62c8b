/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Each operation against plain C, on random elements, at the lengths where its kernels change their
 * ways. A case is a family of kernels, an operation and a type. A quick run takes some of them, since
 * each needs a program; `-m thorough` takes all, and long arrays too. On Oclgrind, a case also fails
 * if its kernels have a data race or a stray access. */

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "array/ccl-workspace-private.h"
#include "ccl-test.h"
#include "device/ccl-traits-private.h"
#include "sample.h"

#define MAX_ELEMENT_SIZE 128

typedef struct
{
  CCLQueue *queue;
  const CCLElementType *type;
  size_t n;
  GError *err;
} Trial;

typedef union
{
  guint8 bytes[MAX_ELEMENT_SIZE];
  cl_double16 aligned;
} Element;

static const CCLElementType *
type_of (const char *name)
{
  return ccl_element_type_find (name);
}

#define SAMPLE(name, type, n) g_auto (Sample) name = sample_new (t->queue, (type), (n))
#define ARRAY(sample) CCL_AS (#sample, (sample).array)

static void
try_each (Trial *t)
{
  SAMPLE (x, t->type, t->n);
  SAMPLE (y, t->type, t->n);

  ccl_each ("y[i] += x[i]", &t->err, ARRAY (x), ARRAY (y));
  g_assert_no_error (t->err);
  for (size_t i = 0; i < t->n; i++)
    element_add (t->type, sample_at (&y, i), sample_at (&x, i));
  sample_check (&x);
  sample_check (&y);
}

static void
try_each_same_array (Trial *t)
{
  SAMPLE (x, t->type, t->n);

  ccl_each ("y[i] += x[i]; x[i] += y[i]", &t->err, ARRAY (x), CCL_AS ("y", x.array));
  g_assert_no_error (t->err);
  for (size_t i = 0; i < 2 * t->n; i++)
    element_add (t->type, sample_at (&x, i / 2), sample_at (&x, i / 2));
  sample_check (&x);
}

/* The statements of the texts below count their own runs. */
static void
check_ran_once (Sample *runs)
{
  for (size_t i = 0; i < runs->length; i++)
    runs->host[i]++;
  sample_check (runs);
}

/* Into an array, and then into a variable. */
static void
try_reduction (Trial *t, const char *combine)
{
  SAMPLE (x, t->type, t->n);
  SAMPLE (runs, type_of ("uchar"), t->n);
  SAMPLE (result, t->type, 1);
  const CCLValue args[] = { CCL_ARG (x.array), CCL_ARG (runs.array) };
  Element on_host;

  memcpy (&on_host, result.host, t->type->size);
  if (combine == NULL)
    memset (result.host, 0, t->type->size);
  for (size_t i = 0; i < t->n; i++)
    (combine != NULL ? element_max : element_add) (t->type, result.host, sample_at (&x, i));

  ccl_reduce_v (result.array, "CCLArray", combine, "runs[i]++; x[i]", "x, runs", args, 2, NULL,
                &t->err);
  g_assert_no_error (t->err);
  sample_check (&result);
  check_ran_once (&runs);

  ccl_reduce_v (&on_host, t->type->name, combine, "runs[i]++; x[i]", "x, runs", args, 2, NULL,
                &t->err);
  g_assert_no_error (t->err);
  g_assert_cmpmem (&on_host, t->type->size, result.host, t->type->size);
}

static void
try_sum (Trial *t)
{
  try_reduction (t, NULL);
}

static void
try_reduce (Trial *t)
{
  try_reduction (t, "max (a, b)");
}

static void
scan_and_check (Trial *t, Sample *x, Sample *out)
{
  for (CCLScanFlags flags = CCL_SCAN_INCLUSIVE; flags <= CCL_SCAN_EXCLUSIVE; flags++)
    {
      SAMPLE (runs, type_of ("uchar"), t->n);
      g_autofree guint8 *values = g_memdup2 (x->whole_host, sample_at (x, t->n) - x->whole_host);
      const guint8 *value = values + (x->host - x->whole_host);
      Element total = { 0 };

      ccl_scan (out->array, flags, "runs[i]++; x[i]", &t->err, CCL_AS ("x", x->array),
                ARRAY (runs));
      g_assert_no_error (t->err);
      for (size_t i = 0; i < t->n; i++, value += t->type->size)
        {
          if (flags == CCL_SCAN_INCLUSIVE)
            element_add (t->type, &total, value);
          memcpy (sample_at (out, i), &total, t->type->size);
          if (flags == CCL_SCAN_EXCLUSIVE)
            element_add (t->type, &total, value);
        }
      sample_check (out);
      check_ran_once (&runs);

      memcpy (x->whole_host, values, sample_at (x, t->n) - x->whole_host);
      sample_upload (x);
    }
}

static void
try_scan (Trial *t)
{
  SAMPLE (x, t->type, t->n);
  SAMPLE (out, t->type, t->n);

  scan_and_check (t, &x, &out);
}

static void
try_scan_in_place (Trial *t)
{
  SAMPLE (x, t->type, t->n);

  scan_and_check (t, &x, &x);
}

/* A value is the function m * x + c, with 16 bits for each. Composing those does not commute. */
#define COMPOSE "(a >> 16) * (b >> 16) << 16 | ((b >> 16) * a + b & 0xFFFF)"

static guint32
compose (guint32 a, guint32 b)
{
  return (a >> 16) * (b >> 16) << 16 | (((b >> 16) * a + b) & 0xFFFF);
}

static void
try_order (Trial *t)
{
  SAMPLE (x, t->type, t->n);
  SAMPLE (out, t->type, t->n);
  const guint32 *values = (guint32 *) x.host, start = 0x00030005;
  guint32 *totals = (guint32 *) out.host, total = start, got = start;

  /* An odd m forgets nothing. */
  ccl_scan_full (out.array, CCL_SCAN_EXCLUSIVE, COMPOSE, "start", "x[i] | 0x10000", &t->err,
                 ARRAY (x), start);
  ccl_reduce (&got, COMPOSE, "x[i] | 0x10000", &t->err, ARRAY (x));
  g_assert_no_error (t->err);
  for (size_t i = 0; i < t->n; i++)
    {
      totals[i] = total;
      total = compose (total, values[i] | 0x10000);
    }
  sample_check (&out);
  g_assert_cmphex (got, ==, total);

  ccl_scan_full (out.array, CCL_SCAN_INCLUSIVE, COMPOSE, NULL, "x[i] | 0x10000", &t->err,
                 ARRAY (x));
  g_assert_no_error (t->err);
  for (size_t i = 0; i < t->n; i++)
    totals[i] = i > 0 ? compose (totals[i - 1], values[i] | 0x10000) : values[0] | 0x10000;
  sample_check (&out);
}

static void
try_select (Trial *t)
{
  SAMPLE (x, t->type, t->n);
  SAMPLE (marks, type_of ("uchar"), t->n);

  /* None, half and all; and then half, with room for a third. */
  for (int round = 0; round < 4; round++)
    {
      SAMPLE (runs, type_of ("uchar"), t->n);
      SAMPLE (out, t->type, round < 3 ? t->n : t->n / 3);
      int limit = round < 3 ? round * 128 : 128;
      size_t count = 1, wanted = 0;

      ccl_select (out.array, &count, "x[i]", "runs[i]++; marks[i] < limit", &t->err, ARRAY (x),
                  ARRAY (marks), ARRAY (runs), limit);
      for (size_t i = 0; i < t->n; i++)
        if (marks.host[i] < limit && wanted++ < out.length)
          memcpy (sample_at (&out, wanted - 1), sample_at (&x, i), t->type->size);

      if (wanted > out.length)
        assert_fails (&t->err, CCL_ERROR, CCL_ERROR_ARGS, "are selected, but the output has room");
      g_assert_no_error (t->err);
      g_assert_cmpuint (count, ==, wanted > out.length ? 0 : wanted);
      sample_check (&out);
      check_ran_once (&runs);
    }
}

static void
try_histogram (Trial *t)
{
  const CCLElementType *count_type = type_of (t->type->size == 8 ? "long" : "uint");
  const size_t n_bins[] = { 0, 5, 101, t->n <= 2 || t->n % 97 == 0 ? 70001 : 1 };
  SAMPLE (x, t->type, t->n);

  for (size_t i = 0; i < t->n; i++)
    if (i % 8 == 7 && ccl_element_type_is_floating (t->type))
      element_set (t->type, sample_at (&x, i), i % 3 == 0 ? NAN : i % 3 == 1 ? 1e30 : -0.5);
    else if (i % 8 != 7)
      element_set (t->type, sample_at (&x, i), g_test_rand_double_range (-5, 120));
  sample_upload (&x);

  for (gsize k = 0; k < G_N_ELEMENTS (n_bins); k++)
    {
      SAMPLE (runs, type_of ("uchar"), t->n);
      SAMPLE (counts, count_type, n_bins[k]);
      Element one;

      ccl_histogram (counts.array, "runs[i]++; x[i]", &t->err, ARRAY (x), ARRAY (runs));
      g_assert_no_error (t->err);

      element_set (count_type, &one, 1);
      memset (counts.host, 0, counts.length * count_type->size);
      for (size_t i = 0; i < t->n; i++)
        {
          double bin = element_get (t->type, sample_at (&x, i));

          if (bin >= 0 && bin < (double) counts.length)
            element_add (count_type, sample_at (&counts, (size_t) bin), &one);
        }
      sample_check (&counts);
      check_ran_once (&runs);
    }
}

typedef struct
{
  const Sample *keys;
  int sign;
} Order;

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer data)
{
  const Order *order = data;
  const CCLElementType *type = order->keys->type;
  const guint8 *x = sample_at (order->keys, *(const guint *) a);
  const guint8 *y = sample_at (order->keys, *(const guint *) b);
  int nans = !!isnan (element_get (type, x)) - !!isnan (element_get (type, y));

  return nans != 0 ? nans : order->sign * element_compare (type, x, y);
}

static void
permute (Sample *sample, const guint *from)
{
  size_t size = sample->type->size;
  g_autofree guint8 *old = g_memdup2 (sample->host, sample->length * size);

  for (size_t i = 0; i < sample->length; i++)
    memcpy (sample_at (sample, i), old + from[i] * size, size);
}

/* Any bits, special values, and many repeats. */
static void
choose_keys (Sample *keys)
{
  static const double special[] = { 0, -0.0, INFINITY, -INFINITY, NAN, -NAN, 1e-40, -1e-320 };
  gboolean is_floating = ccl_element_type_is_floating (keys->type);

  for (size_t i = 0; i < keys->length; i++)
    {
      guint choice = (guint) g_test_rand_int ();
      const guint32 bits[] = { choice * 2654435761u, (guint32) g_test_rand_int () };

      if (choice % 4 == 0)
        memmove (sample_at (keys, i), sample_at (keys, choice / 4 % (i + 1)), keys->type->size);
      else if (choice % 16 == 1 && is_floating)
        element_set (keys->type, sample_at (keys, i),
                     special[choice / 16 % G_N_ELEMENTS (special)]);
      else if (choice % 16 == 1)
        memset (sample_at (keys, i), choice & 16 ? 0xFF : 0, keys->type->size);
      else
        memcpy (sample_at (keys, i), bits, keys->type->size);
    }
  sample_upload (keys);
}

/* @value_type may be NULL. */
static void
sort_and_check (Trial *t, const CCLElementType *key_type, const CCLElementType *value_type)
{
  SAMPLE (keys, key_type, t->n);
  SAMPLE (values, value_type != NULL ? value_type : key_type, t->n);
  g_autofree guint *from = g_new (guint, t->n);
  CCLSortFlags flags = t->n % 2 == 0 ? CCL_SORT_ASCENDING : CCL_SORT_DESCENDING;

  choose_keys (&keys);
  ccl_array_sort (keys.array,
                  value_type != NULL ? values.array
                  : t->n % 3 == 0    ? keys.array
                                     : NULL,
                  flags, &t->err);
  g_assert_no_error (t->err);

  /* GLib's sort is stable. */
  for (guint i = 0; i < t->n; i++)
    from[i] = i;
  g_qsort_with_data (from, (int) t->n, sizeof *from, compare_keys,
                     &(Order){ &keys, flags == CCL_SORT_ASCENDING ? 1 : -1 });
  permute (&keys, from);
  if (value_type != NULL)
    permute (&values, from);
  sample_check (&keys);
  sample_check (&values);
}

static void
try_sort (Trial *t)
{
  sort_and_check (t, t->type, NULL);
}

static void
try_sort_pairs (Trial *t)
{
  sort_and_check (t, t->type, type_of ("uint"));
}

static void
try_sort_values (Trial *t)
{
  sort_and_check (t, type_of (t->type->size % 8 == 0 ? "short" : "uchar"), t->type);
}

#define NUMBERS "char uchar short ushort int uint long ulong float double"
#define VECTORS " char2 ushort4 int2 float4 double16"
#define STRUCTS " 3 12 200"

typedef struct
{
  const char *name;
  void (*try) (Trial *t);
  const char *types; /* a number stands for a struct of that size */

  /* The types of a quick run: for Oclgrind, which builds fast, and for other drivers. */
  const char *simulated, *usual;
} Operation;

static const Operation operations[] = {
  { "each", try_each, NUMBERS VECTORS, "short float4", "float" },
  { "each-same-array", try_each_same_array, "uchar int float4", "int", "int" },
  { "sum", try_sum, NUMBERS VECTORS, "char ulong float ushort4", "float" },
  { "reduce", try_reduce, NUMBERS VECTORS, "ushort double", "" },
  { "scan", try_scan, NUMBERS VECTORS, "uchar float int2", "long" },
  { "scan-in-place", try_scan_in_place, "short uint float int2", "uint", "float" },
  { "order", try_order, "uint", "uint", "uint" },
  { "select", try_select, NUMBERS VECTORS STRUCTS, "int 12", "uint" },
  { "histogram", try_histogram, NUMBERS, "long float", "int" },
  { "sort", try_sort, NUMBERS, "char float", "int" },
  { "sort-pairs", try_sort_pairs, NUMBERS, "short double", "float" },
  { "sort-values", try_sort_values, "uchar short long float4" STRUCTS, "12", "" },
};

typedef struct
{
  const char *name;
  gboolean is_forced;
  CCLKernelFamily family;
  CCLTileShape shape;
} Kernels;

/* Tiny tiles reach every level of a scan, and its second batch on a CPU, with few elements. */
static const Kernels all_kernels[] = {
  { "default", FALSE, CCL_FAMILY_GPU, { 0, 0 } },
  { "gpu", TRUE, CCL_FAMILY_GPU, { 0, 0 } },
  { "gpu-tiny", TRUE, CCL_FAMILY_GPU, { 4, 3 } },
  { "cpu-tiny", TRUE, CCL_FAMILY_CPU, { 1, 19 } },
};

typedef struct
{
  const Kernels *kernels;
  const Operation *operation;
  CCLElementType type;
} Case;

static char *oclgrind_log;
static gboolean is_simulated;

static size_t
get_latest_tile (CCLQueue *queue)
{
  g_autoptr (CCLWorkspace) workspace = ccl_workspace_lock (queue, NULL);

  return (size_t) workspace->latest.group * workspace->latest.items;
}

static void
try_length (const Case *c, CCLQueue *queue, size_t n)
{
  g_test_message ("Length %zu", n);
  c->operation->try (&(Trial){ queue, &c->type, n, NULL });
}

static void
try_lengths (const Case *c, CCLQueue *queue)
{
  static const size_t few[] = { 0, 1, 2, 7, 97 };

  /* Oclgrind is slow with whole tiles. One short length shows that they fit its local memory. */
  if (is_simulated && !c->kernels->is_forced && !g_test_thorough ())
    {
      try_length (c, queue, 7);
      return;
    }

  for (gsize k = 0; k < G_N_ELEMENTS (few); k++)
    try_length (c, queue, few[k]);

  size_t tile = get_latest_tile (queue);
  for (size_t n = tile - 1; n <= tile + 1; n++)
    try_length (c, queue, n);

  if (c->kernels->shape.group != 0)
    try_length (c, queue, 2 * tile * tile + 5);
  else if (!is_simulated)
    try_length (c, queue, 3 * tile + 5);

  /* Long arrays have longer runs, other tiles, and more work-groups than can run at once. */
  if (g_test_thorough () && c->kernels->shape.group == 0 && !is_simulated && c->type.size <= 8)
    {
      try_length (c, queue, 1200007);
      if (c->type.size == 4)
        {
          tile = get_latest_tile (queue);
          try_length (c, queue, (4400000 / tile + 1) * tile);
        }
    }
}

static char *
read_oclgrind_log (void)
{
  char *log = NULL;

  g_assert_true (g_file_get_contents (oclgrind_log, &log, NULL, NULL));
  return log;
}

/* Most drivers print a count of the warnings, and the library must be quiet. */
static void
assert_no_warnings (CCLQueue *queue)
{
  g_autoptr (CCLWorkspace) workspace = ccl_workspace_lock (queue, NULL);
  g_autoptr (GList) sets = g_hash_table_get_values (workspace->kernel_sets);

  for (GList *set = sets; set != NULL; set = set->next)
    {
      const char *log = ccl_program_get_build_log (((CCLKernelSet *) set->data)->program, NULL);

      if (log != NULL && strstr (log, "warning") != NULL)
        g_error ("The kernels have warnings: %s", log);
    }
}

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&err);
  CCLWorkspace *workspace = ccl_workspace_lock (queue, &err);

  g_assert_no_error (err);
  ccl_workspace_unlock (workspace);
  if (test_skip_unless (workspace->has_double || c->type.scalar != CCL_SCALAR_DOUBLE
                            || g_str_has_prefix (c->operation->name, "sort"),
                        "doubles"))
    return;

  if (c->kernels->is_forced)
    ccl_workspace_force (queue, c->kernels->family, c->kernels->shape);
  try_lengths (c, queue);
  assert_no_warnings (queue);

  g_autofree char *log = read_oclgrind_log ();
  g_assert_cmpstr (log, ==, "");
}

/* Shows that the cases would hear of a race. */
static void
test_race_is_seen (Fixture *f)
{
  if (test_skip_unless (is_simulated, "a race detector"))
    return;

  g_autoptr (CCLArray) x = ccl_array_new (f->queue, int, 2, &f->err);
  ccl_each ("x[0] = i", &f->err, x);
  ccl_queue_finish (f->queue, &f->err);

  g_autofree char *log = read_oclgrind_log ();
  g_assert_nonnull (strstr (log, "data race"));
}

static const char *
choose_types (const Kernels *kernels, const Operation *operation, CCLKernelFamily own)
{
  gboolean is_tiny = kernels->shape.group != 0;

  if (kernels->is_forced && !is_tiny && kernels->family == own)
    return "";
  if (!g_test_thorough ())
    return is_simulated && is_tiny ? operation->simulated
           : !kernels->is_forced   ? operation->usual
                                   : "";

  /* Each driver takes every type once, and Oclgrind does so for both families. */
  if (is_simulated)
    return is_tiny ? operation->types : operation->usual;
  return !kernels->is_forced || (!is_tiny && own == CCL_FAMILY_NVIDIA) ? operation->types
         : !is_tiny                                                    ? operation->simulated
                                                                       : "";
}

static void
add_cases (GPtrArray *cases, const Kernels *kernels, const Operation *operation, const char *types)
{
  g_auto (GStrv) names = g_strsplit (types, " ", -1);

  for (GStrv name = names; *name != NULL; name++)
    {
      Case *c = g_new (Case, 1);
      g_autofree char *path =
          g_strjoin ("/", "/properties", kernels->name, operation->name, *name, NULL);

      *c = (Case){ kernels, operation, { .size = g_ascii_strtoull (*name, NULL, 10) } };
      if (c->type.size == 0)
        c->type = *type_of (*name);
      g_ptr_array_add (cases, c);
      test_add_data (path, test_case, c);
    }
}

static CCLKernelFamily
inspect_device (void)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (&err);
  g_autoptr (CCLWorkspace) workspace = ccl_workspace_lock (queue, &err);

  g_assert_no_error (err);
  is_simulated = ccl_traits_get (ccl_queue_get_device (queue, NULL))->flags & CCL_TRAIT_SIMULATOR;
  return workspace->family;
}

int
main (int argc, char **argv)
{
  g_autoptr (GPtrArray) cases = g_ptr_array_new_with_free_func (g_free);

  /* Each context starts the log anew. */
  g_close (g_file_open_tmp ("oclgrind-XXXXXX", &oclgrind_log, NULL), NULL);
  g_setenv ("OCLGRIND_LOG", oclgrind_log, TRUE);
  g_setenv ("OCLGRIND_DATA_RACES", "1", TRUE);
  g_setenv ("OCLGRIND_UNIFORM_WRITES", "1", TRUE);
  test_init (&argc, &argv);

  CCLKernelFamily own = inspect_device ();

  for (gsize k = 0; k < G_N_ELEMENTS (all_kernels); k++)
    for (gsize o = 0; o < G_N_ELEMENTS (operations); o++)
      add_cases (cases, &all_kernels[k], &operations[o],
                 choose_types (&all_kernels[k], &operations[o], own));
  test_add ("/properties/race-is-seen", test_race_is_seen);

  int status = g_test_run ();

  g_unlink (oclgrind_log);
  g_free (oclgrind_log);
  return status;
}
