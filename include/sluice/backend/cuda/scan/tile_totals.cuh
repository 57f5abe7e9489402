// How the tiles of a scan hand each other totals of any type.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/common/grid_state.cuh>
#include <sluice/backend/cuda/common/warp.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// A total that may have no terms yet, so that the op needs no identity.
template <class T>
struct running_total {
  slot<T> total;
  bool is_set = false;

  __device__ running_total() { gpu::blank(total); }
  // As bytes, since `total` may hold nothing.
  __device__ running_total(const running_total& other) { *this = other; }
  __device__ running_total& operator=(const running_total& other) {
    __builtin_memcpy(static_cast<void*>(&total), &other.total, sizeof(total));
    is_set = other.is_set;
    return *this;
  }

  __device__ __forceinline__ void set(const T& value) {
    total.fill(value);
    is_set = true;
  }

  template <class Op>
  __device__ __forceinline__ void add(const Op& op, const T& next) {
    set(is_set ? op(total.value, next) : next);
  }

  template <class Op>
  __device__ __forceinline__ void add(const Op& op, const running_total& next) {
    if (next.is_set) add(op, next.total.value);
  }
};

/// Each tile's total, and for each group of tiles the total before it. Every 32 bits of a value
/// travel in one word with a flag, so no fence is needed: a value is whole when all its words are.
template <class T>
class tile_totals {
 public:
  static constexpr unsigned group_tiles = warp_threads;

  static tile_totals allocate(execution& exec, index_t tiles, index_t room) {
    const auto words_for = [](index_t n) { return cuda::ceil_div(n, group_tiles) * group_words; };
    tile_totals made;
    if (tiles == 1) return made;
    // The memset would be a good part of a short scan's time.
    if (words_for(tiles) <= scan_total_words && exec.keeps_grid_state()) {
      made.lender_ = static_cast<grid_state*>(exec.grid_state(sizeof(grid_state)));
      made.words_ = made.lender_->scan_totals;
      return made;
    }
    made.words_ = exec.temporary<counter>(words_for(room));
    exec.zero_bytes(made.words_, static_cast<std::size_t>(words_for(tiles)) * sizeof(counter));
    return made;
  }

  /// Which half of borrowed words this launch has. A block asks before it publishes.
  [[nodiscard]] __device__ unsigned half() const {
    return lender_ != nullptr ? lender_->scan_half : 0;
  }

  [[nodiscard]] __device__ tile_totals in_half(unsigned half) const {
    tile_totals moved = *this;
    moved.words_ += half * scan_total_words;
    return moved;
  }

  /// For all threads of the last tile, once the others have published.
  __device__ void hand_over(unsigned half) const {
    if (lender_ == nullptr) return;
    auto* const other = reinterpret_cast<uint4*>(in_half(half ^ 1).words_);
    const unsigned vectors = lender_->scan_words_used[half ^ 1] / 2;
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < vectors; i += block_threads) other[i] = {};
    if (threadIdx.x != 0) return;
    lender_->scan_words_used[half] = ((blockIdx.x / group_tiles) + 1) * group_words;
    lender_->scan_half = half ^ 1;
  }

  /// Where a value's words are. They move two at a time, which `cuda::atomic_ref` cannot do.
  class mailbox {
   public:
    __device__ explicit mailbox(counter* first) : address_(__cvta_generic_to_global(first)) {}

    /// For one thread.
    __device__ void publish(const T& total) const {
      std::uint32_t parts[words] = {};
      __builtin_memcpy(parts, &total, sizeof(T));
#pragma unroll(unrolled_for<T>)
      for (int i = 0; i < words; i += 2) {
        asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(word(i)),
                     "l"(published | parts[i]), "l"(published | parts[i + 1])
                     : "memory");
      }
    }

    /// Reads the value, and says whether it was there.
    __device__ bool peek(slot<T>& value) const {
      std::uint32_t parts[words];
      counter flags = published;
#pragma unroll(unrolled_for<T>)
      for (int i = 0; i < words; i += 2) {
        counter even = 0;
        counter odd = 0;
        asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                     : "=l"(even), "=l"(odd)
                     : "l"(word(i))
                     : "memory");
        parts[i] = static_cast<std::uint32_t>(even);
        parts[i + 1] = static_cast<std::uint32_t>(odd);
        flags &= even & odd;
      }
      __builtin_memcpy(static_cast<void*>(&value.value), parts, sizeof(T));
      return flags != 0;
    }

   private:
    [[nodiscard]] __device__ std::size_t word(int i) const {
      return address_ + (i * sizeof(counter));
    }

    std::size_t address_;
  };

  [[nodiscard]] __device__ mailbox of_tile(unsigned tile) const {
    return mailbox(start_of(tile / group_tiles) + (tile % group_tiles * tile_words));
  }

  [[nodiscard]] __device__ mailbox before_group(unsigned group) const {
    return mailbox(start_of(group) + (group_tiles * tile_words));
  }

 private:
  static constexpr int words = 2 * cuda::ceil_div(sizeof(T), 2 * sizeof(std::uint32_t));
  /// A write holds up all who poll its sector, so no two values share one.
  static constexpr int sector_words = 32 / sizeof(counter);
  static constexpr int line_words = cache_line_bytes / sizeof(counter);
  static constexpr int tile_words = cuda::ceil_div(words, sector_words) * sector_words;
  static constexpr index_t group_words =
      (group_tiles * tile_words) + (cuda::ceil_div(words, line_words) * line_words);
  static constexpr counter published = counter{1} << 32;

  [[nodiscard]] __device__ counter* start_of(unsigned group) const {
    return words_ + (group * group_words);
  }

  counter* words_ = nullptr;
  grid_state* lender_ = nullptr;  // if the words are its
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
