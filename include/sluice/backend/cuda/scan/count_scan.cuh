// Running sums of counts in one launch, whose cost follows a length on the device.
#pragma once

#include <cub/warp/warp_scan.cuh>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <sluice/backend/cuda/common/single_pass_scan.cuh>
#include <sluice/flow/flow.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

template <class Tuning, class Items, std::invocable<index_t> Finish>
struct count_scan_agent {
  using count_type = index_t;
  static constexpr int parities = 2;
  static constexpr int most_rows =
      items_in<std::uint32_t>(Tuning::held_bytes / parities / warp_threads, 64);
  static constexpr int resident_blocks = resident_blocks_for<Tuning, Items>();
  /// Counts wait in 32 bits, which makes tiles long. This stands for one that waits in `out`.
  static constexpr std::uint32_t large = UINT32_MAX;

  struct warp_storage {
    cub::WarpScan<int>::TempStorage narrow_scan;
    cub::WarpScan<index_t>::TempStorage scan;
    std::uint32_t held[parities][most_rows * warp_threads];
  };

  Items counts;
  index_t* out;
  Finish finish;

  [[nodiscard]] SLUICE_FN static int alignment_offset() { return 0; }

  __device__ __forceinline__ index_t count(warp_storage& memory, const warp_span& span) const {
    constexpr int batch =
        items_in<read_t<typename Items::reader_type>>(Tuning::flag_batch_bytes, most_rows);
    std::uint32_t* const held = memory.held[span.parity] + lane_id();
    index_t total = 0;
    gpu::read_span<batch>(
        counts.read, span.first, span.positions, [&](int row, bool is_real, const auto& raw) {
          const index_t own = is_real ? detail::count_or_zero(counts.steps, raw) : 0;
          if (is_real) held[row * warp_threads] = static_cast<std::uint32_t>(min_index(own, large));
          if (own >= large) out[span.first + (row * warp_threads) + lane_id()] = own;
          total = add_counts{}(total, own);
        });
    return warp_sum(total);
  }

  __device__ static bool leaves_room(index_t /*count*/) { return true; }

  __device__ void write(warp_storage& memory, const warp_span& span, index_t count,
                        index_t before) const {
    if (count <= cuda::std::numeric_limits<int>::max()) {
      write_sums<int>(memory.narrow_scan, cuda::std::plus<>{}, memory, span, before);
    } else {
      write_sums<index_t>(memory.scan, add_counts{}, memory, span, before);
    }
  }

  template <class Sum, class Add>
  __device__ void write_sums(typename cub::WarpScan<Sum>::TempStorage& scan, Add add,
                             const warp_storage& memory, const warp_span& span,
                             index_t before) const {
#pragma unroll 2
    for (int start = 0; start < span.positions; start += warp_threads) {
      const int i = start + lane_id();
      Sum sum = i < span.positions ? static_cast<Sum>(memory.held[span.parity][i]) : 0;
      if constexpr (std::is_same_v<Sum, index_t>) {
        if (sum == large) sum = out[span.first + i];
      }
      Sum total = 0;
      cub::WarpScan<Sum>(scan).InclusiveScan(sum, sum, add, total);
      if (i < span.positions) out[span.first + i] = add_counts{}(before, sum);
      before = add_counts{}(before, total);
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu

namespace sluice::detail::inline SLUICE_ABI {

template <gpu_execution Exec, any_flow Flow, std::invocable<index_t> Finish = ignore_total>
void sum_counts(Exec& exec, const Flow& counts, index_t* offsets, const Finish& finish = {}) {
  exec.note_call("one-launch scan kernel");
  using agent = gpu::count_scan_agent<gpu::tuning, typename Flow::items_type, Finish>;
  gpu::launch_single_pass(exec, agent{counts.items, offsets, finish}, counts.length, false);
}

}  // namespace sluice::detail::inline SLUICE_ABI
