// A stored filter on a short input, whose time is all latency. So there are no loops, tickets or
// staging: each thread keeps its items in registers, and reads the count of one earlier block.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/look_back.cuh>
#include <sluice/backend/cuda/common/warp_load.cuh>
#include <sluice/backend/cuda/select/tuning.cuh>
#include <sluice/flow/sink.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

template <class Tuning>
inline constexpr int small_tile = Tuning::small_select_rows * block_threads;

/// One parameter, since each further one slows the launch.
template <class Items, writer Writer>
struct small_select_job {
  Items items;
  extent length;
  sink<Writer> to;
  grid_state* state;
  finish_signal signal;
};

template <class Tuning, class Items, writer Writer>
__global__ void __launch_bounds__(block_threads, Tuning::small_select_blocks)
    small_select_kernel(small_select_job<Items, Writer> job) {
  const Items& items = job.items;
  const sink<Writer>& to = job.to;
  grid_state* const state = job.state;
  using value = typename Items::value_type;
  constexpr int rows = Tuning::small_select_rows;
  __shared__ int counts[block_warps];
  __shared__ int earlier_counts[block_warps];
  __shared__ counter earlier_tiles;

  const auto n = static_cast<int>(job.length.get());
  const auto tile = static_cast<int>(blockIdx.x);
  const int tile_start = tile * small_tile<Tuning>;
  if (tile > 0 && tile_start >= n) return;
  const bool is_chained = n > small_tile<Tuning>;
  const counter loaded =
      is_chained && threadIdx.x == 0 ? shared_word<counter>(state->earlier_tiles).load(relaxed) : 0;

  slot<value> survivors[rows];
  gpu::blank(survivors);
  unsigned bits[rows];
  int kept = 0;
  const auto hold = [&](int row, bool is_real, const auto& raw) {
    bool survives = false;
    if (is_real) {
      items.steps.visit(raw, [&](const item<value>& in) {
        survives = true;
        survivors[row].fill(in.value);
      });
    }
    bits[row] = __ballot_sync(all_lanes, survives);
    kept += __popc(bits[row]);
  };
  const int first = tile_start + (warp_id() * rows * warp_threads);
  gpu::read_batch<rows, false>(items.read, first, n - first, 0, hold);
  if (lane_id() == 0) counts[warp_id()] = kept;
  if (threadIdx.x == 0) earlier_tiles = loaded;
  __syncthreads();

  const tile_states<Tuning> chain(state, earlier_tiles);
  const int lane_count = lane_id() < block_warps ? counts[lane_id()] : 0;
  const int total = warp_sum(lane_count);
  int before = 0;
  if (is_chained) {
    if (warp_id() == 0) chain.publish_count(tile, total);
    // Blocks start in order, which CUB relies on too.
    const auto other = static_cast<int>(threadIdx.x);
    const int earlier = warp_sum(other < tile ? chain.await_count(other) : 0);
    if (lane_id() == 0) earlier_counts[warp_id()] = earlier;
    __syncthreads();
    before = warp_sum(lane_id() < block_warps ? earlier_counts[lane_id()] : 0);
  }
  if (threadIdx.x == 0 && tile_start + small_tile<Tuning> >= n) {
    if (is_chained) chain.close(tile + 1);
    to.limits.finish(before + total);
  }

  int output_index = before + warp_sum(lane_id() < warp_id() ? lane_count : 0);
  const unsigned own_bit = 1U << lane_id();
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    if ((bits[row] & own_bit) != 0) {
      to.put(output_index + __popc(bits[row] & (own_bit - 1)), survivors[row].value);
    }
    output_index += __popc(bits[row]);
  }

  if (job.signal.word == nullptr) return;
  __syncthreads();
  if (threadIdx.x == 0) {
    gpu::send(job.signal, state, is_chained ? cuda::ceil_div(n, small_tile<Tuning>) : 1);
  }
}

/// For a bound of at most `small_select_items`.
template <class Tuning = select_tuning, class Items, writer Writer>
void select_small(execution& exec, const Items& items, const extent& length,
                  const sink<Writer>& to) {
  static_assert(Tuning::small_select_items <= index_t{small_tile<Tuning>} * block_threads);
  exec.note_call("one-launch select kernel for short inputs");
  const index_t tiles = max_index(1, cuda::ceil_div(length.bound, small_tile<Tuning>));
  // Only a buffer has a host length, and storing in one is the last launch.
  const finish_signal signal =
      to.limits.host_length != nullptr ? exec.promise_signal() : finish_signal{};
  grid_state* const state = tiles > 1 ? grid_state::of(exec, tiles) : nullptr;
  gpu::launch(exec, small_select_kernel<Tuning, Items, Writer>, tiles, block_threads,
              small_select_job<Items, Writer>{items, length, to, state, signal});
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
