// A warp's part in the kernels that find runs of equal keys as they go.
#pragma once

#include <sluice/backend/common/scan_op.hpp>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/prefetch.cuh>
#include <sluice/backend/cuda/common/warp_stage.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

struct keyed_tuning {
  /// A lane's shared memory. Long tiles keep look-backs few.
  static constexpr std::size_t lane_bytes = 170;
  static constexpr int most_lane_items = 27;
  static constexpr int resident_blocks = 5;
  static constexpr int tuple_blocks = 4;
  static constexpr std::size_t largest_key = 96;
  static constexpr std::size_t largest_total = 48;
};

template <class Key, class Total>
inline constexpr int keyed_blocks =
    min_index(most_resident_blocks,
              number<Key>&& number<Total>
                  ? keyed_tuning::resident_blocks
                  : (all_arithmetic<Key>&& all_arithmetic<Total> ? keyed_tuning::tuple_blocks : 2));

/// Keys and values wait in shared memory, where each lane has consecutive ones. Once read, they may
/// make room for a `Label` and a `Total` each.
template <class Key, class Label, class Value, class Total>
class keyed_warp {
  static constexpr std::size_t key_bytes = max_index(sizeof(Key), sizeof(Label));
  static constexpr std::size_t value_bytes = max_index(sizeof(Value), sizeof(Total));

 public:
  /// Odd, which spreads the lanes over the banks.
  static constexpr int lane_items =
      (min_index(keyed_tuning::most_lane_items,
                 keyed_tuning::lane_bytes / (key_bytes + value_bytes)) -
       1) |
      1;
  static constexpr int span = lane_items * warp_threads;
  static constexpr int tile_items = span * block_warps;

  struct storage {
    alignas(uint4) alignas(Key) alignas(Label) std::byte keys[key_bytes * span];
    alignas(uint4) alignas(Value) alignas(Total) std::byte values[value_bytes * span];
  };

  /// Loads the warp's share of a block's tile, among `n` positions, and finds the heads.
  template <class Keys, class Values>
  __device__ __forceinline__ keyed_warp(storage& memory, const Keys& keys, const Values& values,
                                        index_t n)
      : memory_(memory), count_(static_cast<int>(interval{0, span}.clamp(n - first()))) {
    auto* const staged = reinterpret_cast<slot<Key>*>(memory.keys);
    gpu::start_staging<lane_items>(keys, first(), count_, staged);
    gpu::start_staging<lane_items>(values, first(), count_,
                                   reinterpret_cast<slot<Value>*>(memory.values));
    slot<Key> previous;
    gpu::blank(previous);
    const bool is_first = first() == 0 && lane_id() == 0;
    if (lane_id() == 0 && count_ > 0) {
      gpu::prefetch_ahead(keys, first(), span, n);
      gpu::prefetch_ahead(values, first(), span, n);
      if (!is_first) previous.fill(keys(first() - 1).value);
    }
    finish_staging();

    if (lane_id() != 0 && own_count() > 0) previous.fill(staged[lane_start() - 1].value);
    take(staged, own_keys_);
    unsigned differing = is_first ? 1 : 0;
#pragma unroll
    for (int i = 0; i < lane_items; ++i) {
      if (!may_use<Key>(i) || (i == 0 && is_first)) continue;
      const Key& before = i == 0 ? previous.value : own_keys_[i - 1].value;
      if (!static_cast<bool>(before == own_keys_[i].value)) differing |= 1U << i;
    }
    restarts_ = differing | ~real_items();
  }

  [[nodiscard]] __device__ static index_t first() {
    return (index_t{blockIdx.x} * tile_items) + (warp_id() * span);
  }
  [[nodiscard]] __device__ static int lane_start() { return lane_id() * lane_items; }
  [[nodiscard]] __device__ int count() const { return count_; }
  /// The lanes that have items.
  [[nodiscard]] __device__ int lanes() const { return (count_ + lane_items - 1) / lane_items; }
  /// This lane's items, if that is positive and less than `lane_items`.
  [[nodiscard]] __device__ int own_count() const { return count_ - lane_start(); }
  /// A bit for each of those that starts a run.
  [[nodiscard]] __device__ unsigned own_heads() const { return restarts_ & real_items(); }
  /// True of heads, and of every place past the end, which so reaches no op. One mask serves all
  /// unrolled loops: given two, ptxas 13.0 takes a bit of one for the same bit of the other.
  [[nodiscard]] __device__ bool restarts(int i) const { return (restarts_ & (1U << i)) != 0; }
  [[nodiscard]] __device__ const Key& own_key(int i) const { return own_keys_[i].value; }

  /// All lanes call, before any writes a total.
  __device__ __forceinline__ void take_values(slot<Value> (&own)[lane_items]) const {
    take(reinterpret_cast<const slot<Value>*>(memory_.values), own);
  }

  [[nodiscard]] __device__ slot<Label>* labels() const {
    return reinterpret_cast<slot<Label>*>(memory_.keys);
  }
  [[nodiscard]] __device__ slot<Total>* totals() const {
    return reinterpret_cast<slot<Total>*>(memory_.values);
  }

 private:
  [[nodiscard]] __device__ unsigned real_items() const {
    return (1U << ::min(::max(own_count(), 0), lane_items)) - 1;
  }

  /// Stale bytes do no harm as a number, which spares a test of every item.
  template <class T>
  [[nodiscard]] __device__ bool may_use(int i) const {
    return number<T> || i < own_count();
  }

  template <class T>
  __device__ __forceinline__ void take(const slot<T>* staged, slot<T> (&own)[lane_items]) const {
    gpu::blank(own);
#pragma unroll
    for (int i = 0; i < lane_items; ++i) {
      if (may_use<T>(i)) own[i].fill(staged[lane_start() + i].value);
    }
    __syncwarp();
  }

  storage& memory_;
  int count_;
  unsigned restarts_ = 0;
  slot<Key> own_keys_[lane_items];
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
