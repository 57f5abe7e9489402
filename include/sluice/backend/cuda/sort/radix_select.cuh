// The positions of the k least of some thousand keys, by one block. It finds the k-th key a digit
// at a time, and then lists the keys up to that one.
#pragma once

#include <cub/block/block_scan.cuh>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/sort/radix_job.cuh>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

inline constexpr int select_warps = 32;
inline constexpr int select_threads = select_warps * warp_threads;

/// The chosen keys are those whose bits under `mask` are less than `prefix`, and the first `ties`
/// whose bits equal it.
template <std::unsigned_integral Bits>
struct key_cutoff {
  Bits mask;
  Bits prefix;
  unsigned ties;
};

/// All threads call, with a `k` from 1 to `n`.
template <std::unsigned_integral Bits>
__device__ key_cutoff<Bits> find_cutoff(const Bits* __restrict__ keys, int n, unsigned k) {
  using block_scan = cub::BlockScan<unsigned, select_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename block_scan::TempStorage scan_memory;
  __shared__ unsigned counts[radix_digits];
  __shared__ key_cutoff<Bits> refined;
  const bool has_digit = threadIdx.x < radix_digits;
  key_cutoff<Bits> cutoff{0, 0, k};
#pragma unroll 1
  for (int shift = radix_bits * (sizeof(Bits) - 1); shift >= 0; shift -= radix_bits) {
    if (has_digit) counts[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll 16
    for (int i = static_cast<int>(threadIdx.x); i < n; i += select_threads) {
      const Bits key = keys[i];
      if ((key & cutoff.mask) == cutoff.prefix)
        atomicAdd(counts + ((key >> shift) % radix_digits), 1);
    }
    __syncthreads();
    const unsigned count = has_digit ? counts[threadIdx.x] : 0;
    unsigned before = 0;
    block_scan(scan_memory).ExclusiveSum(count, before);
    const bool is_last = before < cutoff.ties && cutoff.ties <= before + count;
    if (is_last) {
      refined = {static_cast<Bits>(cutoff.mask | (Bits{radix_digits - 1} << shift)),
                 static_cast<Bits>(cutoff.prefix | (static_cast<Bits>(threadIdx.x) << shift)),
                 cutoff.ties - before};
    }
    const bool takes_all_ties = __syncthreads_or(is_last && cutoff.ties == before + count) != 0;
    cutoff = refined;
    if (takes_all_ties) break;
  }
  return cutoff;
}

template <std::unsigned_integral Bits>
__global__ void __launch_bounds__(select_threads)
    radix_select_kernel(const Bits* __restrict__ keys, extent length, index_t k,
                        std::uint32_t* __restrict__ positions) {
  constexpr int batch = 8;
  __shared__ unsigned less_in[select_warps];
  __shared__ unsigned ties_in[select_warps];
  const auto n = static_cast<int>(length.get());
  if (n == 0) return;
  const key_cutoff<Bits> cutoff = gpu::find_cutoff(keys, n, static_cast<unsigned>(min_index(k, n)));

  // A warp takes consecutive keys.
  const int span = cuda::ceil_div(n, select_threads) * warp_threads;
  const int first = warp_id() * span;
  const int end = ::min(first + span, n);
  const auto for_own_keys = [&](const auto& use) {
#pragma unroll 1
    for (int start = first; start < end; start += batch * warp_threads) {
      Bits own[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        own[i] = keys[::min(start + (i * warp_threads) + lane_id(), end - 1)] & cutoff.mask;
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const int at = start + (i * warp_threads) + lane_id();
        use(at, at < end && own[i] < cutoff.prefix, at < end && own[i] == cutoff.prefix);
      }
    }
  };
  unsigned less = 0;
  unsigned ties = 0;
  for_own_keys([&](int /*at*/, bool is_less, bool is_tie) {
    less += is_less ? 1 : 0;
    ties += is_tie ? 1 : 0;
  });
  less = warp_sum(static_cast<int>(less));
  ties = warp_sum(static_cast<int>(ties));
  if (lane_id() == 0) {
    less_in[warp_id()] = less;
    ties_in[warp_id()] = ties;
  }
  __syncthreads();
  if (less + ties == 0) return;

  const bool is_earlier = lane_id() < warp_id();
  less = warp_sum(static_cast<int>(is_earlier ? less_in[lane_id()] : 0));
  ties = warp_sum(static_cast<int>(is_earlier ? ties_in[lane_id()] : 0));
  const unsigned lanes_before = (1U << lane_id()) - 1;
  for_own_keys([&](int at, bool is_less, bool is_tie) {
    if (!__any_sync(all_lanes, is_less || is_tie)) return;
    const unsigned less_lanes = __ballot_sync(all_lanes, is_less);
    const unsigned tie_lanes = __ballot_sync(all_lanes, is_tie);
    const unsigned ties_before = ties + __popc(tie_lanes & lanes_before);
    if (is_less || (is_tie && ties_before < cutoff.ties)) {
      positions[less + __popc(less_lanes & lanes_before) + ::min(ties_before, cutoff.ties)] = at;
    }
    less += __popc(less_lanes);
    ties += __popc(tie_lanes);
  });
}

}  // namespace gpu

template <gpu_execution Exec, std::unsigned_integral Bits>
void least_positions(Exec& exec, const Bits* keys, const extent& length, index_t k,
                     std::uint32_t* positions) {
  exec.note_call("radix select kernel");
  gpu::launch(exec, gpu::radix_select_kernel<Bits>, 1, gpu::select_threads, keys, length, k,
              positions);
}

}  // namespace sluice::detail::inline SLUICE_ABI
