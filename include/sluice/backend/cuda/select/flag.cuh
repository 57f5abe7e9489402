// Runs a flow's predicates over a warp's span, and leaves one bit a position in shared memory.
#pragma once

#include <sluice/backend/cuda/common/warp_load.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// A warp tile gives each lane one word of the bitmask.
inline constexpr int warp_tile_items = warp_threads * warp_threads;

__device__ inline int warp_tiles_in(int positions) {
  return static_cast<int>(static_cast<unsigned>(positions + warp_tile_items - 1) / warp_tile_items);
}

/// A load an item cannot keep up with memory if items are this small.
template <class Items>
concept reads_wide =
    is_pointer_reader<typename Items::reader_type> &&
    std::is_trivial_v<read_t<typename Items::reader_type>> &&
    sizeof(read_t<typename Items::reader_type>) <= 2 &&
    sizeof(read_t<typename Items::reader_type>) == alignof(read_t<typename Items::reader_type>);

/// What flagging is expected to load of each item. Of a wide table, the compiler keeps only the
/// columns that the filters read, which are usually one or two.
template <class Items, reader Reader = typename Items::reader_type>
using tested_t = std::conditional_t<(reads_columns<Reader> && sizeof(read_t<Reader>) > 8),
                                    std::uint64_t, read_t<Reader>>;

/// How many positions before 0 the rounds must start, for wide loads to be aligned.
template <class Items>
SLUICE_FN int alignment_offset_of([[maybe_unused]] const Items& items) {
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

/// The flags of the items in one vector load, the first of which is at `start`.
template <reads_wide Items>
__device__ __forceinline__ unsigned flag_load(const Items& items, const uint4& wide,
                                              index_t start) {
  using value = read_t<typename Items::reader_type>;
  const unsigned packed[] = {wide.x, wide.y, wide.z, wide.w};
  unsigned bits = 0;
#pragma unroll
  for (int bit = 0; bit < static_cast<int>(sizeof(uint4) / sizeof(value)); ++bit) {
    const item<value> raw{gpu::unpack<value>(packed, bit), start + bit, start + bit};
    add_if(items.steps.keeps(raw), bits, 1U << bit);
  }
  return bits;
}

template <class Tuning, reads_wide Items, int Words>
__device__ __forceinline__ void flag_wide_span(const Items& items, index_t first, int positions,
                                               unsigned (&words)[Words]) {
  constexpr int per_load = sizeof(uint4) / sizeof(read_t<typename Items::reader_type>);
  constexpr int batch = items_in<uint4>(Tuning::flag_batch_bytes, Words / per_load);
  using load_bits = std::conditional_t<per_load == 16, std::uint16_t, std::uint8_t>;
  const auto put = [&](int load, unsigned bits) {
    __builtin_memcpy(reinterpret_cast<load_bits*>(words) + load, &bits, sizeof(load_bits));
  };

  // The loads in [begin, end) are whole.
  const int begin = first < 0 ? 1 : 0;
  const int end = static_cast<int>(static_cast<unsigned>(positions) / per_load);
  const auto* source = reinterpret_cast<const uint4*>(items.read.data + first);
#pragma unroll 1
  for (int own = lane_id(); own < warp_tiles_in(positions) * (warp_tile_items / per_load);
       own += batch * warp_threads) {
    const auto is_whole = [&](int i) {
      return (i > 0 || own >= begin) && i * warp_threads < end - own;
    };
    uint4 wide[batch];
    gpu::blank(wide);
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (is_whole(i)) wide[i] = source[own + (i * warp_threads)];
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int load = own + (i * warp_threads);
      put(load, is_whole(i) ? gpu::flag_load(items, wide[i], first + (load * per_load)) : 0);
    }
  }

  if (begin == 0 && end * per_load == positions) return;
  __syncwarp();
  // The first lanes take the items of a broken load at the start, and the next those at the end.
  const int part = lane_id() / per_load;
  const int load = part == 0 ? 0 : end;
  const int offset = (load * per_load) + (lane_id() % per_load);
  const bool is_broken =
      part == 0 ? begin != 0 : part == 1 && end >= begin && end * per_load != positions;
  const unsigned bits =
      __ballot_sync(all_lanes, is_broken && first + offset >= 0 && offset < positions &&
                                   items.keeps(first + offset));
  if (is_broken && lane_id() % per_load == 0) put(load, bits >> lane_id());
}

/// Bit b of `words[w]` stands for position `first + 32 * w + b`. Fills whole warp tiles.
template <class Tuning, class Items, int Words>
__device__ __forceinline__ void flag_span(const Items& items, index_t first, int positions,
                                          unsigned (&words)[Words]) {
  if constexpr (reads_wide<Items>) {
    gpu::flag_wide_span<Tuning>(items, first, positions, words);
  } else {
    if (positions % warp_tile_items != 0) {
      words[(positions / warp_tile_items * warp_threads) + lane_id()] = 0;
      __syncwarp();
    }
    constexpr int batch = items_in<tested_t<Items>>(Tuning::flag_batch_bytes, 16);
    gpu::read_span<batch>(
        items.read, first, positions, [&](int word, bool is_real, const auto& raw) {
          const unsigned bits = __ballot_sync(all_lanes, is_real && items.steps.keeps(raw));
          if (lane_id() == 0) words[word] = bits;
        });
  }
  __syncwarp();
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
