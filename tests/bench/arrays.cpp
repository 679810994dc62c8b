/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The operations on arrays of 32-bit elements, beside Boost.Compute and, on NVIDIA, CUB. A time is
 * that of one call and a wait for the device. Every library's results are checked first. */

#include "arrays.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>

#include "any-gpu.h"
#include "bench.h"

namespace
{

using Clock = std::chrono::steady_clock;

constexpr int rounds = 7;
constexpr auto turn_time = std::chrono::milliseconds (15);

struct Targets
{
  Job job;
  const char *name;
  double of_cub, of_cub_if_short; /* at most this times its time */
  double any_gpu, cpu;            /* at least this times as fast as Boost.Compute */
};

constexpr Targets all_targets[] = {
  { Job::each, "each", 1.05, 1.5, 1, 1 }, { Job::sum, "sum", 1.15, 1.5, 1.5, 2 },
  { Job::scan, "scan", 1.15, 1.5, 2, 1 }, { Job::select, "select", 1.2, 1.5, 4, 3 },
  { Job::sort, "sort", 1.05, 1.5, 2, 5 }, { Job::sort_pairs, "sort pairs", 1.15, 1.5, 2, 5 },
};

class Coracle : public Contender
{
public:
  Coracle (CCLQueue *queue, const Inputs &inputs)
      : queue (queue), n (inputs.input.size ()),
        input (ccl_array_new_copy (queue, inputs.input.data (), n, &err)),
        keys (ccl_array_new (queue, uint32_t, n, &err)),
        values (ccl_array_new (queue, uint32_t, n, &err)),
        x (ccl_array_new_copy (queue, inputs.x.data (), n, &err)),
        y (ccl_array_new (queue, float, n, &err))
  {
    bench_check (err);
  }

  ~Coracle () override
  {
    for (CCLArray *array : { input, keys, values, x, y })
      g_object_unref (array);
  }

  void
  reset () override
  {
    ccl_each ("keys[i] = input[i]; values[i] = i; y[i] = x[i]", &err, keys, input, values, y, x);
    ccl_queue_finish (queue, &err);
    bench_check (err);
  }

  void
  run (Job job) override
  {
    switch (job)
      {
      case Job::each:
        ccl_each ("y[i] += 2 * x[i]", &err, y, x);
        break;
      case Job::sum:
        ccl_sum (&sum, "x[i]", &err, x);
        break;
      case Job::scan:
        ccl_scan (keys, CCL_SCAN_INCLUSIVE, "input[i]", &err, input);
        break;
      case Job::select:
        ccl_select (keys, &count, "input[i]", "input[i] % 2 == 1", &err, input);
        break;
      case Job::sort:
      case Job::sort_pairs:
        ccl_array_sort (keys, job == Job::sort ? nullptr : values, CCL_SORT_ASCENDING, &err);
        break;
      }

    /* Those two have waited already. */
    if (job != Job::sum && job != Job::select)
      ccl_queue_finish (queue, &err);
    bench_check (err);
  }

  void
  read (Job job, Outputs &outputs) override
  {
    if (job == Job::each)
      ccl_array_read (y, outputs.y.data (), n, &err);
    else if (job != Job::sum)
      ccl_array_read (keys, outputs.keys.data (), n, &err);
    if (job == Job::sort_pairs)
      ccl_array_read (values, outputs.values.data (), n, &err);
    bench_check (err);
    outputs.sum = sum;
    outputs.count = count;
  }

private:
  GError *err = nullptr;
  CCLQueue *queue;
  size_t n;
  CCLArray *input, *keys, *values, *x, *y;
  float sum = 0;
  size_t count = 0;
};

/* With only zeros and ones in x, even a plain loop gets a sum of 2^24 right. */
Inputs
make_inputs (size_t n)
{
  Inputs inputs = { std::vector<uint32_t> (n), std::vector<uint32_t> (n), std::vector<float> (n) };
  std::mt19937 generator (1);

  for (size_t i = 0; i < n; i++)
    {
      inputs.input[i] = generator ();
      inputs.indexes[i] = i;
      inputs.x[i] = float (inputs.input[i] >> 31);
    }
  return inputs;
}

/* It does not depend on the order. */
uint64_t
hash_all (const std::vector<uint32_t> &keys)
{
  return std::accumulate (keys.begin (), keys.end (), uint64_t (0), [] (uint64_t sum, uint64_t k) {
    return sum + (k * 0x9E3779B97F4A7C15 >> 17) * (k | 1);
  });
}

bool
is_right (Job job, const Inputs &in, const Outputs &out)
{
  size_t n = in.input.size (), n_wrong = 0, count = 0;
  uint32_t total = 0;

  switch (job)
    {
    case Job::each:
      for (size_t i = 0; i < n; i++)
        n_wrong += out.y[i] != 3 * in.x[i];
      break;
    case Job::sum:
      return std::abs (out.sum / std::accumulate (in.x.begin (), in.x.end (), 0.0) - 1) < 1e-5;
    case Job::scan:
      for (size_t i = 0; i < n; i++)
        n_wrong += out.keys[i] != (total += in.input[i]);
      break;
    case Job::select:
      for (uint32_t value : in.input)
        if (value % 2 == 1)
          n_wrong += out.keys[count++] != value;
      n_wrong += out.count != count;
      break;
    case Job::sort:
      return std::is_sorted (out.keys.begin (), out.keys.end ())
             && hash_all (out.keys) == hash_all (in.input);
    case Job::sort_pairs:
      for (size_t i = 0; i < n; i++)
        n_wrong += out.values[i] >= n || out.keys[i] != in.input[out.values[i]]
                   || (i > 0
                       && std::make_pair (out.keys[i - 1], out.values[i - 1])
                              >= std::make_pair (out.keys[i], out.values[i]));
      break;
    }
  return n_wrong == 0;
}

/* The median time of as many calls as fit in a turn, in microseconds. A GPU's first call after
 * another library's turn is slow, and so does not count. */
double
take_turn (Contender &contender, Job job)
{
  std::vector<double> times;

  for (auto end = Clock::now () + turn_time; times.empty () || Clock::now () < end;)
    {
      if (job == Job::sort || job == Job::sort_pairs)
        contender.reset ();

      auto start = Clock::now ();
      contender.run (job);
      times.push_back (std::chrono::duration<double, std::micro> (Clock::now () - start).count ());
    }
  return bench_median (times.data (), times.size ());
}

struct Entry
{
  const char *name;
  std::unique_ptr<Contender> contender; /* or null, if it takes no part */
  double microseconds;
};

void
race (std::vector<Entry> &entries, const Targets &targets, const Inputs &inputs, Outputs &outputs)
{
  std::vector<std::vector<double>> times (entries.size ());

  for (Entry &entry : entries)
    if (entry.contender)
      {
        entry.contender->reset ();
        entry.contender->run (targets.job);
        entry.contender->read (targets.job, outputs);
        if (!is_right (targets.job, inputs, outputs))
          g_error ("The result of %s is wrong for %s", entry.name, targets.name);
      }

  for (int round = 0; round < rounds; round++)
    for (size_t k = 0; k < entries.size (); k++)
      if (entries[k].contender)
        times[k].push_back (take_turn (*entries[k].contender, targets.job));

  for (size_t k = 0; k < entries.size (); k++)
    if (entries[k].contender)
      {
        entries[k].microseconds = bench_median (times[k].data (), rounds);
        bench_note (entries[k].name, entries[k].microseconds, "microseconds");
      }
}

void
compare (CCLQueue *queue, int log2_length, bool is_long)
{
  GError *err = nullptr;
  CCLDevice *device = ccl_queue_get_device (queue, &err);
  g_autoptr (CCLQueue) other = ccl_queue_new (ccl_queue_get_context (queue, &err), device, 0, &err);
  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, &err);
  const char *platform_name = ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, &err);
  bool is_nvidia = bench_is_nvidia (queue);

  bench_check (err);

  const Inputs inputs = make_inputs (size_t (1) << log2_length);
  Outputs outputs = { inputs.input, inputs.input, inputs.x, 0, 0 };
  std::vector<Entry> entries (4);
  Entry &ours = entries[0], &boost = entries[1], &cub = entries[2], &any_gpu = entries[3];

  ours = { "Coracle", std::make_unique<Coracle> (queue, inputs), NAN };
  boost = { "Boost.Compute", make_boost (ccl_queue_unwrap (queue), inputs), NAN };
  cub = { "CUB", nullptr, NAN };
#ifdef HAVE_CUB
  if (is_nvidia)
    cub.contender = make_cub (inputs);
#endif
  if (is_nvidia && is_long)
    {
      use_kernels_for_any_gpu (other);
      any_gpu = { "Coracle's kernels for any GPU", std::make_unique<Coracle> (other, inputs), NAN };
    }

  for (const Targets &targets : all_targets)
    {
      g_print ("%s, 2^%d elements\n", targets.name, log2_length);
      race (entries, targets, inputs, outputs);

      const char *what = "Coracle's speed over Boost.Compute's";
      if (is_long && g_str_equal (platform_name, "Portable Computing Language"))
        bench_at_least (what, boost.microseconds / ours.microseconds, "times", targets.cpu);
      else
        bench_note (what, boost.microseconds / ours.microseconds, "times");

      if (is_nvidia)
        bench_at_most ("Coracle's time over CUB's", ours.microseconds / cub.microseconds, "times",
                       is_long ? targets.of_cub : targets.of_cub_if_short);
      if (any_gpu.contender)
        bench_at_least ("For any GPU, the speed over Boost.Compute's",
                        boost.microseconds / any_gpu.microseconds, "times", targets.any_gpu);
    }
}

} // namespace

int
main ()
{
  g_autoptr (CCLQueue) queue = bench_queue_new ();

  compare (queue, 16, false);
  compare (queue, bench_is_nvidia (queue) ? 26 : 24, true);
  return bench_status ();
}
