// A bitonic network that sorts each row of a block's tile of 32-bit words. The rows' width is a
// power of two that is known only at run time, so that one kernel serves them all.
#pragma once

#include <sluice/backend/cuda/common/warp.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

class bitonic_tile {
 public:
  /// Each thread holds this many consecutive words in registers.
  static constexpr int items = 16;
  static constexpr int size = items * block_threads;

  struct memory {
    std::uint32_t words[(size + block_threads) / warp_threads * (warp_threads + 1)];
  };

  /// A slot of this thread's that is not sorted. A store to it can take the place of a branch.
  __device__ static unsigned spare_slot() { return size + threadIdx.x; }

  __device__ explicit bitonic_tile(memory& shared) : shared_(shared) {}

  /// Padded, so that neither neighbouring words nor neighbouring threads' words share a bank.
  __device__ std::uint32_t& operator[](unsigned slot) const {
    return shared_.words[slot + (slot / warp_threads)];
  }

  /// Slot `i * block_threads + threadIdx.x`, at a constant distance from this thread's first.
  [[nodiscard]] __device__ std::uint32_t& striped(int i) const {
    return (&(*this)[threadIdx.x])[i * (block_threads + block_warps)];
  }
  /// Slot `threadIdx.x * items + i`, likewise.
  [[nodiscard]] __device__ std::uint32_t& blocked(int i) const {
    return (&(*this)[threadIdx.x * items])[i];
  }

  /// All threads call. It has a barrier at each end.
  __device__ __forceinline__ void sort_rows(unsigned width) const {
    std::uint32_t own[items];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < items; ++i) own[i] = blocked(i);

    sort_own<2>(own, width);
#pragma unroll 1
    for (unsigned threads = 2; threads * items <= width; threads *= 2) {
      exchange<true>(own, threads - 1, threads / 2);
#pragma unroll 1
      for (unsigned distance = threads / 4; distance > 0; distance /= 2) {
        exchange<false>(own, distance, distance);
      }
      merge_own<items / 2>(own);
    }

    __syncthreads();  // another thread may still be reading the last exchange
#pragma unroll
    for (int i = 0; i < items; ++i) blocked(i) = own[i];
    __syncthreads();
  }

 private:
  using registers = std::uint32_t[items];

  /// Orders each word with the one whose number differs by the bits `Flip`.
  template <int Flip>
  __device__ __forceinline__ static void order_pairs(registers& own) {
#pragma unroll
    for (int i = 0; i < items; ++i) {
      if (i > (i ^ Flip)) continue;
      const std::uint32_t least = ::min(own[i], own[i ^ Flip]);
      own[i ^ Flip] = ::max(own[i], own[i ^ Flip]);
      own[i] = least;
    }
  }

  template <int Distance>
  __device__ __forceinline__ static void merge_own([[maybe_unused]] registers& own) {
    if constexpr (Distance > 0) {
      order_pairs<Distance>(own);
      merge_own<Distance / 2>(own);
    }
  }

  /// Each merge begins by mirroring its second half, so that every run is ascending.
  template <int Run>
  __device__ __forceinline__ static void sort_own(registers& own, unsigned width) {
    order_pairs<Run - 1>(own);
    merge_own<Run / 4>(own);
    if constexpr (Run < items) {
      if (Run < width) sort_own<2 * Run>(own, width);
    }
  }

  /// With the thread whose number differs by the bits `flip`. The one with `upper_bit` keeps the
  /// greater words.
  template <bool Mirrors>
  __device__ __forceinline__ void exchange(registers& own, unsigned flip,
                                           unsigned upper_bit) const {
    constexpr int mirror = Mirrors ? items - 1 : 0;
    std::uint32_t other[items];
    if (flip < warp_threads) {
#pragma unroll
      for (int i = 0; i < items; ++i) {
        other[i] = __shfl_xor_sync(all_lanes, own[i ^ mirror], static_cast<int>(flip));
      }
    } else {
      __syncthreads();
#pragma unroll
      for (int i = 0; i < items; ++i) shared_.words[(i * block_threads) + threadIdx.x] = own[i];
      __syncthreads();
#pragma unroll
      for (int i = 0; i < items; ++i) {
        other[i] = shared_.words[((i ^ mirror) * block_threads) + (threadIdx.x ^ flip)];
      }
    }
    const bool is_upper = (threadIdx.x & upper_bit) != 0;
#pragma unroll
    for (int i = 0; i < items; ++i) {
      own[i] = is_upper ? ::max(own[i], other[i]) : ::min(own[i], other[i]);
    }
  }

  memory& shared_;
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
