// A scan of each group, in one pass. CUB's ScanByKey would show padding to the operator.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/scan/scan.cuh>
#include <sluice/backend/cuda/segmented/flagged_warp.cuh>
#include <sluice/backend/cuda/segmented/keyed_warp.cuh>
#include <sluice/base/convert.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

/// For a warp whose lanes have each scanned their own items: looks back, and puts the totals.
template <class T, class Warp, class Carry, class Op, writer Writer>
__device__ __forceinline__ void finish_scan(const Warp& own, const lane_runs<Carry, Op>& lanes,
                                            const Op& op, const tile_totals<flagged<Carry>>& tiles,
                                            bool is_last_tile, const Writer& out) {
  using prefix = block_prefix<flagged<Carry>>;
  __shared__ typename prefix::storage prefix_memory;
  running_total<flagged<Carry>> summary;
  if (own.count() > 0) summary.set({lanes.open(), lanes.has_head()});
  const auto before =
      prefix(prefix_memory, tiles).before_warp(segmented_op<Op>{op}, summary, {}, is_last_tile);

  // Only the items before a lane's first head lack the earlier part of their run.
  const int unfinished =
      ::min(own.own_count(), __ffs(static_cast<int>(own.own_heads() | (1U << 31))) - 1);
  if (unfinished > 0) {
    running_total<Carry> earlier;
    if (before.is_set) earlier.set(before.total.value.value);
    const Carry start = lanes.before_lane(earlier).total.value;
    // Not a loop up to `unfinished` that is unrolled by 3: nvcc 13.0 leaves out its remainder.
#pragma unroll
    for (int i = 0; i < Warp::lane_items; ++i) {
      if (i >= unfinished) continue;
      slot<T>& held = own.totals()[Warp::lane_start() + i];
      held.fill(detail::convert<T>(op(start, detail::convert<Carry>(held.value))));
    }
  }
  __syncwarp();
#pragma unroll 4
  for (int place = lane_id(); place < own.count(); place += warp_threads) {
    out.put(Warp::first() + place, own.totals()[place].value);
  }
}

template <class Items, class Op, class T, writer Writer>
__global__ void __launch_bounds__(block_threads, flagged_blocks<T>)
    segmented_scan_kernel(Items items, extent length, Op op,
                          tile_totals<flagged<carry_t<Op, T>>> tiles, Writer given) {
  using warp = flagged_warp<T, Op>;
  __shared__ typename warp::storage of_warp[block_warps];

  const auto to = unchecked(given);
  const index_t n = min_index(length.get(), to.room);
  const index_t left = n - (index_t{blockIdx.x} * warp::tile_items);
  if (left <= 0) return;
  warp own(of_warp[warp_id()], op, n);
  own.load(items, n);
  gpu::finish_scan<T>(own, own.scan_lanes(), op, tiles, left <= warp::tile_items, to.out);
}

template <class Keys, class Values, class T>
using keyed_scan_warp = keyed_warp<typename Keys::value_type, typename Keys::value_type,
                                   typename Values::value_type, T>;

template <class Keys, class Values, class Op, class T, writer Writer>
__global__ void __launch_bounds__(block_threads, keyed_blocks<typename Keys::value_type, T>)
    scan_runs_kernel(Keys keys, Values values, extent length, Op op,
                     tile_totals<flagged<carry_t<Op, T>>> tiles, Writer given) {
  using warp = keyed_scan_warp<Keys, Values, T>;
  __shared__ typename warp::storage of_warp[block_warps];

  const auto to = unchecked(given);
  const index_t n = min_index(length.get(), to.room);
  const index_t left = n - (index_t{blockIdx.x} * warp::tile_items);
  if (left <= 0) return;
  const warp own(gpu::own_part(of_warp), keys, values, n);
  slot<typename Values::value_type> terms[warp::lane_items];
  own.take_values(terms);
  slot<T> sum;
#pragma unroll
  for (int i = 0; i < warp::lane_items; ++i) {
    const T term = detail::convert<T>(terms[i].value);
    sum.fill(i == 0 || own.restarts(i) ? term : op(sum.value, term));
    own.totals()[warp::lane_start() + i].fill(sum.value);
  }
  if (own.own_count() > 0 && own.own_count() < warp::lane_items)
    sum.fill(own.totals()[own.count() - 1].value);
  const lane_runs lanes(op, detail::convert<carry_t<Op, T>>(sum.value), own.own_heads() != 0,
                        own.lanes());
  gpu::finish_scan<T>(own, lanes, op, tiles, left <= warp::tile_items, to.out);
}

}  // namespace gpu

template <gpu_execution Exec, dense_flow Flow, class Op, writer Writer>
void segmented_scan(Exec& exec, const Flow& in, const Op& op, const Writer& out) {
  using total = typename Writer::value_type;
  if constexpr (sizeof(total) <= gpu::flagged_tuning::largest_item) {
    exec.note_call("kernel that scans each group");
    const index_t tiles =
        max_index(1, cuda::ceil_div(in.length.bound, gpu::flagged_warp<total, Op>::tile_items));
    const auto totals = gpu::tile_totals<flagged<carry_t<Op, total>>>::allocate(exec, tiles, tiles);
    gpu::launch(exec, gpu::segmented_scan_kernel<typename Flow::items_type, Op, total, Writer>,
                tiles, gpu::block_threads, in.items, in.length, op, totals, out);
  } else {
    gpu::scan(exec, in.items, in.length, scan_op<flagged<total>, segmented_op<Op>>{{op}},
              unflagging_writer<Writer>{out});
  }
}

template <gpu_execution Exec, dense_flow Keys, dense_flow Values, class Op, writer Writer>
void scan_keyed(Exec& exec, const Keys& keys, const Values& values, const Op& op,
                const Writer& out) {
  using total = typename Writer::value_type;
  using key_items = typename Keys::items_type;
  using value_items = typename Values::items_type;
  exec.note_call("kernel that scans each group");
  const index_t tiles =
      max_index(1, cuda::ceil_div(keys.length.bound,
                                  gpu::keyed_scan_warp<key_items, value_items, total>::tile_items));
  const auto totals = gpu::tile_totals<flagged<carry_t<Op, total>>>::allocate(exec, tiles, tiles);
  gpu::launch(exec, gpu::scan_runs_kernel<key_items, value_items, Op, total, Writer>, tiles,
              gpu::block_threads, keys.items, values.items, keys.length, op, totals, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
