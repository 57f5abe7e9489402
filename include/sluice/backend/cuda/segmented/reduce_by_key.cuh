// The total of each run, in one pass. CUB's ReduceByKey would show padding to the operator, and
// takes its length from the host.
//
// Each head puts the run that it ends, and the last tile puts the last run. A warp packs these in
// shared memory before the look-back, after which only each lane's first total lacks a part.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/common/segment_partials.hpp>
#include <sluice/backend/cuda/scan/block_prefix.cuh>
#include <sluice/backend/cuda/segmented/keyed_warp.cuh>
#include <sluice/backend/cuda/segmented/lane_runs.cuh>
#include <sluice/base/convert.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

/// A stretch of items: its heads, the label of the last of them, and the total from there on, or
/// else from its start.
template <class Label, class Carry>
struct run_summary {
  index_t heads;
  Label last_label;
  Carry open;
};

template <class Op>
struct join_runs {
  Op op;

  template <class Label, class Carry>
  __device__ run_summary<Label, Carry> operator()(const run_summary<Label, Carry>& a,
                                                  const run_summary<Label, Carry>& b) const {
    if (b.heads != 0) return {a.heads + b.heads, b.last_label, b.open};
    return {a.heads, a.last_label, op(a.open, b.open)};
  }
};

/// `Partial` holds the total of any run within a warp.
template <run_label Kind, class Keys, class Values, class Partial, class Total, class Op>
struct run_reduction {
  using key = typename Keys::value_type;
  using value = typename Values::value_type;
  using label = std::conditional_t<Kind == run_label::key, key, index_t>;
  /// In shared memory, a position is relative to the warp's first.
  using packed_label = std::conditional_t<Kind == run_label::key, key, std::uint16_t>;
  using partial = Partial;
  using carry = carry_t<Op, Total>;
  using summary = run_summary<label, carry>;
  using warp = keyed_warp<key, packed_label, value, Partial>;
  static constexpr int resident_blocks = keyed_blocks<key, Partial>;

  Keys keys;
  Values values;
  Op op;

  __device__ static label unpack(const slot<packed_label>& packed) {
    if constexpr (Kind == run_label::key) {
      return packed.value;
    } else {
      return warp::first() + packed.value;
    }
  }

  /// Packs the label of each of a lane's heads, from `place` on.
  __device__ __forceinline__ static void pack_labels(const warp& own, int place) {
    slot<packed_label>* next = own.labels() + place;
#pragma unroll
    for (int i = 0; i < warp::lane_items; ++i) {
      if (!own.restarts(i)) continue;
      if constexpr (Kind == run_label::key) {
        next++->fill(own.own_key(i));
      } else {
        next++->fill(static_cast<packed_label>(warp::lane_start() + i));
      }
    }
  }

  /// The same for the total of the lane's items before each head. Gives the total that stays open.
  __device__ __forceinline__ carry pack_totals(const warp& own, int place) const {
    slot<value> terms[warp::lane_items];
    own.take_values(terms);
    slot<Partial>* next = own.totals() + place + (own.restarts(0) ? 1 : 0);
    slot<Partial> sum;
    sum.fill(detail::convert<Partial>(terms[0].value));
#pragma unroll
    for (int i = 1; i < warp::lane_items; ++i) {
      const Partial term = detail::convert<Partial>(terms[i].value);
      if (own.restarts(i)) next++->fill(sum.value);
      sum.fill(own.restarts(i) ? term : detail::convert<Partial>(op(sum.value, term)));
    }
    // The first place past the end has packed it.
    if (own.own_count() > 0 && own.own_count() < warp::lane_items)
      sum.fill(own.totals()[place + __popc(own.own_heads())].value);
    return detail::convert<carry>(sum.value);
  }
};

template <class Job, class Total, writer Writer>
__global__ void __launch_bounds__(block_threads, Job::resident_blocks)
    reduce_runs_kernel(Job job, extent length, tile_totals<typename Job::summary> tiles, Writer out,
                       index_t* count) {
  using warp = typename Job::warp;
  using carry = typename Job::carry;
  using prefix = block_prefix<typename Job::summary>;
  __shared__ typename warp::storage of_warp[block_warps];
  __shared__ typename prefix::storage prefix_memory;

  const index_t n = length.get();
  const index_t left = n - (index_t{blockIdx.x} * warp::tile_items);
  if (n == 0 && blockIdx.x == 0 && threadIdx.x == 0) *count = 0;
  if (left <= 0) return;
  const warp own(gpu::own_part(of_warp), job.keys, job.values, n);
  const int through = warp_inclusive_sum(__popc(own.own_heads()));
  // Lanes past the end pack too, each into its own room.
  const int place = own.own_count() > 0 ? through - __popc(own.own_heads()) : warp::lane_start();
  const int heads = __shfl_sync(all_lanes, through, warp_threads - 1);
  Job::pack_labels(own, place);
  const lane_runs lanes(job.op, job.pack_totals(own, place), own.own_heads() != 0, own.lanes());

  running_total<typename Job::summary> summary;
  if (own.count() > 0)
    summary.set({heads, Job::unpack(own.labels()[::max(heads - 1, 0)]), lanes.open()});
  const join_runs<decltype(job.op)> join{job.op};
  const prefix earlier_items(prefix_memory, tiles);
  const auto before = earlier_items.before_warp(join, summary, {}, left <= warp::tile_items);

  // The run that a lane's first head ends began before the lane, and perhaps before the warp.
  const index_t runs_before = before.is_set ? before.total.value.heads : 0;
  if (own.own_heads() != 0 && (before.is_set || lane_id() != 0)) {
    running_total<carry> earlier;
    if (before.is_set) earlier.set(before.total.value.open);
    earlier = lanes.before_lane(earlier);
    auto& held = own.totals()[place];
    if (!own.restarts(0)) earlier.add(job.op, detail::convert<carry>(held.value));
    if (place == 0) {
      out.put(runs_before - 1,
              {before.total.value.last_label, detail::convert<Total>(earlier.total.value)});
    } else {
      held.fill(detail::convert<typename Job::partial>(earlier.total.value));
    }
  }
  __syncwarp();
#pragma unroll 2
  for (int run = lane_id(); run < heads - 1; run += warp_threads) {
    out.put(runs_before + run,
            {Job::unpack(own.labels()[run]), detail::convert<Total>(own.totals()[run + 1].value)});
  }

  if (threadIdx.x == block_threads - 1 && left <= warp::tile_items) {
    const auto all = earlier_items.through_tile(join);
    out.put(all.heads - 1, {all.last_label, detail::convert<Total>(all.open)});
    *count = all.heads;
  }
}

}  // namespace gpu

template <gpu_execution Exec, class Key, class Total>
inline constexpr bool folds_runs_in_one_pass<Exec, Key, Total> =
    sizeof(Key) <= gpu::keyed_tuning::largest_key && plain_data<Key> &&
    sizeof(Total) <= gpu::keyed_tuning::largest_total;

template <run_label Kind, class Partial, class Total, gpu_execution Exec, dense_flow Keys,
          dense_flow Values, class Op, writer Writer>
void reduce_keyed(Exec& exec, const Keys& keys, const Values& values, const Op& op,
                  const Writer& out, index_t* count) {
  using job = gpu::run_reduction<Kind, typename Keys::items_type, typename Values::items_type,
                                 Partial, Total, Op>;
  exec.note_call("kernel that reduces each run");
  const index_t tiles = max_index(1, cuda::ceil_div(keys.length.bound, job::warp::tile_items));
  const auto totals = gpu::tile_totals<typename job::summary>::allocate(exec, tiles, tiles);
  gpu::launch(exec, gpu::reduce_runs_kernel<job, Total, Writer>, tiles, gpu::block_threads,
              job{keys.items, values.items, op}, keys.length, totals, out, count);
}

}  // namespace sluice::detail::inline SLUICE_ABI
