/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What a text can say, and how it knows its arguments. */

#include <math.h>
#include <string.h>

#include "array/ccl-text-private.h"
#include "array/ccl-workspace-private.h"
#include "ccl-test.h"

typedef struct
{
  int id;
  float mass[2];
} Body;

static void
assert_value (const char *text, const char *value)
{
  CCLTextOutline outline = ccl_text_outline (text, TRUE);
  g_autofree char *found =
      outline.problem == NULL ? g_strndup (outline.value, outline.end - outline.value) : NULL;

  g_assert_cmpstr (found, ==, value);
}

static void
test_outline (void)
{
  assert_value (" x[i] ", "x[i]");
  assert_value ("barrier * barriers (a)", "barrier * barriers (a)");
  assert_value ("x[i];; // the end; really", "x[i]");
  assert_value ("int k = ';'; k /* ; */ + 1", "k /* ; */ + 1");
  assert_value ("for (int k = 0; k < 2; k++) s += k; s", "s");
  assert_value ("if (a) { b; } else { c; } -d", "-d");
  assert_value ("do { b; } while (c); { e; } (d)", "(d)");
  assert_value ("int v[] = { 1, 2 }; (Body){ 1, { 2, 3 } }.id", "(Body){ 1, { 2, 3 } }.id");
  assert_value ("printf (\"\\\");\"); 1", "1");
  assert_value ("#if A\n a;\n#else\n b;\n#endif\n c", "c");
  assert_value ("#define F(a) \\\r\n { a; } b\nF (c); d", "d");
  assert_value ("#if A\n a\n#else\n b\n#endif", "#if A\n a\n#else\n b\n#endif");
  assert_value ("a; // b \\\n c", "a");

  assert_value ("", NULL);
  assert_value ("if (a) { b; }", NULL);
  assert_value ("if (a) b;", NULL);
  assert_value ("return 1;", NULL);
  assert_value ("sub_group_reduce_add (a)", NULL);
  assert_value ("get_local_linear_id ()", NULL);
  assert_value ("(a]", NULL);
  assert_value ("a)", NULL);
  assert_value ("a /* b", NULL);
  assert_value ("'\\", NULL);
}

static void
test_missing_index (void)
{
  static const char *const wrong[] = { "x",          "a; x;",         "x > 0",      "0 <= x",
                                       "x == 0",     "x != y",        "!x",         "x ? 1 : 2",
                                       "a && x",     "x || a",        "if (x) a++", "z[i] = y - x",
                                       "*x = x > 0", "(x < 3) * x[i]" };
  static const char *const right[] = { "x[i] > 0",
                                       "*x > 0",
                                       "a > x->b",
                                       "a.x > 0 && p->x > 0",
                                       "p < x + n",
                                       "p - &x[0]",
                                       "f (x) > 0",
                                       "vload4 (i, x) > 0",
                                       "p = x; q = x;",
                                       "p = a ? x : y",
                                       "*(global int *) x > 0",
                                       "for (int x = 0; x < 3; x++) a++",
                                       "{ int a, x = 1; a = x > 0; }",
                                       "#define F(x) (x > 0)\nF (1)",
                                       "xx > 0 /* x > 0 */" };

  for (gsize k = 0; k < G_N_ELEMENTS (wrong); k++)
    g_assert_nonnull (ccl_text_find_missing_index (wrong[k], "x"));
  for (gsize k = 0; k < G_N_ELEMENTS (right); k++)
    g_assert_cmpstr (ccl_text_find_missing_index (right[k], "x"), ==, NULL);
}

#define SCALE 3

/* Each number keeps its C type, and each argument has the last identifier of its spelling. */
static void
test_arguments (Fixture *f)
{
  struct
  {
    CCLArray *sizes;
    short step;
  } state = { ccl_array_new (f->queue, cl_long, 10, &f->err), -2 }, *s = &state;
  g_autoptr (CCLArray) table = ccl_array_new_copy (f->queue, ((int[]){ 7, 8 }), 2, &f->err);
  guint8 byte = 200;
  guint64 big = G_GUINT64_CONSTANT (1) << 40;
  float a = 0.5f;
  cl_int4 v = { { 1, 2, 3, 4 } };

  ccl_each ("long all[] = { sizeof step, step, sizeof byte, byte, big, 8 * a, v.z, SCALE + other,"
            "               table[1], i - 10 < 0 };"
            "sizes[i] = all[i]",
            &f->err, s->sizes, state.step, byte, (guint64) big, a, v, SCALE,
            CCL_AS ("other", MAX (1, 20)), CCL_WHOLE (table));
  assert_array_holds (f, s->sizes, cl_long, 2, -2, 1, 200, (cl_long) big, 4, 3, 23, 8, 1);
  g_object_unref (s->sizes);
}

static void
test_structs (Fixture *f)
{
  const char *source = test_read_kernels ("array/kernels/prelude.cl");
  g_autoptr (CCLArray) bodies = ccl_array_new (f->queue, Body, 3, &f->err);
  g_autoptr (CCLArray) heavy = ccl_array_new (f->queue, Body, 3, &f->err);
  const Body model = { 10, { 1, 2 } };
  size_t count;

  ccl_select (heavy, &count, "body.id += i; body",
              "Body body = bodies[i] = model; body.mass[0] = i; weigh (body) > 7", &f->err, bodies,
              CCL_AS ("Body model", CCL_VALUE (model)), CCL_PRELUDE (source));
  g_assert_cmpuint (count, ==, 2);
  assert_array_holds (f, bodies, Body, model, model, model);
  assert_array_holds (f, heavy, Body, { 11, { 1, 2 } }, { 12, { 2, 2 } }, { 0, { 0, 0 } });
}

static void
test_output_without_name (Fixture *f)
{
  const Body host[] = { { 1, { 2, 3 } }, { 4, { 5, 6 } } };
  g_autoptr (CCLArray) bodies = ccl_array_new_copy (f->queue, host, 2, &f->err);
  g_autoptr (CCLArray) out = ccl_array_new_copy (f->queue, host, 1, &f->err);

  ccl_select (out, NULL, "b[i]", "b[i].id == 4", &f->err, CCL_AS ("Body b", bodies),
              CCL_PRELUDE (test_read_kernels ("array/kernels/prelude.cl")));
  assert_array_holds (f, out, Body, host[1]);
}

/* Each store shows through the other type. The text also has a directive, and a name in Greek. */
static void
test_shared_memory (Fixture *f)
{
  g_autoptr (CCLArray) bits = ccl_array_new (f->queue, int, 2, &f->err);
  g_autoptr (CCLArray) reals =
      ccl_array_new_for_buffer (f->queue, float, ccl_array_get_buffer (bits, &f->err), &f->err);
  cl_long sum;

  ccl_sum (&sum,
           "#ifndef UNSET\n"
           "bits[i] = 1; reals[i] = \xCE\xB1; int seen = bits[i]; reals[i] = 0;\n"
           "#endif\n"
           "seen",
           &f->err, bits, reals, CCL_AS ("\xCE\xB1", 1.0f));
  g_assert_no_error (f->err);
  g_assert_cmpint (sum, ==, 2 * 0x3F800000);
}

/* The known answers are those that the authors publish with their library, Random123. */
static void
test_random (Fixture *f)
{
  static const cl_uint2 host_keys[] = { { { 0, 0 } },
                                        { { 0xffffffff, 0xffffffff } },
                                        { { 0xa4093822, 0x299f31d0 } } };
  static const cl_uint4 counters[] = { { { 0, 0, 0, 0 } },
                                       { { 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff } },
                                       { { 0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344 } } };
  g_autoptr (CCLArray) keys = ccl_array_new_copy (f->queue, host_keys, 3, &f->err);
  g_autoptr (CCLArray) words = ccl_array_new_copy (f->queue, counters, 3, &f->err);
  g_autoptr (CCLArray) agree = ccl_array_new (f->queue, int, 3, &f->err);

  ccl_each ("ulong seed = upsample (keys[i].y, keys[i].x), at = upsample (words[i].y, words[i].x);"
            "uint first = random_philox (keys[i], (uint4) (words[i].xy, 0, 0)).x;"
            "agree[i] = random_uint (seed, at) == first"
            "           && random_float (seed, at) * 16777216 == first >> 8;"
            "words[i] = random_philox (keys[i], words[i])",
            &f->err, keys, words, agree);
  assert_array_holds (f, agree, int, 1, 1, 1);
  assert_array_holds (f, words, cl_uint4, { { 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 } },
                      { { 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd } },
                      { { 0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1 } });
}

/* A float that adds 0.1 in a plain loop stops growing at 2^21. No array is needed. */
static void
test_sum_is_accurate (Fixture *f)
{
  size_t n = test_driver_is (f, "Oclgrind") ? 1 << 14 : 1 << 26;
  const float values[] = { 0.1f, 1, 1.0f / 3, INFINITY };

  for (gsize k = 0; k < G_N_ELEMENTS (values); k++)
    {
      float value = values[k], sum;

      ccl_sum (&sum, "value", &f->err, value, CCL_COUNT (n), f->queue);
      g_assert_no_error (f->err);
      if (isinf (value))
        g_assert_true (isinf (sum));
      else
        g_assert_cmpfloat_with_epsilon (sum / ((double) value * n), 1, 1e-5);
    }
}

static void
test_same_bits (Fixture *f)
{
  size_t n = test_driver_is (f, "Oclgrind") ? 4001 : g_test_thorough () ? 1 << 26 : 1000003;
  g_autofree float *host = g_new (float, n);
  double exact = 0;

  for (size_t i = 0; i < n; i++)
    exact += host[i] = (float) g_test_rand_double ();

  g_autoptr (CCLArray) x = ccl_array_new_copy (f->queue, host, n, &f->err);
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, n, &f->err);
  g_autoptr (GBytes) first_scan = NULL;
  float first_sum = 0, sum;

  for (int run = 0; run < (n > 4001 ? 8 : 2); run++)
    {
      ccl_sum (&sum, "x[i]", &f->err, x);
      ccl_scan (out, CCL_SCAN_INCLUSIVE, "x[i]", &f->err, x);

      g_autoptr (GBytes) scan = ccl_array_read_bytes (out, &f->err);
      g_assert_no_error (f->err);
      if (run == 0)
        {
          first_scan = g_bytes_ref (scan);
          first_sum = sum;
        }
      g_assert_cmpmem (&sum, sizeof sum, &first_sum, sizeof first_sum);
      g_assert_true (g_bytes_equal (scan, first_scan));
    }

  const float *totals = g_bytes_get_data (first_scan, NULL);
  g_assert_cmpfloat_with_epsilon (sum / exact, 1, 1e-5);
  g_assert_cmpfloat_with_epsilon (totals[n - 1] / exact, 1, 1e-5);
}

static gboolean
lacks_memory (Fixture *f)
{
  cl_ulong memory =
      ccl_device_get_info_scalar (f->device, CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, NULL);

  return test_skip_unless (memory >= (cl_ulong) 32 << 30 && sizeof (size_t) == 8,
                           "32 GiB of memory");
}

/* Every operation at the limit, on bytes. */
static void
test_longest (Fixture *f)
{
  size_t n = CCL_MAX_RANGE, count;

  if (lacks_memory (f))
    return;

  g_autoptr (CCLArray) x = ccl_array_new (f->queue, guint8, n, &f->err);
  g_autoptr (CCLArray) y = ccl_array_new (f->queue, guint8, n, &f->err);
  g_autoptr (CCLArray) counts = ccl_array_new (f->queue, guint, 2, &f->err);
  guint64 total, n_wrong[3];
  gint64 last = -1;

  ccl_each ("x[i] = i", &f->err, x);
  ccl_sum (&total, "x[i]", &f->err, x);
  ccl_reduce (&last, "max (a, b)", "i", &f->err, x);
  ccl_histogram (counts, "1", &f->err, x);
  ccl_scan (y, CCL_SCAN_EXCLUSIVE, "1", &f->err, x);
  ccl_sum (&n_wrong[0], "y[i] != x[i]", &f->err, x, y);
  ccl_select (y, &count, "~x[i]", "true", &f->err, x);
  ccl_sum (&n_wrong[1], "y[i] != 255 - x[i]", &f->err, x, y);
  ccl_array_sort (x, y, CCL_SORT_ASCENDING, &f->err);
  ccl_sum (&n_wrong[2], "x[i] != i >> 23 || y[i] != 255 - x[i]", &f->err, x, y);

  assert_array_holds (f, counts, guint, 0, (guint) n);
  g_assert_cmpuint (total, ==, (guint64) n / 2 * 255);
  g_assert_cmpint (last, ==, (gint64) n - 1);
  g_assert_cmpuint (count, ==, n);
  g_assert_cmpmem (n_wrong, sizeof n_wrong, ((guint64[]){ 0, 0, 0 }), sizeof n_wrong);
}

static void
test_longest_on_any_gpu (Fixture *f)
{
  ccl_workspace_force (f->queue, CCL_FAMILY_GPU, (CCLTileShape){ 0, 0 });
  test_longest (f);
}

/* A longer array is refused as a whole, and its slices work at any offset. */
static void
test_beyond_limit (Fixture *f)
{
  size_t far = 2 * CCL_MAX_RANGE + 1, count;

  if (lacks_memory (f))
    return;

  g_autoptr (CCLArray) all = ccl_array_new (f->queue, guint8, far + 8, &f->err);
  g_autoptr (CCLArray) x = ccl_array_slice (all, far, 4, &f->err);
  g_autoptr (CCLArray) y = ccl_array_slice (all, far + 4, 4, &f->err);

  ccl_each ("all[i] = 1", &f->err, all);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "4294967305 elements", "limit is 2147483648");
  ccl_array_sort (all, NULL, CCL_SORT_ASCENDING, &f->err);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "4294967305 keys", "limit is 2147483648");

  ccl_each ("all[far + i] = 4 - i", &f->err, CCL_WHOLE (all), far, CCL_COUNT (4));
  ccl_scan (y, CCL_SCAN_INCLUSIVE, "x[i]", &f->err, x);
  ccl_array_sort (x, y, CCL_SORT_ASCENDING, &f->err);
  assert_array_holds (f, y, guint8, 10, 9, 7, 4);
  ccl_select (x, &count, "y[i]", "y[i] % 2", &f->err, y);
  assert_array_holds (f, x, guint8, 9, 7, 3, 4);
  assert_array_holds (f, all, guint8, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

static GList *
append_value (GList *list, GType type, gconstpointer pointer, gint64 number)
{
  GValue *value = g_value_init (g_new0 (GValue, 1), type);

  if (type == G_TYPE_INT)
    g_value_set_int (value, (int) number);
  else if (type == G_TYPE_STRING)
    g_value_set_static_string (value, pointer);
  else if (type == G_TYPE_BYTES)
    g_value_set_boxed (value, pointer);
  else
    g_value_set_object (value, (gpointer) pointer);
  return g_list_append (list, value);
}

static void
value_free (gpointer value)
{
  g_value_unset (value);
  g_free (value);
}

static void
test_bindings (Fixture *f)
{
  if (test_skip_unless (test_driver_is (f, "Oclgrind") || g_test_thorough (),
                        "a compiler fast enough for a quick run"))
    return;

  const char *names[] = { "t[]", "k", "int2 v", "CCL_COUNT", "CCL_PRELUDE", NULL };
  g_autoptr (CCLArray) t = ccl_array_new (f->queue, int, 4, &f->err);
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, int, 3, &f->err);
  g_autoptr (CCLArray) one = ccl_array_slice (out, 0, 1, &f->err);
  g_autoptr (GBytes) v = g_bytes_new ((int[]){ 5, 6 }, 2 * sizeof (int));
  GList *args = append_value (NULL, CCL_TYPE_ARRAY, t, 0);
  size_t count;

  args = append_value (args, G_TYPE_INT, NULL, -3);
  args = append_value (args, G_TYPE_BYTES, v, 0);
  args = append_value (args, G_TYPE_INT, NULL, 3);
  args = append_value (args, G_TYPE_STRING, "#define TWICE(x) (2 * (x))", 0);

  ccl_array_each ("t[i + 1] = TWICE (i) + k + v.y + sizeof k", names, args, &f->err);
  assert_array_holds (f, t, int, 0, 7, 9, 11);
  ccl_array_reduce (one, NULL, "t[i]", names, args, &f->err);
  assert_array_holds (f, one, int, 16);
  ccl_array_scan (out, CCL_SCAN_EXCLUSIVE, "max (a, b)", "k", "t[i + 1]", names, args, &f->err);
  assert_array_holds (f, out, int, -3, 7, 9);
  ccl_array_select (out, &count, "t[i]", "i > 0", names, args, &f->err);
  g_assert_cmpuint (count, ==, 2);
  assert_array_holds (f, out, int, 7, 9, 9);
  ccl_array_histogram (out, "t[i] > 0", names, args, &f->err);
  assert_array_holds (f, out, int, 1, 2, 0);

  ccl_array_each ("", names + 1, args, &f->err);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "4 names for 5 arguments");
  names[4] = "words";
  ccl_array_each ("", names, args, &f->err);
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "gchararray as the argument 'words'");
  g_list_free_full (args, value_free);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/texts/outline", test_outline);
  test_add_bare ("/texts/missing-index", test_missing_index);
  test_add ("/texts/arguments", test_arguments);
  test_add ("/texts/structs", test_structs);
  test_add ("/texts/output-without-name", test_output_without_name);
  test_add ("/texts/shared-memory", test_shared_memory);
  test_add ("/texts/random", test_random);
  test_add ("/texts/sum-is-accurate", test_sum_is_accurate);
  test_add ("/texts/same-bits", test_same_bits);
  test_add ("/texts/bindings", test_bindings);
  if (g_test_thorough ())
    {
      test_add ("/texts/longest/default", test_longest);
      test_add ("/texts/longest/any-gpu", test_longest_on_any_gpu);
      test_add ("/texts/beyond-limit", test_beyond_limit);
    }
  return g_test_run ();
}
