// A stored filter in three steps: flag, scan the tiles' counts, scatter. The count is known before
// the output is touched, so the output can have just that size.
#pragma once

#include <cub/device/device_scan.cuh>
#include <cuda/cmath>
#include <sluice/backend/cuda/common/grid_state.cuh>
#include <sluice/backend/cuda/select/scatter.cuh>
#include <sluice/backend/cuda/select/tuning.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// A tile is one warp tile for each warp of a block, and so one word of flags for each thread.
struct mask {
  static constexpr index_t tile_positions = index_t{block_warps} * warp_tile_items;

  index_t tiles;
  unsigned* words;
  index_t* counts;  // each tile's, and after the scan those up to and including it

  [[nodiscard]] __device__ unsigned& own_word() const {
    return words[(index_t{blockIdx.x} * block_threads) + threadIdx.x];
  }

  [[nodiscard]] __device__ static index_t warp_tile_start(int alignment_offset) {
    return (blockIdx.x * tile_positions) + (warp_id() * warp_tile_items) - alignment_offset;
  }
};

/// The flags set in the first `warps` warps of the block. All threads call.
__device__ inline int count_of_warps(unsigned marks, int warps) {
  __shared__ int counts[block_warps];
  const int own = warp_sum(__popc(marks));
  if (lane_id() == 0) counts[warp_id()] = own;
  __syncthreads();
  return warp_sum(lane_id() < warps ? counts[lane_id()] : 0);
}

/// For few tiles: the block that finishes last scans the counts, and gives the host their total.
struct last_block_scan {
  grid_state* state = nullptr;
  index_t* total = nullptr;

  /// All threads call, after thread 0 has written the block's count.
  __device__ void operator()(const mask& marks) const {
    __shared__ int of_warp[block_warps];
    if (total == nullptr) return;
    const bool is_last = threadIdx.x == 0 && (gridDim.x == 1 || state->is_last_of(gridDim.x));
    if (__syncthreads_or(is_last) == 0) return;
    const unsigned share = cuda::ceil_div(gridDim.x, block_threads);
    const unsigned begin = ::min(threadIdx.x * share, gridDim.x);
    const unsigned end = ::min(begin + share, gridDim.x);
    int own = 0;
    for (unsigned tile = begin; tile < end; ++tile) own += static_cast<int>(marks.counts[tile]);
    const int through = warp_inclusive_sum(own);
    if (lane_id() == warp_threads - 1) of_warp[warp_id()] = through;
    __syncthreads();
    index_t sum = through - own + warp_sum(lane_id() < warp_id() ? of_warp[lane_id()] : 0);
    for (unsigned tile = begin; tile < end; ++tile) marks.counts[tile] = sum += marks.counts[tile];
    if (threadIdx.x == block_threads - 1) *total = sum;
  }
};

template <class Tuning, class Items>
__global__ void __launch_bounds__(block_threads)
    flag_kernel(Items items, index_t n, mask out, last_block_scan scan) {
  const index_t first = mask::warp_tile_start(gpu::alignment_offset_of(items));
  const auto positions = static_cast<int>(max_index(0, min_index(warp_tile_items, n - first)));
  __shared__ unsigned words[block_warps][warp_threads];
  gpu::flag_span<Tuning>(items, first, positions, words[warp_id()]);
  const unsigned marks = positions > 0 ? words[warp_id()][lane_id()] : 0;
  out.own_word() = marks;
  const int count = count_of_warps(marks, block_warps);
  if (threadIdx.x == 0) out.counts[blockIdx.x] = count;
  scan(out);
}

template <class Tuning, class Items, writer Writer>
__global__ void __launch_bounds__(block_threads)
    scatter_kernel(Items items, mask in, sink<Writer> to) {
  __shared__ scatter_storage memory[block_warps];
  const unsigned marks = in.own_word();
  const index_t tile_start = blockIdx.x == 0 ? 0 : in.counts[blockIdx.x - 1];
  gpu::scatter_flagged<Tuning, 1>(items, to, gpu::own_part(memory),
                                  mask::warp_tile_start(gpu::alignment_offset_of(items)), &marks, 1,
                                  tile_start + count_of_warps(marks, warp_id()));
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) to.limits.finish(in.counts[blockIdx.x]);
}

template <class Items>
index_t mask_tiles(const Items& items, index_t n) {
  return max_index(1, cuda::ceil_div(n + gpu::alignment_offset_of(items), mask::tile_positions));
}

template <class Tuning = select_tuning, class Items>
mask flag_all(execution& exec, const Items& items, index_t n, const last_block_scan& scan = {}) {
  const index_t tiles = gpu::mask_tiles(items, n);
  const mask marks{tiles, exec.temporary<unsigned>(tiles * block_threads),
                   exec.temporary<index_t>(tiles)};
  exec.note_call("mark kernel");
  gpu::launch(exec, flag_kernel<Tuning, Items>, tiles, block_threads, items, n, marks, scan);
  return marks;
}

/// For an execution that synchronizes.
template <class Tuning = select_tuning, class Items, class MakeSink>
void select_two_pass(execution& exec, const Items& items, const extent& length,
                     const MakeSink& make_sink) {
  const index_t n = exec.read_length(length);
  const index_t tiles = gpu::mask_tiles(items, n);
  const bool is_short = tiles <= Tuning::most_block_scanned_tiles && !exec.treats_inputs_as_long();
  auto* const host_total = static_cast<index_t*>(exec.pinned_result());
  const mask marks = gpu::flag_all<Tuning>(
      exec, items, n,
      is_short ? last_block_scan{grid_state::of(exec, 0), host_total} : last_block_scan{});
  if (!is_short || exec.preloading()) {  // which is for any length
    gpu::call_cub(exec, "cub::DeviceScan", [&](void* temporary, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSum(temporary, bytes, marks.counts, marks.counts,
                                           static_cast<int>(tiles), exec.stream());
    });
  }

  const auto to = make_sink([&] {
    if (!exec.is_live()) return exec.assumed_length(n);
    if (!is_short) return exec.read_length({n, marks.counts + (tiles - 1)});
    exec.wait();
    return *host_total;
  }());
  exec.note_call("scatter kernel");
  gpu::launch(exec, scatter_kernel<Tuning, Items, typename decltype(to)::writer_type>, tiles,
              block_threads, items, marks, to);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
