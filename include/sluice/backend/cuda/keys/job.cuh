// What the kernels for unsorted keys share.
#pragma once

#include <sluice/backend/common/key_table.hpp>
#include <sluice/backend/cuda/common/warp.cuh>
#include <sluice/backend/cuda/keys/block_table.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// The bits in a position under `n`.
__device__ inline int bits_for(index_t n) { return 64 - __clzll(max_index(n - 1, 0)); }

/// What the device decides and counts.
struct key_plan {
  /// The keys that the sample suggests.
  float keys;
  /// Whether the sample chose to partition, and whether the global table was crowded.
  bool has_many;
  bool overflowed;
  /// Whether most keys are expected only once. Then only the other groups are listed.
  bool lists_repeats;
  /// Whether a table that is being filled has had a key twice.
  bool repeats;
  int heavy_keys;
  unsigned listed;
  /// How much of the mask has first items.
  index_t mask_words;

  [[nodiscard]] __device__ bool partitions() const { return has_many || overflowed; }
};

/// The first items, as a bit for each position.
struct first_mask {
  unsigned* added;
  /// All the items in the tiles. With `lists_repeats`, those that are not first are taken out.
  unsigned* staged;

  __device__ void add(std::uint32_t position) const {
    atomicOr(added + (position / warp_threads), 1U << (position % warp_threads));
  }
  __device__ void take_out(std::uint32_t position) const {
    atomicAnd(staged + (position / warp_threads), ~(1U << (position % warp_threads)));
  }
  [[nodiscard]] SLUICE_FN unsigned word(index_t at, bool lists_repeats) const {
    return added[at] | (lists_repeats ? staged[at] : 0);
  }
};

/// Linear counting, of the keys whose hashes start with `shift` zeros.
struct key_census {
  static constexpr int cell_bits = 14;
  static constexpr int cells = 1 << cell_bits;
  static_assert(cells == sizeof(uint4) * key_tuning::threads);

  std::uint8_t* seen;

  /// At most two keys for each cell.
  __device__ static int shift_for(index_t n) { return ::max(bits_for(n) - cell_bits - 1, 0); }

  __device__ void note(std::uint32_t hash, int shift) const {
    if (hash <= UINT32_MAX >> shift) seen[(hash << shift) >> (32 - cell_bits)] = 1;
  }

  /// The sum of this over a block's threads is what `estimate` takes.
  [[nodiscard]] __device__ int own_cells() const {
    const uint4 own = reinterpret_cast<const uint4*>(seen)[threadIdx.x];
    return __popc(own.x) + __popc(own.y) + __popc(own.z) + __popc(own.w);
  }

  __device__ static float estimate(int cells_seen, int shift) {
    return -ldexpf(logf(1 - (static_cast<float>(cells_seen) / (cells + 1))), cell_bits + shift);
  }
};

/// The items, each tile of which is sorted into bins by the top bits of the hash.
template <class Record>
struct binned_tiles {
  int tile_bits;
  int bin_bits;
  Record* records;
  /// Where each stood in its tile.
  std::uint16_t* places;
  /// Where each bin of each tile ends: see `end_index`.
  std::uint16_t* ends;

  [[nodiscard]] SLUICE_FN int tile_items() const { return 1 << tile_bits; }
  [[nodiscard]] SLUICE_FN int bins() const { return 1 << bin_bits; }
  [[nodiscard]] SLUICE_FN index_t tiles(index_t n) const {
    return (n + tile_items() - 1) >> tile_bits;
  }
  /// A sector has some bins of one tile, and the next sector has those of the next tile. So a warp
  /// that reads one bin of many tiles touches few cache lines.
  [[nodiscard]] __device__ static unsigned end_index(unsigned tile, unsigned bin, unsigned tiles) {
    constexpr unsigned sector_bins = 32 / sizeof(std::uint16_t);
    return (((bin / sector_bins * tiles) + tile) * sector_bins) + (bin % sector_bins);
  }
  [[nodiscard]] SLUICE_FN int shared_bytes() const {
    return static_cast<int>((tile_items() * (sizeof(Record) + sizeof(std::uint16_t))) +
                            (bins() * sizeof(std::uint16_t)));
  }
};

/// The groups of the partitions, in buckets by their first positions. Taking them bucket by bucket
/// keeps the writes to their final places within the L2 cache.
template <class Totals>
struct filed_groups {
  static constexpr int bucket_bits = 8;
  static constexpr int buckets = 1 << bucket_bits;

  struct alignas(sizeof(Totals) % 16 == 8 ? 16 : 8) group {
    std::uint64_t first;  // with padding, the writes would leave gaps that the cache must fill
    Totals totals;
  };

  unsigned* counts;
  /// A bucket starts at the first position that it covers.
  group* groups;

  __device__ static int shift_for(index_t n) { return ::max(bits_for(n) - bucket_bits, 0); }
};

template <class Record>
struct key_job {
  using key = typename Record::key_type;
  using totals = typename Record::totals;
  static constexpr int most_tile_rows =
      items_in<Record>(key_tuning::tile_row_bytes, key_tuning::most_tile_rows);

  extent length;
  index_t limit;
  std::uint64_t seed;
  int shared_bytes;
  int table_bytes;
  key_plan* plan;
  key_sums<totals> out;

  // The global table.
  table_slot* slots;
  totals* slot_totals;

  // The groups of the global table, or those of the heavy hitters.
  index_t list_room;
  std::uint32_t* listed_firsts;
  totals* listed_totals;

  // The rest is set only if it may partition.
  bool may_partition;
  index_t spill_slots;  // if 0, it must partition
  int heavy_slots;
  key* heavy;
  key_census census;
  first_mask mask;
  binned_tiles<Record> staged;
  filed_groups<totals> filed;

  /// No more than the sample needs: the rest is L1 cache, which bounds the loads in flight.
  [[nodiscard]] SLUICE_FN int sample_bytes() const {
    constexpr int slots = key_tuning::sample_slots;
    return static_cast<int>(
        min_index(shared_bytes, slots * claiming_table<key_record<key>>::slot_bytes()));
  }

  [[nodiscard]] SLUICE_FN index_t global_slots(index_t n) const {
    return may_partition ? spill_slots : slots_for{}(min_index(n, limit));
  }

  [[nodiscard]] __device__ index_t global_probes(index_t n) const {
    return may_partition ? key_tuning::spill_probes : most_probes_for(limit, n);
  }

  [[nodiscard]] __device__ index_t listed_groups() const {
    return min_index(index_t{plan->listed} + (plan->partitions() ? plan->heavy_keys : 0),
                     list_room);
  }

  __device__ void list(index_t at, std::uint32_t first, const totals& sums) const {
    if (at >= list_room) return;
    listed_firsts[at] = first;
    if constexpr (Record::sums != 0) listed_totals[at] = sums;
  }

  /// Lists the group in a slot of the global table, if there is one, and gives its place or -1.
  __device__ index_t list_slot(index_t slot) const {
    if (slots[slot] == empty_slot) return -1;
    const index_t at = atomicAdd(&plan->listed, 1U);
    totals sums{};
    if constexpr (Record::sums != 0) sums = slot_totals[slot];
    list(at, static_cast<std::uint32_t>(entry_in(slots[slot])), sums);
    return at;
  }
};

/// In every thread of a block of `key_tuning::threads`.
__device__ inline int key_block_sum(int own) {
  __shared__ int of_warp[key_tuning::warps];
  own = warp_sum(own);
  __syncthreads();  // an earlier call has read them
  if (lane_id() == 0) of_warp[warp_id()] = own;
  __syncthreads();
  return warp_sum(of_warp[lane_id()]);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
