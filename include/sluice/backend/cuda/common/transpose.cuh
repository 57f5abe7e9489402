// Stores a flow whose reader or writer goes down the columns of a matrix, through tiles in shared
// memory.
#pragma once

#include <bit>
#include <cuda/cmath>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/warp.cuh>
#include <sluice/flow/matrix_layout.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// The width of the matrix, if a reader or writer finds neighbours in memory down its columns.
/// Else 0.
template <class Access>
index_t column_major_width([[maybe_unused]] const Access& access) {
  if constexpr (strided_access<Access>) {
    const auto& offset = access.offset;
    return offset.row_stride < offset.col_stride && offset.cols.value() > 1 ? offset.cols.value()
                                                                            : 0;
  } else {
    return 0;
  }
}

/// Positions, seen as a row-major matrix that is cut into tiles.
template <class T>
struct transposition {
  static constexpr int thread_items = items_in<T>(64, 16);
  static constexpr int tile_bits = std::countr_zero(unsigned{thread_items * block_threads});

  /// Where an item is in its tile, and in shared memory.
  struct cell {
    int row;
    int col;
    int spread;
  };

  index_t rows;
  index_t cols;
  index_t col_tiles;
  int col_bits;  // a tile has 1 << col_bits columns
  bool reads_down;
  bool writes_down;
  /// Those of thread 0, along the rows and down the columns. Another thread's have no bit in common
  /// with these.
  cell steps[2][thread_items];

  /// Tiles are square, or as narrow or flat as the matrix.
  transposition(index_t n, index_t width, bool reads_columns, bool writes_columns)
      : rows(n / width), cols(width), reads_down(reads_columns), writes_down(writes_columns) {
    const auto bits_for = [](index_t count) {
      return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
    };
    col_bits = std::min(bits_for(cols), std::max(tile_bits / 2, tile_bits - bits_for(rows)));
    col_tiles = cuda::ceil_div(cols, index_t{1} << col_bits);
    for (const bool down : {false, true}) {
      for (int i = 0; i < thread_items; ++i) steps[down][i] = cell_of(i * block_threads, down);
    }
  }

  [[nodiscard]] SLUICE_FN cell cell_of(int number, bool down) const {
    const int row_bits = tile_bits - col_bits;
    const int row = down ? number & ((1 << row_bits) - 1) : number >> col_bits;
    const int col = down ? number >> row_bits : number & ((1 << col_bits) - 1);
    const int place = (row << col_bits) + col;
    // Folding the higher bits in spreads a column over the banks, whatever the tile's shape.
    return {row, col, place ^ (((place >> 5) ^ (place >> 10)) % warp_threads)};
  }

  [[nodiscard]] index_t tiles() const {
    return col_tiles * cuda::ceil_div(rows, index_t{1} << (tile_bits - col_bits));
  }

  /// Calls `f(i, spread, row, col)` for this thread's items of the block's tile, which neighbouring
  /// threads take `Down` its columns or along its rows.
  template <bool Down, std::invocable<int, int, index_t, index_t> F>
  __device__ __forceinline__ void for_own_items(const F& f) const {
    const cell own = cell_of(static_cast<int>(threadIdx.x), Down);
    const unsigned tile_row = blockIdx.x / static_cast<unsigned>(col_tiles);
    const index_t top = (index_t{tile_row} << (tile_bits - col_bits)) + own.row;
    const index_t left = ((blockIdx.x - (tile_row * col_tiles)) << col_bits) + own.col;
    const auto height = static_cast<int>(min_index(rows - top, 1 << tile_bits));
    const auto width = static_cast<int>(min_index(cols - left, 1 << tile_bits));
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      const cell step = steps[Down][i];
      if (step.row < height && step.col < width) {
        f(i, own.spread ^ step.spread, top + static_cast<unsigned>(step.row),
          left + static_cast<unsigned>(step.col));
      }
    }
  }
};

/// Going down columns, the coordinates are the matrix's own, which saves a division.
template <bool Down, class Items, class T>
__device__ __forceinline__ void read_tile(const Items& items, const transposition<T>& matrix,
                                          slot<T>* tile) {
  slot<T> own[transposition<T>::thread_items];
  gpu::blank(own);
  matrix.template for_own_items<Down>([&](int i, int /*spread*/, index_t row, index_t col) {
    const index_t position = (row * matrix.cols) + col;
    if constexpr (Down) {
      const item<read_t<typename Items::reader_type>> raw{
          items.read.storage(items.read.offset.at(row, col)).value, position, position};
      own[i].fill(items.steps.replay(raw).value);
    } else {
      own[i].fill(items(position).value);
    }
  });
  matrix.template for_own_items<Down>([&](int i, int spread, index_t /*row*/, index_t /*col*/) {
    tile[spread].fill(own[i].value);
  });
}

template <bool Down, class T, writer Writer>
__device__ __forceinline__ void write_tile(const slot<T>* tile, const transposition<T>& matrix,
                                           const Writer& out) {
  matrix.template for_own_items<Down>([&](int /*i*/, int spread, index_t row, index_t col) {
    if constexpr (Down) {
      out.storage.put(out.offset.at(row, col), tile[spread].value);
    } else {
      out.put((row * matrix.cols) + col, tile[spread].value);
    }
  });
}

template <class Items, writer Writer>
__global__ void __launch_bounds__(block_threads)
    transpose_kernel(Items items, transposition<typename Items::value_type> matrix,
                     sink<Writer> to) {
  using value = typename Items::value_type;
  constexpr int thread_items = transposition<value>::thread_items;
  alignas(value) __shared__ std::byte bytes[sizeof(value) * thread_items * block_threads];
  auto* const tile = reinterpret_cast<slot<value>*>(bytes);

  constexpr bool may_read_down = strided_access<typename Items::reader_type>;
  if (may_read_down && matrix.reads_down) {
    gpu::read_tile<may_read_down>(items, matrix, tile);
  } else {
    gpu::read_tile<false>(items, matrix, tile);
  }
  __syncthreads();
  if (strided_access<Writer> && matrix.writes_down) {
    gpu::write_tile<strided_access<Writer>>(tile, matrix, to.out);
  } else {
    gpu::write_tile<false>(tile, matrix, to.out);
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) to.limits.finish(matrix.rows * matrix.cols);
}

/// Stores the items if the reader or the writer goes down columns, and says whether it did.
template <class Items, writer Writer>
bool try_transpose([[maybe_unused]] execution& exec, [[maybe_unused]] const Items& items,
                   [[maybe_unused]] index_t n, [[maybe_unused]] const sink<Writer>& to) {
  using value = typename Items::value_type;
  if constexpr ((strided_access<typename Items::reader_type> || strided_access<Writer>) &&
                light_value<value>) {
    const index_t read_width = gpu::column_major_width(items.read);
    const index_t write_width = gpu::column_major_width(to.out);
    const index_t width = max_index(read_width, write_width);
    if (width == 0 || n == 0 || n % width != 0 || n > to.limits.capacity ||
        to.limits.start != nullptr)
      return false;
    exec.note_call("transpose kernel");
    const transposition<value> matrix(n, width, read_width == width, write_width == width);
    gpu::launch(exec, transpose_kernel<Items, Writer>, matrix.tiles(), block_threads, items, matrix,
                to);
    return true;
  } else {
    return false;
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
