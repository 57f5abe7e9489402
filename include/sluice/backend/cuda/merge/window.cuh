// The part of two sorted runs that a block works on.
#pragma once

#include <sluice/backend/common/merge_runs.hpp>
#include <sluice/backend/cuda/common/warp.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Small blocks spread the searches for the tiles' cuts over the multiprocessors.
inline constexpr int cut_threads = 64;

/// Small values wait in shared memory, and others are read again each time.
template <class Items, int ThreadItems>
struct run_window {
  using value = typename Items::value_type;
  static constexpr bool holds_values = light_value<value>;
  static constexpr int thread_items = ThreadItems;
  static constexpr int size = thread_items * block_threads;

  /// With room for one more, for a set operation's last partner.
  struct storage {
    alignas(value) std::byte bytes[holds_values ? sizeof(value) * (size + 1) : 1];

    __device__ slot<value>* values() { return reinterpret_cast<slot<value>*>(bytes); }
  };

  const Items& items;
  slot<value>* held;
  index_t first_length;      // of the whole first run
  run_places<index_t> from;  // in the flow
  int split;

  /// The position in the flow of a place in the window.
  [[nodiscard]] __device__ index_t source(int place) const {
    return (place < split ? from.first : from.second - split) + place;
  }

  [[nodiscard]] __device__ __forceinline__ value read(int place) const {
    if (place < split) return items.read.front_value(from.first + place);
    return items.read.back_value(from.second - first_length - split + place);
  }

  __device__ value operator()(int place) const {
    if constexpr (holds_values) {
      return held[place].value;
    } else {
      return read(place);
    }
  }

  /// All threads call.
  __device__ __forceinline__ void load([[maybe_unused]] int count) const {
    if constexpr (holds_values) {
      const auto thread = static_cast<int>(threadIdx.x);
      slot<value> own[thread_items];
      gpu::blank(own);
      // A loop for each run, whose addresses then differ by constants.
      const index_t front = from.first + thread;
      const index_t back = from.second - first_length - split + thread;
#pragma unroll
      for (int i = 0; i < thread_items; ++i) {
        const int row = i * block_threads;
        if (row < split - thread) own[i].fill(items.read.front_value(front + row));
      }
#pragma unroll
      for (int i = 0; i < thread_items; ++i) {
        const int row = i * block_threads;
        if (row >= split - thread && row < count - thread)
          own[i].fill(items.read.back_value(back + row));
      }
      if (size + thread < count) held[size].fill(read(size));
#pragma unroll
      for (int i = 0; i < thread_items; ++i) held[(i * block_threads) + thread].fill(own[i].value);
      __syncthreads();
    }
  }
};

// Odd numbers spread the threads over the banks. A set operation's searches cost more, so its
// threads go further after each.

template <class Items>
using merge_window = run_window<Items, sizeof(read_t<Items>) <= 4 ? 15 : 7>;

template <class Items>
using set_window =
    run_window<Items, sizeof(read_t<Items>) <= 4 ? 23 : (sizeof(read_t<Items>) <= 8 ? 11 : 7)>;

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
