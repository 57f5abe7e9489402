// Fills a table that outgrows the L2 cache, where each insertion would go to memory. It sorts the
// keys into bins, and builds each part of the table in shared memory. The heavy hitters, and the
// few keys that probe past the end of their part, are inserted afterwards.
#pragma once

#include <sluice/backend/cuda/keys/bin_tiles.cuh>
#include <sluice/backend/cuda/keys/launch_job.cuh>
#include <sluice/backend/cuda/keys/sample.cuh>
#include <sluice/backend/cuda/keys/visit_bins.cuh>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

/// Some consecutive slots of a table, and their words of its filter.
template <reader Keys>
class table_part {
 public:
  static constexpr int word_slots = table_summary::word_slots;

  __device__ static int most_slots(int bytes) {
    return bytes / static_cast<int>((word_slots * sizeof(table_slot)) + sizeof(unsigned)) *
           word_slots;
  }

  /// `first` is a multiple of `word_slots`.
  __device__ __forceinline__ table_part(const key_table<Keys>& table, index_t first, int slots)
      : table_(table),
        table_slots_(table.size.get()),
        first_(first),
        size_(static_cast<int>(min_index(slots, table_slots_ - first))),
        slots_(reinterpret_cast<counter*>(key_memory())),
        filter_(reinterpret_cast<unsigned*>(slots_ + slots)) {}

  /// They may include a few of the neighbours'.
  [[nodiscard]] __device__ hash_range hashes() const {
    const auto hash_at = [&](index_t slot) { return ((slot / 2) << 31) / (table_slots_ / 2) * 2; };
    return {static_cast<std::uint32_t>(hash_at(first_)),
            static_cast<std::uint32_t>(min_index(hash_at(first_ + size_) + 1, UINT32_MAX))};
  }

  __device__ __forceinline__ void clear() const {
    for (int i = thread(); i < size_; i += key_tuning::threads) slots_[i] = empty_slot;
    for (int i = thread(); i * word_slots < size_; i += key_tuning::threads) filter_[i] = 0;
    __syncthreads();
  }

  /// Ignores the keys of other parts. Gives false if it comes to the end of this one.
  __device__ __forceinline__ bool insert(const read_t<Keys>& key, unsigned entry,
                                         bool& repeats) const {
    const std::uint32_t hash = detail::hash_of(key, table_.seed);
    auto at = static_cast<unsigned>(home_slot(hash, table_slots_) - first_);
    if (at >= static_cast<unsigned>(size_)) return true;
    atomicOr(filter_ + (at / word_slots), table_summary::bits_for(hash));
    const counter own = (counter{entry} << 32) | hash;
#pragma unroll 1
    for (; at < static_cast<unsigned>(size_); ++at) {
      const table_slot held = atomicCAS(slots_ + at, empty_slot, own);
      if (is_empty(held)) return true;
      if (!table_.holds(held, hash, key)) continue;
      if (own < held) atomicMin(reinterpret_cast<unsigned*>(slots_ + at) + 1, entry);
      repeats = true;
      return true;
    }
    return false;
  }

  __device__ __forceinline__ void store() const {
    __syncthreads();
    for (int i = thread(); i < size_; i += key_tuning::threads)
      table_.slots[first_ + i] = slots_[i];
    const table_summary summary = table_.summary();
    for (int i = thread(); i * word_slots < size_; i += key_tuning::threads)
      summary.filter_word(first_ + (i * word_slots)) = filter_[i];
    __syncthreads();
  }

 private:
  __device__ static int thread() { return static_cast<int>(threadIdx.x); }

  const key_table<Keys>& table_;
  index_t table_slots_;
  index_t first_;
  int size_;
  counter* slots_;
  unsigned* filter_;
};

template <class Record, reader Keys>
__global__ void __launch_bounds__(key_tuning::threads, 1)
    fill_parts_kernel(key_job<Record> job, key_table<Keys> table) {
  const auto tiles = static_cast<int>(job.staged.tiles(job.length.get()));
  const int part_slots = table_part<Keys>::most_slots(job.table_bytes);
  bool repeats = false;
  for (index_t first = index_t{blockIdx.x} * part_slots; first < table.size.get();
       first += index_t{gridDim.x} * part_slots) {
    const table_part<Keys> part(table, first, part_slots);
    part.clear();
    gpu::visit_bins(job.staged, tiles, part.hashes(), [&](const record_batch<Record>& batch) {
#pragma unroll
      for (int row = 0; row < record_batch<Record>::rows; ++row) {
        const unsigned entry = batch.positions[row];
        if (((batch.live >> row) & 1) != 0 &&
            !part.insert(batch.records[row].key(), entry, repeats))
          job.list(index_t{job.plan->heavy_keys} + atomicAdd(&job.plan->listed, 1U), entry, {});
        __syncwarp();
      }
      return true;
    });
    part.store();
  }
  if (__syncthreads_or(repeats) != 0 && threadIdx.x == 0) job.plan->repeats = true;
  if (blockIdx.x == 0 && threadIdx.x == 0) table.summary().repeats() = 0;
}

template <class Record, reader Keys>
__global__ void __launch_bounds__(block_threads)
    insert_listed_kernel(key_job<Record> job, key_table<Keys> table) {
  const index_t own = (index_t{blockIdx.x} * block_threads) + threadIdx.x;
  if (own == 0 && (job.plan->repeats || job.plan->heavy_keys != 0)) table.summary().repeats() = 1;
  const index_t listed = job.listed_groups();
  for (index_t at = own; at < listed; at += index_t{gridDim.x} * block_threads) {
    const index_t entry = job.listed_firsts[at];
    insert_entry<Keys>{table}({table.keys(entry).value, entry, entry});
  }
}

}  // namespace gpu

template <gpu_execution Exec, dense_flow Flow, reader Keys>
bool try_fill_by_parts(Exec& exec, const Flow& in, const key_table<Keys>& table) {
  using record = typename Flow::value_type;
  using items = typename Flow::items_type;
  const bool pays =
      in.length.bound >= gpu::key_tuning::fewest_keys_for_parts || exec.treats_inputs_as_long();
  if (!pays && !exec.preloading()) return false;  // preloading takes both ways, for any length

  const execution::scratch_scope until_filled(exec);
  auto job = gpu::make_key_job<record>(exec, in.length, in.length.bound, table.seed);
  if (!gpu::choose_tiles(exec, job)) return false;
  job.may_partition = true;
  job.spill_slots = 0;
  job.plan = exec.template temporary<gpu::key_plan>(1);
  job.list_room = job.heavy_slots + in.length.bound;
  job.listed_firsts = exec.template temporary<std::uint32_t>(job.list_room);
  gpu::allocate_partitions(exec, job);

  exec.note_call("kernels that build a table in parts");
  gpu::launch_key_blocks(exec, job.sample_bytes(), gpu::sample_keys_kernel<items>, in.items, job);
  gpu::launch_key_blocks(exec, job.shared_bytes, gpu::bin_tiles_kernel<items>, in.items, job);
  gpu::launch_key_blocks(exec, job.shared_bytes, gpu::fill_parts_kernel<record, Keys>, job, table);
  gpu::launch(exec, gpu::insert_listed_kernel<record, Keys>, exec.multiprocessors(),
              gpu::block_threads, job, table);
  return !exec.preloading();
}

}  // namespace sluice::detail::inline SLUICE_ABI
