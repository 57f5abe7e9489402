// One launch in which every tile counts, learns the count before it, and writes.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/look_back.cuh>
#include <sluice/backend/cuda/common/warp_load.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

template <class Tuning, class Items>
consteval int resident_blocks_for() {
  using reader = typename Items::reader_type;
  constexpr index_t bytes = max_index(sizeof(read_t<reader>), sizeof(typename Items::value_type));
  if (bytes > index_t{Tuning::flag_batch_bytes}) return Tuning::large_item_blocks;
  const bool is_plain = is_pointer_reader<reader> && bytes <= 8 &&
                        sizeof(typename Items::steps_type) <= Tuning::plain_steps_bytes;
  return is_plain ? Tuning::plain_blocks : Tuning::fused_blocks;
}

/// A warp's share of a tile.
struct warp_span {
  index_t first;
  int positions;
  int parity;  // 0 and 1 by turns
};

/// The part of a flow that one launch covers, counted from where its spans start. If `count_before`
/// is set and has reached `enough`, it covers nothing.
struct position_chunk {
  index_t begin = 0;
  index_t end = unbounded;
  const index_t* count_before = nullptr;
  extent enough{};
};

/// What each warp does with its span of up to `most_rows` rows. All lanes call together:
/// - `count(memory, span)` reads the span, and gives its `count_type` in every lane;
/// - `write(memory, span, count, before)` follows, with the sum of earlier counts.
/// One thread calls `finish(total)`. Spans start `alignment_offset()` positions early.
template <class W>
concept tile_agent = requires(const W& agent) {
  typename W::warp_storage;
  requires tile_count<typename W::count_type>;
  W::most_rows;
  W::resident_blocks;
  agent.alignment_offset();
};

/// A double-buffered agent. If `leaves_room(count)`, it counts its next span before it
/// writes this one, by which time the look-back has little to wait for.
template <class W>
concept double_buffered = requires { W::leaves_room(typename W::count_type{}); };

template <tile_agent Agent>
struct single_pass_storage {
  using count_type = typename Agent::count_type;

  typename Agent::warp_storage of_warp[block_warps];
  count_type counts[2][block_warps];  // of the tile that is being counted, and of the held one
  count_type starts[block_warps];     // of the held tile's warps, within it
  index_t before;                     // the held tile
  index_t ticket;

  // Here and not in registers, of which the loads need all that they can get.
  index_t begin;
  index_t n;
  index_t tiles;
  int span;
  index_t tiles_of[2];
  counter earlier_tiles;
};

template <class Tuning, tile_agent Agent>
class single_pass_block {
 public:
  __device__ single_pass_block(const Agent& agent, grid_state* state, bool unordered,
                               single_pass_storage<Agent>& shared)
      : agent_(agent), state_(state), unordered_(unordered), shared_(shared) {}

  /// For one thread: cuts the chunk into tiles, and gets the block's first.
  __device__ void plan(index_t length, const position_chunk& chunk) const {
    const bool is_needed =
        chunk.count_before == nullptr || *chunk.count_before < chunk.enough.get();
    const index_t begin = chunk.begin - agent_.alignment_offset();
    const index_t n = is_needed ? min_index(length, chunk.end - agent_.alignment_offset()) : 0;
    const index_t covered = n - begin;
    shared_.begin = begin;
    shared_.n = n;
    shared_.span = warp_threads * span_rows(covered, Tuning::fewest_tile_rows, Agent::most_rows);
    shared_.tiles = max_index(1, (covered + tile_size() - 1) >> (__ffs(tile_size()) - 1));
    shared_.ticket = blockIdx.x;
    if (blockIdx.x >= tiles()) return;
    // The last tile moves this on, but only when every tile has published, and so has read it.
    const counter earlier_tiles =
        is_chained() ? shared_word<counter>(state_->earlier_tiles).load(relaxed) : 0;
    if (has_tickets()) draw_ticket();
    shared_.earlier_tiles = earlier_tiles;
  }

  /// Each iteration counts one tile, and writes the one that the iteration before counted.
  __device__ void process_tiles() const {
    if (blockIdx.x >= tiles()) return;
    index_t tile = shared_.ticket;
    bool holds = false;
    for (int parity = 0; tile < tiles() || holds; parity ^= 1) {
      const bool is_done = tile >= tiles();
      const bool counts = !is_done && tile != none;
      if (threadIdx.x == 0) shared_.tiles_of[parity] = tile;
      const bool has_room = __syncthreads_and(!counts || count(tile, parity)) != 0;
      const bool draws = has_tickets() && !is_done && has_room;
      exchange(counts, holds, draws, parity);
      const index_t held = holds ? shared_.tiles_of[parity ^ 1] : none;
      __syncthreads();
      if (holds) write(held, parity ^ 1);
      holds = counts;
      tile = draws ? shared_.ticket : (has_tickets() && counts ? none : tiles());
    }
    if (unordered_ && tiles() > 1 && threadIdx.x == 0 &&
        state_->is_last_of(min_index(tiles(), gridDim.x))) {
      agent_.finish(static_cast<index_t>(atomicExch(&state_->reserved, 0)));
    }
  }

 private:
  using count_type = typename Agent::count_type;

  static constexpr index_t none = -1;

  // The whole block waits for an exchange, so three warps share it.
  static constexpr int placing_warp = 0;
  static constexpr int publishing_warp = 1;
  static constexpr int drawing_warp = 2;

  [[nodiscard]] __device__ index_t tiles() const { return shared_.tiles; }
  [[nodiscard]] __device__ int tile_size() const { return shared_.span * block_warps; }
  [[nodiscard]] __device__ bool is_chained() const { return !unordered_ && tiles() > 1; }
  [[nodiscard]] __device__ tile_states<Tuning> chain() const {
    return {state_, shared_.earlier_tiles};
  }

  // Tickets go out in order, so a tile waits only for blocks that are running. Where each block has
  // one tile, it is enough that blocks start in order, which CUB relies on too.
  [[nodiscard]] __device__ bool has_tickets() const { return tiles() > gridDim.x; }

  __device__ void draw_ticket() const {
    const auto ticket = static_cast<index_t>(atomicAdd(&state_->tickets, 1));
    shared_.ticket = ticket;
    // Every block ends on one ticket past the tiles.
    if (ticket == tiles() + gridDim.x - 1) state_->tickets = 0;
  }

  [[nodiscard]] __device__ warp_span span_of(index_t tile, int parity) const {
    const index_t first = shared_.begin + (tile * tile_size()) + (warp_id() * shared_.span);
    return {first, static_cast<int>(max_index(0, min_index(shared_.span, shared_.n - first))),
            parity};
  }

  /// Says whether this warp can count another span before it writes this one.
  __device__ __forceinline__ bool count(index_t tile, int parity) const {
    const count_type own = agent_.count(gpu::own_part(shared_.of_warp), span_of(tile, parity));
    if (lane_id() == 0) shared_.counts[parity][warp_id()] = own;
    if constexpr (double_buffered<Agent>) {
      return Agent::leaves_room(own);
    } else {
      return false;
    }
  }

  __device__ __forceinline__ void write(index_t tile, int parity) const {
    agent_.write(gpu::own_part(shared_.of_warp), span_of(tile, parity),
                 shared_.counts[parity][warp_id()],
                 gpu::add_count(shared_.before, shared_.starts[warp_id()]));
    __syncwarp();  // before its memory is used again
  }

  /// The counts of the first `warps` warps.
  [[nodiscard]] __device__ count_type sum_of_warps(int parity, int warps) const {
    return gpu::warp_sum(lane_id() < warps ? shared_.counts[parity][lane_id()] : 0);
  }

  /// Publishes this tile's aggregate, looks back for the previous tile's prefix, and fetches the
  /// next tile id.
  __device__ __forceinline__ void exchange(bool counts, bool holds, bool draws, int parity) const {
    if (warp_id() == publishing_warp && counts && is_chained()) {
      chain().publish_count(shared_.tiles_of[parity], sum_of_warps(parity, block_warps));
    }
    if (warp_id() == placing_warp && holds) place(parity ^ 1);
    // With nothing counted the block may stall here, and a tile id that it held would stall later
    // tiles.
    const int drawer = counts || !is_chained() ? drawing_warp : placing_warp;
    if (draws && threadIdx.x == drawer * warp_threads) draw_ticket();
    if (holds) {
      const count_type start = warp_id() == 0 ? 0 : sum_of_warps(parity ^ 1, warp_id());
      if (lane_id() == 0) shared_.starts[warp_id()] = start;
    }
  }

  /// Learns the count before the tile on `parity`.
  __device__ __forceinline__ void place(int parity) const {
    const index_t tile = shared_.tiles_of[parity];
    const count_type total = sum_of_warps(parity, block_warps);
    const index_t before = is_chained() ? chain().resolve(tile, total) : reserve(total);
    if (lane_id() != 0) return;
    shared_.before = before;
    if (tile == tiles() - 1 && (is_chained() || tiles() == 1)) {
      if (is_chained()) chain().close(tiles());
      agent_.finish(gpu::add_count(before, total));
    }
  }

  /// In lane 0.
  [[nodiscard]] __device__ index_t reserve(index_t count) const {
    if (tiles() == 1 || count == 0 || lane_id() != 0) return 0;
    return static_cast<index_t>(atomicAdd(&state_->reserved, static_cast<counter>(count)));
  }

  const Agent& agent_;
  grid_state* state_;
  bool unordered_;
  single_pass_storage<Agent>& shared_;
};

template <class Tuning, tile_agent Agent>
__global__ void __launch_bounds__(block_threads,
                                  min_index(Agent::resident_blocks, most_resident_blocks))
    single_pass_kernel(Agent agent, extent length, position_chunk chunk, grid_state* state,
                       bool unordered) {
  __shared__ single_pass_storage<Agent> shared;
  const single_pass_block<Tuning, Agent> block(agent, state, unordered, shared);
  if (threadIdx.x == 0) block.plan(length.get(), chunk);
  __syncthreads();
  block.process_tiles();
}

/// With `unordered`, a tile gets its place from one atomic addition, and waits for no other.
template <class Tuning = tuning, tile_agent Agent>
void launch_single_pass(execution& exec, const Agent& agent, const extent& length, bool unordered,
                        const position_chunk& chunk = {}) {
  constexpr index_t least_tile =
      min_index(Tuning::fewest_tile_rows, Agent::most_rows) * block_threads;
  const index_t end =
      min_index(min_index(length.bound, count_limit) + agent.alignment_offset(), chunk.end);
  const index_t tiles = cuda::ceil_div(end - chunk.begin, least_tile);
  grid_state* state = tiles > 1 ? grid_state::of(exec, tiles) : nullptr;
  if (exec.planning()) return;
  constexpr auto kernel = single_pass_kernel<Tuning, Agent>;
  gpu::launch(exec, kernel, grid_for<kernel>(exec, min_index(tiles, reach), 1), block_threads,
              agent, length, chunk, state, unordered);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
