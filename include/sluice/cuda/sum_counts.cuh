// Running sums of counts in one launch, whose cost follows a length on the device.
#pragma once

#include <cub/warp/warp_scan.cuh>
#include <sluice/core/config.hpp>
#include <sluice/core/counts.hpp>
#include <sluice/cuda/chain.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

template <class Items>
struct summing_worker {
  static constexpr int most_words = items_in<index_t>(tuning::held_bytes / warp_threads, 64);
  static constexpr int resident_blocks = resident_blocks_for<tuning, Items>();

  struct warp_memory {
    cub::WarpScan<index_t>::TempStorage scan;
    index_t sums[most_words * warp_threads];
  };

  Items counts;
  index_t* out;

  [[nodiscard]] SLUICE_FN static int lead() { return 0; }

  __device__ __forceinline__ index_t count(warp_memory& memory, index_t first,
                                           int positions) const {
    constexpr int batch =
        items_in<read_t<typename Items::reader_type>>(tuning::visit_batch_bytes, 4);
    index_t total = 0;
    gpu::read_span<batch>(
        counts.read, first, positions, [&](int word, bool is_real, const auto& raw) {
          index_t sum = is_real ? detail::count_or_zero(counts.steps, raw) : 0;
          index_t word_total = 0;
          cub::WarpScan<index_t>(memory.scan).InclusiveScan(sum, sum, add_counts{}, word_total);
          if (is_real) memory.sums[(word * warp_threads) + lane_id()] = add_counts{}(total, sum);
          total = add_counts{}(total, word_total);
        });
    return total;
  }

  __device__ void write(warp_memory& memory, index_t first, int positions, index_t /*count*/,
                        index_t before) const {
    for (int i = lane_id(); i < positions; i += warp_threads) {
      out[first + i] = add_counts{}(before, memory.sums[i]);
    }
  }

  __device__ static void finish(index_t /*total*/) {}
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
