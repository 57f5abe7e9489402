// From each warp's total to the total of everything before that warp, in all the tiles.
#pragma once

#include <sluice/backend/cuda/scan/tile_totals.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// A look-back in two levels. The first tile of each group adds up the groups before it, a warp for
/// each, and publishes the result. The other tiles read that, and the earlier tiles of their group.
/// So few tiles poll much, and the order of the additions is the same on every run.
///
/// A block waits only for earlier ones. That needs blocks to start in order, which CUB relies on
/// too, but no number of them to be resident.
template <class Total>
class block_prefix {
 public:
  /// Bytes, since shared memory cannot have a constructor.
  struct storage {
    alignas(running_total<Total>) std::byte bytes[sizeof(running_total<Total>) * 2 * block_warps];
  };

  __device__ block_prefix(storage& memory, const tile_totals<Total>& tiles)
      : memory_(memory), tiles_(tiles) {}

  /// All threads call, each with its warp's total. `start` comes before the first tile.
  template <class Op>
  __device__ __forceinline__ running_total<Total> before_warp(const Op& op,
                                                              const running_total<Total>& own,
                                                              const running_total<Total>& start,
                                                              bool is_last_tile) const {
    if (lane_id() == 0) ::new (of_warps() + warp_id()) running_total<Total>(own);
    __syncthreads();
    running_total<Total> earlier_warps;
#pragma unroll(unrolled_for<Total>)
    for (int i = 0; i < block_warps - 1; ++i) {
      if (i >= warp_id()) break;
      earlier_warps.add(op, of_warps()[i]);
    }
    // The last warp knows the tile's total soonest, and the first ones look back.
    if (threadIdx.x == block_threads - 1 && !is_last_tile) {
      running_total<Total> all = earlier_warps;
      all.add(op, own);
      tiles_.of_tile(blockIdx.x).publish(all.total.value);
    }
    running_total<Total> before = start;
    if (blockIdx.x != 0) before.add(op, earlier_tiles(op));
    before.add(op, earlier_warps);
    return before;
  }

 private:
  static constexpr unsigned group_tiles = tile_totals<Total>::group_tiles;
  static constexpr unsigned pause_ns = 50;

  template <class Op>
  __device__ __forceinline__ running_total<Total> earlier_tiles(const Op& op) const {
    const unsigned group = blockIdx.x / group_tiles;
    const bool leads = blockIdx.x % group_tiles == 0;
    // Warp 0 takes all that is before group `base`, and each further warp one group from there on.
    const unsigned base = leads ? group - ::min(group, block_warps - 1U) : group;
    const int parts = 1 + static_cast<int>(leads ? group - base : 1);
    if (warp_id() < parts) {
      const unsigned first = (base + warp_id() - 1) * group_tiles;
      const int count = warp_id() == 0 ? ::min(base, 1U) : ::min(blockIdx.x - first, group_tiles);
      const auto box =
          warp_id() == 0 ? tiles_.before_group(base) : tiles_.of_tile(first + lane_id());
      const running_total<Total> part = fold_lanes(op, box, count);
      if (lane_id() == 0) ::new (of_parts() + warp_id()) running_total<Total>(part);
    }
    __syncthreads();
    running_total<Total> sum = of_parts()[0];
#pragma unroll 1
    for (int i = 1; i < parts; ++i) sum.add(op, of_parts()[i]);
    if (leads && threadIdx.x == 0) tiles_.before_group(group).publish(sum.total.value);
    return sum;
  }

  /// Waits for the values of the first `count` lanes, and gives lane 0 their total.
  template <class Op>
  __device__ __forceinline__ static running_total<Total> fold_lanes(
      const Op& op, const typename tile_totals<Total>::mailbox& box, int count) {
    running_total<Total> sum;
    for (bool waits = lane_id() < count;; __nanosleep(pause_ns)) {
      if (waits) waits = !box.peek(sum.total);
      if (!__any_sync(all_lanes, waits)) break;
    }
#pragma unroll 1
    for (int distance = 1; distance < count; distance *= 2) {
      const Total later =
          gpu::value_of_lane(sum.total.value, (lane_id() + distance) % warp_threads);
      if (lane_id() + distance < count) sum.total.fill(op(sum.total.value, later));
    }
    sum.is_set = count > 0;
    return sum;
  }

  [[nodiscard]] __device__ running_total<Total>* of_warps() const {
    return reinterpret_cast<running_total<Total>*>(memory_.bytes);
  }
  [[nodiscard]] __device__ running_total<Total>* of_parts() const {
    return of_warps() + block_warps;
  }

  storage& memory_;
  const tile_totals<Total>& tiles_;
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
