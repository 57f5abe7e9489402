// Sums of groups that come in any order. The groups are numbered as they first appear, so the busy
// ones tend to have low numbers. A block adds those up in shared memory, and the others in global.
#pragma once

#include <sluice/backend/common/reduce_by_group.hpp>
#include <sluice/backend/cuda/reduce/combine.cuh>

namespace sluice::detail::inline SLUICE_ABI {

namespace gpu {

template <class Items, reader GroupOf, sum_reducer Reducer>
__global__ void __launch_bounds__(block_threads)
    group_sum_kernel(Items items, extent length, GroupOf group_of, extent groups, Reducer fold,
                     typename Reducer::state* states) {
  using total = typename Reducer::state;
  using word = word_t<sizeof(total)>;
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
      gpu::combine_in_shared(own + (group * copies), term, default_plus{});
    } else {
      detail::atomic_add(states + group, term);
    }
  });
  __syncthreads();

  for (int group = static_cast<int>(threadIdx.x); group < held; group += block_threads) {
    total sum = 0;
    for (int i = 0; i < copies; ++i) {
      sum += detail::from_bits<total>(partials[(group * copies) + ((group + i) & (copies - 1))]);
    }
    if (sum != 0) detail::atomic_add(states + group, sum);
  }
}

}  // namespace gpu

template <gpu_execution Exec, sum_reducer Reducer>
inline constexpr bool reduces_by_group<Exec, Reducer> =
    std::is_arithmetic_v<typename Reducer::state> &&
    (sizeof(typename Reducer::state) == 4 || sizeof(typename Reducer::state) == 8);

template <gpu_execution Exec, any_flow Flow, reader GroupOf, sum_reducer Reducer>
void reduce_by_group(Exec& exec, const Flow& in, const GroupOf& group_of, const extent& groups,
                     const Reducer& fold, typename Reducer::state* states) {
  exec.note_call("kernel that sums each group");
  if (exec.planning()) return;
  constexpr auto kernel = gpu::group_sum_kernel<typename Flow::items_type, GroupOf, Reducer>;
  const index_t blocks =
      gpu::grid_for<kernel>(exec, cuda::ceil_div(in.length.bound, gpu::block_threads), 1);
  gpu::launch(exec, kernel, blocks, gpu::block_threads, in.items, in.length, group_of, groups, fold,
              states);
}

}  // namespace sluice::detail::inline SLUICE_ABI
