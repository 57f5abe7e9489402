#pragma once

#include <sluice/backend/cuda/common/tuning.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// One block on each multiprocessor, which takes all of its shared memory.
struct key_tuning {
  static constexpr int threads = 1024;
  static constexpr int warps = threads / warp_threads;
  static constexpr int static_bytes = 10 * 1024;  // the most that a kernel declares
  static constexpr int most_slots = 32 * threads;

  static constexpr int sample_rows = 8;
  static constexpr int sample_slots = 12 * threads;
  /// A key that the sample has this often is a heavy hitter.
  static constexpr int heavy_count = 6;
  static constexpr int most_heavy_slots = 2048;

  static constexpr std::size_t fold_batch_bytes = 64;
  static constexpr int most_fold_rows = 8;
  static constexpr int most_copies = 128;
  static constexpr int fold_probes = 8;
  static constexpr float most_fold_load = 0.8F;
  /// The global table behind the blocks' own, where partitioning can take over.
  static constexpr index_t spill_slots = 1 << 17;
  static constexpr index_t spill_probes = 64;

  /// Partitioning takes scratch for every item, so it needs a limit on the keys that is at least
  /// this share of those.
  static constexpr index_t most_items_per_key = 8;
  static constexpr index_t fewest_partitioned_keys = 1 << 19;
  static constexpr std::size_t tile_row_bytes = 128;
  static constexpr int most_tile_rows = 16;
  static constexpr std::size_t part_batch_bytes = 32;
  static constexpr int most_part_rows = 2;
  static constexpr int part_probes = 128;
  static constexpr float most_part_load = 0.65F;
  /// An emptier table takes fewer probes, which pays while a part has this many items of each tile.
  static constexpr float least_part_load = 0.26F;
  static constexpr float least_piece_items = 16;

  /// From here on a table for look-ups outgrows the L2 cache, and is built in parts.
  static constexpr index_t fewest_keys_for_parts = 1 << 22;

  /// With these, short inputs take every code path.
  static constexpr int blocks_in_tests = 3;
  static constexpr int table_bytes_in_tests = 8192;
  static constexpr index_t spill_slots_in_tests = 2048;
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
