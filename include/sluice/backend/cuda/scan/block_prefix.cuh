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
    alignas(Total) std::byte bytes[sizeof(Total) * 2 * block_warps];
    bool has_total[block_warps];
    unsigned half;
  };

  __device__ block_prefix(storage& memory, const tile_totals<Total>& tiles)
      : memory_(memory), tiles_(tiles) {}

  /// All threads call, each with its warp's total. Warps with none come last, in the last tile.
  /// `start` comes before the first tile.
  template <class Op>
  __device__ __forceinline__ running_total<Total> before_warp(const Op& op,
                                                              const running_total<Total>& own,
                                                              const running_total<Total>& start,
                                                              bool is_last_tile) const {
    if (lane_id() == 0) {
      memory_.has_total[warp_id()] = own.is_set;
      if (own.is_set) of_warps()[warp_id()].fill(own.total.value);
    }
    if (threadIdx.x == 0) memory_.half = tiles_.half();
    __syncthreads();
    const tile_totals<Total> tiles = tiles_.in_half(memory_.half);
    if (warp_id() == summing_warp) {
      scan_warps(op, tiles, is_last_tile);
    } else if (warp_id() < parts()) {
      look_back(op, tiles);
    }
    __syncthreads();
    const running_total<Total> earlier = earlier_tiles(op);
    if (leads() && blockIdx.x != 0 && threadIdx.x == 0)
      tiles.before_group(group()).publish(earlier.total.value);
    if (is_last_tile && blockIdx.x != 0) tiles_.hand_over(memory_.half);

    running_total<Total> before = start;
    before.add(op, earlier);
    if (warp_id() != 0 && memory_.has_total[0]) before.add(op, of_warps()[warp_id() - 1].value);
    return before;
  }

  /// Afterwards: the total up to the end of this tile, which must have one.
  template <class Op>
  __device__ __forceinline__ Total through_tile(const Op& op) const {
    running_total<Total> all = earlier_tiles(op);
    all.add(op, of_warps()[block_warps - 1].value);
    return all.total.value;
  }

 private:
  static constexpr unsigned group_tiles = tile_totals<Total>::group_tiles;
  static constexpr unsigned pause_ns = 50;
  /// In a long scan the first of a group is never done sooner, and polls would only hold it up.
  static constexpr unsigned first_delayed_tile = 1024;
  static constexpr unsigned delay_ns = 1000;
  /// The warps before it look back meanwhile.
  static constexpr int summing_warp = block_warps - 1;

  __device__ static unsigned group() { return blockIdx.x / group_tiles; }
  __device__ static bool leads() { return blockIdx.x % group_tiles == 0; }
  /// Part 0 is all that is before this group, and each further part one group from there on.
  __device__ static unsigned base() {
    return leads() ? group() - ::min(group(), summing_warp - 1U) : group();
  }
  __device__ static int parts() { return 1 + static_cast<int>(leads() ? group() - base() : 1); }

  /// Replaces each warp's total by that of the warps up to it, and publishes the tile's.
  template <class Op>
  __device__ __forceinline__ void scan_warps(const Op& op, const tile_totals<Total>& tiles,
                                             bool is_last_tile) const {
    const bool has_total = lane_id() < block_warps && memory_.has_total[lane_id()];
    const int warps = __popc(__ballot_sync(all_lanes, has_total));
    if (warps == 0) return;
    slot<Total> sum;
    sum.fill(of_warps()[::min(lane_id(), warps - 1)].value);
    scan_lanes<block_warps>(op, sum, warps);
    if (lane_id() == block_warps - 1 && !is_last_tile) tiles.of_tile(blockIdx.x).publish(sum.value);
    const Total through = gpu::value_of_lane(sum.value, ::min(lane_id(), warps - 1));
    __syncwarp();
    if (lane_id() < block_warps) of_warps()[lane_id()].fill(through);
  }

  /// Waits for this warp's part, and adds it up.
  template <class Op>
  __device__ __forceinline__ void look_back(const Op& op, const tile_totals<Total>& tiles) const {
    const unsigned first = (base() + warp_id() - 1) * group_tiles;
    const int count = warp_id() == 0 ? ::min(base(), 1U) : ::min(blockIdx.x - first, group_tiles);
    const auto box = warp_id() == 0 ? tiles.before_group(base()) : tiles.of_tile(first + lane_id());
    slot<Total> sum;
    gpu::blank(sum);
    if (!leads() && blockIdx.x >= first_delayed_tile) __nanosleep(delay_ns);
    for (bool waits = lane_id() < count;; __nanosleep(pause_ns)) {
      if (waits) waits = !box.peek(sum);
      if (!__any_sync(all_lanes, waits)) break;
    }
    if (warp_id() != 0) scan_lanes<warp_threads>(op, sum, count);
    if (lane_id() == count - 1) of_parts()[warp_id()].fill(sum.value);
  }

  template <class Op>
  __device__ __forceinline__ running_total<Total> earlier_tiles(const Op& op) const {
    running_total<Total> sum;
    if (base() != 0) sum.set(of_parts()[0].value);
    if (parts() > 1) sum.add(op, of_parts()[1].value);
    if (parts() == summing_warp) {  // the whole group waits for this, so it takes no branches
#pragma unroll(unrolled_for<Total>)
      for (int i = 2; i < summing_warp; ++i)
        sum.total.fill(op(sum.total.value, of_parts()[i].value));
    } else {
#pragma unroll 1
      for (int i = 2; i < parts(); ++i) sum.total.fill(op(sum.total.value, of_parts()[i].value));
    }
    return sum;
  }

  /// An inclusive scan of the first `count` lanes, of which there are at most `Most`.
  template <int Most, class Op>
  __device__ __forceinline__ static void scan_lanes(const Op& op, slot<Total>& sum, int count) {
#pragma unroll(unrolled_for<Total>)
    for (int distance = 1; distance < Most; distance *= 2) {
      const Total earlier = gpu::value_of_lane(sum.value, ::max(lane_id() - distance, 0));
      if (distance <= lane_id() && lane_id() < count) sum.fill(op(earlier, sum.value));
    }
  }

  [[nodiscard]] __device__ slot<Total>* of_warps() const {
    return reinterpret_cast<slot<Total>*>(memory_.bytes);
  }
  [[nodiscard]] __device__ slot<Total>* of_parts() const { return of_warps() + block_warps; }

  storage& memory_;
  const tile_totals<Total>& tiles_;
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
