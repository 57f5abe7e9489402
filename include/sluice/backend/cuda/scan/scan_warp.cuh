// A warp's part in the scan kernel.
#pragma once

#include <sluice/backend/cuda/common/warp_stage.cuh>
#include <sluice/backend/cuda/scan/tile_totals.cuh>
#include <sluice/base/convert.hpp>
#include <sluice/flow/sink.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// One warp's part of a tile: some rounds, each of `lane_items` consecutive items for every lane.
/// The real items come first, so if a lane has any, all before it are full. Totals are put as
/// `Result`.
template <class Tuning, class Value, class Scan, class Result>
class scan_warp {
  using total = typename Scan::total;

 public:
  static constexpr int lane_items = Tuning::lane_items(max_index(sizeof(Value), sizeof(Result)));
  static constexpr int round_items = lane_items * warp_threads;
  /// With one item a lane, loads and stores are coalesced as they are, and need no shared memory.
  static constexpr bool is_staged = lane_items > 1;
  using held = std::conditional_t<(is_staged && sizeof(Value) < sizeof(Result)), Value, Result>;
  static constexpr std::size_t spare_bytes = lane_items * (sizeof(Result) - sizeof(held));
  static constexpr int most_rounds =
      is_staged
          ? min_index(
                Tuning::most_rounds,
                max_index(1, (Tuning::lane_bytes - min_index(spare_bytes, Tuning::lane_bytes)) /
                                 (lane_items * sizeof(held))))
          : 1;

  /// The totals of a round take the place of the spare bytes and of the first round's items.
  struct alignas(Result) alignas(held) alignas(uint4) storage {
    std::byte bytes[is_staged
                        ? warp_threads * (spare_bytes + (most_rounds * lane_items * sizeof(held)))
                        : 1];
  };

  __device__ scan_warp(storage& memory, const Scan& scan) : memory_(memory), scan_(scan) {}

  /// Reads the `count` items from `first` on.
  template <class Items>
  __device__ __forceinline__ void load(const Items& items, index_t first, int count) {
    count_ = count;
    int start = 0;
    if constexpr (is_staged && plain_data<held> &&
                  std::is_same_v<Items, fused<pointer_reader<held>>>) {
      start = copy_whole_rounds(items.read.data + first);
    }
    const auto hold = [&](int row, bool is_real, const item<Value>& in) {
      if (is_real) item_at((row * warp_threads) + lane_id()).fill(detail::convert<held>(in.value));
    };
    if constexpr (is_staged) {
      constexpr int batch = min_index(Tuning::rounds_loaded_together, most_rounds);
#pragma unroll 1
      for (; start + (batch * round_items) <= count; start += batch * round_items) {
        gpu::read_batch<batch * lane_items, true>(items, first, count, start / warp_threads, hold);
      }
    }
#pragma unroll 1
    for (; start < count; start += round_items) {
      gpu::read_batch<lane_items, false>(items, first, count, start / warp_threads, hold);
    }
    __syncwarp();
  }

  /// The total of the items, in every lane. Each lane notes what comes before it in each round.
  __device__ __forceinline__ running_total<total> reduce() {
    running_total<total> all;
#pragma unroll
    for (int round = 0; round < most_rounds; ++round) {
      const int left = count_ - (round * round_items);
      if (left < 0) break;
      const int own = left - (lane_id() * lane_items);
      running_total<total> sum;
      if (lane_id() == 0) sum = all;
      const auto add = [&](int i) {
        sum.add(scan_.op, detail::convert<total>(item_at(offset(round) + i).value));
      };
      if (own >= lane_items) {
#pragma unroll
        for (int i = 0; i < lane_items; ++i) add(i);
      } else if constexpr (is_staged) {
#pragma unroll 1
        for (int i = 0; i < own; ++i) add(i);
      }
#pragma unroll(unrolled_for<total>)
      for (int distance = 1; distance < warp_threads; distance *= 2) {
        const total earlier = gpu::value_of_lane(sum.total.value, ::max(lane_id() - distance, 0));
        if (own > 0 && distance <= lane_id()) sum.total.fill(scan_.op(earlier, sum.total.value));
      }
      before_[round].fill(gpu::value_of_lane(sum.total.value, ::max(lane_id() - 1, 0)));
      if (lane_id() == 0) before_[round].fill(all.total.value);
      if (left == 0) break;
      all.total.fill(
          gpu::value_of_lane(sum.total.value, ::min(left - 1, round_items - 1) / lane_items));
      all.is_set = true;
    }
    return all;
  }

  /// Puts `count` totals from `first` on, which follow `earlier`. An exclusive scan may have one
  /// more than it has items.
  template <writer Writer>
  __device__ __forceinline__ void write(const running_total<total>& earlier, const Writer& out,
                                        index_t first, int count) {
#pragma unroll 1
    for (int round = 0; round * round_items < count; ++round) {
      const index_t start = first + (round * round_items);
      // Constant counts compile to straight code, whose shared loads overlap.
      if (is_staged && (round + 1) * round_items <= count_) {
        write_round(earlier, round, round_items, round_items, out, start);
      } else {
        write_round(earlier, round, count_ - (round * round_items), count - (round * round_items),
                    out, start);
      }
#pragma unroll
      for (int later = 1; later < most_rounds; ++later) {
        before_[later - 1].fill(before_[later].value);
      }
    }
  }

 private:
  /// Gives the items copied.
  __device__ __forceinline__ int copy_whole_rounds(const held* from) {
    if (!is_vector_aligned(from)) return 0;
    const int items = count_ / round_items * round_items;
    start_copy(&item_at(0), from, static_cast<int>(items * sizeof(held) / sizeof(uint4)));
    finish_staging();
    return items;
  }

  /// Scans the `terms` items of a round, and puts `count` totals.
  template <writer Writer>
  __device__ __forceinline__ void write_round(running_total<total> sum, int round, int terms,
                                              int count, const Writer& out, index_t first) {
    const int own = lane_id() * lane_items;
    const auto is_below = [](int i, int n) { return n >= round_items || i < n; };
    if (is_below(own, count) && offset(round) != 0) sum.add(scan_.op, before_[0].value);
    slot<held> items[lane_items];
    gpu::blank(items);
#pragma unroll
    for (int i = 0; i < lane_items; ++i) {
      if (is_below(own + i, terms)) items[i].fill(item_at(offset(round) + i).value);
    }
    __syncwarp();  // the totals overwrite the items
#pragma unroll
    for (int i = 0; i < lane_items; ++i) {
      if constexpr (Scan::is_exclusive) {
        if (is_below(own + i, count))
          total_at(own + i).fill(detail::convert<Result>(sum.total.value));
      }
      if (!is_below(own + i, terms)) break;
      sum.add(scan_.op, detail::convert<total>(items[i].value));
      if constexpr (!Scan::is_exclusive)
        total_at(own + i).fill(detail::convert<Result>(sum.total.value));
    }
    __syncwarp();
    slot<Result> totals[lane_items];
    gpu::blank(totals);
#pragma unroll
    for (int i = 0; i < lane_items; ++i) {
      const int at = (i * warp_threads) + lane_id();
      if (is_below(at, count)) totals[i].fill(total_at(at).value);
    }
    __syncwarp();  // before the next round's totals
#pragma unroll
    for (int i = 0; i < lane_items; ++i) {
      const int at = (i * warp_threads) + lane_id();
      if (is_below(at, count)) out.put(first + lane_id() + (i * warp_threads), totals[i].value);
    }
  }

  __device__ static int offset(int round) {
    return (round * round_items) + (lane_id() * lane_items);
  }

  __device__ slot<held>& item_at([[maybe_unused]] int i) {
    if constexpr (is_staged) {
      return reinterpret_cast<slot<held>*>(memory_.bytes + (warp_threads * spare_bytes))[i];
    } else {
      return only_;
    }
  }

  __device__ slot<Result>& total_at([[maybe_unused]] int i) {
    if constexpr (is_staged) {
      return reinterpret_cast<slot<Result>*>(memory_.bytes)[i];
    } else {
      return only_;
    }
  }

  storage& memory_;
  const Scan& scan_;
  int count_ = 0;
  slot<held> only_;
  slot<total> before_[most_rounds];
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
