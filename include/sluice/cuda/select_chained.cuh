// A stored filter in one launch: the two ways for a tile to remember its survivors.
#pragma once

#include <cstddef>
#include <sluice/core/config.hpp>
#include <sluice/core/sink.hpp>
#include <sluice/cuda/chain.cuh>
#include <sluice/cuda/emit.cuh>
#include <sluice/cuda/mark.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Keeps a bit for each position, and works the survivors' values out again.
template <class Tuning, class Items, writer Writer>
struct marking_worker {
  static constexpr int most_words =
      Items::steps_type::replay_reads_value
          ? items_in<read_t<typename Items::reader_type>>(Tuning::reread_bytes / warp_threads,
                                                          Tuning::most_marked_words)
          : Tuning::most_marked_words;

  struct warp_memory {
    unsigned marks[divide_up(most_words, warp_threads)][warp_threads];
    emit_memory emit;
  };

  Items items;
  sink<Writer> to;

  [[nodiscard]] SLUICE_FN int lead() const { return gpu::lead_of(items); }

  __device__ __forceinline__ index_t count(warp_memory& memory, index_t first,
                                           int positions) const {
    int kept = 0;
#pragma unroll 1
    for (int round = 0; round * round_positions < positions; ++round) {
      const int done = round * round_positions;
      const unsigned marks =
          gpu::mark_round<Tuning>(items, first + done, ::min(positions - done, round_positions));
      memory.marks[round][lane_id()] = marks;
      kept += __popc(marks);
    }
    return warp_sum(kept);
  }

  __device__ __forceinline__ void write(warp_memory& memory, index_t first, int positions,
                                        index_t count, index_t before) const {
    if (count == 0) return;
    index_t start = to.limits.first() + before;
#pragma unroll 1
    for (int round = 0; round * round_positions < positions; ++round) {
      start += gpu::emit_round<Tuning>(items, to, memory.emit, first + (round * round_positions),
                                       memory.marks[round][lane_id()], start);
    }
  }

  __device__ void finish(index_t total) const { to.limits.finish(total); }
};

/// Keeps the survivors' values in shared memory, so that the input is read once.
template <class Tuning, class Items, writer Writer>
struct holding_worker {
  using value = typename Items::value_type;
  static constexpr int most_words = items_in<value>(Tuning::held_bytes / warp_threads, 64);

  // Bytes, because shared memory cannot have a constructor.
  struct warp_memory {
    alignas(value) std::byte bytes[sizeof(value) * most_words * warp_threads];

    __device__ slot<value>& operator[](int rank) {
      return reinterpret_cast<slot<value>*>(bytes)[rank];
    }
  };

  Items items;
  sink<Writer> to;

  [[nodiscard]] SLUICE_FN static int lead() { return 0; }

  __device__ __forceinline__ index_t count(warp_memory& held, index_t first, int positions) const {
    constexpr int batch =
        items_in<read_t<typename Items::reader_type>>(Tuning::mark_batch_bytes, 16);
    const unsigned lanes_before = (1U << lane_id()) - 1;
    int kept = 0;
    gpu::read_span<batch>(items.read, first, positions, [&](int, bool is_real, const auto& raw) {
      bool survives = false;
      slot<value> survivor;
      gpu::blank(survivor);
      if (is_real) {
        items.steps.visit(raw, [&](const item<value>& in) {
          survives = true;
          survivor.fill(in.value);
        });
      }
      const unsigned marks = __ballot_sync(all_lanes, survives);
      if (survives) held[kept + __popc(marks & lanes_before)].fill(survivor.value);
      kept += __popc(marks);
    });
    return kept;
  }

  __device__ __forceinline__ void write(warp_memory& held, index_t /*first*/, int /*positions*/,
                                        index_t count, index_t before) const {
    gpu::write_run<items_in<value>(Tuning::emit_batch_bytes, 4), value>(
        to, to.limits.first() + before, static_cast<int>(count),
        [&](int rank) { return held[rank].value; });
  }

  __device__ void finish(index_t total) const { to.limits.finish(total); }
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
