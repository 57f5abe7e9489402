// A loop over the cells of a grid. A thread takes a few cells of one column, so it divides nothing,
// and what it reads of the rows above and below stays in the L1 cache.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/warp.cuh>
#include <sluice/flow/flow.hpp>
#include <sluice/functional/coordinates.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Its items are the coordinates of their positions, in two or more dimensions.
template <class R>
concept reads_cells = requires(const R& read, index_t i) { read.coordinates.in_row(i, i); };

struct cell_tiles {
  static constexpr int cols = 64;
  static constexpr int thread_rows = 4;
  static constexpr int rows = thread_rows * (block_threads / cols);
  /// Smaller grids would leave too much of their tiles empty.
  static constexpr index_t fewest_across = 4;

  index_t height;
  index_t width;

  [[nodiscard]] SLUICE_FN index_t across() const { return cuda::ceil_div(width, index_t{cols}); }
  [[nodiscard]] index_t down() const { return cuda::ceil_div(height, index_t{rows}); }
};

template <class Items, class F>
__global__ void __launch_bounds__(block_threads)
    for_each_cell_kernel(Items items, cell_tiles tiles, fixed_divisor across, F f) {
  const index_t tile_row = across.quotient(blockIdx.x);
  const index_t col = ((blockIdx.x - (tile_row * across.value())) * cell_tiles::cols) +
                      (threadIdx.x % cell_tiles::cols);
  const index_t top =
      (tile_row * cell_tiles::rows) + (threadIdx.x / cell_tiles::cols * cell_tiles::thread_rows);
  if (col >= tiles.width) return;
#pragma unroll
  for (int i = 0; i < cell_tiles::thread_rows; ++i) {
    if (top + i >= tiles.height) return;
    const index_t position = ((top + i) * tiles.width) + col;
    const item<read_t<typename Items::reader_type>> cell{
        items.read.coordinates.in_row(top + i, col), position, position};
    items.steps.visit(cell, f);
  }
}

/// Calls `f(item)` for the survivors if they are whole rows of a large grid, and says whether it
/// did.
template <class Items, class F>
  requires reads_cells<typename Items::reader_type>
bool try_for_each_cell(execution& exec, const Items& items, const extent& length, const F& f) {
  const index_t width = items.read.coordinates.width();
  const cell_tiles tiles{length.bound / width, width};
  if (length.device_value != nullptr || length.bound % width != 0 ||
      min_index(tiles.across(), tiles.down()) < cell_tiles::fewest_across ||
      tiles.across() * tiles.down() > cuda::std::numeric_limits<int>::max()) {
    return false;
  }
  exec.note_call("kernel that visits tiles of a grid");
  gpu::launch(exec, for_each_cell_kernel<Items, F>, tiles.across() * tiles.down(), block_threads,
              items, tiles, fixed_divisor(tiles.across()), f);
  return true;
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
