// The total of each run, in one pass. CUB's ReduceByKey would show padding to the operator, and
// takes its length from the host.
//
// Each head puts the run that it ends, and the last tile puts the last run.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/common/segment_partials.hpp>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/segmented/flagged_warp.cuh>
#include <sluice/base/convert.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

/// A stretch of items: its heads, and the total from the last of them, or else from its start.
template <class Carry>
struct run_summary {
  index_t heads;
  index_t last_head;
  Carry open;
};

template <class Op>
struct join_runs {
  Op op;

  template <class Carry>
  __device__ run_summary<Carry> operator()(const run_summary<Carry>& a,
                                           const run_summary<Carry>& b) const {
    if (b.heads != 0) return {a.heads + b.heads, b.last_head, b.open};
    return {a.heads, a.last_head, op(a.open, b.open)};
  }
};

using head_place = std::uint16_t;

template <class T, class Op>
using run_warp = flagged_warp<T, Op, sizeof(head_place)>;

/// Lists the places of a warp's heads, and gives their number in every lane.
template <class T, class Op>
__device__ __forceinline__ int list_heads(const run_warp<T, Op>& own, head_place* places) {
  const int count = __popc(own.own_heads());
  int through = count;
#pragma unroll
  for (int distance = 1; distance < warp_threads; distance *= 2) {
    const int earlier = __shfl_up_sync(all_lanes, through, distance);
    if (distance <= lane_id()) through += earlier;
  }
  head_place* next = places + through - count;
#pragma unroll 1
  for (unsigned left = own.own_heads(); left != 0; left &= left - 1) {
    *next++ = static_cast<head_place>(own.lane_start() + __ffs(static_cast<int>(left)) - 1);
  }
  __syncwarp();
  return __shfl_sync(all_lanes, through, warp_threads - 1);
}

/// Puts the runs that a warp's heads end. The total of each is in the place of that head.
template <class T, class Op, reader Labels, writer Writer>
__device__ __forceinline__ void put_runs(const run_warp<T, Op>& own, const head_place* places,
                                         int heads, index_t heads_before, index_t head_before,
                                         const Labels& labels, const Writer& out) {
  constexpr int loads = items_in<read_t<Labels>>(16, 4);
  const int skipped = heads_before == 0 ? 1 : 0;  // the very first head ends no run
#pragma unroll 1
  for (int start = skipped + lane_id(); start < heads; start += loads * warp_threads) {
    slot<read_t<Labels>> loaded[loads];
    gpu::blank(loaded);
#pragma unroll
    for (int i = 0; i < loads; ++i) {
      const int head = start + (i * warp_threads);
      if (head < heads)
        loaded[i].fill(labels(head == 0 ? head_before : own.first() + places[head - 1]).value);
    }
#pragma unroll
    for (int i = 0; i < loads; ++i) {
      const int head = start + (i * warp_threads);
      if (head < heads)
        out.put(heads_before + head - 1, {loaded[i].value, own.at(places[head]).value});
    }
  }
}

template <class Items, reader Labels, class Op, class T, writer Writer>
__global__ void __launch_bounds__(block_threads, flagged_blocks<T>)
    reduce_runs_kernel(Items items, extent length, Labels labels, Op op,
                       tile_totals<run_summary<carry_t<Op, T>>> tiles, Writer out, index_t* count) {
  using warp = run_warp<T, Op>;
  using carry = typename warp::carry;
  using prefix = block_prefix<run_summary<carry>>;
  __shared__ typename warp::storage of_warp[block_warps];
  __shared__ head_place places_of_warp[block_warps][warp::span];
  __shared__ typename prefix::storage prefix_memory;

  const index_t n = length.get();
  const index_t left = n - (index_t{blockIdx.x} * warp::tile_items);
  if (n == 0 && blockIdx.x == 0 && threadIdx.x == 0) *count = 0;
  if (left <= 0) return;
  warp own(of_warp[warp_id()], op, n);
  own.load(items, n);
  const running_total<carry> open =
      own.fold([](slot<T>& held, bool is_head, const T& before, const T& /*sum*/) {
        if (is_head) held.fill(before);
      });
  head_place* const places = places_of_warp[warp_id()];
  const int heads = gpu::list_heads(own, places);

  running_total<run_summary<carry>> summary;
  if (open.is_set)
    summary.set({heads, heads == 0 ? 0 : warp::first() + places[heads - 1], open.total.value});
  const join_runs<Op> join{op};
  auto before =
      prefix(prefix_memory, tiles).before_warp(join, summary, {}, left <= warp::tile_items);

  // The run that a lane's first head ends began before the lane.
  if (own.own_heads() != 0 && (before.is_set || lane_id() != 0)) {
    running_total<carry> earlier;
    if (before.is_set) earlier.set(before.total.value.open);
    earlier = own.before_lane(earlier);
    const int place = __ffs(static_cast<int>(own.own_heads())) - 1;
    slot<T>& held = own.at(warp::lane_start() + place);
    if (place != 0) earlier.add(op, detail::convert<carry>(held.value));
    held.fill(detail::convert<T>(earlier.total.value));
  }
  __syncwarp();
  gpu::put_runs(own, places, heads, before.is_set ? before.total.value.heads : 0,
                before.total.value.last_head, labels, out);

  if (threadIdx.x == block_threads - 1 && left <= warp::tile_items) {
    before.add(join, summary);
    const run_summary<carry>& all = before.total.value;
    out.put(all.heads - 1, {labels(all.last_head).value, detail::convert<T>(all.open)});
    *count = all.heads;
  }
}

}  // namespace gpu

template <gpu_execution Exec, class Total>
inline constexpr bool reduces_runs_in_one_pass<Exec, Total> =
    sizeof(Total) <= gpu::flagged_tuning::largest_item;

template <gpu_execution Exec, dense_flow Flow, reader Labels, class Op, writer Writer>
void reduce_flagged(Exec& exec, const Flow& in, const Labels& labels, const Op& op,
                    const Writer& out, index_t* count) {
  using total = decltype(Flow::value_type::value);
  exec.note_call("kernel that reduces each run");
  const index_t tiles =
      max_index(1, cuda::ceil_div(in.length.bound, gpu::run_warp<total, Op>::tile_items));
  const auto totals =
      gpu::tile_totals<gpu::run_summary<carry_t<Op, total>>>::allocate(exec, tiles, tiles);
  gpu::launch(exec, gpu::reduce_runs_kernel<typename Flow::items_type, Labels, Op, total, Writer>,
              tiles, gpu::block_threads, in.items, in.length, labels, op, totals, out, count);
}

}  // namespace sluice::detail::inline SLUICE_ABI
