// Sorts rows that fit in a block, on chip from their load to their store.
//
// A network on 32-bit words takes a third of the instructions of one on keys with their columns. So
// a word has the column in its low bits, and above that only the leading bits in which the tile's
// keys differ. Neighbours that tie on those are then swapped into place. If that takes too long,
// the tile is sorted a digit at a time instead.
#pragma once

#include <cuda/std/bit>
#include <sluice/backend/common/sort_limits.hpp>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/sort/bitonic.cuh>
#include <sluice/backend/cuda/sort/key_entry.cuh>
#include <sluice/backend/cuda/sort/put_picks.cuh>
#include <sluice/flow/grouping.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

struct short_rows_tuning {
  /// Each round moves a key up to two places.
  static constexpr int most_swap_rounds = 8;
  static constexpr int least_blocks = 4;
};

static_assert(longest_short_row <= bitonic_tile::size);

/// A place in one of a tile's rows.
struct tile_cell {
  unsigned row;
  unsigned column;
  unsigned position;
  bool is_real;
};

/// Where the rows of a tile are. Row r has `size(r)` positions from `start(r)` on, and the first
/// row is not empty. `cell(n)` gives each of those for just one n under the tile's size.
template <class R>
concept tile_rows = requires(const R& rows, unsigned n) {
  { rows.start(n) } -> std::same_as<unsigned>;
  { rows.size(n) } -> std::same_as<unsigned>;
  { rows.cell(n) } -> std::same_as<tile_cell>;
};

/// A row's width, which divides a tile's cells with one multiplication.
struct row_width {
  unsigned value;
  unsigned inverse;

  explicit row_width(index_t width)
      : value(static_cast<unsigned>(width)), inverse(cuda::ceil_div(1U << 31, value)) {}

  [[nodiscard]] __device__ unsigned row_of(unsigned cell) const {
    return __umulhi(2 * cell, inverse);
  }
};

struct consecutive_rows {
  unsigned first;
  unsigned count;
  row_width width;

  [[nodiscard]] __device__ unsigned start(unsigned row) const {
    return first + (row * width.value);
  }
  [[nodiscard]] __device__ unsigned size(unsigned row) const {
    return row < count ? width.value : 0;
  }
  [[nodiscard]] __device__ tile_cell cell(unsigned n) const {
    const unsigned row = width.row_of(n);
    return {row, n + (row * -width.value), first + n, n < count * width.value};
  }
};

/// Each row is padded to 2^column_bits slots.
template <reader Keys, tile_rows Rows>
class row_tile {
 public:
  using key = key_word_t<Keys>;

  struct memory {
    bitonic_tile::memory network;
    std::uint16_t columns[bitonic_tile::size];
    key least[block_warps];
    key greatest[block_warps];
  };

  __device__ row_tile(memory& shared, const Keys& keys, const Rows& rows, int column_bits)
      : shared_(shared),
        words_(shared.network),
        keys_(keys),
        rows_(rows),
        column_bits_(column_bits),
        last_column_((1U << column_bits) - 1) {}

  /// Leaves each row's columns in the low bits of its words, in order.
  __device__ __forceinline__ void sort() {
    key own[items];
#pragma unroll
    for (int i = 0; i < items; ++i) {
      // A cell with no key reads the first, so that no load waits for a branch.
      const tile_cell cell = rows_.cell(striped(i));
      own[i] = keys_(cell.is_real ? cell.position : rows_.start(0)).value;
    }
#pragma unroll
    for (int i = 0; i < items; ++i) words_.striped(i) = padding;
    measure(own);  // it has a barrier
    const int dropped_bits = ::max(key_bits_ - digit_bits(), 0);
    // Where ties will be mended, only padding may have the greatest digit.
    const std::uint32_t most = (~0U >> column_bits_) - (dropped_bits > 0 ? 1 : 0);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const tile_cell cell = rows_.cell(striped(i));
      const std::uint32_t digit = ::min(digit_of(own[i], dropped_bits), most);
      words_[cell.is_real ? slot_of(cell) : bitonic_tile::spare_slot()] =
          (digit * (last_column_ + 1)) + cell.column;
    }
    words_.sort_rows(last_column_ + 1);
    if (dropped_bits > 0 && !swap_ties()) sort_by_digits();
  }

  /// Puts the positions of as many of each row's least as that row of `to` has room for.
  template <tile_rows To, writer Writer>
  __device__ __forceinline__ void store(const To& to, const Writer& out) const {
    gpu::put_picks<items>(out, [&](int i) {
      const tile_cell cell = to.cell(striped(i));
      const std::uint32_t word = words_[slot_of(cell) % bitonic_tile::size];
      const unsigned from = rows_.start(cell.row) + (word & last_column_);
      return pick{cell.position, cell.is_real ? from : rows_.start(0), cell.is_real};
    });
  }

 private:
  static constexpr int items = bitonic_tile::items;
  /// No word is greater, and only that of a full row's last key can be equal.
  static constexpr std::uint32_t padding = ~0U;

  __device__ static unsigned striped(int i) { return (i * block_threads) + threadIdx.x; }
  [[nodiscard]] __device__ int digit_bits() const { return 32 - column_bits_; }

  [[nodiscard]] __device__ unsigned slot_of(const tile_cell& cell) const {
    return (cell.row * (last_column_ + 1)) + cell.column;
  }
  [[nodiscard]] __device__ bool is_real(unsigned slot) const {
    return (slot & last_column_) < rows_.size(slot >> column_bits_);
  }

  /// In the row of `slot`, at the column in the low bits of `word`.
  [[nodiscard]] __device__ unsigned position_of(unsigned slot, unsigned word) const {
    return rows_.start(slot >> column_bits_) + (word & last_column_);
  }
  [[nodiscard]] __device__ key key_at(unsigned slot, unsigned word) const {
    return keys_(position_of(slot, word)).value;
  }

  [[nodiscard]] __device__ std::uint32_t digit_of(key of, int shift) const {
    return static_cast<std::uint32_t>((of - least_) >> shift);
  }

  __device__ __forceinline__ void measure(const key (&own)[items]) {
    key least = own[0];
    key greatest = own[0];
#pragma unroll
    for (int i = 1; i < items; ++i) {
      least = ::min(least, own[i]);
      greatest = ::max(greatest, own[i]);
    }
    for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
      least = ::min(least, __shfl_xor_sync(all_lanes, least, distance));
      greatest = ::max(greatest, __shfl_xor_sync(all_lanes, greatest, distance));
    }
    if (lane_id() == 0) {
      shared_.least[warp_id()] = least;
      shared_.greatest[warp_id()] = greatest;
    }
    __syncthreads();
    for (int warp = 0; warp < block_warps; ++warp) {
      least = ::min(least, shared_.least[warp]);
      greatest = ::max(greatest, shared_.greatest[warp]);
    }
    least_ = least;
    key_bits_ = static_cast<int>(cuda::std::bit_width(greatest - least));
  }

  /// An odd-even transposition sort of the runs whose digits tie. False if it did not finish.
  [[nodiscard]] __device__ __forceinline__ bool swap_ties() const {
    const unsigned first = threadIdx.x * items;
    unsigned ties_with_next = 0;
    std::uint32_t word = words_.blocked(0);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const std::uint32_t next =
          i + 1 < items ? words_.blocked(i + 1) : words_[(first + items) % bitonic_tile::size];
      if ((word ^ next) <= last_column_ && next != padding) ties_with_next |= 1U << i;
      word = next;
    }
    if (__syncthreads_or(static_cast<int>(ties_with_next)) == 0) return true;
#pragma unroll 1
    for (int round = 0; round < short_rows_tuning::most_swap_rounds; ++round) {
      const bool swapped_even = swap_pairs(first, ties_with_next & 0x55555555);
      __syncthreads();
      const bool swapped_odd = swap_pairs(first, ties_with_next & 0xAAAAAAAA);
      if (__syncthreads_or(swapped_even || swapped_odd) == 0) return true;
    }
    return false;
  }

  [[nodiscard]] __device__ __forceinline__ bool swap_pairs(unsigned first, unsigned pairs) const {
    bool swapped = false;
    for (; pairs != 0; pairs &= pairs - 1) {
      const unsigned slot = first + cuda::std::countr_zero(pairs);
      if ((slot & last_column_) == last_column_) continue;  // the next is in another row
      const std::uint32_t left = words_[slot];
      const std::uint32_t right = words_[slot + 1];
      if (key_at(slot, left) <= key_at(slot, right)) continue;
      words_[slot] = right;
      words_[slot + 1] = left;
      swapped = true;
    }
    return swapped;
  }

  /// A radix sort, each of whose passes is the network. A word's low bits are its last place.
  __device__ __forceinline__ void sort_by_digits() const {
    for_own_slots([&](unsigned slot) { words_[slot] = slot & last_column_; });
#pragma unroll 1
    for (int shift = 0; shift < key_bits_; shift += digit_bits()) {
      for_own_slots([&](unsigned slot) {
        const std::uint32_t column = words_[slot];
        shared_.columns[slot] = static_cast<std::uint16_t>(column);
        words_[slot] = is_real(slot) ? (digit_of(key_at(slot, column), shift) << column_bits_) |
                                           (slot & last_column_)
                                     : padding;
      });
      words_.sort_rows(last_column_ + 1);
      for_own_slots([&](unsigned slot) {
        words_[slot] = shared_.columns[(slot & ~last_column_) | (words_[slot] & last_column_)];
      });
      __syncthreads();
    }
  }

  template <std::invocable<unsigned> F>
  __device__ __forceinline__ static void for_own_slots(const F& f) {
#pragma unroll 1
    for (int i = 0; i < items; ++i) f(striped(i));
  }

  memory& shared_;
  bitonic_tile words_;
  const Keys& keys_;
  Rows rows_;
  int column_bits_;
  unsigned last_column_;
  key least_ = 0;
  int key_bits_ = 0;
};

/// The bits of a column in a row of `width`, which is padded to at least 2.
SLUICE_FN constexpr int column_bits_for(unsigned width) {
  return static_cast<int>(cuda::std::bit_width((width - 1) | 1));
}

template <reader Keys, writer Writer>
__global__ void __launch_bounds__(block_threads, short_rows_tuning::least_blocks)
    sort_short_rows_kernel(Keys keys, extent height, row_width width, row_width k, Writer out) {
  using tile_type = row_tile<Keys, consecutive_rows>;
  __shared__ typename tile_type::memory shared;
  const int column_bits = column_bits_for(width.value);
  const unsigned most_rows = bitonic_tile::size >> column_bits;
  const unsigned first_row = blockIdx.x * most_rows;
  const index_t rows_left = height.get() - first_row;
  if (rows_left <= 0) return;
  const auto count = static_cast<unsigned>(min_index(rows_left, most_rows));
  tile_type tile(shared, keys, {first_row * width.value, count, width}, column_bits);
  tile.sort();
  tile.store(consecutive_rows{first_row * k.value, count, k}, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu

namespace sluice::detail::inline SLUICE_ABI {

template <gpu_execution Exec, dense_flow Flow, writer Writer>
void sort_short_rows(Exec& exec, const Flow& keys, const equal_groups& rows, index_t k,
                     const Writer& out) {
  exec.note_call("row sort kernel");
  const gpu::row_width width(rows.size);
  const index_t rows_in_tile = gpu::bitonic_tile::size >> gpu::column_bits_for(width.value);
  gpu::launch(exec, gpu::sort_short_rows_kernel<typename Flow::items_type, Writer>,
              max_index(cuda::ceil_div(rows.count.bound, rows_in_tile), 1), gpu::block_threads,
              keys.items, rows.count, width, gpu::row_width(k), out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
