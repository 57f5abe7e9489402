// A scan of each group, in one pass. CUB's ScanByKey would show padding to the operator.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/scan/scan.cuh>
#include <sluice/backend/cuda/segmented/flagged_warp.cuh>
#include <sluice/base/convert.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

template <class Items, class Op, class T, writer Writer>
__global__ void __launch_bounds__(block_threads, flagged_blocks<T>)
    segmented_scan_kernel(Items items, extent length, Op op,
                          tile_totals<flagged<carry_t<Op, T>>> tiles, Writer given) {
  using warp = flagged_warp<T, Op>;
  using carry = typename warp::carry;
  using prefix = block_prefix<flagged<carry>>;
  __shared__ typename warp::storage of_warp[block_warps];
  __shared__ typename prefix::storage prefix_memory;

  const auto to = unchecked(given);
  const index_t n = min_index(length.get(), to.room);
  const index_t left = n - (index_t{blockIdx.x} * warp::tile_items);
  if (left <= 0) return;
  warp own(of_warp[warp_id()], op, n);
  own.load(items, n);
  const running_total<carry> open = own.fold(
      [](slot<T>& held, bool /*is_head*/, const T& /*before*/, const T& sum) { held.fill(sum); });

  running_total<flagged<carry>> summary;
  if (open.is_set) summary.set({open.total.value, own.lanes_with_heads() != 0});
  const auto before = prefix(prefix_memory, tiles)
                          .before_warp(segmented_op<Op>{op}, summary, {}, left <= warp::tile_items);

  // Only the items before a lane's first head lack the earlier part of their run.
  const int unfinished =
      ::min(own.own_count(), __ffs(static_cast<int>(own.own_heads() | (1U << 31))) - 1);
  if (unfinished > 0) {
    running_total<carry> earlier;
    if (before.is_set) earlier.set(before.total.value.value);
    const carry start = own.before_lane(earlier).total.value;
    // Not a loop up to `unfinished` that is unrolled by 3: nvcc 13.0 leaves out its remainder.
#pragma unroll
    for (int i = 0; i < warp::lane_items; ++i) {
      if (i >= unfinished) continue;
      slot<T>& held = own.at(warp::lane_start() + i);
      held.fill(detail::convert<T>(op(start, detail::convert<carry>(held.value))));
    }
  }
  __syncwarp();
#pragma unroll 4
  for (int place = lane_id(); place < own.count(); place += warp_threads) {
    to.out.put(warp::first() + place, own.at(place).value);
  }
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

}  // namespace sluice::detail::inline SLUICE_ABI
