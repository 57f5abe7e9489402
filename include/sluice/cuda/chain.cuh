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

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
inline constexpr int most_resident_blocks = 1024 / block_threads;
#else
inline constexpr int most_resident_blocks = 1536 / block_threads;
#endif

template <class Tuning, class Items>
consteval int resident_blocks_for() {
  using reader = typename Items::reader_type;
  constexpr index_t bytes = greater_of(sizeof(read_t<reader>), sizeof(typename Items::value_type));
  if (bytes > index_t{Tuning::mark_batch_bytes}) return Tuning::large_item_blocks;
  const bool is_plain = is_pointer_reader<reader> && bytes <= 8 &&
                        sizeof(typename Items::steps_type) <= Tuning::plain_steps_bytes;
  return is_plain ? Tuning::plain_blocks : Tuning::fused_blocks;
}

/// What each warp does with its span of up to `most_words` words. All lanes call together:
/// - `count(memory, first, positions)` reads the span, and gives its count in every lane;
/// - `write(memory, first, positions, count, before)` follows, with the sum of earlier counts.
/// One thread calls `finish(total)`. Spans start `lead()` positions early.
template <class W>
concept span_worker = requires(const W& worker) {
  typename W::warp_memory;
  W::most_words;
  W::resident_blocks;
  worker.lead();
};

/// A worker that can count its next span before it writes the last, by which time the look-back
/// has nothing to wait for. `set_aside(memory, count)` follows each count that `fits_aside(count)`.
template <class W>
concept sets_aside = requires { W::fits_aside(index_t{}); };

template <span_worker Worker>
struct chain_memory {
  typename Worker::warp_memory of_warp[block_warps];
  index_t counts[2][block_warps];  // of the tile that is being counted, and of the held one
  index_t starts[block_warps];     // the sums before the held tile's warps
  index_t ticket;

  // Here and not in registers, of which the loads need all that they can get.
  index_t n;
  index_t tiles;
  int span;
  index_t tiles_of[2];
  counter earlier_tiles;
};

template <class Tuning, span_worker Worker>
class chained_block {
 public:
  __device__ chained_block(const Worker& worker, launch_state* state, bool unordered,
                           chain_memory<Worker>& shared)
      : worker_(worker), state_(state), unordered_(unordered), shared_(shared) {}

  /// For one thread: cuts `n` positions into tiles, and gets the block's first.
  __device__ void plan(index_t n) const {
    const index_t covered = n + worker_.lead();
    shared_.n = n;
    shared_.span =
        warp_threads * span_words(covered, Tuning::fewest_chained_words, Worker::most_words);
    shared_.tiles = greater_of(1, (covered + tile_size() - 1) >> (__ffs(tile_size()) - 1));
    shared_.ticket = blockIdx.x;
    if (blockIdx.x >= tiles()) return;
    // The last tile moves this on, but only when every tile has published, and so has read it.
    const counter earlier_tiles = is_chained() ? load_relaxed(&state_->earlier_tiles) : 0;
    if (has_tickets()) post_ticket(atomicAdd(&state_->tickets, 1));
    shared_.earlier_tiles = earlier_tiles;
  }

  /// Each turn counts one tile, and writes the one that it has held since the last turn.
  __device__ void run() const {
    if (blockIdx.x >= tiles()) return;
    index_t tile = shared_.ticket;
    bool holds = false;
    for (int side = 0; tile < tiles() || holds; side ^= 1) {
      const bool is_done = tile >= tiles();
      const bool counts = !is_done && tile != none;
      if (threadIdx.x == 0) shared_.tiles_of[side] = tile;
      const bool has_room = __syncthreads_and(!counts || count(tile, side)) != 0;
      const bool draws = has_tickets() && !is_done && has_room;
      if (warp_id() == 0) exchange(counts, holds, draws, side);
      const index_t held = holds ? shared_.tiles_of[side ^ 1] : none;
      __syncthreads();
      if (holds) write(held, side ^ 1);
      if (counts) set_aside(side);
      holds = counts;
      tile = draws ? shared_.ticket : (has_tickets() && counts ? none : tiles());
    }
    if (unordered_ && tiles() > 1 && threadIdx.x == 0 &&
        state_->is_last_of(lesser(tiles(), gridDim.x))) {
      worker_.finish(static_cast<index_t>(atomicExch(&state_->reserved, 0)));
    }
  }

 private:
  static constexpr index_t none = -1;

  [[nodiscard]] __device__ index_t tiles() const { return shared_.tiles; }
  [[nodiscard]] __device__ int tile_size() const { return shared_.span * block_warps; }
  [[nodiscard]] __device__ bool is_chained() const { return !unordered_ && tiles() > 1; }

  // Tickets go out in order, so a tile waits only for blocks that are running. Where each block has
  // one tile, it is enough that blocks start in order, which CUB relies on too.
  [[nodiscard]] __device__ bool has_tickets() const { return tiles() > gridDim.x; }

  __device__ void post_ticket(counter ticket) const {
    shared_.ticket = static_cast<index_t>(ticket);
    // Every block ends on one ticket past the tiles.
    if (static_cast<index_t>(ticket) == tiles() + gridDim.x - 1) state_->tickets = 0;
  }

  [[nodiscard]] __device__ index_t span_start(index_t tile) const {
    return (tile * tile_size()) + (warp_id() * shared_.span) - worker_.lead();
  }

  [[nodiscard]] __device__ int span_size(index_t tile) const {
    return static_cast<int>(greater_of(0, lesser(shared_.span, shared_.n - span_start(tile))));
  }

  /// Says whether this warp can count another span before it writes this one.
  __device__ __forceinline__ bool count(index_t tile, int side) const {
    const index_t own =
        worker_.count(shared_.of_warp[warp_id()], span_start(tile), span_size(tile));
    if (lane_id() == 0) shared_.counts[side][warp_id()] = own;
    if constexpr (sets_aside<Worker>) {
      return Worker::fits_aside(own);
    } else {
      return false;
    }
  }

  __device__ __forceinline__ void set_aside([[maybe_unused]] int side) const {
    if constexpr (sets_aside<Worker>) {
      const index_t own = shared_.counts[side][warp_id()];
      if (Worker::fits_aside(own)) worker_.set_aside(shared_.of_warp[warp_id()], own);
      __syncwarp();  // before the next count overwrites the original
    }
  }

  __device__ __forceinline__ void write(index_t tile, int side) const {
    worker_.write(shared_.of_warp[warp_id()], span_start(tile), span_size(tile),
                  shared_.counts[side][warp_id()], shared_.starts[warp_id()]);
    __syncwarp();  // before its memory is used again
  }

  /// The counts of the first `warps` warps.
  [[nodiscard]] __device__ index_t sum_of_warps(int side, int warps) const {
    index_t sum = 0;
#pragma unroll
    for (int warp = 0; warp < block_warps; ++warp) {
      if (warp < warps) sum = add_counts{}(sum, shared_.counts[side][warp]);
    }
    return sum;
  }

  /// All that a turn says to other blocks and hears from them, by warp 0. The held tile is placed
  /// before the new one is published, since the new one's gate may be waiting for just that.
  __device__ __forceinline__ void exchange(bool counts, bool holds, bool draws, int side) const {
    const counter earlier_tiles = shared_.earlier_tiles;
    const tile_chain<Tuning> chain(state_, earlier_tiles);
    const index_t counted = shared_.tiles_of[side];
    const bool publishes = counts && is_chained();
    const counter gate = publishes ? chain.peek_gate(counted) : 0;
    // A turn that counted nothing may have to wait, and a ticket would make later tiles wait too.
    const bool draws_early = draws && counts;
    counter ticket = draws_early && lane_id() == 0 ? atomicAdd(&state_->tickets, 1) : 0;

    if (holds) {
      const index_t held = shared_.tiles_of[side ^ 1];
      const index_t total = sum_of_warps(side ^ 1, block_warps);
      const index_t before = is_chained() ? chain.resolve(held, total) : reserve(total);
      if (lane_id() < block_warps) {
        shared_.starts[lane_id()] = add_counts{}(before, sum_of_warps(side ^ 1, lane_id()));
      }
      if (held == tiles() - 1 && lane_id() == 0 && (is_chained() || tiles() == 1)) {
        if (is_chained()) store_relaxed(&state_->earlier_tiles, earlier_tiles + tiles());
        worker_.finish(add_counts{}(before, total));
      }
    }
    if (publishes) chain.publish_count(counted, sum_of_warps(side, block_warps), gate);
    if (draws && lane_id() == 0) {
      if (!draws_early) ticket = atomicAdd(&state_->tickets, 1);
      post_ticket(ticket);
    }
  }

  [[nodiscard]] __device__ index_t reserve(index_t count) const {
    counter before = 0;
    if (tiles() > 1 && count != 0 && lane_id() == 0) {
      before = atomicAdd(&state_->reserved, static_cast<counter>(count));
    }
    return static_cast<index_t>(__shfl_sync(all_lanes, before, 0));
  }

  const Worker& worker_;
  launch_state* state_;
  bool unordered_;
  chain_memory<Worker>& shared_;
};

template <class Tuning, span_worker Worker>
__global__ void __launch_bounds__(block_threads,
                                  lesser(Worker::resident_blocks, most_resident_blocks))
    chain_kernel(Worker worker, extent length, launch_state* state, bool unordered) {
  __shared__ chain_memory<Worker> shared;
  const chained_block<Tuning, Worker> block(worker, state, unordered, shared);
  if (threadIdx.x == 0) block.plan(length.get());
  __syncthreads();
  block.run();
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
