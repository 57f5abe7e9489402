// A stored filter in one launch: the two ways for a tile to remember its survivors.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/common/single_pass_scan.cuh>
#include <sluice/backend/cuda/select/scatter.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Keeps a bit for each position, and works the survivors' values out again.
template <class Tuning, class Items, writer Writer>
struct mask_select_agent {
  using count_type = int;
  static constexpr std::size_t span_bytes =
      Items::steps_type::replay_reads_value ? Tuning::reread_bytes : Tuning::flagged_bytes;
  static constexpr int most_rows =
      items_in<tested_t<Items>>(span_bytes / warp_threads, Tuning::most_mask_rows);
  static constexpr int resident_blocks =
      min_index(resident_blocks_for<Tuning, Items>(),
                reads_wide<Items> ? Tuning::wide_blocks : most_resident_blocks);
  static constexpr int most_warp_tiles = cuda::ceil_div(most_rows, warp_threads);

  struct warp_storage {
    unsigned bits[2][most_warp_tiles * warp_threads];
    scatter_storage scatter;
  };

  Items items;
  sink<Writer> to;

  [[nodiscard]] SLUICE_FN int alignment_offset() const { return gpu::alignment_offset_of(items); }

  __device__ __forceinline__ int count(warp_storage& memory, const warp_span& span) const {
    auto& bits = memory.bits[span.parity];
    gpu::flag_span<Tuning>(items, span.first, span.positions, bits);
    int kept = 0;
#pragma unroll
    for (int warp_tile = 0; warp_tile < most_warp_tiles; ++warp_tile) {
      if (warp_tile * warp_tile_items < span.positions)
        kept += __popc(bits[(warp_tile * warp_threads) + lane_id()]);
    }
    return warp_sum(kept);
  }

  __device__ static bool leaves_room(int /*count*/) { return true; }

  __device__ __forceinline__ void write(warp_storage& memory, const warp_span& span, int count,
                                        index_t before) const {
    if (count == 0) return;
    const int warp_tiles = warp_tiles_in(span.positions);
    const int at_once = count <= warp_tile_items ? warp_tiles : 1;
    index_t start = to.limits.first() + before;
#pragma unroll 1
    for (int warp_tile = 0; warp_tile < warp_tiles; warp_tile += at_once) {
      start += gpu::scatter_flagged<Tuning, most_warp_tiles>(
          items, to, memory.scatter, span.first + (warp_tile * warp_tile_items),
          &memory.bits[span.parity][(warp_tile * warp_threads) + (lane_id() * at_once)], at_once,
          start);
    }
  }

  __device__ void finish(index_t total) const { to.limits.finish(total); }
};

/// Keeps the survivors' values in shared memory, so that the input is read once.
template <class Tuning, class Items, writer Writer>
struct value_select_agent {
  using count_type = int;
  using value = typename Items::value_type;
  static constexpr int most_rows = items_in<value>(Tuning::held_bytes / warp_threads, 64);

  static constexpr int resident_blocks = resident_blocks_for<Tuning, Items>();
  static constexpr int spare = Tuning::spare_bytes / sizeof(value);
  static constexpr int slots = (most_rows * warp_threads) + spare;

  // Bytes, because shared memory cannot have a constructor.
  struct warp_storage {
    alignas(value) std::byte bytes[sizeof(value) * slots];

    /// The two buffers grow towards each other.
    __device__ slot<value>& at(int parity, int output_index) {
      return reinterpret_cast<slot<value>*>(
          bytes)[(parity * (slots - 1)) + (output_index * (1 - 2 * parity))];
    }
  };

  Items items;
  sink<Writer> to;

  [[nodiscard]] SLUICE_FN static int alignment_offset() { return 0; }

  __device__ __forceinline__ int count(warp_storage& held, const warp_span& span) const {
    const unsigned lanes_before = (1U << lane_id()) - 1;
    int kept = 0;
    const auto hold = [&](bool survives, const slot<value>& survivor) {
      const unsigned bits = __ballot_sync(all_lanes, survives);
      if (survives) held.at(span.parity, kept + __popc(bits & lanes_before)).fill(survivor.value);
      kept += __popc(bits);
    };
    using raw_item = read_t<typename Items::reader_type>;
    if constexpr (reads_columns<typename Items::reader_type> && sizeof(raw_item) > 8) {
      gpu::read_survivors<items_in<raw_item>(2 * Tuning::flag_batch_bytes, 8)>(
          items, span.first, span.positions, [&](bool survives, const auto& raw) {
            slot<value> survivor;
            gpu::blank(survivor);
            if (survives) survivor.fill(items.steps.replay(raw).value);
            hold(survives, survivor);
          });
    } else {
      gpu::read_span<items_in<raw_item>(Tuning::flag_batch_bytes, 16)>(
          items.read, span.first, span.positions, [&](int, bool is_real, const auto& raw) {
            bool survives = false;
            slot<value> survivor;
            gpu::blank(survivor);
            if (is_real) {
              items.steps.visit(raw, [&](const item<value>& in) {
                survives = true;
                survivor.fill(in.value);
              });
            }
            hold(survives, survivor);
          });
    }
    return kept;
  }

  __device__ static bool leaves_room(int count) { return count <= spare; }

  __device__ __forceinline__ void write(warp_storage& held, const warp_span& span, int count,
                                        index_t before) const {
    gpu::store_consecutive<items_in<value>(Tuning::scatter_batch_bytes, 4), value>(
        to, to.limits.first() + before, count,
        [&](int output_index) { return held.at(span.parity, output_index).value; });
  }

  __device__ void finish(index_t total) const { to.limits.finish(total); }
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
