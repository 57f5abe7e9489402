// A loop over a flow. Unlike cub::DeviceFor it takes its length from the device, and has several
// loads in flight.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/common/for_each_cell.cuh>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/warp_load.cuh>
#include <sluice/flow/flow.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

template <class F>
concept finishes = requires(const F& f) { f.finish(index_t{}); };

template <class Tuning, class Items, class F>
__global__ void __launch_bounds__(block_threads) for_each_kernel(Items items, extent length, F f) {
  const index_t n = length.get();
  gpu::for_each_in_share<Tuning>(items, n, visited_rows<Tuning>(length, n, 1), f);
  if constexpr (finishes<F>) {
    if (blockIdx.x == 0 && threadIdx.x == 0) f.finish(n);
  }
}

template <class Tuning = tuning, class Items, class F>
void for_each(execution& exec, const Items& items, const extent& length, const F& f) {
  exec.note_call("visit kernel");
  if (exec.planning()) return;
  constexpr auto kernel = for_each_kernel<Tuning, Items, F>;
  const int waves = length.device_value != nullptr ? 1 : Tuning::visit_waves;
  const index_t blocks = grid_for<kernel>(exec, cuda::ceil_div(length.bound, block_threads), waves);
  gpu::launch(exec, kernel, blocks, block_threads, items, length, f);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu

namespace sluice::detail::inline SLUICE_ABI {

template <gpu_execution Exec, class F>
void single_task(Exec& exec, const F& f) {
  gpu::launch_once(exec, f);
}

template <gpu_execution Exec, any_flow Flow, class F>
void for_each_item(Exec& exec, const Flow& in, const F& f) {
  if constexpr (gpu::reads_cells<typename Flow::items_type::reader_type> && !gpu::finishes<F>) {
    if (gpu::try_for_each_cell(exec, in.items, in.length, f)) return;
  }
  gpu::for_each(exec, in.items, in.length, f);
}

}  // namespace sluice::detail::inline SLUICE_ABI
