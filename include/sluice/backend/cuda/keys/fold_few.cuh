// For few keys: each block adds its items up in shared memory, and then merges its table into a
// global one. An item that finds no room in the first goes straight to the second.
#pragma once

#include <sluice/backend/cuda/common/prefetch.cuh>
#include <sluice/backend/cuda/keys/job.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

template <reader Records>
struct record_key_reader {
  Records read;

  SLUICE_FN item<typename read_t<Records>::key_type> operator()(index_t position) const {
    return {read(position).value.key(), position, position};
  }
};

template <reader Records>
class few_keys_block {
 public:
  using record = read_t<Records>;
  using table = finding_table<record>;
  static constexpr int rows =
      items_in<record>(key_tuning::fold_batch_bytes, key_tuning::most_fold_rows);
  static constexpr int batch_items = rows * key_tuning::threads;

  __device__ __forceinline__ few_keys_block(const Records& read, const key_job<record>& job,
                                            index_t n)
      : read_(read),
        job_(job),
        n_(n),
        table_(table_for(job)),
        probes_(job.plan->keys > 2.F * static_cast<float>(table_.slots())
                    ? 1
                    : key_tuning::fold_probes) {}

  /// Says whether the global table had room.
  __device__ __forceinline__ bool fold() const {
    const index_t stride = index_t{gridDim.x} * batch_items;
    index_t first = index_t{blockIdx.x} * batch_items;
    record next[rows] = {};
    load(first, next);
    table_.clear();
    for (; first < n_; first += stride) {
      record own[rows];
#pragma unroll
      for (int row = 0; row < rows; ++row) own[row] = next[row];
      load(first + stride, next);
      // The blocks load in step, so memory would idle between their batches.
      if (threadIdx.x == 0) gpu::prefetch_ahead(read_, first + (3 * stride / 2), batch_items, n_);
      const unsigned missed = n_ - first >= batch_items ? add_known(own) : real_rows(n_ - first);
      if (__syncthreads_or(missed != 0) != 0 && __syncthreads_and(add_new(missed, first)) == 0)
        return false;
    }
    return merge();
  }

 private:
  /// With as many copies of the totals as leave it at most a quarter full, and an eighth once
  /// each lane has its own. One bucket that overflows slows nearly every warp.
  __device__ __forceinline__ static table table_for(const key_job<record>& job) {
    const float wanted = fmaxf(4 * job.plan->keys, 64);
    int copies = record::sums != 0 ? key_tuning::most_copies : 1;
    while (copies > 1 && static_cast<float>(table::slots_in(job.table_bytes, copies)) <
                             (copies > warp_threads ? 2 * wanted : wanted))
      copies /= 2;
    return {key_memory(), table::slots_in(job.table_bytes, copies), copies, job.seed};
  }

  /// Only a whole batch.
  __device__ __forceinline__ void load(index_t first, record (&own)[rows]) const {
    if (n_ - first < batch_items) return;
    first += threadIdx.x;
#pragma unroll
    for (int row = 0; row < rows; ++row)
      own[row] = read_(first + (row * key_tuning::threads)).value;
  }

  /// A key that is there came in an earlier batch, so its first position stands. Gives two bits
  /// for each row: whether it was missed, and whether there is no room for it.
  __device__ __forceinline__ unsigned add_known(const record (&own)[rows]) const {
    int slots[rows];
    if (table_.find_all(own, probes_, slots)) {
      table_.template add_all<false>(slots, own);
      return 0;
    }
    table_.template add_all<true>(slots, own);
    unsigned missed = 0;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      if (slots[row] < 0) missed |= (slots[row] == table::no_room ? 3U : 1U) << (2 * row);
    }
    return missed;
  }

  /// All the items of a short last batch, as if they were missed.
  __device__ static unsigned real_rows(index_t items) {
    unsigned missed = 0;
    for (index_t at = threadIdx.x; at < items; at += key_tuning::threads)
      missed = (missed << 2) | 1;
    return missed;
  }

  __device__ __forceinline__ bool add_new(unsigned missed, index_t first) const {
#pragma unroll 1
    for (index_t at = first + threadIdx.x; missed != 0; missed >>= 2, at += key_tuning::threads) {
      if ((missed & 1) == 0) continue;
      const record own = read_(at).value;
      const int slot = (missed & 2) != 0 ? table::no_room : table_.claim(own.key(), probes_);
      if (slot >= 0) {
        atomicMin(&table_.first(slot), static_cast<unsigned>(at));
        table_.add(slot, own);
      } else if (!add_globally(own.key(), at, own.widened())) {
        return false;
      }
    }
    return true;
  }

  __device__ __forceinline__ bool merge() const {
#pragma unroll 1
    for (int slot = static_cast<int>(threadIdx.x); slot < table_.slots();
         slot += key_tuning::threads) {
      if (table_.first(slot) != no_position &&
          !add_globally(table_.key_in(slot), table_.first(slot), table_.totals_in(slot)))
        return false;
    }
    return true;
  }

  __device__ __forceinline__ bool add_globally(const typename table::key& key, index_t position,
                                               const typename table::totals& terms) const {
    const key_table<record_key_reader<Records>> global{
        {read_}, job_.slots, {job_.global_slots(n_)}, job_.seed};
    const index_t slot = global.insert(key, position, job_.global_probes(n_)).place;
    if (slot >= 0) table::add_to(job_.slot_totals + slot, terms);
    return slot >= 0;
  }

  const Records& read_;
  const key_job<record>& job_;
  index_t n_;
  table table_;
  int probes_;
};

template <reader Records>
__global__ void __launch_bounds__(key_tuning::threads, 1)
    fold_few_keys_kernel(Records read, key_job<read_t<Records>> job) {
  using block = few_keys_block<Records>;
  const index_t n = job.length.get();
  if (job.plan->has_many || index_t{blockIdx.x} * block::batch_items >= n) return;
  if (!block(read, job, n).fold()) job.plan->overflowed = true;
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
