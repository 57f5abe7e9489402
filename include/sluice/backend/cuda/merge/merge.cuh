// A merge in two launches: the first cuts the merge path into tiles, and the second merges each in
// shared memory. cub::DeviceMerge takes its lengths from the host, and gives no origins.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/merge/window.cuh>
#include <sluice/flow/flow.hpp>

namespace sluice::detail::inline SLUICE_ABI {

namespace gpu {

/// Finds how many items of the first run come before each tile, and before the end.
template <class Items, class Before>
__global__ void __launch_bounds__(cut_threads)
    cut_merge_kernel(Items items, extent length, extent split, Before before, index_t* cuts) {
  constexpr int size = merge_window<Items>::size;
  const index_t tile = (index_t{blockIdx.x} * cut_threads) + threadIdx.x;
  const index_t n = length.get();
  if ((tile - 1) * size >= n) return;
  const value_at<Items> values{items};
  cuts[tile] =
      merge_runs<index_t, value_at<Items>, Before>{values, before, min_index(split.get(), n), n}
          .template cut<size>(min_index(tile * size, n));
}

template <class Items, class Before, class F>
__global__ void __launch_bounds__(block_threads)
    merge_kernel(Items items, extent length, extent split, Before before, const index_t* cuts,
                 F f) {
  using window = merge_window<Items>;
  using value = typename window::value;
  __shared__ typename window::storage memory;
  __shared__ std::uint16_t order[window::size];

  const index_t first = index_t{blockIdx.x} * window::size;
  const index_t n = length.get();
  if (first >= n) return;
  const auto count = static_cast<int>(min_index(n - first, window::size));
  const index_t cut = cuts[blockIdx.x];
  // The cuts of unsorted runs need not rise.
  const auto from_a = static_cast<int>(max_index(0, min_index(cuts[blockIdx.x + 1] - cut, count)));
  const index_t first_length = min_index(split.get(), n);
  const window own{
      items, memory.values(), first_length, {cut, first_length + (first - cut)}, from_a};
  own.load(count);

  const int start = static_cast<int>(threadIdx.x) * window::thread_items;
  if (start < count) {
    const merge_runs<int, window, Before> runs{own, before, from_a, count};
    merge_cursor cursor(runs, runs.places_at(start));
    // Past the end it gives places that are never used.
#pragma unroll(window::holds_values ? window::thread_items : 1)
    for (int i = 0; i < window::thread_items; ++i)
      order[start + i] = static_cast<std::uint16_t>(cursor.next());
  }
  __syncthreads();
  const index_t own_first = first + threadIdx.x;
  const auto give = [&](int row) {
    const int place = order[row + threadIdx.x];
    f(item<value>{own(place), own.source(place), own_first + row});
  };
  if (window::holds_values && count == window::size) {
#pragma unroll
    for (int row = 0; row < window::size; row += block_threads) give(row);
  } else {
#pragma unroll 1
    for (int row = 0; row + static_cast<int>(threadIdx.x) < count; row += block_threads) give(row);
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
              cuda::ceil_div(tiles + 1, gpu::cut_threads), gpu::cut_threads, in.items, in.length,
              split, before, cuts);
  gpu::launch(exec, gpu::merge_kernel<items, Before, F>, tiles, gpu::block_threads, in.items,
              in.length, split, before, cuts, f);
}

}  // namespace sluice::detail::inline SLUICE_ABI
