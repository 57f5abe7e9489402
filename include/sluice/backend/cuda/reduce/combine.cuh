// Values for few slots are combined in shared memory, so that few atomics reach global memory.
#pragma once

#include <sluice/backend/common/combine_by_slot.hpp>
#include <sluice/backend/cuda/common/for_each.cuh>
#include <sluice/base/atomics.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

struct combine_tuning : tuning {
  static constexpr std::size_t visit_batch_bytes = 64;
  /// A block reads at least this many items for each of its totals.
  static constexpr index_t items_per_slot = 4;
};

template <number T, class Op>
__device__ __forceinline__ void combine_in_shared(word_t<max_index(sizeof(T), 4)>* total, T value,
                                                  const Op& op) {
  using word = std::conditional_t<(sizeof(T) > sizeof(unsigned)), counter, unsigned>;
  auto* const address = reinterpret_cast<word*>(total);
  if constexpr (op_kind_of<Op, T> == op_kind::plus && std::floating_point<T>) {
    atomicAdd(reinterpret_cast<T*>(total), value);
  } else if constexpr (op_kind_of<Op, T> == op_kind::plus && integer<T>) {
    atomicAdd(address, detail::bits_of<word>(value));  // a carry out of a narrow T is never read
  } else {
    for (word seen = atomicOr(address, 0);;) {
      const auto wanted = detail::bits_of<word>(op(detail::from_bits<T>(seen), value));
      if (wanted == seen) return;
      const word found = atomicCAS(address, seen, wanted);
      if (found == seen) return;
      seen = found;
    }
  }
}

/// Lanes use separate copies of each total, as far as there is room.
template <class T, class Items, class Op, class Put>
__global__ void __launch_bounds__(block_threads)
    combine_kernel(Items items, extent length, int slots, int copies, Op op, Put put) {
  using word = word_t<max_index(sizeof(T), 4)>;
  extern __shared__ uint4 combine_memory[];
  auto* const totals = reinterpret_cast<word*>(combine_memory);
  const index_t n = length.get();
  const int rows = visited_rows<combine_tuning>(length, n, 1);
  if (index_t{blockIdx.x} * rows * block_threads >= n) return;
  const T identity = Op::template identity<T>();
  for (int i = static_cast<int>(threadIdx.x); i < slots * copies; i += block_threads) {
    totals[i] = detail::bits_of<word>(identity);
  }
  __syncthreads();

  word* const own = totals + (lane_id() & (copies - 1));
  gpu::for_each_in_share<combine_tuning>(items, n, rows, [&](const auto& in) {
    gpu::combine_in_shared(own + (static_cast<int>(cuda::std::get<0>(in.value)) * copies),
                           cuda::std::get<1>(in.value), op);
  });
  __syncthreads();

  for (int at = static_cast<int>(threadIdx.x); at < slots; at += block_threads) {
    T total = identity;
    for (int i = 0; i < copies; ++i) {
      total = op(total, detail::from_bits<T>(totals[(at * copies) + ((at + i) & (copies - 1))]));
    }
    if (detail::bits_of<word>(total) != detail::bits_of<word>(identity)) put(at, total);
  }
}

}  // namespace gpu

template <gpu_execution Exec, any_flow Flow, class Op, class Put>
void combine_by_slot(Exec& exec, const Flow& in, index_t slots, const Op& op, const Put& put) {
  using total = cuda::std::tuple_element_t<1, typename Flow::value_type>;
  if constexpr (has_partial_totals<Op, total>) {
    constexpr index_t word_bytes = max_index(sizeof(total), 4);
    if (slots > 0 && slots <= partial_total_bytes / word_bytes) {
      exec.note_call("kernel that combines in shared memory");
      if (exec.planning()) return;
      int copies = gpu::warp_threads;
      while (copies * slots * word_bytes > partial_total_bytes) copies /= 2;
      constexpr auto kernel = gpu::combine_kernel<total, typename Flow::items_type, Op, Put>;
      const index_t block_items =
          max_index(gpu::block_threads, slots * gpu::combine_tuning::items_per_slot);
      const index_t blocks =
          gpu::grid_for<kernel>(exec, cuda::ceil_div(in.length.bound, block_items), 1);
      gpu::launch_with_shared(exec, kernel, blocks, gpu::block_threads,
                              static_cast<int>(copies * slots * word_bytes), in.items, in.length,
                              static_cast<int>(slots), copies, op, put);
      return;
    }
  }
  for_each_item(exec, in, put_each<Put>{put});
}

}  // namespace sluice::detail::inline SLUICE_ABI
