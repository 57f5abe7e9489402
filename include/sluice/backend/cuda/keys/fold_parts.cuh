// For many keys, the second step: a block takes a range of hashes whose keys fit in shared memory,
// and adds up that piece of every tile.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/keys/visit_bins.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Marks first items, and notes how far into the mask those reach.
class first_marker {
 public:
  __device__ explicit first_marker(const first_mask& mask) : mask_(mask) {}

  __device__ void add(std::uint32_t position) {
    mask_.add(position);
    cover(position);
  }

  __device__ void cover(std::uint32_t position) {
    words_ = ::max(words_, (position / warp_threads) + 1);
  }

  /// All threads call.
  __device__ void finish(key_plan& plan) const {
    __shared__ unsigned most;
    if (threadIdx.x == 0) most = 0;
    __syncthreads();
    if (words_ != 0) atomicMax(&most, words_);
    __syncthreads();
    if (threadIdx.x == 0 && most != 0)
      shared_word<index_t>(plan.mask_words).fetch_max(most, relaxed);
  }

 private:
  const first_mask& mask_;
  unsigned words_ = 0;
};

template <class Record>
class part_block {
 public:
  using table = claiming_table<Record>;

  __device__ __forceinline__ part_block(const key_job<Record>& job, index_t n, bool lists_repeats)
      : job_(job),
        table_(key_memory(), table::slots_in(job.table_bytes), 1, job.seed),
        tiles_(static_cast<int>(job.staged.tiles(n))),
        bucket_shift_(filed::shift_for(n)),
        lists_repeats_(lists_repeats) {}

  [[nodiscard]] __device__ int slots() const { return table_.slots(); }

  /// Takes up to `reach + 1` hashes at a time, and half as many whenever their keys do not fit.
  __device__ __forceinline__ void fold(hash_range part, std::uint32_t reach,
                                       first_marker& firsts) const {
    for (;;) {
      const hash_range step{part.low, part.low + ::min(reach, part.high - part.low)};
      repeated()[threadIdx.x] = 0;
      if (Record::sums != 0 && thread() < filed::buckets) bucket_places()[thread()] = 0;
      table_.clear();
      const bool fits = gpu::visit_bins(job_.staged, tiles_, step,
                                        [&](const batch& own) { return add(own, step); });
      if (__syncthreads_and(fits) == 0) {
        reach = (step.high - step.low) / 2;
        continue;
      }
      mark_groups(firsts);
      if constexpr (Record::sums != 0) file_groups();
      __syncthreads();
      if (step.high == part.high) return;
      part.low = step.high + 1;
    }
  }

 private:
  using batch = record_batch<Record>;
  using filed = filed_groups<typename Record::totals>;

  __device__ static int thread() { return static_cast<int>(threadIdx.x); }

  /// A bit for each slot, set if it has several items.
  __device__ static unsigned* repeated() {
    __shared__ unsigned words[key_tuning::most_slots / warp_threads];
    return words;
  }

  /// For each bucket, how many groups go there, and then where the next goes.
  __device__ static unsigned* bucket_places() {
    __shared__ unsigned places[filed::buckets];
    return places;
  }

  /// Says whether there was room.
  __device__ __forceinline__ bool add(const batch& own, hash_range hashes) const {
    unsigned live = own.live;
    if (((hashes.low | (hashes.high + 1)) << job_.staged.bin_bits) != 0) {  // it splits a bin
#pragma unroll
      for (int row = 0; row < batch::rows; ++row) {
        if (!hashes.contains(detail::hash_of(own.records[row].key(), job_.seed)))
          live &= ~(1U << row);
      }
    }
    int slots[batch::rows];
    if (__all_sync(all_lanes,
                   table_.claim_all(own.records, live, key_tuning::part_probes, slots)) == 0)
      return false;
    unsigned rivals[batch::rows];
#pragma unroll
    for (int row = 0; row < batch::rows; ++row) {
      rivals[row] = no_position;
      if (slots[row] >= 0) rivals[row] = atomicMin(&table_.first(slots[row]), own.positions[row]);
    }
    table_.template add_all<true>(slots, own.records);
    if (!lists_repeats_) return true;
#pragma unroll
    for (int row = 0; row < batch::rows; ++row) {
      if (rivals[row] == no_position) continue;
      job_.mask.take_out(::max(rivals[row], own.positions[row]));
      atomicOr(repeated() + (slots[row] / warp_threads), 1U << (slots[row] % warp_threads));
    }
    return true;
  }

  /// Calls `f(slot)` for this thread's share of the groups that are not implied by the mask.
  template <class F>
  __device__ __forceinline__ void for_each_group(const F& f) const {
    if (lists_repeats_) {
      for (unsigned left = repeated()[thread()]; left != 0; left &= left - 1)
        f((thread() * warp_threads) + __ffs(static_cast<int>(left)) - 1);
      return;
    }
    for (int slot = thread(); slot < slots(); slot += key_tuning::threads) {
      if (table_.first(slot) != no_position) f(slot);
    }
  }

  __device__ __forceinline__ void mark_groups(first_marker& firsts) const {
    for_each_group([&](int slot) {
      const unsigned first = table_.first(slot);
      if (!lists_repeats_) firsts.add(first);
      if constexpr (Record::sums != 0) atomicAdd(bucket_places() + (first >> bucket_shift_), 1U);
    });
  }

  __device__ __forceinline__ void file_groups() const {
    __syncthreads();
    if (thread() < filed::buckets && bucket_places()[thread()] != 0) {
      bucket_places()[thread()] =
          (threadIdx.x << bucket_shift_) +
          atomicAdd(job_.filed.counts + thread(), bucket_places()[thread()]);
    }
    __syncthreads();
    for_each_group([&](int slot) {
      const unsigned first = table_.first(slot);
      job_.filed.groups[atomicAdd(bucket_places() + (first >> bucket_shift_), 1U)] = {
          first, table_.totals_in(slot)};
    });
  }

  const key_job<Record>& job_;
  table table_;
  int tiles_;
  int bucket_shift_;
  bool lists_repeats_;
};

/// If it did not partition after all, this lists the global table.
template <class Record>
__global__ void __launch_bounds__(key_tuning::threads, 1) fold_parts_kernel(key_job<Record> job) {
  const index_t n = job.length.get();
  const auto blocks = static_cast<int>(gridDim.x);
  const auto own = static_cast<int>((blockIdx.x * key_tuning::threads) + threadIdx.x);
  first_marker firsts(job.mask);
  if (!job.plan->partitions()) {
    for (int slot = own; slot < job.spill_slots; slot += blocks * key_tuning::threads) {
      if (job.list_slot(slot) >= 0)
        firsts.add(static_cast<std::uint32_t>(entry_in(job.slots[slot])));
    }
    return firsts.finish(*job.plan);
  }
  for (int i = own; i < job.plan->heavy_keys; i += blocks * key_tuning::threads)
    firsts.add(job.listed_firsts[i]);

  const float keys =
      key_census::estimate(gpu::key_block_sum(job.census.own_cells()), key_census::shift_for(n));
  const bool lists_repeats = 2 * keys > static_cast<float>(n);
  if (own == 0) job.plan->lists_repeats = lists_repeats;
  if (own == 0 && lists_repeats) firsts.cover(static_cast<std::uint32_t>(n - 1));
  const part_block<Record> block(job, n, lists_repeats);

  // A part is some whole bins, and each block gets as many parts. One bin may need several steps.
  const int bins = job.staged.bins();
  const float full_tables = keys / static_cast<float>(block.slots());
  const float tables = full_tables / key_tuning::most_part_load;
  const float worthwhile =
      fminf(full_tables / key_tuning::least_part_load,
            static_cast<float>(job.staged.tile_items()) / key_tuning::least_piece_items);
  const float wanted = fmaxf(fmaxf(tables, worthwhile), 1);
  const int part_bins = ::max(static_cast<int>(static_cast<float>(bins) / wanted), 1);
  const int parts = ::min(cuda::ceil_div(cuda::ceil_div(bins, part_bins), blocks) * blocks, bins);
  const auto steps = static_cast<unsigned>(tables / static_cast<float>(parts)) + 1;
  const int shift = 32 - job.staged.bin_bits;
  for (auto part = static_cast<int>(blockIdx.x); part < parts; part += blocks) {
    const hash_range hashes{static_cast<std::uint32_t>(part * bins / parts) << shift,
                            (static_cast<std::uint32_t>((part + 1) * bins / parts) << shift) - 1};
    block.fold(hashes, (hashes.high - hashes.low) / steps, firsts);
  }
  firsts.finish(*job.plan);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
