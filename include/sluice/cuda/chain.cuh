// One launch in which every tile counts, learns the count before it, and writes.
#pragma once

#include <sluice/core/config.hpp>
#include <sluice/core/counts.hpp>
#include <sluice/core/extent.hpp>
#include <sluice/cuda/launch.cuh>
#include <sluice/cuda/launch_state.cuh>
#include <sluice/cuda/look_back.cuh>
#include <sluice/cuda/warp.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// What each warp does with its span of up to `most_words` words. All lanes call together:
/// - `count(memory, first, positions)` reads the span, and gives its count in every lane;
/// - `write(memory, first, positions, count, before)` follows, with the sum of earlier counts.
/// One thread calls `finish(total)`. Spans start `lead()` positions early.
template <class W>
concept span_worker = requires(const W& worker) {
  typename W::warp_memory;
  W::most_words;
  worker.lead();
};

template <span_worker Worker>
struct chain_memory {
  typename Worker::warp_memory of_warp[block_warps];
  index_t counts[block_warps];  // each warp's own, then the sum before it
  index_t tile;
};

/// Tiles go out in order, so a tile waits only for blocks that are running.
__device__ inline index_t take_ticket(launch_state* state, index_t tiles) {
  const auto ticket = static_cast<index_t>(atomicAdd(&state->tickets, 1));
  // Every block ends on a ticket past the tiles.
  if (ticket == tiles + gridDim.x - 1) state->tickets = 0;
  return ticket;
}

/// Warp 0 turns the warps' counts into sums before them, given `place(count)` for the whole tile.
template <class Place>
__device__ __forceinline__ void place_warps(index_t (&counts)[block_warps], const Place& place) {
  index_t total = 0;
  index_t within = 0;
#pragma unroll
  for (int warp = 0; warp < block_warps; ++warp) {
    if (warp == lane_id()) within = total;
    total = add_counts{}(total, counts[warp]);
  }
  const index_t before = place(total);
  __syncwarp();
  if (lane_id() < block_warps) counts[lane_id()] = add_counts{}(before, within);
}

__device__ inline index_t reserve_unordered(launch_state* state, index_t count) {
  counter before = 0;
  if (lane_id() == 0 && count != 0) {
    before = atomicAdd(&state->reserved, static_cast<counter>(count));
  }
  return static_cast<index_t>(__shfl_sync(all_lanes, before, 0));
}

template <class Tuning, span_worker Worker>
class chained_block {
 public:
  __device__ chained_block(const Worker& worker, index_t n, launch_state* state, bool unordered,
                           chain_memory<Worker>& shared)
      : worker_(worker),
        n_(n),
        span_(warp_threads *
              span_words(n + worker.lead(), Tuning::fewest_chained_words, Worker::most_words)),
        tiles_(greater_of(1, (n + worker.lead() + tile_size() - 1) >> (__ffs(tile_size()) - 1))),
        state_(state),
        is_chained_(!unordered && tiles_ > 1),
        shared_(shared) {}

  __device__ void run() const {
    if (blockIdx.x >= tiles_) return;
    // The last tile moves this on, but only when every tile has published, and so has read it.
    const counter earlier_tiles = is_chained_ ? load_relaxed(&state_->earlier_tiles) : 0;
    // Where each block has one tile, blocks start in order, which CUB relies on too.
    const bool has_tickets = tiles_ > gridDim.x;
    for (index_t tile = has_tickets ? next_tile() : blockIdx.x; tile < tiles_;
         tile = has_tickets ? next_tile() : tiles_) {
      run_tile(tile, earlier_tiles);
    }
    if (!is_chained_ && tiles_ > 1 && threadIdx.x == 0 &&
        state_->is_last_of(lesser(tiles_, gridDim.x))) {
      worker_.finish(static_cast<index_t>(atomicExch(&state_->reserved, 0)));
    }
  }

 private:
  [[nodiscard]] __device__ int tile_size() const { return span_ * block_warps; }

  // The barriers of run_tile part this write from the last tile's reads.
  [[nodiscard]] __device__ index_t next_tile() const {
    if (threadIdx.x == 0) shared_.tile = take_ticket(state_, tiles_);
    __syncthreads();
    return shared_.tile;
  }

  __device__ __forceinline__ void run_tile(index_t tile, counter earlier_tiles) const {
    chain_link<Tuning> link(state_, earlier_tiles, is_chained_ && warp_id() == 0 ? tile : 0);
    const index_t first = (tile * tile_size()) + (warp_id() * span_) - worker_.lead();
    const auto positions = static_cast<int>(greater_of(0, lesser(span_, n_ - first)));
    auto& memory = shared_.of_warp[warp_id()];

    const index_t count = worker_.count(memory, first, positions);
    if (lane_id() == 0) shared_.counts[warp_id()] = count;
    __syncthreads();
    if (warp_id() == 0) {
      gpu::place_warps(shared_.counts, [&](index_t total) {
        if (!is_chained_ && tiles_ > 1) return reserve_unordered(state_, total);
        const index_t before = is_chained_ ? link.sum_before(total) : 0;
        if (tile == tiles_ - 1 && lane_id() == 0) {
          if (is_chained_) store_relaxed(&state_->earlier_tiles, earlier_tiles + tiles_);
          worker_.finish(add_counts{}(before, total));
        }
        return before;
      });
    }
    __syncthreads();
    worker_.write(memory, first, positions, count, shared_.counts[warp_id()]);
  }

  const Worker& worker_;
  index_t n_;
  int span_;
  index_t tiles_;
  launch_state* state_;
  bool is_chained_;
  chain_memory<Worker>& shared_;
};

template <class Tuning, span_worker Worker>
__global__ void __launch_bounds__(block_threads, Tuning::chained_blocks)
    chain_kernel(Worker worker, extent length, launch_state* state, bool unordered) {
  __shared__ chain_memory<Worker> shared;
  chained_block<Tuning, Worker>(worker, length.get(), state, unordered, shared).run();
}

/// With `unordered`, a tile gets its place from one atomic addition, and waits for no other.
template <class Tuning = tuning, span_worker Worker>
void run_chained(run_base& run, const Worker& worker, const extent& length, bool unordered) {
  constexpr index_t least_tile =
      lesser(Tuning::fewest_chained_words, Worker::most_words) * block_threads;
  const index_t tiles = divide_up(lesser(length.bound, count_limit) + worker.lead(), least_tile);
  launch_state* state = tiles > 1 ? launch_state::of(run, tiles) : nullptr;
  if (run.planning()) return;
  constexpr auto kernel = chain_kernel<Tuning, Worker>;
  gpu::launch(run, kernel, grid_for<kernel>(run, lesser(tiles, reach), 1), block_threads, worker,
              length, state, unordered);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
