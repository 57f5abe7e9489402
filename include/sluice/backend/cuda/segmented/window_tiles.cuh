// Reduces every window on chip, with about four operations an item whatever its size.
//
// A thread takes the windows that start in one chunk of consecutive items. Each is a suffix of that
// chunk, a middle that they all share, and a prefix of the items after the middle. Most of the
// middle is whole chunks, whose totals the block combines by doubling.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/common/segment_partials.hpp>
#include <sluice/backend/common/window_tiles.hpp>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/warp.cuh>
#include <sluice/flow/sink.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

struct window_tuning {
  static constexpr int least_blocks = 3;
  static constexpr int waves = 16;
  /// A thread holds a chunk's suffixes in registers.
  static constexpr std::size_t suffix_bytes = 256;
  static constexpr std::size_t shared_bytes = 48 * std::size_t{1024};
};

/// Two tiles of items: one in which the windows start, and the rest of the last window.
template <class Value, reducer Reducer, int Chunk>
struct window_memory {
  static constexpr int padded_tile = (Chunk + 1) * block_threads;

  union {
    slot<Value> values[2 * padded_tile];
    slot<typename Reducer::result> results[padded_tile];
  };
  slot<typename Reducer::state> totals[2 * block_threads];

  __device__ window_memory() {}  // NOLINT(modernize-use-equals-default): that would be deleted
};

/// The most items in a chunk that registers and shared memory allow, or 0.
template <class Value, reducer Reducer, int Chunk = 16>
consteval int window_chunk() {
  using state = typename Reducer::state;
  if constexpr (Chunk < 4 || !plain_data<Value> || !plain_data<typename Reducer::result>) {
    return 0;
  } else if constexpr (Chunk * sizeof(state) <= window_tuning::suffix_bytes &&
                       sizeof(window_memory<Value, Reducer, Chunk>) <=
                           window_tuning::shared_bytes) {
    return Chunk;
  } else {
    return window_chunk<Value, Reducer, Chunk / 2>();
  }
}

template <reader Items, reducer Reducer>
class window_tile {
 public:
  using value = read_t<Items>;
  using state = typename Reducer::state;
  using result = typename Reducer::result;
  static constexpr int chunk = window_chunk<value, Reducer>();
  static constexpr window_tiling tiling{chunk};
  static constexpr int windows = tiling.windows();
  using memory = window_memory<value, Reducer, chunk>;

  /// The tile starts at position `first`. It leaves out `gap` items after the first `windows`.
  __device__ window_tile(memory& shared, const Reducer& fold, index_t first, index_t gap)
      : shared_(shared), fold_(fold), first_(first), gap_(gap) {}

  /// All threads call each of these in turn.
  __device__ __forceinline__ void load(const Items& items, int count) {
    count_ = count;
#pragma unroll 1
    for (int start = 0; start < count; start += chunk * block_threads) {
      const int own = start + static_cast<int>(threadIdx.x);
      slot<value> loaded[chunk];
      gpu::blank(loaded);
      // Only the last row of the first batch is past the gap.
      const index_t position = first_ + own + (start == 0 ? 0 : gap_);
      const index_t last_row = first_ + own + gap_;
#pragma unroll
      for (int i = 0; i < chunk; ++i) {
        const int at = own + (i * block_threads);
        const bool is_past = i * block_threads + block_threads > windows && at >= windows;
        if (at < count)
          loaded[i].fill(items((is_past ? last_row : position) + (i * block_threads)).value);
      }
#pragma unroll
      for (int i = 0; i < chunk; ++i) {
        shared_.values[padded(own) + (i * padded(block_threads))].fill(loaded[i].value);
      }
    }
    __syncthreads();
  }

  /// Gives the total of the `chunks` chunks after this thread's, if it `wants` one.
  [[nodiscard]] __device__ __forceinline__ state following_chunks(int chunks, bool wants) const {
    state total = fold_.identity();
    if (chunks == 0) return total;
    total_chunks();
    unsigned next = threadIdx.x + 1;
#pragma unroll 1
    for (int span = 1;; span *= 2) {
      if (wants && (chunks & span) != 0) {
        total = extend(total, shared_.totals[next].value);
        next += span;
      }
      if (2 * span > chunks) return total;
      double_totals(span);
    }
  }

  /// Puts the results of the first `count` windows. `middle` has the whole chunks of the middle.
  template <writer Writer>
  __device__ __forceinline__ void finish(int size, int count, const state& middle,
                                         const Writer& out) const {
    slot<result> results[chunk];
    gpu::blank(results);
    const int own = static_cast<int>(threadIdx.x) * chunk;
    if (own < count) reduce_own<chunk>(size, count - own, middle, results);
    __syncthreads();  // the results take the place of the items
#pragma unroll
    for (int i = 0; i < chunk; ++i) shared_.results[own_slot() + i].fill(results[i].value);
    __syncthreads();
    const auto room = unchecked(out);
    count = static_cast<int>(min_index(count, max_index(room.room - first_, 0)));
    const index_t position = first_ + threadIdx.x;
#pragma unroll
    for (int i = 0; i < cuda::ceil_div(windows, block_threads); ++i) {
      if ((i * block_threads) + static_cast<int>(threadIdx.x) >= count) break;
      room.out.put(position + (i * block_threads),
                   shared_.results[padded(threadIdx.x) + (i * padded(block_threads))].value);
    }
  }

  /// In place of the last two steps: stores the total of each whole granule.
  __device__ __forceinline__ void store_granules(state* out) const {
    constexpr int chunks = window_tiling::granule_chunks;
    total_chunks();
    if (static_cast<int>(threadIdx.x) >= count_ / tiling.granule()) return;
    state total = shared_.totals[threadIdx.x * chunks].value;
#pragma unroll 1
    for (int i = 1; i < chunks; ++i) {
      total = extend(total, shared_.totals[(threadIdx.x * chunks) + i].value);
    }
    temporary_writer<state>{out}.put((first_ / tiling.granule()) + threadIdx.x, total);
  }

 private:
  /// Each chunk starts in another bank.
  __device__ static unsigned padded(unsigned at) { return at + (at / chunk); }
  __device__ static unsigned own_slot() { return threadIdx.x * (chunk + 1); }

  [[nodiscard]] __device__ __forceinline__ state lift(unsigned from, index_t position) const {
    return occupied(
        detail::lift_item(fold_, item<value>{shared_.values[from].value, position, position}));
  }
  /// Says that an item is in `total`. An extremum then need not carry a position just to tell so.
  [[nodiscard]] __device__ __forceinline__ static state occupied(const state& total) {
    if constexpr (!reduces_states<Reducer> && requires { total.found(); }) {
      const bool found = total.found();
      __builtin_assume(found);
    }
    return total;
  }
  /// One of the two has an item.
  [[nodiscard]] __device__ __forceinline__ state extend(const state& total,
                                                        const state& later) const {
    return occupied(detail::extend(fold_, total, later));
  }
  /// A `combine` may be cheaper if its second is a single item.
  [[nodiscard]] __device__ __forceinline__ state prepend(const state& one,
                                                         const state& later) const {
    if constexpr (requires { fold_.extend(one, later); }) {
      return extend(one, later);
    } else {
      return fold_.combine(later, one);
    }
  }

  __device__ __forceinline__ void total_chunks() const {
#pragma unroll 1
    for (int number = static_cast<int>(threadIdx.x); number < count_ / chunk;
         number += block_threads) {
      const unsigned from = number * (chunk + 1);
      const index_t position = first_ + (number * chunk) + (number * chunk < windows ? 0 : gap_);
      state total = lift(from, position);
#pragma unroll
      for (int i = 1; i < chunk; ++i) total = extend(total, lift(from + i, position + i));
      shared_.totals[number].fill(total);
    }
    __syncthreads();
  }

  /// From the totals of `span` chunks that start at each chunk, to those of twice as many.
  __device__ __forceinline__ void double_totals(int span) const {
    slot<state> doubled[2];
    gpu::blank(doubled);
    const auto number = [](int i) { return (i * block_threads) + static_cast<int>(threadIdx.x); };
    const int last = (count_ / chunk) - (2 * span);
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      if (number(i) > last) break;
      doubled[i].fill(
          extend(shared_.totals[number(i)].value, shared_.totals[number(i) + span].value));
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      if (number(i) <= last) shared_.totals[number(i)].fill(doubled[i].value);
    }
    __syncthreads();
  }

  /// Windows that share a middle come `Part` at a time, which must not be more than their size.
  template <int Part>
  __device__ __forceinline__ void reduce_own(int size, int count, const state& middle,
                                             slot<result> (&results)[chunk]) const {
    if constexpr (Part > 1) {
      if (size < Part) return reduce_own<(Part > 4 ? 4 : 1)>(size, count, middle, results);
    }
    const int covered = Part == chunk ? size / chunk * chunk : Part;
#pragma unroll
    for (int first = 0; first < chunk; first += Part) {
      if (first >= count) break;
      reduce_part<Part>(first, covered, size, count - first, middle, results + first);
    }
  }

  /// For the windows from this thread's item `first` on. `total` has their middle up to `covered`.
  template <int Part>
  __device__ __forceinline__ void reduce_part(int first, int covered, int size, int count,
                                              state total, slot<result>* results) const {
    const index_t start = first_ + (threadIdx.x * chunk) + first;
    const auto lift_later = [&](int at) {
      return lift(own_slot() + padded(first + at), start + gap_ + at);
    };
    slot<state> suffixes[Part];
#pragma unroll
    for (int i = Part - 1; i >= 0; --i) {
      const state one = lift(own_slot() + first + i, start + i);
      suffixes[i].fill(i == Part - 1 ? one : prepend(one, suffixes[(i + 1) % Part].value));
    }
#pragma unroll 1
    for (int at = covered; at < size; ++at) total = extend(total, lift_later(at));
#pragma unroll
    for (int i = 0; i < Part; ++i) {
      if (i >= count) break;
      if (i > 0) total = extend(total, lift_later(size + i - 1));
      results[i].fill(fold_.finish(extend(suffixes[i].value, total)));
    }
  }

  memory& shared_;
  const Reducer& fold_;
  index_t first_;
  index_t gap_;
  int count_ = 0;
};

static_assert(window_tiling::chunks == block_threads);

template <reader Items, reducer Reducer, writer Writer>
__global__ void __launch_bounds__(block_threads, window_tuning::least_blocks)
    window_tiles_kernel(Items items, extent windows, int size,
                        window_gaps<typename Reducer::state> gaps, Reducer fold, Writer out) {
  using tile_type = window_tile<Items, Reducer>;
  __shared__ typename tile_type::memory shared;
  const index_t all = windows.get();
  for (index_t number = blockIdx.x; number * tile_type::windows < all; number += gridDim.x) {
    const index_t first = number * tile_type::windows;
    const auto count = static_cast<int>(min_index(all - first, tile_type::windows));
    tile_type tile(shared, fold, first, gaps.size);
    tile.load(items, count + size - 1);
    const bool has_windows = static_cast<int>(threadIdx.x) * tile_type::chunk < count;
    auto middle = tile.following_chunks(::max((size / tile_type::chunk) - 1, 0), has_windows);
    if (gaps.size > 0 && has_windows)
      middle = fold.combine(middle, gaps.totals[(number + 1) * window_tiling::tile_granules]);
    tile.finish(size, count, middle, out);
    __syncthreads();
  }
}

template <reader Items, reducer Reducer>
__global__ void __launch_bounds__(block_threads)
    window_granules_kernel(Items items, extent granules, Reducer fold,
                           typename Reducer::state* out) {
  using tile_type = window_tile<Items, Reducer>;
  constexpr int tile_items = tile_type::chunk * block_threads;
  constexpr int granule = tile_type::tiling.granule();
  __shared__ typename tile_type::memory shared;
  const index_t all = granules.get() * granule;
  for (index_t first = index_t{blockIdx.x} * tile_items; first < all;
       first += index_t{gridDim.x} * tile_items) {
    tile_type tile(shared, fold, first, 0);
    tile.load(items, static_cast<int>(min_index(all - first, tile_items)));
    tile.store_granules(out);
  }
}

}  // namespace gpu

template <gpu_execution Exec, class Value, class Reducer>
inline constexpr window_tiling window_tiling_for<Exec, Value, Reducer>{
    gpu::window_chunk<Value, Reducer>()};

template <gpu_execution Exec, reader Items, reducer Reducer, writer Writer>
void reduce_window_tiles(Exec& exec, const Items& items, const equal_groups& windows,
                         const window_gaps<typename Reducer::state>& gaps, const Reducer& fold,
                         const Writer& out) {
  exec.note_call("window kernel");
  if (exec.planning()) return;
  constexpr auto kernel = gpu::window_tiles_kernel<Items, Reducer, Writer>;
  const index_t tiles =
      cuda::ceil_div(windows.count.bound, index_t{gpu::window_tile<Items, Reducer>::windows});
  gpu::launch(exec, kernel, gpu::grid_for<kernel>(exec, tiles, gpu::window_tuning::waves),
              gpu::block_threads, items, windows.count, static_cast<int>(windows.size - gaps.size),
              gaps, fold, out);
}

template <gpu_execution Exec, reader Items, reducer Reducer>
void total_granules(Exec& exec, const Items& items, const extent& granules, const Reducer& fold,
                    typename Reducer::state* out) {
  exec.note_call("window totals kernel");
  if (exec.planning()) return;
  constexpr auto kernel = gpu::window_granules_kernel<Items, Reducer>;
  constexpr index_t in_a_tile = gpu::block_threads / window_tiling::granule_chunks;
  gpu::launch(exec, kernel,
              gpu::grid_for<kernel>(exec, cuda::ceil_div(granules.bound, in_a_tile),
                                    gpu::window_tuning::waves),
              gpu::block_threads, items, granules, fold, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
