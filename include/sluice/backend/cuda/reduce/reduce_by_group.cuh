// Sums or maxima of groups that come in any order. Groups are numbered as they first appear, so the
// busy ones tend to have low numbers. A block folds those in shared memory, the others in global.
#pragma once

#include <cuda/functional>
#include <sluice/backend/common/reduce_by_group.hpp>
#include <sluice/backend/cuda/reduce/combine.cuh>

namespace sluice::detail::inline SLUICE_ABI {

namespace gpu {

/// Its states are 64-bit words that start at zero, and `combine` takes the greater.
template <class R>
concept word_maximum = reducer<R> && R::is_word_maximum;

template <class R>
concept atomic_reducer =
    word_maximum<R> || (sum_reducer<R> && std::is_arithmetic_v<typename R::state> &&
                        (sizeof(typename R::state) == 4 || sizeof(typename R::state) == 8));

template <atomic_reducer Reducer>
__device__ __forceinline__ void fold_globally(typename Reducer::state* total,
                                              typename Reducer::state term) {
  if constexpr (word_maximum<Reducer>) {
    if (term != 0) atomicMax(reinterpret_cast<counter*>(total), term);
  } else {
    detail::atomic_add(total, term);
  }
}

template <class Items, reader GroupOf, atomic_reducer Reducer>
__global__ void __launch_bounds__(block_threads)
    group_fold_kernel(Items items, extent length, GroupOf group_of, extent groups, Reducer fold,
                      typename Reducer::state* states) {
  using total = typename Reducer::state;
  using word = word_t<sizeof(total)>;
  using op = std::conditional_t<word_maximum<Reducer>, cuda::maximum<>, default_plus>;
  constexpr int cells = 32 * 1024 / sizeof(total);
  __shared__ word partials[cells];
  const index_t n = length.get();
  const int rows = visited_rows<tuning>(length, n, 1);
  if (index_t{blockIdx.x} * rows * block_threads >= n) return;

  // Lanes use separate copies of each total, as far as there is room.
  const auto held = static_cast<int>(min_index(groups.get(), cells));
  int copies = warp_threads;
  while (copies * held > cells) copies /= 2;
  for (int i = static_cast<int>(threadIdx.x); i < held * copies; i += block_threads)
    partials[i] = 0;
  __syncthreads();

  word* const own = partials + (lane_id() & (copies - 1));
  gpu::for_each_in_share<tuning>(items, n, rows, [&](const auto& in) {
    const index_t group = group_of(in.position).value;
    const total term = detail::lift_item(fold, in);
    if (group < held) {
      gpu::combine_in_shared(own + (group * copies), term, op{});
    } else {
      gpu::fold_globally<Reducer>(states + group, term);
    }
  });
  __syncthreads();

  for (int group = static_cast<int>(threadIdx.x); group < held; group += block_threads) {
    total sum = 0;
    for (int i = 0; i < copies; ++i) {
      const word copy = partials[(group * copies) + ((group + i) & (copies - 1))];
      sum = fold.combine(sum, detail::from_bits<total>(copy));
    }
    if (sum != 0) gpu::fold_globally<Reducer>(states + group, sum);
  }
}

}  // namespace gpu

template <gpu_execution Exec, gpu::atomic_reducer Reducer>
inline constexpr bool reduces_by_group<Exec, Reducer> = true;

template <gpu_execution Exec, any_flow Flow, reader GroupOf, gpu::atomic_reducer Reducer>
void reduce_by_group(Exec& exec, const Flow& in, const GroupOf& group_of, const extent& groups,
                     const Reducer& fold, typename Reducer::state* states) {
  exec.note_call("kernel that reduces each group by atomics");
  if (exec.planning()) return;
  constexpr auto kernel = gpu::group_fold_kernel<typename Flow::items_type, GroupOf, Reducer>;
  const index_t blocks =
      gpu::grid_for<kernel>(exec, cuda::ceil_div(in.length.bound, gpu::block_threads), 1);
  gpu::launch(exec, kernel, blocks, gpu::block_threads, in.items, in.length, group_of, groups, fold,
              states);
}

}  // namespace sluice::detail::inline SLUICE_ABI
