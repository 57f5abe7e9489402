// Counts bin numbers. Unlike CUB's, the kernel takes filters and any length, and gives 64-bit
// counts from 32-bit shared ones.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/common/grid_state.cuh>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/warp_load.cuh>
#include <sluice/flow/flow.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// The counters limit the blocks on a multiprocessor, so each thread keeps more loads in flight.
struct histogram_tuning : tuning {
  static constexpr std::size_t visit_batch_bytes = 64;
  static constexpr int most_batched = 16;
  static constexpr bool visits_vectors = true;
  /// Leaves the registers for all that binning needs. One wave clears and adds up fewest counters.
  static constexpr int resident_blocks = 4;
  /// A block's counters in shared memory. More bins than this are counted in global memory.
  static constexpr int shared_counters = 8192;
};

/// A block counts at most about this many items, so that its 32-bit counters cannot wrap.
inline constexpr index_t most_block_items = index_t{1} << 31;
/// Stands for the bound of a flow that has none.
inline constexpr index_t most_counted_items = index_t{1} << 44;

/// Lanes count in separate copies of each bin, as far as there is room. With a copy for each lane
/// no two share a bank, whatever the items are.
template <class Items>
__device__ __forceinline__ void count_in_shared(const Items& numbers, index_t n, int rows, int bins,
                                                counter* counts) {
  // Bin -1 has counters too, which nothing reads: that is cheaper than a test of every item.
  __shared__ unsigned with_ignored[warp_threads + histogram_tuning::shared_counters];
  unsigned* shared = with_ignored + warp_threads;
  int copies = warp_threads;
  while (copies * bins > histogram_tuning::shared_counters) copies /= 2;
  for (int i = static_cast<int>(threadIdx.x) - warp_threads; i < copies * bins;
       i += block_threads) {
    shared[i] = 0;
  }
  __syncthreads();

  // In bytes, so that a counter's address takes one instruction.
  auto* own = reinterpret_cast<std::byte*>(
      gpu::held_address(shared + (lane_id() & (copies - 1)), lane_id()));
  const int bin_bytes = copies * static_cast<int>(sizeof(unsigned));
  gpu::for_each_in_share<histogram_tuning>(numbers, n, rows, [&](const item<std::int32_t>& bin) {
    atomicAdd(reinterpret_cast<unsigned*>(own + (bin.value * bin_bytes)), 1);
  });
  __syncthreads();

  for (int bin = static_cast<int>(threadIdx.x); bin < bins; bin += block_threads) {
    counter total = 0;
    // Each lane starts at another copy, and so in another bank.
    for (int i = 0; i < copies; ++i) total += shared[(bin * copies) + ((bin + i) & (copies - 1))];
    if (total != 0) atomicAdd(counts + bin, total);
  }
}

/// A thread adds a streak in one bin at once, so that a crowded bin takes few atomics.
template <class Items>
__device__ __forceinline__ void count_in_global(const Items& numbers, index_t n, int rows,
                                                counter* counts) {
  int streak_bin = 0;
  unsigned streak = 0;
  gpu::for_each_in_share<histogram_tuning>(numbers, n, rows, [&](const item<std::int32_t>& bin) {
    if (bin.value < 0) return;
    if (bin.value != streak_bin) {
      if (streak != 0) atomicAdd(counts + streak_bin, streak);
      streak_bin = bin.value;
      streak = 0;
    }
    ++streak;
  });
  if (streak != 0) atomicAdd(counts + streak_bin, streak);
}

template <class Items>
__global__ void __launch_bounds__(block_threads, histogram_tuning::resident_blocks)
    histogram_kernel(Items numbers, extent length, int bins, counter* counts) {
  const index_t n = length.get();
  const int rows = span_rows(n, 1, histogram_tuning::most_visited_rows);
  if (index_t{blockIdx.x} * rows * block_threads >= n) return;
  if (bins <= histogram_tuning::shared_counters) {
    gpu::count_in_shared(numbers, n, rows, bins, counts);
  } else {
    gpu::count_in_global(numbers, n, rows, counts);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu

namespace sluice::detail::inline SLUICE_ABI {

template <gpu_execution Exec, any_flow Flow>
void count_bins(Exec& exec, const Flow& numbers, std::int32_t bins, index_t* counts) {
  exec.note_call("histogram kernel");
  if (exec.planning()) return;
  exec.zero_bytes(counts, sizeof(index_t) * bins);
  using tuning = gpu::histogram_tuning;
  constexpr auto kernel = gpu::histogram_kernel<typename Flow::items_type>;
  const index_t n = min_index(numbers.length.bound, gpu::most_counted_items);
  const index_t blocks = gpu::grid_for<kernel>(exec, cuda::ceil_div(n, tuning::shared_counters), 1);
  gpu::launch(exec, kernel, max_index(blocks, cuda::ceil_div(n, gpu::most_block_items)),
              gpu::block_threads, numbers.items, numbers.length, bins,
              reinterpret_cast<gpu::counter*>(counts));
}

}  // namespace sluice::detail::inline SLUICE_ABI
