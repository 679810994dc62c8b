/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The time of a launch through Coracle, raw OpenCL and the C++ wrappers. All use the same queue,
 * kernel and buffers, and wait for the device after each batch. */

#define CL_TARGET_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS

#include <CL/opencl.hpp>
#include <boost/compute/core.hpp>
#include <cstring>

#include "job.h"

namespace
{

constexpr guint batch = 1000, rounds = 201;

struct Handles
{
  explicit Handles (Job *job)
      : queue (ccl_queue_unwrap (job->queue)), kernel (ccl_kernel_unwrap (job->kernel)),
        x (ccl_buffer_unwrap (job->x)), y (ccl_buffer_unwrap (job->y)),
        sum (ccl_buffer_unwrap (job->sum))
  {
  }

  cl_command_queue queue;
  cl_kernel kernel;
  cl_mem x, y, sum;
};

void
run_hpp_functor (void *data, guint count)
{
  Job *job = static_cast<Job *> (data);
  Handles handles (job);
  cl::CommandQueue queue (handles.queue, true);
  cl::Buffer x (handles.x, true), y (handles.y, true), sum (handles.sum, true);
  cl::KernelFunctor<cl::Buffer &, cl::Buffer &, cl::Buffer &, cl_float, cl_float, cl_uint> add (
      cl::Kernel (handles.kernel, true));

  for (guint i = 0; i < count; i++)
    add (cl::EnqueueArgs (queue, cl::NDRange (job->n)), x, y, sum, job->a, job->b, job->n);
}

/* The longer way, which asks for no event. */
void
run_hpp_set_arg (void *data, guint count)
{
  Job *job = static_cast<Job *> (data);
  Handles handles (job);
  cl::CommandQueue queue (handles.queue, true);
  cl::Buffer x (handles.x, true), y (handles.y, true), sum (handles.sum, true);
  cl::Kernel add (handles.kernel, true);

  for (guint i = 0; i < count; i++)
    {
      add.setArg (0, x);
      add.setArg (1, y);
      add.setArg (2, sum);
      add.setArg (3, job->a);
      add.setArg (4, job->b);
      add.setArg (5, job->n);
      queue.enqueueNDRangeKernel (add, cl::NullRange, cl::NDRange (job->n));
    }
}

void
run_boost (void *data, guint count)
{
  Job *job = static_cast<Job *> (data);
  Handles handles (job);
  boost::compute::command_queue queue (handles.queue);
  boost::compute::buffer x (handles.x), y (handles.y), sum (handles.sum);
  boost::compute::kernel add (handles.kernel);

  for (guint i = 0; i < count; i++)
    {
      add.set_args (x, y, sum, job->a, job->b, job->n);
      queue.enqueue_1d_range_kernel (add, 0, job->n, 0);
    }
}

template <BenchFunc launch>
void
and_finish (void *data, guint count)
{
  GError *err = nullptr;

  launch (data, count);
  ccl_queue_finish (static_cast<Job *> (data)->queue, &err);
  bench_check (err);
}

/* The targets are for NVIDIA's driver. One that computes on the host's cores is too uneven. */
bool
has_targets (Job *job)
{
  CCLDevice *device = ccl_queue_get_device (job->queue, nullptr);

  return std::strstr (ccl_device_get_info_array (device, CL_DEVICE_VENDOR, char, nullptr), "NVIDIA")
         != nullptr;
}

}

int
main ()
{
  g_auto (Job) job;
  job_init (&job);

  enum
  {
    RAW,
    RAW_AGAIN,
    CHECKED,
    CF4OCL,
    FUNCTOR,
    SET_ARG,
    BOOST,
    N_RUNNERS
  };
  BenchRunner runners[N_RUNNERS] = {
    { "Raw OpenCL", and_finish<job_run_raw>, &job, 0 },
    { "Raw OpenCL again, to show the noise", and_finish<job_run_raw>, &job, 0 },
    { "ccl_launch", and_finish<job_run_checked>, &job, 0 },
    { "ccl_program_enqueue_kernel", and_finish<job_run_cf4ocl>, &job, 0 },
    { "opencl.hpp, KernelFunctor", and_finish<run_hpp_functor>, &job, 0 },
    { "opencl.hpp, setArg and no event", and_finish<run_hpp_set_arg>, &job, 0 },
    { "Boost.Compute", and_finish<run_boost>, &job, 0 },
  };

  for (BenchRunner &runner : runners)
    {
      runner.func (&job, batch);
      job_verify (&job, batch);
    }
  bench_race (runners, N_RUNNERS, rounds, batch);
  job_verify (&job, N_RUNNERS * (rounds + 1) * batch);

  for (const BenchRunner &runner : runners)
    bench_note (runner.name, runner.microseconds, "microseconds");

  auto compare = [&] (const char *what, int over, int under, auto judge, double target) {
    double ratio = runners[over].microseconds / runners[under].microseconds;

    if (has_targets (&job))
      judge (what, ratio, "times", target);
    else
      bench_note (what, ratio, "times");
  };
  compare ("ccl_launch against raw OpenCL", CHECKED, RAW, bench_at_most, 1.03);
  compare ("KernelFunctor against ccl_launch", FUNCTOR, CHECKED, bench_at_least, 1.3);
  compare ("Boost.Compute against ccl_launch", BOOST, CHECKED, bench_at_least, 1.3);
  return bench_status ();
}
