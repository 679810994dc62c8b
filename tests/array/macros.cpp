/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Every macro of the arrays, from C++. */

#include <array>
#include <cstdint>

#include <coracle.h>

extern "C"
{
#include "ccl-test.h"
}

namespace
{

struct Pair
{
  int first, second;
};

void
test_macros (Fixture *f)
{
  const std::array<int, 4> input = { 3, 1, 4, 2 };
  const cl_int2 v = { { 5, 6 } };
  const Pair pair = { 7, 8 };
  std::array<int, 4> got = {};
  int64_t sum = 0;
  int largest = 0;
  size_t count = 0;

  g_autoptr (CCLArray) x = ccl_array_new_copy (f->queue, input.data (), input.size (), &f->err);
  g_autoptr (CCLArray) y = ccl_array_new (f->queue, int, 4, &f->err);
  g_autoptr (CCLArray) pairs = ccl_array_new (f->queue, Pair, 4, &f->err);
  g_autoptr (CCLArray) same =
      ccl_array_new_for_buffer (f->queue, int, ccl_array_get_buffer (y, &f->err), &f->err);
  g_autoptr (CCLArray) last = ccl_array_slice (same, 3, 1, &f->err);

  auto assert_y = [&] (std::array<int, 4> wanted) {
    ccl_array_read (y, got.data (), got.size (), &f->err);
    g_assert_no_error (f->err);
    g_assert_cmpmem (got.data (), sizeof got, wanted.data (), sizeof wanted);
  };

  ccl_each ("pairs[i] = p; y[i] = k * x[3 - i] + v.y + pairs[i].second", &f->err, y, CCL_WHOLE (x),
            v, pairs, CCL_AS ("k", 10), CCL_AS ("Pair p", CCL_VALUE (pair)),
            CCL_PRELUDE ("typedef struct { int first, second; } Pair;"));
  assert_y ({ 34, 54, 24, 44 });
  ccl_array_sort (y, nullptr, CCL_SORT_DESCENDING, &f->err);
  assert_y ({ 54, 44, 34, 24 });
  ccl_scan (y, CCL_SCAN_EXCLUSIVE, "x[i]", &f->err, x);
  assert_y ({ 0, 3, 4, 8 });
  ccl_scan_full (y, CCL_SCAN_INCLUSIVE, "a * b", nullptr, "x[i]", &f->err, x);
  assert_y ({ 3, 3, 12, 24 });
  ccl_histogram (y, "x[i] / 2", &f->err, x);
  assert_y ({ 1, 2, 1, 0 });
  ccl_array_write (y, input.data (), input.size (), &f->err);
  ccl_select (y, &count, "x[i]", "x[i] % 2 == 0", &f->err, x);
  ccl_sum (last, "x[i]", &f->err, x);
  assert_y ({ 4, 2, 4, 10 });

  ccl_sum (&sum, "i << 32", &f->err, f->queue, CCL_COUNT (3));
  ccl_reduce (&largest, "max (a, b)", "x[i]", &f->err, x);
  g_assert_cmpuint (count, ==, 2);
  g_assert_cmpint (sum, ==, int64_t (3) << 32);
  g_assert_cmpint (largest, ==, 4);
}

void
test_enums (Fixture *f)
{
  enum class State : int16_t
  {
    dead = -1,
    alive
  };
  const State host[] = { State::dead, State::alive };
  g_autoptr (CCLArray) states = ccl_array_new_copy (f->queue, host, 2, &f->err);

  g_assert_cmpstr (ccl_array_get_element_type (states), ==, "short");
}

} // namespace

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/macros/from-c++", test_macros);
  test_add ("/macros/enums", test_enums);
  return g_test_run ();
}
