// The tuning constants that the families of kernels share. All tunings were measured on an H200.
// Other architectures take the same values, which fit in every GPU's 48 KiB of shared memory.
#pragma once

#include <sluice/base/config.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

inline constexpr int warp_threads = 32;
inline constexpr int block_warps = 8;
inline constexpr int block_threads = block_warps * warp_threads;

/// Spans are counted in rows: 32 positions, one for each lane, and one word of a bitmask.
struct tuning {
  /// The bytes that a thread loads before it uses the first.
  static constexpr std::size_t flag_batch_bytes = 64;
  static constexpr std::size_t visit_batch_bytes = 32;
  static constexpr int children_batch = 4;
  static constexpr int most_batched = 8;
  /// Whether a lane may visit consecutive narrow items, which would scatter any stores it makes.
  static constexpr bool visits_vectors = false;

  /// A warp's span in a single-pass kernel. Small inputs take the short end, to fill the GPU.
  static constexpr int fewest_tile_rows = 4;
  /// The blocks of a single-pass kernel on one multiprocessor, which caps their registers: for
  /// plain memory, for other readers, and for items too large for either.
  static constexpr int plain_blocks = 6;
  static constexpr int fused_blocks = 4;
  static constexpr int large_item_blocks = 2;
  static constexpr std::size_t plain_steps_bytes = 32;  // of captures; a gather has more
  /// A warp's shared memory for the items that await their write.
  static constexpr std::size_t held_bytes = 4096;
  static constexpr unsigned look_back_pause_ns = 50;

  static constexpr int most_visited_rows = 32;
  static constexpr int most_joined_spans = 1 << 14;
  /// A loop's grid, as a multiple of the blocks that fit on the GPU at once. A length on the
  /// device takes one wave, since most of a longer grid might find nothing to do.
  static constexpr int visit_waves = 32;

  /// Below this many items, one launch of ours beats cub::DeviceTransform and a second launch.
  static constexpr index_t transform_items = index_t{1} << 22;
  static constexpr std::size_t largest_transformed_item = 32;
};

/// How many `T` fit in `bytes`: a power of two from 1 to `most`.
template <class T>
SLUICE_FN consteval int items_in(std::size_t bytes, int most) {
  int items = 1;
  while (items < most && sizeof(T) * 2 * items <= bytes) items *= 2;
  return items;
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
