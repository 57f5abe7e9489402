// The radix sort's first kernel: counts the digits of every pass, or sorts a short input outright.
#pragma once

#include <sluice/backend/cuda/sort/radix_job.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// A warp takes an item, and counts those that go before it. That is quadratic, but it uses the
/// whole GPU, and no block waits for another.
template <class Job>
__device__ __forceinline__ void sort_by_counting(const Job& job, int n, typename Job::bits* all) {
  const int first = static_cast<int>(blockIdx.x) * radix_tuning::warps;
  if (first >= n) return;
#pragma unroll 4
  for (int i = static_cast<int>(threadIdx.x); i < n; i += radix_tuning::threads) {
    all[i] = job.sort_bits(job.keys[i]);
  }
  __syncthreads();
  for (int i = first + warp_id(); i < n; i += static_cast<int>(gridDim.x) * radix_tuning::warps) {
    const auto own = all[i];
    int place = 0;
    int other = lane_id();
#pragma unroll 8
    for (; other < i; other += warp_threads) place += all[other] <= own ? 1 : 0;
#pragma unroll 8
    for (; other < n; other += warp_threads) place += all[other] < own ? 1 : 0;
    place = warp_sum(place);
    if (lane_id() != 0) continue;
    job.sorted.keys[place] = job.keys[i];
    if constexpr (Job::has_payload) job.sorted.payload[place] = job.payload[i];
  }
}

/// Lanes count in separate copies of each counter, to spread them over the banks.
template <class Job>
__device__ __forceinline__ void count_digits(const Job& job, index_t n, unsigned* shared) {
  using bits = typename Job::bits;
  constexpr int threads = radix_tuning::threads;
  constexpr int loads = radix_tuning::count_loads / (sizeof(bits) > sizeof(unsigned) ? 2 : 1);
  constexpr int bins = sizeof(bits) * radix_digits;
  constexpr int copies = radix_tuning::count_bytes / sizeof(unsigned) / bins;
  const int thread = static_cast<int>(threadIdx.x);
  index_t first = index_t{blockIdx.x} * loads * threads;
  if (first >= n) return;
  for (int i = thread; i < bins * copies; i += threads) shared[i] = 0;
  __syncthreads();

  unsigned* const own = shared + (thread % copies);
  const auto count = [&](bits key) {
    const bits ordered = job.sort_bits(key);
#pragma unroll
    for (int pass = 0; pass < static_cast<int>(sizeof(bits)); ++pass) {
      const auto digit = static_cast<int>((ordered >> (pass * radix_bits)) % radix_digits);
      atomicAdd(own + (((pass * radix_digits) + digit) * copies), 1);
    }
  };
  for (; first + (loads * threads) <= n; first += index_t{gridDim.x} * loads * threads) {
    bits keys[loads];
#pragma unroll
    for (int i = 0; i < loads; ++i) keys[i] = (job.keys + first + thread)[i * threads];
#pragma unroll
    for (const bits key : keys) count(key);
  }
#pragma unroll 4
  for (index_t i = first + thread; i < n; i += threads) count(job.keys[i]);
  __syncthreads();

  for (int bin = thread; bin < bins; bin += threads) {
    unsigned total = 0;
    for (int i = 0; i < copies; ++i) total += shared[(bin * copies) + ((bin + i) % copies)];
    if (total != 0) atomicAdd(&job.counters->digits[bin / radix_digits][bin % radix_digits], total);
  }
}

template <class Job>
__global__ void __launch_bounds__(radix_tuning::threads) radix_count_kernel(Job job) {
  __shared__ union {
    typename Job::bits keys[radix_tuning::count_bytes / sizeof(typename Job::bits)];
    unsigned counters[radix_tuning::count_bytes / sizeof(unsigned)];
  } shared;
  const index_t n = job.length.get();
  if (n <= job.longest_short_input) {
    gpu::sort_by_counting(job, static_cast<int>(n), shared.keys);
    return;
  }
  const index_t states = cuda::ceil_div(n, job.rows(n) * radix_tuning::threads) * radix_digits;
  for (index_t i = (index_t{blockIdx.x} * radix_tuning::threads) + threadIdx.x; i < states;
       i += index_t{gridDim.x} * radix_tuning::threads) {
    job.tile_states[i] = 0;
  }
  gpu::count_digits(job, n, shared.counters);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
