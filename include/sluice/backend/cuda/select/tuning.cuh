#pragma once

#include <sluice/backend/cuda/common/tuning.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

struct select_tuning : tuning {
  static constexpr std::size_t scatter_batch_bytes = 16;
  /// The most that a warp flags at once.
  static constexpr int most_mask_rows = 256;
  static constexpr std::size_t flagged_bytes = 16384;
  static constexpr int wide_blocks = 5;  // on one multiprocessor, with vector loads

  /// The largest item that is held in shared memory.
  static constexpr std::size_t largest_held_item = 16;
  /// A span's survivors can wait beside the next span's if they fit in this many further bytes.
  static constexpr std::size_t spare_bytes = 512;
  /// A warp's span of items that are read twice, so that the second read hits the L2 cache.
  static constexpr std::size_t reread_bytes = 4096;

  /// A table is tested ahead of a gather if it outgrows the L2 cache, and if reading it in order
  /// costs less than the lookups would.
  static constexpr index_t least_flagged_table_bytes = index_t{32} << 20;
  static constexpr index_t flagged_bytes_per_lookup = 16;

  /// Up to this many tiles of flags, a launch of CUB's scan costs more than it saves.
  static constexpr index_t most_block_scanned_tiles = 2048;

  /// Up to this many positions, a stored filter takes a kernel with no loops.
  static constexpr index_t small_select_items = index_t{1} << 18;
  static constexpr int small_select_rows = 4;
  static constexpr int small_select_blocks = 2;  // on one multiprocessor
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
