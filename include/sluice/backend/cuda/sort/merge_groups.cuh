// One pass of the merge sort of long groups: it merges each pair of neighbouring runs. A group
// leaves the passes as soon as it is one run.
#pragma once

#include <sluice/backend/cuda/sort/group_lists.cuh>
#include <sluice/base/search.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Sorted runs of keys with their positions. A group's runs lie where its keys do.
template <std::unsigned_integral Key>
struct sorted_runs {
  Key* keys;
  unsigned* positions;
};

template <std::unsigned_integral Key>
class run_merger {
 public:
  static constexpr int items = merged_tile_size / block_threads;

  struct memory {
    Key keys[merged_tile_size];
    unsigned positions[merged_tile_size];
    alignas(16) std::uint16_t order[merged_tile_size];
    unsigned cuts[2];
  };

  __device__ run_merger(memory& shared, const sorted_runs<Key>& from, const merged_tile& tile,
                        unsigned run)
      : shared_(shared),
        from_(from),
        to_(tile.begin + tile.first),
        count_(::min(tile.size - tile.first, merged_tile_size)) {
    const unsigned pair = tile.first & ~(run + (run - 1));
    left_ = tile.begin + pair;
    left_size_ = ::min(tile.size - pair, run);
    right_size_ = ::min(tile.size - pair - left_size_, run);
    skipped_ = tile.first - pair;
  }

  /// All threads call. It has a barrier at its end.
  __device__ __forceinline__ void merge() const {
    if (warp_id() < 2) {
      const unsigned cut = taken_from_left(warp_id() == 0 ? skipped_ : skipped_ + count_);
      if (lane_id() == 0) shared_.cuts[warp_id()] = cut;
    }
    __syncthreads();  // the last tile's stores have also ended
    const unsigned lefts = shared_.cuts[1] - shared_.cuts[0];
    load(left_ + shared_.cuts[0], lefts, left_ + left_size_ + skipped_ - shared_.cuts[0]);
    __syncthreads();
    merge_own(lefts);
    __syncthreads();
  }

  __device__ __forceinline__ void store_run(const sorted_runs<Key>& to) const {
#pragma unroll
    for (int i = 0; i < items; ++i) {
      if (striped(i) >= count_) break;
      const unsigned slot = shared_.order[striped(i)];
      to.keys[to_ + striped(i)] = shared_.keys[slot];
      to.positions[to_ + striped(i)] = shared_.positions[slot];
    }
  }

  template <writer Writer>
  __device__ __forceinline__ void store_results(const Writer& out) const {
    gpu::put_picks<items>(out, [&](int i) {
      const bool is_real = striped(i) < count_;
      return pick{to_ + striped(i), shared_.positions[shared_.order[is_real ? striped(i) : 0]],
                  is_real};
    });
  }

 private:
  __device__ static unsigned striped(int i) { return (i * block_threads) + threadIdx.x; }

  /// How many of the pair's first `results` come from its left run. Each lane tries one number, so
  /// that the search waits for memory only a few times.
  [[nodiscard]] __device__ __forceinline__ unsigned taken_from_left(unsigned results) const {
    const Key* left = from_.keys + left_;
    const Key* right = left + left_size_;
    unsigned low = results - ::min(results, right_size_);
    unsigned high = ::min(results, left_size_);
    while (low < high) {
      const unsigned step = cuda::ceil_div(high - low, unsigned{warp_threads});
      const unsigned tried = low + ((lane_id() + 1) * step) - 1;
      const bool is_taken = tried < high && left[tried] <= right[results - 1 - tried];
      low += __popc(__ballot_sync(all_lanes, is_taken)) * step;
      high = ::min(high, low + step - 1);
    }
    return low;
  }

  __device__ __forceinline__ void load(unsigned left, unsigned lefts, unsigned right) const {
    Key keys[items];
    unsigned positions[items];
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const unsigned slot = ::min(striped(i), count_ - 1);
      const unsigned at = slot + (slot < lefts ? left : right - lefts);
      keys[i] = from_.keys[at];
      positions[i] = from_.positions[at];
    }
#pragma unroll
    for (int i = 0; i < items; ++i) {
      shared_.keys[striped(i)] = keys[i];
      shared_.positions[striped(i)] = positions[i];
    }
  }

  /// Notes the slots of this thread's consecutive results.
  __device__ __forceinline__ void merge_own(unsigned lefts) const {
    const unsigned first = threadIdx.x * items;
    if (first >= count_) return;
    const auto key_at = [&](unsigned slot) { return shared_.keys[slot % merged_tile_size]; };
    unsigned left = detail::partition_point(
        first - ::min(first, count_ - lefts), ::min(first, lefts),
        [&](unsigned i) { return shared_.keys[i] <= shared_.keys[lefts + first - 1 - i]; });
    unsigned right = lefts + first - left;
    Key left_key = key_at(left);
    Key right_key = key_at(right);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const bool takes_left = right >= count_ || (left < lefts && left_key <= right_key);
      const unsigned taken = takes_left ? left : right;
      shared_.order[first + i] = static_cast<std::uint16_t>(taken);
      const Key next = key_at(taken + 1);
      left += takes_left ? 1 : 0;
      right += takes_left ? 0 : 1;
      left_key = takes_left ? next : left_key;
      right_key = takes_left ? right_key : next;
    }
  }

  memory& shared_;
  sorted_runs<Key> from_;
  unsigned to_;
  unsigned count_;
  unsigned left_;
  unsigned left_size_;
  unsigned right_size_;
  unsigned skipped_;  // the pair's results before this tile
};

template <std::unsigned_integral Key, writer Writer>
__global__ void __launch_bounds__(block_threads, most_resident_blocks)
    merge_groups_kernel(group_lists lists, unsigned run, sorted_runs<Key> from, sorted_runs<Key> to,
                        Writer out) {
  __shared__ typename run_merger<Key>::memory shared;
  if (lists.total->longest <= run || lists.total->has_bad_offsets != 0) return;
  const unsigned tiles = lists.total->merged_tiles;
  for (unsigned number = blockIdx.x; number < tiles; number += gridDim.x) {
    const merged_tile tile = lists.merged_tiles[number];
    if (tile.size <= run) continue;
    const run_merger<Key> merger(shared, from, tile, run);
    merger.merge();
    if (tile.size - run <= run) {
      merger.store_results(out);
    } else {
      merger.store_run(to);
    }
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
