// Sums by unsorted key. Atomics on global memory are too slow for every item, so each goes to a
// table in shared memory: its own block's if there are few keys, and else that of the block which
// owns its range of hashes. A sample chooses on the device, and the other kernels return at once.
#pragma once

#include <sluice/backend/cuda/keys/bin_tiles.cuh>
#include <sluice/backend/cuda/keys/fold_few.cuh>
#include <sluice/backend/cuda/keys/fold_parts.cuh>
#include <sluice/backend/cuda/keys/launch_job.cuh>
#include <sluice/backend/cuda/keys/order_groups.cuh>
#include <sluice/backend/cuda/keys/sample.cuh>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

template <gpu_execution Exec, reader Records, class Record>
void sum_by_key(Exec& exec, const Records& read, key_job<Record> job) {
  using totals = typename Record::totals;
  constexpr bool has_sums = Record::sums != 0;
  const execution::scratch_scope until_ordered(exec);
  const index_t slots = job.global_slots(job.length.bound);
  job.plan = exec.template temporary<key_plan>(1);
  job.slots = exec.template temporary<table_slot>(slots);
  job.slot_totals = exec.template temporary<totals>(has_sums ? slots : 0);
  job.list_room = job.may_partition ? max_index(job.heavy_slots, slots) : job.limit;
  job.listed_firsts = exec.template temporary<std::uint32_t>(job.list_room);
  job.listed_totals = exec.template temporary<totals>(has_sums ? job.list_room : 0);
  if (job.may_partition) gpu::allocate_partitions(exec, job);
  if (job.may_partition && has_sums) {
    using filed = filed_groups<totals>;
    job.filed = {exec.template temporary<unsigned>(filed::buckets),
                 exec.template temporary<typename filed::group>(job.length.bound)};
  }

  exec.note_call("kernels that sum by key in shared memory");
  gpu::launch_key_blocks(exec, job.sample_bytes(), sample_keys_kernel<Records>, read, job);
  gpu::launch_key_blocks(exec, job.shared_bytes, fold_few_keys_kernel<Records>, read, job);
  if (!job.may_partition) return gpu::order_by_sort(exec, job);
  gpu::launch_key_blocks(exec, job.shared_bytes, bin_tiles_kernel<Records>, read, job);
  gpu::launch_key_blocks(exec, job.shared_bytes, fold_parts_kernel<Record>, job);
  gpu::order_by_mask(exec, read, job);
}

}  // namespace gpu

template <gpu_execution Exec, dense_flow Flow>
auto sum_by_key(Exec& exec, const Flow& in, index_t limit) {
  using record = typename Flow::value_type;
  using totals = typename record::totals;
  using tuning = gpu::key_tuning;
  auto job = gpu::make_key_job<record>(exec, in.length, limit, hash_seed());
  job.out = {exec.template temporary<std::uint32_t>(limit),
             exec.template temporary<totals>(record::sums != 0 ? limit : 0),
             exec.template temporary<index_t>(1)};

  const bool has_tiles = gpu::choose_tiles(exec, job);
  job.may_partition = has_tiles &&
                      (exec.treats_inputs_as_long() || limit >= tuning::fewest_partitioned_keys) &&
                      in.length.bound <= limit * tuning::most_items_per_key;
  gpu::sum_by_key(exec, in.items, job);
  if (exec.preloading() && has_tiles) {  // the other kernels, for any length
    job.length = {};
    job.limit = 0;
    job.may_partition = !job.may_partition;
    gpu::sum_by_key(exec, in.items, job);
  }
  return job.out;
}

}  // namespace sluice::detail::inline SLUICE_ABI
