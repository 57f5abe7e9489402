// A block's search for the k least keys, from the minima of tiles down to the keys. The k least are
// all in the k tiles with the least minima, so it opens only about that many.
#pragma once

#include <sluice/backend/common/sort_limits.hpp>
#include <sluice/backend/cuda/sort/key_entry.cuh>
#include <sluice/backend/cuda/sort/least_entries.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

inline constexpr int most_selecting_threads = most_kept_of_row;

/// The block's size is a power of two, and at least k. All threads call every function.
template <std::unsigned_integral Key>
class best_tiles {
  using entry = entry_t<Key>;
  using selection = least_entries<entry>;

 public:
  static constexpr std::size_t bytes_for(unsigned threads) {
    return std::size_t{threads} * selection::held * (sizeof(entry) + sizeof(unsigned));
  }

  __device__ best_tiles(void* memory, unsigned& size, unsigned k)
      : entries_(static_cast<entry*>(memory)), least_(entries_, size, k), k_(k) {}

  /// Keeps the best of `count` keys or minima.
  template <std::invocable<unsigned> KeyAt>
  __device__ __forceinline__ void start(unsigned count, const KeyAt& key_at) {
    const auto entry_at = [&](unsigned i) { return gpu::entry_of<Key>(key_at(i), i); };
    kept_ = least_.select(count, least_.estimate(count, entry_at), entry_at);
  }

  /// Those kept are tiles, each of 2^shift of `count` finer ones or keys. Keeps the best of these.
  template <std::invocable<unsigned> KeyAt>
  __device__ __forceinline__ void open(int shift, unsigned count, const KeyAt& key_at) {
    auto* const starts = reinterpret_cast<unsigned*>(entries_ + (selection::held * blockDim.x));
    for (unsigned i = threadIdx.x; i < kept_; i += blockDim.x) {
      starts[i] = static_cast<unsigned>(entries_[i]) << shift;
    }
    // Each of those tiles has a key that comes before the start of the tile at the limit.
    entry limit = least_.limit();
    if (limit != selection::no_limit)
      limit = gpu::entry_of(static_cast<Key>(limit >> 32), static_cast<unsigned>(limit) << shift);

    kept_ = least_.select(kept_ << shift, limit, [&](unsigned i) {
      const unsigned number = starts[i >> shift] + (i & ((1U << shift) - 1));
      const Key read = key_at(::min(number, count - 1));
      return number < count ? gpu::entry_of(read, number) : selection::no_limit;
    });
  }

  /// Calls `use(place, number)` for each of the k least.
  template <std::invocable<unsigned, unsigned> Use>
  __device__ __forceinline__ void rank(const Use& use) const {
    least_.rank(kept_, [&](unsigned place, entry own) {
      if (place < k_) use(place, static_cast<unsigned>(own));
    });
  }

 private:
  entry* entries_;
  selection least_;
  unsigned k_;
  unsigned kept_ = 0;
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
