// How a block reads some bins of every tile.
#pragma once

#include <cub/warp/warp_scan.cuh>
#include <cuda/cmath>
#include <sluice/backend/cuda/keys/job.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Both ends are included.
struct hash_range {
  std::uint32_t low;
  std::uint32_t high;

  [[nodiscard]] __device__ bool contains(std::uint32_t hash) const {
    return hash - low <= high - low;
  }
};

/// A piece for each lane, as one list. All lanes use it together.
class piece_list {
 public:
  __device__ __forceinline__ void assign(unsigned first, int size) {
    __shared__ cub::WarpScan<int>::TempStorage storage[key_tuning::warps];
    int offset = 0;
    cub::WarpScan<int>(storage[warp_id()]).ExclusiveSum(size, offset, total_);
    const unsigned filled = __ballot_sync(all_lanes, size != 0);
    __syncwarp();  // the last list has read its shifts
    if (size != 0) shifts()[__popc(filled & ((1U << lane_id()) - 1))] = first - offset;
    __syncwarp();
    offset_ = size != 0 ? offset : INT32_MAX;
    start_ = 0;
    passed_ = 0;
  }

  /// How many items `next_row` has yet to give, or less than 0.
  [[nodiscard]] __device__ int left() const { return total_ - start_; }

  /// This lane's item in the next row, or the last of all. The list must not be empty.
  __device__ __forceinline__ unsigned next_row() {
    const auto head = static_cast<unsigned>(offset_ - start_);
    const unsigned heads = warp_or(head < warp_threads ? 1U << head : 0);
    const int piece = passed_ + __popc(heads << (warp_threads - 1 - lane_id())) - 1;
    const unsigned at = shifts()[piece] + ::min(start_ + lane_id(), total_ - 1);
    passed_ += __popc(heads);
    start_ += warp_threads;
    return at;
  }

 private:
  /// From a place in the list to one in the tiles, for each piece that is not empty.
  __device__ static unsigned* shifts() {
    __shared__ unsigned of_warp[key_tuning::warps][warp_threads];
    return of_warp[warp_id()];
  }

  int offset_ = 0;
  int total_ = 0;
  int start_ = 0;
  int passed_ = 0;
};

template <class Record>
struct record_batch {
  static constexpr int rows = static_cast<int>(max_index(
      min_index(key_tuning::part_batch_bytes / sizeof(Record), key_tuning::most_part_rows), 1));

  Record records[rows];
  unsigned positions[rows];
  /// A bit for each row that has an item.
  unsigned live;
};

/// A warp's share of the pieces that some bins have in each tile.
template <class Record>
class bin_reader {
 public:
  static constexpr int rows = record_batch<Record>::rows;

  __device__ __forceinline__ bin_reader(const binned_tiles<Record>& from, int tiles,
                                        hash_range hashes)
      : from_(from),
        tiles_(tiles),
        warp_tiles_(::min(cuda::ceil_div(tiles, key_tuning::warps), warp_threads)),
        bin_before_(static_cast<int>(hashes.low >> (32 - from.bin_bits)) - 1),
        last_bin_(static_cast<int>(hashes.high >> (32 - from.bin_bits))),
        tile_((warp_id() * warp_tiles_) + lane_id()),
        begin_(end_of(bin_before_)),
        end_(end_of(last_bin_)) {}

  /// Starts the loads of the next batch, and says whether there is one.
  __device__ __forceinline__ bool request() {
    while (pieces_.left() <= 0) {
      if (tile_ - lane_id() >= tiles_) return false;
      pieces_.assign((static_cast<unsigned>(tile_) << from_.tile_bits) + begin_,
                     static_cast<int>(end_ - begin_));
      tile_ += warp_tiles_ * key_tuning::warps;
      begin_ = end_of(bin_before_);
      end_ = end_of(last_bin_);
    }
    const int own_rows = (pieces_.left() - lane_id() + warp_threads - 1) / warp_threads;
    next_.live = (1U << ::min(own_rows, rows)) - 1;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      next_.positions[row] = pieces_.next_row();
      next_.records[row] = from_.records[next_.positions[row]];
      places_[row] = __ldg(from_.places + next_.positions[row]);
    }
    return true;
  }

  [[nodiscard]] __device__ __forceinline__ record_batch<Record> take() const {
    record_batch<Record> batch = next_;
#pragma unroll
    for (int row = 0; row < rows; ++row)
      batch.positions[row] = (batch.positions[row] & -from_.tile_items()) | places_[row];
    return batch;
  }

 private:
  [[nodiscard]] __device__ __forceinline__ unsigned end_of(int bin) const {
    const bool exists = lane_id() < warp_tiles_ && tile_ < tiles_ && bin >= 0;
    return exists ? __ldg(from_.ends + from_.end_index(tile_, bin, tiles_)) : 0;
  }

  const binned_tiles<Record>& from_;
  int tiles_;
  int warp_tiles_;
  int bin_before_;
  int last_bin_;
  int tile_;
  unsigned begin_;
  unsigned end_;
  piece_list pieces_;
  record_batch<Record> next_;  // with places in the tiles for positions
  unsigned places_[rows];
};

/// Calls `visit(batch)` for the items of the bins that overlap `hashes`, while the next batch
/// loads. A warp stops, and gives false, once that does in any lane. All threads call.
template <class Record, class Visit>
__device__ __forceinline__ bool visit_bins(const binned_tiles<Record>& from, int tiles,
                                           hash_range hashes, const Visit& visit) {
  bin_reader<Record> bins(from, tiles, hashes);
  for (bool has_more = bins.request(); has_more;) {
    const record_batch<Record> batch = bins.take();
    has_more = bins.request();
    if (__all_sync(all_lanes, visit(batch)) == 0) return false;
  }
  return true;
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
