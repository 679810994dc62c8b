/* SPDX-License-Identifier: LGPL-3.0-or-later */

#define CL_TARGET_OPENCL_VERSION 120

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

#include "arrays.h"

namespace
{

namespace compute = boost::compute;

class Boost : public Contender
{
public:
  Boost (cl_command_queue handle, const Inputs &inputs)
      : queue (handle), input (inputs.input.begin (), inputs.input.end (), queue),
        indexes (inputs.indexes.begin (), inputs.indexes.end (), queue), keys (input, queue),
        values (indexes, queue), x (inputs.x.begin (), inputs.x.end (), queue), y (x, queue)
  {
  }

  void
  reset () override
  {
    compute::copy (input.begin (), input.end (), keys.begin (), queue);
    compute::copy (indexes.begin (), indexes.end (), values.begin (), queue);
    compute::copy (x.begin (), x.end (), y.begin (), queue);
    queue.finish ();
  }

  void
  run (Job job) override
  {
    using compute::lambda::_1;
    using compute::lambda::_2;

    switch (job)
      {
      case Job::each:
        compute::transform (x.begin (), x.end (), y.begin (), y.begin (), 2.0f * _1 + _2, queue);
        break;
      case Job::sum:
        compute::reduce (x.begin (), x.end (), &sum, queue);
        break;
      case Job::scan:
        compute::inclusive_scan (input.begin (), input.end (), keys.begin (), queue);
        break;
      case Job::select:
        count = compute::copy_if (input.begin (), input.end (), keys.begin (), _1 % 2u == 1u, queue)
                - keys.begin ();
        break;
      case Job::sort:
        compute::sort (keys.begin (), keys.end (), queue);
        break;
      case Job::sort_pairs:
        compute::sort_by_key (keys.begin (), keys.end (), values.begin (), queue);
        break;
      }
    queue.finish ();
  }

  void
  read (Job job, Outputs &outputs) override
  {
    if (job == Job::each)
      compute::copy (y.begin (), y.end (), outputs.y.begin (), queue);
    else if (job != Job::sum)
      compute::copy (keys.begin (), keys.end (), outputs.keys.begin (), queue);
    if (job == Job::sort_pairs)
      compute::copy (values.begin (), values.end (), outputs.values.begin (), queue);
    outputs.sum = sum;
    outputs.count = count;
  }

private:
  compute::command_queue queue;
  compute::vector<uint32_t> input, indexes, keys, values;
  compute::vector<float> x, y;
  float sum = 0;
  size_t count = 0;
};

} // namespace

std::unique_ptr<Contender>
make_boost (void *queue, const Inputs &inputs)
{
  return std::make_unique<Boost> (static_cast<cl_command_queue> (queue), inputs);
}
