// Reductions: one launch of ours, which takes its length from the device, or cub::DeviceReduce.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>
#include <cuda/cmath>
#include <sluice/backend/cuda/common/grid_state.cuh>
#include <sluice/backend/cuda/common/iterators.cuh>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/warp_load.cuh>
#include <sluice/flow/grouping.hpp>
#include <sluice/flow/reducer.hpp>
#include <sluice/runtime/padding.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// With nothing to store, a thread has the registers for more loads.
struct reduce_tuning : tuning {
  static constexpr std::size_t visit_batch_bytes = 64;
  static constexpr int most_batched = 16;
  static constexpr bool visits_vectors = true;
  /// Short spans keep the first stripe short, if the answer may come early.
  static constexpr int most_stopping_rows = 16;
};

/// Calls `f(item)` for this thread's share of the survivors in `stripe`.
template <class Tuning, class Items, class F>
__device__ __forceinline__ void fold_share(const Items& items, interval stripe, int rows,
                                           const F& f) {
  using reader = typename Items::reader_type;
  if constexpr (Items::filtered && reads_columns<reader>) {
    constexpr int batch =
        items_in<read_t<reader>>(Tuning::visit_batch_bytes, Tuning::most_batched / 2);
    const auto fold_span = [&](index_t first, int count) {
      gpu::read_survivors<batch>(items, first, count, [&](bool survives, const auto& raw) {
        if (survives) f(items.steps.replay(raw));
      });
    };
    gpu::walk_spans(stripe.end, rows, fold_span, stripe.begin);
  } else {
    gpu::for_each_in_share<Tuning>(items, stripe.end, rows, f, stripe.begin);
  }
}

/// Calls `fold_stripe(begin, end)` for stripes that double in length, until one holds the answer.
/// Between stripes, a block looks at a word with a bit for each stripe that does.
template <std::invocable<index_t, index_t> FoldStripe, std::invocable IsFinal>
__device__ __forceinline__ void fold_until_final(index_t n, index_t first_stripe, counter* answered,
                                                 const FoldStripe& fold_stripe,
                                                 const IsFinal& is_final) {
  index_t begin = 0;
#pragma unroll 1
  for (counter stripe = 1;; stripe *= 2) {
    const index_t end = begin + min_index(max_index(begin, first_stripe), n - begin);
    fold_stripe(begin, end);
    if (end == n) return;
    const shared_word<counter> word(*answered);
    const bool is_known = threadIdx.x == 0 && (word.load(relaxed) & ((2 * stripe) - 1)) != 0;
    if (__syncthreads_or(is_known || is_final()) != 0) {
      if (threadIdx.x == 0 && !is_known) word.fetch_or(stripe, relaxed);
      return;
    }
    begin = end;
  }
}

// The last block to finish folds the partial results, always in the same order.
template <class Tuning, class Items, reducer Reducer, class Out>
__global__ void __launch_bounds__(block_threads)
    reduce_kernel(Items items, extent length, Reducer fold, typename Reducer::state* partials,
                  grid_state* counters, Out* out) {
  using state = typename Reducer::state;
  using block_reduce = cub::BlockReduce<state, block_threads>;
  __shared__ typename block_reduce::TempStorage shared;
  const combine_states<Reducer> combine{fold};

  const index_t n = length.get();
  const int rows = stopping_reducer<Reducer> && length.bound != unbounded
                       ? span_rows(n, Tuning::fewest_tile_rows, Tuning::most_stopping_rows)
                       : visited_rows<Tuning>(length, n, Tuning::fewest_tile_rows);
  const index_t blocks =
      max_index(1, min_index(gridDim.x, cuda::ceil_div(n, rows * block_threads)));
  if (blockIdx.x >= blocks) return;

  state own = fold.identity();
  const auto add = [&](const auto& in) {
    own = detail::extend(fold, own, detail::lift_item(fold, in));
  };
  const auto fold_stripe = [&](index_t begin, index_t end) {
    gpu::fold_share<Tuning>(items, {begin, end}, rows, add);
  };
  if constexpr (stopping_reducer<Reducer>) {
    const index_t first_stripe = blocks > 1 ? blocks * rows * block_threads : n;
    gpu::fold_until_final(n, first_stripe, blocks > 1 ? &counters->reserved : nullptr, fold_stripe,
                          [&] { return fold.is_final(own); });
  } else if constexpr (requires { Reducer::counts_items; }) {
    // A thread's share of a stripe fits in 32 bits, which saves half of the work on a byte.
    const index_t stripe = (INT32_MAX / rows) * index_t{rows} * block_threads * gridDim.x;
#pragma unroll 1
    for (interval left{0, n}; left.size() > 0; left.begin += min_index(stripe, left.size())) {
      unsigned seen = 0;
      gpu::fold_share<Tuning>(items, {left.begin, left.begin + min_index(stripe, left.size())},
                              rows, [&](const auto& /*in*/) { ++seen; });
      own += seen;
    }
  } else {
    fold_stripe(0, n);
  }
  own = block_reduce(shared).Reduce(own, combine);

  if (blocks > 1) {
    if (threadIdx.x == 0) ::new (static_cast<void*>(partials + blockIdx.x)) state(own);
    if (__syncthreads_or(threadIdx.x == 0 && counters->is_last_of(blocks)) == 0) return;
    if (stopping_reducer<Reducer> && threadIdx.x == 0) counters->reserved = 0;
    own = fold.identity();
    for (index_t i = threadIdx.x; i < blocks; i += block_threads) own = combine(own, partials[i]);
    own = block_reduce(shared).Reduce(own, combine);
  }
  if (threadIdx.x == 0) detail::write_result(fold, own, out);
}

template <class Tuning = reduce_tuning, class Items, reducer Reducer, class Out>
void reduce(execution& exec, const Items& items, const extent& length, const Reducer& fold,
            Out* out) {
  exec.note_call("reduce kernel");
  constexpr auto kernel = reduce_kernel<Tuning, Items, Reducer, Out>;
  const index_t blocks = grid_for<kernel>(
      exec, cuda::ceil_div(length.bound, Tuning::fewest_tile_rows * block_threads), 1);
  auto* partials = blocks > 1 ? exec.temporary<typename Reducer::state>(blocks) : nullptr;
  auto* counters = blocks > 1 ? grid_state::of(exec, 0) : nullptr;
  gpu::launch(exec, kernel, blocks, block_threads, items, length, fold, partials, counters, out);
}

template <class Items, reducer Reducer>
struct state_at {
  Items items;
  extent length;
  Reducer fold;

  SLUICE_FN typename Reducer::state operator()(index_t position) const {
    auto state = fold.identity();
    if (position < length.get()) {
      items.visit(position, [&](const auto& in) { state = detail::lift_item(fold, in); });
    }
    return state;
  }
};

template <reducer Reducer, class Out>
struct finish_reduction {
  Reducer fold;
  const typename Reducer::state* total;
  Out* out;

  __device__ void operator()() const { detail::write_result(fold, *total, out); }
};

/// CUB's reduce reads each item once, so its input may run predicates.
template <class Items, reducer Reducer, class Out>
void reduce_by_cub(execution& exec, const Items& items, const extent& length, const Reducer& fold,
                   Out* out) {
  using state = typename Reducer::state;
  auto* total = zeroed_if_padded<state>(exec, 1);
  gpu::call_cub(exec, "cub::DeviceReduce", [&](void* temporary, std::size_t& bytes) {
    if (temporary != nullptr) zero_if_padded<state>(exec, temporary, bytes);
    return cub::DeviceReduce::Reduce(
        temporary, bytes, gpu::read_iterator<state>(state_at<Items, Reducer>{items, length, fold}),
        total, length.bound, combine_states<Reducer>{fold}, fold.identity(), exec.stream());
  });
  launch_once(exec, finish_reduction<Reducer, Out>{fold, total, out});
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu

namespace sluice::detail::inline SLUICE_ABI {

template <gpu_execution Exec, any_flow Flow, reducer Reducer, class Out>
void reduce_items(Exec& exec, const Flow& in, const Reducer& fold, Out* out) {
  if constexpr (Exec::is_placed) {
    if (gpu::takes_cub(exec, in.length))
      return gpu::reduce_by_cub(exec, in.items, in.length, fold, out);
  }
  gpu::reduce(exec, in.items, in.length, fold, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
