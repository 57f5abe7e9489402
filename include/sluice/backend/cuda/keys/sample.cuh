// One block samples the keys, to estimate their number and find the heavy hitters. The others clear
// the scratch meanwhile. Only speed depends on the sample.
#pragma once

#include <sluice/backend/cuda/keys/job.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

template <class Record>
__device__ void clear_key_scratch(const key_job<Record>& job, index_t n) {
  const index_t own = (index_t{blockIdx.x - 1} * key_tuning::threads) + threadIdx.x;
  const index_t stride = index_t{gridDim.x - 1} * key_tuning::threads;
  for (index_t slot = own; slot < job.global_slots(n); slot += stride) {
    job.slots[slot] = empty_slot;
    if constexpr (Record::sums != 0) job.slot_totals[slot] = {};
  }
  if (!job.may_partition) return;
  for (index_t word = own; word * warp_threads < n; word += stride) job.mask.added[word] = 0;
  if (blockIdx.x == 1) reinterpret_cast<uint4*>(job.census.seen)[threadIdx.x] = {};
  if (job.filed.counts != nullptr && own < job.filed.buckets) job.filed.counts[own] = 0;
}

/// Counts the keys at random positions. A slot's `first` is then one less than its count.
template <reader Records, class Table>
__device__ __forceinline__ void count_sample(const Records& read, index_t n, int rows,
                                             std::uint64_t seed, const Table& table) {
  typename Table::key own[key_tuning::sample_rows];
#pragma unroll
  for (int row = 0; row < key_tuning::sample_rows; ++row) {
    // Each row of a warp draws from a stretch of its own, and so from few pages.
    const unsigned stretch = (warp_id() * rows) + ::min(row, rows - 1);
    const unsigned step = UINT32_MAX / (rows * key_tuning::warps);
    const packed_key<1> draw{{(row * key_tuning::threads) + threadIdx.x}};
    const unsigned share = (stretch * step) + __umulhi(detail::hash_of(draw, ~seed), step);
    own[row] = read(__umulhi(share, static_cast<std::uint32_t>(n))).value.key();
  }
  table.clear();
#pragma unroll
  for (int row = 0; row < key_tuning::sample_rows; ++row) {
    const int slot = row < rows ? table.claim(own[row], key_tuning::part_probes) : -1;
    if (slot >= 0) atomicAdd(&table.first(slot), 1U);
  }
  __syncthreads();
}

template <reader Records>
__global__ void __launch_bounds__(key_tuning::threads, 1)
    sample_keys_kernel(Records read, key_job<read_t<Records>> job) {
  using record = read_t<Records>;
  using counts = claiming_table<key_record<typename record::key_type>>;
  const index_t n = job.length.get();
  if (blockIdx.x != 0) return gpu::clear_key_scratch(job, n);
  if (threadIdx.x == 0) {
    *job.plan = {};
    if (job.out.count != nullptr) *job.out.count = 0;
  }
  if (n == 0) return;

  const counts table(key_memory(), counts::slots_in(job.sample_bytes()), 1, job.seed);
  const auto rows = static_cast<int>(
      min_index(min_index(2 * table.slots() / 3, n + key_tuning::threads) / key_tuning::threads,
                key_tuning::sample_rows));
  gpu::count_sample(read, n, rows, job.seed, table);

  // Few enough reach this count to leave a quarter of their table empty.
  const auto heavy_count = static_cast<unsigned>(
      job.may_partition ? ::max(key_tuning::heavy_count,
                                (4 * rows * key_tuning::threads / (3 * job.heavy_slots)) + 1)
                        : INT32_MAX);
  int seen = 0;
  int rare = 0;  // those seen once, and above them those seen twice
  for (int slot = static_cast<int>(threadIdx.x); slot < table.slots();
       slot += key_tuning::threads) {
    const unsigned count = table.first(slot) + 1;
    seen += count != 0 ? 1 : 0;
    rare += (count == 1 ? 1 : 0) + (count == 2 ? 1 << 16 : 0);
    if (count >= heavy_count && table.can_be_found(slot)) {
      const int at = atomicAdd(&job.plan->heavy_keys, 1);
      job.heavy[at] = table.key_in(slot);
      job.list(at, no_position, {});
    }
  }
  seen = gpu::key_block_sum(seen);
  rare = gpu::key_block_sum(rare);
  if (threadIdx.x != 0) return;

  // Chao's estimator.
  const auto once = static_cast<float>(rare & 0xFFFF);
  const auto twice = static_cast<float>(rare >> 16);
  const float keys = fminf(static_cast<float>(seen) + (once * once / (2 * (twice + 1))),
                           static_cast<float>(min_index(n, job.limit)));
  const auto room = static_cast<float>(finding_table<record>::slots_in(job.table_bytes));
  job.plan->keys = keys;
  job.plan->has_many =
      job.may_partition && (job.spill_slots == 0 || keys > key_tuning::most_fold_load * room);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
