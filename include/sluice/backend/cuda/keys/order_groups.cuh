// Puts the listed groups in order of first appearance: by a mask of the first items if there is
// scratch for one, and else by a sort.
#pragma once

#include <cub/block/block_scan.cuh>
#include <cuda/std/bit>
#include <sluice/backend/cuda/common/for_each.cuh>
#include <sluice/backend/cuda/common/prefetch.cuh>
#include <sluice/backend/cuda/keys/job.cuh>
#include <sluice/backend/cuda/scan/count_scan.cuh>
#include <sluice/backend/cuda/sort/radix_sort.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

struct first_count_reader {
  first_mask mask;
  const key_plan* plan;

  SLUICE_FN item<index_t> operator()(index_t word) const {
    return {cuda::std::popcount(mask.word(word, plan->lists_repeats)), word, word};
  }
};

/// A word of the mask below the number of first items before it, so that one load gives a rank.
struct ranked_word {
  std::uint64_t bits;

  __device__ static ranked_word of(unsigned word, index_t before) {
    return {(static_cast<std::uint64_t>(before) << 32) | word};
  }
  [[nodiscard]] __device__ bool has(unsigned bit) const { return ((bits >> bit) & 1) != 0; }
  [[nodiscard]] __device__ index_t rank(unsigned bit) const {
    return static_cast<index_t>(bits >> 32) +
           __popc(static_cast<unsigned>(bits) & ((1U << bit) - 1));
  }
};

/// Writes the first positions, and the totals of the groups that may not be listed. `ranks` has the
/// running sums of the mask's bits, and gets the `ranked_word`s that are not empty.
template <reader Records>
__global__ void __launch_bounds__(block_threads)
    write_firsts_kernel(Records read, key_job<read_t<Records>> job, index_t* ranks) {
  const index_t words = job.plan->mask_words;
  const bool lists_repeats = job.plan->lists_repeats;
  for (index_t word = (index_t{blockIdx.x} * block_threads) + threadIdx.x; word - lane_id() < words;
       word += index_t{gridDim.x} * block_threads) {
    const unsigned bits = word < words ? job.mask.word(word, lists_repeats) : 0;
    if (word == words - 1) *job.out.count = ranks[word];
    ranked_word own{};
    if (bits != 0) {
      own = ranked_word::of(bits, ranks[word] - __popc(bits));
      ranks[word] = static_cast<index_t>(own.bits);
    }
    for (unsigned left = __ballot_sync(all_lanes, bits != 0); left != 0; left &= left - 1) {
      const int lane = __ffs(static_cast<int>(left)) - 1;
      const ranked_word shared = gpu::value_of_lane(own, lane);
      const index_t group = shared.rank(lane_id());
      if (!shared.has(lane_id()) || group >= job.limit) continue;
      const index_t position = ((word - lane_id() + lane) * warp_threads) + lane_id();
      job.out.firsts[group] = static_cast<std::uint32_t>(position);
      if constexpr (read_t<Records>::sums != 0) {
        if (lists_repeats) job.out.totals[group] = read(position).value.widened();
      }
    }
  }
}

template <class Record>
__global__ void __launch_bounds__(block_threads)
    place_totals_kernel(key_job<Record> job, const index_t* ranks) {
  using filed = filed_groups<typename Record::totals>;
  using block_scan = cub::BlockScan<unsigned, block_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  static_assert(filed::buckets == block_threads);
  __shared__ block_scan::TempStorage scan;
  __shared__ unsigned starts[filed::buckets + 1];

  const auto place = [&](std::uint32_t first, const typename Record::totals& totals) {
    const ranked_word word{static_cast<std::uint64_t>(ranks[first / warp_threads])};
    if (const index_t group = word.rank(first % warp_threads); group < job.limit)
      job.out.totals[group] = totals;
  };
  const index_t own = (index_t{blockIdx.x} * block_threads) + threadIdx.x;
  const index_t stride = index_t{gridDim.x} * block_threads;
  for (index_t at = own; at < job.listed_groups(); at += stride)
    place(job.listed_firsts[at], job.listed_totals[at]);

  unsigned end = 0;
  block_scan(scan).InclusiveSum(job.filed.counts[threadIdx.x], end);
  starts[threadIdx.x + 1] = end;
  if (threadIdx.x == 0) starts[0] = 0;
  __syncthreads();
  const int shift = filed::shift_for(job.length.get());
  int bucket = 0;
  for (index_t at = own; at < starts[filed::buckets]; at += stride) {
    while (at >= starts[bucket + 1]) ++bucket;
    // The next round fills about this stretch in any order. A write that misses the cache is slow.
    if (threadIdx.x % 4 == 0 && at + stride < job.limit)
      gpu::prefetch_line(job.out.totals + at + stride);
    const auto group = job.filed.groups[(index_t{bucket} << shift) + (at - starts[bucket])];
    place(static_cast<std::uint32_t>(group.first), group.totals);
  }
}

template <gpu_execution Exec, reader Records, class Record>
void order_by_mask(Exec& exec, const Records& read, const key_job<Record>& job) {
  const index_t words = cuda::ceil_div(job.length.bound, warp_threads);
  auto* ranks = exec.template temporary<index_t>(words);
  sum_counts(exec,
             detail::source_flow<false>(first_count_reader{job.mask, job.plan},
                                        {words, &job.plan->mask_words}),
             ranks);
  if (exec.planning()) return;
  constexpr auto write = write_firsts_kernel<Records>;
  gpu::launch(exec, write, grid_for<write>(exec, cuda::ceil_div(words, block_threads), 1),
              block_threads, read, job, ranks);
  if constexpr (Record::sums != 0) {
    constexpr auto place = place_totals_kernel<Record>;
    gpu::launch(exec, place, grid_for<place>(exec, cuda::ceil_div(job.limit, block_threads), 1),
                block_threads, job, ranks);
  }
}

/// Also numbers the list's entries, for the sort to carry.
template <class Record>
__global__ void __launch_bounds__(block_threads)
    list_table_kernel(key_job<Record> job, std::uint32_t* numbers) {
  const index_t slots = job.global_slots(job.length.get());
  for (index_t slot = (index_t{blockIdx.x} * block_threads) + threadIdx.x; slot < slots;
       slot += index_t{gridDim.x} * block_threads) {
    const index_t at = job.list_slot(slot);
    if (at >= 0 && at < job.list_room) numbers[at] = static_cast<std::uint32_t>(at);
  }
}

struct count_listed {
  const key_plan* plan;
  index_t limit;
  index_t* count;
  index_t* to_sort;

  SLUICE_FN void operator()() const {
    *count = plan->overflowed ? limit + 1 : index_t{plan->listed};
    *to_sort = *count <= limit ? *count : 0;
  }
};

template <class Totals>
struct copy_listed_totals {
  const Totals* listed;
  Totals* ordered;

  SLUICE_FN void operator()(const item<std::uint32_t>& in) const {
    ordered[in.position] = listed[in.value];
  }
};

template <gpu_execution Exec, class Record>
void order_by_sort(Exec& exec, const key_job<Record>& job) {
  using number = std::uint32_t;
  auto* numbers = exec.template temporary<number>(job.limit);
  auto* order = exec.template temporary<number>(job.limit);
  auto* to_sort = exec.template temporary<index_t>(1);
  if (!exec.planning()) {
    constexpr auto kernel = list_table_kernel<Record>;
    const index_t blocks = cuda::ceil_div(job.global_slots(job.length.bound), block_threads);
    gpu::launch(exec, kernel, grid_for<kernel>(exec, blocks, 1), block_threads, job, numbers);
  }
  gpu::launch_once(exec, count_listed{job.plan, job.limit, job.out.count, to_sort});
  const extent groups{job.limit, to_sort};
  detail::radix_sort(exec, radix_order<number, direction::ascending>{}, groups, job.listed_firsts,
                     job.out.firsts, numbers, order);
  if constexpr (Record::sums != 0) {
    gpu::for_each(exec, fused<pointer_reader<number>>{{order}, {}}, groups,
                  copy_listed_totals<typename Record::totals>{job.listed_totals, job.out.totals});
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
