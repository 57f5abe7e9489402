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
  static constexpr std::size_t span_bytes =
      Items::steps_type::replay_reads_value ? Tuning::reread_bytes : Tuning::marked_bytes;
  static constexpr int most_words = items_in<read_t<typename Items::reader_type>>(
      span_bytes / warp_threads, Tuning::most_marked_words);
  static constexpr int resident_blocks = resident_blocks_for<Tuning, Items>();
  static constexpr int most_rounds = divide_up(most_words, warp_threads);

  struct warp_memory {
    unsigned counted[most_rounds * warp_threads];
    unsigned aside[most_rounds * warp_threads];
    emit_memory emit;
  };

  Items items;
  sink<Writer> to;

  [[nodiscard]] SLUICE_FN int lead() const { return gpu::lead_of(items); }

  __device__ __forceinline__ index_t count(warp_memory& memory, index_t first,
                                           int positions) const {
    gpu::mark_span<Tuning>(items, first, positions, memory.counted);
    int kept = 0;
#pragma unroll 1
    for (int round = 0; round < rounds_in(positions); ++round) {
      kept += __popc(memory.counted[(round * warp_threads) + lane_id()]);
    }
    return warp_sum(kept);
  }

  __device__ static bool fits_aside(index_t /*count*/) { return true; }

  __device__ static void set_aside(warp_memory& memory, index_t /*count*/) {
#pragma unroll
    for (int round = 0; round < most_rounds; ++round) {
      const int word = (round * warp_threads) + lane_id();
      memory.aside[word] = memory.counted[word];
    }
  }

  __device__ __forceinline__ void write(warp_memory& memory, index_t first, int positions,
                                        index_t count, index_t before) const {
    if (count == 0) return;
    const int rounds = rounds_in(positions);
    const int at_once = count <= round_positions ? rounds : 1;
    index_t start = to.limits.first() + before;
#pragma unroll 1
    for (int round = 0; round < rounds; round += at_once) {
      start += gpu::emit_marked<Tuning>(
          items, to, memory.emit, first + (round * round_positions),
          &memory.aside[(round * warp_threads) + (lane_id() * at_once)], at_once, start);
    }
  }

  __device__ void finish(index_t total) const { to.limits.finish(total); }
};

/// Keeps the survivors' values in shared memory, so that the input is read once.
template <class Tuning, class Items, writer Writer>
struct holding_worker {
  using value = typename Items::value_type;
  static constexpr int most_words = items_in<value>(Tuning::held_bytes / warp_threads, 64);

  static constexpr int resident_blocks = resident_blocks_for<Tuning, Items>();
  static constexpr int span = most_words * warp_threads;
  static constexpr int aside = Tuning::aside_bytes / sizeof(value);

  // Bytes, because shared memory cannot have a constructor.
  struct warp_memory {
    alignas(value) std::byte bytes[sizeof(value) * (span + aside)];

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

  __device__ static bool fits_aside(index_t count) { return count <= aside; }

  __device__ static void set_aside(warp_memory& held, index_t count) {
    for (int i = lane_id(); i < count; i += warp_threads) held[span + i].fill(held[i].value);
  }

  __device__ __forceinline__ void write(warp_memory& held, index_t /*first*/, int /*positions*/,
                                        index_t count, index_t before) const {
    const int start = fits_aside(count) ? span : 0;
    gpu::write_run<items_in<value>(Tuning::emit_batch_bytes, 4), value>(
        to, to.limits.first() + before, static_cast<int>(count),
        [&](int rank) { return held[start + rank].value; });
  }

  __device__ void finish(index_t total) const { to.limits.finish(total); }
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
