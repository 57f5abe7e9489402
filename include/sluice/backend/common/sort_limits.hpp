#pragma once

#include <sluice/base/config.hpp>

namespace sluice::detail::inline SLUICE_LIB {

/// Stands for the payload of a sort that moves only keys.
struct no_payload {};

/// `tile_minima` takes tiles of 2^2 to 2^9 items.
inline constexpr int widest_tile_shift = 9;

/// The longest row that one block sorts on chip.
inline constexpr int longest_short_row = 4096;

/// Merging longer rows than this takes more passes than radix sorts of all the rows together.
inline constexpr index_t longest_merged_row = index_t{1} << 18;

/// The most that `least_in_rows` keeps of a row, and `least_of_all` of all.
inline constexpr int most_kept_of_row = 1024;

/// Whether `least_in_rows` takes this k. For a greater one, a sort of the row is as fast.
constexpr bool is_few_of_row(index_t width, index_t k) {
  if (width <= 1024 && k <= 32) return width >= 32 + (6 * k);
  return k <= most_kept_of_row && k <= width / 16;
}

/// The base 2 logarithm of the tiles in which `least_in_rows` looks at a row. It reads the least
/// key of every tile, and then all the keys of about k tiles.
constexpr int row_tile_shift(index_t width, index_t k) {
  int shift = 2;
  while (shift < widest_tile_shift && k <= width >> ((2 * shift) + 1)) ++shift;
  return shift;
}

}  // namespace sluice::detail::inline SLUICE_LIB
