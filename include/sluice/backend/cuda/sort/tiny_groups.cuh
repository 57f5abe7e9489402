// Sorts groups of a few keys. A warp packs the keys of 32 groups into shared memory, and each key
// finds its place by counting those of its group that come before it.
#pragma once

#include <sluice/backend/cuda/sort/group_lists.cuh>
#include <sluice/backend/cuda/sort/key_entry.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

inline constexpr int tiny_group_warps = 4;

template <reader Keys>
class tiny_groups {
 public:
  using key = key_word_t<Keys>;
  static constexpr int most_keys = warp_threads * longest_tiny_group;

  struct alignas(8) packed_group {
    unsigned shift;  // from a slot to its position
    std::uint16_t begin;
    std::uint16_t end;
  };

  struct memory {
    key keys[most_keys];
    std::uint8_t owners[most_keys];
    packed_group groups[warp_threads];
  };

  __device__ tiny_groups(memory& shared, const Keys& keys) : shared_(shared), keys_(keys) {}

  /// All lanes call, each with a group of its own.
  template <writer Writer>
  __device__ __forceinline__ void sort(unsigned begin, unsigned size, const Writer& out) const {
    const unsigned total = pack(begin, size);
    __syncwarp();
    load(total);
    __syncwarp();
#pragma unroll 1
    for (unsigned first = 0; first < total; first += 2 * warp_threads) {
      const pick places[] = {place(first + lane_id(), total),
                             place(first + warp_threads + lane_id(), total)};
      gpu::put_picks<2>(out, [&](int i) { return i == 0 ? places[0] : places[1]; });
    }
    __syncwarp();
  }

 private:
  /// Gives the groups consecutive slots, and gives the number of those.
  [[nodiscard]] __device__ __forceinline__ unsigned pack(unsigned begin, unsigned size) const {
    const auto end = static_cast<unsigned>(warp_inclusive_sum(static_cast<int>(size)));
    const unsigned first = end - size;
    shared_.groups[lane_id()] = {begin - first, static_cast<std::uint16_t>(first),
                                 static_cast<std::uint16_t>(end)};
#pragma unroll 1
    for (unsigned slot = first; slot < end; ++slot) {
      shared_.owners[slot] = static_cast<std::uint8_t>(lane_id());
    }
    return __shfl_sync(all_lanes, end, warp_threads - 1);
  }

  __device__ __forceinline__ void load(unsigned total) const {
    constexpr int batch = 4;
#pragma unroll 1
    for (unsigned first = lane_id(); first < total; first += batch * warp_threads) {
      key own[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const unsigned slot = ::min(first + (i * warp_threads), total - 1);
        own[i] = keys_(slot + shared_.groups[shared_.owners[slot]].shift).value;
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) shared_.keys[first + (i * warp_threads)] = own[i];
    }
  }

  [[nodiscard]] __device__ __forceinline__ pick place(unsigned wanted, unsigned total) const {
    const unsigned slot = ::min(wanted, total - 1);
    const packed_group group = shared_.groups[shared_.owners[slot]];
    if (wanted >= total) return {0, slot + group.shift, false};
    const auto own = gpu::entry_of(shared_.keys[slot], slot);
    unsigned place = group.begin;
#pragma unroll 2
    for (unsigned other = group.begin; other < group.end; ++other) {
      if (gpu::entry_of(shared_.keys[other], other) < own) ++place;
    }
    return {place + group.shift, slot + group.shift, true};
  }

  memory& shared_;
  const Keys& keys_;
};

/// Sorts the tiny groups, and lists the others.
template <reader Keys, grouping Groups, writer Writer>
__global__ void __launch_bounds__(tiny_group_warps* warp_threads)
    sort_tiny_groups_kernel(Keys keys, Groups groups, group_lists lists, Writer out) {
  __shared__ typename tiny_groups<Keys>::memory shared[tiny_group_warps];
  const tiny_groups<Keys> tiny(shared[warp_id()], keys);
  gpu::list_groups(groups, lists, [&](unsigned begin, unsigned size) {
    tiny.sort(begin, size <= longest_tiny_group ? size : 0, out);
  });
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
