// The least few of each row. For a long row, one read finds the least key of each tile. The k least
// keys are all in the k best tiles, so one block then reads only about that many again.
#pragma once

#include <algorithm>
#include <bit>
#include <sluice/backend/common/sort_limits.hpp>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/sort/least_entries.cuh>
#include <sluice/backend/cuda/sort/least_in_warp.cuh>
#include <sluice/flow/grouping.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

/// Rows that are cut into tiles of 2^shift keys. The last tile of each may be short.
struct tiled_rows {
  static constexpr int lane_keys = 16;
  static constexpr unsigned warp_keys = lane_keys * warp_threads;
  static constexpr unsigned held_keys = warp_keys + lane_keys;  // padded against bank conflicts

  extent height;
  unsigned width;
  int shift;

  [[nodiscard]] SLUICE_FN unsigned tiles() const { return ((width - 1) >> shift) + 1; }
  /// The warps that read a row.
  [[nodiscard]] SLUICE_FN unsigned spans() const { return ((width - 1) / warp_keys) + 1; }
};

static_assert(1 << row_tile_shift(unbounded, 1) <= tiled_rows::warp_keys);

/// Takes the least of each 4 of a lane's consecutive keys, and stores those of the first `count`
/// keys' tiles.
template <std::unsigned_integral Key>
__device__ __forceinline__ void store_minima(Key (&least)[4], unsigned count, int shift, Key* out) {
  const unsigned first = lane_id() * tiled_rows::lane_keys;
  if (shift < 4) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (shift == 3 && i % 2 == 1) continue;
      const unsigned column = first + (4 * i);
      if (column < count)
        out[column >> shift] = ::min(least[i], shift == 3 ? least[i | 1] : least[i]);
    }
    return;
  }
  Key all = ::min(::min(least[0], least[1]), ::min(least[2], least[3]));
#pragma unroll 1
  for (int distance = 1; distance < 1 << (shift - 4); distance *= 2) {
    all = ::min(all, __shfl_xor_sync(all_lanes, all, distance));
  }
  if (first < count && (first & ((1U << shift) - 1)) == 0) out[first >> shift] = all;
}

/// The keys pass through a warp's `held_keys` of shared memory, which gives each lane consecutive
/// ones. All lanes call.
template <reader Keys>
__device__ __forceinline__ void span_tile_minima(const Keys& keys, const tiled_rows& rows,
                                                 index_t row, unsigned span, key_word_t<Keys>* held,
                                                 key_word_t<Keys>* minima) {
  using key = key_word_t<Keys>;
  constexpr int items = tiled_rows::lane_keys;
  const unsigned first = span * tiled_rows::warp_keys;
  const unsigned count = rows.width - first;
  const index_t position = (row * rows.width) + first + lane_id();
  key own[items];
#pragma unroll
  for (int i = 0; i < items; ++i) {
    own[i] = ~key{0};
    if (static_cast<unsigned>((i * warp_threads) + lane_id()) < count)
      own[i] = keys(position + (i * warp_threads)).value;
  }
#pragma unroll
  for (int i = 0; i < items; ++i) held[(i * (warp_threads + 1)) + lane_id()] = own[i];
  __syncwarp();
  const key* const run = held + (lane_id() * items) + (lane_id() * items / warp_threads);
  key least[4];
#pragma unroll
  for (int i = 0; i < items; ++i) least[i / 4] = i % 4 == 0 ? run[i] : ::min(least[i / 4], run[i]);
  __syncwarp();
  gpu::store_minima(least, count, rows.shift,
                    minima + (row * rows.tiles()) + (first >> rows.shift));
}

template <reader Keys>
__global__ void __launch_bounds__(block_threads)
    row_minima_kernel(Keys keys, tiled_rows rows, key_word_t<Keys>* minima) {
  __shared__ key_word_t<Keys> held[block_warps][tiled_rows::held_keys];
  const unsigned span = (blockIdx.x * block_warps) + warp_id();
  const unsigned row = span / rows.spans();
  if (row >= rows.height.get()) return;
  gpu::span_tile_minima(keys, rows, row, span - (row * rows.spans()), held[warp_id()], minima);
}

inline constexpr int most_selecting_threads = most_kept_of_row;
/// If one block read all of a longer row, the last few blocks would leave the GPU idle too long.
inline constexpr unsigned longest_row_for_block = 16384;

/// A block takes a row, and finds its minima too unless it `has_minima`. Its dynamic shared memory
/// first has the keys for that, and afterwards the entries and the best tiles.
template <reader Keys, writer Writer>
__global__ void __launch_bounds__(most_selecting_threads)
    least_in_tiles_kernel(Keys keys, tiled_rows rows, key_word_t<Keys>* minima, bool has_minima,
                          unsigned k, Writer out) {
  using key = key_word_t<Keys>;
  using entry = entry_t<key>;
  using selection = least_entries<entry>;
  extern __shared__ uint4 selection_memory[];
  __shared__ unsigned size;
  auto* const entries = reinterpret_cast<entry*>(selection_memory);
  auto* const best_tiles = reinterpret_cast<unsigned*>(entries + (selection::held * blockDim.x));
  const index_t row = blockIdx.x;
  if (row >= rows.height.get()) return;
  const index_t start = row * rows.width;
  if (!has_minima) {
    key* const held =
        reinterpret_cast<key*>(selection_memory) + (warp_id() * tiled_rows::held_keys);
#pragma unroll 1
    for (unsigned span = warp_id(); span < rows.spans(); span += blockDim.x / warp_threads) {
      gpu::span_tile_minima(keys, rows, row, span, held, minima);
    }
    __syncthreads();
  }
  minima += row * rows.tiles();

  selection least(entries, size, k);
  const auto tile_entry = [&](unsigned i) { return gpu::entry_of(minima[i], i); };
  const unsigned tiles =
      least.select(rows.tiles(), least.estimate(rows.tiles(), tile_entry), tile_entry);
  for (unsigned i = threadIdx.x; i < tiles; i += blockDim.x) {
    best_tiles[i] = static_cast<unsigned>(entries[i]) << rows.shift;
  }
  // Each of those tiles has a key that comes before the start of the tile at the limit.
  entry limit = least.limit();
  if (limit != selection::no_limit)
    limit =
        gpu::entry_of(static_cast<key>(limit >> 32), static_cast<unsigned>(limit) << rows.shift);

  const unsigned count = least.select(tiles << rows.shift, limit, [&](unsigned i) {
    const unsigned column = best_tiles[i >> rows.shift] + (i & ((1U << rows.shift) - 1));
    const key read = keys(start + ::min(column, rows.width - 1)).value;
    return column < rows.width ? gpu::entry_of(read, column) : selection::no_limit;
  });
  least.rank(count, [&](unsigned place, entry own) {
    if (place < k) out.put((row * k) + place, start + static_cast<unsigned>(own));
  });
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
  const std::size_t bytes = std::max(
      threads * least_entries<entry_t<key>>::held * (sizeof(entry_t<key>) + sizeof(unsigned)),
      has_minima ? 0 : threads / warp_threads * sizeof(key) * tiled_rows::held_keys);
  least_in_tiles_kernel<<<static_cast<unsigned>(height), threads, bytes, exec.stream()>>>(
      keys, rows, minima, has_minima, k, out);
  execution::check(cudaGetLastError(), "launching a kernel");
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
