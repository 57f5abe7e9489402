// A warp reduces 32 spans of positions, each with as many lanes as suit its length.
#pragma once

#include <sluice/backend/cuda/common/warp.cuh>
#include <sluice/flow/grouping.hpp>
#include <sluice/flow/reducer.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// The tuning constants of the kernels that reduce and scan groups.
struct segmented_tuning {
  /// A lane that reads far from its neighbours costs a cache access of its own, and a team with
  /// too few items idles. So a span goes to one lane, to a team, or to the whole warp.
  static constexpr index_t longest_for_lane = 16;
  static constexpr index_t longest_for_team = 128;
  static constexpr int team_lanes = 8;

  /// The bytes that a lane loads before it uses the first. Only a whole warp that may take its
  /// items in any order has use for the longer batch.
  static constexpr std::size_t batch_bytes = 64;
  static constexpr int most_loads = 8;
  static constexpr int most_warp_loads = 16;

  /// A warp takes one chunk. More chunks balance better, but one warp may have to fold a state
  /// from each of them.
  static constexpr index_t most_chunks = 16384;
  static constexpr index_t least_chunk_steps = 512;

  /// Rows this short leave a thread too few loads, unless it takes several at once.
  static constexpr int longest_for_thread = 4;
  /// Long rows are cut into parts until there is work for this many warps.
  static constexpr index_t row_warps = 32768;
  static constexpr index_t least_row_part = 2048;
  /// The states of parts are few, so their time is all latency.
  static constexpr index_t least_states_part = 256;
  static constexpr std::size_t states_batch_bytes = 192;
  static constexpr int row_waves = 32;

  /// Columns are cut into bands of rows until they fill the GPU, if that is worth a second launch.
  static constexpr index_t least_band_rows = 32;
  static constexpr index_t fewest_bands = 3;
  /// With fewer, the threads of a warp would each read another cache line.
  static constexpr index_t fewest_scanned_columns = 4;
};

template <class Items, int Most = segmented_tuning::most_loads>
inline constexpr int batch_loads =
    items_in<read_t<typename Items::reader_type>>(segmented_tuning::batch_bytes, Most);

/// Gives every lane the total of its team of `Width` lanes.
template <int Width, bool InOrder, reducer Reducer>
__device__ __forceinline__ typename Reducer::state team_total(const Reducer& fold,
                                                              typename Reducer::state own) {
#pragma unroll
  for (int bit = 1; bit < Width; bit *= 2) {
    const auto other = gpu::value_of_lane(own, lane_id() ^ bit);
    if (!InOrder || lane_id() % (2 * bit) == 0) own = fold.combine(own, other);
  }
  // In order, only the team's first lane has had its operands the right way round.
  if constexpr (InOrder && Width > 1) own = gpu::value_of_lane(own, lane_id() / Width * Width);
  return own;
}

/// Adds to `total` those of a batch that are `is_real(i)`, as its first is. They were read at
/// `position_of(i)`.
template <int Loads, class Items, reducer Reducer, std::invocable<int> Position,
          std::invocable<int> IsReal>
__device__ __forceinline__ void fold_loaded(
    const Items& items, const Reducer& fold,
    const slot<item<read_t<typename Items::reader_type>>> (&loaded)[Loads],
    const Position& position_of, const IsReal& is_real, typename Reducer::state& total) {
  const auto add = [&](const auto& in) {
    total = detail::extend(fold, total, detail::lift_item(fold, in));
  };
  if constexpr (!Items::filtered && picking_reducer<Reducer, typename Items::value_type>) {
    auto best = items.steps.replay(loaded[0].value);
    int winner = 0;
#pragma unroll
    for (int i = 1; i < Loads; ++i) {
      if (!is_real(i)) continue;
      const auto next = items.steps.replay(loaded[i].value);
      if (!Reducer::prefers(next.value, best.value)) continue;
      best = next;
      winner = i;
    }
    best.position = position_of(winner);
    if constexpr (origin_is_position<Items>) best.origin = best.position;
    add(best);
  } else {
#pragma unroll
    for (int i = 0; i < Loads; ++i) {
      if (is_real(i)) items.steps.visit(loaded[i].value, add);
    }
  }
}

/// Adds to `total` the items at `first + (i * stride)`, for each i < Loads with i * stride < room.
template <int Loads, class Items, reducer Reducer, class Offset>
__device__ __forceinline__ void fold_batch(const Items& items, const Reducer& fold, index_t first,
                                           Offset stride, Offset room,
                                           typename Reducer::state& total) {
  const auto is_real = [&](int i) { return i * stride < room; };
  slot<item<read_t<typename Items::reader_type>>> loaded[Loads];
  gpu::blank(loaded);
#pragma unroll
  for (int i = 0; i < Loads; ++i) {
    if (is_real(i)) loaded[i].fill(items.read(first + (i * stride)));
  }
  if (is_real(0))
    gpu::fold_loaded(
        items, fold, loaded, [&](int i) { return first + (i * stride); }, is_real, total);
}

/// The state of the `Loads` items at `first + (i * stride)`.
template <int Loads, class Items, reducer Reducer, class Offset>
__device__ __forceinline__ typename Reducer::state fold_full_batch(const Items& items,
                                                                   const Reducer& fold,
                                                                   index_t first, Offset stride) {
  slot<item<read_t<typename Items::reader_type>>> loaded[Loads];
#pragma unroll
  for (int i = 0; i < Loads; ++i) loaded[i].fill(items.read(first + (i * stride)));
  auto total = fold.identity();
  gpu::fold_loaded(
      items, fold, loaded, [&](int i) { return first + (i * stride); },
      [](int /*i*/) { return true; }, total);
  return total;
}

/// Each team of `Width` lanes reduces its own span. The whole warp stays in the loop until the
/// longest is done, so that shuffles need no masks.
template <int Width, bool InOrder, class Items, reducer Reducer>
__device__ __forceinline__ typename Reducer::state fold_span(const Items& items,
                                                             const Reducer& fold, interval span) {
  constexpr int loads = Width == warp_threads && !InOrder
                            ? batch_loads<Items, segmented_tuning::most_warp_loads>
                            : batch_loads<Items>;
  constexpr int batch = Width * loads;
  // To keep the order, a lane takes consecutive items, and the team combines after every batch.
  constexpr int stride = InOrder ? 1 : Width;
  const int skip = (lane_id() % Width) * (InOrder ? loads : 1);

  auto total = fold.identity();
  if constexpr (Width == warp_threads && !InOrder) {
    // With a constant for the room, full batches test nothing.
#pragma unroll 1
    for (; span.size() >= batch; span.begin += batch) {
      gpu::fold_batch<loads>(items, fold, span.begin + skip, stride, batch, total);
    }
  }
  for (; __any_sync(all_lanes, span.begin < span.end); span.begin += batch) {
    const int room = static_cast<int>(interval{0, batch}.clamp(span.size())) - skip;
    if constexpr (InOrder && Width > 1) {
      auto part = fold.identity();
      gpu::fold_batch<loads>(items, fold, span.begin + skip, stride, room, part);
      total = fold.combine(total, gpu::team_total<Width, true>(fold, part));
    } else {
      gpu::fold_batch<loads>(items, fold, span.begin + skip, stride, room, total);
    }
  }
  if constexpr (!InOrder) total = gpu::team_total<Width, false>(fold, total);
  return total;
}

/// Each team works through those of its lanes that `ask`, and leaves each its `total`.
template <int Width, bool InOrder, class Items, reducer Reducer>
__device__ __forceinline__ void fold_in_teams(const Items& items, const Reducer& fold, bool ask,
                                              const interval& own, typename Reducer::state& total) {
  const int lane = lane_id();
  const unsigned team = (all_lanes >> (warp_threads - Width)) << (lane - (lane % Width));
  for (unsigned asking = __ballot_sync(all_lanes, ask) & team; __any_sync(all_lanes, asking != 0);
       asking &= asking - 1) {
    const int owner = asking != 0 ? __ffs(static_cast<int>(asking)) - 1 : lane;
    const index_t begin = __shfl_sync(all_lanes, own.begin, owner);
    const index_t end = __shfl_sync(all_lanes, own.end, owner);
    const auto part =
        gpu::fold_span<Width, InOrder>(items, fold, {begin, asking != 0 ? end : begin});
    if (asking != 0 && lane == owner) total = part;
  }
}

/// Gives each lane the state of the items in its span. The whole warp must call it.
template <bool InOrder, class Items, reducer Reducer>
__device__ __forceinline__ typename Reducer::state fold_spans(const Items& items,
                                                              const Reducer& fold,
                                                              const interval& own) {
  const bool for_lane = own.size() <= segmented_tuning::longest_for_lane;
  const bool for_warp = own.size() > segmented_tuning::longest_for_team;
  auto total = gpu::fold_span<1, InOrder>(items, fold, {own.begin, for_lane ? own.end : own.begin});
  gpu::fold_in_teams<segmented_tuning::team_lanes, InOrder>(items, fold, !for_lane && !for_warp,
                                                            own, total);
  gpu::fold_in_teams<warp_threads, InOrder>(items, fold, for_warp, own, total);
  return total;
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
