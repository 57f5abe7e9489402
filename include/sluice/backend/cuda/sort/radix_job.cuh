// What the two kernels of the radix sort share.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/common/sort_limits.hpp>
#include <sluice/backend/cuda/common/grid_state.cuh>
#include <sluice/backend/cuda/common/warp.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

inline constexpr int radix_bits = 8;
inline constexpr int radix_digits = 1 << radix_bits;

struct radix_tuning {
  static constexpr int warps = 16;
  static constexpr int threads = warps * warp_threads;

  /// A thread holds one item of each row of a tile. Long tiles give each digit a long run to write.
  static constexpr int most_rows = 36;
  static constexpr int item_registers = 72;
  /// The earlier tiles that a look-back reads at once.
  static constexpr int look_back_window = 8;

  /// The counting kernel's shared memory: copies of its counters, or all the keys of a short input.
  static constexpr std::size_t count_bytes = 32768;
  static constexpr int count_blocks = 3;  // on one multiprocessor
  static constexpr int count_loads = 16;
  static constexpr int longest_short_input = 8192;
};

/// A payload's bytes, so that types of one size and alignment share the kernels.
template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) payload_words {
  using word = word_t<min_index(Alignment, sizeof(std::uint32_t))>;
  static constexpr int count = Size / sizeof(word);
  word words[count];
};

/// All zero before the sort.
template <std::unsigned_integral Bits>
struct radix_counters {
  unsigned digits[sizeof(Bits)][radix_digits];
  unsigned tickets[sizeof(Bits)];
  unsigned finished_tiles[sizeof(Bits)];
};

template <std::unsigned_integral Bits, class Payload>
struct radix_arrays {
  Bits* keys;
  Payload* payload;
};

/// The order of keys is that of `Order::of_raw(key) ^ flips`.
template <class Order, class Payload>
struct radix_job {
  using bits = typename Order::bits;
  static constexpr bool has_payload = !std::is_same_v<Payload, no_payload>;
  static constexpr int item_bytes = sizeof(bits) + (has_payload ? sizeof(Payload) : 0);
  /// Tiles grow by this many rows at a time.
  static constexpr int row_group = item_bytes <= 12 ? 4 : 2;

  static consteval int rows_in_registers() {
    int registers = sizeof(bits) <= sizeof(std::uint32_t) ? 1 : 2;
    if constexpr (has_payload) registers += Payload::count;
    const index_t rows = radix_tuning::item_registers / registers / row_group * row_group;
    return static_cast<int>(min_index(rows, radix_tuning::most_rows));
  }

  extent length;
  bits flips;
  const bits* keys;
  const Payload* payload;
  radix_arrays<bits, Payload> sorted;
  radix_arrays<bits, Payload> spare;
  radix_counters<bits>* counters;
  counter* tile_states;  // one for each tile and digit
  int longest_short_input;
  int blocks;
  int most_rows;  // that fit in shared memory

  [[nodiscard]] __device__ bits sort_bits(bits key) const {
    return static_cast<bits>(Order::of_raw(key) ^ flips);
  }

  [[nodiscard]] SLUICE_FN index_t waves(index_t n) const {
    return max_index(1, cuda::ceil_div(n, index_t{blocks} * most_rows * radix_tuning::threads));
  }

  /// The rows of a tile: the fewest that take no more waves of tiles than the most would.
  [[nodiscard]] __device__ int rows(index_t n) const {
    const index_t group_items = waves(n) * blocks * row_group * radix_tuning::threads;
    return static_cast<int>(cuda::ceil_div(n, group_items)) * row_group;
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
