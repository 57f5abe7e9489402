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

  /// Where an item is in its tile, and how far that is from the tile's corner: in shared memory,
  /// in positions, and in the storage of a matrix that is walked down its columns.
  struct cell {
    int row;
    int col;
    int spread;
    index_t position;
    index_t offset;
  };

  /// How the threads read a tile, or write it: neighbours go along its rows, or down its columns.
  struct walk {
    bool is_down;
    index_t row_stride;
    index_t col_stride;
    /// Those of thread 0, so that a thread multiplies only for its first. Another thread's rows and
    /// columns have no bit in common with these.
    cell steps[thread_items];
  };

  index_t rows;
  index_t cols;
  index_t col_tiles;
  int col_bits;  // a tile has 1 << col_bits columns
  walk reading;
  walk writing;

  /// Tiles are square, or as narrow or flat as the matrix.
  template <reader Reader, writer Writer>
  transposition(index_t n, index_t width, const Reader& read, const Writer& out)
      : rows(n / width), cols(width) {
    const auto bits_for = [](index_t count) {
      return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
    };
    col_bits = std::min(bits_for(cols), std::max(tile_bits / 2, tile_bits - bits_for(rows)));
    col_tiles = cuda::ceil_div(cols, index_t{1} << col_bits);
    reading = walk_for(read);
    writing = walk_for(out);
  }

  [[nodiscard]] index_t tiles() const {
    return col_tiles * cuda::ceil_div(rows, index_t{1} << (tile_bits - col_bits));
  }

  /// Calls `f(i, exists, cell)` for this thread's cells of the block's tile. Positions and offsets
  /// count from the start of the matrix.
  template <std::invocable<int, bool, cell> F>
  __device__ __forceinline__ void for_own_cells(const walk& way, const F& f) const {
    const cell own = cell_of(static_cast<int>(threadIdx.x), way);
    const unsigned tile_row = blockIdx.x / static_cast<unsigned>(col_tiles);
    const index_t top = (index_t{tile_row} << (tile_bits - col_bits)) + own.row;
    const index_t left = ((blockIdx.x - (tile_row * col_tiles)) << col_bits) + own.col;
    const auto height = static_cast<int>(min_index(rows - top, 1 << tile_bits));
    const auto width = static_cast<int>(min_index(cols - left, 1 << tile_bits));
    const index_t position = (top * cols) + left;
    const index_t offset = (top * way.row_stride) + (left * way.col_stride);
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      const cell& step = way.steps[i];
      f(i, step.row < height && step.col < width,
        cell{own.row + step.row, own.col + step.col, own.spread ^ step.spread,
             position + step.position, offset + step.offset});
    }
  }

 private:
  template <class Access>
  [[nodiscard]] walk walk_for([[maybe_unused]] const Access& access) const {
    walk way{};
    if constexpr (strided_access<Access>) {
      if (gpu::column_major_width(access) == cols)
        way = {true, access.offset.row_stride, access.offset.col_stride, {}};
    }
    for (int i = 0; i < thread_items; ++i) way.steps[i] = cell_of(i * block_threads, way);
    return way;
  }

  [[nodiscard]] SLUICE_FN cell cell_of(int number, const walk& way) const {
    const int row_bits = tile_bits - col_bits;
    const int row = way.is_down ? number & ((1 << row_bits) - 1) : number >> col_bits;
    const int col = way.is_down ? number >> row_bits : number & ((1 << col_bits) - 1);
    const int place = (row << col_bits) + col;
    // Folding the higher bits in spreads a column over the banks, whatever the tile's shape.
    const int spread = place ^ (((place >> 5) ^ (place >> 10)) % warp_threads);
    return {row, col, spread, (row * cols) + col, (row * way.row_stride) + (col * way.col_stride)};
  }
};

template <bool Down, class Items, class T>
__device__ __forceinline__ void read_tile(const Items& items, const transposition<T>& matrix,
                                          slot<T>* tile) {
  using cell = typename transposition<T>::cell;
  slot<T> own[transposition<T>::thread_items];
  gpu::blank(own);
  matrix.for_own_cells(matrix.reading, [&](int i, bool exists, const cell& at) {
    if (!exists) return;
    if constexpr (Down) {
      const item<read_t<typename Items::reader_type>> raw{items.read.storage(at.offset).value,
                                                          at.position, at.position};
      own[i].fill(items.steps.replay(raw).value);
    } else {
      own[i].fill(items(at.position).value);
    }
  });
  matrix.for_own_cells(matrix.reading, [&](int i, bool /*exists*/, const cell& at) {
    tile[at.spread].fill(own[i].value);
  });
}

template <bool Down, class T, writer Writer>
__device__ __forceinline__ void write_tile(const slot<T>* tile, const transposition<T>& matrix,
                                           const Writer& out) {
  using cell = typename transposition<T>::cell;
  slot<T> own[transposition<T>::thread_items];
  matrix.for_own_cells(matrix.writing, [&](int i, bool /*exists*/, const cell& at) {
    own[i].fill(tile[at.spread].value);
  });
  matrix.for_own_cells(matrix.writing, [&](int i, bool exists, const cell& at) {
    if (!exists) return;
    if constexpr (Down) {
      out.storage.put(at.offset, own[i].value);
    } else {
      out.put(at.position, own[i].value);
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
  if (may_read_down && matrix.reading.is_down) {
    gpu::read_tile<may_read_down>(items, matrix, tile);
  } else {
    gpu::read_tile<false>(items, matrix, tile);
  }
  __syncthreads();
  if (strided_access<Writer> && matrix.writing.is_down) {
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
    const index_t width =
        max_index(gpu::column_major_width(items.read), gpu::column_major_width(to.out));
    if (width == 0 || n == 0 || n % width != 0 || n > to.limits.capacity ||
        to.limits.start != nullptr)
      return false;
    exec.note_call("transpose kernel");
    const transposition<value> matrix(n, width, items.read, to.out);
    gpu::launch(exec, transpose_kernel<Items, Writer>, matrix.tiles(), block_threads, items, matrix,
                to);
    return true;
  } else {
    return false;
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
