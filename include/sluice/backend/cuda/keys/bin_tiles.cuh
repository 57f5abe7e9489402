// For many keys, the first step: a counting sort of each tile by hash. Heavy hitters are added up
// here instead, since one block would get all their items in the second.
#pragma once

#include <cub/block/block_scan.cuh>
#include <sluice/backend/cuda/keys/job.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// This thread's items from `first` on. Past the last item it repeats that, so that no branch
/// stands between the loads.
template <reader Records, int Rows>
__device__ __forceinline__ void load_records(const Records& read, index_t first, index_t n,
                                             read_t<Records> (&own)[Rows]) {
  const auto last = static_cast<unsigned>(n - 1 - first);
#pragma unroll
  for (int row = 0; row < Rows; ++row)
    own[row] = read(first + ::min((row * key_tuning::threads) + threadIdx.x, last)).value;
}

template <class Record>
class binning_block {
 public:
  static constexpr int rows = key_job<Record>::most_tile_rows;

  __device__ __forceinline__ binning_block(const key_job<Record>& job, index_t n)
      : job_(job),
        census_shift_(key_census::shift_for(n)),
        heavy_keys_(job.plan->heavy_keys),
        records_(reinterpret_cast<Record*>(key_memory())),
        places_(reinterpret_cast<std::uint16_t*>(records_ + job.staged.tile_items())),
        counts_(reinterpret_cast<unsigned*>(places_ + job.staged.tile_items())),
        heavy_(key_memory() + job.staged.shared_bytes(), job.heavy_slots, 1, job.seed) {}

  __device__ __forceinline__ void start() const {
    for (int i = 0; i < own_words(); ++i) own_counts()[i] = 0;
    heavy_.clear();
    for (int i = thread(); i < heavy_keys_; i += key_tuning::threads)
      (void)heavy_.claim(job_.heavy[i], INT32_MAX);
    __syncthreads();
  }

  /// Gives a bit for each row that goes into a bin.
  __device__ __forceinline__ unsigned count(const Record (&own)[rows], index_t first,
                                            int items) const {
    const int own_items = items - thread();
    const unsigned own_first = static_cast<unsigned>(first) + threadIdx.x;
    unsigned binned = 0;
    unsigned own_word = 0;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const int start = row * key_tuning::threads;
      const bool is_binned = start < own_items && !absorbs(own[row], own_first + start);
      if (is_binned) {
        const std::uint32_t hash = detail::hash_of(own[row].key(), job_.seed);
        (void)increment(hash);
        job_.census.note(hash, census_shift_);
        binned |= 1U << row;
      }
      const unsigned word = __ballot_sync(all_lanes, is_binned);
      if (lane_id() == row) own_word = word;
    }
    const int word_start = (lane_id() * key_tuning::threads) + (warp_id() * warp_threads);
    if (word_start < items) job_.mask.staged[(first + word_start) / warp_threads] = own_word;
    __syncthreads();
    return binned;
  }

  /// Turns the bins' counts into their starts, and gives the total.
  __device__ __forceinline__ int scan() const {
    using block_scan = cub::BlockScan<unsigned, key_tuning::threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ block_scan::TempStorage storage;
    unsigned pairs = 0;
    for (int i = 0; i < own_words(); ++i) pairs += own_counts()[i];
    unsigned before = 0;
    unsigned total = 0;
    block_scan(storage).ExclusiveSum((pairs & 0xFFFF) + (pairs >> 16), before, total);
    for (int i = 0; i < own_words(); ++i) {
      const unsigned pair = own_counts()[i];
      const unsigned middle = before + (pair & 0xFFFF);
      own_counts()[i] = before | (middle << 16);
      before = middle + (pair >> 16);
    }
    __syncthreads();
    return static_cast<int>(total);
  }

  /// Leaves the bins' ends in place of their starts.
  __device__ __forceinline__ void scatter(const Record (&own)[rows], unsigned binned) const {
    // Read afresh, or the compiler keeps each row's hash and place from the count, and spills.
    std::uint64_t seed = job_.seed;
    int first_place = thread();
    asm volatile("" : "+l"(seed), "+r"(first_place));
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      if (((binned >> row) & 1) == 0) continue;
      const unsigned at = increment(detail::hash_of(own[row].key(), seed));
      records_[at] = own[row];
      places_[at] = static_cast<std::uint16_t>(first_place + (row * key_tuning::threads));
    }
  }

  __device__ __forceinline__ void store(unsigned tile, unsigned tiles, int total) const {
    const binned_tiles<Record>& to = job_.staged;
    __syncthreads();
    copy(records_, to.records + (index_t{tile} << to.tile_bits), total);
    copy(places_, to.places + (index_t{tile} << to.tile_bits), total);
    for (int i = thread(); i < to.bins() / 2; i += key_tuning::threads) {
      *reinterpret_cast<unsigned*>(to.ends + to.end_index(tile, 2 * i, tiles)) = counts_[i];
      counts_[i] = 0;
    }
    __syncthreads();
  }

  __device__ __forceinline__ void merge_heavy_keys() const {
    for (int i = thread(); i < heavy_keys_; i += key_tuning::threads) {
      const int slot = heavy_.find(job_.heavy[i], INT32_MAX);
      atomicMin(job_.listed_firsts + i, heavy_.first(slot));
      finding_table<Record>::add_to(job_.listed_totals + i, heavy_.totals_in(slot));
    }
  }

 private:
  __device__ static int thread() { return static_cast<int>(threadIdx.x); }

  [[nodiscard]] __device__ int own_words() const {
    return job_.staged.bins() / (2 * key_tuning::threads);
  }
  [[nodiscard]] __device__ unsigned* own_counts() const {
    return counts_ + (thread() * own_words());
  }

  /// Two bins share a word. Gives the count before.
  [[nodiscard]] __device__ __forceinline__ unsigned increment(std::uint32_t hash) const {
    const unsigned bin = hash >> (32 - job_.staged.bin_bits);
    const unsigned shift = 16 * (bin % 2);
    return (atomicAdd(counts_ + (bin / 2), 1U << shift) >> shift) & 0xFFFF;
  }

  __device__ __forceinline__ bool absorbs(const Record& own, unsigned position) const {
    if (heavy_keys_ == 0) return false;
    const int slot = heavy_.find(own.key(), INT32_MAX);
    if (slot < 0) return false;
    atomicMin(&heavy_.first(slot), position);
    heavy_.add(slot, own);
    return true;
  }

  /// In whole vectors.
  template <class T>
  __device__ __forceinline__ static void copy(const T* from, T* to, int items) {
    const auto vectors =
        static_cast<int>(((items * sizeof(T)) + sizeof(uint4) - 1) / sizeof(uint4));
#pragma unroll 2
    for (int i = thread(); i < vectors; i += key_tuning::threads)
      reinterpret_cast<uint4*>(to)[i] = reinterpret_cast<const uint4*>(from)[i];
  }

  const key_job<Record>& job_;
  int census_shift_;
  int heavy_keys_;
  Record* records_;
  std::uint16_t* places_;
  unsigned* counts_;
  finding_table<Record> heavy_;
};

template <reader Records>
__global__ void __launch_bounds__(key_tuning::threads, 1)
    bin_tiles_kernel(Records read, key_job<read_t<Records>> job) {
  using block_type = binning_block<read_t<Records>>;
  const index_t n = job.length.get();
  const auto tiles = static_cast<unsigned>(job.staged.tiles(n));
  if (!job.plan->partitions() || blockIdx.x >= tiles) return;
  const int tile_bits = job.staged.tile_bits;
  const block_type block(job, n);
  read_t<Records> own[block_type::rows];
  gpu::load_records(read, index_t{blockIdx.x} << tile_bits, n, own);
  block.start();
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const index_t first = index_t{tile} << tile_bits;
    const unsigned binned =
        block.count(own, first, static_cast<int>(min_index(n - first, job.staged.tile_items())));
    const int total = block.scan();
    block.scatter(own, binned);
    if (tile + gridDim.x < tiles)
      gpu::load_records(read, index_t{tile + gridDim.x} << tile_bits, n, own);
    block.store(tile, tiles, total);
  }
  block.merge_heavy_keys();
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
