// Runs a flow's predicates over a warp's span, and leaves one bit a position in shared memory.
#pragma once

#include <cstdint>
#include <sluice/core/config.hpp>
#include <sluice/core/fused.hpp>
#include <sluice/cuda/warp.cuh>
#include <type_traits>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// A round is one word for each lane.
inline constexpr int round_positions = warp_threads * warp_threads;

__device__ inline int rounds_in(int positions) {
  return static_cast<int>(static_cast<unsigned>(positions + round_positions - 1) / round_positions);
}

/// A load an item cannot keep up with memory if items are this small.
template <class Items>
concept reads_wide =
    is_pointer_reader<typename Items::reader_type> &&
    std::is_trivial_v<read_t<typename Items::reader_type>> &&
    sizeof(read_t<typename Items::reader_type>) <= 2 &&
    sizeof(read_t<typename Items::reader_type>) == alignof(read_t<typename Items::reader_type>);

/// How many positions before 0 the rounds must start, for wide loads to be aligned.
template <class Items>
SLUICE_FN int lead_of([[maybe_unused]] const Items& items) {
  if constexpr (reads_wide<Items>) {
    const auto address = reinterpret_cast<std::uintptr_t>(items.read.data);
    return static_cast<int>(address % sizeof(uint4) / sizeof(*items.read.data));
  } else {
    return 0;
  }
}

// Small items are bound by instructions, not by memory. These two take one each, where the plain
// C++ takes nearly two.

template <class T>
__device__ __forceinline__ T unpack(const unsigned* packed, int i) {
  constexpr int per_word = sizeof(unsigned) / sizeof(T);
  const unsigned byte = (i % per_word) * sizeof(T);
  const unsigned selector = sizeof(T) == 1 ? 0x4440 + byte : 0x4410 + (0x11 * byte);
  const unsigned bits = __byte_perm(packed[i / per_word], 0, selector);
  T value;
  __builtin_memcpy(&value, &bits, sizeof(T));
  return value;
}

__device__ __forceinline__ void add_if(bool condition, unsigned& sum, unsigned term) {
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.u32 %0, %0, %2; }"
      : "+r"(sum)
      : "r"(static_cast<unsigned>(condition)), "r"(term));
}

/// The marks of the 32 positions from `start` on, of which `left` are in the span.
template <reads_wide Items>
__device__ __forceinline__ unsigned mark_word(const Items& items, index_t start, int left) {
  using value = read_t<typename Items::reader_type>;
  unsigned own = 0;
  if (start < 0 || left < warp_threads) {
#pragma unroll 1
    for (int bit = 0; bit < warp_threads && bit < left; ++bit) {
      if (start + bit >= 0 && items.keeps(start + bit)) own |= 1U << bit;
    }
    return own;
  }

  constexpr int loads = warp_threads * sizeof(value) / sizeof(uint4);
  uint4 wide[loads];
#pragma unroll
  for (int i = 0; i < loads; ++i) {
    wide[i] = reinterpret_cast<const uint4*>(items.read.data + start)[i];
  }
  unsigned packed[sizeof(wide) / sizeof(unsigned)];
  __builtin_memcpy(packed, wide, sizeof(wide));
#pragma unroll
  for (int bit = 0; bit < warp_threads; ++bit) {
    const item<value> raw{gpu::unpack<value>(packed, bit), start + bit, start + bit};
    add_if(items.steps.keeps(raw), own, 1U << bit);
  }
  return own;
}

/// Bit b of `words[w]` stands for position `first + 32 * w + b`. Fills whole rounds.
template <class Tuning, class Items>
__device__ __forceinline__ void mark_span(const Items& items, index_t first, int positions,
                                          unsigned* words) {
  if constexpr (reads_wide<Items>) {
#pragma unroll 1
    for (int word = lane_id(); word < rounds_in(positions) * warp_threads; word += warp_threads) {
      const int offset = word * warp_threads;
      words[word] = gpu::mark_word(items, first + offset, positions - offset);
    }
  } else {
    if (positions % round_positions != 0) {
      words[(positions / round_positions * warp_threads) + lane_id()] = 0;
      __syncwarp();
    }
    constexpr int batch =
        items_in<read_t<typename Items::reader_type>>(Tuning::mark_batch_bytes, 16);
    gpu::read_span<batch>(
        items.read, first, positions, [&](int word, bool is_real, const auto& raw) {
          const unsigned marks = __ballot_sync(all_lanes, is_real && items.steps.keeps(raw));
          if (lane_id() == 0) words[word] = marks;
        });
    __syncwarp();
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
