// Lanes, and what they work out together.
#pragma once

#include <cuda/cmath>
#include <cuda/std/array>
#include <sluice/backend/cuda/common/tuning.cuh>
#include <sluice/base/value_types.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

inline constexpr unsigned all_lanes = 0xFFFFFFFF;

__device__ inline int lane_id() { return static_cast<int>(threadIdx.x % warp_threads); }
__device__ inline int warp_id() { return static_cast<int>(threadIdx.x / warp_threads); }

/// In every lane.
__device__ inline int warp_sum(int value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_add_sync(all_lanes, value);
#else
  for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
#endif
}

/// The sum of the lanes up to and including this one.
__device__ inline int warp_inclusive_sum(int value) {
#pragma unroll
  for (int distance = 1; distance < warp_threads; distance *= 2) {
    const int earlier = __shfl_up_sync(all_lanes, value, distance);
    if (distance <= lane_id()) value += earlier;
  }
  return value;
}

/// In every lane.
__device__ inline unsigned warp_or(unsigned bits) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_or_sync(all_lanes, bits);
#else
  for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
    bits |= __shfl_xor_sync(all_lanes, bits, distance);
  }
  return bits;
#endif
}

/// For `#pragma unroll` over code that moves a `T`. Unrolling it for a large one takes minutes.
template <class T>
inline constexpr int unrolled_for = sizeof(T) <= 64 ? 32 : 1;

/// The `own` of another lane. libcu++'s shuffle needs a default constructor, and always unrolls.
template <class T>
__device__ __forceinline__ T value_of_lane(const T& own, int lane) {
  cuda::std::array<std::uint32_t, cuda::ceil_div(sizeof(T), sizeof(std::uint32_t))> words{};
  __builtin_memcpy(words.data(), &own, sizeof(T));
#pragma unroll(unrolled_for<T>)
  for (std::uint32_t& word : words) word = __shfl_sync(all_lanes, word, lane);
  slot<T> other;
  __builtin_memcpy(static_cast<void*>(&other.value), words.data(), sizeof(T));
  return other.value;
}

/// The address in shared memory that `lane` has. All lanes call. Without the shuffle, ptxas works
/// an address out afresh inside the innermost loops.
template <class T>
__device__ __forceinline__ T* held_address(T* shared, int lane) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  return static_cast<T*>(__cvta_shared_to_generic(__shfl_sync(all_lanes, address, lane)));
}

/// This warp's element of an array in shared memory. All lanes call.
template <class T>
__device__ __forceinline__ T& own_part(T (&of_warp)[block_warps]) {
  return *gpu::held_address(&of_warp[warp_id()], 0);
}

/// For slots that are filled under a condition. Left undefined, they would hold their registers
/// from the start of the kernel.
template <class Slots>
__device__ __forceinline__ void blank(Slots& slots) {
  __builtin_memset(static_cast<void*>(&slots), 0, sizeof(slots));
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
