// How a warp brings a span of items into shared memory.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <sluice/backend/cuda/common/warp_load.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Starts to copy whole vectors straight to shared memory, with all loads in flight at once.
__device__ __forceinline__ void start_copy(void* to, const void* from, int vectors) {
#pragma unroll 6
  for (int row = 0; row < vectors; row += warp_threads) {
    const int i = row + lane_id();
    if (i >= vectors) break;
    __pipeline_memcpy_async(static_cast<uint4*>(to) + i, static_cast<const uint4*>(from) + i,
                            sizeof(uint4));
  }
}

/// Starts to bring up to `Rows` rows of items to `to`, which is aligned for vectors.
template <int Rows, class Items>
__device__ __forceinline__ void start_staging(const Items& items, index_t first, int count,
                                              slot<typename Items::value_type>* to) {
  using value = typename Items::value_type;
  if constexpr (plain_data<value> && std::is_same_v<Items, fused<pointer_reader<value>>>) {
    if (count == Rows * warp_threads && is_vector_aligned(items.read.data + first)) {
      return start_copy(to, items.read.data + first,
                        Rows * warp_threads * sizeof(value) / sizeof(uint4));
    }
  }
  constexpr int batches = cuda::ceil_div(Rows * sizeof(value), tuning::flag_batch_bytes);
  constexpr int batch = cuda::ceil_div(Rows, batches);
#pragma unroll 1
  for (int row = 0; row * warp_threads < count; row += batch) {
    const auto hold = [&](int at, bool is_real, const item<value>& in) {
      if (is_real) to[(at * warp_threads) + lane_id()].fill(in.value);
    };
    gpu::read_batch<batch, false>(items, first, count, row, hold);
  }
}

/// After this, every lane sees all that the warp has started to bring.
__device__ __forceinline__ void finish_staging() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncwarp();
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
