// The least few of each row. For a long row, one read finds the least key of each tile. The k least
// keys are all in the k best tiles, so one block then reads only about that many again.
#pragma once

#include <algorithm>
#include <bit>
#include <sluice/backend/common/sort_limits.hpp>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/sort/best_tiles.cuh>
#include <sluice/backend/cuda/sort/least_in_warp.cuh>
#include <sluice/backend/cuda/sort/tile_minima.cuh>
#include <sluice/flow/grouping.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

/// Rows that are cut into tiles of 2^shift keys. The last tile of each may be short.
struct tiled_rows {
  extent height;
  unsigned width;
  int shift;

  [[nodiscard]] SLUICE_FN unsigned tiles() const { return ((width - 1) >> shift) + 1; }
  /// The warps that read a row.
  [[nodiscard]] SLUICE_FN unsigned spans() const { return ((width - 1) / minima_span::keys) + 1; }
};

/// All lanes call, with a warp's `held_keys` of shared memory.
template <reader Keys>
__device__ __forceinline__ void span_tile_minima(const Keys& keys, const tiled_rows& rows,
                                                 index_t row, unsigned span, key_word_t<Keys>* held,
                                                 key_word_t<Keys>* minima) {
  const unsigned first = span * minima_span::keys;
  gpu::span_minima(keys, (row * rows.width) + first, rows.width - first, rows.shift, held,
                   minima + (row * rows.tiles()) + (first >> rows.shift));
}

template <reader Keys>
__global__ void __launch_bounds__(block_threads)
    row_minima_kernel(Keys keys, tiled_rows rows, key_word_t<Keys>* minima) {
  __shared__ key_word_t<Keys> held[block_warps][minima_span::held_keys];
  const unsigned span = (blockIdx.x * block_warps) + warp_id();
  const unsigned row = span / rows.spans();
  if (row >= rows.height.get()) return;
  gpu::span_tile_minima(keys, rows, row, span - (row * rows.spans()), held[warp_id()], minima);
}

/// If one block read all of a longer row, the last few blocks would leave the GPU idle too long.
inline constexpr unsigned longest_row_for_block = 16384;

/// A block takes a row, and finds its minima too unless it `has_minima`. Its dynamic shared memory
/// first has the keys for that, and afterwards the entries and the best tiles.
template <reader Keys, writer Writer>
__global__ void __launch_bounds__(most_selecting_threads)
    least_in_tiles_kernel(Keys keys, tiled_rows rows, key_word_t<Keys>* minima, bool has_minima,
                          unsigned k, Writer out) {
  using key = key_word_t<Keys>;
  extern __shared__ uint4 selection_memory[];
  __shared__ unsigned size;
  const index_t row = blockIdx.x;
  if (row >= rows.height.get()) return;
  const index_t start = row * rows.width;
  if (!has_minima) {
    key* const held =
        reinterpret_cast<key*>(selection_memory) + (warp_id() * minima_span::held_keys);
#pragma unroll 1
    for (unsigned span = warp_id(); span < rows.spans(); span += blockDim.x / warp_threads) {
      gpu::span_tile_minima(keys, rows, row, span, held, minima);
    }
    __syncthreads();
  }
  minima += row * rows.tiles();

  best_tiles<key> best(selection_memory, size, k);
  best.start(rows.tiles(), [&](unsigned tile) { return minima[tile]; });
  best.open(rows.shift, rows.width, [&](unsigned column) { return keys(start + column).value; });
  best.rank([&](unsigned place, unsigned column) { out.put((row * k) + place, start + column); });
}

template <reader Keys, writer Writer>
void least_in_long_rows(execution& exec, const Keys& keys, const tiled_rows& rows, unsigned k,
                        const Writer& out) {
  using key = key_word_t<Keys>;
  const index_t height = max_index(rows.height.bound, 1);
  auto* minima = exec.temporary<key>(rows.height.bound * rows.tiles());
  if (exec.planning()) return;

  // Many rows are fastest in small blocks, and a few in large ones that all run at once.
  const index_t resident = index_t{most_selecting_threads} * exec.multiprocessors();
  const auto useful = static_cast<unsigned>(min_index(resident / height, rows.tiles() / 2));
  const unsigned threads = std::clamp(std::max(std::bit_ceil(k), std::bit_floor(useful)),
                                      unsigned{warp_threads}, unsigned{most_selecting_threads});
  const bool fills_gpu = 2 * height * threads >= resident || exec.treats_inputs_as_long();
  const bool has_minima =
      !fills_gpu || threads > block_threads || rows.width > longest_row_for_block;
  if (has_minima || exec.preloading()) {
    gpu::launch(exec, row_minima_kernel<Keys>, cuda::ceil_div(height * rows.spans(), block_warps),
                block_threads, keys, rows, minima);
  }
  const std::size_t bytes =
      std::max(best_tiles<key>::bytes_for(threads),
               has_minima ? 0 : threads / warp_threads * sizeof(key) * minima_span::held_keys);
  gpu::launch(exec, least_in_tiles_kernel<Keys, Writer>, height, {threads, bytes}, keys, rows,
              minima, has_minima, k, out);
}

}  // namespace gpu

template <gpu_execution Exec, dense_flow Flow, writer Writer>
void least_in_rows(Exec& exec, const Flow& keys, const equal_groups& rows, index_t k,
                   const Writer& out) {
  const auto width = static_cast<unsigned>(rows.size);
  if (width <= gpu::widest_tournament && k <= gpu::warp_threads) {
    exec.note_call("row tournament kernel");
    const index_t warp_rows = min_index(gpu::warp_threads / k, gpu::most_tournament_rows);
    gpu::launch(exec, gpu::least_in_warp_kernel<typename Flow::items_type, Writer>,
                max_index(cuda::ceil_div(rows.count.bound, gpu::tournament_warps * warp_rows), 1),
                gpu::tournament_warps * gpu::warp_threads, keys.items, rows.count, width,
                static_cast<unsigned>(k), static_cast<unsigned>(warp_rows), out);
  } else {
    exec.note_call("row minima and selection kernels");
    gpu::least_in_long_rows(exec, keys.items, {rows.count, width, row_tile_shift(width, k)},
                            static_cast<unsigned>(k), out);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
