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
    made.words_ = exec.temporary<counter>(words_for(room));
    exec.zero_bytes(made.words_, static_cast<std::size_t>(words_for(tiles)) * sizeof(counter));
    return made;
  }

  /// Where a value's words are.
  class mailbox {
   public:
    __device__ mailbox(counter* first, int stride) : first_(first), stride_(stride) {}

    /// For one thread.
    __device__ void publish(const T& total) const {
      std::uint32_t parts[words] = {};
      __builtin_memcpy(parts, &total, sizeof(T));
#pragma unroll(unrolled_for<T>)
      for (int i = 0; i < words; ++i) word(i).store(published | parts[i], relaxed);
    }

    /// Reads the value, and says whether it was there.
    __device__ bool peek(slot<T>& value) const {
      std::uint32_t parts[words];
      counter flags = published;
#pragma unroll(unrolled_for<T>)
      for (int i = 0; i < words; ++i) {
        const counter seen = word(i).load(relaxed);
        parts[i] = static_cast<std::uint32_t>(seen);
        flags &= seen;
      }
      __builtin_memcpy(static_cast<void*>(&value.value), parts, sizeof(T));
      return flags != 0;
    }

   private:
    [[nodiscard]] __device__ shared_word<counter> word(int i) const {
      return shared_word<counter>(first_[i * stride_]);
    }

    counter* first_;
    int stride_;
  };

  /// A group's totals are interleaved, so that a warp reads them in few cache lines.
  [[nodiscard]] __device__ mailbox of_tile(unsigned tile) const {
    return {start_of(tile / group_tiles) + (tile % group_tiles), group_tiles};
  }

  [[nodiscard]] __device__ mailbox before_group(unsigned group) const {
    return {start_of(group) + (words * group_tiles), 1};
  }

 private:
  static constexpr int words = cuda::ceil_div(sizeof(T), sizeof(std::uint32_t));
  static constexpr int line_words = 128 / sizeof(counter);
  static constexpr index_t group_words =
      (words * group_tiles) + (cuda::ceil_div(words, line_words) * line_words);
  static constexpr counter published = counter{1} << 32;

  [[nodiscard]] __device__ counter* start_of(unsigned group) const {
    return words_ + (group * group_words);
  }

  counter* words_ = nullptr;
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
