// A reduction of each group. cub::DeviceSegmentedReduce gives every group one
// block, which is slow for a few huge groups and for many tiny ones; here warps get equal shares.
#pragma once

#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/cmath>
#include <limits>
#include <sluice/backend/common/segment_partials.hpp>
#include <sluice/backend/cuda/reduce/reduce.cuh>
#include <sluice/backend/cuda/segmented/reduce_equal.cuh>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

/// Even lanes search for the chunk's start while odd ones search for its end.
template <grouping Groups>
__device__ __forceinline__ group_chunk find_chunk(const merge_path<Groups>& path, index_t number) {
  const merge_coordinate own = path.cut(number + (lane_id() % 2));
  const merge_coordinate other = gpu::value_of_lane(own, lane_id() ^ 1);
  return lane_id() % 2 == 0 ? group_chunk{number, own, other} : group_chunk{number, other, own};
}

template <class Items, grouping Groups, reducer Reducer, writer Writer>
__global__ void __launch_bounds__(block_threads)
    reduce_chunks_kernel(Items items, Groups groups, Reducer fold, index_t chunks,
                         segment_partials<Reducer, Writer> results) {
  const index_t number = (index_t{blockIdx.x} * block_warps) + warp_id();
  if (number >= chunks) return;
  const merge_path<Groups> path(groups, chunks, segmented_tuning::least_chunk_steps);
  const group_chunk chunk = gpu::find_chunk(path, number);

  for (index_t first = chunk.from.group; first <= chunk.to.group; first += warp_threads) {
    const index_t group = first + lane_id();
    const bool has_group = group <= chunk.to.group;
    const interval whole = has_group ? path.span(group) : interval{0, 0};
    const auto part =
        gpu::fold_spans<ordered_reducer<Reducer>>(items, fold, chunk.positions().clip(whole));
    if (has_group) results.record(fold, path, chunk, group, whole.begin, part);
  }
}

/// A lane for each chunk.
template <reducer Reducer, writer Writer>
__global__ void __launch_bounds__(block_threads)
    close_spanning_kernel(Reducer fold, index_t chunks, segment_partials<Reducer, Writer> results) {
  const index_t chunk = (index_t{blockIdx.x} * block_threads) + threadIdx.x;
  const interval earlier = chunk < chunks ? results.earlier_chunks(chunk) : interval{0, 0};
  const fused<pointer_reader<typename Reducer::state>> states{{results.open_states}, {}};
  const auto total =
      gpu::fold_spans<ordered_reducer<Reducer>>(states, state_reducer<Reducer>{fold}, earlier);
  if (earlier.size() != 0) results.close(fold, chunk, total);
}

template <class Items, grouping Groups, reducer Reducer, writer Writer>
void reduce_chunks(execution& exec, const Items& items, index_t bound, const Groups& groups,
                   const Reducer& fold, const Writer& out) {
  exec.note_call("kernel that reduces each group");
  constexpr auto kernel = reduce_chunks_kernel<Items, Groups, Reducer, Writer>;
  // Chunks take equally long, so a part of a wave would leave most of the GPU idle at the end.
  const index_t wave = gpu::grid_for<kernel>(exec, unbounded, 1) * block_warps;
  const index_t waves = max_index(1, (segmented_tuning::most_chunks + (wave / 2)) / wave);
  const index_t chunks =
      planned_chunks(bound, groups.count.bound, segmented_tuning::least_chunk_steps, waves * wave);
  const auto results = segment_partials<Reducer, Writer>::allocate(exec, chunks, out);
  gpu::launch(exec, kernel, cuda::ceil_div(chunks, block_warps), block_threads, items, groups, fold,
              chunks, results);
  if (chunks == 1) return;
  gpu::launch(exec, close_spanning_kernel<Reducer, Writer>, cuda::ceil_div(chunks, block_threads),
              block_threads, fold, chunks, results);
}

/// CUB takes the number of groups from the host, so the groups up to the bound are there, empty.
template <grouping Groups>
struct padded_edge {
  Groups groups;
  bool is_end;

  SLUICE_FN index_t operator()(index_t group) const {
    if (group >= groups.count.get()) return 0;
    const interval span = groups.span(group);
    return is_end ? span.end : span.begin;
  }
};

template <reducer Reducer, writer Writer>
struct finish_group {
  Reducer fold;
  extent count;
  Writer out;

  __device__ void operator()(index_t group, const typename Reducer::state& total) const {
    if (group < count.get()) out.put(group, fold.finish(total));
  }
};

template <class Items, grouping Groups, reducer Reducer, writer Writer>
void segmented_reduce_by_cub(execution& exec, const Items& items, const extent& length,
                             const Groups& groups, const Reducer& fold, const Writer& out) {
  using state = typename Reducer::state;
  gpu::call_cub(exec, "cub::DeviceSegmentedReduce", [&](void* temporary, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Reduce(
        temporary, bytes, gpu::read_iterator<state>(state_at<Items, Reducer>{items, length, fold}),
        write_iterator<state, finish_group<Reducer, Writer>>{{fold, groups.count, out}},
        groups.count.bound, gpu::read_iterator<index_t>(padded_edge<Groups>{groups, false}),
        gpu::read_iterator<index_t>(padded_edge<Groups>{groups, true}),
        combine_states<Reducer>{fold}, fold.identity(), exec.stream());
  });
}

}  // namespace gpu

template <gpu_execution Exec, any_flow Flow, grouping Groups, reducer Reducer, writer Writer>
void segmented_reduce(Exec& exec, const Flow& in, const Groups& groups, const Reducer& fold,
                      const Writer& out) {
  if (groups.count.bound == 0) return;
  // CUB needs a commutative reducer, and a block for every group.
  if constexpr (Exec::is_placed && !ordered_reducer<Reducer>) {
    if (exec.prefers_cub() && groups.count.bound <= std::numeric_limits<int>::max()) {
      gpu::segmented_reduce_by_cub(exec, in.items, in.length, groups, fold, out);
      return;
    }
  }
  if constexpr (std::derived_from<Groups, equal_groups> && !ordered_reducer<Reducer>) {
    gpu::reduce_rows(exec, in.items, groups, fold, out);
  } else {
    gpu::reduce_chunks(exec, in.items, in.length.bound, groups, fold, out);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
