/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <cstdio>
#include <cstdlib>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "arrays.h"

namespace
{

void
check (cudaError_t status)
{
  if (status == cudaSuccess)
    return;

  std::fprintf (stderr, "CUDA: %s\n", cudaGetErrorString (status));
  std::exit (EXIT_FAILURE);
}

struct IsOdd
{
  __device__ bool
  operator() (uint32_t x) const
  {
    return x % 2 == 1;
  }
};

/* Plain CUDA, with the widest loads. The length is a multiple of 1024. */
__global__ void
add_twice (float4 *y, const float4 *x)
{
  size_t i = size_t (blockIdx.x) * blockDim.x + threadIdx.x;
  float4 a = x[i], b = y[i];

  y[i] = { b.x + 2 * a.x, b.y + 2 * a.y, b.z + 2 * a.z, b.w + 2 * a.w };
}

class Cub : public Contender
{
public:
  explicit Cub (const Inputs &inputs)
      : n (int (inputs.input.size ())), input (upload (inputs.input)),
        indexes (upload (inputs.indexes)), unsorted_keys (allocate<uint32_t> (n)),
        unsorted_values (allocate<uint32_t> (n)), keys (allocate<uint32_t> (n)),
        values (allocate<uint32_t> (n)), x (upload (inputs.x)), y (allocate<float> (n)),
        device_sum (allocate<float> (1)), device_count (allocate<uint32_t> (1))
  {
    /* With no scratch memory, CUB only says how much it needs. */
    for (Job job : { Job::sum, Job::scan, Job::select, Job::sort, Job::sort_pairs })
      {
        size_t size = 0;

        check (enqueue (job, size));
        scratch_size = std::max (scratch_size, size);
      }
    scratch = allocate<char> (scratch_size);
  }

  ~Cub () override
  {
    for (void *block : blocks)
      cudaFree (block);
  }

  void
  reset () override
  {
    copy (unsorted_keys, input, n);
    copy (unsorted_values, indexes, n);
    copy (y, x, n);
    check (cudaDeviceSynchronize ());
  }

  void
  run (Job job) override
  {
    check (enqueue (job, scratch_size));
    if (job == Job::sum)
      copy (&sum, device_sum, 1);
    else if (job == Job::select)
      copy (&count, device_count, 1);
    else
      check (cudaDeviceSynchronize ());
  }

  void
  read (Job job, Outputs &outputs) override
  {
    if (job == Job::each)
      copy (outputs.y.data (), y, n);
    else if (job != Job::sum)
      copy (outputs.keys.data (), keys, n);
    if (job == Job::sort_pairs)
      copy (outputs.values.data (), values, n);
    outputs.sum = sum;
    outputs.count = count;
  }

private:
  template <typename T>
  static void
  copy (T *to, const T *from, size_t length)
  {
    check (cudaMemcpy (to, from, length * sizeof (T), cudaMemcpyDefault));
  }

  template <typename T>
  T *
  allocate (size_t length)
  {
    T *block;

    check (cudaMalloc (&block, length * sizeof (T)));
    blocks.push_back (block);
    return block;
  }

  template <typename T>
  T *
  upload (const std::vector<T> &host)
  {
    T *block = allocate<T> (host.size ());

    copy (block, host.data (), host.size ());
    return block;
  }

  cudaError_t
  enqueue (Job job, size_t &size)
  {
    switch (job)
      {
      case Job::each:
        add_twice<<<n / 1024, 256>>> (reinterpret_cast<float4 *> (y),
                                      reinterpret_cast<float4 *> (x));
        return cudaGetLastError ();
      case Job::sum:
        return cub::DeviceReduce::Sum (scratch, size, x, device_sum, n);
      case Job::scan:
        return cub::DeviceScan::InclusiveSum (scratch, size, input, keys, n);
      case Job::select:
        return cub::DeviceSelect::If (scratch, size, input, keys, device_count, n, IsOdd ());
      case Job::sort:
        return cub::DeviceRadixSort::SortKeys (scratch, size, unsorted_keys, keys, n);
      default:
        return cub::DeviceRadixSort::SortPairs (scratch, size, unsorted_keys, keys, unsorted_values,
                                                values, n);
      }
  }

  std::vector<void *> blocks;
  int n;
  uint32_t *input, *indexes, *unsorted_keys, *unsorted_values, *keys, *values;
  float *x, *y, *device_sum;
  uint32_t *device_count;
  void *scratch = nullptr;
  size_t scratch_size = 0;
  float sum = 0;
  uint32_t count = 0;
};

} // namespace

std::unique_ptr<Contender>
make_cub (const Inputs &inputs)
{
  return std::make_unique<Cub> (inputs);
}
