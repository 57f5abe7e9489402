// A scan in one pass: load a tile, reduce it, look back, scan it, and write.
//
// Unlike cub::DeviceScan it takes its length from the device, and shows the op no padding. Items
// wait in shared memory in their own type, so a scan that widens them costs no more than one that
// does not.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/prefetch.cuh>
#include <sluice/backend/cuda/scan/block_prefix.cuh>
#include <sluice/backend/cuda/scan/scan_warp.cuh>
#include <sluice/flow/grouping.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

struct scan_tuning {
  /// A lane's consecutive items in one round. Odd, which spreads the lanes over the banks.
  static constexpr int lane_items(std::size_t bytes) {
    return bytes <= 16 ? 7 : (bytes <= 32 ? 3 : 1);
  }
  /// A lane's shared memory. Long tiles keep look-backs few.
  static constexpr std::size_t lane_bytes = 170;
  /// As many as that leaves room for. Scans of numbers in memory are held to the registers that
  /// this allows, and other readers get one block less.
  static constexpr int resident_blocks = 5;
  static constexpr int most_rounds = 6;
  static constexpr int rounds_loaded_together = 3;
  /// Short inputs take fewer rounds, so that this many tiles run side by side.
  static constexpr index_t fewest_tiles = 512;
};

template <class Tuning, class Items, class Scan>
consteval int scan_blocks() {
  if (!number<typename Scan::total>) return 1;
  const int spare = is_pointer_reader<typename Items::reader_type> ? 0 : 1;
  return static_cast<int>(min_index(Tuning::resident_blocks - spare, most_resident_blocks));
}

template <class Tuning, class Items, class Scan, writer Writer>
__global__ void __launch_bounds__(block_threads, scan_blocks<Tuning, Items, Scan>())
    scan_kernel(Items items, extent length, int span, Scan scan,
                tile_totals<typename Scan::total> tiles, Writer given) {
  using total = typename Scan::total;
  using warp = scan_warp<Tuning, typename Items::value_type, Scan, typename Writer::value_type>;
  __shared__ typename warp::storage of_warp[block_warps];
  __shared__ typename block_prefix<total>::storage prefix_memory;

  const index_t tile_start = index_t{blockIdx.x} * span * block_warps;
  const auto to = unchecked(given);
  const index_t left = min_index(length.get(), to.room) - tile_start;
  if (left <= 0) return;
  const int start = warp_id() * span;
  const auto share_of = [&](index_t n) {
    return static_cast<int>(interval{0, span}.clamp(n - start));
  };

  if (lane_id() == 0) gpu::prefetch_ahead(items.read, tile_start + start, span, tile_start + left);
  warp own(of_warp[warp_id()], scan);
  own.load(items, tile_start + start, share_of(left - (Scan::is_exclusive ? 1 : 0)));
  running_total<total> init;
  if constexpr (Scan::is_exclusive) init.set(scan.init);
  const auto before = block_prefix<total>(prefix_memory, tiles)
                          .before_warp(scan.op, own.reduce(), init, left <= span * block_warps);
  own.write(before, to.out, tile_start + start, share_of(left));
}

template <class Tuning = scan_tuning, class Items, class Scan, writer Writer>
void scan(execution& exec, const Items& items, const extent& length, const Scan& scan,
          const Writer& out) {
  exec.note_call("scan kernel");
  using warp = scan_warp<Tuning, typename Items::value_type, Scan, typename Writer::value_type>;
  const index_t short_tiles = cuda::ceil_div(length.bound, warp::round_items * block_warps);
  const auto span =
      static_cast<int>(warp::round_items * interval{1, warp::most_rounds}.clamp(
                                               cuda::ceil_div(short_tiles, Tuning::fewest_tiles)));
  const index_t tiles = max_index(1, cuda::ceil_div(length.bound, span * block_warps));
  // Room for short tiles in any case, so that a longer input never needs less storage.
  const auto totals = tile_totals<typename Scan::total>::allocate(exec, tiles, short_tiles);
  gpu::launch(exec, scan_kernel<Tuning, Items, Scan, Writer>, tiles, block_threads, items, length,
              span, scan, totals, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
