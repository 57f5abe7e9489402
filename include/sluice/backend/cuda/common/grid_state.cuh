// The counters through which the blocks of one kernel talk. Each kernel leaves them fit for the
// next, so that there is no memset between launches, and graph replay is safe.
#pragma once

#include <sluice/base/atomics.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

using counter = unsigned long long;  // NOLINT(google-runtime-int): the type of CUDA's atomics

inline constexpr int ring_slots = 8192;
inline constexpr int scan_total_words = 8192;
inline constexpr int cache_line_bytes = 128;

struct grid_state {
  static constexpr int line_slots = cache_line_bytes / sizeof(counter);
  static constexpr int ring_lines = ring_slots / line_slots;

  // These three are 0 between kernels.
  counter tickets;
  alignas(cache_line_bytes) counter reserved;
  unsigned finished_blocks;

  alignas(cache_line_bytes) counter earlier_tiles;  // of all chains so far: where the next starts
  alignas(cache_line_bytes) counter ring[ring_lines][line_slots];

  /// Scans take the two halves by turns. Each finds its own all 0, and clears the other.
  alignas(cache_line_bytes) counter scan_totals[2 * scan_total_words];
  unsigned scan_words_used[2];
  unsigned scan_half;

  /// For a kernel that uses up to `tiles` slots of the ring, and nothing after it.
  static grid_state* of(execution& exec, index_t tiles) {
    const auto lines = static_cast<std::size_t>(min_index(tiles, ring_lines));
    return static_cast<grid_state*>(
        exec.grid_state(offsetof(grid_state, ring) + (lines * cache_line_bytes)));
  }

  /// Neighbours are in different cache lines: a write to a line holds up all who poll it.
  __device__ counter& slot(unsigned number) {
    return ring[number % ring_lines][number / ring_lines % line_slots];
  }

  /// For one thread of each of `blocks` blocks. True in the last to call, which then sees all that
  /// the other callers wrote or saw.
  __device__ bool is_last_of(index_t blocks) {
    const shared_word<unsigned> finished(finished_blocks);
    const bool is_last = finished.fetch_add(1, cuda::std::memory_order_acq_rel) == blocks - 1;
    if (is_last) finished.store(0, relaxed);
    return is_last;
  }
};

static_assert(sizeof(grid_state) <= grid_state_bytes);

/// For one thread of each of `blocks` blocks, after a barrier. The last to call tells the host that
/// it may read all that they wrote. Each flushes its writes before it counts, so that those slow
/// fences overlap, and the last fence only keeps the store behind the count.
__device__ inline void send(const finish_signal& signal, grid_state* state, index_t blocks) {
  __threadfence_system();
  if (const auto last = static_cast<unsigned>(blocks - 1); last != 0) {
    if (atomicInc(&state->finished_blocks, last) != last) return;
    __threadfence();
  }
  cuda::atomic_ref<std::uint64_t, cuda::thread_scope_system>(*signal.word)
      .store(signal.serial, relaxed);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
