// Hides the latency of memory from kernels that have few loads in flight.
#pragma once

#include <cuda/cmath>
#include <cuda/std/tuple>
#include <sluice/flow/reader.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Far enough to arrive in time, and near enough to stay in the cache.
inline constexpr index_t prefetch_distance_bytes = 2 << 20;

/// Of a wider table, a pipeline may well leave columns unread.
inline constexpr std::size_t widest_prefetched_row = 16;

/// Asks the L2 cache for the items, if the GPU can do so in bulk.
template <class T>
__device__ __forceinline__ void prefetch([[maybe_unused]] const T* items,
                                         [[maybe_unused]] index_t count) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  constexpr std::size_t unit = sizeof(uint4);
  const std::size_t begin = cuda::ceil_div(__cvta_generic_to_global(items), unit) * unit;
  const std::size_t end = __cvta_generic_to_global(items + count) / unit * unit;
  if (begin >= end) return;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin),
               "r"(static_cast<unsigned>(end - begin)));
#endif
}

__device__ __forceinline__ void prefetch_line(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
}

struct prefetch_columns {
  index_t first;
  index_t count;

  template <class... Ts>
  __device__ void operator()(const Ts*... columns) const {
    (gpu::prefetch(columns + first, count), ...);
  }
};

/// For one thread, whose warp or block is about to read `count` positions from `first` on.
/// Prefetches as many further on, if they lie before `end` and in plain arrays.
template <reader Reader>
__device__ __forceinline__ void prefetch_ahead([[maybe_unused]] const Reader& read,
                                               [[maybe_unused]] index_t first,
                                               [[maybe_unused]] index_t count,
                                               [[maybe_unused]] index_t end) {
  if constexpr (wraps_reader<Reader>) {
    gpu::prefetch_ahead(read.wrapped(), first, count, end);
  } else if constexpr (is_pointer_reader<Reader> ||
                       (reads_columns<Reader> && sizeof(read_t<Reader>) <= widest_prefetched_row)) {
    const prefetch_columns ahead{
        first + (prefetch_distance_bytes / index_t{sizeof(read_t<Reader>)}), count};
    if (ahead.first + count > end) return;
    if constexpr (reads_columns<Reader>) {
      cuda::std::apply(ahead, read.columns());
    } else {
      ahead(read.data);
    }
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
