/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The libraries that arrays.cpp compares. Each does the same jobs, on device memory of its own. */

#pragma once

#include <cstdint>
#include <memory>
#include <vector>

enum class Job
{
  each,      /* y[i] += 2 * x[i] */
  sum,       /* of x, brought to the host */
  scan,      /* inclusive, from the input to the keys */
  select,    /* the odd inputs, into the keys; their number is brought to the host */
  sort,      /* the keys */
  sort_pairs /* the keys and the values */
};

/* The same for every library. */
struct Inputs
{
  std::vector<uint32_t> input, indexes;
  std::vector<float> x;
};

struct Outputs
{
  std::vector<uint32_t> keys, values;
  std::vector<float> y;
  float sum;
  size_t count;
};

class Contender
{
public:
  virtual ~Contender () = default;

  /* Each of these returns when the device is idle. */

  /* Copies the input to the keys, the indexes to the values, and x to y. */
  virtual void reset () = 0;

  virtual void run (Job job) = 0;

  /* Sets what @job gives. The vectors have their full length already. */
  virtual void read (Job job, Outputs &outputs) = 0;
};

/* @queue is a cl_command_queue. */
std::unique_ptr<Contender> make_boost (void *queue, const Inputs &inputs);

/* On CUDA's first device. */
std::unique_ptr<Contender> make_cub (const Inputs &inputs);
