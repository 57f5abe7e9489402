// The counters through which the blocks of one kernel talk. Each kernel leaves them fit for the
// next, so that a warm context clears nothing, and a graph freezes nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <sluice/core/config.hpp>
#include <sluice/core/run.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

using counter = unsigned long long;  // NOLINT(google-runtime-int): the type of CUDA's atomics

inline constexpr int ring_slots = 8192;

struct launch_state {
  // These three are 0 between kernels.
  counter tickets;
  alignas(128) counter reserved;
  counter finished_blocks;

  alignas(128) counter earlier_tiles;  // of all chains so far: where the next starts in the ring
  alignas(128) counter ring[ring_slots];

  /// For a kernel that uses up to `tiles` slots of the ring.
  static launch_state* of(run_base& run, index_t tiles) {
    const auto slots = static_cast<std::size_t>(lesser(tiles, ring_slots));
    return static_cast<launch_state*>(
        run.launch_state(offsetof(launch_state, ring) + (slots * sizeof(counter))));
  }

  /// For one thread of each of `blocks` blocks. True in the last to call, which then sees all that
  /// the other callers wrote.
  __device__ bool is_last_of(index_t blocks) {
    __threadfence();
    if (atomicAdd(&finished_blocks, 1) + 1 != static_cast<counter>(blocks)) return false;
    __threadfence();
    finished_blocks = 0;
    return true;
  }
};

static_assert(sizeof(launch_state) <= launch_state_bytes);

__device__ inline counter load_relaxed(const counter* from) {
  counter value = 0;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");
  return value;
}

__device__ inline void store_relaxed(counter* to, counter value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(to), "l"(value) : "memory");
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
