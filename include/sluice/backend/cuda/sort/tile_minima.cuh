// The least key of each tile, in one read.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/common/sort_limits.hpp>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/warp_load.cuh>
#include <sluice/backend/cuda/sort/key_entry.cuh>
#include <sluice/flow/flow.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

/// The keys that a warp reads at once: a whole number of tiles.
struct minima_span {
  static constexpr int lane_keys = 16;
  static constexpr unsigned keys = lane_keys * warp_threads;
  static constexpr unsigned held_keys = keys + lane_keys;  // padded against bank conflicts
  static constexpr int waves = 8;
};

static_assert(1 << widest_tile_shift == minima_span::keys);

/// Takes the least of each 4 of a lane's consecutive keys, and stores those of the first `count`
/// keys' tiles.
template <std::unsigned_integral Key, std::unsigned_integral Stored>
__device__ __forceinline__ void store_minima(Key (&least)[4], unsigned count, int shift,
                                             Stored* out) {
  const unsigned first = lane_id() * minima_span::lane_keys;
  if (shift < 4) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (shift == 3 && i % 2 == 1) continue;
      const unsigned column = first + (4 * i);
      if (column < count) {
        out[column >> shift] =
            static_cast<Stored>(::min(least[i], shift == 3 ? least[i | 1] : least[i]));
      }
    }
    return;
  }
  Key all = ::min(::min(least[0], least[1]), ::min(least[2], least[3]));
#pragma unroll 1
  for (int distance = 1; distance < 1 << (shift - 4); distance *= 2) {
    all = ::min(all, __shfl_xor_sync(all_lanes, all, distance));
  }
  if (first < count && (first & ((1U << shift) - 1)) == 0)
    out[first >> shift] = static_cast<Stored>(all);
}

/// The least of each 4 of a lane's consecutive keys. They pass through a warp's `held_keys` of
/// shared memory, so that the loads are coalesced.
template <reader Keys>
__device__ __forceinline__ void transposed_minima(const Keys& keys, index_t first, unsigned count,
                                                  key_word_t<Keys>* held,
                                                  key_word_t<Keys> (&least)[4]) {
  using key = key_word_t<Keys>;
  constexpr int items = minima_span::lane_keys;
  const index_t position = first + lane_id();
  key own[items];
#pragma unroll
  for (int i = 0; i < items; ++i) {
    own[i] = ~key{0};
    if (static_cast<unsigned>((i * warp_threads) + lane_id()) < count)
      own[i] = keys(position + (i * warp_threads)).value;
  }
#pragma unroll
  for (int i = 0; i < items; ++i) held[(i * (warp_threads + 1)) + lane_id()] = own[i];
  __syncwarp();
  const key* const run = held + (lane_id() * items) + (lane_id() * items / warp_threads);
#pragma unroll
  for (int i = 0; i < items; ++i) least[i / 4] = i % 4 == 0 ? run[i] : ::min(least[i / 4], run[i]);
  __syncwarp();
}

/// The same for a whole span of narrow items, if it is aligned for vectors. Says whether it was.
template <reader Keys>
__device__ __forceinline__ bool try_vector_minima([[maybe_unused]] const Keys& keys,
                                                  [[maybe_unused]] index_t first,
                                                  [[maybe_unused]] key_word_t<Keys> (&least)[4]) {
  if constexpr (reads_narrow_numbers<typename Keys::reader_type>) {
    using value = read_t<typename Keys::reader_type>;
    constexpr int width = sizeof(uint4) / sizeof(value);
    const index_t own = first + (lane_id() * minima_span::lane_keys);
    if (!is_vector_aligned(keys.read.data + first)) return false;
    uint4 vectors[minima_span::lane_keys / width];
#pragma unroll
    for (int i = 0; i < minima_span::lane_keys / width; ++i)
      vectors[i] = reinterpret_cast<const uint4*>(keys.read.data + own)[i];
#pragma unroll
    for (int i = 0; i < minima_span::lane_keys; ++i) {
      const item<value> raw{gpu::number_in<value>(vectors[i / width], i % width), own + i, own + i};
      const key_word_t<Keys> key = keys.steps.replay(raw).value;
      least[i / 4] = i % 4 == 0 ? key : ::min(least[i / 4], key);
    }
    return true;
  } else {
    return false;
  }
}

/// Stores the minima of a span, or of its first `count` keys, and gives the least of this lane's.
/// All lanes call.
template <reader Keys, std::unsigned_integral Stored>
__device__ __forceinline__ key_word_t<Keys> span_minima(const Keys& keys, index_t first,
                                                        unsigned count, int shift,
                                                        key_word_t<Keys>* held, Stored* out) {
  key_word_t<Keys> least[4];
  if (count < minima_span::keys || !gpu::try_vector_minima(keys, first, least))
    gpu::transposed_minima(keys, first, count, held, least);
  gpu::store_minima(least, count, shift, out);
  return ::min(::min(least[0], least[1]), ::min(least[2], least[3]));
}

/// The least key of each 2^shift.
template <std::unsigned_integral Key>
struct minima_level {
  Key* minima;
  int shift;
};

/// A warp takes a `coarse` tile, which is at least a span. Its minima may be null.
template <reader Keys>
__global__ void __launch_bounds__(block_threads)
    tile_minima_kernel(Keys keys, extent length, minima_level<read_t<Keys>> fine,
                       minima_level<read_t<Keys>> coarse) {
  using key = key_word_t<Keys>;
  __shared__ key held[block_warps][minima_span::held_keys];
  gpu::walk_spans(length.get(), (1 << coarse.shift) / warp_threads, [&](index_t first, int count) {
    key least = ~key{0};
#pragma unroll 1
    for (int done = 0; done < count; done += minima_span::keys) {
      least = ::min(least,
                    gpu::span_minima(keys, first + done, count - done, fine.shift, held[warp_id()],
                                     fine.minima + ((first + done) >> fine.shift)));
    }
    if (coarse.minima == nullptr) return;
#pragma unroll
    for (int distance = 1; distance < warp_threads; distance *= 2) {
      least = ::min(least, __shfl_xor_sync(all_lanes, least, distance));
    }
    if (lane_id() == 0) coarse.minima[first >> coarse.shift] = static_cast<read_t<Keys>>(least);
  });
}

template <reader Keys>
void find_minima(execution& exec, const Keys& keys, const extent& length,
                 const minima_level<read_t<Keys>>& fine, const minima_level<read_t<Keys>>& coarse) {
  if (exec.planning()) return;
  constexpr auto kernel = tile_minima_kernel<Keys>;
  const index_t blocks = gpu::grid_for<kernel>(
      exec, cuda::ceil_div(length.bound, index_t{block_warps} << coarse.shift),
      length.device_value != nullptr ? 2 : minima_span::waves);
  gpu::launch(exec, kernel, blocks, block_threads, keys, length, fine, coarse);
}

}  // namespace gpu

template <gpu_execution Exec, dense_flow Flow>
void tile_minima(Exec& exec, const Flow& keys, int shift, typename Flow::value_type* out) {
  exec.note_call("tile minima kernel");
  gpu::find_minima(exec, keys.items, keys.length, {out, shift}, {nullptr, widest_tile_shift});
}

}  // namespace sluice::detail::inline SLUICE_ABI
