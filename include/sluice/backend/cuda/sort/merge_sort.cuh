// A stable merge sort: one launch sorts tiles, and each later pass doubles the sorted runs.
//
// cub::DeviceMergeSort has a race on sm_90 before CCCL 3.0.3, and takes its length from the host.
// Here the comparator sees only real entries, and one that is no strict weak order cannot lead a
// thread out of bounds.
#pragma once

#include <bit>
#include <cuda/cmath>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/warp.cuh>
#include <sluice/base/search.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Two sorted runs that lie side by side: [first, middle) and [middle, last).
template <class Offset>
struct merge_pair {
  Offset first;
  Offset middle;
  Offset last;

  /// Among `n` entries, the pair that holds part `number`. A part has `size` entries, and a run has
  /// `parts`, which is a power of two.
  __device__ static merge_pair around(Offset number, int size, Offset parts, Offset n) {
    const Offset first = (number & -(2 * parts)) * size;
    const Offset width = parts * size;
    return {first, ::min(first + width, n), ::min(first + (2 * width), n)};
  }

  /// Where the first run stands when the merge has reached `position`.
  template <class Entry, class Before>
  __device__ Offset cut(const Entry* entries, Offset position, const Before& before) const {
    return detail::partition_point(
        ::max(first, position - (last - middle)), ::min(position, middle), [&](Offset probe) {
          return !before(entries[middle + (position - probe) - 1], entries[probe]);
        });
  }

  /// The same by a whole warp, whose lanes probe side by side. It is for global memory, where each
  /// step of a search takes long.
  template <class Entry, class Before>
  __device__ Offset cut_together(const Entry* entries, Offset position,
                                 const Before& before) const {
    Offset low = ::max(first, position - (last - middle));
    Offset high = ::min(position, middle);
    while (low < high) {
      const Offset step = cuda::ceil_div(high - low, warp_threads);
      const Offset probe = low + (lane_id() * step) + step - 1;
      const bool is_before =
          probe < high && !before(entries[middle + (position - probe) - 1], entries[probe]);
      const int passed = __popc(__ballot_sync(all_lanes, is_before));
      low += passed * step;
      high = ::min(high, low + step - 1);
    }
    return low;
  }
};

/// Up to a tile of entries in shared memory, of which each thread owns `items` in a row.
template <class Entry>
class merge_tile {
 public:
  /// Odd, which spreads the threads over the banks.
  static constexpr int items =
      sizeof(Entry) <= 4 ? 17 : (sizeof(Entry) <= 8 ? 11 : (sizeof(Entry) <= 16 ? 7 : 3));
  static constexpr int size = items * block_threads;

  // Bytes, because shared memory cannot have a constructor.
  struct memory {
    alignas(Entry) std::byte bytes[sizeof(Entry) * size];
  };

  __device__ merge_tile(memory& shared, index_t entries)
      : entries_(reinterpret_cast<Entry*>(shared.bytes)),
        count_(static_cast<int>(min_index(entries, size))),
        own_first_(static_cast<int>(threadIdx.x) * items) {}

  [[nodiscard]] __device__ int count() const { return count_; }

  /// The first `split` entries come from `front`, and the others from `back`.
  __device__ void load(const Entry* front, int split, const Entry* back) const {
    slot<Entry> own[items];
    gpu::blank(own);
    for_striped(
        [&](int i, int at) { own[i].fill(*(at < split ? front + at : back + (at - split))); });
    for_striped([&](int i, int at) { entries_[at] = own[i].value; });
    __syncthreads();
  }

  __device__ void store(Entry* to) const {
    for_striped([&](int /*i*/, int at) { to[at] = entries_[at]; });
  }

  template <class Before>
  __device__ void sort(const Before& before) const {
    sort_own(before);
    for (int threads = 1; threads * items < count_; threads *= 2) {
      merge(merge_pair<int>::around(static_cast<int>(threadIdx.x), items, threads, count_), before);
    }
  }

  /// Each thread gives the pair that holds its own entries.
  template <class Before>
  __device__ void merge(const merge_pair<int>& runs, const Before& before) const {
    Entry own[items];
    if (own_first_ < count_) merge_own(runs, before, own);
    __syncthreads();  // every read of the runs comes before the first write
#pragma unroll
    for (int i = 0; i < items; ++i) {
      if (own_first_ + i < count_) entries_[own_first_ + i] = own[i];
    }
    __syncthreads();
  }

 private:
  /// Calls `f(i, place)` for the entries that this thread moves to or from global memory.
  template <std::invocable<int, int> F>
  __device__ __forceinline__ void for_striped(const F& f) const {
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const int at = (i * block_threads) + static_cast<int>(threadIdx.x);
      if (at < count_) f(i, at);
    }
  }

  template <class Before>
  __device__ void sort_own(const Before& before) const {
    if (own_first_ + items <= count_) {
      sort_in_registers(before);
    } else {
      sort_by_insertion(before);
    }
    __syncthreads();
  }

  /// An odd-even transposition sort, which is stable.
  template <class Before>
  __device__ __forceinline__ void sort_in_registers(const Before& before) const {
    Entry own[items];
#pragma unroll
    for (int i = 0; i < items; ++i) own[i] = entries_[own_first_ + i];
#pragma unroll 1
    for (int round = 0; round < items; round += 2) {
#pragma unroll
      for (int parity = 0; parity < 2; ++parity) {
#pragma unroll
        for (int i = parity; i + 1 < items; i += 2) {
          const Entry left = own[i];
          if (!before(own[i + 1], left)) continue;
          own[i] = own[i + 1];
          own[i + 1] = left;
        }
      }
    }
#pragma unroll
    for (int i = 0; i < items; ++i) entries_[own_first_ + i] = own[i];
  }

  template <class Before>
  __device__ void sort_by_insertion(const Before& before) const {
    for (int next = own_first_ + 1; next < ::min(own_first_ + items, count_); ++next) {
      const Entry moving = entries_[next];
      int at = next;
      for (; at > own_first_ && before(moving, entries_[at - 1]); --at) {
        entries_[at] = entries_[at - 1];
      }
      entries_[at] = moving;
    }
  }

  template <class Before>
  __device__ __forceinline__ void merge_own(const merge_pair<int>& runs, const Before& before,
                                            Entry (&own)[items]) const {
    const auto at = [&](int position) { return entries_[::min(position, runs.last - 1)]; };
    int a = runs.cut(entries_, own_first_, before);
    int b = runs.middle + (own_first_ - a);
    Entry from_a = at(a);
    Entry from_b = at(b);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const bool takes_b = b < runs.last && (a >= runs.middle || before(from_b, from_a));
      own[i] = takes_b ? from_b : from_a;
      const Entry next = at(takes_b ? ++b : ++a);  // one load for both, so no branch
      from_a = takes_b ? from_a : next;
      from_b = takes_b ? next : from_b;
    }
  }

  Entry* entries_;
  int count_;
  int own_first_;
};

template <class Entry, class Before>
__global__ void __launch_bounds__(block_threads)
    sort_tiles_kernel(const Entry* from, extent length, Before before, Entry* to) {
  __shared__ typename merge_tile<Entry>::memory shared;
  const index_t first = index_t{blockIdx.x} * merge_tile<Entry>::size;
  if (first >= length.get()) return;
  const merge_tile<Entry> tile(shared, length.get() - first);
  tile.load(from + first, tile.count(), from);
  tile.sort(before);
  tile.store(to + first);
}

/// Finds where each tile of a pass's output starts in its first run.
template <class Entry, class Before>
__global__ void __launch_bounds__(block_threads)
    cut_runs_kernel(const Entry* from, extent length, index_t run_tiles, Before before,
                    index_t* cuts) {
  const index_t tile = (index_t{blockIdx.x} * block_warps) + warp_id();
  const index_t first = tile * merge_tile<Entry>::size;
  if (first >= length.get()) return;
  const index_t cut =
      merge_pair<index_t>::around(tile, merge_tile<Entry>::size, run_tiles, length.get())
          .cut_together(from, first, before);
  if (lane_id() == 0) cuts[tile] = cut;
}

template <class Entry, class Before>
__global__ void __launch_bounds__(block_threads)
    merge_runs_kernel(const Entry* from, extent length, index_t run_tiles, Before before,
                      const index_t* cuts, Entry* to) {
  __shared__ typename merge_tile<Entry>::memory shared;
  const index_t first = index_t{blockIdx.x} * merge_tile<Entry>::size;
  if (first >= length.get()) return;
  const auto runs =
      merge_pair<index_t>::around(blockIdx.x, merge_tile<Entry>::size, run_tiles, length.get());
  const merge_tile<Entry> tile(shared, runs.last - first);

  const index_t start = cuts[blockIdx.x];
  const index_t end = first + tile.count() == runs.last ? runs.middle : cuts[blockIdx.x + 1];
  const auto split = static_cast<int>(max_index(0, min_index(end - start, tile.count())));
  tile.load(from + start, split, from + runs.middle + (first - start));
  tile.merge({0, split, tile.count()}, before);
  tile.store(to + first);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu

namespace sluice::detail::inline SLUICE_ABI {

template <gpu_execution Exec, class Entry, class Before>
void merge_sort(Exec& exec, const Entry* unsorted, Entry* entries, const extent& length,
                const Before& before) {
  exec.note_call("merge sort kernels");
  const index_t tiles = max_index(1, cuda::ceil_div(length.bound, gpu::merge_tile<Entry>::size));
  auto* spare = exec.template temporary<Entry>(length.bound);
  auto* cuts = exec.template temporary<index_t>(tiles);
  if (std::bit_width(static_cast<std::uint64_t>(tiles - 1)) % 2 == 1) std::swap(entries, spare);
  gpu::launch(exec, gpu::sort_tiles_kernel<Entry, Before>, tiles, gpu::block_threads, unsorted,
              length, before, entries);
  for (index_t run_tiles = 1; run_tiles < tiles; run_tiles *= 2) {
    gpu::launch(exec, gpu::cut_runs_kernel<Entry, Before>, cuda::ceil_div(tiles, gpu::block_warps),
                gpu::block_threads, entries, length, run_tiles, before, cuts);
    gpu::launch(exec, gpu::merge_runs_kernel<Entry, Before>, tiles, gpu::block_threads, entries,
                length, run_tiles, before, cuts, spare);
    std::swap(entries, spare);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
