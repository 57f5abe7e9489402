// The shapes that the reduction of windows on chip works in.
#pragma once

#include <sluice/flow/grouping.hpp>
#include <sluice/flow/reducer.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct window_tiling {
  static constexpr int chunks = 256;
  static constexpr int granule_chunks = 16;
  static constexpr int tile_granules = (chunks / granule_chunks) - 1;

  int chunk = 0;  // in items

  [[nodiscard]] SLUICE_FN constexpr int granule() const { return granule_chunks * chunk; }
  /// The windows that start in one tile.
  [[nodiscard]] SLUICE_FN constexpr int windows() const { return tile_granules * granule(); }

  /// What is left out of a window of `size` for the rest to fit on chip. It is whole granules, and
  /// lies inside all the windows of a tile if it starts where the next tile does.
  [[nodiscard]] constexpr index_t gap(index_t size) const {
    return max_index(size - windows() - 1, 0) / granule() * granule();
  }
};

/// `totals[g]` is the total of the `size` items from granule g on.
template <class State>
struct window_gaps {
  index_t size = 0;
  const State* totals = nullptr;
};

/// Its chunk is 0 unless the back end of `Exec` has `reduce_window_tiles` for these.
template <class Exec, class Value, class Reducer>
inline constexpr window_tiling window_tiling_for{};

}  // namespace sluice::detail::inline SLUICE_ABI
