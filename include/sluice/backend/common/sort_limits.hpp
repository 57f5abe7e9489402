#pragma once

#include <sluice/base/config.hpp>

namespace sluice::detail::inline SLUICE_LIB {

/// Stands for the payload of a sort that moves only keys.
struct no_payload {};

/// `tile_minima` takes tiles of up to 2^10 items.
inline constexpr int widest_tile_shift = 10;

/// The most keys for `least_positions`. Among more, one block would be slower than a sort.
inline constexpr index_t longest_selection = index_t{1} << 17;

/// The longest row that one block sorts on chip.
inline constexpr int longest_short_row = 4096;

}  // namespace sluice::detail::inline SLUICE_LIB
