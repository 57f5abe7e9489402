// Writes a warp's survivors, in whole lines of the output.
#pragma once

#include <cub/warp/warp_scan.cuh>
#include <sluice/backend/cuda/select/flag.cuh>
#include <sluice/flow/sink.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Stores `value_at(0)` to `value_at(count - 1)` from position `start` on, as far as they fit.
template <int Batch, class T, writer Writer, class ValueAt>
__device__ __forceinline__ void store_consecutive(const sink<Writer>& to, index_t start, int count,
                                                  const ValueAt& value_at) {
  const auto fitting =
      static_cast<unsigned>(max_index(0, min_index(count, to.limits.capacity - start)));
  // Starting early aligns the stores. A negative rank is a huge unsigned one, and is skipped.
  const int early = count > 2 * warp_threads ? static_cast<int>(start & (warp_threads - 1)) : 0;
#pragma unroll 1
  for (int output_index = lane_id() - early; output_index < static_cast<int>(fitting);
       output_index += Batch * warp_threads) {
    slot<T> values[Batch];
    gpu::blank(values);
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      const int own = output_index + (i * warp_threads);
      if (static_cast<unsigned>(own) < fitting) values[i].fill(value_at(own));
    }
    const index_t position = start + output_index;
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      if (static_cast<unsigned>(output_index + (i * warp_threads)) < fitting) {
        to.out.put(position + (i * warp_threads), values[i].value);
      }
    }
  }
}

/// The offsets of one round's survivors.
struct scatter_storage {
  cub::WarpScan<int>::TempStorage scan;
  std::uint16_t offsets[warp_tile_items + (2 * warp_threads)];

  /// Padded, since in a dense round all lanes would write to the same two banks.
  __device__ std::uint16_t& operator[](unsigned output_index) {
    return offsets[output_index + (2 * (output_index / warp_threads))];
  }
};

/// Clears it, and gives its number. The lowest would take one more instruction to find.
__device__ __forceinline__ int take_highest_bit(unsigned& bits) {
  const int bit = warp_threads - 1 - __clz(static_cast<int>(bits));
  bits ^= 1U << bit;
  return bit;
}

/// Each lane gives `words` consecutive words of a bitmask, with at most a warp tile's worth of
/// survivors in all. Stores those from position `start` on, and gives their number.
template <class Tuning, int MostWords, class Items, writer Writer>
__device__ __forceinline__ int scatter_flagged(const Items& items, const sink<Writer>& to,
                                               scatter_storage& memory, index_t first,
                                               const unsigned* own_bits, int words, index_t start) {
  int own = 0;
  unsigned nonzero_words = 0;
#pragma unroll
  for (int word = 0; word < MostWords; ++word) {
    if (word == 1 && words == 1) break;
    const unsigned bits = word < words ? own_bits[word] : 0;
    own += __popc(bits);
    if (bits != 0) nonzero_words |= 1U << word;
  }
  if (!__any_sync(all_lanes, own != 0)) return 0;
  int output_index = 0;
  int count = 0;
  cub::WarpScan<int>(memory.scan).InclusiveSum(own, output_index, count);
  while (nonzero_words != 0) {
    const int word = take_highest_bit(nonzero_words);
    const int offset = ((lane_id() * words) + word) * warp_threads;
    for (unsigned bits = own_bits[word]; bits != 0;) {
      memory[--output_index] = static_cast<std::uint16_t>(offset + take_highest_bit(bits));
    }
  }
  __syncwarp();
  using value = typename Items::value_type;
  gpu::store_consecutive<items_in<value>(Tuning::scatter_batch_bytes, 4), value>(
      to, start, count, [&](int i) { return items(first + memory[i]).value; });
  __syncwarp();  // before the next round's offsets
  return count;
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
