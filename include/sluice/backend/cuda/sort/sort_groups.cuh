// Sorts groups of any sizes. One that fits in a warp or a block stays on chip from its load to its
// store. Unlike cub::DeviceSegmentedSort, it never brings the number of each size to the host, and
// many blocks share a long group.
#pragma once

#include <sluice/backend/cuda/sort/merge_groups.cuh>
#include <sluice/backend/cuda/sort/tiny_groups.cuh>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

enum class piece_kind : std::uint8_t { any, run, whole_group };

/// The pieces of a tile. Those of another kind count as empty.
template <piece_kind Kind>
struct listed_rows {
  const group_piece* pieces;
  int column_bits;

  [[nodiscard]] __device__ unsigned start(unsigned row) const { return pieces[row].begin; }
  [[nodiscard]] __device__ unsigned size(unsigned row) const {
    const bool counts = Kind == piece_kind::any || pieces[row].is_run == (Kind == piece_kind::run);
    return counts ? pieces[row].size : 0;
  }
  [[nodiscard]] __device__ tile_cell cell(unsigned n) const {
    const unsigned row = n >> column_bits;
    const unsigned column = n - (row << column_bits);
    return {row, column, start(row) + column, column < size(row)};
  }
};

template <reader Keys>
struct run_writer {
  using value_type = index_t;
  using key = key_word_t<Keys>;

  const Keys& keys;
  sorted_runs<key> runs;

  [[nodiscard]] __device__ item<key> fetch(index_t chosen) const {
    return {keys(chosen).value, chosen, chosen};
  }
  __device__ void put_fetched(index_t position, const item<key>& fetched) const {
    runs.keys[position] = fetched.value;
    runs.positions[position] = static_cast<unsigned>(fetched.position);
  }
};

/// Tile `number` among those of all the classes. The widest come first, since they take longest.
struct piece_tile {
  int size_class = group_lists::greatest_class;
  unsigned first = 0;
  unsigned count = 0;  // 0 past the last tile

  __device__ piece_tile(const group_lists::totals& total, unsigned number) {
#pragma unroll 1
    for (; size_class >= group_lists::least_class; --size_class) {
      const int row_bits = group_lists::greatest_class - size_class;
      const unsigned pieces = total.pieces[size_class];
      const unsigned tiles = (pieces + (1U << row_bits) - 1) >> row_bits;
      if (number < tiles) {
        first = number << row_bits;
        count = ::min(pieces - first, 1U << row_bits);
        return;
      }
      number -= tiles;
    }
  }
};

template <reader Keys, writer Writer>
__global__ void __launch_bounds__(block_threads, short_rows_tuning::least_blocks)
    sort_pieces_kernel(Keys keys, extent length, group_lists lists,
                       sorted_runs<key_word_t<Keys>> runs, Writer out) {
  using tile_type = row_tile<Keys, listed_rows<piece_kind::any>>;
  constexpr unsigned most_pieces = bitonic_tile::size >> group_lists::least_class;
  __shared__ typename tile_type::memory shared;
  __shared__ group_piece pieces[most_pieces];
  if (lists.total->has_bad_offsets != 0) {
    // The pipeline will fail, but its later stages must not follow unwritten positions.
#pragma unroll 1
    for (index_t position = (index_t{blockIdx.x} * block_threads) + threadIdx.x;
         position < length.get(); position += index_t{gridDim.x} * block_threads) {
      out.put(position, position);
    }
    return;
  }
  for (unsigned number = blockIdx.x;; number += gridDim.x) {
    const piece_tile listed(*lists.total, number);
    if (listed.count == 0) return;
    group_piece own{};
    if (threadIdx.x < listed.count)
      own = lists.pieces_of(listed.size_class)[listed.first + threadIdx.x];
    const int run_count = __syncthreads_count(own.is_run);  // the last tile's stores have ended
    if (threadIdx.x < most_pieces) pieces[threadIdx.x] = own;
    __syncthreads();
    tile_type tile(shared, keys, {pieces, listed.size_class}, listed.size_class);
    tile.sort();
    if (run_count > 0)
      tile.store(listed_rows<piece_kind::run>{pieces, listed.size_class},
                 run_writer<Keys>{keys, runs});
    if (run_count < static_cast<int>(listed.count))
      tile.store(listed_rows<piece_kind::whole_group>{pieces, listed.size_class}, out);
  }
}

template <grouping Groups>
__global__ void __launch_bounds__(block_threads)
    list_groups_kernel(Groups groups, group_lists lists) {
  gpu::list_groups(groups, lists, [](unsigned /*begin*/, unsigned /*size*/) {});
}

/// Sorts the listed groups, none of which has more than `longest` keys.
template <reader Keys, writer Writer>
void sort_listed_groups(execution& exec, const Keys& keys, const extent& length,
                        const group_lists& lists, index_t longest, const Writer& out) {
  using key = key_word_t<Keys>;
  const auto room_for_runs = [&](index_t run) {
    const index_t room = longest > run ? length.bound : 0;
    return sorted_runs<key>{exec.temporary<key>(room), exec.temporary<unsigned>(room)};
  };
  auto from = room_for_runs(longest_short_row);
  auto to = room_for_runs(index_t{2} * longest_short_row);
  if (exec.planning()) return;

  constexpr auto sort = sort_pieces_kernel<Keys, Writer>;
  constexpr auto merge = merge_groups_kernel<key, Writer>;
  const index_t tiles = cuda::ceil_div(length.bound, index_t{merged_tile_size});
  gpu::launch(exec, sort, grid_for<sort>(exec, tiles, 2), block_threads, keys, length, lists, from,
              out);
  const index_t blocks = grid_for<merge>(exec, tiles, 1);
  for (index_t run = longest_short_row; run < longest; run *= 2) {
    gpu::launch(exec, merge, blocks, block_threads, lists, static_cast<unsigned>(run), from, to,
                out);
    std::swap(from, to);
  }
}

}  // namespace gpu

/// Equal groups must not be tiny.
template <gpu_execution Exec, dense_flow Flow, grouping Groups, writer Writer>
void sort_groups(Exec& exec, const Flow& keys, const Groups& groups, const Writer& out) {
  exec.note_call("group sort kernels");
  const auto lists = gpu::group_lists::allocate(exec, keys.length.bound);
  const auto blocks_of = [&](int threads) {
    const index_t wanted = cuda::ceil_div(groups.count.bound, index_t{threads});
    return max_index(1, min_index(wanted, index_t{64} * exec.multiprocessors()));
  };
  index_t longest = keys.length.bound;
  if constexpr (std::derived_from<Groups, equal_groups>) {
    longest = groups.size;
    gpu::launch(exec, gpu::list_groups_kernel<Groups>, blocks_of(gpu::block_threads),
                gpu::block_threads, groups, lists);
  } else {
    constexpr int threads = gpu::tiny_group_warps * gpu::warp_threads;
    gpu::launch(exec, gpu::sort_tiny_groups_kernel<typename Flow::items_type, Groups, Writer>,
                blocks_of(threads), threads, keys.items, groups, lists, out);
  }
  gpu::sort_listed_groups(exec, keys.items, keys.length, lists, longest, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
