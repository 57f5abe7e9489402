// Lists the work of a sort of ragged groups by size, so that every block gets a full tile.
//
// A group that fits in a block is one piece. A longer one is cut into runs that do, which are
// merged afterwards. The lists are in no fixed order, and no result depends on their order.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/sort/short_rows.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Groups up to this size are not listed: the warp that finds them sorts them.
inline constexpr unsigned longest_tiny_group = warp_threads;
/// The results that a block merges at a time.
inline constexpr unsigned merged_tile_size = 2048;

struct alignas(8) group_piece {
  unsigned begin;
  std::uint16_t size;
  std::uint16_t is_run;  // not a bool, which would leave a byte of padding
};

/// The results of a long group from column `first` on.
struct merged_tile {
  unsigned begin;
  unsigned size;
  unsigned first;
};

struct group_lists {
  /// A piece's class is its `column_bits_for`.
  static constexpr int least_class = column_bits_for(longest_tiny_group + 1);
  static constexpr int greatest_class = column_bits_for(longest_short_row);

  struct totals {
    unsigned pieces[greatest_class + 1];
    unsigned merged_tiles;
    unsigned longest;
    /// Groups may then overlap or leave gaps, and the lists may have overflowed.
    unsigned has_bad_offsets;
  };

  totals* total;
  group_piece* pieces;
  merged_tile* merged_tiles;
  unsigned bound;  // on the items

  static group_lists allocate(execution& exec, index_t items) {
    group_lists lists{exec.temporary<totals>(1), nullptr, nullptr, static_cast<unsigned>(items)};
    lists.pieces = exec.temporary<group_piece>(index_t{2} * lists.room_for_pieces(least_class));
    lists.merged_tiles = exec.temporary<merged_tile>(lists.room_for_merged_tiles());
    exec.zero_bytes(lists.total, sizeof(totals));
    return lists;
  }

  /// A piece has over half the items that its class allows, or else it ends a long group.
  [[nodiscard]] SLUICE_FN unsigned room_for_pieces(int size_class) const {
    return bound >> (size_class - 1);
  }
  [[nodiscard]] SLUICE_FN unsigned room_for_merged_tiles() const {
    return (bound / merged_tile_size) + (bound / longest_short_row);
  }
  /// Each list has room for as many as all the greater classes together, which come before it.
  [[nodiscard]] __device__ group_piece* pieces_of(int size_class) const {
    return pieces + room_for_pieces(size_class);
  }

  /// The span of a group, or an empty one past the last.
  template <grouping Groups>
  [[nodiscard]] __device__ interval checked_span(const Groups& groups, index_t group) const {
    if (group >= groups.count.get()) return {0, 0};
    const interval span = groups.span(group);
    if (span.size() > 0) return span;
    if (groups.offset(group) != groups.offset(group + 1)) atomicOr(&total->has_bad_offsets, 1);
    return {0, 0};
  }

  /// All lanes call, each with a group of its own.
  __device__ void add(unsigned begin, unsigned size) const {
    if (!__any_sync(all_lanes, size > longest_tiny_group)) return;
    const bool is_long = size > longest_short_row;
    const unsigned rest = is_long ? size % longest_short_row : size;
    add_piece(size > longest_tiny_group && rest > 0,
              {begin + size - rest, static_cast<std::uint16_t>(rest), is_long});
    add_long(is_long, begin, size);
  }

 private:
  __device__ void add_piece(bool exists, const group_piece& piece) const {
    const int size_class = exists ? ::max(column_bits_for(piece.size), least_class) : 0;
    const unsigned peers = __match_any_sync(all_lanes, size_class);
    const int leader = cuda::std::countr_zero(peers);
    unsigned at = 0;
    if (exists && lane_id() == leader) at = atomicAdd(total->pieces + size_class, __popc(peers));
    at = __shfl_sync(all_lanes, at, leader) + __popc(peers & ((1U << lane_id()) - 1));
    if (exists && at < room_for_pieces(size_class)) pieces_of(size_class)[at] = piece;
  }

  /// The lanes list each group's full runs and merged tiles together.
  __device__ void add_long(bool is_long, unsigned own_begin, unsigned own_size) const {
    unsigned own_run = 0;
    unsigned own_tile = 0;
    if (is_long) {
      own_run = atomicAdd(total->pieces + greatest_class, own_size / longest_short_row);
      own_tile = atomicAdd(&total->merged_tiles, cuda::ceil_div(own_size, merged_tile_size));
      atomicMax(&total->longest, own_size);
    }
    for (unsigned lanes = __ballot_sync(all_lanes, is_long); lanes != 0; lanes &= lanes - 1) {
      const int lane = cuda::std::countr_zero(lanes);
      const unsigned begin = __shfl_sync(all_lanes, own_begin, lane);
      const unsigned size = __shfl_sync(all_lanes, own_size, lane);
      fill(pieces_of(greatest_class), room_for_pieces(greatest_class),
           __shfl_sync(all_lanes, own_run, lane), size / longest_short_row, [&](unsigned i) {
             return group_piece{begin + (i * longest_short_row), longest_short_row, true};
           });
      fill(merged_tiles, room_for_merged_tiles(), __shfl_sync(all_lanes, own_tile, lane),
           cuda::ceil_div(size, merged_tile_size),
           [&](unsigned i) { return merged_tile{begin, size, i * merged_tile_size}; });
    }
  }

  template <class Entry, std::invocable<unsigned> Make>
  __device__ static void fill(Entry* list, unsigned room, unsigned first, unsigned count,
                              const Make& make) {
    if (index_t{first} + count > room) return;
    for (unsigned i = lane_id(); i < count; i += warp_threads) list[first + i] = make(i);
  }
};

/// Calls `f(begin, size)` in all lanes together, for the groups that fall to this warp.
template <grouping Groups, std::invocable<unsigned, unsigned> F>
__device__ __forceinline__ void list_groups(const Groups& groups, const group_lists& lists,
                                            const F& f) {
  const index_t count = groups.count.get();
  for (index_t first = (index_t{blockIdx.x} * blockDim.x) + (warp_id() * warp_threads);
       first < count; first += index_t{gridDim.x} * blockDim.x) {
    const interval span = lists.checked_span(groups, first + lane_id());
    lists.add(static_cast<unsigned>(span.begin), static_cast<unsigned>(span.size()));
    f(static_cast<unsigned>(span.begin), static_cast<unsigned>(span.size()));
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
