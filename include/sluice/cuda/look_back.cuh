// Decoupled look-back over a fixed ring of tile states.
//
// CUB's tile state needs a slot for every tile and a launch to clear them. Here tile t uses slot
// (earlier_tiles + t) % ring_slots, and a bit that flips with each lap tells its state from the
// stale one. So the number of tiles may be known only to the device.
//
// A tile publishes nothing until the tile `reach` before it has its total. Hence no look-back goes
// further than `reach`, and while tile t is looking, no tile past t + 2 * reach has written.
#pragma once

#include <sluice/core/config.hpp>
#include <sluice/core/counts.hpp>
#include <sluice/cuda/launch_state.cuh>
#include <sluice/cuda/warp.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Also the most blocks that a chained kernel may have.
inline constexpr int reach = ring_slots / 4;

/// In every lane.
__device__ inline index_t warp_total(index_t count) {
#pragma unroll
  for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
    count = add_counts{}(count, __shfl_xor_sync(all_lanes, count, distance));
  }
  return count;
}

/// The tiles of one launch. All lanes of one warp use it together.
template <class Tuning>
class tile_chain {
 public:
  __device__ tile_chain(launch_state* state, counter earlier_tiles)
      : state_(state), earlier_tiles_(earlier_tiles) {}

  /// A first look at what `publish_count` waits for, so that other work can hide the load.
  [[nodiscard]] __device__ counter peek_gate(index_t tile) const { return peek(tile - reach); }

  __device__ void publish_count(index_t tile, index_t count, counter gate) const {
    while (!has_total(gate, tile - reach)) gate = peek_gate(tile);
    __syncwarp();
    publish(tile, count, 0);
  }

  /// For a tile that has published its count: gives the sum of those before it.
  __device__ index_t resolve(index_t tile, index_t count) const {
    const index_t before = sum_before(tile);
    publish(tile, add_counts{}(before, count), total_bit);
    return before;
  }

 private:
  // A state is one word, so it needs no fence.
  static constexpr counter lap_bit = counter{1} << 63;
  static constexpr counter total_bit = counter{1} << 62;  // the count includes all earlier tiles
  static constexpr counter count_bits = total_bit - 1;

  [[nodiscard]] __device__ counter number(index_t tile) const {
    return earlier_tiles_ + static_cast<counter>(tile);
  }

  // Set on the first lap, where the stale state is 0.
  [[nodiscard]] __device__ counter lap(index_t tile) const {
    return (number(tile) & ring_slots) == 0 ? lap_bit : 0;
  }

  [[nodiscard]] __device__ counter peek(index_t tile) const {
    if (tile < 0) return lap(tile) | total_bit;
    return load_relaxed(&state_->ring[number(tile) % ring_slots]);
  }

  [[nodiscard]] __device__ bool is_fresh(counter seen, index_t tile) const {
    return (seen & lap_bit) == lap(tile);
  }

  [[nodiscard]] __device__ bool has_total(counter seen, index_t tile) const {
    return is_fresh(seen, tile) && (seen & total_bit) != 0;
  }

  __device__ void publish(index_t tile, index_t count, counter kind) const {
    if (lane_id() != 0) return;
    store_relaxed(&state_->ring[number(tile) % ring_slots],
                  lap(tile) | kind | static_cast<counter>(count));
  }

  /// Waits for one window of tiles, a lane each, up to the nearest total, and adds this lane's to
  /// `sum`. Says whether there was a total.
  __device__ bool add_window(index_t tile, index_t& sum) const {
    while (true) {
      const counter seen = peek(tile);
      const unsigned totals = __ballot_sync(all_lanes, has_total(seen, tile));
      const bool is_needed = (((totals ^ (totals - 1)) >> lane_id()) & 1) != 0;
      if (__all_sync(all_lanes, !is_needed || is_fresh(seen, tile))) {
        if (is_needed) sum = add_counts{}(sum, static_cast<index_t>(seen & count_bits));
        return totals != 0;
      }
      __nanosleep(Tuning::look_back_pause_ns);
    }
  }

  [[nodiscard]] __device__ index_t sum_before(index_t own) const {
    index_t sum = 0;
    index_t tile = own - 1 - lane_id();
    while (!add_window(tile, sum)) tile -= warp_threads;
    return warp_total(sum);
  }

  launch_state* state_;
  counter earlier_tiles_;
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
