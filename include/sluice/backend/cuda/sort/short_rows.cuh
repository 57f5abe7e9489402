// Sorts rows that fit in a block, on chip from their load to their store.
//
// A network on 32-bit words takes a third of the instructions of one on keys with their columns. So
// a word has the column in its low bits, and above that only the leading bits in which the tile's
// keys differ. Neighbours that tie on those are then swapped into place. If that takes too long,
// the tile is sorted a digit at a time instead.
#pragma once

#include <bit>
#include <cuda/std/bit>
#include <sluice/backend/common/sort_limits.hpp>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/sort/bitonic.cuh>
#include <sluice/flow/grouping.hpp>
#include <sluice/flow/sink.hpp>
#include <sluice/functional/coordinates.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

struct short_rows_tuning {
  /// Each round moves a key up to two places.
  static constexpr int most_swap_rounds = 8;
  static constexpr int least_blocks = 4;
};

static_assert(longest_short_row <= bitonic_tile::size);

/// In a tile, each row is padded to 2^column_bits slots.
struct short_rows {
  extent count;
  unsigned width;
  int column_bits;
  fixed_divisor kept;

  [[nodiscard]] SLUICE_FN int in_a_tile() const { return bitonic_tile::size >> column_bits; }
};

template <reader Keys>
class row_tile {
 public:
  using key = decltype(read_t<Keys>{} + 0U);  // shuffles take at least 32 bits

  struct memory {
    bitonic_tile::memory network;
    std::uint16_t columns[bitonic_tile::size];
    key least[block_warps];
    key greatest[block_warps];
  };

  __device__ row_tile(memory& shared, const Keys& keys, const short_rows& rows, index_t first_row,
                      index_t all_rows)
      : shared_(shared),
        words_(shared.network),
        keys_(keys),
        rows_(rows),
        first_row_(first_row),
        row_count_(static_cast<unsigned>(min_index(all_rows - first_row, rows.in_a_tile()))),
        last_column_((1U << rows.column_bits) - 1) {}

  /// Leaves each row's columns in the low bits of its words, in order.
  __device__ __forceinline__ void sort() {
    key own[items];
#pragma unroll
    for (int i = 0; i < items; ++i) {
      // Padding reads the first key, so that no load waits for a branch.
      const unsigned slot = striped(i);
      own[i] = key_at(is_real(slot) ? slot : 0, is_real(slot) ? slot : 0);
    }
    measure(own);
    const int dropped_bits = ::max(key_bits_ - digit_bits(), 0);
#pragma unroll
    for (int i = 0; i < items; ++i) words_[striped(i)] = word_of(own[i], dropped_bits, striped(i));
    words_.sort_rows(last_column_ + 1);
    if (dropped_bits > 0 && !swap_ties()) sort_by_digits();
  }

  template <writer Writer>
  __device__ __forceinline__ void store(const Writer& out) const {
    const auto k = static_cast<unsigned>(rows_.kept.value());
#pragma unroll 4
    for (unsigned at = threadIdx.x; at < row_count_ * k; at += block_threads) {
      const auto row = static_cast<unsigned>(rows_.kept.quotient(at));
      const unsigned slot = (row << rows_.column_bits) + (at - (row * k));
      out.put((first_row_ * k) + at, position_of(slot, words_[slot]));
    }
  }

 private:
  static constexpr int items = bitonic_tile::items;

  __device__ static unsigned striped(int i) { return (i * block_threads) + threadIdx.x; }
  [[nodiscard]] __device__ int digit_bits() const { return 32 - rows_.column_bits; }

  [[nodiscard]] __device__ bool is_real(unsigned slot) const {
    return (slot & last_column_) < rows_.width && (slot >> rows_.column_bits) < row_count_;
  }

  /// In the row of `slot`, at the column in the low bits of `word`.
  [[nodiscard]] __device__ index_t position_of(unsigned slot, unsigned word) const {
    return (first_row_ * rows_.width) +
           (((slot >> rows_.column_bits) * rows_.width) + (word & last_column_));
  }
  [[nodiscard]] __device__ key key_at(unsigned slot, unsigned word) const {
    return keys_(position_of(slot, word)).value;
  }

  /// Padding has the greatest digit and the highest columns, so it stays at the end of its row.
  [[nodiscard]] __device__ std::uint32_t word_of(key of, int shift, unsigned slot) const {
    const auto digit = is_real(slot) ? static_cast<std::uint32_t>((of - least_) >> shift) : ~0U;
    return (digit << rows_.column_bits) | (slot & last_column_);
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
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const unsigned next = first + i + 1;
      if ((next & last_column_) == 0 || !is_real(next)) continue;
      ties_with_next |= (words_[next - 1] ^ words_[next]) <= last_column_ ? 1U << i : 0;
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
        words_[slot] = word_of(is_real(slot) ? key_at(slot, column) : 0, shift, slot);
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
  const short_rows& rows_;
  index_t first_row_;
  unsigned row_count_;
  unsigned last_column_;
  key least_ = 0;
  int key_bits_ = 0;
};

template <reader Keys, writer Writer>
__global__ void __launch_bounds__(block_threads, short_rows_tuning::least_blocks)
    sort_short_rows_kernel(Keys keys, short_rows rows, Writer out) {
  __shared__ typename row_tile<Keys>::memory shared;
  const index_t all_rows = rows.count.get();
  const index_t first_row = index_t{blockIdx.x} * rows.in_a_tile();
  if (first_row >= all_rows) return;
  row_tile<Keys> tile(shared, keys, rows, first_row, all_rows);
  tile.sort();
  tile.store(out);
}

inline short_rows short_rows_of(const equal_groups& rows, index_t k) {
  const auto width = static_cast<unsigned>(rows.size);
  return {rows.count, width, static_cast<int>(std::bit_width((width - 1) | 1)), fixed_divisor(k)};
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu

namespace sluice::detail::inline SLUICE_ABI {

template <gpu_execution Exec, dense_flow Flow, writer Writer>
void sort_short_rows(Exec& exec, const Flow& keys, const equal_groups& rows, index_t k,
                     const Writer& out) {
  exec.note_call("row sort kernel");
  const gpu::short_rows shape = gpu::short_rows_of(rows, k);
  const index_t tiles = cuda::ceil_div(rows.count.bound, index_t{shape.in_a_tile()});
  gpu::launch(exec, gpu::sort_short_rows_kernel<typename Flow::items_type, Writer>,
              max_index(tiles, 1), gpu::block_threads, keys.items, shape, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
