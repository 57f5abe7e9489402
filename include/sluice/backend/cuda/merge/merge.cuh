// A merge in two launches: the first cuts the merge path into tiles, and the second merges each in
// shared memory. cub::DeviceMerge takes its lengths from the host, and gives no origins.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/common/merge_runs.hpp>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/warp.cuh>
#include <sluice/flow/flow.hpp>

namespace sluice::detail::inline SLUICE_ABI {

namespace gpu {

/// The part of both runs that a block merges. Small values wait in shared memory, and others are
/// read again each time.
template <class Items>
struct merge_window {
  using value = typename Items::value_type;
  static constexpr bool holds_values = light_value<value>;
  /// Odd, which spreads the threads over the banks.
  static constexpr int thread_items = sizeof(value) <= 4 ? 15 : 7;
  static constexpr int size = thread_items * block_threads;

  const Items& items;
  slot<value>* held;
  index_t first_a;
  index_t first_b;
  int split;

  /// The position in the flow of a place in the window.
  [[nodiscard]] __device__ index_t source(int place) const {
    return place < split ? first_a + place : first_b + (place - split);
  }

  __device__ value operator()(int place) const {
    if constexpr (holds_values) {
      return held[place].value;
    } else {
      return items(source(place)).value;
    }
  }

  /// All threads call.
  __device__ __forceinline__ void load([[maybe_unused]] int count) const {
    if constexpr (holds_values) {
      slot<value> own[thread_items];
      gpu::blank(own);
#pragma unroll
      for (int i = 0; i < thread_items; ++i) {
        const int place = (i * block_threads) + static_cast<int>(threadIdx.x);
        if (place < count) own[i].fill(items(source(place)).value);
      }
#pragma unroll
      for (int i = 0; i < thread_items; ++i) {
        const int place = (i * block_threads) + static_cast<int>(threadIdx.x);
        if (place < count) held[place].fill(own[i].value);
      }
      __syncthreads();
    }
  }
};

/// Finds how many items of the first run come before each tile, and before the end.
template <class Items, class Before>
__global__ void __launch_bounds__(block_threads)
    cut_merge_kernel(Items items, extent length, extent split, Before before, index_t* cuts) {
  constexpr int size = merge_window<Items>::size;
  const index_t tile = (index_t{blockIdx.x} * block_threads) + threadIdx.x;
  const index_t n = length.get();
  if ((tile - 1) * size >= n) return;
  const value_at<Items> values{items};
  cuts[tile] =
      merge_runs<index_t, value_at<Items>, Before>{values, before, min_index(split.get(), n), n}
          .cut(min_index(tile * size, n));
}

template <class Items, class Before, class F>
__global__ void __launch_bounds__(block_threads)
    merge_kernel(Items items, extent length, extent split, Before before, const index_t* cuts,
                 F f) {
  using window = merge_window<Items>;
  using value = typename window::value;
  alignas(value)
      __shared__ std::byte bytes[window::holds_values ? sizeof(value) * window::size : 1];
  __shared__ std::uint16_t order[window::size];

  const index_t first = index_t{blockIdx.x} * window::size;
  const index_t n = length.get();
  if (first >= n) return;
  const auto count = static_cast<int>(min_index(n - first, window::size));
  const index_t cut = cuts[blockIdx.x];
  // The cuts of unsorted runs need not rise.
  const auto from_a = static_cast<int>(max_index(0, min_index(cuts[blockIdx.x + 1] - cut, count)));
  const window own{items, reinterpret_cast<slot<value>*>(bytes), cut,
                   min_index(split.get(), n) + (first - cut), from_a};
  own.load(count);

  const int start = static_cast<int>(threadIdx.x) * window::thread_items;
  if (start < count) {
    merge_runs<int, window, Before>{own, before, from_a, count}.walk(
        start, ::min(start + window::thread_items, count),
        [&](int position, int place) { order[position] = static_cast<std::uint16_t>(place); });
  }
  __syncthreads();
#pragma unroll 4
  for (int at = static_cast<int>(threadIdx.x); at < count; at += block_threads) {
    const int place = order[at];
    f(item<value>{own(place), own.source(place), first + at});
  }
}

}  // namespace gpu

template <gpu_execution Exec, dense_flow Flow, class Before, class F>
void merge_items(Exec& exec, const Flow& in, const extent& split, const Before& before,
                 const F& f) {
  exec.note_call("merge kernels");
  using items = typename Flow::items_type;
  const index_t tiles =
      max_index(1, cuda::ceil_div(in.length.bound, gpu::merge_window<items>::size));
  auto* cuts = exec.template temporary<index_t>(tiles + 1);
  gpu::launch(exec, gpu::cut_merge_kernel<items, Before>,
              cuda::ceil_div(tiles + 1, gpu::block_threads), gpu::block_threads, in.items,
              in.length, split, before, cuts);
  gpu::launch(exec, gpu::merge_kernel<items, Before, F>, tiles, gpu::block_threads, in.items,
              in.length, split, before, cuts, f);
}

}  // namespace sluice::detail::inline SLUICE_ABI
