// The least few of a row that fits in a warp, by a tournament. Each lane holds the least of its
// own columns. The winner is struck out, and all lanes then search that one lane's columns again.
// The work does not depend on the keys.
#pragma once

#include <sluice/backend/cuda/common/warp.cuh>
#include <sluice/backend/cuda/sort/key_entry.cuh>
#include <sluice/flow/sink.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

inline constexpr int tournament_warps = 4;
inline constexpr int most_tournament_rows = 4;  // for one warp
inline constexpr int widest_tournament = warp_threads * warp_threads;

/// In every lane.
__device__ __forceinline__ std::uint32_t warp_least(std::uint32_t value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_min_sync(all_lanes, value);
#else
  for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
    value = ::min(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
#endif
}

__device__ __forceinline__ std::uint64_t warp_least(std::uint64_t value) {
  const auto own_high = static_cast<std::uint32_t>(value >> 32);
  const std::uint32_t high = warp_least(own_high);
  return (std::uint64_t{high} << 32) |
         warp_least(own_high == high ? static_cast<std::uint32_t>(value) : ~0U);
}

/// The same address, kept in a register as by `own_part`. All lanes call.
template <class T>
__device__ __forceinline__ T* pinned_shared(T* at) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(at));
  return static_cast<T*>(__cvta_shared_to_generic(__shfl_sync(all_lanes, address, lane_id())));
}

template <std::unsigned_integral Key>
struct contender {
  Key key = ~Key{0};
  unsigned column = ~0U;

  /// In every lane.
  [[nodiscard]] __device__ __forceinline__ contender winner() const {
    const Key least = warp_least(key);
    return {least, warp_least(key == least ? column : ~0U)};
  }
};

template <reader Keys>
class row_tournament {
 public:
  using key = key_word_t<Keys>;
  static constexpr int pitch = warp_threads + 1;  // so that a lane's columns are in different banks
  using memory = key[warp_threads * pitch];

  __device__ row_tournament(memory& shared, unsigned width)
      : stored_(gpu::pinned_shared(shared + lane_id())),
        searched_(gpu::pinned_shared(shared + (lane_id() * pitch))),
        width_(width) {}

  /// Of the row at `start`. Lane `first_lane + j` gets the column of the j-th least in `result`.
  __device__ __forceinline__ void find(const Keys& keys, index_t start, unsigned k,
                                       unsigned first_lane, unsigned& result) const {
    const unsigned lane = lane_id();
    __syncwarp();  // the last row's searches have ended
    contender<key> own = load(keys, start);
    __syncwarp();

    // Lane j searches the j-th column of a winner's lane, and notes whose it has struck out.
    unsigned struck = lane * warp_threads < width_ ? 0 : all_lanes;
    unsigned won = own.winner().column;
    if (lane == first_lane) result = won;
#pragma unroll 1
    for (unsigned place = first_lane + 1; place < first_lane + k; ++place) {
      const unsigned owner = won % warp_threads;
      const unsigned column = (lane * warp_threads) + owner;
      if (column == won) struck |= 1U << owner;
      contender<key> searched;
      if ((struck & (1U << owner)) == 0) searched = {searched_[owner], column};
      const contender<key> next = searched.winner();
      if (lane == owner) own = next;
      won = own.winner().column;
      if (lane == place) result = won;
    }
  }

 private:
  /// Gives the least of this lane's columns. Those past the end have the greatest key.
  [[nodiscard]] __device__ __forceinline__ contender<key> load(const Keys& keys,
                                                               index_t start) const {
    contender<key> own{.column = static_cast<unsigned>(lane_id())};
    unsigned line = 0;
#pragma unroll 1
    for (; (line + 8) * warp_threads <= width_; line += 8)
      load_lines<8, true>(keys, start, line, own);
#pragma unroll 1
    for (; line * warp_threads < width_; line += 4) load_lines<4, false>(keys, start, line, own);
    return own;
  }

  template <int Lines, bool AreFull>
  __device__ __forceinline__ void load_lines(const Keys& keys, index_t start, unsigned line,
                                             contender<key>& own) const {
    const unsigned column = (line * warp_threads) + lane_id();
    key loaded[Lines];
#pragma unroll
    for (int i = 0; i < Lines; ++i) {
      loaded[i] = ~key{0};
      if (AreFull || column + (i * warp_threads) < width_)
        loaded[i] = keys(start + column + (i * warp_threads)).value;
    }
#pragma unroll
    for (int i = 0; i < Lines; ++i) {
      stored_[(line + i) * pitch] = loaded[i];
      if (loaded[i] < own.key) own = {loaded[i], column + (i * warp_threads)};
    }
  }

  key* stored_;
  const key* searched_;
  unsigned width_;
};

/// A warp takes `warp_rows` rows, whose results its lanes then store together.
template <reader Keys, writer Writer>
__global__ void __launch_bounds__(tournament_warps* warp_threads, 8)
    least_in_warp_kernel(Keys keys, extent height, unsigned width, unsigned k, unsigned warp_rows,
                         Writer out) {
  __shared__ typename row_tournament<Keys>::memory shared[tournament_warps];
  // The shuffle tells ptxas that the lanes take every branch together.
  const int warp = __shfl_sync(all_lanes, warp_id(), 0);
  const row_tournament<Keys> tournament(shared[warp], width);
  const index_t first = ((index_t{blockIdx.x} * tournament_warps) + warp) * warp_rows;
  const index_t rows_left = height.get() - first;
  if (rows_left <= 0) return;
  const auto results = static_cast<unsigned>(min_index(rows_left, warp_rows)) * k;
  const unsigned lane = lane_id();
  unsigned column = 0;
  unsigned own_start = 0;
  auto start = static_cast<unsigned>(first) * width;
#pragma unroll 1
  for (unsigned first_lane = 0; first_lane < results; first_lane += k, start += width) {
    tournament.find(keys, start, k, first_lane, column);
    if (lane >= first_lane) own_start = start;
  }
  if (lane < results) out.put((first * k) + lane, index_t{own_start + column});
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
