/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* An iteration of examples/conjugate_gradient.c with 65,536 unknowns, beside the same in
 * Boost.Compute. That gets the fastest form found: kernels written by hand, and reduce(). Its lambdas
 * would build a program for each new value of a factor, and its inner_product() adds floats in one
 * work-item. */

#define CL_TARGET_OPENCL_VERSION 120

#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/container/vector.hpp>
#include <cmath>

#include "bench.h"

namespace
{

namespace compute = boost::compute;

constexpr int side = 256, n = side * side;
constexpr guint iterations = 100, rounds = 21;

/* In compressed sparse rows. */
struct Matrix
{
  std::vector<int> start = { 0 }, column;
  std::vector<float> value;
};

Matrix
make_poisson ()
{
  Matrix matrix;

  for (int row = 0; row < n; row++)
    {
      for (int other : { row - side, row - 1, row, row + 1, row + side })
        if (other >= 0 && other < n && (other / side == row / side || other % side == row % side))
          {
            matrix.column.push_back (other);
            matrix.value.push_back (other == row ? 4 : -1);
          }
      matrix.start.push_back (int (matrix.column.size ()));
    }
  return matrix;
}

struct WithCoracle
{
  CCLArray *start, *column, *value, *x, *r, *p, *q;
  float rr;
};

void
solve_with_coracle (void *data, guint count)
{
  auto *s = static_cast<WithCoracle *> (data);
  GError *err = nullptr;

  ccl_sum (&s->rr, "x[i] = 0; r[i] = p[i] = 1", &err, s->x, s->r, s->p);
  for (guint step = 0; step < count; step++)
    {
      float pq, old = s->rr;

      ccl_sum (&pq,
               "float sum = 0;"
               "for (int k = start[i]; k < start[i + 1]; k++) sum += value[k] * p[column[k]];"
               "q[i] = sum; p[i] * sum",
               &err, CCL_WHOLE (s->start), CCL_WHOLE (s->column), CCL_WHOLE (s->value), s->p, s->q);

      float alpha = old / pq;
      ccl_sum (&s->rr, "x[i] += alpha * p[i]; r[i] -= alpha * q[i]; r[i] * r[i]", &err, s->x, s->r,
               s->p, s->q, alpha);
      ccl_each ("p[i] = r[i] + beta * p[i]", &err, s->p, s->r, CCL_AS ("beta", s->rr / old));
    }
  ccl_queue_finish (ccl_array_get_queue (s->x), &err);
  bench_check (err);
}

const char boost_source[] = R"(
kernel void multiply (global const int *start, global const int *column, global const float *value,
                      global const float *p, global float *q, global float *terms)
{
  size_t i = get_global_id (0);
  float sum = 0;
  for (int k = start[i]; k < start[i + 1]; k++)
    sum += value[k] * p[column[k]];
  q[i] = sum;
  terms[i] = p[i] * sum;
}

kernel void advance (float alpha, global float *x, global float *r, global const float *p,
                     global const float *q, global float *terms)
{
  size_t i = get_global_id (0);
  x[i] += alpha * p[i];
  r[i] -= alpha * q[i];
  terms[i] = r[i] * r[i];
}

kernel void turn (float beta, global float *p, global const float *r)
{
  size_t i = get_global_id (0);
  p[i] = r[i] + beta * p[i];
})";

struct WithBoost
{
  WithBoost (cl_command_queue handle, const Matrix &matrix)
      : queue (handle), start (matrix.start, queue), column (matrix.column, queue),
        value (matrix.value, queue), x (n, 0.0f, queue), r (x, queue), p (x, queue), q (x, queue),
        terms (x, queue),
        program (compute::program::build_with_source (boost_source, queue.get_context ())),
        multiply (program, "multiply"), advance (program, "advance"), turn (program, "turn")
  {
    multiply.set_args (start, column, value, p, q, terms);
    advance.set_args (0.0f, x, r, p, q, terms);
    turn.set_args (0.0f, p, r);
  }

  compute::command_queue queue;
  compute::vector<int> start, column;
  compute::vector<float> value, x, r, p, q, terms;
  compute::program program;
  compute::kernel multiply, advance, turn;
  float rr = 0;
};

void
solve_with_boost (void *data, guint count)
{
  auto *s = static_cast<WithBoost *> (data);

  compute::fill (s->x.begin (), s->x.end (), 0.0f, s->queue);
  compute::fill (s->r.begin (), s->r.end (), 1.0f, s->queue);
  compute::fill (s->p.begin (), s->p.end (), 1.0f, s->queue);
  s->rr = n;
  for (guint step = 0; step < count; step++)
    {
      float pq = 0, old = s->rr;

      s->queue.enqueue_1d_range_kernel (s->multiply, 0, n, 0);
      compute::reduce (s->terms.begin (), s->terms.end (), &pq, s->queue);
      s->advance.set_arg (0, old / pq);
      s->queue.enqueue_1d_range_kernel (s->advance, 0, n, 0);
      compute::reduce (s->terms.begin (), s->terms.end (), &s->rr, s->queue);
      s->turn.set_arg (0, s->rr / old);
      s->queue.enqueue_1d_range_kernel (s->turn, 0, n, 0);
    }
  s->queue.finish ();
}

} // namespace

int
main ()
{
  GError *err = nullptr;
  const Matrix m = make_poisson ();
  g_autoptr (CCLQueue) queue = bench_queue_new ();
  g_autoptr (CCLArray) start = ccl_array_new_copy (queue, m.start.data (), n + 1, &err);
  g_autoptr (CCLArray) column = ccl_array_new_copy (queue, m.column.data (), m.start[n], &err);
  g_autoptr (CCLArray) value = ccl_array_new_copy (queue, m.value.data (), m.start[n], &err);
  g_autoptr (CCLArray) x = ccl_array_new (queue, float, n, &err);
  g_autoptr (CCLArray) r = ccl_array_new (queue, float, n, &err);
  g_autoptr (CCLArray) p = ccl_array_new (queue, float, n, &err);
  g_autoptr (CCLArray) q = ccl_array_new (queue, float, n, &err);
  bench_check (err);

  WithCoracle ours = { start, column, value, x, r, p, q, 0 };
  WithBoost theirs (ccl_queue_unwrap (queue), m);
  BenchRunner runners[] = { { "An iteration with Coracle", solve_with_coracle, &ours, 0 },
                            { "With Boost.Compute", solve_with_boost, &theirs, 0 } };

  bench_race (runners, G_N_ELEMENTS (runners), rounds, iterations);
  g_assert_cmpfloat_with_epsilon (ours.rr / theirs.rr, 1, 0.01);

  for (const BenchRunner &runner : runners)
    bench_note (runner.name, runner.microseconds, "microseconds");
  bench_at_least_on_nvidia (queue, "Coracle's speed over Boost.Compute's",
                            runners[1].microseconds / runners[0].microseconds, 2);
  return bench_status ();
}
