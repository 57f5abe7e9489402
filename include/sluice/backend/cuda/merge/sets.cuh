// Set operations. The first launch cuts the balanced path into tiles, and the second lists what
// each tile keeps. After a scan of their counts, the last one reads only those items.
#pragma once

#include <cub/block/block_scan.cuh>
#include <cuda/cmath>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/merge/window.cuh>
#include <sluice/backend/cuda/scan/count_scan.cuh>

namespace sluice::detail::inline SLUICE_ABI {

namespace gpu {

struct set_plan {
  index_t tiles;
  run_places<index_t>* cuts;
  /// For each tile, the places in its window of the items that stay, and how many those are.
  std::uint16_t* kept;
  index_t* counts;
  index_t* ends;
  const index_t* total;

  /// How many items of each run a tile has. The cuts of unsorted runs need not rise.
  [[nodiscard]] __device__ run_places<int> lengths(index_t tile, int most) const {
    const auto clamped = [](index_t length, int limit) {
      return static_cast<int>(max_index(0, min_index(length, limit)));
    };
    const int first = clamped(cuts[tile + 1].first - cuts[tile].first, most);
    return {first, clamped(cuts[tile + 1].second - cuts[tile].second, most - first)};
  }
};

template <class Items, class Before>
__global__ void __launch_bounds__(cut_threads)
    cut_set_kernel(Items items, extent length, extent split, Before before, set_plan plan) {
  const index_t tile = (index_t{blockIdx.x} * cut_threads) + threadIdx.x;
  if (tile > plan.tiles) return;
  constexpr int size = set_window<Items>::size;
  const index_t n = length.get();
  const value_at<Items> values{items};
  plan.cuts[tile] =
      merge_runs<index_t, value_at<Items>, Before>{values, before, min_index(split.get(), n), n}
          .template balanced_places_at<size>(min_index(tile * size, n));
}

template <set_operation Operation, class Items, class Before>
__global__ void __launch_bounds__(block_threads)
    list_set_kernel(Items items, extent split, Before before, set_plan plan) {
  using window = set_window<Items>;
  using block_scan = cub::BlockScan<int, block_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename window::storage memory;
  __shared__ block_scan::TempStorage scan;
  __shared__ std::uint16_t kept[window::size];

  const auto [from_a, from_b] = plan.lengths(blockIdx.x, window::size + 1);
  const int count = from_a + from_b;
  if (count == 0) {
    if (threadIdx.x == 0) plan.counts[blockIdx.x] = 0;
    return;
  }
  const window own{items, memory.values(), split.get(), plan.cuts[blockIdx.x], from_a};
  own.load(count);

  const int start = ::min(static_cast<int>(threadIdx.x) * window::thread_items, count);
  const int stop = ::min(start + window::thread_items, count);
  const merge_runs<int, window, Before> runs{own, before, from_a, count};
  merge_cursor cursor(runs, runs.balanced_places_at(start));
  int places[window::thread_items];
  int own_kept = 0;
#pragma unroll
  for (int i = 0; i < window::thread_items; ++i) {
    const bool is_own = cursor.passed() < stop;
    const int place = cursor.template next_in_set<Operation>();
    places[i] = is_own ? place : -1;
    own_kept += places[i] >= 0 ? 1 : 0;
  }

  int at = 0;
  int total = 0;
  block_scan(scan).ExclusiveSum(own_kept, at, total);
#pragma unroll
  for (int i = 0; i < window::thread_items; ++i) {
    if (places[i] >= 0) kept[at++] = static_cast<std::uint16_t>(places[i]);
  }
  __syncthreads();
  std::uint16_t* const out = plan.kept + (index_t{blockIdx.x} * window::size);
#pragma unroll 1
  for (auto i = static_cast<int>(threadIdx.x); i < total; i += block_threads) out[i] = kept[i];
  if (threadIdx.x == 0) plan.counts[blockIdx.x] = total;
}

/// Half the usual block, since many tiles keep little.
inline constexpr int set_visit_threads = block_threads / 2;

template <class Items, class F>
__global__ void __launch_bounds__(set_visit_threads)
    visit_set_kernel(Items items, extent split, set_plan plan, F f) {
  using window = set_window<Items>;
  using value = typename window::value;
  constexpr int batch = items_in<value>(tuning::visit_batch_bytes, tuning::most_batched);
  const auto count = static_cast<int>(plan.counts[blockIdx.x]);
  const index_t first = plan.ends[blockIdx.x] - count;
  const window own{items, nullptr, split.get(), plan.cuts[blockIdx.x],
                   plan.lengths(blockIdx.x, window::size + 1).first};
  const std::uint16_t* const kept = plan.kept + (index_t{blockIdx.x} * window::size);
#pragma unroll 1
  for (auto at = static_cast<int>(threadIdx.x); at < count; at += batch * set_visit_threads) {
    int places[batch];
    slot<value> values[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i)
      places[i] = kept[::min(at + (i * set_visit_threads), count - 1)];
#pragma unroll
    for (int i = 0; i < batch; ++i) values[i].fill(own.read(places[i]));
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (const int number = at + (i * set_visit_threads); number < count)
        f(item<value>{values[i].value, own.source(places[i]), first + number});
    }
  }
}

}  // namespace gpu

template <set_operation Operation, gpu_execution Exec, dense_flow Flow, class Before>
gpu::set_plan count_set(Exec& exec, const Flow& in, const extent& split, const Before& before) {
  exec.note_call("set operation kernels");
  using items = typename Flow::items_type;
  constexpr int size = gpu::set_window<items>::size;
  const index_t tiles = max_index(1, cuda::ceil_div(in.length.bound, size));
  gpu::set_plan plan{tiles,
                     exec.template temporary<run_places<index_t>>(tiles + 1),
                     exec.template temporary<std::uint16_t>(tiles * size),
                     exec.template temporary<index_t>(tiles),
                     exec.template temporary<index_t>(tiles),
                     nullptr};
  plan.total = exec.planning() ? plan.ends : plan.ends + (tiles - 1);
  gpu::launch(exec, gpu::cut_set_kernel<items, Before>, cuda::ceil_div(tiles + 1, gpu::cut_threads),
              gpu::cut_threads, in.items, in.length, split, before, plan);
  gpu::launch(exec, gpu::list_set_kernel<Operation, items, Before>, tiles, gpu::block_threads,
              in.items, split, before, plan);
  sum_counts(exec, detail::source_flow<true>(pointer_reader<index_t>{plan.counts}, {tiles}),
             plan.ends);
  return plan;
}

template <set_operation Operation, gpu_execution Exec, dense_flow Flow, class Before, class F>
void visit_set(Exec& exec, const Flow& in, const extent& split, const Before& /*before*/,
               const gpu::set_plan& plan, const F& f) {
  gpu::launch(exec, gpu::visit_set_kernel<typename Flow::items_type, F>, plan.tiles,
              gpu::set_visit_threads, in.items, split, plan, f);
}

}  // namespace sluice::detail::inline SLUICE_ABI
