// A warp's part in the kernel that scans runs of `flagged` items.
#pragma once

#include <sluice/backend/common/scan_op.hpp>
#include <sluice/backend/cuda/common/prefetch.cuh>
#include <sluice/backend/cuda/common/warp_load.cuh>
#include <sluice/backend/cuda/scan/block_prefix.cuh>
#include <sluice/backend/cuda/segmented/lane_runs.cuh>
#include <sluice/base/convert.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

struct flagged_tuning {
  /// A lane's shared memory. Long tiles keep look-backs few.
  static constexpr std::size_t lane_bytes = 170;
  static constexpr int resident_blocks = 5;
  /// A lane loads its items in this many batches.
  static constexpr int batches = 3;
  static constexpr int most_batch_items = 9;
  static constexpr std::size_t largest_item = 48;
};

template <class T>
inline constexpr int flagged_blocks =
    number<T> ? min_index(flagged_tuning::resident_blocks, most_resident_blocks) : 1;

/// The values wait in shared memory, where each lane has consecutive ones, and a bit for each that
/// is a head.
template <class T, class Op>
class flagged_warp {
  /// Odd, which spreads the lanes over the banks.
  static constexpr int batch_items =
      (min_index(flagged_tuning::most_batch_items,
                 flagged_tuning::lane_bytes / flagged_tuning::batches / sizeof(T)) -
       1) |
      1;

 public:
  using carry = carry_t<Op, T>;
  static constexpr int lane_items = flagged_tuning::batches * batch_items;
  static constexpr int span = lane_items * warp_threads;
  static constexpr int tile_items = span * block_warps;

  struct storage {
    alignas(T) std::byte bytes[sizeof(T) * span];
  };

  /// The warp's share of a block's tile, among `n` positions.
  __device__ flagged_warp(storage& memory, const Op& op, index_t n)
      : values_(reinterpret_cast<slot<T>*>(memory.bytes)),
        op_(op),
        count_(static_cast<int>(interval{0, span}.clamp(n - first()))) {}

  [[nodiscard]] __device__ static index_t first() {
    return (index_t{blockIdx.x} * tile_items) + (warp_id() * span);
  }
  [[nodiscard]] __device__ static int lane_start() { return lane_id() * lane_items; }
  [[nodiscard]] __device__ int count() const { return count_; }
  /// The items that this lane has.
  [[nodiscard]] __device__ int own_count() const {
    return ::min(count_ - lane_start(), lane_items);
  }
  /// A bit for each of those that is a head.
  [[nodiscard]] __device__ unsigned own_heads() const { return heads_; }
  [[nodiscard]] __device__ slot<T>* totals() const { return values_; }

  template <class Items>
  __device__ __forceinline__ void load(const Items& items, index_t n) {
    if (lane_id() == 0) gpu::prefetch_ahead(items.read, first(), span, n);
    unsigned row_heads = 0;  // of the row that has this lane's number
    const auto hold = [&](int row, bool is_real, const auto& raw) {
      bool is_head = false;
      if (is_real) {
        const flagged<T> in = items.steps.replay(raw).value;
        values_[(row * warp_threads) + lane_id()].fill(in.value);
        is_head = in.head_flag;
      }
      const unsigned bits = __ballot_sync(all_lanes, is_head);
      if (row == lane_id()) row_heads = bits;
    };
    int row = 0;
#pragma unroll 1
    for (; (row + batch_items) * warp_threads <= count_; row += batch_items) {
      gpu::read_batch<batch_items, true>(items.read, first(), count_, row, hold);
    }
    constexpr int edge_batch = batch_items % 3 == 0 ? 3 : 1;
#pragma unroll 1
    for (; row * warp_threads < count_; row += edge_batch) {
      gpu::read_batch<edge_batch, false>(items.read, first(), count_, row, hold);
    }
    const int word = lane_start() / warp_threads;
    heads_ = __funnelshift_r(__shfl_sync(all_lanes, row_heads, word),
                             __shfl_sync(all_lanes, row_heads, word + 1), lane_start()) &
             ((1U << lane_items) - 1);
    __syncwarp();
  }

  /// Scans each lane's items in place, anew from each head.
  __device__ __forceinline__ lane_runs<carry, Op> scan_lanes() {
    const int own = own_count();
    slot<T> sum;
    gpu::blank(sum);
    if (own > 0) sum.fill(values_[lane_start()].value);
    const auto add = [&](int i) {
      slot<T>& held = values_[lane_start() + i];
      const bool is_head = ((heads_ >> i) & 1) != 0;
      const T value = held.value;
      sum.fill(is_head ? value : op_(sum.value, value));
      held.fill(sum.value);
    };
    if (own == lane_items) {
#pragma unroll
      for (int i = 1; i < lane_items; ++i) add(i);
    } else {
#pragma unroll 1
      for (int i = 1; i < own; ++i) add(i);
    }
    return {op_, detail::convert<carry>(sum.value), heads_ != 0,
            (count_ + lane_items - 1) / lane_items};
  }

 private:
  slot<T>* values_;
  const Op& op_;
  int count_;
  unsigned heads_ = 0;
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
