// The k least of any number of entries, and a few more, in a block's shared memory.
//
// An entry is kept if it is under a limit. When the room runs out, a quickselect lowers the limit
// to one that about k of them are under. The order of the entries varies from run to run.
#pragma once

#include <cuda/std/bit>
#include <sluice/backend/cuda/common/warp.cuh>
#include <sluice/base/search.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// The block's size is a power of two, and at least k. All threads call every function.
template <class Entry>
class least_entries {
 public:
  static constexpr Entry no_limit = ~Entry{0};
  static constexpr int held = 2;  // the room for each thread

  __device__ least_entries(Entry* entries, unsigned& size, unsigned k)
      : entries_(entries), size_(size), k_(k), enough_(k + (k / 8) + (blockDim.x / 16)) {}

  /// A limit that at least k of the `entry_at(i)` for i under `count` are under, and seldom many
  /// more. It looks only at the least of each of `room()` strided classes.
  template <std::invocable<unsigned> EntryAt>
  __device__ __forceinline__ Entry estimate(unsigned count, const EntryAt& entry_at) {
    if (count <= plenty()) return no_limit;
    Entry least[held] = {no_limit, no_limit};
    for_batches(count, entry_at, [&](Entry(&own)[batch]) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (own[i] < least[i % held]) least[i % held] = own[i];
      }
    });
#pragma unroll
    for (int i = 0; i < held; ++i) entries_[(i * blockDim.x) + threadIdx.x] = least[i];
    __syncthreads();
    lower_limit(least, room());
    return limit_;
  }

  /// Starts afresh, with those entries that are under `limit`. They are distinct, or else
  /// `no_limit`. Gives the number kept, and has a barrier at each end.
  template <std::invocable<unsigned> EntryAt>
  __device__ __forceinline__ unsigned select(unsigned count, Entry limit, const EntryAt& entry_at) {
    limit_ = limit;
    clear();
    for_batches(count, entry_at, [&](Entry(&own)[batch]) {
      while (__syncthreads_or(!offer(own)) != 0) prune(room());
    });
    if (const unsigned size = size_; size > plenty()) prune(size);
    return size_;
  }

  /// Calls `use(place, entry)` for each of the `size` kept. Each counts those before it in a short
  /// run, and then in the neighbouring run by a search, until one run is left.
  template <std::invocable<unsigned, Entry> Use>
  __device__ __forceinline__ void rank(unsigned size, const Use& use) const {
    constexpr unsigned counted_run = 64;
    Entry own[held];
    unsigned places[held];
    for_own(size, [&](int i, unsigned slot) {
      own[i] = entries_[slot];
      const unsigned first = slot & ~(counted_run - 1);
      const unsigned end = ::min(first + counted_run, size);
      places[i] = first;
#pragma unroll 4
      for (unsigned other = first; other < end; ++other)
        places[i] += entries_[other] < own[i] ? 1 : 0;
    });
#pragma unroll 1
    for (unsigned run = counted_run; run < size; run *= 2) {
      __syncthreads();
      for_own(size, [&](int i, unsigned /*slot*/) { entries_[places[i]] = own[i]; });
      __syncthreads();
      for_own(size, [&](int i, unsigned /*slot*/) {
        const unsigned first = (places[i] ^ run) & ~(run - 1);
        const unsigned found =
            detail::partition_point(first, ::min(first + run, size),
                                    [&](unsigned other) { return entries_[other] < own[i]; });
        places[i] = (places[i] & ~run) + (found - first);
      });
    }
    for_own(size, [&](int i, unsigned /*slot*/) { use(places[i], own[i]); });
  }

  [[nodiscard]] __device__ Entry limit() const { return limit_; }

 private:
  static constexpr int batch = 4;

  __device__ static unsigned room() { return held * blockDim.x; }
  /// Pruning this many would cost more than it saves.
  [[nodiscard]] __device__ unsigned plenty() const { return enough_ + (enough_ / 3); }

  template <std::invocable<int, unsigned> F>
  __device__ __forceinline__ static void for_own(unsigned size, const F& f) {
#pragma unroll
    for (int i = 0; i < held; ++i) {
      if (const unsigned slot = (i * blockDim.x) + threadIdx.x; slot < size) f(i, slot);
    }
  }

  template <std::invocable<unsigned> EntryAt, class Use>
  __device__ __forceinline__ static void for_batches(unsigned count, const EntryAt& entry_at,
                                                     const Use& use) {
#pragma unroll 1
    for (unsigned first = 0; first < count; first += batch * blockDim.x) {
      Entry own[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const unsigned number = first + (i * blockDim.x) + threadIdx.x;
        own[i] = entry_at(::min(number, count - 1));
        if (number >= count) own[i] = no_limit;
      }
      use(own);
    }
  }

  __device__ __forceinline__ void clear() const {
    __syncthreads();
    if (threadIdx.x == 0) size_ = 0;
    __syncthreads();
  }

  /// False if some found no room. The others are struck out.
  template <int Count>
  __device__ __forceinline__ bool offer(Entry (&own)[Count]) const {
    unsigned wanted = 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) wanted += own[i] < limit_ ? 1 : 0;
    if (wanted == 0) return true;
    unsigned at = atomicAdd(&size_, wanted);
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (own[i] < limit_ && at++ < room()) {
        entries_[at - 1] = own[i];
        own[i] = no_limit;
      }
    }
    return at <= room();
  }

  __device__ __forceinline__ void prune(unsigned size) {
    Entry own[held];
#pragma unroll
    for (int i = 0; i < held; ++i) own[i] = entry_or_none((i * blockDim.x) + threadIdx.x, size);
    lower_limit(own, size);
    clear();
    offer(own);
    __syncthreads();
  }

  [[nodiscard]] __device__ __forceinline__ Entry entry_or_none(unsigned slot, unsigned size) const {
    return slot < size ? entries_[slot] : no_limit;
  }

  /// Every warp draws the same pivots. They are scattered, so that sorted keys are no worse.
  __device__ __forceinline__ void lower_limit(const Entry (&own)[held], unsigned size) {
    const unsigned stride = __umulhi(room(), 0x9E3779B9) | 1;
    const auto slot_of = [&](unsigned draw) { return (draw * stride) & (room() - 1); };
    Entry floor = 0;
#pragma unroll 1
    for (unsigned first = 0; first < room(); first += warp_threads) {
      const Entry drawn = entry_or_none(slot_of(first + lane_id()), size);
      while (const unsigned open = __ballot_sync(all_lanes, floor <= drawn && drawn < limit_)) {
        const Entry pivot = entries_[slot_of(first + cuda::std::countr_zero(open))];
        unsigned under = 0;
#pragma unroll
        for (int i = 0; i < held; ++i) under += __syncthreads_count(own[i] < pivot);
        if (under < k_) {
          floor = pivot + 1;
        } else {
          limit_ = pivot;
          if (under <= enough_) return;
        }
      }
    }
  }

  Entry* entries_;
  unsigned& size_;
  unsigned k_;
  unsigned enough_;
  Entry limit_ = no_limit;
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
