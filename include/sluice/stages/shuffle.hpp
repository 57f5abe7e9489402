#pragma once

#include <cuda/std/array>
#include <cuda/std/bit>
#include <sluice/algorithms/compact.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// A Feistel network permutes the numbers under a power of two, and applying it until the result is
/// under the length permutes those. It stores nothing. Thrust's needs the length on the host.
struct shuffled_position {
  static constexpr int rounds = 8;
  /// With fewer, some orders of a few items would be far likelier than others.
  static constexpr int fewest_bits = 8;

  extent length;
  cuda::std::array<std::uint32_t, rounds> keys{};

  shuffled_position(const extent& items, std::uint64_t seed) : length(items) {
    // SplitMix64, so that neighbouring seeds give unrelated keys.
    for (std::uint32_t& key : keys) {
      seed += 0x9E3779B97F4A7C15;
      std::uint64_t mixed = (seed ^ (seed >> 30)) * 0xBF58476D1CE4E5B9;
      mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
      key = static_cast<std::uint32_t>(mixed >> 32);
    }
  }

  SLUICE_FN index_t operator()(index_t position) const {
    const auto n = static_cast<std::uint64_t>(length.get());
    const auto bits = static_cast<int>(cuda::std::bit_width((n - 1) | ((1U << fewest_bits) - 1)));
    auto at = static_cast<std::uint64_t>(position);
    for (at = permute(at, bits); at >= n;) at = permute(at, bits);
    return static_cast<index_t>(at);
  }

 private:
  [[nodiscard]] SLUICE_FN std::uint64_t permute(std::uint64_t number, int bits) const {
    const int low_bits = bits / 2;
    auto high = static_cast<std::uint32_t>(number >> low_bits);
    auto low = static_cast<std::uint32_t>(number) & ((1U << low_bits) - 1);
    for (int round = 0; round < rounds; round += 2) {
      high ^= scramble(low ^ keys[round]) >> (32 - (bits - low_bits));
      low ^= scramble(high ^ keys[round + 1]) >> (32 - low_bits);
    }
    return (std::uint64_t{high} << low_bits) | low;
  }

  SLUICE_FN static std::uint32_t scramble(std::uint32_t word) {
    word *= 0x85EBCA6BU;
    return (word ^ (word >> 15)) * 0xC2B2AE35U;
  }
};

struct shuffle_stage : positional_stage {
  static constexpr const char* name = "shuffle";

  std::uint64_t seed;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    const auto dense = detail::compact_items(exec, in, name);
    return detail::pick_items<dense.sized>(dense, shuffled_position(dense.length, seed),
                                           dense.length);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The items in a pseudo-random order, which depends only on `seed` and on their number.
template <detail::integer Seed>
[[nodiscard]] auto shuffle(Seed seed) {
  return detail::make_closure(detail::shuffle_stage{{}, static_cast<std::uint64_t>(seed)});
}

}  // namespace sluice::inline SLUICE_ABI
